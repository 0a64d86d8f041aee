import { memoize } from "../../../engine/memoize";
import type { Intent } from "../../../engine/npc-orders";
import type { GroundCommand } from "../commands";
import { chanceOf, COVER_BONUS } from "../commands/attack";
import { HEADING_OFFSETS, headingTo, isCover, keyOf, span } from "../grid";
import { consentProblem, indexOfUnits, isStanding, SPOTTING_RANGE } from "../presence";
import { hasMark, type GroundBattle, type Placed, type Square } from "../state";
import { angleBetween, attackOf, BASE_DC, dcOf, isAir, isCapital, moveOf, typeOf } from "../stats";

/** A square, in the form that is quickest to read. */
interface Point {
  readonly x: number;
  readonly y: number;
}

/** A unit's figures, worked out once for as long as the unit does not change. */
interface Fighter {
  readonly unit: Placed;
  readonly at: Point;
  readonly bonus: number;
  readonly dc: number;
  readonly move: number;
  readonly least: number;
  readonly most: number;
  /** How far off it can hurt in its next turn. Heavy weapons cannot walk and fire. */
  readonly threatRange: number;
  readonly attacks: number;
  readonly isHeavy: boolean;
  readonly isGun: boolean;
  readonly isAir: boolean;
  readonly isCovered: boolean;
}

/** An enemy, with what one attack on it would gain from its own square and from any other. */
interface Target {
  readonly at: Point;
  readonly id: string;
  readonly closeGain: number;
  readonly gain: number;
}

/** What one unit knows of the fight. It holds no hidden enemy. */
export interface Field {
  readonly battle: GroundBattle;
  readonly diagonals: number;
  readonly intent: Intent;
  readonly self: Fighter;
  /** The unit itself is among them. */
  readonly friends: readonly Fighter[];
  readonly enemies: readonly Fighter[];
  /** The enemies that the consent rules allow it to attack. */
  readonly prey: readonly Fighter[];
  /** Those of them that a move could bring within range. Artillery aims at squares instead. */
  readonly near: readonly Target[];
}

const gap = (diagonals: number, a: Point, b: Point): number => span(diagonals, a.x - b.x, a.y - b.y);
export const pointAt = (at: Square): Point => ({ x: at[0], y: at[1] });

function fighterOf(battle: GroundBattle, unit: Placed): Fighter {
  const { range, attacks, traits } = typeOf(battle, unit);
  const flies = isAir(battle, unit);
  const move = moveOf(battle, unit);
  const isHeavy = traits.includes("heavyWeapons");
  return {
    unit,
    at: pointAt(unit.at),
    bonus: attackOf(battle, unit),
    dc: dcOf(battle, unit),
    move,
    least: range[0],
    most: range[1],
    threatRange: range[1] + (isHeavy ? 0 : move),
    attacks,
    isHeavy,
    isGun: traits.includes("artillery"),
    isAir: flies,
    isCovered: !flies && isCover(battle, unit.at),
  };
}

interface Roster {
  readonly fighters: (Fighter | undefined)[];
  /** By side: its own units, and the enemies that it can see. */
  readonly camps: Map<string, Pick<Field, "friends" | "enemies">>;
}

const rosterOf = indexOfUnits<Roster>(
  () => ({ fighters: [], camps: new Map() }),
  ({ fighters, camps }, battle, place) => {
    const [known, unit] = [fighters[place], battle.units[place]];
    const fighter = unit && isStanding(unit) ? fighterOf(battle, unit) : undefined;
    // A unit that stays in the same lists is changed in place, so that they need not be made again.
    if (known && fighter && known.unit.side === unit?.side && known.unit.hidden === unit.hidden)
      Object.assign(known, fighter);
    else {
      fighters[place] = fighter;
      camps.clear();
    }
  },
);

function campOf(battle: GroundBattle, side: string): Pick<Field, "friends" | "enemies"> {
  const { fighters, camps } = rosterOf(battle);
  const camp = camps.get(side) ?? {
    friends: fighters.filter((each): each is Fighter => each?.unit.side === side),
    enemies: fighters.filter((each): each is Fighter => !!each && each.unit.side !== side && !each.unit.hidden),
  };
  camps.set(side, camp);
  return camp;
}

const NAMED_TARGET = 10;
/** Firepower weights: artillery reaches everywhere, and heavy weapons cannot fire in a turn in which they walk. */
const [GUN, HEAVY_WEAPONS] = [1.5, 0.8];

function firepowerOf({ attacks, bonus, isGun, isHeavy }: Fighter): number {
  return Math.max(0.1, attacks) * chanceOf(bonus, BASE_DC) * (isGun ? GUN : 1) * (isHeavy ? HEAVY_WEAPONS : 1);
}

/** The value of one hit: how much of the enemy's firepower it removes. */
const worthOf = (enemy: Fighter, { target }: Intent): number =>
  (firepowerOf(enemy) / enemy.unit.hp) * (enemy.unit.id === target ? NAMED_TARGET : 1);

export function surveyFor(battle: GroundBattle, unit: Placed, intent: Intent): Field {
  const { diagonals } = battle.options;
  const self = fighterOf(battle, unit);
  const { friends, enemies } = campOf(battle, unit.side);
  const prey = unit.player ? enemies.filter((enemy) => !consentProblem(unit, enemy.unit)) : enemies;
  const near: Target[] = [];
  for (const enemy of self.isGun ? [] : prey) {
    if (gap(diagonals, self.at, enemy.at) > self.most + self.move) continue;
    const worth = worthOf(enemy, intent);
    const gain = worth * chanceOf(self.bonus, enemy.dc + (enemy.isCovered ? COVER_BONUS : 0));
    near.push({ at: enemy.at, id: enemy.unit.id, gain, closeGain: worth * chanceOf(self.bonus, enemy.dc) });
  }
  return { battle, diagonals, intent, self, friends, enemies, prey, near };
}

/** The best first, and of equals the earliest. Mostly only the first is wanted, so the rest are sorted on demand. */
export function* bestFirst<Item>(
  items: readonly Item[],
  rate: (item: Item) => number,
  floor: number = -Infinity,
): Generator<Item> {
  const ratings = items.map(rate);
  const best = ratings.reduce((most, rating) => Math.max(most, rating), floor);
  if (best === floor) return;
  yield items[ratings.indexOf(best)] as Item;
  const rated = items
    .map((item, index) => ({ item, rating: ratings[index] ?? floor }))
    .filter(({ rating }) => rating > floor);
  for (const { item } of rated.sort((a, b) => b.rating - a.rating).slice(1)) yield item;
}

/** On a larger board, units steer by the straight line. */
const MAX_SQUARES = 40_000;
/** The detour, in steps, that the first search for a way allows. If that finds none, the whole board is searched. */
const USUAL_DETOUR = 2;

const [UNREACHED, BARRED] = [-1, -2];

/** The board as a row of cells, with a barred border so that no step can leave it. */
const mazeOf = memoize(({ width, height, blocked }: GroundBattle["board"], obstacles: GroundBattle["obstacles"]) => {
  const stride = width + 2;
  const cellOf = ({ x, y }: Point): number =>
    x >= 0 && x < width && y >= 0 && y < height ? (y + 1) * stride + x + 1 : 0;
  const cells = new Int32Array(stride * (height + 2)).fill(BARRED);
  for (let y = 0; y < height; y++) cells.fill(UNREACHED, cellOf({ x: 0, y }), cellOf({ x: 0, y }) + width);
  for (const at of [...blocked, ...obstacles.map(({ at }) => at)]) cells[cellOf(pointAt(at))] = BARRED;
  return { stride, cells, cellOf, offsets: HEADING_OFFSETS.map(([x, y]) => y * stride + x) };
});

/** The steps from a square to the nearest goal, or Infinity if they and its distance from the unit come to over `limit`. */
function flood({ battle, diagonals, self }: Field, goals: readonly Point[], limit: number): Rating {
  const { board, obstacles } = battle;
  const { stride, cells, cellOf, offsets } = mazeOf(board, obstacles);
  const steps = cells.slice();
  const reached = goals.map(cellOf).filter((cell) => cell > 0 && Number.isInteger(cell));
  for (const cell of reached) steps[cell] = 0;
  for (const from of reached) {
    const taken = steps[from] ?? 0;
    if (taken + span(diagonals, (from % stride) - 1 - self.at.x, Math.floor(from / stride) - 1 - self.at.y) > limit)
      continue;
    for (let heading = 0; heading < offsets.length; heading += diagonals) {
      const cell = from + (offsets[heading] ?? 0);
      if (steps[cell] !== UNREACHED) continue;
      steps[cell] = taken + 1;
      reached.push(cell);
    }
  }
  return (at) => {
    const taken = steps[cellOf(at)] ?? UNREACHED;
    if (taken === BARRED) return board.width * board.height;
    return taken === UNREACHED || taken + gap(diagonals, self.at, at) > limit ? Infinity : taken;
  };
}

function leastGap(diagonals: number, from: Point, goals: readonly Point[]): number {
  let least = goals[0] ? gap(diagonals, from, goals[0]) : 0;
  for (const goal of goals) least = Math.min(least, gap(diagonals, from, goal));
  return least;
}

/** From a square within `radius` of the unit, the steps to the nearest goal, round whatever is blocked. */
function stepsTowards(field: Field, goals: readonly Point[], radius: number): Rating {
  const { battle, diagonals, self } = field;
  const { board, obstacles } = battle;
  // No goal that is further off can be the nearest to such a square.
  const limit = leastGap(diagonals, self.at, goals) + 2 * radius;
  const nearby = goals.filter((goal) => gap(diagonals, self.at, goal) <= limit + USUAL_DETOUR);
  const straight: Rating = (from) => leastGap(diagonals, from, nearby);
  const isOpen = board.blocked.length + obstacles.length === 0;
  if (self.isAir || isOpen || board.width * board.height > MAX_SQUARES) return straight;
  const local = flood(field, nearby, limit + USUAL_DETOUR);
  let whole: Rating | undefined;
  return (from) => {
    let taken = local(from);
    if (taken === Infinity) taken = (whole ??= flood(field, goals, Infinity))(from);
    return taken === Infinity ? straight(from) : taken;
  };
}

// What a unit would gain by attacking from a square.

/** The most that one attack would gain from a square within its move. */
export function bestGainAt({ diagonals, self, near }: Field, from: Point): number {
  let best = 0;
  for (const target of near) {
    const range = gap(diagonals, from, target.at);
    if (range >= self.least && range <= self.most) best = Math.max(best, range > 0 ? target.gain : target.closeGain);
  }
  return best;
}

/** The squares with prey and no friend in them, the best first. The rules say which are spotted. */
function* shellings({ battle, diagonals, intent, self, friends, prey }: Field): Generator<GroundCommand> {
  const { id } = self.unit;
  const gains = new Map<number, { enemy: Fighter; gain: number }>();
  for (const enemy of prey) {
    const key = keyOf(battle, enemy.unit.at);
    const gain = worthOf(enemy, intent) * chanceOf(self.bonus, enemy.dc) + (gains.get(key)?.gain ?? 0);
    if (!enemy.isAir) gains.set(key, { enemy, gain });
  }
  for (const { enemy } of bestFirst([...gains.values()], ({ gain }) => gain)) {
    if (!friends.some((each) => gap(diagonals, each.at, enemy.at) <= SPOTTING_RANGE)) continue;
    if (friends.some((each) => !each.isAir && gap(diagonals, each.at, enemy.at) === 0)) continue;
    yield { type: "attack", unit: id, square: enemy.unit.at };
  }
  for (const { unit } of prey) if (isCapital(battle, unit)) yield { type: "attack", unit: id, targets: [unit.id] };
}

/** One attack at a time, so that none is wasted on an enemy that the last has felled. */
export function* attacksOf(field: Field): Generator<GroundCommand> {
  const { diagonals, self, near } = field;
  if (self.isGun) return yield* shellings(field);
  const gainOn = (target: Target): number => {
    const range = gap(diagonals, self.at, target.at);
    if (range < self.least || range > self.most) return -Infinity;
    // In their own square, heavy weapons have one attack for the whole turn.
    return range > 0 ? target.gain : (self.isHeavy ? 0.5 : 1) * target.closeGain;
  };
  for (const { id } of bestFirst(near, gainOn)) yield { type: "attack", unit: self.unit.id, targets: [id] };
}

// Scores each square as the end of a move. The benchmark's mirror match shows the effect of changing a weight.

type Rating = (at: Point) => number;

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

/** Whether the unit waits for approaching enemies, so as to fire first. If they hang back, it advances. */
function waitsForEnemy({ battle, self, enemies }: Field): boolean {
  const isComing = ({ unit }: Fighter): boolean =>
    hasMark(unit, "walked") && angleBetween(unit.heading ?? 0, headingTo(unit.at, self.unit.at)) <= 1;
  if (battle.round <= EARLY_ROUNDS) return battle.round === 1 || enemies.some(({ unit }) => hasMark(unit, "walked"));
  return battle.round <= LAST_ROUND_OF_WAITING && enemies.filter(isComing).length * 2 > enemies.length;
}

/** What the unit stands to lose in a square. An enemy that has nobody else to shoot at counts for most. */
function dangerTo(field: Field, isWaiting: boolean): Rating {
  const { battle, diagonals, self, friends, enemies } = field;
  const stake = firepowerOf(self) / self.unit.hp;
  const threats = enemies
    .filter((enemy) => !enemy.isGun && gap(diagonals, self.at, enemy.at) <= enemy.threatRange + self.move)
    .map((enemy) => {
      const isShared =
        !isWaiting ||
        friends.some(({ at, unit }) => gap(diagonals, at, enemy.at) <= enemy.threatRange && unit !== self.unit);
      const weight = stake * enemy.attacks * (isShared ? SHARED_FIRE : FIRST_STRIKE);
      const inCover = weight * chanceOf(enemy.bonus, self.dc + COVER_BONUS);
      return { post: enemy.at, reach: enemy.threatRange, inCover, inOpen: weight * chanceOf(enemy.bonus, self.dc) };
    });
  const mayHide = !self.isAir && threats.length > 0 && !!battle.board.cover;
  return (at) => {
    const isCovered = mayHide && isCover(battle, [at.x, at.y]);
    let danger = 0;
    for (const { post, reach, inCover, inOpen } of threats) {
      const range = gap(diagonals, at, post);
      const nearness = reach - range;
      // The nearer it stands, the likelier it is to be the one that is shot.
      if (nearness >= 0) danger += (isCovered ? inCover : inOpen) * (1 + PER_SQUARE_NEARER * nearness);
      if (range === 0) danger += stake * IN_MELEE;
    }
    return danger;
  };
}

/** Penalises sharing a square with a friend when the enemy has artillery, since one shell hits both. */
function crowdingFor({ diagonals, self, friends, enemies }: Field, radius: number): Rating {
  if (!enemies.some(({ isGun }) => isGun)) return () => 0;
  const nearby = friends.filter(({ at, unit }) => gap(diagonals, self.at, at) <= radius && unit !== self.unit);
  return (at) => (nearby.some((friend) => friend.at.x === at.x && friend.at.y === at.y) ? CROWDED : 0);
}

/** The distance from the nearest enemy at which it does best. */
function standOffOf({ self, friends }: Field): number {
  if (!self.isGun) return self.most;
  return friends.some((friend) => !friend.isGun) ? SPOTTING_RANGE + 3 : SPOTTING_RANGE;
}

export function goalsOf({ prey, intent: { target } }: Field): readonly Fighter[] {
  const named = target === undefined ? undefined : prey.find(({ unit }) => unit.id === target);
  return named ? [named] : prey;
}

/** Scores each step that is left to where the unit wants to be. */
function progressFor(field: Field, radius: number, isWaiting: boolean): Rating {
  const { intent, enemies } = field;
  if (Array.isArray(intent.at)) {
    const stepsToGoal = stepsTowards(field, [pointAt(intent.at)], radius);
    return (at) => -STEP_TO_GOAL * stepsToGoal(at);
  }
  if (intent.stance === "fallBack") {
    const stepsToEnemy = stepsTowards(
      field,
      enemies.map(({ at }) => at),
      radius,
    );
    return (at) => STEP_TO_GOAL * stepsToEnemy(at);
  }
  const stepsToPrey = stepsTowards(
    field,
    goalsOf(field).map(({ at }) => at),
    radius,
  );
  const standOff = standOffOf(field);
  const stepWeight = isWaiting ? STEP_WAITING : STEP_ADVANCING;
  return (at) => -stepWeight * Math.max(0, stepsToPrey(at) - standOff);
}

/** Rates the squares within `radius` of the unit. `attacks` is how many it would still have after moving. */
export function ratingFor(field: Field, attacks: number, radius: number): (at: Square) => number {
  const isWaiting = waitsForEnemy(field);
  const crowding = crowdingFor(field, radius);
  const danger = dangerTo(field, isWaiting);
  const progress = progressFor(field, radius, isWaiting);
  return (square) => {
    const at = pointAt(square);
    return (attacks > 0 ? attacks * bestGainAt(field, at) : 0) - danger(at) - crowding(at) + progress(at);
  };
}
