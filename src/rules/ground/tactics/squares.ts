import type { Intent } from "../../../engine/npc-orders";
import { chanceOf, COVER_BONUS } from "../commands/attack";
import { distance, headingTo, isCover, isSameSquare } from "../grid";
import { SPOTTING_RANGE } from "../presence";
import { hasMark, type Square } from "../state";
import { angleBetween } from "../stats";
import { bestGainAt, firepowerOf, stepsTowards, type Field, type Fighter, type Target } from "./field";

// Scores each square as the end of a move. The benchmark's mirror match shows the effect of changing a weight.

export type Rating = (at: Square) => number;

/** Score weight for each step towards an ordered square. It outweighs any shot. */
const STEP_TO_GOAL = 100;
/** Score weights: 0.6 for an enemy's first attack on this square, 0.12 for fire shared with a friend. */
const [FIRST_STRIKE, SHARED_FIRE] = [0.6, 0.12];
const PER_SQUARE_NEARER = 0.03;
const IN_MELEE = 0.3;
const CROWDED = 0.1;
/** Score weights for each step that remains to the enemy: when advancing, and when waiting for the enemy to come. */
const [STEP_ADVANCING, STEP_WAITING] = [0.5, 0.01];
/** Round limits on waiting, so that two sides cannot wait for each other for ever. */
const [EARLY_ROUNDS, LAST_ROUND_OF_WAITING] = [4, 12];

/** How far off an enemy can hurt in its next turn. Heavy weapons cannot walk and fire. */
const threatRangeOf = ({ most, move, isHeavy }: Fighter): number => most + (isHeavy ? 0 : move);

/** Whether the unit waits for approaching enemies, so as to fire first. If they hang back, it advances. */
function waitsForEnemy({ battle, self, enemies }: Field): boolean {
  const isComing = ({ unit, at }: Fighter): boolean =>
    hasMark(unit, "walked") && angleBetween(unit.heading ?? 0, headingTo(at, self.at)) <= 1;
  if (battle.round <= EARLY_ROUNDS) return battle.round === 1 || enemies.some(({ unit }) => hasMark(unit, "walked"));
  return battle.round <= LAST_ROUND_OF_WAITING && enemies.filter(isComing).length * 2 > enemies.length;
}

/** What the unit stands to lose in a square. An enemy that has nobody else to shoot at counts for most. */
function dangerTo(field: Field, isWaiting: boolean): Rating {
  const { battle, self, friends, enemies } = field;
  const stake = firepowerOf(self) / self.unit.hp;
  const threats = enemies
    .filter((enemy) => !enemy.isGun && distance(battle, self.at, enemy.at) <= threatRangeOf(enemy) + self.move)
    .map((enemy) => {
      const reach = threatRangeOf(enemy);
      const isBusy = friends.some((friend) => distance(battle, friend.at, enemy.at) <= reach);
      return { enemy, reach, weight: stake * enemy.attacks * (isBusy || !isWaiting ? SHARED_FIRE : FIRST_STRIKE) };
    });
  return (at) => {
    const dc = self.dc + (!self.isAir && isCover(battle, at) ? COVER_BONUS : 0);
    let danger = 0;
    for (const { enemy, reach, weight } of threats) {
      const range = distance(battle, at, enemy.at);
      // The nearer it stands, the likelier it is to be the one that is shot.
      if (range <= reach) danger += weight * chanceOf(enemy.bonus, dc) * (1 + PER_SQUARE_NEARER * (reach - range));
      if (range === 0) danger += stake * IN_MELEE;
    }
    return danger;
  };
}

/** Penalises sharing a square with a friend when the enemy has artillery, since one shell hits both. */
function crowdingFor({ friends, enemies }: Field): Rating {
  if (!enemies.some(({ isGun }) => isGun)) return () => 0;
  return (at) => (friends.some((friend) => isSameSquare(friend.at, at)) ? CROWDED : 0);
}

/** The distance from the nearest enemy at which it does best. */
function standOffOf({ self, friends }: Field): number {
  if (!self.isGun) return self.most;
  return friends.some((friend) => !friend.isGun) ? SPOTTING_RANGE + 3 : SPOTTING_RANGE;
}

export function goalsOf({ prey }: Field, { target }: Intent): Square[] {
  const named = prey.filter(({ unit }) => unit.id === target);
  return (named.length > 0 ? named : prey).map(({ at }) => at);
}

/** `attacks` is how many it would still have after moving. */
export function ratingFor(field: Field, marks: readonly Target[], intent: Intent, attacks: number): Rating {
  const { battle, self, enemies } = field;
  const near = marks.filter(({ enemy }) => distance(battle, self.at, enemy.at) <= self.most + self.move);
  const gain: Rating = (at) => (attacks > 0 && !self.isGun ? attacks * bestGainAt(field, near, at) : 0);
  const crowding = crowdingFor(field);
  const isWaiting = waitsForEnemy(field);
  const danger = dangerTo(field, isWaiting);
  const own: Rating = (at) => gain(at) - danger(at) - crowding(at);

  if (Array.isArray(intent.at)) {
    const stepsToGoal = stepsTowards(field, [intent.at]);
    return (at) => own(at) - STEP_TO_GOAL * stepsToGoal(at);
  }
  if (intent.stance === "fallBack") {
    const threats = enemies.map(({ at }) => at);
    const stepsToEnemy = stepsTowards(field, threats);
    return (at) => own(at) + STEP_TO_GOAL * stepsToEnemy(at);
  }
  const stepsToPrey = stepsTowards(field, goalsOf(field, intent));
  const standOff = standOffOf(field);
  const stepWeight = isWaiting ? STEP_WAITING : STEP_ADVANCING;
  return (at) => own(at) - stepWeight * Math.max(0, stepsToPrey(at) - standOff);
}
