import { centreOf, clamp, type Rect } from "../../presentation/shapes";
import { inBackground } from "../core/module";
import type { Combats } from "../runner/combats";
import { PANEL_WIDTH, SIDEBAR_ROOM } from "../ui/window-places";

export const prefersStillness = (): boolean => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Stops a token's animation for a user who prefers reduced motion. The GM's tab starts it for everyone. */
export function skipGlide(combats: Combats, token: TokenDocument): void {
  if (canvas.ready && prefersStillness() && combats.fightWith(token)) token.object?.stopAnimation();
}

/** Screen pixels taken by the scene controls, the sidebar, the scene list and the hotbar. */
const COVERED = { left: 90, right: SIDEBAR_ROOM, top: 84, bottom: 70 };
const GAP = 4;

/** The board goes on whichever side of the panel has more room. */
function coveredWith(panelLeft: number): typeof COVERED {
  const onLeft = { ...COVERED, right: Math.max(COVERED.right, innerWidth - panelLeft + GAP) };
  const onRight = { ...COVERED, left: Math.max(COVERED.left, panelLeft + PANEL_WIDTH + GAP) };
  return onLeft.left + onLeft.right < onRight.left + onRight.right ? onLeft : onRight;
}

/** In screen pixels: the least that shows a token's face and state. */
export const LEGIBLE_TOKEN = 45;

/** Closing in hides the board's edges, which a smaller gain in size is not worth. */
const LEAST_GAIN = 1.2;

/** The tokens that must stay in view, and the side of an ordinary one. */
interface Subject {
  readonly box: Rect;
  readonly cell: number;
}

/**
 * Fits a board into the uncovered part of the screen, and returns the part of the map that is then shown there. If that
 * leaves the tokens of `subject` small, it closes in as far as keeps them all in view.
 */
export function frameBoard(board: Rect, panelLeft: number, subject?: Subject): Rect | undefined {
  const { left, right, top, bottom } = coveredWith(panelLeft);
  const room = { width: innerWidth - left - right, height: innerHeight - top - bottom };
  if (!canvas.ready || Math.min(room.width, room.height) <= 0) return undefined;
  const scaleFor = ({ width, height }: Rect): number => Math.min(room.width / width, room.height / height);
  const { box = board, cell = Infinity } = subject ?? {};
  const whole = scaleFor(board);
  const close = clamp(LEGIBLE_TOKEN / cell, whole, scaleFor(box));
  const scale = close < whole * LEAST_GAIN ? whole : close;
  const [width, height] = [room.width / scale, room.height / scale];
  const x = clamp(centreOf(board).x, box.x + box.width - width / 2, box.x + width / 2);
  const y = clamp(centreOf(board).y, box.y + box.height - height / 2, box.y + height / 2);
  const duration = prefersStillness() ? 1 : 300;
  inBackground(
    canvas.animatePan({ x: x - (left - right) / 2 / scale, y: y - (top - bottom) / 2 / scale, scale, duration }),
  );
  return { x: x - width / 2, y: y - height / 2, width, height };
}
