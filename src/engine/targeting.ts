import { areHostile, isActive, type Battle, type Unit, type UnitOf } from "./battle";
import type { BudgetedBattle, BudgetedUnit } from "./budget";
import type { Intent, Weapon } from "./npc-orders";
import { judge } from "./referee";
import type { RuleSet } from "./rule-set";

// Chooses the target and weapon of a unit under orders, where the game system keeps HP.

interface AttackCommand extends Weapon {
  readonly type: "attack";
  readonly unit: string;
  readonly targets: string[];
}

/** The standing enemies in sight, in the order in which the unit would go for them. */
export function enemiesOf<B extends Battle>(battle: B, unit: Unit, { target, rankOf }: Intent): UnitOf<B>[] {
  const units: readonly UnitOf<B>[] = battle.units;
  const isWanted = (other: Unit): boolean => other.id === target && other.id !== unit.id;
  const enemies = units.filter(
    (other) =>
      (areHostile(unit, other) || (other.object && isWanted(other))) &&
      isActive(other) &&
      !other.hidden &&
      other.at !== null,
  );
  if (rankOf) enemies.sort((a, b) => rankOf(a.id) - rankOf(b.id));
  return [...enemies.filter(isWanted), ...enemies.filter((other) => !isWanted(other))];
}

export function mayAttack({ options }: BudgetedBattle, { budget }: BudgetedUnit, intent: Intent): boolean {
  if (intent.weapons) return intent.weapons.length > 0 && (budget.attacked || budget.actions > 0);
  return budget.actions > 0 && !(options.repeatAttacks && budget.attacked);
}

/** Whether an attack now would leave the unit no Move. */
export const isLastAction = ({ budget }: BudgetedUnit): boolean => budget.freeMoves === 0 && budget.actions === 1;

/** The legal attack with the fewest drawbacks on one of these enemies. An attack on the ordered target always wins. */
export function bestAttack(
  rules: RuleSet,
  battle: Battle,
  unit: Unit,
  enemies: readonly Unit[],
  intent: Intent,
): { command: AttackCommand; isExtreme: boolean } | undefined {
  let best: { command: AttackCommand; isExtreme: boolean; drawbacks: number } | undefined;
  for (const weapon of intent.weapons ?? intent.kinds.map((kind) => ({ kind }))) {
    for (const { id } of enemies) {
      const command: AttackCommand = { type: "attack", unit: unit.id, ...weapon, targets: [id] };
      const verdict = judge(rules, battle, command);
      if (!verdict.ok) continue;
      // Units that spread their attacks ignore cover. Otherwise they would all aim at the one enemy in the open.
      const cover = verdict.cover && !intent.rankOf ? 1 : 0;
      const drawbacks = (id === intent.target ? -4 : 0) + (verdict.extreme ? 2 : 0) + cover;
      if (!best || drawbacks < best.drawbacks) best = { command, isExtreme: verdict.extreme, drawbacks };
    }
  }
  return best;
}
