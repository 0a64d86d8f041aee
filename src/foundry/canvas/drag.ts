import { findUnit, isPresent, type Battle, type Unit } from "../../engine/battle";
import { refuse, type Problem, type Result } from "../../engine/result";
import { turnKey } from "../../engine/turns";
import { dragCommand } from "../../presentation/board-view";
import { centreOf, type Point } from "../../presentation/shapes";
import { check, rulesOf, type Command } from "../../rules";
import { perspectiveOf, type Fight } from "../combat/fight";
import { inBackground } from "../core/module";
import type { Movement, MovementPoint } from "../core/type-config";
import { isRideableMove, mountsOn } from "../neighbours";
import { boardFrameOf } from "../scene/setup";
import { boxOf, isSameSpot } from "../scene/tokens";
import type { Client, ShownRefusal } from "../ui/client";
import { visibleTokens } from "../ui/selected-view";

/** How long a key press is remembered. Foundry moves the token a moment later, when a tapped key is already up. */
const KEY_MEMORY_TIME = 300;

const KEYS_BY_DIRECTION: readonly (readonly [Point, readonly string[]])[] = [
  [{ x: -1, y: 0 }, ["ArrowLeft", "KeyA", "Numpad4", "Numpad1", "Numpad7"]],
  [{ x: 1, y: 0 }, ["ArrowRight", "KeyD", "Numpad6", "Numpad3", "Numpad9"]],
  [{ x: 0, y: -1 }, ["ArrowUp", "KeyW", "Numpad8", "Numpad7", "Numpad9"]],
  [{ x: 0, y: 1 }, ["ArrowDown", "KeyS", "Numpad2", "Numpad1", "Numpad3"]],
];

const wholeCells = (length: number, cell: number): number => Math.round(length / cell) * cell;

/** The keys that were last pressed together. */
export class KeyChord {
  private readonly held = new Set<string>();
  private codes = new Set<string>();
  private pressedAt = 0;

  watch(): void {
    const press = ({ code }: KeyboardEvent): void => {
      this.held.add(code);
      this.codes = new Set(this.held);
      this.pressedAt = Date.now();
    };
    addEventListener("keydown", press, { capture: true });
    addEventListener("keyup", ({ code }) => this.held.delete(code), { capture: true });
    addEventListener("blur", () => this.held.clear());
  }

  /**
   * The direction of a keyboard move. Foundry snaps an off-grid token, which distorts `shift`, so the pressed keys are
   * used where possible. `shift` is the fallback for keys that the user has rebound.
   */
  stepOf(shift: Point, cell: number): Point {
    const isDown = (code: string): boolean => this.codes.has(code) && Date.now() - this.pressedAt <= KEY_MEMORY_TIME;
    const agrees = (direction: Point): boolean => direction.x * shift.x + direction.y * shift.y > 0;
    const pressed = KEYS_BY_DIRECTION.filter(([direction, codes]) => codes.some(isDown) && agrees(direction));
    const along = (axis: "x" | "y"): number => pressed.reduce((sum, [direction]) => sum + direction[axis] * cell, 0);
    if (pressed.length > 0) return { x: along("x"), y: along("y") };
    const straight = { x: wholeCells(shift.x, cell), y: wholeCells(shift.y, cell) };
    return straight.x || straight.y ? straight : shift;
  }
}

// A move along a path is one command, so arrow keys plot it step by step. It is sent after this pause.

const SEND_DELAY = 1000;

type Request = Result<{ command: Command | null }>;
/** Gives the command for a path, which holds the token's centre at each waypoint after its start. */
type CommandForPath = (path: readonly Point[]) => Request;
/** The unit whose token this tab's user is moving. */
type Drag = { readonly client: Client; readonly fight: Fight; readonly unit: Unit };

function sendAfterDelay({ client, fight }: Drag, trail: { points: readonly Point[]; command: Command }): void {
  client.select({ trail });
  setTimeout(() => {
    if (client.selection.trail !== trail) return;
    client.select({ trail: null });
    inBackground(client.send(fight, trail.command));
  }, SEND_DELAY);
}

/** A refused drag or key press is shown until its unit stands elsewhere, or the turn passes. */
function refusalOf({ fight, unit }: Drag, problem: Problem): ShownRefusal {
  const moment = (battle: Battle): string => JSON.stringify([turnKey(battle), findUnit(battle, unit.id)?.at]);
  const then = moment(fight.battle);
  return { problem, lasts: (battle) => moment(battle) === then };
}

/** Adds a key press to the path being plotted. Returns false if the move has no path. */
function plotStep(drag: Drag, commandFor: CommandForPath, start: Point, step: Point): boolean {
  const { client, fight, unit } = drag;
  const trail = client.selection.trail?.command.unit === unit.id ? client.selection.trail : null;
  const earlier = trail?.points ?? [start];
  const last = earlier.at(-1) ?? start;
  const next = { x: last.x + step.x, y: last.y + step.y };
  const revisited = earlier.findIndex(({ x, y }) => x === next.x && y === next.y);
  const points = revisited < 0 ? [...earlier, next] : earlier.slice(0, revisited + 1);
  if (trail && points.length === 1) {
    client.select({ trail: null, refusal: null });
    return true;
  }

  const request = commandFor(points.slice(1));
  const command = request.ok && request.command?.path ? request.command : undefined;
  const verdict = command
    ? check(fight.battle, { override: fight.setup.enforcement !== "block", ...command })
    : request;
  if (command && verdict.ok) sendAfterDelay(drag, { points, command });
  else if (trail) sendAfterDelay(drag, { ...trail });
  else return false;
  client.select({ refusal: verdict.ok ? null : refusalOf(drag, verdict.error) });
  return true;
}

const LONGEST_KEY_STRIDE = 40;

/** An arrow key moves one grid space, but a line or zone is many wide, so this finds the next place that way. */
function nextPlace(commandFor: CommandForPath, start: Point, step: Point): Request {
  for (let stride = 1; ; stride++) {
    const request = commandFor([{ x: start.x + step.x * stride, y: start.y + step.y * stride }]);
    if (!request.ok || request.command || stride === LONGEST_KEY_STRIDE) return request;
  }
}

const waypointsOf = ({ destination, passed, pending }: Movement): MovementPoint[] =>
  (passed.waypoints.length > 0 ? passed.waypoints : [destination]).concat(pending.waypoints);

function requestOf(drag: Drag, keys: KeyChord, token: TokenDocument, movement: Movement): Request {
  // Foundry does not report the intended destination of a move that it has cut short.
  if (movement.constrained) return refuse({ code: "dragCutShort" });
  const { client, fight, unit } = drag;
  const { origin, destination, method } = movement;
  const view = perspectiveOf(fight);
  const boardFrame = boardFrameOf(fight);
  const tokens = visibleTokens(client, fight, view);
  const centreAt = ({ x, y }: Point): Point => centreOf({ ...boxOf(token), x, y });
  const commandFor: CommandForPath = (path) => dragCommand(view, boardFrame, unit, path, tokens);
  if (method !== "keyboard") return commandFor(waypointsOf(movement).map(centreAt));

  const step = keys.stepOf({ x: destination.x - origin.x, y: destination.y - origin.y }, boardFrame.cell);
  const start = centreAt(origin);
  return plotStep(drag, commandFor, start, step) ? { ok: true, command: null } : nextPlace(commandFor, start, step);
}

/** Turns a drag into a command, and cancels the drag. If the command is saved, the token is then moved to match. */
export function onPreMoveToken(
  client: Client,
  keys: KeyChord,
  token: TokenDocument,
  movement: Movement,
  options: object,
): boolean {
  const fight = client.combats.fightWith(token);
  const unit = fight && findUnit(fight.battle, token.id ?? "");
  if (!fight || !unit) return true;

  const { origin, destination } = movement;
  const corners = waypointsOf(movement);
  const end = corners.at(-1) ?? destination;
  const isResize = end.width !== origin.width || end.height !== origin.height;
  const staysPut = !movement.constrained && corners.every((corner) => isSameSpot(corner, origin));
  if (isResize || staysPut) return true;
  // Where the mount is a unit too, its own move has settled where its rider goes.
  const mount = isRideableMove(options) && mountsOn(fight.scene).get(unit.id);
  if (mount && rulesOf(fight.battle).commands.has("setCarrier") && findUnit(fight.battle, mount)) return false;
  if (client.mover.isOwnMove(token, movement.method)) return true;

  const drag = { client, fight, unit };
  const request = requestOf(drag, keys, token, movement);
  if (!request.ok)
    client.select({ refusal: refusalOf(drag, isPresent(unit) ? request.error : { code: "unitGone", unit: unit.id }) });
  else if (request.command) inBackground(client.send(fight, request.command));
  return false;
}
