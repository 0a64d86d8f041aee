import { idsOf, isActive, type Battle, type Unit, type UnitOf } from "./battle";

/** A key for each crowd that a unit stands in: its line, its place, its huddle. */
export type CrowdRule<B extends Battle> = (unit: UnitOf<B>) => string[];

/** The hidden units in each crowd that an area takes in whole. The attacker may spare itself, and another side. */
export function hiddenInArea<B extends Battle>(
  battle: B,
  attacker: Unit,
  targets: readonly UnitOf<B>[],
  crowdsOf: CrowdRule<B>,
): string[] {
  const named = new Set([attacker.id, ...idsOf(targets)]);
  const sides = new Set(targets.map(({ side }) => side));
  const others: UnitOf<B>[] = battle.units.filter((unit) => unit.at !== null && !named.has(unit.id));
  const spared = others.filter((unit) => !unit.hidden && !unit.object && isActive(unit) && sides.has(unit.side));
  const whole = new Set(targets.flatMap(crowdsOf));
  for (const crowd of spared.flatMap(crowdsOf)) whole.delete(crowd);
  return idsOf(others.filter((unit) => unit.hidden && crowdsOf(unit).some((crowd) => whole.has(crowd))));
}
