import { areHostile } from "../../engine/battle";
import { memoize } from "../../engine/memoize";
import { keyOf, squaresWithin } from "./grid";
import { isInMelee, isStanding } from "./presence";
import type { GroundBattle, Placed, Square } from "./state";
import { isAir } from "./stats";

export const SPOTTING_RANGE = 4;

export interface Spotted {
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
