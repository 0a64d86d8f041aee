import { areHostile } from "../../../engine/battle";
import { isCover } from "../grid";
import { consentProblem, isStanding } from "../presence";
import type { GroundBattle, Placed, Square } from "../state";
import { attackOf, dcOf, hasTrait, isAir, isCapital, isInfantry, moveOf, typeOf } from "../stats";

/** A unit's figures, worked out once for the hundreds of squares that are weighed. */
export interface Fighter {
  readonly unit: Placed;
  readonly at: Square;
  readonly bonus: number;
  readonly dc: number;
  readonly move: number;
  readonly least: number;
  readonly most: number;
  readonly attacks: number;
  readonly isHeavy: boolean;
  readonly isGun: boolean;
  readonly isAir: boolean;
  readonly isInfantry: boolean;
  readonly isCapital: boolean;
  readonly isCovered: boolean;
}

type Friend = Pick<Fighter, "unit" | "at" | "isGun" | "isAir">;

/** What one unit knows of the fight. It holds no hidden enemy. */
export interface Field {
  readonly battle: GroundBattle;
  readonly self: Fighter;
  readonly friends: readonly Friend[];
  readonly enemies: readonly Fighter[];
  /** The enemies that the consent rules allow it to attack. */
  readonly prey: readonly Fighter[];
}

function fighterOf(battle: GroundBattle, unit: Placed): Fighter {
  const { range, attacks, traits } = typeOf(battle, unit);
  const flies = isAir(battle, unit);
  return {
    unit,
    at: unit.at,
    bonus: attackOf(battle, unit),
    dc: dcOf(battle, unit),
    move: moveOf(battle, unit),
    least: range[0],
    most: range[1],
    attacks,
    isHeavy: traits.includes("heavyWeapons"),
    isGun: traits.includes("artillery"),
    isAir: flies,
    isInfantry: isInfantry(battle, unit),
    isCapital: isCapital(battle, unit),
    isCovered: !flies && isCover(battle, unit.at),
  };
}

export function surveyFor(battle: GroundBattle, unit: Placed): Field {
  const [friends, enemies]: [Friend[], Fighter[]] = [[], []];
  for (const other of battle.units) {
    if (other === unit || !isStanding(other)) continue;
    if (!areHostile(unit, other))
      friends.push({
        unit: other,
        at: other.at,
        isGun: hasTrait(battle, other, "artillery"),
        isAir: isAir(battle, other),
      });
    else if (!other.hidden) enemies.push(fighterOf(battle, other));
  }
  const prey = enemies.filter((enemy) => !consentProblem(unit, enemy.unit));
  return { battle, self: fighterOf(battle, unit), friends, enemies, prey };
}
