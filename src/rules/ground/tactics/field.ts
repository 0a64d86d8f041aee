import { areHostile } from "../../../engine/battle";
import type { Intent } from "../../../engine/npc-orders";
import type { GroundCommand } from "../commands";
import { chanceOf, COVER_BONUS } from "../commands/attack";
import { distance, HEADING_OFFSETS, isCover, isOnBoard, isSameSquare, keyOf, stepFrom } from "../grid";
import { consentProblem, isStanding, SPOTTING_RANGE } from "../presence";
import type { GroundBattle, Placed, Square } from "../state";
import { attackOf, BASE_DC, dcOf, hasTrait, isAir, isCapital, isInfantry, moveOf, typeOf } from "../stats";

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

type Friend = Pick<Fighter, "at" | "isGun" | "isAir">;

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
    const { at } = other;
    if (!areHostile(unit, other))
      friends.push({ at, isGun: hasTrait(battle, other, "artillery"), isAir: isAir(battle, other) });
    else if (!other.hidden) enemies.push(fighterOf(battle, other));
  }
  const prey = enemies.filter((enemy) => !consentProblem(unit, enemy.unit));
  return { battle, self: fighterOf(battle, unit), friends, enemies, prey };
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
export function stepsTowards({ battle, self }: Field, goals: readonly Square[]): (from: Square) => number {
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

export interface Target {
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

export function targetsFor({ prey }: Field, { target }: Intent): Target[] {
  return prey.map((enemy) => ({
    enemy,
    worth: (firepowerOf(enemy) / enemy.unit.hp) * (enemy.unit.id === target ? NAMED_TARGET : 1),
  }));
}

const gainFrom = ({ bonus }: Fighter, { enemy, worth }: Target, range: number): number =>
  worth * chanceOf(bonus, enemy.dc + (enemy.isCovered && range > 0 ? COVER_BONUS : 0));

/** The most that one attack from there would gain. */
export function bestGainAt({ battle, self }: Field, marks: readonly Target[], from: Square): number {
  let best = 0;
  for (const mark of marks) {
    const range = distance(battle, from, mark.enemy.at);
    if (range >= self.least && range <= self.most) best = Math.max(best, gainFrom(self, mark, range));
  }
  return best;
}

/** The squares with prey and no friend in them, the best first. The rules say which are spotted. */
function* shellings({ battle, self, friends }: Field, marks: readonly Target[]): Generator<GroundCommand> {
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
  for (const { enemy } of marks) if (enemy.isCapital) yield { type: "attack", unit: id, targets: [enemy.unit.id] };
}

/** One attack at a time, so that none is wasted on an enemy that the last has felled. */
export function* attacksOf(field: Field, marks: readonly Target[]): Generator<GroundCommand> {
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
