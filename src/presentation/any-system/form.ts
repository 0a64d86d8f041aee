import { DESCRIBED_GROUPS, type Description, type ItemType } from "../../systems/description";
import { lengthIn, reachOfText } from "../../systems/range-meanings";
import { REACHES, type Reach } from "../../systems/reaches";
import {
  byType,
  hpPathsIn,
  numberPathsIn,
  rangePathsIn,
  rangeTextsIn,
  rollMethodsOf,
  sharedWordsIn,
  type FoundPath,
} from "../../systems/survey";
import { ambiguousWords, LINE_TERMS, MAX_WORD_LENGTH, RANGE_TERMS, type OwnWords, type Term } from "../own-words";
import type { Translate } from "../perspective";
import type { Address, World } from "./edits";

/** Free text can have a value for each item. The rest are reached through the words that they share. */
const MOST_VALUES = 30;
const EXAMPLE_LENGTH = 24;

type Entry = readonly [value: string | null, label: string];

export interface Field {
  /** Its `Address`, as JSON. */
  readonly name: string;
  readonly label: string;
  readonly hint?: string | undefined;
  readonly type?: "checkbox" | "text";
  readonly value?: unknown;
  readonly entries?: readonly { json: string; label: string; selected: boolean }[];
}

interface ItemTypeForm {
  readonly type: string;
  readonly tick: Field;
  readonly fields?: Field[];
  readonly hasRange?: boolean;
  readonly meanings?: Field[];
  readonly unlisted?: number;
  readonly otherwise?: Field;
}

export interface DescriptionForm {
  readonly hp: Field[];
  readonly actorTypes: { tick: Field; fields: Field[] | undefined }[];
  readonly itemTypes: ItemTypeForm[];
}

/** The words and numbers that the GM has typed for each item type, and has yet to give a meaning. */
export type AddedTexts = ReadonlyMap<string, readonly string[]>;

/** What is chosen is always listed, though nothing in this world may have it. */
function menu(address: Address, label: string, listed: readonly Entry[], chosen: string | undefined): Field {
  const now = chosen ?? null;
  const all: readonly Entry[] = listed.some(([value]) => value === now) ? listed : [...listed, [now, now ?? ""]];
  const entries = all.map(([value, label]) => ({ json: JSON.stringify(value), label, selected: value === now }));
  return { name: JSON.stringify(address), label, entries };
}

function tick(address: Address, label: string, value: boolean, hint?: string): Field {
  return { name: JSON.stringify(address), label, hint, type: "checkbox", value };
}

function pathEntries(t: Translate, paths: readonly FoundPath[]): Entry[] {
  return paths.map(({ path, example }) => {
    const name = path.replace(/^system\./, "");
    return [path, example ? t("anySystem.example", { name, example: example.slice(0, EXAMPLE_LENGTH) }) : name];
  });
}

type HpChoice = Pick<Description, "hpPath" | "hpCountsUp" | "hpMaxPath">;

function hpFields(t: Translate, now: HpChoice, { actors, hpPathSetting }: World, actorType?: string): Field[] {
  const fromSetting: Entry[] = actorType ? [] : [[null, t("anySystem.fromSetting", { path: hpPathSetting })]];
  const paths: Entry[] = [...fromSetting, ["", t("anySystem.noHp")], ...pathEntries(t, hpPathsIn(actors))];
  const maxima: Entry[] = [["", t("anySystem.besideValue")], ...pathEntries(t, numberPathsIn(actors))];
  return [
    menu({ field: "hpPath", actorType }, t("system.hpPath"), paths, now.hpPath),
    tick({ field: "hpCountsUp", actorType }, t("anySystem.countsUp"), now.hpCountsUp, t("anySystem.countsUpHint")),
    menu({ field: "hpMaxPath", actorType }, t("anySystem.maxPath"), maxima, now.hpMaxPath),
  ];
}

const reachName = (t: Translate, reach: string): string =>
  reach === "ignored" ? t("anySystem.noButton") : t(`reclassify.choice.${reach}`);

function reachMenu(t: Translate, address: Address, label: string, none: string, chosen: Reach | undefined): Field {
  const reaches = Object.keys(REACHES).map((reach): Entry => [reach, reachName(t, reach)]);
  return menu(address, label, [[null, none], ...reaches], chosen);
}

/** Numbers in order, and then the other texts by the alphabet. A row keeps its place when it gets a meaning. */
function inOrder(texts: readonly string[]): string[] {
  const rank = (text: string): number => (Number.isNaN(lengthIn(text)) ? Number.MAX_VALUE : lengthIn(text));
  return [...new Set(texts)].sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
}

function meaningRows(
  t: Translate,
  { type, rangePath, meanings, otherwise }: ItemType,
  items: readonly unknown[],
  added: readonly string[],
): Pick<ItemTypeForm, "meanings" | "unlisted"> {
  const counts = new Map(rangeTextsIn(items, rangePath).map(({ text, count }) => [text, count]));
  const found = [...counts.keys()];
  const given = meanings.map(({ text }) => text);
  const texts = inOrder([...found.slice(0, MOST_VALUES), ...sharedWordsIn(found), ...given, ...added]);
  const row = (text: string): Field => {
    const count = counts.get(text);
    const others = meanings.filter((meaning) => meaning.text !== text);
    const inherited = reachOfText(others, text) ?? otherwise;
    const none = inherited ? t("anySystem.inherited", { reach: reachName(t, inherited) }) : t("anySystem.notSet");
    const own = meanings.find((meaning) => meaning.text === text)?.reach;
    const scope = t(Number.isNaN(lengthIn(text)) ? "anySystem.anyTextWith" : "anySystem.anyNumberUpTo");
    return {
      ...reachMenu(t, { field: "meaning", itemType: type, text }, text || t("anySystem.emptyValue"), none, own),
      hint: count ? t("anySystem.itemCount", { count }) : scope,
    };
  };
  return { meanings: texts.map(row), unlisted: found.filter((text) => !texts.includes(text)).length };
}

function itemTypeFields(t: Translate, now: ItemType, items: readonly unknown[]): Field[] {
  const itemType = now.type;
  const groups = DESCRIBED_GROUPS.map((group): Entry => [group, t(`items.group.${group}`)]);
  const methods = rollMethodsOf(items[0]).map((method): Entry => [method, `${method}()`]);
  const paths = pathEntries(t, rangePathsIn(items));
  return [
    menu({ field: "group", itemType }, t("anySystem.group"), groups, now.group),
    menu({ field: "method", itemType }, t("anySystem.method"), [["", t("anySystem.noMethod")], ...methods], now.method),
    menu(
      { field: "rangePath", itemType },
      t("anySystem.rangePath"),
      [["", t("anySystem.noRange")], ...paths],
      now.rangePath,
    ),
  ];
}

function itemTypeForm(
  t: Translate,
  type: string,
  now: ItemType | undefined,
  items: readonly unknown[],
  added: readonly string[],
): ItemTypeForm {
  const hint = t("anySystem.itemCount", { count: items.length });
  const head = { type, tick: tick({ field: "attacks", itemType: type }, type, now?.attacks ?? false, hint) };
  if (!now?.attacks) return head;
  const label = t(now.rangePath ? "anySystem.otherwise" : "anySystem.always");
  return {
    ...head,
    fields: itemTypeFields(t, now, items),
    ...(now.rangePath && { hasRange: true, ...meaningRows(t, now, items, added) }),
    otherwise: reachMenu(t, { field: "otherwise", itemType: type }, label, t("anySystem.unknownReach"), now.otherwise),
  };
}

function typesIn(found: ReadonlyMap<string, unknown>, described: readonly { type: string }[]): string[] {
  return [...new Set([...found.keys(), ...described.map(({ type }) => type)])].sort();
}

export function descriptionForm(t: Translate, now: Description, world: World, added: AddedTexts): DescriptionForm {
  const [actors, items] = [byType(world.actors), byType(world.items)];
  return {
    hp: hpFields(t, now, world),
    actorTypes: typesIn(actors, now.actors).map((type) => {
      const own = now.actors.find((each) => each.type === type);
      return {
        tick: tick({ field: "ownHp", actorType: type }, type, own !== undefined),
        fields: own && hpFields(t, own, { ...world, actors: actors.get(type) ?? [] }, type),
      };
    }),
    itemTypes: typesIn(items, now.items).map((type) => {
      const described = now.items.find((each) => each.type === type);
      return itemTypeForm(t, type, described, items.get(type) ?? [], added.get(type) ?? []);
    }),
  };
}

export function wordsForm(
  t: Translate,
  words: OwnWords,
): { ranges: Field[]; lines: Field[]; longest: number; ambiguous: string[] } {
  const fieldOf = (term: Term): Field => ({
    name: JSON.stringify({ field: "word", term } satisfies Address),
    label: t(`ownWords.usual.${term}`),
    type: "text",
    value: words[term] ?? "",
  });
  return {
    ranges: RANGE_TERMS.map(fieldOf),
    lines: LINE_TERMS.map(fieldOf),
    longest: MAX_WORD_LENGTH,
    ambiguous: ambiguousWords(t, words),
  };
}
