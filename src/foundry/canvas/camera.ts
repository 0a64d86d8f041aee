import { centreOf, type Rect } from "../../presentation/shapes";
import { inBackground } from "../core/module";
import type { Combats } from "../runner/combats";
import { PANEL_WIDTH, SIDEBAR_ROOM } from "../ui/window-places";

export const prefersStillness = (): boolean => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Stops a token's animation for a user who prefers reduced motion. The GM's tab starts it for everyone. */
export function skipGlide(combats: Combats, token: TokenDocument): void {
  if (canvas.ready && prefersStillness() && combats.fightWith(token)) token.object?.stopAnimation();
}

/** Screen pixels taken by the scene controls, the sidebar, the scene list and the hotbar. */
const COVERED = { left: 96, right: SIDEBAR_ROOM, top: 120, bottom: 70 };
const GAP = 6;

/** The board goes on whichever side of the panel has more room. */
function coveredWith(panelLeft: number): typeof COVERED {
  const onLeft = { ...COVERED, right: Math.max(COVERED.right, innerWidth - panelLeft + GAP) };
  const onRight = { ...COVERED, left: Math.max(COVERED.left, panelLeft + PANEL_WIDTH + GAP) };
  return onLeft.left + onLeft.right < onRight.left + onRight.right ? onLeft : onRight;
}

/** Pans and zooms so that the whole board fits in the uncovered part of the screen. */
export function frameBoard(frame: Rect, panelLeft: number | undefined): void {
  if (!canvas.ready) return;
  const { left, right, top, bottom } = panelLeft === undefined ? COVERED : coveredWith(panelLeft);
  const scale = Math.min((innerWidth - left - right) / frame.width, (innerHeight - top - bottom) / frame.height);
  if (scale <= 0) return;
  const { x, y } = centreOf(frame);
  const duration = prefersStillness() ? 1 : 300;
  inBackground(
    canvas.animatePan({ x: x - (left - right) / 2 / scale, y: y - (top - bottom) / 2 / scale, scale, duration }),
  );
}
