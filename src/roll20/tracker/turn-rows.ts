import type { TrackerStop } from "../../authority/host-view";
import { findUnit, isActive, isSeating, MOST_EXTRA_TURNS, takesTurns, type Battle } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import { slotsHad } from "../../engine/turn-orders/slots";
import { actingUnits } from "../../engine/turns";
import type { Entry } from "./entries";
import { orderIn, type Lineup } from "./lineup";

// The battle's turns as rows of the tracker. A unit's nth row in a round is its nth turn.

function nthOf(order: readonly Entry[], entry: Entry): number {
  return order.filter(({ id }) => id === entry.id).indexOf(entry);
}

/** The rows that have a turn in that round, in order. */
export function turnRowsIn(battle: Battle, lineup: Lineup, round: number = battle.round): Entry[] {
  const mostExtra = turnOrderOf(battle).followsRows ? MOST_EXTRA_TURNS : 0;
  const counts = new Map<string, number>();
  return orderIn(lineup, round).filter(({ id }) => {
    const [unit, nth] = [findUnit(battle, id), counts.get(id) ?? 0];
    counts.set(id, nth + 1);
    return unit && takesTurns(unit) && nth <= mostExtra;
  });
}

/** The row of the turn that is running. Before round 1, the first. */
export function currentRow(battle: Battle, lineup: Lineup): Entry | undefined {
  const rows = turnRowsIn(battle, lineup);
  if (isSeating(battle)) return rows[0];
  const [leader] = actingUnits(battle);
  const own = rows.filter(({ id }) => id === leader?.id);
  return own[Math.min(battle.turn.slot ?? 0, own.length - 1)];
}

/** Whether the round has only just opened: its first turn is running, and nothing has been done in it. */
export function isRoundUntouched(battle: Battle): boolean {
  const begun = battle.units.filter((unit) => unit.lastTurn >= battle.round && isActive(unit));
  const isUntouched = begun.every((unit) => unit.acting && unit.unused.length > 0 && slotsHad(unit).length === 1);
  return !isSeating(battle) && actingUnits(battle).length > 0 && isUntouched;
}

export interface Position {
  readonly entry: Entry;
  readonly round: number;
}

/** The position that many turns ahead or back. Undefined if that is before round 1. */
export function walk(battle: Battle, lineup: Lineup, from: Position, turns: number): Position | undefined {
  const rows = turnRowsIn(battle, lineup, from.round);
  const place = rows.indexOf(from.entry) + turns;
  const rounds = Math.floor(place / rows.length);
  const round = from.round + rounds;
  const entry = turnRowsIn(battle, lineup, round)[place - rounds * rows.length];
  return entry && round >= 1 ? { entry, round } : undefined;
}

/** The turns from `first` onwards, up to the first of a unit that is not down. */
export function stopsFrom(battle: Battle, lineup: Lineup, first: Position, direction: number): TrackerStop[] {
  const stops: TrackerStop[] = [];
  let position: Position | undefined = first;
  while (position && stops.length < lineup.entries.length) {
    const { entry, round }: Position = position;
    stops.push({ unit: entry.id, round, nth: nthOf(orderIn(lineup, round), entry) });
    position = findUnit(battle, entry.id)?.status === "down" ? walk(battle, lineup, position, direction) : undefined;
  }
  return stops;
}
