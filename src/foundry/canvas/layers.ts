import { distanceBetween, type Effect, type Point, type Shape } from "../../presentation/shapes";
import type { Handle } from "../combat/plugins";
import { inBackground } from "../core/module";
import { Painter, playEffect } from "./painter";

/** The board goes under the tokens' borders and nameplates, and the marks over them. */
const DEPTHS = { board: 150, marks: 250, effects: 252, preview: 255, hotspots: 260 };

/** Screen pixels that the pointer may travel in a click. */
const CLICK_SLACK = 12;
const DRAG_SLACK = 3;
const DOUBLE_CLICK_TIME = 400;

/** The module's containers on the canvas. */
export class Layers {
  private readonly containers: PIXI.Container[] = [];
  private readonly board = new Painter(this.addLayer(DEPTHS.board));
  private readonly marks = new Painter(this.addLayer(DEPTHS.marks));
  private readonly effects = Object.assign(this.addLayer(DEPTHS.effects), { eventMode: "none" as const });
  private readonly preview = new Painter(this.addLayer(DEPTHS.preview));
  private readonly hotspots = this.addLayer(DEPTHS.hotspots);
  private lastClick: (Point & { readonly time: number }) | undefined;

  private addLayer(zIndex: number): PIXI.Container {
    const container = Object.assign(new PIXI.Container(), { zIndex });
    canvas.interface?.addChild(container);
    this.containers.push(container);
    return container;
  }

  show(board: readonly Shape[], marks: readonly Shape[]): void {
    this.board.paint(board);
    this.marks.paint(marks);
    for (const child of this.hotspots.removeChildren()) child.destroy();
  }

  play(effects: readonly Effect[]): void {
    for (const effect of effects) playEffect(this.effects, effect);
  }

  /** Adds a clickable area, on top of the earlier ones. */
  addClickArea(covers: (point: Point) => boolean, cursor: string, onClick: (point: Point) => void): void {
    this.onPress(covers, cursor, (start, point) => {
      const finish = ({ clientX: x, clientY: y }: PointerEvent): void => {
        if (distanceBetween(start, { x, y }) <= CLICK_SLACK && !this.isSecondClick(start)) onClick(point);
      };
      addEventListener("pointerup", finish, { once: true, capture: true });
    });
  }

  /** Adds a drag handle. A drag survives redraws, and Escape cancels it. */
  addDragHandle(handle: Handle): void {
    this.onPress(handle.covers, handle.cursor, (start) => {
      const drag = new AbortController();
      const options = { capture: true, signal: drag.signal };
      const scale = canvas.stage?.scale.x ?? 1;
      const shiftTo = ({ clientX, clientY }: PointerEvent): Point => ({
        x: (clientX - start.x) / scale,
        y: (clientY - start.y) / scale,
      });
      const show = (shapes: readonly Shape[]): void => {
        if (!this.hotspots.destroyed) this.preview.paint(shapes);
      };
      const stop = (): void => {
        drag.abort();
        show([]);
      };
      const drop = (release: PointerEvent): void => {
        stop();
        if (distanceBetween(start, { x: release.clientX, y: release.clientY }) > DRAG_SLACK)
          inBackground(handle.drop(shiftTo(release)));
      };
      addEventListener("pointermove", (move) => show(handle.preview(shiftTo(move))), options);
      addEventListener("pointerup", drop, options);
      addEventListener("pointercancel", stop, options);
      addEventListener("keydown", ({ key }) => key === "Escape" && stop(), options);
    });
  }

  /** `pressed` gets the position in screen pixels, then in scene pixels. */
  private onPress(
    covers: (point: Point) => boolean,
    cursor: string,
    pressed: (start: Point, point: Point) => void,
  ): void {
    const area = this.hotspots.addChild(new PIXI.Container());
    area.hitArea = { contains: (x, y) => covers({ x, y }) };
    area.eventMode = "static";
    area.cursor = cursor;
    area.on("pointerdown", (press) => {
      if (press.button !== 0) return;
      // Foundry can release the selected token on the press. The redraw would then destroy this area in mid-click.
      press.stopPropagation();
      pressed({ x: press.clientX, y: press.clientY }, area.toLocal(press.global));
    });
  }

  /** Ignores the second click of a double click, since the first may have lit the same place for the next unit. */
  private isSecondClick(at: Point): boolean {
    const last = this.lastClick;
    this.lastClick = { ...at, time: Date.now() };
    return !!last && Date.now() - last.time < DOUBLE_CLICK_TIME && distanceBetween(last, at) <= CLICK_SLACK;
  }

  destroy(): void {
    for (const container of this.containers) if (!container.destroyed) container.destroy({ children: true });
  }
}
