import { areHostile, isActive, isSeating } from "../../../engine/battle";
import { isSeated } from "../../../engine/command";
import type { Intent } from "../../../engine/npc-orders";
import { firstObjection } from "../../../engine/result";
import type { GroundCommand } from "../commands";
import { heldByAttack } from "../commands/movement";
import { distance, headingTo, isSameSquare, keyOf, squaresWithin } from "../grid";
import { counterattackOf, findRoute, isBarredTo, isWader } from "../routes";
import { hasMark, type GroundBattle, type GroundUnit, type Placed, type Square } from "../state";
import { angleBetween, turningOf, turnLimit } from "../stats";
import { retreatDistanceOf, retreatSquares } from "../upkeep";
import { attacksOf, bestFirst, bestGainAt, goalsOf, pointAt, ratingFor, surveyFor, type Field } from "./field";

const knownTo = (battle: GroundBattle, unit: GroundUnit): Placed[] =>
  battle.units.filter(isSeated).filter((other) => !other.hidden || !areHostile(unit, other));

/** Where to deploy: the ordered square, else beside a friend, else on the edge that is furthest from the enemy. */
function rallyPointOf(battle: GroundBattle, unit: GroundUnit, { at }: Intent): Square {
  const { width, height } = battle.board;
  const known = knownTo(battle, unit);
  const friend = known.find((other) => !areHostile(unit, other));
  if (Array.isArray(at))
    return [Math.max(0, Math.min(width - 1, Math.round(at[0]))), Math.max(0, Math.min(height - 1, Math.round(at[1])))];
  if (friend) return friend.at;
  const [x, y] = [Math.floor(width / 2), Math.floor(height / 2)];
  const edges: Square[] = [
    [0, y],
    [width - 1, y],
    [x, 0],
    [x, height - 1],
  ];
  const clearance = (edge: Square): number =>
    Math.min(width + height, ...known.map((other) => distance(battle, edge, other.at)));
  return edges.reduce((best, edge) => (clearance(edge) > clearance(best) ? edge : best));
}

/** Candidate squares, from the rallying point outwards. Occupied squares come only after all free ones. */
function* seatsFor(battle: GroundBattle, unit: GroundUnit, intent: Intent): Generator<Square> {
  const { width, height } = battle.board;
  const point = rallyPointOf(battle, unit, intent);
  const held = new Set(knownTo(battle, unit).map(({ at }) => keyOf(battle, at)));
  for (const mayShare of [false, true]) {
    for (let radius = 0; radius < width + height; radius++) {
      const ring = squaresWithin(battle, point, radius).filter((at) => distance(battle, point, at) === radius);
      yield* ring.filter((at) => mayShare || !held.has(keyOf(battle, at)));
    }
  }
}

/** A square must be this much better to be worth the walk. */
const WORTH_MOVING = 1e-6;
/** A unit fires before moving if its shot is worth this fraction of the best shot that it could get by moving. */
const GOOD_ENOUGH = 0.8;

/** Moves to the squares that are better than its own, the best first, but for any that invite a counterattack. */
function* movesOf(field: Field, attacks: number): Generator<GroundCommand> {
  const { battle, self } = field;
  const { unit, move } = self;
  const rate = ratingFor(field, attacks, move);
  for (const to of bestFirst(squaresWithin(battle, unit.at, move), rate, rate(unit.at) + WORTH_MOVING)) {
    if (isBarredTo(battle, unit, to) || (isWader(battle, unit) && findRoute(battle, unit, to).provokes > 0)) continue;
    yield { type: "move", unit: unit.id, to };
  }
}

/** A unit that goes only straight ahead turns towards where it wants to be. */
function* turnTowards(field: Field): Generator<GroundCommand> {
  const { battle, intent, self } = field;
  const { unit } = self;
  const { at } = unit;
  const turning = turningOf(battle, unit);
  if (!turning) return;
  const goals = Array.isArray(intent.at) ? [intent.at] : goalsOf(field).map((enemy) => enemy.unit.at);
  const [goal] = bestFirst(goals, (each) => -distance(battle, at, each));
  if (!goal || isSameSquare(goal, at)) return;
  const isLeaving = intent.stance === "fallBack" && !intent.at;
  const wanted = isLeaving ? headingTo(goal, at) : headingTo(at, goal);
  const now = unit.heading ?? 0;
  const way = (wanted - now + 8) % 8 <= 4 ? 1 : -1;
  const angle = Math.min(angleBetween(now, wanted), turnLimit(unit, turning));
  if (angle > 0) yield { type: "turn", unit: unit.id, heading: (now + way * angle + 8) % 8 };
}

/** Whether to fire from the present square, and keep the move for getting away afterwards. */
function firesFirst(field: Field): boolean {
  const { battle, self } = field;
  if (self.isGun || self.isHeavy || hasMark(self.unit, "startedInMelee")) return true;
  const here = bestGainAt(field, self.at);
  const isGoodEnough = (at: Square): boolean => here >= GOOD_ENOUGH * bestGainAt(field, pointAt(at));
  return here > 0 && squaresWithin(battle, self.unit.at, self.move).every(isGoodEnough);
}

function* takeTurn(battle: GroundBattle, unit: Placed, intent: Intent): Generator<GroundCommand> {
  const { attacks, moves } = unit;
  const field = surveyFor(battle, unit, intent);
  const { isHeavy } = field.self;
  const isSent = intent.stance === "fallBack" || (Array.isArray(intent.at) && !isSameSquare(intent.at, unit.at));
  const mayWalk = moves > 0 && (isSent || (intent.stance === "advance" && !intent.at && field.prey.length > 0));
  // These must choose between walking and attacking.
  const hasOneOrOther = isHeavy || hasMark(unit, "startedInMelee");
  const shoots = attacks > 0 && !(hasOneOrOther && hasMark(unit, "walked"));

  if (shoots && (!mayWalk || (isSent ? !hasOneOrOther : firesFirst(field)))) yield* attacksOf(field);
  if (mayWalk && !firstObjection(heldByAttack(battle, unit))) yield* movesOf(field, hasOneOrOther ? 0 : attacks);
  if (shoots && mayWalk) yield* attacksOf(field);
  if (mayWalk || hasMark(unit, "mayTurn")) yield* turnTowards(field);
}

export function* groundTactics(battle: GroundBattle, unit: GroundUnit, intent: Intent): Generator<GroundCommand> {
  const { id } = unit;
  if (!isSeated(unit)) {
    for (const at of seatsFor(battle, unit, intent)) yield { type: "seat", unit: id, at };
  } else if (isSeating(battle)) {
    yield { type: "approve", units: [id] };
  } else if (unit.owes === "retreat") {
    const field = surveyFor(battle, unit, { ...intent, stance: "fallBack", at: undefined });
    const rate = ratingFor(field, 0, retreatDistanceOf(battle, unit));
    for (const to of bestFirst(retreatSquares(battle, unit), rate)) yield { type: "retreat", unit: id, to };
  } else if (counterattackOf(battle)?.asked === unit) {
    yield { type: "react", unit: id, take: true };
  } else if (unit.aboard) {
    if (intent.stance === "advance") yield { type: "disembark", unit: id };
  } else if (isActive(unit) && (unit.attacks > 0 || unit.moves > 0 || hasMark(unit, "mayTurn"))) {
    yield* takeTurn(battle, unit, intent);
  }
}
