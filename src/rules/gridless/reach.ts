import type { ReachRule, TargetedKind } from "../../engine/attacks";
import { LEAST_STEPS, rangeOfSteps, stepsBetween } from "./range";
import type { GridlessBattle, Range } from "./state";

type TooFar = "needsClose" | "beyondThrowing" | "outOfSight" | "beyondSpell";

/** The longest range of each kind, and the refusal beyond it. */
const REACH: Readonly<Record<TargetedKind, { readonly usual: Range; readonly tooFar: TooFar }>> = {
  melee: { usual: "close", tooFar: "needsClose" },
  touch: { usual: "close", tooFar: "needsClose" },
  thrown: { usual: "far", tooFar: "beyondThrowing" },
  ranged: { usual: "veryFar", tooFar: "outOfSight" },
  spell: { usual: "far", tooFar: "beyondSpell" },
};

export const reachByRange: ReachRule<GridlessBattle> = (battle, unit, target, { kind, range: spellRange }) => {
  const steps = stepsBetween(battle, unit, target);
  const range = rangeOfSteps(steps);
  const { usual, tooFar } = REACH[kind];
  const longest = kind === "spell" ? (spellRange ?? usual) : usual;
  const limit = battle.options.maxZones ?? Infinity;
  const details = { range };

  if (range === "away") return { objection: { code: "outOfSight", target: target.id }, details };
  if (LEAST_STEPS[range] > LEAST_STEPS[longest]) return { objection: { code: tooFar, target: target.id }, details };
  if (unit.at !== target.at && steps > limit)
    return { objection: { code: "beyondMaxZones", target: target.id, limit }, details };
  return {
    extreme: (kind === "thrown" || kind === "ranged") && range === longest,
    details: kind === "ranged" && range === "near" ? { range, pointBlank: true } : details,
  };
};
