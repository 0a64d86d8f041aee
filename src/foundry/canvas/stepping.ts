import type { Result } from "../../engine/result";
import type { Point } from "../../presentation/shapes";
import { check } from "../../rules";
import type { Command } from "../../rules/commands";
import type { Fight } from "../combat/fight";
import { inBackground } from "../core/module";
import type { Client } from "../ui/client";

// A move along a path is one command, so arrow keys plot it step by step. It is sent after this pause.

const SEND_DELAY = 1000;

export type Request = Result<{ command: Command | null }>;
/** Gives the command for a path, which holds the token's centre at each waypoint after its start. */
export type CommandForPath = (path: readonly Point[]) => Request;

function sendAfterDelay(client: Client, fight: Fight, points: readonly Point[], command: Command): void {
  const trail = { points, command };
  client.select({ trail });
  setTimeout(() => {
    if (client.selection.trail !== trail) return;
    client.select({ trail: null });
    inBackground(client.send(fight, command));
  }, SEND_DELAY);
}

/** Adds a key press to the path being plotted. Returns false if the move has no path. */
export function plotStep(
  client: Client,
  fight: Fight,
  unitId: string,
  start: Point,
  step: Point,
  commandFor: CommandForPath,
): boolean {
  const trail = client.selection.trail?.command.unit === unitId ? client.selection.trail : null;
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
  if (command && verdict.ok) sendAfterDelay(client, fight, points, command);
  else if (trail) sendAfterDelay(client, fight, trail.points, trail.command);
  else return false;
  client.select({ refusal: verdict.ok ? null : { problem: verdict.error } });
  return true;
}
