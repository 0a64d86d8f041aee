import { isBlocked, squaresWithin } from "../../rules/ground/grid";
import type { GroundBattle, Square } from "../../rules/ground/state";
import type { BoardFrame } from "../presenter";
import { clamp, type Point } from "../shapes";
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

/** A square for each of a roster's units: its sides line up along the left, right, top and bottom edges in turn. */
export function musterSquares(battle: GroundBattle, sides: readonly string[]): Square[] {
  const { width, height } = battle.board;
  const order = [...new Set(sides)];
  // The edges are numbered in that order, from 0.
  const taken = [0, 0, 0, 0];
  const nextOn = (edge: number): Square => {
    const [breadth, depth] = edge < 2 ? [height, width] : [width, height];
    const count = taken[edge] ?? 0;
    taken[edge] = count + 1;
    const file = count % breadth;
    // From the middle of the edge outwards. Past half the board, ranks share squares.
    const across = Math.floor((breadth - 1) / 2) + (file % 2 ? (file + 1) / 2 : -file / 2);
    const rank = Math.floor(count / breadth) % Math.ceil(depth / 2);
    const along = edge % 2 ? depth - 1 - rank : rank;
    return edge < 2 ? [along, across] : [across, along];
  };
  return sides.map((side) => freeSquareNear(battle, nextOn(order.indexOf(side) % 4)));
}
