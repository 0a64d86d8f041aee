import { isAtArmsLength } from "../../engine/attacks";
import { areHostile, isActive, takesTurns } from "../../engine/battle";
import { isSeated } from "../../engine/command";
import { areAtOneHeight } from "../../engine/flight";
import type { Intent } from "../../engine/npc-orders";
import { judge } from "../../engine/referee";
import type { RuleSet } from "../../engine/rule-set";
import { bestAttack, enemiesOf, isLastAction, mayAttack } from "../../engine/targeting";
import { isHazard, terrainAt } from "../../engine/terrain";
import { idsIn } from "../../engine/vocabulary";
import { AWAY, type Board } from "./board";
import type { GridlessCommand } from "./commands";
import { FAR, OPEN, placesOf, ringPlace, RouteSearch, SECTORS } from "./places";
import { meansOf, placesWith, singleStepsOf } from "./position";
import { areClose, fixedRangesOf, isEngaged } from "./range";
import { gridlessMove, type GridlessBattle, type GridlessUnit, type SeatedUnit } from "./state";

/** Places with no way there and back may strand a side, so they rank as less than a step apart. */
const UNLINKED = 0.5;

/** The circles' centre is the party's by the rules. Close to a landmark, a whole side would be one huddle. */
function candidatesOn(board: Board): string[] {
  if (board.method === "zones") return board.zones.map(({ id }) => id);
  if (board.method === "circles") return Array.from({ length: SECTORS }, (_, sector) => ringPlace(FAR, sector));
  const near = board.landmarks.map(({ id }) => `near:${id}`);
  return near.length < 2 ? [OPEN, ...near] : near;
}

/** The last of the items that score highest. */
function bestOf<Item>(items: readonly Item[], score: (item: Item) => number): Item | undefined {
  const scores = items.map(score);
  return items[scores.lastIndexOf(scores.reduce((a, b) => Math.max(a, b), 0))];
}

/**
 * Where each side starts. The party and its first rival get the two places that are farthest apart on foot, or the
 * first and the last if none are linked. Each further side gets the place farthest from those that are taken.
 */
export function startingPlaces(battle: GridlessBattle): Map<string, string | undefined> {
  const all = candidatesOn(battle.board);
  const safe = all.filter((at) => !terrainAt(battle, { at })?.hazard);
  const places = safe.length < 2 ? all : safe;
  const searches = new Map(places.map((at) => [at, new RouteSearch(placesOf(battle.board), at, { by: "feet" })]));
  const apart = (a: string, b: string): number => {
    const [there, back] = [searches.get(a)?.to(b), searches.get(b)?.to(a)];
    return there && back ? Math.max(there.steps, back.steps) : UNLINKED;
  };
  const pairs = places.flatMap((b, index) =>
    places
      .slice(0, index)
      .reverse()
      .map((a) => [a, b] as const),
  );
  const taken = [...(bestOf(pairs, ([a, b]) => apart(a, b)) ?? places)];

  const fighters = battle.units.filter(takesTurns);
  const sides = [...new Set(["allies", "enemies", ...fighters.map(({ side }) => side).sort()])].filter((side) =>
    fighters.some((unit) => unit.side === side),
  );
  // A unit that the GM has already put at one end claims it for its side.
  if (fighters.some(({ side, at, preset }) => (at ?? preset) === taken[side === sides[0] ? 1 : 0])) taken.reverse();
  while (taken.length < Math.min(sides.length, places.length))
    taken.push(bestOf(places, (at) => Math.min(...taken.map((other) => apart(other, at)))) ?? "");
  return new Map(sides.map((side, index) => [side, taken[index % taken.length]]));
}

/** The unit whose move is being chosen, and where it would be judged. */
interface Mover {
  readonly rules: RuleSet<GridlessBattle>;
  readonly battle: GridlessBattle;
  readonly unit: SeatedUnit;
}

/** Scores a place. Lower is better. */
type Rating = (place: string) => number;

const UNREACHABLE = 1000;
/** The longest detour that a unit makes to keep out of one hazard. */
const HAZARD_STEPS = 4;
/** The Moves that it takes to take off and to land again. */
const FLIGHT_STEPS = 2;

const byLowest = <Item>(items: readonly Item[], rate: (item: Item) => number): Item[] =>
  items
    .map((item) => ({ item, rating: rate(item) }))
    .sort((a, b) => a.rating - b.rating)
    .map(({ item }) => item);

/** From a place, the steps to the nearest of these. A barrier counts as one more, and a hazard as `hazardSteps`. */
function stepsToAny(
  battle: GridlessBattle,
  unit: GridlessUnit,
  goals: readonly (string | null)[],
  hazardSteps: number = HAZARD_STEPS,
): Rating {
  const distinct = [...new Set(goals)].filter((goal) => goal !== null);
  const [difficult, hazardous] = [placesWith("difficult", battle, unit), placesWith("hazard", battle, unit)];
  const traveller = { by: meansOf(unit), difficult, hazardous, hazardSteps };
  return (place) => {
    const search = new RouteSearch(placesOf(battle.board), place, traveller);
    const routes = distinct.flatMap((goal) => search.to(goal) ?? []);
    return Math.min(UNREACHABLE, ...routes.map(({ steps, barriers }) => steps + barriers));
  };
}

const whereAre = (units: readonly GridlessUnit[]): (string | null)[] => units.map(({ at }) => at);

/** Less than a step, so that it only decides between places that are otherwise alike. */
function discomfortIn(battle: GridlessBattle, unit: GridlessUnit, at: string): number {
  return (isHazard(battle, unit, at) ? 0.6 : 0) - (terrainAt(battle, { at })?.cover ? 0.3 : 0);
}

function seatsFor(battle: GridlessBattle, unit: GridlessUnit, intent: Intent): string[] {
  const enemies = whereAre(enemiesOf(battle, unit, intent));
  const friends = new Set(
    whereAre(battle.units.filter((other) => !areHostile(unit, other) && !other.object && isActive(other))),
  );
  const stepsToEnemy = stepsToAny(battle, unit, enemies, 0);
  const wanted = intent.stance === "advance" && intent.kinds.some(isAtArmsLength) ? 1 : 2;
  const rate: Rating = (at) =>
    at === intent.at
      ? -UNREACHABLE
      : Math.abs(stepsToEnemy(at) - wanted) +
        (enemies.includes(at) ? 2 : 0) +
        (isHazard(battle, unit, at) ? HAZARD_STEPS : discomfortIn(battle, unit, at)) -
        (friends.has(at) ? 0.2 : 0);
  return byLowest(
    [...placesOf(battle.board).keys()].filter((at) => at !== AWAY),
    rate,
  );
}

interface Way {
  readonly command: GridlessCommand;
  /** The actions that it takes, and a little more for each attack that it draws. */
  readonly burden: number;
  readonly steps: number;
  readonly hazards: number;
  readonly attackers: number;
}

type WayTo = Way & { readonly to: string };

/** What a move costs and risks. Empty if it is not legal. */
function wayOf({ rules, battle }: Mover, command: GridlessCommand): Way[] {
  const verdict = judge(rules, battle, command);
  if (!verdict.ok) return [];
  const [attackers, hazards] = [idsIn(verdict.provokes).length, idsIn(verdict.hazards).length];
  const burden = Number(verdict.actions ?? 0) + attackers / 4;
  return [{ command, burden, steps: Number(verdict.steps), hazards, attackers }];
}

const waysTo = (mover: Mover, type: "move" | "disengage", places: readonly string[]): WayTo[] =>
  places.flatMap((to) => wayOf(mover, { type, unit: mover.unit.id, to }).map((way) => ({ ...way, to })));

function waysOut(mover: Mover): WayTo[] {
  const elsewhere = [...placesOf(mover.battle.board).keys()].filter((to) => to !== mover.unit.at);
  return waysTo(mover, "move", elsewhere);
}

/** The legal moves to a place that is better by more than the hazards on the way, the best first. */
function movesBy(mover: Mover, rate: Rating): GridlessCommand[] {
  const { battle, unit } = mover;
  const here = rate(unit.at);
  const moves = waysOut(mover).flatMap(({ command, to, burden, hazards }) => {
    const rating = rate(to) + hazards * HAZARD_STEPS;
    return rating < here ? [{ command, rating: rating + discomfortIn(battle, unit, to) + burden / 10 }] : [];
  });
  return byLowest(moves, ({ rating }) => rating).map(({ command }) => command);
}

/** The ways out of a hazard that meet no other and draw one attack at most: the cheapest first, and then those nearest the enemy. */
function escapesOf(mover: Mover, enemies: readonly GridlessUnit[]): WayTo[] {
  const { battle, unit } = mover;
  if (!isHazard(battle, unit, unit.at)) return [];
  const stepsToEnemy = stepsToAny(battle, unit, whereAre(enemies));
  const exits = singleStepsOf(battle, unit).map(({ to }) => to);
  const safe = [...waysTo(mover, "disengage", exits), ...waysOut(mover)].filter(
    ({ to, hazards, attackers }) => to !== AWAY && hazards === 0 && attackers <= 1 && !isHazard(battle, unit, to),
  );
  return byLowest(safe, ({ to, burden }) => burden * UNREACHABLE + stepsToEnemy(to));
}

function* fallBack(mover: Mover, rate: Rating): Generator<GridlessCommand> {
  const { battle, unit } = mover;
  if (isEngaged(battle, unit)) {
    const exits = [...singleStepsOf(battle, unit).map(({ to }) => to), unit.at];
    for (const to of byLowest(exits, (at) => rate(at) + (isHazard(battle, unit, at) ? HAZARD_STEPS : 0)))
      yield { type: "disengage", unit: unit.id, to };
  } else yield* movesBy(mover, rate);
}

/** A flyer comes down only where one plain step on foot takes it to an enemy. */
function* flyTo(mover: Mover, goals: readonly (string | null)[]): Generator<GridlessCommand> {
  const { battle, unit } = mover;
  const walker = { ...unit, aloft: false };
  const isBeside = (at: string): boolean =>
    singleStepsOf(battle, { ...walker, at }).some(
      ({ to, barrier, exposes }) => goals.includes(to) && !barrier && !exposes,
    );
  const near = [...placesOf(battle.board).keys()].filter((at) => goals.includes(at) || isBeside(at));
  const safe = near.filter((at) => !isHazard(battle, walker, at));
  const landings = safe.length > 0 ? safe : near;
  if (landings.includes(unit.at)) return yield { type: "setAloft", unit: unit.id, aloft: false };
  const stepsToLanding = stepsToAny(battle, unit, landings);
  // The nearest landing will do, since a Move more for a better one would put off the attack.
  const ways = waysOut(mover).filter(({ to }) => stepsToLanding(to) < stepsToLanding(unit.at));
  yield* byLowest(ways, ({ to, steps }) => stepsToLanding(to) + steps / UNREACHABLE).map(({ command }) => command);
}

function* closeIn(mover: Mover, enemies: readonly GridlessUnit[], intent: Intent): Generator<GridlessCommand> {
  const { battle, unit } = mover;
  const { id } = unit;
  const fightsClose = intent.kinds.some(isAtArmsLength);
  const level = fightsClose ? enemies.filter((enemy) => areAtOneHeight(unit, enemy)) : [];
  const goals = whereAre(level.length > 0 ? level : enemies);
  const isAtOtherHeight = fightsClose && level.length === 0;
  if (isAtOtherHeight && unit.aloft) return yield* flyTo(mover, goals);

  const stepsToGoal = stepsToAny(battle, unit, goals);
  const here = stepsToGoal(unit.at);
  const isQuickerByAir =
    unit.flies && stepsToAny(battle, { ...unit, aloft: true }, goals)(unit.at) + FLIGHT_STEPS < here;
  if (isAtOtherHeight || isQuickerByAir) yield { type: "setAloft", unit: id, aloft: true };
  const closings = level
    .flatMap(({ id: closeTo }) => wayOf(mover, { type: "move", unit: id, closeTo }))
    .filter(({ steps, hazards }) => hazards === 0 || steps + hazards * HAZARD_STEPS <= here);
  yield* byLowest(closings, ({ burden, hazards }) => burden + hazards * HAZARD_STEPS).map(({ command }) => command);
  yield* movesBy(mover, stepsToGoal);
}

export function* gridlessTactics(
  battle: GridlessBattle,
  unit: GridlessUnit,
  intent: Intent,
  rules: RuleSet<GridlessBattle>,
): Generator<GridlessCommand> {
  const { id } = unit;
  if (!isSeated(unit))
    return yield* seatsFor(battle, unit, intent).map((at) => ({ type: "seat" as const, unit: id, at }));
  const waiting = gridlessMove.of(battle);
  if (waiting)
    return yield waiting.unit === id ? { type: "resume", unit: id } : { type: "react", unit: id, take: true };

  const mover = { rules, battle, unit };
  const fixed = fixedRangesOf(battle, unit);
  const enemies = enemiesOf(battle, unit, intent, (enemy) => fixed.get(enemy.id) ?? areClose(battle, unit, enemy));
  const attack = mayAttack(battle, unit, intent) ? bestAttack(rules, battle, unit, enemies, intent) : undefined;
  const { at, stance } = intent;
  const stepsToGoal = typeof at === "string" ? stepsToAny(battle, unit, [at]) : undefined;
  if (stance === "fallBack" && unit.at !== at) {
    const stepsToEnemy = stepsToAny(battle, unit, whereAre(enemies), 0);
    yield* fallBack(mover, stepsToGoal ?? ((place) => -stepsToEnemy(place)));
  } else if (stepsToGoal && !isEngaged(battle, unit)) {
    yield* movesBy(mover, stepsToGoal);
  }

  const named = enemies.filter((enemy) => enemy.id === intent.target);
  const prey = named.length > 0 ? named : enemies;
  const hasPrey = attack !== undefined && prey.some((enemy) => attack.command.targets.includes(enemy.id));
  const isHeld = isEngaged(battle, unit) || prey.some((enemy) => areClose(battle, unit, enemy));
  const isDone = unit.budget.attacked && !intent.weapons?.length;
  const isFree = stance === "advance" && at === undefined;
  const mayCloseIn = isFree && !isHeld && prey.length > 0 && !isDone;
  const [favourite = "ranged"] = intent.weapons ? intent.kinds : [];
  const isSecondBest = !!attack && isAtArmsLength(favourite) && !isAtArmsLength(attack.command.kind);
  // It takes a poor shot if moving first would use up the action that the attack needs.
  const waitsForBetter = !attack || ((attack.isExtreme || !hasPrey || isSecondBest) && unit.budget.freeMoves > 0);
  if (mayCloseIn && waitsForBetter) {
    for (const command of closeIn(mover, prey, intent))
      if (!attack || wayOf(mover, command).some(({ burden, hazards }) => burden < 1 && hazards === 0)) yield command;
  }

  const escapes = at === unit.at ? [] : escapesOf(mover, enemies);
  if (attack && isLastAction(unit)) {
    const canAttackFrom = ({ to }: WayTo): boolean => {
      const moved = { ...unit, at: to, huddle: 0 };
      const units = battle.units.map((each) => (each === unit ? moved : each));
      return !!bestAttack(rules, { ...battle, units }, moved, enemies, intent);
    };
    // It spends its last action on escaping if it has already attacked, or can still attack from the new place.
    const hasHadAttack = unit.budget.attacked && !battle.options.repeatAttacks;
    const isWorthIt = (way: WayTo): boolean => hasHadAttack || (!isEngaged(battle, unit) && canAttackFrom(way));
    yield* escapes.filter(isWorthIt).map(({ command }) => command);
  }
  if (attack) yield attack.command;
  // One that is crossing a hazard would only have to enter it again.
  const isCrossing = (mayCloseIn && !attack) || stepsToGoal !== undefined;
  if (!isCrossing || unit.budget.attacked) yield* escapes.map(({ command }) => command);
}
