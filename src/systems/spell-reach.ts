import type { Way } from "./adapter";

const TOUCH_FEET = 5;
const TOUCH_AREA_FEET = 15;
const NEAR_FEET = 30;
const VERY_FAR_FEET = 360;

/** Rule books print 5 feet as 1.5 meters, so that is the rate, not the true one. */
const FEET_PER_UNIT = new Map([
  ["ft", 1],
  ["mi", 5280],
  ["m", 10 / 3],
  ["km", 10000 / 3],
]);

/** NaN if the units are not a length. */
export const toFeet = (length: number, units: string): number => Math.round(length * (FEET_PER_UNIT.get(units) ?? NaN));

export function reachAtRange(feet: number, area: boolean): Way {
  if (feet <= TOUCH_FEET) return { kind: "touch", area };
  return { kind: "spell", area, range: feet <= NEAR_FEET ? "near" : feet >= VERY_FAR_FEET ? "veryFar" : "far" };
}

/** The reach of a spell that starts at its caster, from the size of its area or the kind of its attack. */
export function reachFromSelf(areaFeet: number | undefined, attack: "melee" | "ranged" | undefined): Way {
  if (areaFeet !== undefined) return reachAtRange(areaFeet <= TOUCH_AREA_FEET ? 0 : areaFeet, true);
  if (attack === "ranged") return { kind: "spell", area: false, range: "far" };
  return { kind: attack ? "touch" : "self", area: false };
}
