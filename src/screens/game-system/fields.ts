import type { Translate } from "../../presentation/perspective";
import {
  DEFAULT_HP_PATH,
  DESCRIBED_GROUPS,
  lengthIn,
  MAX_TYPES,
  plainRangeText,
  reachOfText,
  type Description,
  type ItemType,
} from "../../systems/description";
import { REACH_NAMES, type Reach } from "../../systems/reaches";
import type { Action } from "../actions";
import { boxed, choice, textField, tick, words, type Option, type Part, type Parts } from "../parts";
import {
  byType,
  hpPathsIn,
  likelyRangePath,
  numberPathsIn,
  rangePathsIn,
  rangeTextsIn,
  rollMethodsOf,
  sharedWordsIn,
  type FoundPath,
} from "./survey";

// The fields in which a GM describes a game system. Their menus offer what the world's actors and items hold.

/** Free text can have a value for each item. The rest are reached through the words that they share. */
const MAX_VALUES = 30;
const EXAMPLE_LENGTH = 24;

export interface Describing {
  readonly t: Translate;
  readonly description: Description;
  change(changes: Partial<Description>): Action;
  /** The words and numbers that the GM has typed for an item type, and has yet to give a meaning. */
  readonly added: readonly { type: string; text: string }[];
  add(type: string, text: string): Action;
}

type HpChoice = Pick<Description, "hpPath" | "hpCountsUp" | "hpMaxPath">;
type Bound<Value> = { key: string; label: string; value: Value; onChange(to: Value): Action };
type Binder<Described> = <Name extends keyof Described & string>(name: Name, label: string) => Bound<Described[Name]>;

/** The chosen value is listed even if nothing in this world has it. The empty one is labelled `none`. */
function menu(field: Bound<string>, none: string, found: Option[]): Part {
  const { value } = field;
  const options = [{ value: "", label: none }, ...found];
  return choice({
    ...field,
    options: options.some((each) => each.value === value) ? options : [...options, { value, label: value }],
  });
}

/** Gives the key, value and action of the field that edits one property of a type's description. */
function binder<Described extends object>(
  prefix: string,
  now: Described,
  set: (to: Described) => Action,
): Binder<Described> {
  return (name, label) => ({
    key: `${name} ${prefix}`,
    label,
    value: now[name],
    onChange: (to) => set({ ...now, [name]: to }),
  });
}

function pathOptions(t: Translate, paths: readonly FoundPath[]): Option[] {
  return paths.map(({ path, example }) => {
    const name = path.replace(/^system\./, "");
    const label = example ? t("anySystem.example", { name, example: example.slice(0, EXAMPLE_LENGTH) }) : name;
    return { value: path, label };
  });
}

/** `type` is empty for the fields that hold for all actors. */
export function hpFields(
  t: Translate,
  type: string,
  { hpPath = DEFAULT_HP_PATH, hpCountsUp, hpMaxPath }: HpChoice,
  actors: readonly unknown[],
  set: (changes: Partial<HpChoice>) => Action,
): Parts {
  const [paths, maxima] = [pathOptions(t, hpPathsIn(actors)), pathOptions(t, numberPathsIn(actors))];
  const bind = binder(type, { hpPath, hpCountsUp, hpMaxPath }, set);
  const typed = bind("hpPath", t("anySystem.typePath"));
  return [
    menu(bind("hpPath", t("system.hpPath")), t("anySystem.noHp"), paths),
    !type && textField({ ...typed, key: "typedPath", onChange: (to) => typed.onChange(to.trim()) }),
    tick({ ...bind("hpCountsUp", t("anySystem.countsUp")), hint: t("anySystem.countsUpHint") }),
    menu(bind("hpMaxPath", t("anySystem.maxPath")), t("anySystem.besideValue"), maxima),
  ];
}

/** Each type that the world has or that is described, with its documents. */
function typesOf(documents: readonly unknown[], described: readonly { type: string }[]): [string, unknown[]][] {
  const found = byType(documents);
  const types = new Set([...found.keys(), ...described.map(({ type }) => type)]);
  return [...types].sort().map((type) => [type, found.get(type) ?? []]);
}

const typeCard = (box: Part, fields: Parts): Part => (fields ? boxed(box, fields) : box);

export function actorTypeFields({ t, description, change }: Describing, actors: readonly unknown[]): Part[] {
  const { hpPath = DEFAULT_HP_PATH, hpCountsUp, hpMaxPath } = description;
  return typesOf(actors, description.actors).map(([type, ofType]) => {
    const own = description.actors.find((each) => each.type === type);
    const others = description.actors.filter((each) => each !== own);
    const set = (changes: Partial<HpChoice>): Action =>
      change({ actors: [...others, { type, hpPath, hpCountsUp, hpMaxPath, ...own, ...changes }] });
    const onChange = (on: boolean): Action => (on ? set({}) : change({ actors: others }));
    return typeCard(
      tick({ key: `actor ${type}`, label: type, value: !!own, onChange }),
      own && hpFields(t, type, own, ofType, set),
    );
  });
}

const reachName = (t: Translate, reach: Reach): string =>
  reach === "ignored" ? t("anySystem.noButton") : t(`reclassify.choice.${reach}`);

const reachOptions = (t: Translate, none: string): Option<Reach | undefined>[] => [
  { value: undefined, label: none },
  ...REACH_NAMES.map((value) => ({ value, label: reachName(t, value) })),
];

/** Numbers in order, and then the other texts by the alphabet. A row keeps its place when it gets a meaning. */
function inOrder(texts: readonly string[]): string[] {
  const rank = (text: string): number => (Number.isNaN(lengthIn(text)) ? Number.MAX_VALUE : lengthIn(text));
  return [...new Set(texts)].sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
}

type SetItemType = (changes: Partial<ItemType>) => Action;

/** A menu of reaches for each value of the type's range. */
function meaningFields(
  { t, added, add }: Describing,
  now: ItemType,
  items: readonly unknown[],
  set: SetItemType,
): Parts {
  const { type, rangePath, meanings, otherwise } = now;
  const counts = rangeTextsIn(items, rangePath);
  const found = [...counts.keys()];
  const given = [...meanings, ...added.filter((each) => each.type === type)].map(({ text }) => text);
  const texts = inOrder([...found.slice(0, MAX_VALUES), ...sharedWordsIn(found), ...given]);
  const unlisted = found.filter((text) => !texts.includes(text)).length;
  const field = (text: string): Part => {
    const count = counts.get(text);
    const others = meanings.filter((meaning) => meaning.text !== text);
    const inherited = reachOfText(others, text) ?? otherwise;
    const scope = t(Number.isNaN(lengthIn(text)) ? "anySystem.anyTextWith" : "anySystem.anyNumberUpTo");
    return choice({
      key: `meaning ${type} ${text}`,
      label: text || t("anySystem.emptyValue"),
      hint: count ? t("anySystem.itemCount", { count }) : scope,
      value: meanings.find((meaning) => meaning.text === text)?.reach,
      options: reachOptions(
        t,
        inherited ? t("anySystem.inherited", { reach: reachName(t, inherited) }) : t("anySystem.notSet"),
      ),
      onChange: (reach) => set({ meanings: reach ? [...others, { text, reach }] : others }),
    });
  };
  const onChange = (typed: string): Action => add(type, plainRangeText(typed));
  return [
    words(t("anySystem.meaningsHint"), "note"),
    texts.map(field),
    unlisted > 0 && words(t("anySystem.unlisted", { count: unlisted }), "note"),
    textField({ key: `add ${type}`, label: t("anySystem.addText"), value: "", onChange }),
  ];
}

function attackFields(describing: Describing, now: ItemType, items: readonly unknown[], set: SetItemType): Parts {
  const { t } = describing;
  const bind = binder(now.type, now, set);
  const otherwise = bind("otherwise", t(now.rangePath ? "anySystem.otherwise" : "anySystem.always"));
  const groups = DESCRIBED_GROUPS.map((value) => ({ value, label: t(`items.group.${value}`) }));
  const methods = rollMethodsOf(items[0]).map((value) => ({ value, label: `${value}()` }));
  return [
    choice({ ...bind("group", t("anySystem.group")), options: groups }),
    menu(bind("method", t("anySystem.method")), t("anySystem.noMethod"), methods),
    menu(bind("rangePath", t("anySystem.rangePath")), t("anySystem.noRange"), pathOptions(t, rangePathsIn(items))),
    now.rangePath && meaningFields(describing, now, items, set),
    choice({ ...otherwise, options: reachOptions(t, t("anySystem.unknownReach")) }),
  ];
}

/** What a type starts with when it is first ticked. */
const suggestedFor = (type: string, items: readonly unknown[]): ItemType => ({
  type,
  attacks: true,
  group: /spell|magic|power/i.test(type) ? "spells" : /weapon|attack/i.test(type) ? "weapons" : "features",
  rangePath: likelyRangePath(items),
  meanings: [],
  method: rollMethodsOf(items[0]).find((method) => /^(system\.)?(roll|use)$/.test(method)) ?? "",
});

export function itemTypeFields(describing: Describing, items: readonly unknown[]): Parts {
  const { t, description, change } = describing;
  const described = description.items;
  if (items.length + described.length === 0) return words(t("anySystem.noItems"), "note");
  return typesOf(items, described).map(([type, ofType]) => {
    const now = described.find((each) => each.type === type);
    const set: SetItemType = (changes) => {
      if (now) return change({ items: described.map((each) => (each === now ? { ...now, ...changes } : each)) });
      // An unticked type gives up its room to one that is wanted.
      const kept = described.length < MAX_TYPES ? described : described.filter(({ attacks }) => attacks);
      return change({ items: [...kept, { ...suggestedFor(type, ofType), ...changes }] });
    };
    const hint = t("anySystem.itemCount", { count: ofType.length });
    const onChange = (attacks: boolean): Action => set({ attacks });
    const box = tick({ key: `item ${type}`, label: type, hint, value: !!now?.attacks, onChange });
    return typeCard(box, now?.attacks && attackFields(describing, now, ofType, set));
  });
}
