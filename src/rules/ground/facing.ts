import { hasTrait, isCapital, isFoot, ranksIn, typeOf } from "./stats";
import { hasMark, type GroundBattle, type GroundUnit } from "./state";

/** In eighths of a circle: how far a unit may turn in any square, and how far once a turn. */
export interface Turning {
  readonly usual: number;
  readonly sharp: number;
}

/** Null for a unit that turns freely. */
export function turningOf(battle: GroundBattle, unit: GroundUnit): Turning | null {
  if (!battle.options.facing || isFoot(battle, unit) || hasTrait(battle, unit, "nimble")) return null;
  const unitClass = typeOf(battle, unit).class;
  if (isCapital(battle, unit)) return { usual: 1, sharp: 1 };
  if (unitClass === "corvette") return { usual: 1, sharp: ranksIn(unit, "leadership") ? 2 : 1 };
  return { usual: 2, sharp: ranksIn(unit, "piloting") ? 4 : 2 };
}

/** How far the unit may turn where it stands: freely in the square that it has just entered, or in place of moving. */
export function turnLimit(unit: GroundUnit, { usual, sharp }: Turning): number {
  return hasMark(unit, "mayTurn") && !hasMark(unit, "turnedSharply") ? sharp : usual;
}

export function angleBetween(a: number, b: number): number {
  const angle = Math.abs(a - b);
  return Math.min(angle, 8 - angle);
}
