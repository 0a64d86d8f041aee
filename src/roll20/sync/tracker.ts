import * as v from "valibot";
import type { TrackerMove } from "../../authority/host-view";
import { fromJson, readOr } from "../../authority/records";
import { findUnit, isPresent, isSeating } from "../../engine/battle";
import { actingUnits, actsBySides } from "../../engine/turns";
import type { Fight } from "../fight";
import type { PageContext } from "../pages";
import { write } from "../store";
import { tokenOn } from "./tokens";

// The tracker's first row is the current one, and advancing rotates the list. Rows that stand for no unit are kept.

const rowSchema = v.looseObject({ id: v.string() });
/** The tracker as the script last left it: the ids of its rows, and the turn that it showed. */
const seenSchema = v.object({ rows: v.array(v.string()), round: v.number(), unit: v.string() });

type Row = v.InferOutput<typeof rowSchema>;
type Seen = v.InferOutput<typeof seenSchema>;

const CUSTOM_ROW = "-1";

export function readRows(): Row[] {
  const rows = fromJson(Campaign().get("turnorder"));
  return Array.isArray(rows) ? rows.filter((row): row is Row => v.is(rowSchema, row)) : [];
}

export function writeRows(rows: readonly object[]): void {
  Campaign().set({ turnorder: JSON.stringify(rows) });
}

function initiativeOf({ pr }: Row): number | null {
  const initiative = parseFloat(String(pr));
  return Number.isFinite(initiative) ? initiative : null;
}

export const rankOf = (initiative: number | null): number => initiative ?? -Number.MAX_VALUE;

interface Listing {
  readonly initiative: number | null;
  readonly row: Row;
}

/** The page's tokens in the tracker's order, each by its highest row. */
export function listingsOn(context: PageContext, rows: readonly Row[] = readRows()): Map<string, Listing> {
  const listings = new Map<string, Listing>();
  for (const row of rows.filter(({ id }) => tokenOn(context, id))) {
    const initiative = initiativeOf(row);
    const known = listings.get(row.id);
    if (!known || rankOf(initiative) > rankOf(known.initiative)) listings.set(row.id, { initiative, row });
  }
  return listings;
}

/** The rows of the units that are still in the fight, in the battle's order. */
function unitRows(fight: Fight, rows: readonly Row[]): Row[] {
  const listings = listingsOn(fight, rows);
  return fight.battle.units.filter(isPresent).flatMap(({ id }) => listings.get(id)?.row ?? []);
}

const rotated = <Item>(items: readonly Item[], by: number): Item[] => [...items.slice(by), ...items.slice(0, by)];
const idsIn = (rows: readonly Row[]): string[] => rows.map(({ id }) => id);
const placeInOrder = ({ battle }: Fight, id: string): number => battle.units.findIndex((unit) => unit.id === id);
const seenIn = ({ ledger }: Fight): Seen | null => readOr(seenSchema, ledger.records, "tracker", null);

/** 1 if the tracker has been stepped one row on, -1 if one row back, and otherwise 0. */
function stepSince(seen: Seen, rows: readonly Row[]): number {
  return [0, 1, -1].find((by) => String(rotated(seen.rows, by)) === String(idsIn(rows))) ?? 0;
}

/** What the GM meant by stepping the tracker one row on or back. Any other change to it moves no turn. */
export function trackerMove(fight: Fight): TrackerMove | undefined {
  const { battle } = fight;
  const seen = seenIn(fight);
  if (!seen || isSeating(battle)) return undefined;
  const rows = readRows();
  const direction = stepSince(seen, rows);
  const shown = findUnit(battle, seen.unit);
  if (direction === 0 || !shown?.acting) return undefined;
  const move = { from: shown.id, forwards: direction > 0 };
  if (actsBySides(battle)) return seen.rows[0] === shown.id ? { ...move, ahead: [] } : undefined;

  const ofUnits = new Set(unitRows(fight, rows));
  const next = rows.find((row) => ofUnits.has(row));
  if (!next) return undefined;
  const wraps = (placeInOrder(fight, next.id) - placeInOrder(fight, shown.id)) * direction < 0;
  const round = wraps ? battle.round + direction : battle.round;
  return round < 1 ? undefined : { ...move, ahead: [{ unit: next.id, round }] };
}

/** 1 if the battle has gone on since the tracker last showed a turn, -1 if it has gone back, and otherwise 0. */
function directionSince(seen: Seen | null, fight: Fight, leaderId: string): number {
  if (!seen || seen.round === 0) return 0;
  if (fight.battle.round !== seen.round) return Math.sign(fight.battle.round - seen.round);
  return Math.sign(placeInOrder(fight, leaderId) - placeInOrder(fight, seen.unit));
}

/** Roll20 applies a custom row's formula, such as a round counter's +1, only when the GM steps onto it. */
function withFormulaApplied(row: Row, direction: number): Row {
  const [step, value] = [Number(row.formula), Number(row.pr)];
  return row.id === CUSTOM_ROW && step && Number.isFinite(value) ? { ...row, pr: value + step * direction } : row;
}

/** Rotates the rows until `leading` is on top, as stepping through them in that direction would. */
function steppedTo(rows: readonly Row[], leading: Row, direction: number): Row[] {
  const top = rows.indexOf(leading);
  const isPassed = (index: number): boolean => (direction > 0 ? index > 0 && index < top : index > top || index === 0);
  const passed = rows.map((row, index) => (top > 0 && isPassed(index) ? withFormulaApplied(row, direction) : row));
  return rotated(passed, top);
}

/** The units' rows go in the battle's order from the leader's on, and the other rows keep their places among them. */
function rowsLedBy(fight: Fight, rows: readonly Row[], leaderId: string): readonly Row[] {
  const inOrder = unitRows(fight, rows);
  const leading = inOrder.find(({ id }) => id === leaderId);
  if (!leading) return rows;
  const ofUnits = new Set(inOrder);
  // A custom row that the GM has stepped onto stays on top until the turn moves on.
  const isShown =
    rows.find((row) => ofUnits.has(row)) === leading && (rows[0]?.id === CUSTOM_ROW || rows[0]?.id === leaderId);
  const stays = isShown || isSeating(fight.battle);
  const seen = seenIn(fight);
  // A step that the battle has not followed is taken back, with what it did to a custom row.
  const direction = directionSince(seen, fight, leaderId) || (seen ? -stepSince(seen, rows) : 0);
  const stepped = stays ? rows : steppedTo(rows, leading, direction);
  const queue = rotated(inOrder, inOrder.indexOf(leading));
  return stepped.map((row) => (ofUnits.has(row) ? (queue.shift() ?? row) : row));
}

/** Puts the row of the unit whose turn it is on top, and records how the tracker then stands. */
export function showTurn(fight: Fight): void {
  const { battle } = fight;
  const rows = readRows();
  const [leader] = isSeating(battle) ? unitRows(fight, rows) : actingUnits(battle);
  const wanted = leader ? rowsLedBy(fight, rows, leader.id) : rows;
  if (JSON.stringify(wanted) !== JSON.stringify(rows)) writeRows(wanted);
  const seen: Seen = { rows: idsIn(wanted), round: battle.round, unit: leader?.id ?? "" };
  if (JSON.stringify(seen) !== JSON.stringify(seenIn(fight))) write("battle", { tracker: JSON.stringify(seen) });
}
