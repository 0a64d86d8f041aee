import * as v from "valibot";
import type { Battle } from "../engine/battle";
import type { BattleEvent } from "../engine/events";
import { refuse, type Result } from "../engine/result";
import { wholeNumber } from "../engine/schemas";
import { readBattle } from "./battle-records";
import type { Head, Ledger } from "./ledger";
import { fromJson, readOr, readRecord, type Changes } from "./records";

// An undo step holds what each record was before a command changed it. Undoing writes those values back, and keeps
// the ones that it replaces in the same step, ready for redo. Nothing is replayed, since a replay would change its
// meaning when a rule is corrected.

const stepSchema = v.object({
  /** The number of the command's log entry. */
  entry: wholeNumber(0),
  values: v.record(v.pipe(v.string(), v.regex(/^(fields|order|(field|unit)_\w+)$/)), v.unknown()),
});

export interface HistoryChange {
  readonly changes: Changes;
  readonly steps: Head["steps"];
}

const keyOf = ({ head }: Ledger, step: number): string => `step_${step % head.limits.undo}`;

export const canUndo = ({ head: { steps } }: Ledger): boolean => steps.next > steps.oldest;
export const canRedo = ({ head: { steps } }: Ledger): boolean => steps.next < steps.end;

/**
 * What the records hold now under the keys that are about to change. They are parsed, because JSON text inside JSON
 * would double in size. A record that does not exist yet is null: once restored, no list of units or fields names it.
 */
function valuesReplacedBy({ records }: Ledger, changes: Changes): Record<string, unknown> {
  return Object.fromEntries(Object.keys(changes).map((key) => [key, fromJson(records[key]) ?? null]));
}

export function recordStep(ledger: Ledger, changes: Changes): HistoryChange {
  const { logged, limits, steps } = ledger.head;
  const step = { entry: logged, values: valuesReplacedBy(ledger, changes) };
  const next = steps.next + 1;
  return {
    changes: { ...changes, [keyOf(ledger, steps.next)]: JSON.stringify(step) },
    steps: { oldest: Math.max(steps.oldest, next - limits.undo), next, end: next },
  };
}

/**
 * Saves a change that gets no undo step of its own, such as a renamed token. The host would repeat it as soon as it
 * was undone, so the GM could never undo past it. The next undo step and the next redo step take on the old values of
 * its records, so that each still restores a battle that really existed.
 */
export function amendSteps(ledger: Ledger, changes: Changes): HistoryChange {
  const { steps } = ledger.head;
  const neighbours = [...(canUndo(ledger) ? [steps.next - 1] : []), ...(canRedo(ledger) ? [steps.next] : [])];
  const amended = { ...changes };
  for (const key of neighbours.map((step) => keyOf(ledger, step))) {
    const step = readOr(stepSchema, ledger.records, key, null);
    if (step)
      amended[key] = JSON.stringify({ ...step, values: { ...valuesReplacedBy(ledger, changes), ...step.values } });
  }
  return { changes: amended, steps };
}

export function stepThroughHistory(
  ledger: Ledger,
  way: "undo" | "redo",
): Result<HistoryChange & { battle: Battle; event: BattleEvent }> {
  const { steps } = ledger.head;
  const back = way === "undo";
  if (back && !canUndo(ledger)) return refuse({ code: "nothingToUndo" });
  if (!back && !canRedo(ledger)) return refuse({ code: "nothingToRedo" });
  const key = keyOf(ledger, back ? steps.next - 1 : steps.next);
  const step = readRecord(stepSchema, ledger.records, key);
  if (!step.ok) return step;
  const { entry } = step.value;
  const values = Object.fromEntries(
    Object.entries(step.value.values).map(([name, value]) => [name, JSON.stringify(value)]),
  );
  const restored = readBattle({ ...ledger.records, ...values });
  if (!restored.ok) return restored;
  return {
    ok: true,
    battle: restored.battle,
    event: { type: back ? "undone" : "redone", entry },
    changes: { ...values, [key]: JSON.stringify({ entry, values: valuesReplacedBy(ledger, values) }) },
    steps: { ...steps, next: steps.next + (back ? -1 : 1) },
  };
}
