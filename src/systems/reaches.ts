import * as v from "valibot";
import type { Use, Way } from "./adapter";
import { read, readList } from "./read";

/** The reaches that a GM can give an item. With `ignored` it has no button and its rolls are never judged. */
export const REACHES = {
  melee: [{ kind: "melee" }],
  meleeThrown: [{ kind: "melee" }, { kind: "thrown" }],
  thrown: [{ kind: "thrown" }],
  ranged: [{ kind: "ranged" }],
  touch: [{ kind: "touch" }],
  near: [{ kind: "spell", range: "near" }],
  far: [{ kind: "spell", range: "far" }],
  veryFar: [{ kind: "spell", range: "veryFar" }],
  self: [{ kind: "self" }],
  ignored: [],
} as const;

export type Reach = keyof typeof REACHES;

export const REACH_NAMES = Object.keys(REACHES) as Reach[];
export const reachSchema = v.picklist(REACH_NAMES);

/** Stands in for the reach of a use whose data gives none, so that its timing and cost are kept. */
export const UNKNOWN_REACH = { kind: "self", area: false, unknownReach: true } as const;

export const withKnownReach = (uses: readonly Use[]): Use[] => uses.filter(({ unknownReach }) => !unknownReach);

const TOUCH_FEET = 5;
const TOUCH_AREA_FEET = 15;
const NEAR_FEET = 30;
const VERY_FAR_FEET = 360;

/** Rule books print 5 feet as 1.5 meters, so that is the rate, not the true one. */
const FEET_PER_UNIT = new Map([
  ["ft", 1],
  ["mi", 5280],
  ["m", 10 / 3],
  ["km", 10000 / 3],
]);

/** NaN if the units are not a length. */
export const toFeet = (length: number, units: string): number => Math.round(length * (FEET_PER_UNIT.get(units) ?? NaN));

export function reachAtRange(feet: number, area: boolean): Way {
  if (feet <= TOUCH_FEET) return { kind: "touch", area };
  return { kind: "spell", area, range: feet <= NEAR_FEET ? "near" : feet >= VERY_FAR_FEET ? "veryFar" : "far" };
}

/** The reach of a spell that starts at its caster, from the size of its area or the kind of its attack. */
export function reachFromSelf(areaFeet: number | undefined, attack: "melee" | "ranged" | undefined): Way {
  if (areaFeet !== undefined) return reachAtRange(areaFeet <= TOUCH_AREA_FEET ? 0 : areaFeet, true);
  if (attack === "ranged") return { kind: "spell", area: false, range: "far" };
  return { kind: attack ? "touch" : "self", area: false };
}

/** The feet of size for each target, where it is not the 5 of a radius or a side. From the 2014 Dungeon Master's Guide. */
const FEET_PER_TARGET = new Map([
  ["cone", 10],
  ["line", 30],
  ["wall", 30],
]);

/** The `catches` of a use that has `count` areas of this shape, or nothing if their size is unknown. */
export function catchOf(shape: string, feet: number, count: number = 1): { catches?: number } {
  const catches = Math.ceil(feet / (FEET_PER_TARGET.get(shape) ?? 5)) * count;
  return Number.isSafeInteger(catches) && catches > 0 ? { catches } : {};
}

const MAX_RANGE_TEXT = 100;

/** Strips markup, case and extra space, so that equivalent values compare equal. */
export function plainRangeText(text: string): string {
  const words = text.slice(0, 10 * MAX_RANGE_TEXT).replace(/<[^<>]*>|&nbsp;/g, " ");
  const spaced = words.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return spaced.toLowerCase().slice(0, MAX_RANGE_TEXT).trim();
}

export const meaningSchema = v.object({
  text: v.pipe(v.string(), v.maxLength(MAX_RANGE_TEXT), v.transform(plainRangeText)),
  reach: reachSchema,
});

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

/** A comma before three digits marks thousands. */
const toNumber = (digits: string): number => parseFloat(digits.replace(/,(?=\d{3})/g, "").replace(",", "."));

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
