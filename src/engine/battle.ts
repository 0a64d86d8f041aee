import * as v from "valibot";
import { hitSchema, npcOrdersSchema } from "./npc-orders";
import { invalid, type Result } from "./result";
import { flagSchema, idSchema, initiativeSchema, listOf, textSchema, wholeNumber, type Fields } from "./schemas";
import type { BattleEvent, Conditions, Terrain } from "./vocabulary";

export const TURN_ORDERS = ["initiative", "sides", "popcorn", "free"] as const;
/** The side that objects store, since every unit needs one. No rule reads it. */
export const OBJECT_SIDE = "objects";
export const MAX_EXTRA_TURNS = 20;
export const MAX_UNUSED_TURNS = 2;
export const MAX_FORMER_IDS = 20;

export const slotSchema = wholeNumber(0, MAX_EXTRA_TURNS);
const slotsSchema = v.pipe(v.array(slotSchema), v.maxLength(MAX_EXTRA_TURNS + 1));
export const extraTurnsSchema = v.pipe(v.array(initiativeSchema), v.maxLength(MAX_EXTRA_TURNS));
export const extraRowsSchema = v.pipe(
  v.array(v.object({ after: v.nullable(idSchema), number: wholeNumber(0) })),
  v.maxLength(MAX_EXTRA_TURNS),
);

const unusedTurnEntries = { lastTurn: wholeNumber(0), slotsHad: v.optional(slotsSchema) };
export type UnusedTurn = Fields<typeof unusedTurnEntries>;

/** `replaced` are the unit fields that the rule set may change as a turn starts. Each must be optional. */
export function unusedTurnsSchema<Replaced extends v.ObjectEntries>(
  replaced: Replaced,
): v.GenericSchema<unknown, Fields<typeof unusedTurnEntries & Replaced>[]> {
  const turnSchema = v.object({ ...unusedTurnEntries, ...replaced });
  return v.optional(v.pipe(v.array(turnSchema), v.maxLength(MAX_UNUSED_TURNS)), () => []);
}

export const commonOptionEntries = { turnOrder: v.optional(v.picklist(TURN_ORDERS), "initiative") };

/** What every rule set reads of a unit in a setup. */
export const recruitEntries = {
  id: idSchema,
  side: idSchema,
  initiative: v.optional(initiativeSchema, null),
  alsoActsAt: v.optional(extraTurnsSchema),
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
  /** Its latest turns that were opened but not used, each stored as the values that opening it replaced. */
  unused: unusedTurnsSchema({}),
  /** The initiatives of its extra turns. */
  alsoActsAt: v.optional(extraTurnsSchema),
  /** The tracker position of each extra turn: the unit whose own turn it follows, and its row number. */
  extraRows: v.optional(extraRowsSchema),
  /** For a unit with extra turns: the slots that it has had in the round of `lastTurn`. */
  slotsHad: v.optional(slotsSchema),
  /** The host passes it over while it is down. Kept only where the table chooses who is next. */
  skipped: v.optional(v.boolean()),
  /** Its earlier ids, which old log entries may still use. */
  formerIds: v.optional(v.pipe(v.array(idSchema), v.maxLength(MAX_FORMER_IDS))),
};

export const battleEntries = {
  /** 0 while seating. */
  round: wholeNumber(0),
  turn: v.object({
    /** Whose turn it is or last was: a unit, or a side when sides act together. */
    current: v.nullable(idSchema),
    /** The sides that have had their phase in this round. */
    sidesDone: v.array(idSchema),
    /** Which of the unit's extra turns it is, from 1. */
    slot: v.optional(slotSchema),
    /** How many free turns have been taken. */
    count: v.optional(wholeNumber(0)),
    /** The GM has left the turn with nobody, and it does not pass on. */
    paused: v.optional(v.boolean()),
  }),
  /** What the GM has told units to do on their own. */
  orders: v.optional(npcOrdersSchema),
  /** The targets that units under orders have chosen, the latest last. Like `hits`, it is kept when an order ends. */
  aimedAt: v.optional(listOf(idSchema)),
  hits: v.optional(listOf(hitSchema)),
};

export type Recruit = Readonly<Fields<typeof recruitEntries>>;

export interface Unit extends Readonly<Fields<typeof unitEntries>>, Readonly<Conditions> {
  /** An altar or a lever, under rules that have such things. It has a place, but no turn and no side. */
  readonly object?: boolean | undefined;
  /** These two are for the rules that have flight. */
  readonly flies?: boolean | undefined;
  readonly aloft?: boolean | undefined;
  /** The unit that carries it, under the rules that have that. */
  readonly carrier?: string | undefined;
  /** The carrier that the host last reported, so that only a change of it is followed. */
  readonly reportedCarrier?: string | undefined;
}

/** Plain JSON. Each top-level field and each unit is stored apart, so what changes often must stay small. */
export interface Battle extends Readonly<Fields<typeof battleEntries>> {
  readonly rules: string;
  readonly options: Readonly<Fields<typeof commonOptionEntries>>;
  /** In initiative order, the gone included. */
  readonly units: readonly Unit[];
  /** Under the rules that have it, once there is any. */
  readonly terrain?: readonly Terrain[] | undefined;
}

export type UnitOf<B extends Battle> = B["units"][number];
export type PositionOf<B extends Battle> = NonNullable<UnitOf<B>["at"]>;

/** Gives a unit's new id for its old one, and leaves any other value as it is. */
export type IdSwap = <Id extends string | null>(id: Id) => Id | string;

export const BEFORE_SEATING = { round: 0, turn: { current: null, sidesDone: [] } } satisfies Partial<Battle>;

/**
 * `own` are the rule set's fields. They are added here because V8 gives a shape of its own to each object that begins
 * with a spread and then grows, and a search through units of 200 shapes is several times slower.
 */
export function freshUnit<Own extends object>(recruit: Recruit, own: Own): Omit<Unit, "at"> & Own {
  const { id, name = id, side, initiative, hidden, alsoActsAt = [] } = recruit;
  const unbegun = { acting: false, lastTurn: 0, unused: [], ...(alsoActsAt.length > 0 && { alsoActsAt }) };
  return { id, name, side, initiative, hidden, status: "active", preset: null, ...unbegun, ...own };
}

/** Indexing all the units takes about as long as this many searches. */
const SEARCHES_PER_INDEX = 32;
/** Few commands reorder the units, so one index serves many battles. Each answer from it is checked. */
const index = { units: [] as readonly Unit[], places: new Map<string, number>(), searches: 0 };

/** A unit's place in the list, or -1. */
export function placeOf(units: readonly Unit[], id: string): number {
  const known = index.places.get(id);
  if (known !== undefined && units[known]?.id === id) return known;
  if (index.units === units) return -1;
  if (++index.searches % SEARCHES_PER_INDEX === 0) {
    index.units = units;
    index.places = new Map(units.map((unit, place) => [unit.id, place]));
  }
  return units.findIndex((unit) => unit.id === id);
}

export function findUnit<B extends Battle>({ units }: B, id: string): UnitOf<B> | undefined {
  return units[placeOf(units, id)];
}

/** The places in `after` that hold another object than in `before`. */
export function changedPlaces(before: readonly Unit[], after: readonly Unit[]): number[] {
  const places: number[] = [];
  for (let place = 0; place < after.length; place++) if (after[place] !== before[place]) places.push(place);
  return places;
}

export const changedUnits = (before: readonly Unit[], after: readonly Unit[]): Unit[] =>
  changedPlaces(before, after).map((place) => after[place] as Unit);

/** Also finds a unit by an earlier id, as an old log entry may give. */
export function findUnitByAnyId<B extends Battle>(battle: B, id: string): UnitOf<B> | undefined {
  return findUnit(battle, id) ?? battle.units.find(({ formerIds }) => formerIds?.includes(id));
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
export const takesTurns = (unit: Unit): boolean => isPresent(unit) && !unit.object;
/** Whether the table may choose it to go next. */
export const canBeChosen = (unit: Unit): boolean => takesTurns(unit) && (isActive(unit) || !unit.skipped);
export const areHostile = (a: Unit, b: Unit): boolean => a.side !== b.side && !a.object && !b.object;
export const idsOf = (units: readonly Unit[]): string[] => units.map((unit) => unit.id);

/** The ids of all that these units carry, and of all that those carry. Each comes after its carrier. */
export function ridersOf({ units }: Battle, ids: readonly string[]): string[] {
  const carried = new Map<string, string[]>();
  for (const { id, carrier } of units)
    if (carrier !== undefined) carried.set(carrier, [...(carried.get(carrier) ?? []), id]);
  if (carried.size === 0) return [];
  const load = new Set(ids);
  for (const bearer of load) for (const id of carried.get(bearer) ?? []) load.add(id);
  return [...load].slice(ids.length);
}

/** Sides in order of their best initiative. The gone still count, so a loss never gives a side two phases running. */
export function sidesOf({ units }: Battle): string[] {
  return [...new Set(units.filter((unit) => !unit.object).map((unit) => unit.side))];
}

/** The battle as a command is being applied. Every change makes a new battle; the first is left as it was. */
export class Draft<B extends Battle = Battle> {
  readonly events: BattleEvent[] = [];

  /** The battle before the command. */
  readonly start: B;

  constructor(public battle: B) {
    this.start = battle;
  }

  unit(id: string): UnitOf<B> {
    const unit = findUnit(this.battle, id);
    if (!unit) throw new Error(`A command was applied to the unknown unit ${id}`);
    return unit;
  }

  set(fields: Partial<B>): void {
    this.battle = { ...this.battle, ...fields };
  }

  update(id: string, fields: Partial<UnitOf<B>>): void {
    const units = this.battle.units.slice();
    units[placeOf(units, id)] = { ...this.unit(id), ...fields };
    this.battle = { ...this.battle, units };
  }

  updateEach(ids: readonly string[], change: (unit: UnitOf<B>) => Partial<UnitOf<B>>): void {
    const [first] = ids;
    if (first === undefined) return;
    // Most changes are to one unit, which is found much sooner than every unit is tested.
    if (ids.length === 1) return this.update(first, change(this.unit(first)));
    const changing = new Set(ids);
    const units = this.battle.units.map((unit) => (changing.has(unit.id) ? { ...unit, ...change(unit) } : unit));
    this.battle = { ...this.battle, units };
  }

  emit(event: BattleEvent): void {
    this.events.push(event);
  }
}
