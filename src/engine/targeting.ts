import { areHostile, isActive, type Battle, type Unit, type UnitOf } from "./battle";
import type { BudgetedBattle, BudgetedUnit } from "./budget";
import type { Intent } from "./intent";
import { judge } from "./referee";
import type { RuleSet } from "./rule-set";
import type { TargetedKind } from "./attacks";

// Whom a unit on orders attacks, where the game system keeps HP.

interface AttackCommand {
  readonly type: "attack";
  readonly unit: string;
  readonly kind: TargetedKind;
  readonly targets: string[];
}

/** The standing enemies in sight. Everybody lists them in one order, so that a group's attacks fall on one of them. */
export function enemiesOf<B extends Battle>(battle: B, unit: Unit, { target }: Intent): UnitOf<B>[] {
  const units: readonly UnitOf<B>[] = battle.units;
  const isWanted = (other: Unit): boolean => other.id === target && other.id !== unit.id;
  const enemies = units.filter(
    (other) =>
      (areHostile(unit, other) || (other.object && isWanted(other))) &&
      isActive(other) &&
      !other.hidden &&
      other.at !== null,
  );
  return [...enemies.filter(isWanted), ...enemies.filter((other) => !isWanted(other))];
}

export function mayAttack({ options }: BudgetedBattle, { budget }: BudgetedUnit, intent: Intent): boolean {
  return options.repeatAttacks && budget.attacked ? intent.attacksAgain === true : budget.actions > 0;
}

/** The legal attack with the fewest drawbacks on one of these enemies. One on the named target outweighs them all. */
export function bestAttack(
  rules: RuleSet,
  battle: Battle,
  unit: Unit,
  enemies: readonly Unit[],
  intent: Intent,
): { command: AttackCommand; isExtreme: boolean } | undefined {
  let best: { command: AttackCommand; isExtreme: boolean; drawbacks: number } | undefined;
  for (const kind of intent.kinds) {
    for (const { id } of enemies) {
      const command: AttackCommand = { type: "attack", unit: unit.id, kind, targets: [id] };
      const verdict = judge(rules, battle, command);
      if (!verdict.ok) continue;
      const drawbacks = (id === intent.target ? -4 : 0) + (verdict.extreme ? 2 : 0) + (verdict.cover ? 1 : 0);
      if (!best || drawbacks < best.drawbacks) best = { command, isExtreme: verdict.extreme, drawbacks };
    }
  }
  return best;
}
