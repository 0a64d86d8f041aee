import { check, choices, rulesOf } from ".";
import { findUnit, type Battle } from "../engine/battle";
import type { Intent } from "../engine/intent";
import { awaitedUnits } from "../engine/turns";
import type { Choice, Command } from "./commands";

/** The next automatic command of an awaited unit, with its verdict. If no tactic is legal, the unit ends its turn. */
export function suggestion(battle: Battle, unitId: string, intent: Intent): Choice | undefined {
  const rules = rulesOf(battle);
  const unit = findUnit(battle, unitId);
  if (!unit || !awaitedUnits(battle, rules).includes(unitId)) return undefined;
  const judged = (command: Command): Choice => ({ command, verdict: check(battle, command) });
  for (const command of rules.tactics(battle, unit, intent, rules)) {
    const choice = judged(command);
    if (choice.verdict.ok) return choice;
  }
  const ending = judged({ type: "endTurn", unit: unitId });
  return ending.verdict.ok ? ending : choices(battle, unitId).find(({ verdict }) => verdict.ok);
}
