import * as v from "valibot";
import type { TrackerStop } from "../../authority/host-view";
import { migrateLineup } from "../../authority/migrations";
import { fromJson, textAt } from "../../authority/records";
import { findUnit, isActive, isSeating, MAX_EXTRA_TURNS, takesTurns, type Battle } from "../../engine/battle";
import { wholeNumber } from "../../engine/schemas";
import { slotsHad, turnOrderOf } from "../../engine/turn-orders";
import { actingUnits } from "../../engine/turns";
import type { Fight } from "../fight";
import { recordsOn, write } from "../store";
import {
  areSame,
  entriesOn,
  fightersIn,
  rotated,
  startingAt,
  withFormulaApplied,
  writeRows,
  type Entry,
} from "./entries";

/** The tracker, with what Roll20 does not keep: where a round begins, and which round it is. */
export interface Lineup {
  /** From the top. */
  readonly entries: readonly Entry[];
  /** The row with which a round begins. */
  readonly head: Entry | undefined;
  /** The row of the current turn, in `round`. */
  readonly shown: Entry | undefined;
  readonly round: number;
  /** Whether it has new initiatives that are not sorted yet. */
  readonly isRedealt: boolean;
  /** A temporary order for the rest of a round, if the tracker was re-sorted in mid-round. */
  readonly finishing?: { readonly round: number; readonly order: readonly Entry[] } | undefined;
}

/** The stored lineup, matched to the tracker's current rows. */
export interface Recalled {
  /** Without the rows that have gone since. */
  readonly before: Lineup;
  readonly now: readonly Entry[];
  /** The initiative that each row of `before` had then. */
  readonly values: ReadonlyMap<Entry, string>;
}

/** Numbers are indexes into `rows`. */
const storedSchema = v.object({
  rows: v.array(v.string()),
  round: v.number(),
  values: v.array(v.string()),
  head: v.number(),
  shown: v.number(),
  redealt: v.optional(v.boolean(), false),
  finishing: v.optional(v.object({ round: v.number(), order: v.array(wholeNumber(0)) })),
});

type Stored = v.InferOutput<typeof storedSchema>;

const NOTHING_SEEN: Stored = { rows: [], round: 0, values: [], head: -1, shown: -1, redealt: false };

/** `values` are for rows that have been rewritten since they were read. */
export function saveLineup(lineup: Lineup, values: readonly string[] = lineup.entries.map(({ value }) => value)): void {
  const { entries, head, shown, round, isRedealt, finishing } = lineup;
  const placeOf = (entry: Entry | undefined): number => (entry ? entries.indexOf(entry) : -1);
  const stored: Stored = {
    rows: entries.map(({ id }) => id),
    round,
    values: [...values],
    head: placeOf(head),
    shown: placeOf(shown),
    redealt: isRedealt,
    finishing: finishing && { round: finishing.round, order: finishing.order.map(placeOf) },
  };
  const tracker = JSON.stringify(stored);
  if (tracker !== textAt(recordsOn("battle"), "tracker")) write("battle", { tracker });
}

/** Matches stored rows to current entries. A rotation is tried first, since only that tells identical rows apart. */
function successors({ rows, values }: Stored, now: readonly Entry[]): (Entry | undefined)[] {
  const isLike = (entry: Entry | undefined, place: number): boolean =>
    entry?.id === rows[place] && (!entry?.fights || entry.value === values[place]);
  const isTurnedBy = (by: number): boolean => rows.every((_, place) => isLike(now[(place + by) % now.length], place));
  const turn = rows.length === now.length ? [0, rows.length - 1, ...rows.keys()].find(isTurnedBy) : undefined;
  if (turn !== undefined) return rotated(now, turn);

  const unclaimed = [...now];
  const claim = (test: (entry: Entry) => boolean): Entry | undefined => {
    const place = unclaimed.findIndex(test);
    return place < 0 ? undefined : unclaimed.splice(place, 1)[0];
  };
  const unchanged = rows.map((id, place) => claim((entry) => entry.id === id && entry.value === values[place]));
  return unchanged.map((found, place) => found ?? claim(({ id }) => id === rows[place]));
}

const surviving = (entries: readonly (Entry | undefined)[]): Entry[] => entries.flatMap((entry) => entry ?? []);

export function recallLineup(fight: Fight): Recalled {
  const now = entriesOn(fight);
  const read = v.safeParse(storedSchema, migrateLineup(fromJson(recordsOn("battle").tracker), fight.battle, now));
  const stored = read.success ? read.output : NOTHING_SEEN;
  const { head, shown, round, redealt, finishing } = stored;
  const found = successors(stored, now);
  const before: Lineup = {
    entries: surviving(found),
    head: surviving(rotated(found, Math.max(0, head)))[0],
    shown: found[shown],
    round,
    isRedealt: redealt,
    finishing: finishing && { ...finishing, order: surviving(finishing.order.map((place) => found[place])) },
  };
  const values = found.flatMap((entry, place) =>
    entry ? [[entry, stored.values[place] ?? entry.value] as const] : [],
  );
  return { before, now, values: new Map(values) };
}

/** The rows of those who fight, in the order in which that round is played. */
export function orderIn({ entries, head, finishing }: Lineup, round: number): Entry[] {
  return fightersIn(finishing?.round === round ? finishing.order : startingAt(entries, head));
}

// The battle's turns as rows of the tracker. A unit's nth row in a round is its nth turn.

function nthOf(order: readonly Entry[], entry: Entry): number {
  return order.filter(({ id }) => id === entry.id).indexOf(entry);
}

/** The rows that have a turn in that round, in order. */
export function turnRowsIn(battle: Battle, lineup: Lineup, round: number = battle.round): Entry[] {
  const mostExtra = turnOrderOf(battle).followsRows ? MAX_EXTRA_TURNS : 0;
  const counts = new Map<string, number>();
  return orderIn(lineup, round).filter(({ id }) => {
    const [unit, nth] = [findUnit(battle, id), counts.get(id) ?? 0];
    counts.set(id, nth + 1);
    return unit && takesTurns(unit) && nth <= mostExtra;
  });
}

export function topTurnRow(battle: Battle, lineup: Lineup): Entry | undefined {
  const rows = turnRowsIn(battle, lineup);
  return lineup.entries.find((entry) => rows.includes(entry));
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

interface Passage {
  readonly passed: readonly Entry[];
  /** 1 if the battle has gone on from the turn that the tracker shows, and -1 if it has gone back. */
  readonly direction: number;
}

/** The rows that stepping to `current` would pass. If turns ignore row order, every row is passed once a round. */
function passageTo(battle: Battle, lineup: Lineup, current: Entry | undefined): Passage {
  const { entries, shown, round, finishing } = lineup;
  const rounds = round === 0 || battle.round === 0 ? 0 : battle.round - round;
  const jumps = !turnOrderOf(battle).followsRows || finishing?.round === Math.min(round, battle.round);
  if (jumps || !shown || !current || shown === current || round === 0) return { passed: entries, direction: rounds };
  const rows = turnRowsIn(battle, lineup);
  const direction = Math.sign(rounds || (rows.includes(shown) ? rows.indexOf(current) - rows.indexOf(shown) : 1));
  const place = entries.indexOf(current);
  if (place === 0) return { passed: [], direction };
  return {
    passed: direction > 0 ? entries.slice(1, place) : [...entries.slice(0, 1), ...entries.slice(place)],
    direction,
  };
}

/** Rotates the tracker until the current turn is on top. It edits only the custom counter rows that it passes. */
export function showTurn(fight: Fight): void {
  const { battle } = fight;
  const { before: lineup, now } = recallLineup(fight);
  // Do not overwrite a change that the battle has not followed yet.
  if (!areSame(lineup.entries, now)) return;
  const current = currentRow(battle, lineup);
  const rows = turnRowsIn(battle, lineup);
  // A custom row or a marker that has been stepped onto stays on top until the turn moves on.
  const isSteppedOnto = !now[0]?.fights && now[0] !== lineup.shown;
  const isShown = isSteppedOnto && now.find((entry) => rows.includes(entry)) === current;
  const entries = isShown ? now : startingAt(now, current);
  const { passed, direction } = passageTo(battle, lineup, current);
  const counted = new Set(isShown && battle.round === lineup.round ? [] : passed);
  const written = entries.map((entry) => (counted.has(entry) ? withFormulaApplied(entry.row, direction) : entry.row));
  if (written.length > 0) writeRows(written);
  const values = entriesOn(fight, written).map(({ value }) => value);
  saveLineup({ ...lineup, entries, shown: current, round: battle.round }, values);
}
