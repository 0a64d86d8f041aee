import { findUnit, isPresent, type Unit } from "../../engine/battle";
import { refuse } from "../../engine/result";
import { dragCommand } from "../../presentation/board-view";
import type { Point } from "../../presentation/shapes";
import { perspectiveOf, type Fight } from "../combat/fight";
import { inBackground } from "../core/module";
import type { Movement } from "../core/type-config";
import { boardFrameOf } from "../scene/setup";
import { boxOf, isSameSpot } from "../scene/tokens";
import type { Client } from "../ui/client";
import { visibleTokens } from "../ui/selected-view";
import type { KeyChord } from "./keys";
import { plotStep, type CommandForPath, type Request } from "./stepping";

const LONGEST_KEY_STRIDE = 40;

/** An arrow key moves one grid space, but a line or zone is many wide, so this finds the next place that way. */
function nextPlace(commandFor: CommandForPath, start: Point, step: Point): Request {
  for (let stride = 1; ; stride++) {
    const request = commandFor([{ x: start.x + step.x * stride, y: start.y + step.y * stride }]);
    if (!request.ok || request.command || stride === LONGEST_KEY_STRIDE) return request;
  }
}

function requestOf(
  client: Client,
  keys: KeyChord,
  fight: Fight,
  unit: Unit,
  token: TokenDocument,
  { origin, destination, method }: Movement,
  corners: readonly Point[],
): Request {
  const view = perspectiveOf(fight);
  const boardFrame = boardFrameOf(fight);
  const tokens = visibleTokens(client, fight, view);
  const { width, height } = boxOf(token);
  const centreAt = ({ x, y }: Point): Point => ({ x: x + width / 2, y: y + height / 2 });
  const commandFor: CommandForPath = (path) => dragCommand(view, boardFrame, unit, path, tokens);
  if (method !== "keyboard") return commandFor(corners.map(centreAt));

  const step = keys.stepOf({ x: destination.x - origin.x, y: destination.y - origin.y }, boardFrame.cell);
  const start = centreAt(origin);
  return plotStep(client, fight, unit.id, start, step, commandFor)
    ? { ok: true, command: null }
    : nextPlace(commandFor, start, step);
}

/** Turns a drag into a command, and cancels the drag. If the command is saved, the token is then moved to match. */
export function onPreMoveToken(client: Client, keys: KeyChord, token: TokenDocument, movement: Movement): boolean {
  const fight = client.combats.fightWith(token);
  const unit = fight && findUnit(fight.battle, token.id ?? "");
  if (!fight || !unit) return true;

  const { origin, destination, passed, pending } = movement;
  const corners = [...(passed.waypoints.length > 0 ? passed.waypoints : [destination]), ...pending.waypoints];
  const end = corners.at(-1) ?? destination;
  const isResize = end.width !== origin.width || end.height !== origin.height;
  const staysPut = !movement.constrained && corners.every((corner) => isSameSpot(corner, origin));
  if (client.mover.isOwnMove(token, movement.method) || isResize || staysPut) return true;

  // Foundry does not report the intended destination of a move that it has cut short.
  const request = movement.constrained
    ? refuse({ code: "dragCutShort" })
    : requestOf(client, keys, fight, unit, token, movement, corners);
  if (!request.ok)
    client.select({ refusal: { problem: isPresent(unit) ? request.error : { code: "unitGone", unit: unit.id } } });
  else if (request.command) inBackground(client.send(fight, request.command));
  return false;
}
