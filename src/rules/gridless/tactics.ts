import { isAtArmsLength } from "../../engine/attacks";
import { areHostile, isActive } from "../../engine/battle";
import { isSeated } from "../../engine/command";
import { areAtOneHeight } from "../../engine/flight";
import type { Intent } from "../../engine/intent";
import { judge } from "../../engine/referee";
import type { RuleSet } from "../../engine/rule-set";
import { bestAttack, enemiesOf, mayAttack } from "../../engine/targeting";
import { terrainAt } from "../../engine/terrain";
import { idsIn } from "../../engine/vocabulary";
import { AWAY } from "./board";
import type { GridlessCommand } from "./commands";
import { isEngaged } from "./engagement";
import { placesOf } from "./places";
import { areClose } from "./range";
import { RouteSearch } from "./routes";
import { gridlessMove, type GridlessBattle, type GridlessUnit, type SeatedUnit } from "./state";
import { meansOf, singleStepsOf } from "./travel";

type Rules = RuleSet<GridlessBattle>;
/** The lower, the better a place is to be in. */
type Rating = (place: string) => number;

const UNREACHABLE = 1000;

const byLowest = <Item>(items: readonly Item[], rate: (item: Item) => number): Item[] =>
  items
    .map((item) => ({ item, rating: rate(item) }))
    .sort((a, b) => a.rating - b.rating)
    .map(({ item }) => item);

/** From a place, the steps to the nearest of these. A barrier counts as one more. */
function stepsToAny({ board }: GridlessBattle, unit: GridlessUnit, goals: readonly (string | null)[]): Rating {
  const distinct = [...new Set(goals)].filter((goal) => goal !== null);
  return (place) => {
    const search = new RouteSearch(placesOf(board), place, { by: meansOf(unit) });
    const routes = distinct.flatMap((goal) => search.to(goal) ?? []);
    return Math.min(UNREACHABLE, ...routes.map(({ steps, barriers }) => steps + barriers));
  };
}

/** Less than a step, so that it only decides between places that are otherwise alike. */
function discomfortIn(battle: GridlessBattle, at: string): number {
  const terrain = terrainAt(battle, { at });
  return (terrain?.hazard ? 0.6 : 0) - (terrain?.cover ? 0.3 : 0);
}

function seatsFor(battle: GridlessBattle, unit: GridlessUnit, intent: Intent): string[] {
  const enemies = enemiesOf(battle, unit, intent).map(({ at }) => at);
  const friends = battle.units.filter((other) => !areHostile(unit, other) && !other.object && isActive(other));
  const stepsToEnemy = stepsToAny(battle, unit, enemies);
  const wanted = intent.stance === "advance" && intent.kinds.some(isAtArmsLength) ? 1 : 2;
  const rate: Rating = (at) =>
    at === intent.at
      ? -UNREACHABLE
      : Math.abs(stepsToEnemy(at) - wanted) +
        (enemies.includes(at) ? 2 : 0) +
        discomfortIn(battle, at) -
        (friends.some((friend) => friend.at === at) ? 0.2 : 0);
  return byLowest(
    [...placesOf(battle.board).keys()].filter((at) => at !== AWAY),
    rate,
  );
}

/** What a move costs and risks, or nothing if it is not legal. */
function burdenOf(rules: Rules, battle: GridlessBattle, command: GridlessCommand): number | undefined {
  const verdict = judge(rules, battle, command);
  if (!verdict.ok) return undefined;
  return Number(verdict.actions ?? 0) + (idsIn(verdict.provokes).length + idsIn(verdict.hazards).length) / 4;
}

/** The legal moves to a better place, the best first. */
function movesBy(rules: Rules, battle: GridlessBattle, unit: SeatedUnit, rate: Rating): GridlessCommand[] {
  const here = rate(unit.at);
  const moves = [...placesOf(battle.board).keys()].flatMap((to) => {
    const command: GridlessCommand = { type: "move", unit: unit.id, to };
    const burden = to === unit.at ? undefined : burdenOf(rules, battle, command);
    const rating = burden === undefined ? here : rate(to);
    return rating < here ? [{ command, rating: rating + discomfortIn(battle, to) + (burden ?? 0) / 10 }] : [];
  });
  return byLowest(moves, ({ rating }) => rating).map(({ command }) => command);
}

function* fallBack(rules: Rules, battle: GridlessBattle, unit: SeatedUnit, rate: Rating): Generator<GridlessCommand> {
  if (isEngaged(battle, unit)) {
    const exits = [...singleStepsOf(battle, unit).map(({ to }) => to), unit.at];
    for (const to of byLowest(exits, rate)) yield { type: "disengage", unit: unit.id, to };
  } else yield* movesBy(rules, battle, unit, rate);
}

function* closeIn(
  rules: Rules,
  battle: GridlessBattle,
  unit: SeatedUnit,
  enemies: readonly GridlessUnit[],
  intent: Intent,
): Generator<GridlessCommand> {
  const { id } = unit;
  const fightsClose = intent.kinds.some(isAtArmsLength);
  const level = enemies.filter((enemy) => areAtOneHeight(unit, enemy));
  if (fightsClose && level.length === 0) yield { type: "setAloft", unit: id, aloft: !unit.aloft };
  const closings = (fightsClose ? level : []).flatMap(({ id: closeTo }) => {
    const command: GridlessCommand = { type: "move", unit: id, closeTo };
    const burden = burdenOf(rules, battle, command);
    return burden === undefined ? [] : [{ command, burden }];
  });
  yield* byLowest(closings, ({ burden }) => burden).map(({ command }) => command);
  const goals = (fightsClose && level.length > 0 ? level : enemies).map(({ at }) => at);
  yield* movesBy(rules, battle, unit, stepsToAny(battle, unit, goals));
}

export function* gridlessTactics(
  battle: GridlessBattle,
  unit: GridlessUnit,
  intent: Intent,
  rules: Rules,
): Generator<GridlessCommand> {
  const { id } = unit;
  if (!isSeated(unit))
    return yield* seatsFor(battle, unit, intent).map((at) => ({ type: "seat" as const, unit: id, at }));
  const waiting = gridlessMove.of(battle);
  if (waiting)
    return yield waiting.unit === id ? { type: "resume", unit: id } : { type: "react", unit: id, take: true };

  const enemies = enemiesOf(battle, unit, intent);
  const attack = mayAttack(battle, unit, intent) ? bestAttack(rules, battle, unit, enemies, intent) : undefined;
  const { at, stance } = intent;
  const stepsToGoal = typeof at === "string" ? stepsToAny(battle, unit, [at]) : undefined;
  if (stance === "fallBack" && unit.at !== at) {
    const stepsToEnemy = stepsToAny(
      battle,
      unit,
      enemies.map((enemy) => enemy.at),
    );
    yield* fallBack(rules, battle, unit, stepsToGoal ?? ((place) => -stepsToEnemy(place)));
  } else if (stepsToGoal && !isEngaged(battle, unit)) {
    yield* movesBy(rules, battle, unit, stepsToGoal);
  }

  const named = enemies.filter((enemy) => enemy.id === intent.target);
  const prey = named.length > 0 ? named : enemies;
  const hasPrey = attack !== undefined && prey.some((enemy) => attack.command.targets.includes(enemy.id));
  const isHeld = isEngaged(battle, unit) || prey.some((enemy) => areClose(battle, unit, enemy));
  const mayCloseIn = stance === "advance" && at === undefined && !isHeld && prey.length > 0 && !unit.budget.attacked;
  // A poor shot is better than a Move that would take its action.
  const waitsForBetter = !attack || ((attack.isExtreme || !hasPrey) && unit.budget.freeMoves > 0);
  if (mayCloseIn && waitsForBetter) {
    for (const command of closeIn(rules, battle, unit, prey, intent))
      if (!attack || (burdenOf(rules, battle, command) ?? 1) < 1) yield command;
  }
  if (attack) yield attack.command;
}
