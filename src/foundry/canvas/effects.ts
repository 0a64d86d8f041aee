import { EFFECT_TIME } from "../../presentation/effects";
import type { Effect } from "../../presentation/shapes";
import { PathPainter } from "./path-painter";

/** Draws an effect once, then moves and fades it. A timer removes it, since a background tab gets no frames. */
export function playEffect(layer: PIXI.Container, { shapes, shift, delay }: Effect): void {
  const container = layer.addChild(new PIXI.Container());
  new PathPainter(container).paint(shapes.filter((shape) => shape.kind === "path"));
  const start = performance.now() + delay;
  function step(): void {
    if (container.destroyed) return;
    const progress = Math.min(1, (performance.now() - start) / EFFECT_TIME);
    container.visible = progress >= 0;
    container.position.set(shift.x * progress, shift.y * progress);
    container.alpha = 1 - progress ** 4;
  }
  const ticker = canvas.app?.ticker;
  step();
  ticker?.add(step);
  setTimeout(() => {
    ticker?.remove(step);
    if (!container.destroyed) container.destroy({ children: true });
  }, delay + EFFECT_TIME);
}
