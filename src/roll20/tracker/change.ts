import { findUnit, isActive, isSeating, takesTurns, type Battle } from "../../engine/battle";
import type { PageContext } from "../pages";
import {
  areSame,
  compareValues,
  currentRow,
  entriesOn,
  fieldsOf,
  fightersIn,
  isNumber,
  orderIn,
  rotated,
  sortDirectionIn,
  sortDirectionOf,
  startingAt,
  topTurnRow,
  turnRowsIn,
  type Entry,
  type Lineup,
  type Recalled,
} from "./lineup";

// Roll20 reports only the tracker's new rows, so a step, a sort and a drag must be inferred from them.

/** What caused a change, if known: a person (`hand`), or another script's command to sort or to step on or back. */
export type Cause = "hand" | "sort" | "on" | "back" | undefined;

export type Change =
  /** The fighters' rows are where they were. */
  | { readonly kind: "none" }
  /** `passed` are the rows that went from the top to the bottom, or back. */
  | { readonly kind: "step"; readonly forwards: boolean; readonly passed: readonly Entry[] }
  | { readonly kind: "sort"; readonly head: Entry | undefined }
  | { readonly kind: "drag"; readonly entry: Entry };

/** As in `!group-init --sort`, `!eot`, `!pot` and `!cmaster --turn,next`. */
const COMMAND_WORDS: readonly (readonly [Cause, RegExp])[] = [
  ["sort", /\bsort\b/i],
  ["back", /\b(pot|prev|previous|back)\b/i],
  ["on", /\b(eot|next|skip|advance)\b/i],
];

export const causeIn = (command: string): Cause => COMMAND_WORDS.find(([, words]) => words.test(command))?.[0];

const isSorted = (entries: readonly Entry[]): boolean => !!sortDirectionIn(entries);

/** A sort that only rotates the rows looks like a step. With no other clue, one row is a step and more are a sort. */
function stepOrSort(battle: Battle, { before, now, values }: Recalled, by: number, cause: Cause): Change {
  // Other scripts are known to skip such rows.
  const isPassable = ({ id, fights }: Entry): boolean => {
    const unit = fights && findUnit(battle, id);
    return !unit || unit.hidden || !isActive(unit);
  };
  const isFirstTurnOfFight = battle.round === 1 && topTurnRow(battle, before) === turnRowsIn(battle, before)[0];
  const on: Change = { kind: "step", forwards: true, passed: before.entries.slice(0, by) };
  const back: Change = { kind: "step", forwards: false, passed: before.entries.slice(by) };
  const sort: Change = { kind: "sort", head: now[0] };
  const hasChanged = (entry: Entry): boolean => values.get(entry) !== entry.value;
  const wantedSorting = isSeating(battle) || before.isRedealt || fightersIn(now).some(hasChanged);
  if (isSorted(now) && (wantedSorting || cause === "sort")) return sort;
  if (cause === "on" || cause === "back") return cause === "on" ? on : back;
  if (on.passed.length === 1) return on;
  if (back.passed.length === 1 && (cause === "hand" || !isFirstTurnOfFight)) return back;

  // A script can extend a person's step before our handler runs, but it then updates the round counter that it passes.
  const skipped = on.passed.slice(1);
  const isWalked = cause === "hand" ? skipped.some(hasChanged) : skipped.every(isPassable);
  if (isSorted(now) && !isWalked) return sort;
  const isWalkedBack = !isFirstTurnOfFight && back.passed.slice(1).every(isPassable) && !skipped.every(isPassable);
  return isWalkedBack ? back : on;
}

/** The single row whose move explains the change. If two neighbours swapped, it is the one that went up. */
function draggedRow(old: readonly Entry[], fresh: readonly Entry[]): Entry | undefined {
  const place = old.findIndex((entry, index) => entry !== fresh[index]);
  const without = (entries: readonly Entry[], moved?: Entry): Entry[] => entries.filter((entry) => entry !== moved);
  return [fresh[place], old[place]].find((entry) => areSame(without(old, entry), without(fresh, entry)));
}

export function changeIn(battle: Battle, recalled: Recalled, cause: Cause): Change {
  const { before, now, values } = recalled;
  const kept = now.filter((entry) => values.has(entry));
  const by = before.entries.findIndex((entry) => entry === kept[0]);
  if (by > 0 && areSame(rotated(before.entries, by), kept)) return stepOrSort(battle, recalled, by, cause);

  const [old, fresh] = [fightersIn(before.entries), fightersIn(kept)];
  if (areSame(old, fresh)) return { kind: "none" };
  if (isSorted(now)) return { kind: "sort", head: now[0] };
  const isRerolled = fresh.some((entry) => values.get(entry) !== entry.value);
  const entry = isRerolled || cause === "sort" ? undefined : draggedRow(old, fresh);
  if (entry) return { kind: "drag", entry };
  // GroupInitiative can sort and yet keep the current row on top.
  const head = fresh[0] === old[0] ? fresh.find((first) => isSorted(startingAt(now, first))) : undefined;
  return { kind: "sort", head: head ?? now[0] };
}

// Roll20 puts a roll at the bottom of the tracker, or over the old number. Only such rows are ever moved by the script.

/** Two unsorted rolls are ascending half the time, so it takes three to show an ascending sort. */
const MIN_SORTED_ROWS = 3;

function sorted(entries: readonly Entry[], direction: number): Entry[] {
  const queue = fightersIn(entries).sort((a, b) => compareValues(a.value, b.value, direction));
  return entries.map((entry) => (entry.fights ? (queue.shift() ?? entry) : entry));
}

/** Moves each of `rolled` to its place in a list that is sorted in that direction. */
function insertByInitiative(ring: readonly Entry[], rolled: readonly Entry[], direction: number): Entry[] {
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

/** The order for a new fight: the tracker as it stands, or sorted if it holds unsorted rolls, or any that are `justRolled`. */
export function openingOrder(context: PageContext, justRolled: boolean, arrangement: Arrangement = []): Entry[] {
  const entries = entriesOn(context);
  const fighters = fightersIn(entries);
  const hadAllRolled = !justRolled && fighters.every(({ value }) => isNumber(value));
  const isSortedUp = hadAllRolled && sortDirectionIn(entries) === 1 && fighters.length >= MIN_SORTED_ROWS;
  const hasWords = fighters.some(({ value }) => value.trim() !== "" && !isNumber(value));
  return isSortedUp || hasWords || isArranged(fighters, arrangement) ? entries : sorted(entries, -1);
}

/** The rows that have a new initiative, and the new ones at the bottom, where Roll20 puts a roll. */
function rolledRows({ now, values }: Recalled): Entry[] {
  const fighters = fightersIn(now);
  const bottom = fighters.map((entry) => values.has(entry)).lastIndexOf(true);
  return fighters.filter((entry, place) => (values.has(entry) ? values.get(entry) !== entry.value : place > bottom));
}

/** If the tracker was sorted by number, moves new rolls into place. Otherwise they stay until the GM sorts. */
function withRollsPlaced(recalled: Recalled, lineup: Lineup): Lineup {
  const { before, values } = recalled;
  const rolled = rolledRows(recalled);
  if (rolled.length === 0) return lineup;
  const ring = startingAt(lineup.entries, lineup.head);
  const direction = sortDirectionOf(
    fightersIn(startingAt(before.entries, before.head)).map((entry) => values.get(entry) ?? ""),
  );
  if (direction === undefined || !rolled.every(({ value }) => isNumber(value)))
    return { ...lineup, isRedealt: !sortDirectionIn(ring) };
  const placed = insertByInitiative(ring, rolled, direction);
  return { ...lineup, entries: startingAt(placed, lineup.entries[0]), head: placed[0] };
}

/** A round begins where it did, unless its first row was dragged away, or another was dragged above it. */
function headAfterDrag({ before, now }: Recalled, dragged: Entry): Entry | undefined {
  const [first, second] = fightersIn(startingAt(before.entries, before.head));
  if (fightersIn(before.entries)[0] === first) return now[0];
  return dragged === first ? second : before.head;
}

/** The lineup after the change. */
export function reordered(recalled: Recalled, change: Change): Lineup {
  const { before, now } = recalled;
  const moved: Lineup = { ...before, entries: now, head: before.head ?? now[0], isRedealt: false };
  if (change.kind === "sort") return { ...moved, head: change.head };
  if (change.kind === "drag") return { ...moved, head: headAfterDrag(recalled, change.entry) };
  return withRollsPlaced(recalled, change.kind === "none" ? { ...moved, isRedealt: before.isRedealt } : moved);
}

export const hasUnlistedUnits = (battle: Battle, { entries }: Lineup): boolean =>
  battle.units.some((unit) => takesTurns(unit) && !entries.some(({ id }) => id === unit.id));

/**
 * A new order in mid-round would skip some turns and repeat others. So the round finishes with the units that have not
 * acted yet, in their new order.
 */
export function withRoundFinishing(battle: Battle, before: Lineup, lineup: Lineup): Lineup {
  const { round } = battle;
  const unfinished = { ...lineup, finishing: undefined };
  const [played, ring] = [orderIn(before, round), orderIn(unfinished, round)];
  const held = currentRow(battle, before);
  const current = held ?? currentRow(battle, unfinished);
  const isDone = (entry: Entry): boolean => {
    if (held && played.includes(entry)) return played.indexOf(entry) < played.indexOf(held);
    const unit = findUnit(battle, entry.id);
    const isRelisted = unit && takesTurns(unit) && !(held && played.some(({ id }) => id === entry.id));
    return isRelisted ? unit.lastTurn >= round : !!current && ring.indexOf(entry) < ring.indexOf(current);
  };
  const others = ring.filter((entry) => entry !== current);
  const order = [...others.filter(isDone), ...(current ? [current] : []), ...others.filter((each) => !isDone(each))];
  const isPlain = areSame(order, ring) && !hasUnlistedUnits(battle, lineup);
  return isPlain ? unfinished : { ...lineup, finishing: { round, order } };
}
