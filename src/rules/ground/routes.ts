import { findUnit, type Draft } from "../../engine/battle";
import { memoize } from "../../engine/memoize";
import type { Objections, Problem } from "../../engine/result";
import { distance, HEADING_OFFSETS, headingTo, isBlocked, isOnBoard, keyOf, stepFrom } from "./grid";
import { counterattackersAt, hostileInfantryAt, isStanding, isVisible, unsettledIn } from "./presence";
import {
  groundMove,
  hasMark,
  type GroundBattle,
  type GroundMove,
  type GroundUnit,
  type Placed,
  type Square,
} from "./state";
import { angleBetween, hasTrait, isAir, moveOf, turningOf, type Turning } from "./stats";

// A given path and a searched one are held to the same tests.

/** A square on a route. `before` links back to the route's start. */
interface Waypoint {
  readonly at: Square;
  readonly heading: number;
  readonly turnedSharply: boolean;
  /**
   * The counterattacks provoked so far, plus a tiny amount for each diagonal, so that the straighter route wins a tie.
   */
  readonly cost: number;
  readonly before: Waypoint | null;
}

export interface Route {
  readonly path: Square[];
  readonly provokes: number;
  readonly turnedSharply: boolean;
  readonly objection?: Objections;
}

const DIAGONAL_COST = 1 / 8192;
/** For a move of up to this many squares, a search straight towards the goal is quicker than one in all directions. */
const SHORT_MOVE = 3;

export const isBarredTo = (battle: GroundBattle, unit: GroundUnit, at: Square): boolean =>
  isBlocked(battle, at) && !isAir(battle, unit);

/** The infantry that would stop the unit in a square, the hidden included. */
function blockersAt(battle: GroundBattle, unit: GroundUnit, at: Square): Placed[] {
  return isAir(battle, unit) || hasTrait(battle, unit, "wader") ? [] : hostileInfantryAt(battle, unit, at);
}

export const isWader = (battle: GroundBattle, unit: GroundUnit): boolean =>
  hasTrait(battle, unit, "wader") && !isAir(battle, unit);

const isStopped = (battle: GroundBattle, unit: Placed, step: Waypoint): boolean =>
  step.before !== null && blockersAt(battle, unit, step.at).some(isVisible);

function costOfLeaving(battle: GroundBattle, unit: Placed, { at, before, cost }: Waypoint): number {
  const provokes = isWader(battle, unit) && (before !== null || hasMark(unit, "attacked"));
  return cost + (provokes ? counterattackersAt(battle, unit, at).length : 0);
}

function mayTurn(turning: Turning | null, step: Waypoint, heading: number): boolean {
  if (!turning) return true;
  const limit = step.turnedSharply ? turning.usual : turning.sharp;
  return angleBetween(step.heading, heading) <= (step.before ? limit : 0);
}

function stepOn(turning: Turning | null, before: Waypoint, at: Square, heading: number, cost: number): Waypoint {
  const turnedSharply = before.turnedSharply || (!!turning && angleBetween(before.heading, heading) > turning.usual);
  return { at, heading, turnedSharply, cost: cost + (heading % 2) * DIAGONAL_COST, before };
}

function startOf({ at, heading }: Placed): Waypoint {
  return { at, heading: heading ?? 0, turnedSharply: false, cost: 0, before: null };
}

type Arrivals = ReadonlyMap<number, readonly Waypoint[]>;

/**
 * For each square within `steps`, the ways to arrive: the shortest first, and of those the least provoking. With a
 * `goal` it follows only the routes that can still get there.
 */
function search(battle: GroundBattle, unit: Placed, steps: number, goal?: Square): Arrivals {
  const turning = turningOf(battle, unit);
  const arrivals = new Map<number, Waypoint[]>();
  const origin = keyOf(battle, unit.at);
  const seen = new Set(turning ? [] : [origin]);
  let frontier = [startOf(unit)];
  for (let left = steps; left > 0; left--) {
    const next = new Map<number, Waypoint>();
    for (const step of frontier) {
      if (isStopped(battle, unit, step)) continue;
      const cost = costOfLeaving(battle, unit, step);
      for (let heading = 0; heading < HEADING_OFFSETS.length; heading += battle.options.diagonals) {
        const at = stepFrom(step.at, heading);
        if (goal && distance(battle, at, goal) >= left) continue;
        if (!isOnBoard(battle, at) || !mayTurn(turning, step, heading)) continue;
        const reached = stepOn(turning, step, at, heading, cost);
        const key = keyOf(battle, at);
        // With facing, a square is reached anew in each of eight headings, with the sharp turn used or not.
        const state = turning ? key * 16 + heading * 2 + Number(reached.turnedSharply) : key;
        if (seen.has(state) || (next.get(state)?.cost ?? Infinity) <= reached.cost) continue;
        if (!isBarredTo(battle, unit, at)) next.set(state, reached);
      }
    }
    for (const state of next.keys()) seen.add(state);
    frontier = [...next.values()];
    if (turning) frontier.sort((a, b) => a.cost - b.cost);
    for (const step of frontier) {
      const key = keyOf(battle, step.at);
      if (key !== origin) arrivals.set(key, [...(arrivals.get(key) ?? []), step]);
    }
  }
  return arrivals;
}

export const arrivalsOf = memoize((battle: GroundBattle, unit: Placed) => search(battle, unit, moveOf(battle, unit)));

function routeEndingAt(end: Waypoint, objection?: Objections): Route {
  const path: Square[] = [];
  for (let step = end; step.before; step = step.before) path.push(step.at);
  return { path: path.reverse(), provokes: Math.floor(end.cost), turnedSharply: end.turnedSharply, objection };
}

function tooFar(battle: GroundBattle, unit: Placed, squares: number): Problem | undefined {
  const move = moveOf(battle, unit);
  return squares > move ? { code: "beyondMove", unit: unit.id, squares, move } : undefined;
}

/** Where there is no legal route, an override goes there directly. */
export function findRoute(battle: GroundBattle, unit: Placed, to: Square, heading?: number): Route {
  const turning = turningOf(battle, unit);
  const key = keyOf(battle, to);
  const fits = (step: Waypoint): boolean => heading === undefined || mayTurn(turning, step, heading);
  const squares = distance(battle, unit.at, to);
  const isShort = squares <= Math.min(SHORT_MOVE, moveOf(battle, unit));
  // Where no detour is needed, both searches pick the same route.
  const direct = isShort ? search(battle, unit, squares, to).get(key)?.find(fits) : undefined;
  const end = direct ?? arrivalsOf(battle, unit).get(key)?.find(fits);
  if (end) return routeEndingAt(end);
  const misfit = arrivalsOf(battle, unit).get(key)?.[0];
  if (misfit) return routeEndingAt(misfit, { code: "turnTooSharp", unit: unit.id });
  const objection: Objections = isBarredTo(battle, unit, to)
    ? [{ code: "squareBlocked", square: to }, tooFar(battle, unit, squares)]
    : (tooFar(battle, unit, squares) ?? { code: turning ? "noWayAhead" : "noWayThrough", to });
  return { path: [to], provokes: 0, turnedSharply: false, objection };
}

export function judgePath(battle: GroundBattle, unit: Placed, path: Square[], finalHeading?: number): Route {
  const turning = turningOf(battle, unit);
  const tooSharp = (step: Waypoint, heading: number): Problem | undefined =>
    mayTurn(turning, step, heading) ? undefined : { code: step.before ? "turnTooSharp" : "mustGoAhead", unit: unit.id };
  const stepObjection = (step: Waypoint, at: Square, heading: number): Objections => [
    distance(battle, step.at, at) === 1
      ? undefined
      : { code: battle.options.diagonals > 1 ? "noDiagonals" : "brokenPath" },
    isStopped(battle, unit, step) ? { code: "stoppedByInfantry", square: step.at } : undefined,
    isBarredTo(battle, unit, at) ? { code: "squareBlocked", square: at } : undefined,
    tooSharp(step, heading),
  ];

  const objections: Objections[] = [tooFar(battle, unit, path.length)];
  let step = startOf(unit);
  for (const at of path) {
    const heading = headingTo(step.at, at);
    objections.push(stepObjection(step, at, heading));
    step = stepOn(turning, step, at, heading, costOfLeaving(battle, unit, step));
  }
  return routeEndingAt(step, [objections, tooSharp(step, finalHeading ?? step.heading)]);
}

interface March {
  readonly move: GroundMove;
  readonly mover: Placed;
}

function marchOf(battle: GroundBattle): March | undefined {
  const move = groundMove.of(battle);
  const mover = move && findUnit(battle, move.unit);
  return mover && isStanding(mover) ? { move, mover } : undefined;
}

function nextToAsk(battle: GroundBattle, { move, mover }: March, at: Square): Placed | undefined {
  if (!move.provokes || !isWader(battle, mover)) return undefined;
  return counterattackersAt(battle, mover, at).find(({ id }) => !move.answered.includes(id));
}

/** Who is asked now for a counterattack, and on whom. */
export function counterattackOf(battle: GroundBattle): (March & { asked: Placed }) | undefined {
  const march = marchOf(battle);
  const asked = march && nextToAsk(battle, march, march.mover.at);
  return asked && { ...march, asked };
}

/** The passenger goes where its carrier goes. */
export function carryTo(draft: Draft<GroundBattle>, id: string, at: Square, heading: number | null): void {
  const passenger = unsettledIn(draft.battle).size > 0 && draft.battle.units.find((unit) => unit.aboard === id);
  draft.update(id, { at, heading });
  if (passenger) draft.update(passenger.id, { at });
}

/** Takes the mover as far as it can go before someone must be asked. `before` is the battle that the move was judged in. */
export function advance(draft: Draft<GroundBattle>, before: GroundBattle, mover: Placed, start: GroundMove): void {
  let move = start;
  let { at, heading } = mover;
  let taken = 0;
  let halted = false;
  for (const next of start.path) {
    if (nextToAsk(before, { move, mover }, at)) break;
    const isAmbushed = taken > 0 && blockersAt(before, mover, at).length > 0;
    halted = !move.forced && (isAmbushed || isBarredTo(before, mover, next));
    if (halted) break;
    heading = headingTo(at, next);
    at = next;
    taken++;
    move = { ...move, provokes: true, answered: [] };
  }

  const path = start.path.slice(taken);
  const waits = path.length > 0 && !halted;
  if (waits && taken === 0 && groundMove.of(draft.battle) === start) return;
  groundMove.set(draft, waits ? { ...move, path } : null);
  if (taken > 0) {
    carryTo(draft, mover.id, at, path.length === 0 ? (move.heading ?? heading) : heading);
    draft.emit({ type: "marched", unit: mover.id, from: mover.at, to: at, path: start.path.slice(0, taken) });
  }
  if (halted) draft.emit({ type: "halted", unit: mover.id, at });
  if (waits) draft.emit({ type: "wading", unit: mover.id, at });
}

export function resumeMove(draft: Draft<GroundBattle>): void {
  const march = marchOf(draft.battle);
  if (march) advance(draft, draft.battle, march.mover, march.move);
  else groundMove.lapse(draft);
}
