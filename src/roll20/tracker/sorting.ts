import type { PageContext } from "../pages";
import { entriesOn, fightersIn, slopeIn, type Entry } from "./entries";
import { compareValues, isNumber } from "./initiative";
import { fieldsOf } from "./rows";

// Roll20 puts a roll at the bottom of the tracker, or over the old number. Only such rows are ever moved by the script.

/** Two rolls run upwards by chance as often as not. */
const FEWEST_TO_SHOW_A_SORT = 3;

function sorted(entries: readonly Entry[], slope: number): Entry[] {
  const queue = fightersIn(entries).sort((a, b) => compareValues(a.value, b.value, slope));
  return entries.map((entry) => (entry.fights ? (queue.shift() ?? entry) : entry));
}

/** Moves each of `rolled` to where its number belongs in a round that is sorted with that slope. */
export function slotted(ring: readonly Entry[], rolled: readonly Entry[], slope: number): Entry[] {
  const placed = ring.filter((entry) => !rolled.includes(entry));
  if (fightersIn(placed).length === 0) return sorted(ring, slope);
  for (const entry of rolled) {
    const later = placed.findIndex(({ fights, value }) => fights && compareValues(entry.value, value, slope) < 0);
    placed.splice(later < 0 ? placed.map(({ fights }) => fights).lastIndexOf(true) + 1 : later, 0, entry);
  }
  return placed;
}

/** Each row's id and initiative, in an order that the GM made by moving rows. It is not to be taken for raw rolls. */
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

/** The tracker as a fight would begin with it: as it stands, unless it holds rolls that nobody has put in order. */
export function openingOrder(context: PageContext, arrangement: Arrangement = []): Entry[] {
  const entries = entriesOn(context);
  const fighters = fightersIn(entries);
  const haveAllRolled = fighters.every(({ value }) => isNumber(value));
  const isSortedUp = haveAllRolled && slopeIn(entries) === 1 && fighters.length >= FEWEST_TO_SHOW_A_SORT;
  const hasWords = fighters.some(({ value }) => value.trim() !== "" && !isNumber(value));
  return isSortedUp || hasWords || isArranged(fighters, arrangement) ? entries : sorted(entries, -1);
}
