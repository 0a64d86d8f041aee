import { areHostile } from "../../../engine/battle";
import type { Intent } from "../../../engine/npc-orders";
import type { GroundCommand } from "../commands";
import { chanceOf, COVER_BONUS } from "../commands/attack";
import { distance, HEADING_OFFSETS, headingTo, isCover, isOnBoard, isSameSquare, keyOf, stepFrom } from "../grid";
import { consentProblem, isStanding, SPOTTING_RANGE } from "../presence";
import { hasMark, type GroundBattle, type Placed, type Square } from "../state";
import { angleBetween, attackOf, BASE_DC, dcOf, hasTrait, isAir, isCapital, moveOf, typeOf } from "../stats";

/** A unit's figures, worked out once for the hundreds of squares that are weighed. */
interface Fighter {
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
  readonly isCovered: boolean;
}

interface Target {
  readonly enemy: Fighter;
  /** The value of one hit: how much of the enemy's firepower it removes. */
  readonly worth: number;
}

type Friend = Pick<Fighter, "at" | "isGun" | "isAir">;

/** What one unit knows of the fight. It holds no hidden enemy. */
export interface Field {
  readonly battle: GroundBattle;
  readonly intent: Intent;
  readonly self: Fighter;
  readonly friends: readonly Friend[];
  readonly enemies: readonly Fighter[];
  /** The enemies that the consent rules allow it to attack. */
  readonly prey: readonly Target[];
  /** Those of them that a move could bring within range. */
  readonly near: readonly Target[];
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
    isCovered: !flies && isCover(battle, unit.at),
  };
}

const NAMED_TARGET = 10;
/** Firepower weights: artillery reaches everywhere, and heavy weapons cannot fire in a turn in which they walk. */
const [GUN, HEAVY_WEAPONS] = [1.5, 0.8];

function firepowerOf({ attacks, bonus, isGun, isHeavy }: Fighter): number {
  return Math.max(0.1, attacks) * chanceOf(bonus, BASE_DC) * (isGun ? GUN : 1) * (isHeavy ? HEAVY_WEAPONS : 1);
}

export function surveyFor(battle: GroundBattle, unit: Placed, intent: Intent): Field {
  const [friends, enemies]: [Friend[], Fighter[]] = [[], []];
  for (const other of battle.units) {
    if (other === unit || !isStanding(other)) continue;
    const { at } = other;
    if (!areHostile(unit, other))
      friends.push({ at, isGun: hasTrait(battle, other, "artillery"), isAir: isAir(battle, other) });
    else if (!other.hidden) enemies.push(fighterOf(battle, other));
  }
  const self = fighterOf(battle, unit);
  const worthOf = (enemy: Fighter): number =>
    (firepowerOf(enemy) / enemy.unit.hp) * (enemy.unit.id === intent.target ? NAMED_TARGET : 1);
  const prey = enemies
    .filter((enemy) => !consentProblem(unit, enemy.unit))
    .map((enemy) => ({ enemy, worth: worthOf(enemy) }));
  const near = prey.filter(({ enemy }) => distance(battle, self.at, enemy.at) <= self.most + self.move);
  return { battle, intent, self, friends, enemies, prey, near };
}

/** On a larger board, units steer by the straight line. */
const MAX_SQUARES = 40_000;

function flood(battle: GroundBattle, barred: readonly Square[], goals: readonly Square[]): Int32Array {
  const { width, height } = battle.board;
  const steps = new Int32Array(width * height).fill(-1);
  for (const at of barred) if (isOnBoard(battle, at)) steps[keyOf(battle, at)] = width * height;
  let frontier = goals.filter((at) => isOnBoard(battle, at));
  for (const at of frontier) steps[keyOf(battle, at)] = 0;
  for (let taken = 1; frontier.length > 0; taken++) {
    const next: Square[] = [];
    for (const from of frontier) {
      for (let heading = 0; heading < HEADING_OFFSETS.length; heading += battle.options.diagonals) {
        const at = stepFrom(from, heading);
        if (!isOnBoard(battle, at) || steps[keyOf(battle, at)] !== -1) continue;
        steps[keyOf(battle, at)] = taken;
        next.push(at);
      }
    }
    frontier = next;
  }
  return steps;
}

/** From a square, the steps to the nearest goal, round whatever is blocked. */
function stepsTowards({ battle, self }: Field, goals: readonly Square[]): (from: Square) => number {
  const { board, obstacles } = battle;
  const straight = (from: Square): number => {
    let least = Infinity;
    for (const goal of goals) least = Math.min(least, distance(battle, from, goal));
    return goals.length > 0 ? least : 0;
  };
  const barred = [...board.blocked, ...obstacles.map(({ at }) => at)];
  if (self.isAir || barred.length === 0 || board.width * board.height > MAX_SQUARES) return straight;
  const steps = flood(battle, barred, goals);
  return (from) => {
    const taken = steps[keyOf(battle, from)] ?? -1;
    return taken < 0 ? straight(from) : taken;
  };
}

// What a unit would gain by attacking from a square.

const gainFrom = ({ bonus }: Fighter, { enemy, worth }: Target, range: number): number =>
  worth * chanceOf(bonus, enemy.dc + (enemy.isCovered && range > 0 ? COVER_BONUS : 0));

/** The most that one attack would gain from a square within its move. */
export function bestGainAt({ battle, self, near }: Field, from: Square): number {
  let best = 0;
  for (const target of near) {
    const range = distance(battle, from, target.enemy.at);
    if (range >= self.least && range <= self.most) best = Math.max(best, gainFrom(self, target, range));
  }
  return best;
}

/** The squares with prey and no friend in them, the best first. The rules say which are spotted. */
function* shellings({ battle, self, friends, prey }: Field): Generator<GroundCommand> {
  const { id } = self.unit;
  const spotters = [self, ...friends];
  const gains = new Map<string, { at: Square; gain: number }>();
  for (const { enemy, worth } of prey) {
    const { at } = enemy;
    if (enemy.isAir || !spotters.some((each) => distance(battle, each.at, at) <= SPOTTING_RANGE)) continue;
    if (spotters.some((each) => !each.isAir && isSameSquare(each.at, at))) continue;
    const gain = worth * chanceOf(self.bonus, enemy.dc) + (gains.get(String(at))?.gain ?? 0);
    gains.set(String(at), { at, gain });
  }
  for (const { at } of [...gains.values()].sort((a, b) => b.gain - a.gain))
    yield { type: "attack", unit: id, square: at };
  for (const { enemy } of prey)
    if (isCapital(battle, enemy.unit)) yield { type: "attack", unit: id, targets: [enemy.unit.id] };
}

/** One attack at a time, so that none is wasted on an enemy that the last has felled. */
export function* attacksOf(field: Field): Generator<GroundCommand> {
  const { battle, self, near } = field;
  if (self.isGun) return yield* shellings(field);
  const shots = near.flatMap((target) => {
    const range = distance(battle, self.at, target.enemy.at);
    // In their own square, heavy weapons have one attack for the whole turn.
    const share = self.isHeavy && range === 0 ? 0.5 : 1;
    return range < self.least || range > self.most ? [] : [{ target, gain: share * gainFrom(self, target, range) }];
  });
  for (const { target } of shots.sort((a, b) => b.gain - a.gain))
    yield { type: "attack", unit: self.unit.id, targets: [target.enemy.unit.id] };
}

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

export function goalsOf({ prey, intent }: Field): Square[] {
  const named = prey.filter(({ enemy }) => enemy.unit.id === intent.target);
  return (named.length > 0 ? named : prey).map(({ enemy }) => enemy.at);
}

/** `attacks` is how many it would still have after moving. */
export function ratingFor(field: Field, attacks: number): Rating {
  const { intent, self, enemies } = field;
  const gain: Rating = (at) => (attacks > 0 && !self.isGun ? attacks * bestGainAt(field, at) : 0);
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
  const stepsToPrey = stepsTowards(field, goalsOf(field));
  const standOff = standOffOf(field);
  const stepWeight = isWaiting ? STEP_WAITING : STEP_ADVANCING;
  return (at) => own(at) - stepWeight * Math.max(0, stepsToPrey(at) - standOff);
}
