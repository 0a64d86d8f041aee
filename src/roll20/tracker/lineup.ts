import * as v from "valibot";
import type { TrackerStop } from "../../authority/host-view";
import { migrateLineup } from "../../authority/migrations";
import { fromJson, keyFor, readOr, textAt } from "../../authority/records";
import { findUnit, isActive, isSeating, MAX_EXTRA_TURNS, takesTurns, type Battle } from "../../engine/battle";
import { memoizeBy } from "../../engine/memoize";
import { wholeNumber } from "../../engine/schemas";
import { slotsHad, turnOrderOf } from "../../engine/turn-orders";
import { actingUnits } from "../../engine/turns";
import { chosenBar, type Fight } from "../fight";
import type { PageContext } from "../pages";
import { controllersOf } from "../people";
import { recordsOn, write } from "../store";
import { amountIn, nameOfToken, tokenOn } from "../sync/tokens";

// The tracker's first row is the current one, and stepping rotates the list. Scripts write rows of many shapes, so rows
// are never validated or rebuilt, only written back unchanged.

const CUSTOM_ROW = "-1";

const rowsIn = memoizeBy(String, (turnOrder: string): readonly unknown[] => {
  const rows = fromJson(turnOrder);
  return Array.isArray(rows) ? rows : [];
});

export const readRows = (turnOrder: string = Campaign().get("turnorder")): readonly unknown[] => rowsIn(turnOrder);

export function writeRows(rows: readonly unknown[]): void {
  if (!areSame(rows, readRows()) && JSON.stringify(rows) !== JSON.stringify(readRows()))
    Campaign().set({ turnorder: JSON.stringify(rows) });
}

const textOf = (field: unknown): string => (typeof field === "string" || typeof field === "number" ? `${field}` : "");

export function fieldsOf(row: unknown): Record<"id" | "pr" | "formula", string> {
  const { id, pr, formula }: Record<string, unknown> = Object(row);
  return { id: textOf(id), pr: textOf(pr), formula: textOf(formula) };
}

/** Roll20 applies a custom row's formula, such as a round counter's +1, only when the GM steps onto it. */
export function withFormulaApplied(row: unknown, direction: number): unknown {
  const { id, pr, formula } = fieldsOf(row);
  const change = Number(formula) * direction;
  return id === CUSTOM_ROW && change && Number.isFinite(Number(pr)) ? { ...Object(row), pr: Number(pr) + change } : row;
}

// What is typed beside a row: a number, a playing card such as "KH" or "10♦", or anything else.

const CARD = /^(10|[2-9jqka])\s*(?:[shdc]|[\u2660-\u2667]\ufe0f?)?$/i;
const JOKER = /^(?:[rb]|red |black )?jo(?:ker)?\b/i;
const COURT = ["j", "q", "k", "a"];
const JACK = 11;

export const isNumber = (value: string): boolean => value.trim() !== "" && Number.isFinite(Number(value));

/** A card counts by its rank, with aces high and jokers above them. Suits are ranked differently from game to game. */
export function initiativeOf(value: string): number | null {
  if (JOKER.test(value.trim())) return JACK + COURT.length;
  const court = COURT.indexOf(CARD.exec(value.trim())?.[1]?.toLowerCase() ?? "");
  const initiative = court < 0 ? parseFloat(value) : JACK + court;
  return Number.isFinite(initiative) ? initiative : null;
}

/** How initiatives are sorted: -1 descending, 1 ascending, 0 if all are equal, and undefined if unsorted. */
export function sortDirectionOf(values: readonly string[]): number | undefined {
  const initiatives = values.flatMap((value) => initiativeOf(value) ?? []);
  const directions = new Set(initiatives.slice(1).map((each, index) => Math.sign(each - (initiatives[index] ?? each))));
  directions.delete(0);
  return directions.size > 1 ? undefined : ([...directions][0] ?? 0);
}

/** Negative if `a` acts before `b` in a tracker sorted in that direction. A row with no initiative goes last. */
export function compareValues(a: string, b: string, direction: number): number {
  const [first, second] = [initiativeOf(a), initiativeOf(b)];
  if (first === null || second === null) return Number(first === null) - Number(second === null);
  return direction > 0 ? first - second : second - first;
}

// A token that is left out keeps its row, which is then treated as a custom one.

/** Whether each token is left out, where that has been decided. It is kept between fights. */
const choicesSchema = v.record(v.string(), v.boolean());

type Choices = v.InferOutput<typeof choicesSchema>;

const MARKER_INITIATIVE = "-1";
const MARKER_NAME = /^Round \d+$/;

const recordOf = ({ page }: PageContext): string => keyFor("leftOut", page.id);
const choicesOn = (context: PageContext): Choices => readOr(choicesSchema, recordsOn("game"), recordOf(context), {});

export function setLeftOut(context: PageContext, ids: readonly string[], isLeftOut: boolean): void {
  if (ids.length === 0) return;
  const choices = [...Object.entries(choicesOn(context)), ...ids.map((id) => [id, isLeftOut] as const)];
  const living = choices.filter(([id]) => tokenOn(context, id));
  write("game", { [recordOf(context)]: JSON.stringify(Object.fromEntries(living)) });
}

export function leftOutOn(context: PageContext): Set<string> {
  return new Set(Object.entries(choicesOn(context)).flatMap(([id, isLeftOut]) => (isLeftOut ? [id] : [])));
}

/** TurnMarker1 and CombatMaster keep a graphic in the tracker, which is named after the round and which nobody plays. */
function looksLikeMarker(token: Roll20.Graphic, initiative: string): boolean {
  if (token.get("represents") || controllersOf(token).length > 0) return false;
  const hasHp = Number.isFinite(amountIn(token, chosenBar()));
  return MARKER_NAME.test(nameOfToken(token)) || (initiative === MARKER_INITIATIVE && !hasHp);
}

/** Leaves out the turn markers that are new to the tracker, and returns their ids. */
export function excludeTurnMarkers(context: PageContext, battle?: Battle): string[] {
  const choices = choicesOn(context);
  const markers = readRows().flatMap((row) => {
    const { id, pr } = fieldsOf(row);
    const token = id in choices || (battle && findUnit(battle, id)) ? undefined : tokenOn(context, id);
    return token && looksLikeMarker(token, pr) ? [id] : [];
  });
  setLeftOut(context, markers, true);
  return markers;
}

/** A row of the tracker. Compare entries by identity, since two rows can have equal fields. */
export interface Entry {
  readonly row: unknown;
  readonly id: string;
  /** The initiative as typed. For a turn marker it is the token's name, which holds the round. */
  readonly value: string;
  /** Whether the row is a token of this page that takes part in the fight. */
  readonly fights: boolean;
}

export function entriesOn(context: PageContext, rows: readonly unknown[] = readRows()): Entry[] {
  const leftOut = leftOutOn(context);
  return rows.map((row) => {
    const { id, pr } = fieldsOf(row);
    const token = tokenOn(context, id);
    const fights = !!token && !leftOut.has(id);
    return { row, id, value: token && !fights ? nameOfToken(token) : pr, fights };
  });
}

export const fightersIn = (entries: readonly Entry[]): Entry[] => entries.filter(({ fights }) => fights);
export const rowsOf = (entries: readonly Entry[]): unknown[] => entries.map(({ row }) => row);
export const sortDirectionIn = (entries: readonly Entry[]): number | undefined =>
  sortDirectionOf(fightersIn(entries).map(({ value }) => value));

export const rotated = <Item>(items: readonly Item[], by: number): Item[] => [
  ...items.slice(by),
  ...items.slice(0, by),
];

/** The entries rotated to start at `first`. */
export const startingAt = (entries: readonly Entry[], first: Entry | undefined): Entry[] =>
  rotated(entries, first ? Math.max(0, entries.indexOf(first)) : 0);

export const areSame = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((entry, index) => entry === b[index]);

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

const surviving = (entries: readonly (Entry | undefined)[]): Entry[] => entries.filter((entry) => entry !== undefined);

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
  const values = new Map<Entry, string>();
  found.forEach((entry, place) => entry && values.set(entry, stored.values[place] ?? entry.value));
  return { before, now, values };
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
