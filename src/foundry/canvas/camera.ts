import { centreOf, type Rect } from "../../presentation/shapes";
import { inBackground } from "../module";
import { prefersStillness } from "./motion";

/** Screen pixels taken by the controls and the panel on the left, the sidebar, the navigation and the hotbar. */
const COVERED = { left: 390, right: 350, top: 60, bottom: 70 };

/** Brings the whole board into the part of the screen that nothing covers. */
export function frameBoard(frame: Rect): void {
  if (!canvas.ready) return;
  const { left, right, top, bottom } = COVERED;
  const scale = Math.min((innerWidth - left - right) / frame.width, (innerHeight - top - bottom) / frame.height);
  if (scale <= 0) return;
  const { x, y } = centreOf(frame);
  const duration = prefersStillness() ? 1 : 300;
  inBackground(
    canvas.animatePan({ x: x - (left - right) / 2 / scale, y: y - (top - bottom) / 2 / scale, scale, duration }),
  );
}
