import * as v from "valibot";
import type { Battle } from "../engine/battle";
import type { BattleEvent } from "../engine/draft";
import { refuse, type Result } from "../engine/result";
import { wholeNumber } from "../engine/schemas";
import { readBattle } from "./battle-records";
import type { Head, Ledger } from "./ledger";
import { fromJson, readOr, readRecord, type Changes } from "./records";

// A step holds the other value of every record that a command changed. Undo and redo both swap those values in;
// neither replays, since a replay would change its meaning when a rule is corrected.

const stepSchema = v.object({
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

/** As values and not as text, which would double in size when quoted again. Nothing refers to a record that was absent. */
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
 * For upkeep that the host would at once repeat if it were undone, which would wall off all earlier steps. It is
 * folded into the steps on both sides, so that undo and redo still restore a whole battle.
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

export function travel(
  ledger: Ledger,
  way: "undo" | "redo",
): Result<HistoryChange & { battle: Battle; event: BattleEvent }> {
  const { steps } = ledger.head;
  const back = way === "undo";
  if (back ? !canUndo(ledger) : !canRedo(ledger)) return refuse({ code: back ? "nothingToUndo" : "nothingToRedo" });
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
