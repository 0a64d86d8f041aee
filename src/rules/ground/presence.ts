import { areHostile, findUnit, idsOf, isActive, type Draft } from "../../engine/battle";
import { isSeated } from "../../engine/command";
import { memoize } from "../../engine/memoize";
import type { Problem } from "../../engine/result";
import { keyOf, squaresWithin } from "./grid";
import type { GroundBattle, GroundUnit, Placed, Square } from "./state";
import { isAir, isInfantry } from "./stats";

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

export const SPOTTING_RANGE = 4;

interface Spotted {
  readonly at: Square;
  /** Null where only hidden friends spot, since no offer or verdict may give them away. */
  readonly spotter: string | null;
}

/** The squares that an artillery unit's side has spotted. */
export const spottedFor = memoize((battle: GroundBattle, gun: Placed): ReadonlyMap<number, Spotted> => {
  const isKnown = (unit: Placed): boolean => !unit.hidden || unit === gun;
  const friends = battle.units.filter(isStanding).filter((unit) => !areHostile(gun, unit));
  const spotted = new Map<number, Spotted>();
  const posts = new Set<number>();
  for (const unit of [...friends.filter(isKnown), ...friends]) {
    // Friends that share a square and a height see the same.
    const post = keyOf(battle, unit.at) * 2 + Number(isAir(battle, unit));
    if (posts.has(post)) continue;
    posts.add(post);
    if (isInMelee(battle, unit)) continue;
    for (const at of squaresWithin(battle, unit.at, SPOTTING_RANGE)) {
      const key = keyOf(battle, at);
      if (!spotted.has(key)) spotted.set(key, { at, spotter: isKnown(unit) ? unit.id : null });
    }
  }
  return spotted;
});

// A passenger's token goes where its carrier's goes, so a hidden carrier hides its passenger too.

export const ridesUnseen = (battle: GroundBattle, { aboard }: GroundUnit): boolean =>
  aboard !== null && findUnit(battle, aboard)?.hidden === true;

function setHidden(draft: Draft<GroundBattle>, units: string[], hidden: boolean): void {
  if (units.length === 0) return;
  draft.updateEach(units, () => ({ hidden }));
  draft.emit({ type: hidden ? "concealed" : "revealed", units });
}

export function settleHiddenPassengers(draft: Draft<GroundBattle>): void {
  if (!draft.battle.units.some(({ aboard, cover }) => aboard || cover)) return;
  // To reveal a passenger is to reveal its carrier.
  const shown = draft.battle.units.filter((unit) => unit.cover && !unit.hidden && ridesUnseen(draft.battle, unit));
  const carriers = shown.flatMap(({ aboard }) => aboard ?? []);
  setHidden(draft, carriers, false);

  const covered = draft.battle.units.filter((unit) => !unit.cover && ridesUnseen(draft.battle, unit));
  draft.updateEach(idsOf(covered), ({ hidden }) => ({ cover: { wasHidden: hidden } }));
  setHidden(draft, idsOf(covered.filter(isVisible)), true);

  const uncovered = draft.battle.units.filter((unit) => unit.cover && !ridesUnseen(draft.battle, unit));
  draft.updateEach(idsOf(uncovered), () => ({ cover: null }));
  setHidden(draft, idsOf(uncovered.filter(({ hidden, cover }) => hidden && !cover?.wasHidden)), false);
}
