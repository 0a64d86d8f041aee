import { isBlocked, squaresWithin } from "../../rules/ground/grid";
import type { GroundBattle, Square } from "../../rules/ground/state";
import type { BoardFrame } from "../presenter";
import { clamp, type Point } from "../shapes";
import { squareAt } from "./geometry";

const FURTHEST_SEARCH = 30;

export function freeSquareNear(battle: GroundBattle, wanted: Square): Square {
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
