import { findUnit, isPresent, type Unit } from "../../engine/battle";
import type { Command } from "../../engine/command";
import type { Result } from "../../engine/result";
import { dragCommand } from "../../presentation/board-view";
import type { Point } from "../../presentation/shapes";
import { fightWith, perspectiveOf, type Fight } from "../fights";
import { changeHand, send } from "../hand";
import { inBackground } from "../module";
import { stageOf } from "../scenes";
import { boxOf, isOwnMove, isSameSpot, tokenBoxes } from "../sync/tokens";
import type { Movement } from "../type-config";

const LONGEST_KEY_STRIDE = 40;

function requestOf(
  fight: Fight,
  unit: Unit,
  token: TokenDocument,
  movement: Movement,
  corners: readonly Point[],
): Result<{ command: Command | null }> {
  const view = perspectiveOf(fight);
  const [stage, tokens, { width, height }] = [stageOf(fight), tokenBoxes(fight, view), boxOf(token)];
  const ask = (path: readonly Point[]): Result<{ command: Command | null }> =>
    dragCommand(
      view,
      stage,
      unit,
      path.map(({ x, y }) => ({ x: x + width / 2, y: y + height / 2 })),
      tokens,
    );

  // A key moves one grid space, and a line or zone is many wide: it means the next place in that direction.
  const { origin, destination, method } = movement;
  let request = ask(corners);
  for (
    let stride = 2;
    method === "keyboard" && request.ok && !request.command && stride <= LONGEST_KEY_STRIDE;
    stride++
  ) {
    request = ask([
      { x: origin.x + (destination.x - origin.x) * stride, y: origin.y + (destination.y - origin.y) * stride },
    ]);
  }
  return request;
}

/** A drag is a request. It never happens as dragged: if it is granted, the token follows from the saved battle. */
export function onPreMoveToken(token: TokenDocument, movement: Movement): boolean {
  const fight = fightWith(token);
  const unit = fight && findUnit(fight.battle, token.id ?? "");
  if (!fight || !unit) return true;

  const { origin, destination, passed, pending } = movement;
  const corners = [...(passed.waypoints.length > 0 ? passed.waypoints : [destination]), ...pending.waypoints];
  const end = corners.at(-1) ?? destination;
  const isResize = end.width !== origin.width || end.height !== origin.height;
  if (isOwnMove(token, movement.method) || isResize || corners.every((corner) => isSameSpot(corner, origin)))
    return true;

  const request = requestOf(fight, unit, token, movement, corners);
  if (!request.ok)
    changeHand({ refusal: { problem: isPresent(unit) ? request.error : { code: "unitGone", unit: unit.id } } });
  else if (request.command) inBackground(send(fight, request.command));
  return false;
}
