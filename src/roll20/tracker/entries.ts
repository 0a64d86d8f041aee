import * as v from "valibot";
import { fromJson, keyFor, readOr } from "../../authority/records";
import { findUnit, type Battle } from "../../engine/battle";
import { chosenBar } from "../fight";
import type { PageContext } from "../pages";
import { controllersOf } from "../people";
import { recordsOn, write } from "../store";
import { amountIn, nameOfToken, tokenOn } from "../sync/tokens";

// The tracker's first row is the current one, and stepping rotates the list. Scripts write rows of many shapes, so rows
// are never validated or rebuilt, only written back unchanged.

const textSchema = v.fallback(v.pipe(v.union([v.string(), v.number()]), v.transform(String)), "");
const fieldsSchema = v.fallback(v.object({ id: textSchema, pr: textSchema, formula: textSchema }), {
  id: "",
  pr: "",
  formula: "",
});

const CUSTOM_ROW = "-1";

export function readRows(turnOrder: string = Campaign().get("turnorder")): unknown[] {
  const rows = fromJson(turnOrder);
  return Array.isArray(rows) ? rows : [];
}

export function writeRows(rows: readonly unknown[]): void {
  if (JSON.stringify(rows) !== JSON.stringify(readRows())) Campaign().set({ turnorder: JSON.stringify(rows) });
}

export const fieldsOf = (row: unknown): v.InferOutput<typeof fieldsSchema> => v.parse(fieldsSchema, row);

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

export const areSame = (a: readonly Entry[], b: readonly Entry[]): boolean =>
  a.length === b.length && a.every((entry, index) => entry === b[index]);
