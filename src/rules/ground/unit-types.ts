import * as v from "valibot";
import { invalid, type Result } from "../../engine/result";
import { idSchema, textSchema, wholeNumber } from "../../engine/schemas";

export const MAX_SIDE = 100_000;
/** No two squares are further apart. */
export const ANY_RANGE = 2 * MAX_SIDE;
export const MAX_MOVE = 50;
export const MAX_HP = 999;
export const MAX_ATTACKS = 20;

export const CLASSES = ["infantry", "vehicle", "subcapital", "corvette", "frigate", "capital"] as const;
/** The built-in types' special rules, which a custom type may borrow. */
export const TRAITS = ["heavyWeapons", "wader", "artillery", "carrier", "speeder", "bike", "nimble"] as const;

export type UnitClass = (typeof CLASSES)[number];
export type Trait = (typeof TRAITS)[number];

const typeEntries = {
  name: v.optional(textSchema),
  class: v.picklist(CLASSES),
  move: wholeNumber(0, MAX_MOVE),
  hp: wholeNumber(1, MAX_HP),
  range: v.pipe(
    v.strictTuple([wholeNumber(0, ANY_RANGE), wholeNumber(0)]),
    v.check(([least, most]) => least <= most),
  ),
  attacks: wholeNumber(0, MAX_ATTACKS),
  traits: v.array(v.picklist(TRAITS)),
  /** Whether players know of a custom type before they meet it. */
  public: v.optional(v.boolean()),
};

export const unitTypeSchema = v.object({ ...typeEntries, id: idSchema });
export const definitionSchema = v.partial(v.object(typeEntries));

export type UnitType = v.InferOutput<typeof unitTypeSchema>;

type Row = [id: string, UnitClass, move: number, hp: number, least: number, most: number, attacks: number, ...Trait[]];

const ROWS: Row[] = [
  ["infantry", "infantry", 2, 4, 0, 1, 1],
  ["heavyInfantry", "infantry", 2, 4, 0, 2, 2, "heavyWeapons"],
  ["solo", "infantry", 2, 1, 0, 1, 1],
  ["groundspeeder", "vehicle", 3, 1, 0, 1, 1, "speeder", "nimble"],
  ["walker", "vehicle", 2, 2, 0, 2, 1, "nimble"],
  ["tank", "vehicle", 2, 3, 0, 2, 1, "nimble"],
  ["apc", "vehicle", 2, 3, 0, 2, 1, "carrier"],
  ["heavyTank", "vehicle", 2, 4, 1, 2, 1],
  ["heavyWalker", "vehicle", 1, 4, 1, 3, 2, "wader", "carrier"],
  ["artillery", "vehicle", 2, 3, 1, ANY_RANGE, 1, "artillery"],
  ["speederBike", "vehicle", 3, 2, 0, 1, 1, "speeder", "bike"],
];

export const BUILT_IN_TYPES: ReadonlyMap<string, UnitType> = new Map(
  ROWS.map(([id, unitClass, move, hp, least, most, attacks, ...traits]) => [
    id,
    { id, class: unitClass, move, hp, range: [least, most], attacks, traits },
  ]),
);

/** With a built-in id, this defines a variant of that type for the event, and only its numbers can differ. */
export function defineType(id: string, given: v.InferOutput<typeof definitionSchema>): Result<{ type: UnitType }> {
  const base = BUILT_IN_TYPES.get(id);
  const { move = base?.move, hp = base?.hp, range = base?.range, attacks = base?.attacks ?? 1, name } = given;
  const unitClass = base?.class ?? given.class;
  if (!unitClass || move === undefined || !hp || !range) return invalid("incompleteType", { id });
  const traits = base?.traits ?? [...new Set(given.traits)];
  const custom = !base && { ...(name && { name }), ...(given.public && { public: true }) };
  return { ok: true, type: { id, ...custom, class: unitClass, move, hp, range, attacks, traits } };
}
