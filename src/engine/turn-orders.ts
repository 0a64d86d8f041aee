import * as v from "valibot";
import {
  canBeChosen,
  extraRowsSchema,
  extraTurnsSchema,
  placeOf,
  sidesOf,
  takesTurns,
  type Battle,
  type Unit,
} from "./battle";
import { memoize } from "./memoize";
import { idSchema, initiativeSchema, listOf } from "./schemas";

/** One of a unit's turns in a round. Slot 0 is at its own initiative, and slot n at the nth number of `alsoActsAt`. */
export interface Slot {
  readonly unit: Unit;
  readonly slot: number;
}

export interface Turn extends Slot {
  readonly round: number;
  /** Whether the turn is given out of order, and not passed on by the unit that had it. */
  readonly isJump?: boolean;
}

/** How the turn goes round. Everything that depends on the `turnOrder` option asks one of these. */
interface TurnOrder {
  /** Whether everyone is expected to roll initiative. */
  readonly needsInitiative: boolean;
  /** Whether the turn walks down a tracker's rows, so that a row's place says who is next and when the round ends. */
  readonly followsRows: boolean;
  /** Whether a side's units hold the turn together, so that no one row of a tracker can show it. */
  readonly sharesTurns: boolean;
  /** Who chooses the next unit: the turn order itself, the unit that ends its turn, or whoever takes the turn. */
  readonly nextChosenBy: "order" | "lastUnit" | "taker";

  /** The turn that follows when nobody holds one, unless the battle is to wait. */
  next(battle: Battle): Turn | undefined;
  /** What `battle.turn` becomes as this turn is given. */
  marker(battle: Battle, turn: Turn): Battle["turn"];
  /** Whether the unit gets a new allowance with this turn. */
  isFresh(unit: Unit, turn: Turn): boolean;
  /**
   * Gives a test for units that have had a turn in this round: whether that turn is still to come once `turn` is given.
   */
  liesAhead(battle: Battle, turn: Turn): (unit: Unit) => boolean;
  /** The present units whose turn in this round is still to begin, in order. */
  yetToAct(battle: Battle): Unit[];
}

const hasHadRound = (unit: Unit, round: number): boolean => unit.lastTurn >= round;

// The turns of one round under initiative, where a unit may have several.

const OWN_SLOT_ONLY: readonly number[] = [0];

/** The slots that the unit has had in the round of its latest turn, the latest last. */
export const slotsHad = (unit: Unit): readonly number[] => unit.slotsHad ?? OWN_SLOT_ONLY;

interface ExtraSlot extends Slot {
  /** How many units' own turns come before it. */
  readonly place: number;
  /** Orders the extra slots in one place. */
  readonly rank: number;
}

function extraSlotsOf(units: readonly Unit[], unit: Unit): ExtraSlot[] {
  return (unit.alsoActsAt ?? []).map((initiative, index) => {
    const slot = index + 1;
    const row = unit.extraRows?.[index];
    if (row) return { unit, slot, place: units.findIndex(({ id }) => id === row.after) + 1, rank: row.number };
    const number = initiative ?? -Number.MAX_VALUE;
    const place = units.map((other) => (other.initiative ?? -Number.MAX_VALUE) >= number).lastIndexOf(true) + 1;
    return { unit, slot, place, rank: -number };
  });
}

const slotsAmong = memoize((units: readonly Unit[]): readonly Slot[] => {
  const slots = units.map((unit): Slot => ({ unit, slot: 0 }));
  const extras = units.filter(({ alsoActsAt }) => alsoActsAt).flatMap((unit) => extraSlotsOf(units, unit));
  extras.sort((a, b) => a.place - b.place || a.rank - b.rank);
  for (const [earlier, { unit, slot, place }] of extras.entries()) slots.splice(place + earlier, 0, { unit, slot });
  return slots;
});

/** In order, those of the gone included. */
const slotsOf = (battle: Battle): readonly Slot[] => slotsAmong(battle.units);

/**
 * The index of a unit's slot in the round, or -1 for no unit. A slot that no longer exists counts as the unit's last.
 */
export function placeOfSlot(battle: Battle, unitId: string | null, slot: number = 0): number {
  const slots = slotsOf(battle);
  const place = slots.findIndex((each) => each.slot === slot && each.unit.id === unitId);
  return place >= 0 ? place : slots.map(({ unit }) => unit.id === unitId).lastIndexOf(true);
}

const currentPlace = (battle: Battle): number => placeOfSlot(battle, battle.turn.current, battle.turn.slot);

/** The slot that is meant when only a unit is named: the one that it holds, or its next, or else its last. */
export function likelySlot(battle: Battle, unit: Unit, round: number): number {
  if (!unit.alsoActsAt) return 0;
  const slots = slotsOf(battle);
  const from = round === battle.round ? Math.max(0, currentPlace(battle) + (unit.acting ? 0 : 1)) : 0;
  const isOwn = (each: Slot): boolean => each.unit.id === unit.id;
  return (slots.slice(from).find(isOwn) ?? slots.filter(isOwn).pop())?.slot ?? 0;
}

// Converts a tracker's rows to a turn order. A unit's first row is its own turn, and each further row an extra turn.

export const turnOrderSchema = listOf(
  v.object({
    unit: idSchema,
    initiative: initiativeSchema,
    alsoActsAt: v.optional(extraTurnsSchema),
    extraRows: v.optional(extraRowsSchema),
  }),
);

type TurnOrderEntry = v.InferOutput<typeof turnOrderSchema>[number];

export interface Row {
  readonly unit: string;
  readonly initiative: number | null;
}

/** The `order` of a `setOrder` that gives each row a turn, exactly where it stands. */
export function turnOrderOfRows(rows: readonly Row[]): TurnOrderEntry[] {
  const entries = new Map<string, Required<TurnOrderEntry>>();
  let after: string | null = null;
  for (const [number, { unit, initiative }] of rows.entries()) {
    const entry = entries.get(unit);
    if (!entry) {
      entries.set(unit, { unit, initiative, alsoActsAt: [], extraRows: [] });
      after = unit;
    } else if (v.is(extraTurnsSchema, [...entry.alsoActsAt, initiative])) {
      entry.alsoActsAt.push(initiative);
      entry.extraRows.push({ after, number });
    }
  }
  return [...entries.values()];
}

/** Whether the battle's order is already that of these rows, leaving aside the units that have none. */
export function matchesRows(battle: Battle, rows: readonly Row[]): boolean {
  const order = turnOrderOfRows(rows);
  const ids = new Set(order.map(({ unit }) => unit));
  const slots = slotsOf(battle).filter(({ unit }) => ids.has(unit.id));
  const rowsKept = new Set(order.flatMap(({ extraRows = [] }) => extraRows.map(({ number }) => number)));
  const wanted = rows.filter(({ unit }, number) => ids.delete(unit) || rowsKept.has(number));
  return (
    slots.length === wanted.length &&
    slots.every(({ unit, slot }, place) => {
      const initiative = slot === 0 ? unit.initiative : unit.alsoActsAt?.[slot - 1];
      return unit.id === wanted[place]?.unit && initiative === wanted[place].initiative;
    })
  );
}

/** An entry without `alsoActsAt` leaves the unit its extra turns. */
export function withTurnOrderEntry(unit: Unit, { initiative, alsoActsAt, extraRows }: TurnOrderEntry): Unit {
  if (!alsoActsAt || (alsoActsAt.length === 0 && !unit.alsoActsAt)) return { ...unit, initiative };
  const { alsoActsAt: _numbers, extraRows: _rows, ...rest } = unit;
  return { ...rest, initiative, ...(alsoActsAt.length > 0 && { alsoActsAt, ...(extraRows && { extraRows }) }) };
}

const isTaken = ({ unit }: Slot): boolean => takesTurns(unit);

/** The present units with a slot after the current one, and before the one in this place. */
export function unitsUpTo(battle: Battle, place?: number): Unit[] {
  const slots = slotsOf(battle).slice(currentPlace(battle) + 1, place);
  return [...new Set(slots.filter(isTaken).map(({ unit }) => unit))];
}

const byInitiative: TurnOrder = {
  needsInitiative: true,
  followsRows: true,
  sharesTurns: false,
  nextChosenBy: "order",

  next(battle) {
    const { units, turn, round } = battle;
    // With no extra turns the slots are the units themselves, and need not be listed.
    if (!units.some((unit) => unit.alsoActsAt)) {
      for (let place = placeOf(units, turn.current ?? "") + 1; place < units.length; place++) {
        const unit = units[place];
        if (unit && takesTurns(unit)) return { unit, slot: 0, round };
      }
    }
    const slots = slotsOf(battle);
    const later = slots.slice(currentPlace(battle) + 1).find(isTaken);
    const next = later ?? slots.find(isTaken);
    return next && { ...next, round: later ? battle.round : battle.round + 1 };
  },

  marker: (_battle, { unit, slot }) => ({ current: unit.id, sidesDone: [], ...(slot > 0 && { slot }) }),

  isFresh: (unit, { round, slot }) =>
    unit.lastTurn < round || (unit.lastTurn === round && !slotsHad(unit).includes(slot)),

  liesAhead(battle, turn) {
    const place = placeOfSlot(battle, turn.unit.id, turn.slot);
    return (unit) => placeOfSlot(battle, unit.id, slotsHad(unit).slice(-1)[0]) > place;
  },

  yetToAct: (battle) => unitsUpTo(battle),
};

/** Whether the acting side has not used its phase and now comes after `side` in the turn order, as after a reroll. */
function givesWayTo(battle: Battle, side: string): boolean {
  const { units, turn, round } = battle;
  const sides = sidesOf(battle);
  const holders = units.filter((unit) => unit.side === turn.current && takesTurns(unit));
  const isUnused = holders.every((unit) => unit.unused.length > 0 || !hasHadRound(unit, round));
  return isUnused && sides.indexOf(side) < sides.indexOf(turn.current ?? "");
}

/**
 * The value of `sidesDone` once this turn starts, with its own side last. Going back to a side reopens the sides after
 * it.
 */
function sidesDoneWith(battle: Battle, { unit: { side }, round, isJump }: Turn): string[] {
  if (round > battle.round) return [side];
  const hasActed = (each: string): boolean =>
    each === side || battle.units.some((unit) => unit.side === each && hasHadRound(unit, round));
  const done = round === battle.round ? battle.turn.sidesDone : sidesOf(battle).filter(hasActed);
  if (done.includes(side)) return done.slice(0, done.indexOf(side) + 1);
  return [...(isJump && givesWayTo(battle, side) ? done.slice(0, -1) : done), side];
}

const bySides: TurnOrder = {
  needsInitiative: true,
  followsRows: false,
  sharesTurns: true,
  nextChosenBy: "order",

  next(battle) {
    const present = battle.units.filter(takesTurns);
    const leaders = sidesOf(battle).flatMap((side) => present.find((unit) => unit.side === side) ?? []);
    const later = leaders.find(({ side }) => !battle.turn.sidesDone.includes(side));
    const unit = later ?? leaders[0];
    return unit && { unit, slot: 0, round: later ? battle.round : battle.round + 1 };
  },

  marker: (battle, turn) => ({ current: turn.unit.side, sidesDone: sidesDoneWith(battle, turn) }),

  isFresh: (unit, { round }) => !hasHadRound(unit, round),

  liesAhead(battle, turn) {
    const done = sidesDoneWith(battle, turn);
    return ({ side }) => !done.includes(side);
  },

  yetToAct: ({ units, turn }) => units.filter((unit) => takesTurns(unit) && !turn.sidesDone.includes(unit.side)),
};

// The turn orders in which the table chooses who is next.

const yetToAct = ({ units, round }: Battle): Unit[] =>
  units.filter((unit) => canBeChosen(unit) && !hasHadRound(unit, round));

const chosen = {
  needsInitiative: false,
  followsRows: false,
  sharesTurns: false,
  yetToAct,
  /** These turns have no fixed order, so only a turn that the GM takes away from its unit is still to come. */
  liesAhead: (battle: Battle, turn: Turn) => (unit: Unit) =>
    turn.round === battle.round && unit.acting && unit.id !== turn.unit.id,
};

const popcorn: TurnOrder = {
  ...chosen,
  nextChosenBy: "lastUnit",

  next(battle) {
    const [later] = yetToAct(battle);
    const unit = later ?? battle.units.find(canBeChosen);
    return unit && { unit, slot: 0, round: later ? battle.round : battle.round + 1 };
  },

  marker: (_battle, { unit }) => ({ current: unit.id, sidesDone: [] }),
  isFresh: (unit, { round }) => !hasHadRound(unit, round),
};

const free: TurnOrder = {
  ...chosen,
  nextChosenBy: "taker",
  next: () => undefined,
  marker: ({ turn }, { unit }) => ({ current: unit.id, sidesDone: [], count: (turn.count ?? 0) + 1 }),
  isFresh: () => true,
};

const TURN_ORDERS_BY_NAME: Readonly<Record<Battle["options"]["turnOrder"], TurnOrder>> = {
  initiative: byInitiative,
  sides: bySides,
  popcorn,
  free,
};

export const turnOrderOf = ({ options }: Pick<Battle, "options">): TurnOrder => TURN_ORDERS_BY_NAME[options.turnOrder];
