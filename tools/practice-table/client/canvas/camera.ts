import type { Container } from "pixi.js";
import type { Point } from "../documents/grid";
import type { Scene } from "../documents/scene";
import { Hooks } from "../hooks";

export type Aim = Partial<Point & { scale: number }>;

/** Pixels taken by the scene controls and the top bar. */
const MARGIN = { left: 92, top: 52, other: 8 };

/** As in Foundry, the stage's pivot is the scene point at the middle of the screen. */
export function aim(
  stage: Container,
  canvas: object,
  { x = stage.pivot.x, y = stage.pivot.y, scale = stage.scale.x }: Aim,
): void {
  stage.position.set(innerWidth / 2, innerHeight / 2);
  stage.pivot.set(x, y);
  stage.scale.set(Math.min(3, Math.max(0.05, scale)));
  Hooks.callAll("canvasPan", canvas, { x, y, scale: stage.scale.x });
}

/** The view that fits the map into the space left of the sidebar. */
export function wholeMap({ dimensions }: Scene): Aim {
  const right = (document.getElementById("sidebar")?.getBoundingClientRect().left ?? innerWidth) - MARGIN.other;
  const bottom = innerHeight - MARGIN.other;
  const scale = Math.min((right - MARGIN.left) / dimensions.sceneWidth, (bottom - MARGIN.top) / dimensions.sceneHeight);
  return {
    x: dimensions.width / 2 + (innerWidth - right - MARGIN.left) / 2 / scale,
    y: dimensions.height / 2 + (innerHeight - bottom - MARGIN.top) / 2 / scale,
    scale,
  };
}
