import { isBlocked, squaresWithin } from "../../rules/ground/grid";
import type { GroundBattle, Square } from "../../rules/ground/state";
import type { Stage } from "../presenter";
import { clamp, type Point } from "../shapes";
import { squareAt } from "./geometry";

const FURTHEST_SEARCH = 30;

/** Where a latecomer enters: its token's square, or the nearest free one on the board. */
export function entrySquare(battle: GroundBattle, stage: Stage, point: Point): Square {
  const [x, y] = squareAt(stage, point);
  const wanted: Square = [clamp(x, 0, battle.board.width - 1), clamp(y, 0, battle.board.height - 1)];
  for (let radius = 0; radius <= FURTHEST_SEARCH; radius++) {
    const free = squaresWithin(battle, wanted, radius).find((at) => !isBlocked(battle, at));
    if (free) return free;
  }
  return wanted;
}
