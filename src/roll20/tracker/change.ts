import { areSame, fightersIn, rotated, sortDirectionIn, startingAt, type Entry } from "./entries";
import type { Recalled } from "./lineup";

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

export interface Circumstances {
  readonly cause: Cause;
  readonly isSeating: boolean;
  readonly isFirstTurnOfFight: boolean;
  /** Whether other scripts are known to skip this row. */
  readonly isPassable: (entry: Entry) => boolean;
}

/** As in `!group-init --sort`, `!eot`, `!pot` and `!cmaster --turn,next`. */
const COMMAND_WORDS: readonly (readonly [Cause, RegExp])[] = [
  ["sort", /\bsort\b/i],
  ["back", /\b(pot|prev|previous|back)\b/i],
  ["on", /\b(eot|next|skip|advance)\b/i],
];

export const causeIn = (command: string): Cause => COMMAND_WORDS.find(([, words]) => words.test(command))?.[0];

const isSorted = (entries: readonly Entry[]): boolean => !!sortDirectionIn(entries);

/** A sort that only rotates the rows looks like a step. With no other clue, one row is a step and more are a sort. */
function stepOrSort({ before, now, values }: Recalled, by: number, circumstances: Circumstances): Change {
  const { cause, isSeating, isFirstTurnOfFight, isPassable } = circumstances;
  const on: Change = { kind: "step", forwards: true, passed: before.entries.slice(0, by) };
  const back: Change = { kind: "step", forwards: false, passed: before.entries.slice(by) };
  const sort: Change = { kind: "sort", head: now[0] };
  const hasChanged = (entry: Entry): boolean => values.get(entry) !== entry.value;
  const wantedSorting = isSeating || before.isRedealt || fightersIn(now).some(hasChanged);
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

export function changeIn(recalled: Recalled, circumstances: Circumstances): Change {
  const { before, now, values } = recalled;
  const kept = now.filter((entry) => values.has(entry));
  const by = before.entries.findIndex((entry) => entry === kept[0]);
  if (by > 0 && areSame(rotated(before.entries, by), kept)) return stepOrSort(recalled, by, circumstances);

  const [old, fresh] = [fightersIn(before.entries), fightersIn(kept)];
  if (areSame(old, fresh)) return { kind: "none" };
  if (isSorted(now)) return { kind: "sort", head: now[0] };
  const isRerolled = fresh.some((entry) => values.get(entry) !== entry.value);
  const entry = isRerolled || circumstances.cause === "sort" ? undefined : draggedRow(old, fresh);
  if (entry) return { kind: "drag", entry };
  // GroupInitiative can sort and yet keep the current row on top.
  const head = fresh[0] === old[0] ? fresh.find((first) => isSorted(startingAt(now, first))) : undefined;
  return { kind: "sort", head: head ?? now[0] };
}
