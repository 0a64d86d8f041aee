import type { Reach, ReachRule, TargetedKind } from "../../engine/attacks";
import { LEAST_STEPS, rangeOfSteps, stepsBetween } from "./range";
import type { GridlessBattle, Range } from "./state";

/** Z6. The longest range of each kind, and the refusal beyond it. */
const REACH: Readonly<Record<TargetedKind, readonly [Range, string]>> = {
  melee: ["close", "needsClose"],
  touch: ["close", "needsClose"],
  thrown: ["far", "beyondThrowing"],
  ranged: ["veryFar", "outOfSight"],
  spell: ["far", "beyondSpell"],
};

export const reachByRange: ReachRule<GridlessBattle> = (battle, unit, target, { kind, range: spellRange }) => {
  const steps = stepsBetween(battle, unit, target);
  const range = rangeOfSteps(steps);
  const [usual, tooFar] = REACH[kind];
  const longest = (kind === "spell" && spellRange) || usual;
  const limit = battle.options.maxZones ?? Infinity;
  const beyond = (code: string, values?: object): Reach => ({
    objection: { code, target: target.id, ...values },
    details: { range },
  });

  if (range === "away") return beyond("outOfSight");
  if (LEAST_STEPS[range] > LEAST_STEPS[longest]) return beyond(tooFar);
  if (unit.at !== target.at && steps > limit) return beyond("beyondMaxZones", { limit });
  return {
    extreme: (kind === "thrown" || kind === "ranged") && range === longest,
    details: { range, ...(kind === "ranged" && range === "near" && { pointBlank: true }) },
  };
};
