import type { Draft } from "../../engine/draft";
import type { Objections } from "../../engine/objections";
import type { Problem } from "../../engine/problems";
import { isCover, isSameSquare } from "./grid";
import { hasMark, withMarks, type GroundBattle, type GroundUnit, type Mark, type Placed } from "./state";
import { attackOf, dcOf, hasTrait, isAir } from "./stats";

/** The terms of a d20 roll, and its chance of success. */
export interface Odds {
  readonly bonus: number;
  readonly dc: number;
  /** From 0 to 1. */
  readonly chance: number;
}

export const chanceOf = (bonus: number, dc: number): number =>
  Math.max(0, Math.min(20, Math.floor(21 + bonus - dc))) / 20;
export const oddsOf = (bonus: number, dc: number): Odds => ({ bonus, dc, chance: chanceOf(bonus, dc) });

export const COVER_BONUS = 2;

export function isCoveredFrom(battle: GroundBattle, unit: Placed, target: GroundUnit): boolean {
  return isCover(battle, target.at) && !isAir(battle, target) && !isSameSquare(unit.at, target.at);
}

/** Cover is no help against a blast. */
export function oddsAgainst(battle: GroundBattle, unit: Placed, target: GroundUnit, isBlast: boolean = false): Odds {
  const isUnderfoot =
    hasTrait(battle, unit, "speeder") && hasTrait(battle, target, "wader") && isSameSquare(unit.at, target.at);
  const bonus = attackOf(battle, unit) + (isUnderfoot ? battle.options.speederBonus : 0);
  return oddsOf(bonus, dcOf(battle, target) + (!isBlast && isCoveredFrom(battle, unit, target) ? COVER_BONUS : 0));
}

/** Resolves one roll and deducts the HP. Units fall only after the whole command has been applied. */
export function strike(draft: Draft<GroundBattle>, unit: string, target: string, odds: Odds, die: number): void {
  const { bonus, dc } = odds;
  const total = die + bonus;
  draft.emit({ type: total >= dc ? "hit" : "missed", unit, target, die, bonus, total, dc });
  if (total < dc) return;
  const hp = Math.max(0, draft.unit(target).hp - 1);
  draft.update(target, { hp });
  // An event of its own, which is still shown when the attacker is hidden. At 0 HP its fall is shown instead.
  if (hp > 0) draft.emit({ type: "damaged", unit: target, hp });
}

/** Why the unit has no attack to spend, on anything. */
export function attackObjection(battle: GroundBattle, unit: GroundUnit, count: number = 1): Objections {
  const { id } = unit;
  const walked = hasMark(unit, "walked");
  return [
    unit.attacks < count ? { code: unit.attacks ? "tooFewAttacks" : "noAttacksLeft", unit: id } : undefined,
    walked && hasMark(unit, "startedInMelee") ? { code: "retreatedFromMelee", unit: id } : undefined,
    walked && hasTrait(battle, unit, "heavyWeapons") ? { code: "heavyWeaponsWalked", unit: id } : undefined,
  ];
}

export const passengerObjection = ({ id, aboard }: GroundUnit): Problem | undefined =>
  aboard ? { code: "isPassenger", unit: id } : undefined;

export function afterAttacks(unit: GroundUnit, count: number, ...marks: Mark[]): Pick<GroundUnit, "attacks" | "marks"> {
  return { attacks: Math.max(0, unit.attacks - count), marks: withMarks(unit, "attacked", ...marks) };
}
