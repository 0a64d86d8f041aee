import { areHostile } from "../../../engine/battle";
import { isSeated } from "../../../engine/command";
import type { Intent } from "../../../engine/intent";
import { distance, isSameSquare, squaresWithin } from "../grid";
import type { GroundBattle, GroundUnit, Square } from "../state";

/** Where to deploy: the ordered square, else beside a friend, else on the edge that is furthest from the enemy. */
function rallyPointOf(battle: GroundBattle, unit: GroundUnit, { at }: Intent): Square {
  const { width, height } = battle.board;
  const known = battle.units.filter(isSeated).filter((other) => !other.hidden || !areHostile(unit, other));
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
export function* seatsFor(battle: GroundBattle, unit: GroundUnit, intent: Intent): Generator<Square> {
  const { width, height } = battle.board;
  const point = rallyPointOf(battle, unit, intent);
  const isHeld = (at: Square): boolean =>
    battle.units.some((other) => isSameSquare(at, other.at) && (!other.hidden || !areHostile(unit, other)));
  for (const mayShare of [false, true]) {
    for (let radius = 0; radius < width + height; radius++) {
      const ring = squaresWithin(battle, point, radius).filter((at) => distance(battle, point, at) === radius);
      yield* ring.filter((at) => mayShare || !isHeld(at));
    }
  }
}
