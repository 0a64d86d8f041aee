import { freshUnit, recruitEntries, type Draft } from "./battle";
import { fullBudget, refreshBudgets, type BudgetedBattle, type BudgetedUnit } from "./budget";
import { storedConditions } from "./conditions";
import { flightEntries, flightOf } from "./flight";
import type { Fields } from "./schemas";
import { meetHazardsUnderfoot } from "./terrain";
import { conditionEntries } from "./vocabulary";

// How units enter and start their turns under the rule sets in which a turn is a budget.

export const fighterEntries = { ...recruitEntries, ...flightEntries, ...conditionEntries };

/** `own` are the rule set's fields. */
export function freshFighter<Own extends object>(
  { options }: BudgetedBattle,
  recruit: Fields<typeof fighterEntries>,
  own: Own,
): Omit<BudgetedUnit, "at"> & Own {
  return freshUnit(recruit, {
    ...own,
    budget: fullBudget(options),
    ...flightOf(recruit),
    ...storedConditions(recruit),
  });
}

/** These members of a `RuleSet`. */
export const budgetedTurns = {
  allowance: ["budget"],
  turnFields: ["budget"],
  startTurn(draft: Draft<BudgetedBattle>, ids: readonly string[]): void {
    refreshBudgets(draft, ids);
    meetHazardsUnderfoot(draft, ids);
  },
};
