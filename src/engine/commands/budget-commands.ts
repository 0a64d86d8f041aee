import * as v from "valibot";
import { findUnits, idsOf } from "../battle";
import { allowanceSchema, pay, type BudgetedBattle } from "../budget";
import { battleCommand, deedCommand, GM_ONLY, OWNER, unitCommand, type CommandRules } from "../command";
import { flagSchema, textSchema } from "../schemas";
import { unitsField } from "../vocabulary";

const correctionEntries = {
  actions: v.optional(allowanceSchema),
  freeMoves: v.optional(allowanceSchema),
  reaction: v.optional(v.boolean()),
};

/** The commands of the rule sets in which the game system keeps HP and a turn is a budget. */
export const budgetCommands = {
  other: deedCommand(OWNER, { note: v.optional(textSchema), free: flagSchema }, (battle, unit, { note, free }) => {
    const { budget, objection } = pay(unit, 0, free && battle.options.repeatAttacks ? 0 : 1);
    return {
      objection,
      apply(draft) {
        draft.update(unit.id, { budget });
        draft.emit({ type: "didOther", unit: unit.id, ...(note && { note }) });
      },
    };
  }),

  setDown: battleCommand(GM_ONLY, { units: unitsField, down: v.boolean() }, (battle, { units, down }) => {
    const found = findUnits(battle, units);
    if (!found.ok) return found;
    const changed = idsOf(found.units.filter(({ status }) => status === (down ? "active" : "down")));
    return {
      apply(draft) {
        draft.updateEach(changed, () => ({ status: down ? "down" : "active" }));
        if (changed.length > 0) draft.emit({ type: down ? "fell" : "rose", units: changed });
      },
    };
  }),

  setBudget: unitCommand(GM_ONLY, correctionEntries, (_battle, { id, budget }, correction) => ({
    apply(draft) {
      const { actions = budget.actions, freeMoves = budget.freeMoves, reaction = budget.reaction } = correction;
      draft.update(id, { budget: { ...budget, actions, freeMoves, reaction } });
      draft.emit({ type: "budgetSet", unit: id, actions, freeMoves });
    },
  })),
} satisfies CommandRules<BudgetedBattle>;
