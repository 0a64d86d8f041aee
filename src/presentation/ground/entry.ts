import { isBlocked, keyOf, squaresWithin } from "../../rules/ground/grid";
import type { GroundBattle, Square } from "../../rules/ground/state";
import type { BoardFrame } from "../presenter";
import { clamp, type Point } from "../shapes";
import { edgesFor, type Edge, type Post } from "./edges";
import { squareAt } from "./geometry";

const FURTHEST_SEARCH = 30;

function freeSquareNear(battle: GroundBattle, wanted: Square): Square {
  for (let radius = 0; radius <= FURTHEST_SEARCH; radius++) {
    const free = squaresWithin(battle, wanted, radius).find((at) => !isBlocked(battle, at));
    if (free) return free;
  }
  return wanted;
}

/** Where a latecomer enters: its token's square, or the nearest free one on the board. */
export function entrySquare(battle: GroundBattle, boardFrame: BoardFrame, point: Point): Square {
  const [x, y] = squareAt(boardFrame, point);
  return freeSquareNear(battle, [clamp(x, 0, battle.board.width - 1), clamp(y, 0, battle.board.height - 1)]);
}

/** The free squares along an edge, from its middle outwards and rank by rank. Past half the board, they are shared. */
function* squaresAlong(battle: GroundBattle, edge: Edge, taken: Set<number>): Generator<Square, never> {
  const { width, height } = battle.board;
  const isUpright = edge === "left" || edge === "right";
  const [breadth, depth] = isUpright ? [height, width] : [width, height];
  const capacity = breadth * Math.ceil(depth / 2);
  for (let count = 0; ; count++) {
    const file = count % breadth;
    const across = Math.floor((breadth - 1) / 2) + (file % 2 ? (file + 1) / 2 : -file / 2);
    const rank = Math.floor((count % capacity) / breadth);
    const along = edge === "left" || edge === "top" ? rank : depth - 1 - rank;
    const at: Square = isUpright ? [along, across] : [across, along];
    if (count >= capacity) yield freeSquareNear(battle, at);
    else if (!isBlocked(battle, at) && !taken.has(keyOf(battle, at))) yield at;
  }
}

/** A square for each of a roster's units, on its side's edge. */
export function musterSquares(battle: GroundBattle, sides: readonly string[], posts: readonly Post[] = []): Square[] {
  const edges = edgesFor(battle, sides, posts);
  // A gap in the line would give away a hidden unit.
  const taken = new Set(posts.filter(({ hidden }) => !hidden).map(({ at }) => keyOf(battle, at)));
  const lines = new Map<Edge, Generator<Square, never>>();
  return sides.map((side) => {
    const edge = edges.get(side) ?? "left";
    const line = lines.get(edge) ?? squaresAlong(battle, edge, taken);
    const at = line.next().value;
    lines.set(edge, line);
    taken.add(keyOf(battle, at));
    return at;
  });
}
