import * as v from "valibot";
import { commonOptionEntries, findUnits, idsOf, unusedTurnsSchema, type Battle, type Draft, type Unit } from "./battle";
import { actionCommand, battleCommand, GM_ONLY, OWNER, unitCommand, type CommandRules } from "./command";
import { actingObjection, conditionCommands } from "./conditions";
import type { Problem } from "./result";
import { flagSchema, idSchema, listOf, placeIdSchema, textSchema, wholeNumber, type Fields } from "./schemas";
import { conditionEntries, unitsField } from "./vocabulary";

// For the rule sets that leave rolls and damage to the game system.

export const MAX_BUDGET = 99;
export const allowanceSchema = wholeNumber(0, MAX_BUDGET);

export const budgetOptionEntries = {
  ...commonOptionEntries,
  actions: v.optional(wholeNumber(1, MAX_BUDGET), 1),
  freeMoves: v.optional(allowanceSchema, 0),
  repeatAttacks: flagSchema,
  reactionCostsAction: flagSchema,
  /** Whether a command may be marked as an extra, which costs nothing. */
  extras: v.optional(v.boolean()),
};

const budgetSchema = v.object({
  actions: allowanceSchema,
  freeMoves: allowanceSchema,
  attacked: v.boolean(),
  /** With `repeatAttacks`: how many attacks it has made with its latest action, and whether its bonus action is spent. */
  attacksMade: v.optional(allowanceSchema),
  bonusSpent: v.optional(v.boolean()),
  reaction: v.boolean(),
  /** Actions of its next turn that it has already spent, as on a parting attack. */
  owed: allowanceSchema,
  /** The places whose hazards it has met in this turn. */
  hazardsMet: v.optional(listOf(placeIdSchema)),
});

export const budgetedUnitEntries = {
  budget: budgetSchema,
  unused: unusedTurnsSchema({ budget: v.optional(budgetSchema) }),
  ...conditionEntries,
  carrier: v.optional(idSchema),
  reportedCarrier: v.optional(idSchema),
};

type BudgetOptions = Fields<typeof budgetOptionEntries>;
type Budget = Readonly<v.InferOutput<typeof budgetSchema>>;

export interface BudgetedUnit extends Unit {
  readonly budget: Budget;
}

export interface BudgetedBattle extends Battle {
  readonly options: BudgetOptions;
  readonly units: readonly BudgetedUnit[];
}

/** The budget after paying, never below 0, and the objection if it was too small. */
export interface Payment {
  readonly budget: Budget;
  readonly objection: Problem | undefined;
}

export function fullBudget({ actions, freeMoves }: BudgetOptions, owed: number = 0): Budget {
  return { actions: Math.max(0, actions - owed), freeMoves, attacked: false, reaction: true, owed: 0 };
}

/** The actions of its turn, with those that conditions such as Quickened and Slowed give and take. */
export function actionsOf({ actions }: BudgetOptions, { conditions = [] }: Unit): number {
  const changed = conditions.reduce((sum, condition) => sum + (condition.actions ?? 0), actions);
  return Math.min(MAX_BUDGET, Math.max(0, changed));
}

export function refreshBudgets(draft: Draft<BudgetedBattle>, ids: readonly string[]): void {
  const { options } = draft.battle;
  draft.updateEach(ids, (unit) => ({
    budget: fullBudget({ ...options, actions: actionsOf(options, unit) }, unit.budget.owed),
  }));
}

function shortfall({ id, budget }: BudgetedUnit, actions: number, needed: number): Problem {
  return budget.actions === 0 && (actions > 0 || budget.freeMoves === 0)
    ? { code: "noActionsLeft", unit: id }
    : { code: "tooFewActions", unit: id, needed, left: budget.actions };
}

export function pay(
  unit: BudgetedUnit,
  moves: number,
  actions: number,
  attacked: boolean = unit.budget.attacked,
): Payment {
  const { budget } = unit;
  const freeMoves = Math.min(moves, budget.freeMoves);
  const needed = actions + moves - freeMoves;
  return {
    budget: {
      ...budget,
      actions: Math.max(0, budget.actions - needed),
      freeMoves: budget.freeMoves - freeMoves,
      attacked,
    },
    objection: needed > budget.actions ? shortfall(unit, actions, needed) : undefined,
  };
}

export const hasMoveLeft = ({ budget }: BudgetedUnit): boolean => budget.actions + budget.freeMoves > 0;

export const extraEntries = { extra: v.optional(v.boolean()) };

/** What a verdict and an event say of an extra. */
export type ExtraMark = Readonly<Fields<typeof extraEntries>>;

/** Without the option, a command's mark is ignored. */
export const extraMark = ({ options }: BudgetedBattle, { extra }: ExtraMark): ExtraMark =>
  extra && options.extras ? { extra } : {};

export const payUnlessExtra = (unit: BudgetedUnit, { extra }: ExtraMark, moves: number, actions: number): Payment =>
  extra ? pay(unit, 0, 0) : pay(unit, moves, actions);

/** What a character's sheet says of an attack. With `extras`, a repeated attack is free only within these limits. */
export const countEntries = {
  /** How many attacks one action buys, and how many of those this one takes: by default, one. */
  outOf: v.optional(allowanceSchema),
  share: v.optional(allowanceSchema),
  /** With `free`: it is the turn's one bonus action. */
  bonus: v.optional(v.boolean()),
};

type Count = Fields<typeof countEntries>;

export function payForAttack(options: BudgetOptions, unit: BudgetedUnit, cost: number, count: Count): Payment {
  if (!options.repeatAttacks) return pay(unit, 0, cost, true);
  const { share = 1, outOf = Infinity } = count;
  const { attacked, attacksMade = 0 } = unit.budget;
  const isRepeat = attacked && (!options.extras || attacksMade + share <= outOf);
  const { budget, objection } = pay(unit, 0, isRepeat ? 0 : cost, true);
  return { budget: { ...budget, attacksMade: Math.min(MAX_BUDGET, (isRepeat ? attacksMade : 0) + share) }, objection };
}

export function attacksLeft({ budget }: BudgetedUnit, outOf: number): number {
  const left = budget.attacked ? outOf - (budget.attacksMade ?? 1) : 0;
  return left > 0 || budget.actions === 0 ? Math.max(0, left) : outOf;
}

export function payBonusAction({ extras }: BudgetOptions, { id, budget }: BudgetedUnit): Payment {
  return {
    budget: { ...budget, bonusSpent: true },
    objection: extras && budget.bonusSpent ? { code: "noActionsLeft", unit: id } : undefined,
  };
}

/** Whether a monster's whole attack routine costs one action. With several actions a turn, each attack costs one. */
export const paysOnceForAttacks = ({ repeatAttacks, actions }: BudgetOptions): boolean =>
  repeatAttacks || actions === 1;

/** Whether a unit under orders has paid for a routine that has attacks left. */
export function isInRoutine({ options, orders }: BudgetedBattle, { id, budget }: BudgetedUnit): boolean {
  return budget.attacked && orders?.routine?.unit === id && orders.routine.goesOn && paysOnceForAttacks(options);
}

export function payFromNextTurn(options: BudgetOptions, { id, budget }: BudgetedUnit): Payment {
  return {
    budget: { ...budget, owed: Math.min(options.actions, budget.owed + 1) },
    objection: budget.owed < options.actions ? undefined : { code: "noActionToGive", unit: id },
  };
}

export function payForReaction(options: BudgetOptions, unit: BudgetedUnit): Payment {
  const { budget, objection } = options.reactionCostsAction ? payFromNextTurn(options, unit) : pay(unit, 0, 0);
  return {
    budget: { ...budget, reaction: false },
    objection: unit.budget.reaction ? objection : { code: "reactionSpent", unit: unit.id },
  };
}

const otherEntries = { note: v.optional(textSchema), free: flagSchema, ...extraEntries };

const correctionEntries = {
  actions: v.optional(allowanceSchema),
  freeMoves: v.optional(allowanceSchema),
  reaction: v.optional(v.boolean()),
};

/** The commands of the rule sets in which the game system keeps HP and a turn is a budget. */
export const budgetCommands = {
  ...conditionCommands,

  other: actionCommand(OWNER, otherEntries, (battle, unit, { note, free, extra }) => {
    const mark = extraMark(battle, { extra });
    const { budget, objection } = payUnlessExtra(unit, mark, 0, free && battle.options.repeatAttacks ? 0 : 1);
    return {
      details: mark,
      objection: [actingObjection(unit), objection],
      apply(draft) {
        draft.update(unit.id, { budget });
        draft.emit({ type: "didOther", unit: unit.id, ...(note && { note }), ...mark });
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
