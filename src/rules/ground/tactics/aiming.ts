import { idsOf } from "../../../engine/battle";
import type { Intent } from "../../../engine/intent";
import type { GroundCommand } from "../commands";
import { distance, isSameSquare } from "../grid";
import { SPOTTING_RANGE } from "../spotting";
import type { Square } from "../state";
import { BASE_DC } from "../stats";
import { chanceOf, COVER_BONUS } from "../strike";
import type { Field, Fighter } from "./field";

// What a unit would gain by attacking from a square.

export interface Mark {
  readonly enemy: Fighter;
  /** The value of one hit: how much of the enemy's firepower it removes. */
  readonly worth: number;
}

const NAMED_TARGET = 10;
/** Firepower weights: artillery reaches everywhere, and heavy weapons cannot fire in a turn in which they walk. */
const [GUN, HEAVY_WEAPONS] = [1.5, 0.8];

export function firepowerOf({ attacks, bonus, isGun, isHeavy }: Fighter): number {
  return Math.max(0.1, attacks) * chanceOf(bonus, BASE_DC) * (isGun ? GUN : 1) * (isHeavy ? HEAVY_WEAPONS : 1);
}

export function marksFor({ prey }: Field, { target }: Intent): Mark[] {
  return prey.map((enemy) => ({
    enemy,
    worth: (firepowerOf(enemy) / enemy.unit.hp) * (enemy.unit.id === target ? NAMED_TARGET : 1),
  }));
}

const gainFrom = ({ bonus }: Fighter, { enemy, worth }: Mark, range: number): number =>
  worth * chanceOf(bonus, enemy.dc + (enemy.isCovered && range > 0 ? COVER_BONUS : 0));

/** The most that one attack from there would gain. */
export function bestGainAt({ battle, self }: Field, marks: readonly Mark[], from: Square): number {
  let best = 0;
  for (const mark of marks) {
    const range = distance(battle, from, mark.enemy.at);
    if (range >= self.least && range <= self.most) best = Math.max(best, gainFrom(self, mark, range));
  }
  return best;
}

/** The squares with prey and no friend in them, the best first. The rules say which are spotted. */
function* shellings({ battle, self, friends }: Field, marks: readonly Mark[]): Generator<GroundCommand> {
  const { id } = self.unit;
  const spotters = [self, ...friends];
  const gains = new Map<string, { at: Square; gain: number }>();
  for (const { enemy, worth } of marks) {
    const { at } = enemy;
    if (enemy.isAir || !spotters.some((each) => distance(battle, each.at, at) <= SPOTTING_RANGE)) continue;
    if (spotters.some((each) => !each.isAir && isSameSquare(each.at, at))) continue;
    const gain = worth * chanceOf(self.bonus, enemy.dc) + (gains.get(String(at))?.gain ?? 0);
    gains.set(String(at), { at, gain });
  }
  for (const { at } of [...gains.values()].sort((a, b) => b.gain - a.gain))
    yield { type: "attack", unit: id, square: at };
  const ships = marks.filter(({ enemy }) => enemy.isCapital).map(({ enemy }) => enemy.unit);
  for (const target of idsOf(ships)) yield { type: "attack", unit: id, targets: [target] };
}

/** One attack at a time, so that none is wasted on an enemy that the last has felled. */
export function* attacksOf(field: Field, marks: readonly Mark[]): Generator<GroundCommand> {
  const { battle, self } = field;
  if (self.isGun) return yield* shellings(field, marks);
  const shots = marks.flatMap((mark) => {
    const range = distance(battle, self.at, mark.enemy.at);
    // In their own square, heavy weapons have one attack for the whole turn.
    const share = self.isHeavy && range === 0 ? 0.5 : 1;
    return range < self.least || range > self.most ? [] : [{ mark, gain: share * gainFrom(self, mark, range) }];
  });
  for (const { mark } of shots.sort((a, b) => b.gain - a.gain))
    yield { type: "attack", unit: self.unit.id, targets: [mark.enemy.unit.id] };
}
