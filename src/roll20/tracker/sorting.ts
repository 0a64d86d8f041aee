import type { PageContext } from "../pages";
import { entriesOn, fightersIn, sortDirectionIn, type Entry } from "./entries";
import { compareValues, isNumber } from "./initiative";
import { fieldsOf } from "./rows";

// Roll20 puts a roll at the bottom of the tracker, or over the old number. Only such rows are ever moved by the script.

/** Two unsorted rolls are ascending half the time, so it takes three to show an ascending sort. */
const MIN_SORTED_ROWS = 3;

function sorted(entries: readonly Entry[], direction: number): Entry[] {
  const queue = fightersIn(entries).sort((a, b) => compareValues(a.value, b.value, direction));
  return entries.map((entry) => (entry.fights ? (queue.shift() ?? entry) : entry));
}

/** Moves each of `rolled` to its place in a list that is sorted in that direction. */
export function insertByInitiative(ring: readonly Entry[], rolled: readonly Entry[], direction: number): Entry[] {
  const placed = ring.filter((entry) => !rolled.includes(entry));
  if (fightersIn(placed).length === 0) return sorted(ring, direction);
  for (const entry of rolled) {
    const later = placed.findIndex(({ fights, value }) => fights && compareValues(entry.value, value, direction) < 0);
    placed.splice(later < 0 ? placed.map(({ fights }) => fights).lastIndexOf(true) + 1 : later, 0, entry);
  }
  return placed;
}

/** Each row's id and initiative, in an order that the GM made by hand. Starting a fight must not re-sort it. */
export type Arrangement = readonly string[];

const idsIn = (rows: readonly unknown[]): string[] => rows.map((row) => fieldsOf(row).id);

/** Undefined unless the change moved rows, and added or removed none. */
export function arrangementBy(before: readonly unknown[], now: readonly unknown[]): Arrangement | undefined {
  const [old, ids] = [idsIn(before), idsIn(now)];
  const isMoved = String(old) !== String(ids) && String([...old].sort()) === String([...ids].sort());
  return isMoved ? now.map(fieldsOf).map(({ id, pr }) => `${id} ${pr}`) : undefined;
}

function isArranged(fighters: readonly Entry[], arrangement: Arrangement): boolean {
  const rows = fighters.map(({ id, value }) => `${id} ${value}`);
  return String(arrangement.filter((row) => rows.includes(row))) === String(rows);
}

/** The order for a new fight: the tracker as it stands, or sorted if it holds unsorted rolls. */
export function openingOrder(context: PageContext, arrangement: Arrangement = []): Entry[] {
  const entries = entriesOn(context);
  const fighters = fightersIn(entries);
  const haveAllRolled = fighters.every(({ value }) => isNumber(value));
  const isSortedUp = haveAllRolled && sortDirectionIn(entries) === 1 && fighters.length >= MIN_SORTED_ROWS;
  const hasWords = fighters.some(({ value }) => value.trim() !== "" && !isNumber(value));
  return isSortedUp || hasWords || isArranged(fighters, arrangement) ? entries : sorted(entries, -1);
}
