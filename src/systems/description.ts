import * as v from "valibot";
import { flagSchema, idSchema, textSchema } from "../engine/schemas";
import type { BuiltInAdapter, HpSource, ProfileInput } from "./adapter";
import { REACHES, reachSchema, toNumber, type Reach } from "./reaches";
import { read, readList, readText } from "./read";

// What a GM has said of a game system that has no adapter.

/** With these limits an exported file is never too large to import. */
export const MAX_TYPES = 20;
export const MAX_MEANINGS = 120;

export const DEFAULT_HP_PATH = "system.attributes.hp";
export const DESCRIBED_GROUPS = ["weapons", "spells", "features"] as const;

/** A description can come from a stranger's file, so it may name only a method that sounds like a roll. */
export const ROLL_METHOD =
  /^(system\.)?((roll|use|cast|attack|show|post)([A-Z]\w{0,40})?|toChat|toMessage|sendToChat|displayCard|chat)$/;

const MAX_RANGE_TEXT = 100;

/** Strips markup, case and extra space, so that equivalent values compare equal. */
export function plainRangeText(text: string): string {
  const words = text.slice(0, 10 * MAX_RANGE_TEXT).replace(/<[^<>]*>|&nbsp;/g, " ");
  const spaced = words.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return spaced.toLowerCase().slice(0, MAX_RANGE_TEXT).trim();
}

const meaningSchema = v.object({
  text: v.pipe(v.string(), v.maxLength(MAX_RANGE_TEXT), v.transform(plainRangeText)),
  reach: reachSchema,
});

const pathSchema = v.optional(textSchema, "");
const hpEntries = { hpCountsUp: flagSchema, hpMaxPath: pathSchema };

const itemTypeSchema = v.object({
  type: idSchema,
  /** False keeps the rest for when the GM ticks the type again. */
  attacks: v.optional(v.boolean(), true),
  group: v.optional(v.picklist(DESCRIBED_GROUPS), "weapons"),
  rangePath: pathSchema,
  meanings: v.optional(v.pipe(v.array(meaningSchema), v.maxLength(MAX_MEANINGS)), []),
  /** For an item whose range has no meaning. Without it the item's reach is unknown. */
  otherwise: v.optional(reachSchema),
  method: v.optional(v.union([v.literal(""), v.pipe(v.string(), v.regex(ROLL_METHOD))]), ""),
});

const actorTypeSchema = v.object({ type: idSchema, hpPath: pathSchema, ...hpEntries });

export const descriptionSchema = v.object({
  /** Absent until the GM has picked one. */
  hpPath: v.optional(textSchema),
  ...hpEntries,
  /** The types of actor that keep their HP elsewhere. */
  actors: v.optional(v.pipe(v.array(actorTypeSchema), v.maxLength(MAX_TYPES)), []),
  items: v.optional(v.pipe(v.array(itemTypeSchema), v.maxLength(MAX_TYPES)), []),
});

export type Description = v.InferOutput<typeof descriptionSchema>;
export type ItemType = v.InferOutput<typeof itemTypeSchema>;

export const NO_DESCRIPTION: Description = v.parse(descriptionSchema, {});

export function hpSourceIn(description: Description, actor: unknown): HpSource {
  const own = description.actors.find(({ type }) => type === readText(actor, "type"));
  const { hpPath = DEFAULT_HP_PATH, hpCountsUp, hpMaxPath } = own ?? description;
  return { hpPath, hpCountsUp, hpMaxPath };
}

type Meaning = v.InferOutput<typeof meaningSchema>;

export const isScalar = (value: unknown): value is string | number | boolean =>
  typeof value === "string" || typeof value === "number" || typeof value === "boolean";

/** An item's range texts at `path`, or `[""]` if it has none. */
export function rangeTextsOf(item: unknown, path: string): string[] {
  const values = [read(item, path), ...readList(item, path)].filter(isScalar);
  return values.length > 0 ? values.map((value) => plainRangeText(String(value))) : [""];
}

/** The number of "30", "30 ft" or "1,5m". NaN for any other text. */
export function lengthIn(text: string): number {
  const [, number = ""] = /^(\d+(?:[.,]\d+)?) ?(?:\p{L}{1,8}\.?|['"])?$/u.exec(text) ?? [];
  return toNumber(number);
}

/** The first number that is no part of a word, or of dice such as 1d3. */
function firstNumberIn(text: string): number {
  const [number = ""] = /(?<![\p{L}\d.,])\d+(?:[.,]\d+)?(?!\d|d\d)/u.exec(text) ?? [];
  return toNumber(number);
}

export const wordsIn = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

function byPhrase(meanings: readonly Meaning[], text: string): Meaning | undefined {
  const spaced = (phrase: string): string => ` ${wordsIn(phrase).join(" ")} `;
  const whole = spaced(text);
  const isPhrase = (phrase: string): boolean => wordsIn(phrase).length > 0 && Number.isNaN(lengthIn(phrase));
  const found = meanings.filter((meaning) => isPhrase(meaning.text) && whole.includes(spaced(meaning.text)));
  return found.sort((a, b) => b.text.length - a.text.length)[0];
}

function byNumber(meanings: readonly Meaning[], text: string): Meaning | undefined {
  const number = firstNumberIn(text);
  const enough = meanings.filter((meaning) => lengthIn(meaning.text) >= number);
  return enough.sort((a, b) => lengthIn(a.text) - lengthIn(b.text))[0];
}

/**
 * The reach of a range text: by exact match, else by the longest phrase in it, else by the next number at or above its
 * own.
 */
export function reachOfText(meanings: readonly Meaning[], text: string): Reach | undefined {
  const own = meanings.find((meaning) => meaning.text === text);
  return (own ?? byPhrase(meanings, text) ?? byNumber(meanings, text))?.reach;
}

function attackingTypeOf({ items }: Description, item: unknown): ItemType | undefined {
  return items.find(({ type, attacks }) => attacks && type === readText(item, "type"));
}

/** An item that lists several ranges has the reach of each. */
function reachesOf({ rangePath, meanings, otherwise }: ItemType, item: unknown): Reach[] {
  const texts = rangePath ? rangeTextsOf(item, rangePath) : [];
  const reaches = texts.flatMap((text) => reachOfText(meanings, text) ?? []);
  return reaches.length === 0 && otherwise ? [otherwise] : reaches;
}

function describeItem(description: Description, item: unknown): ProfileInput | undefined {
  const type = attackingTypeOf(description, item);
  if (!type) return undefined;
  const reaches = reachesOf(type, item);
  if (reaches.length > 0 && reaches.every((reach) => reach === "ignored")) return undefined;
  const ways = reaches.flatMap((reach): ProfileInput["uses"] => [...REACHES[reach]]);
  return { group: type.group, uses: [...new Map(ways.map((way) => [JSON.stringify(way), way])).values()] };
}

/** It rejects and never throws, so that one item's failure does not cost the others their buttons. */
async function roll(description: Description, item: unknown): Promise<unknown> {
  const path = attackingTypeOf(description, item)?.method;
  if (!path) return undefined;
  const method = read(item, path);
  if (typeof method !== "function") throw new TypeError(`The item has no method ${path}`);
  return method.call(path.startsWith("system.") ? read(item, "system") : item);
}

export function describedAdapter(description: Description): BuiltInAdapter {
  return {
    id: "described",
    // The GM picks from the values that live items have, and some of those are never stored.
    currentData: (item) => item,
    describeItem: (item) => describeItem(description, item),
    roll: (item) => roll(description, item),
  };
}
