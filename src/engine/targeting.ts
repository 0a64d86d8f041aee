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

/**
 * The standing enemies in sight, in the order in which the unit would go for them. Enemies that share a place, a height
 * and a `rangeOf` are all within the same reach, so only the first of them is listed.
 */
export function enemiesOf<B extends Battle>(
  battle: B,
  unit: Unit,
  { target, rankOf }: Intent,
  rangeOf?: (enemy: UnitOf<B>) => unknown,
): UnitOf<B>[] {
  type Listed = { enemy: UnitOf<B>; rank: number; index: number; readonly range: unknown };
  const wanted: UnitOf<B>[] = [];
  const byPlace = new Map<unknown, Listed[]>();
  battle.units.forEach((enemy, index) => {
    const isHostile = areHostile(unit, enemy);
    if (!(isHostile || enemy.object) || !isActive(enemy) || enemy.hidden || enemy.at === null) return;
    if (enemy.id === target) return void wanted.push(enemy);
    if (!isHostile) return;
    const [rank, range, there] = [rankOf?.(enemy.id) ?? 0, rangeOf?.(enemy), byPlace.get(enemy.at) ?? []];
    const alike = there.find((each) => each.range === range && !each.enemy.aloft === !enemy.aloft);
    if (!alike) byPlace.set(enemy.at, [...there, { enemy, rank, index, range }]);
    else if (rank < alike.rank) Object.assign(alike, { enemy, rank, index });
  });
  const listed = [...byPlace.values()].flat().sort((a, b) => a.rank - b.rank || a.index - b.index);
  return [...wanted, ...listed.map(({ enemy }) => enemy)];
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
