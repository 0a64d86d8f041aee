import { areHostile, isActive } from "../../engine/battle";
import { isSeated } from "../../engine/command";
import { memoize } from "../../engine/memoize";
import type { Problem } from "../../engine/problems";
import { isAir, isInfantry } from "./stats";
import { keyOf } from "./grid";
import type { GroundBattle, GroundUnit, Placed, Square } from "./state";

// Who stands where, and what that means for the others. A hidden unit changes nobody's options.

/** Active, on the board and not a passenger. */
export const isStanding = (unit: GroundUnit): unit is Placed => isSeated(unit) && isActive(unit) && !unit.aboard;

const occupancyOf = memoize((battle: GroundBattle): ReadonlyMap<number, readonly Placed[]> => {
  const occupancy = new Map<number, Placed[]>();
  for (const unit of battle.units) {
    if (!isStanding(unit)) continue;
    const key = keyOf(battle, unit.at);
    const others = occupancy.get(key);
    if (others) others.push(unit);
    else occupancy.set(key, [unit]);
  }
  return occupancy;
});

/** In initiative order, the hidden included. */
export function groundUnitsAt(battle: GroundBattle, at: Square): readonly Placed[] {
  const units = occupancyOf(battle).get(keyOf(battle, at));
  return units?.filter((unit) => !isAir(battle, unit)) ?? [];
}

export function hostileInfantryAt(battle: GroundBattle, unit: GroundUnit, at: Square): Placed[] {
  return groundUnitsAt(battle, at).filter((other) => areHostile(unit, other) && isInfantry(battle, other));
}

export const isVisible = (unit: GroundUnit): boolean => !unit.hidden;

export function isInMelee(battle: GroundBattle, unit: Placed): boolean {
  const isFoe = (other: Placed): boolean => areHostile(unit, other) && isVisible(other);
  return isStanding(unit) && !isAir(battle, unit) && groundUnitsAt(battle, unit.at).some(isFoe);
}

/** By the id of the carrier. */
export function passengersOf(battle: GroundBattle): ReadonlyMap<string | null, GroundUnit> {
  return new Map(battle.units.filter((unit) => unit.aboard).map((unit) => [unit.aboard, unit]));
}

/** Always a refusal, never an objection, so that no override waives it. */
export function consentProblem(unit: GroundUnit, victim: GroundUnit): Problem | undefined {
  if (!unit.player || !victim.player || unit.player === victim.player) return undefined;
  if (!unit.consent) return { code: "ownConsentNeeded" };
  if (victim.consent) return undefined;
  return victim.hidden ? { code: "consentNeeded" } : { code: "targetConsentNeeded", target: victim.id };
}

/** Who may strike at a heavy walker as it leaves a square. */
export function counterattackersAt(battle: GroundBattle, walker: GroundUnit, at: Square): Placed[] {
  const others = groundUnitsAt(battle, at).filter((unit) => unit.id !== walker.id && isVisible(unit));
  const isContested = others.some((unit) => unit.side !== others[0]?.side);
  if (isContested || walker.hidden) return [];
  return others.filter((unit) => areHostile(walker, unit) && isInfantry(battle, unit) && !consentProblem(unit, walker));
}
