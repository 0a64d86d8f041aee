import * as v from "valibot";
import { memoize } from "./memoize";
import { invalid, type Result } from "./result";
import { flagSchema, idSchema, initiativeSchema, textSchema, wholeNumber, type Fields } from "./schemas";

const TURN_ORDERS = ["initiative", "sides"] as const;

export const commonOptionEntries = { turnOrder: v.optional(v.picklist(TURN_ORDERS), "initiative") };

/** What every rule set reads of a unit in a setup. */
export const recruitEntries = {
  id: idSchema,
  side: idSchema,
  initiative: initiativeSchema,
  name: v.optional(textSchema),
  hidden: flagSchema,
};

/** What every rule set stores of a unit. Each narrows `at` to its own kind of position. */
export const unitEntries = {
  id: idSchema,
  name: textSchema,
  side: idSchema,
  initiative: initiativeSchema,
  hidden: v.boolean(),
  status: v.picklist(["active", "down", "gone"]),
  at: v.unknown(),
  /** Where the unit will seat itself when its slot comes, or null. */
  preset: v.unknown(),
  acting: v.boolean(),
  /** The latest round in which its turn has started, so that no turn is refreshed twice. */
  lastTurn: wholeNumber(0),
};

export const battleEntries = {
  /** 0 while seating. */
  round: wholeNumber(0),
  /** Whose turn it is (a unit, or a side when sides act together), and the sides that have had this round's. */
  turn: v.object({ current: v.nullable(idSchema), sidesDone: v.array(idSchema) }),
};

export type Recruit = Readonly<Fields<typeof recruitEntries>>;
export type Unit = Readonly<Fields<typeof unitEntries>>;

/** Plain JSON. Each top-level field and each unit is stored apart, so what changes often must stay small. */
export interface Battle extends Readonly<Fields<typeof battleEntries>> {
  readonly rules: string;
  readonly options: Readonly<Fields<typeof commonOptionEntries>>;
  /** In initiative order, the gone included. */
  readonly units: readonly Unit[];
}

export type UnitOf<B extends Battle> = B["units"][number];
export type PositionOf<B extends Battle> = NonNullable<UnitOf<B>["at"]>;

export const BEFORE_SEATING = { round: 0, turn: { current: null, sidesDone: [] } } satisfies Partial<Battle>;

/**
 * `own` are the rule set's fields. They are added here because V8 gives a shape of its own to each object that begins
 * with a spread and then grows, and a search through units of 200 shapes is several times slower.
 */
export function freshUnit<Own extends object>(recruit: Recruit, own: Own): Omit<Unit, "at"> & Own {
  const { id, name = id, side, initiative, hidden } = recruit;
  return { id, name, side, initiative, hidden, status: "active", preset: null, acting: false, lastTurn: 0, ...own };
}

/** One command looks up so few units that searching for each is quicker than indexing them all. */
const SEARCHES_BEFORE_INDEXING = 8;

const finderFor = memoize((units: readonly Unit[]) => {
  let searches = 0;
  let byId: ReadonlyMap<string, Unit> | undefined;
  return (id: string): Unit | undefined => {
    searches++;
    if (searches <= SEARCHES_BEFORE_INDEXING) return units.find((unit) => unit.id === id);
    byId ??= new Map(units.map((unit) => [unit.id, unit]));
    return byId.get(id);
  };
});

export function findUnit<B extends Battle>(battle: B, id: string): UnitOf<B> | undefined {
  return finderFor(battle.units)(id);
}

export function findUnits<B extends Battle>(battle: B, ids: readonly string[]): Result<{ units: UnitOf<B>[] }> {
  const units: UnitOf<B>[] = [];
  for (const id of ids) {
    const unit = findUnit(battle, id);
    if (!unit) return invalid("unknownUnit", { id });
    units.push(unit);
  }
  return { ok: true, units };
}

export const isSeating = (battle: Battle): boolean => battle.round === 0;
export const isPresent = (unit: Unit): boolean => unit.status !== "gone";
export const isActive = (unit: Unit): boolean => unit.status === "active";
export const areHostile = (a: Unit, b: Unit): boolean => a.side !== b.side;
export const idsOf = (units: readonly Unit[]): string[] => units.map((unit) => unit.id);

/** Sides in order of their best initiative. The gone still count, so a loss never gives a side two phases running. */
export const sidesOf = (battle: Battle): string[] => [...new Set(battle.units.map((unit) => unit.side))];
