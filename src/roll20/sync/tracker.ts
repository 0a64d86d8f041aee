import * as v from "valibot";
import type { TrackerMove } from "../../authority/host-view";
import { fromJson, readOr } from "../../authority/records";
import { actingUnits, actsBySides } from "../../engine/turns";
import type { Fight } from "../fight";
import type { PageContext } from "../pages";
import { write } from "../store";
import { tokenOn } from "./tokens";

// The tracker's first row is the current one, and advancing rotates the list. Rows that stand for no unit are kept.

const rowSchema = v.looseObject({ id: v.string() });
const seenSchema = v.object({ rows: v.array(v.string()), round: v.number(), unit: v.string() });

type Row = v.InferOutput<typeof rowSchema>;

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

export interface Listing {
  readonly token: Roll20.Graphic;
  readonly initiative: number | null;
  readonly row: Row;
}

/** The page's tokens in the tracker's order, each by its highest row. */
export function listingsOn(context: PageContext, rows: readonly Row[] = readRows()): Map<string, Listing> {
  const listings = new Map<string, Listing>();
  for (const row of rows) {
    const [token, initiative, known] = [tokenOn(context, row.id), initiativeOf(row), listings.get(row.id)];
    if (token && (!known || rankOf(initiative) > rankOf(known.initiative)))
      listings.set(row.id, { token, initiative, row });
  }
  return listings;
}

function unitRows(fight: Fight, rows: readonly Row[]): Map<Row, Unit> {
  const listings = listingsOn(fight, rows);
  const pairs = fight.battle.units.filter(isPresent).map((unit) => [listings.get(unit.id)?.row, unit] as const);
  return new Map(pairs.flatMap(([row, unit]) => (row ? [[row, unit]] : [])));
}

const rotated = <Item>(items: readonly Item[], by: number): Item[] => [...items.slice(by), ...items.slice(0, by)];
const idsIn = (rows: readonly Row[]): string[] => rows.map(({ id }) => id);
const placeInOrder = ({ battle }: Fight, id: string): number => indexOfUnits(battle.units).get(id) ?? -1;
const seenIn = ({ ledger }: Fight): v.InferOutput<typeof seenSchema> | null =>
  readOr(seenSchema, ledger.records, "tracker", null);

/** What the GM meant by stepping the tracker one row on or back. Any other change to it moves no turn. */
export function trackerMove(fight: Fight): TrackerMove | undefined {
  const { battle } = fight;
  const [rows, seen] = [readRows(), seenIn(fight)];
  const isRotatedBy = (by: number): boolean => String(rotated(seen?.rows ?? [], by)) === String(idsIn(rows));
  if (!seen || isSeating(battle) || isRotatedBy(0) || !(isRotatedBy(1) || isRotatedBy(-1))) return undefined;
  const way = isRotatedBy(1) ? 1 : -1;
  const shown = findUnit(battle, seen.unit);
  if (!shown?.acting) return undefined;
  const move = { from: shown.id, forwards: way > 0 };
  if (actsBySides(battle)) return seen.rows[0] === shown.id ? { ...move, ahead: [] } : undefined;

  const units = unitRows(fight, rows);
  const [next] = rows.flatMap((row) => units.get(row) ?? []);
  if (!next) return undefined;
  const wraps = (placeInOrder(fight, next.id) - placeInOrder(fight, shown.id)) * way < 0;
  const round = battle.round + (wraps ? way : 0);
  return round < 1 ? undefined : { ...move, ahead: [{ unit: next.id, round }] };
}

/** Roll20 applies a custom row's formula, such as a round counter's +1, only when the GM steps onto it. */
function counted(row: Row, way: number): Row {
  const [step, value] = [Number(row.formula), Number(row.pr)];
  return row.id === "-1" && step && Number.isFinite(value) ? { ...row, pr: value + step * way } : row;
}

function turnedTo(rows: readonly Row[], top: number, way: number): Row[] {
  const isPassed = (index: number): boolean => (way > 0 ? index > 0 && index < top : index > top || index === 0);
  return rotated(
    rows.map((row, index) => (top > 0 && isPassed(index) ? counted(row, way) : row)),
    top,
  );
}

/** Puts the units' rows in the battle's order, from the one whose turn it is. */
export function showTurn(fight: Fight): void {
  const { battle } = fight;
  const [rows, seen] = [readRows(), seenIn(fight)];
  const units = unitRows(fight, rows);
  const inOrder = [...units.keys()];
  const leader = isSeating(battle) ? [...units.values()][0] : actingUnits(battle)[0];
  const start = inOrder.findIndex((row) => units.get(row) === leader);
  const leading = inOrder[start];

  let wanted = rows;
  if (leader && leading) {
    const moved =
      seen && (battle.round - seen.round || placeInOrder(fight, leader.id) - placeInOrder(fight, seen.unit));
    const way = seen && seen.round > 0 ? Math.sign(moved ?? 0) : 0;
    // A custom row that the GM has stepped onto stays on top until the turn moves on.
    const isThere =
      rows.find((row) => units.has(row)) === leading && (rows[0]?.id === "-1" || rows[0]?.id === leader.id);
    const turned = isThere || isSeating(battle) ? rows : turnedTo(rows, rows.indexOf(leading), way);
    const queue = rotated(inOrder, start);
    wanted = turned.map((row) => (units.has(row) && queue.shift()) || row);
  }
  if (JSON.stringify(wanted) !== JSON.stringify(rows)) writeRows(wanted);
  const now = { rows: idsIn(wanted), round: battle.round, unit: leader?.id ?? "" };
  if (JSON.stringify(now) !== JSON.stringify(seen)) write("battle", { tracker: JSON.stringify(now) });
}
