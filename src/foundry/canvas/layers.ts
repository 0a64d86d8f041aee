import { distanceBetween, type Point, type Shape } from "../../presentation/shapes";
import { Painter } from "./painter";

/** The board goes under the tokens' borders and nameplates, and the marks over them. */
const DEPTHS = { board: 150, marks: 250, hotspots: 260 };

/** Screen pixels that the pointer may travel in a click. */
const CLICK_SLACK = 12;
const DOUBLE_CLICK_TIME = 400;

/** The module's containers on the canvas. */
export class Layers {
  private readonly containers: PIXI.Container[] = [];
  private readonly board: Painter;
  private readonly marks: Painter;
  private readonly hotspots: PIXI.Container;
  private lastClick: (Point & { readonly time: number }) | undefined;

  constructor() {
    const layer = (zIndex: number): PIXI.Container => {
      const container = Object.assign(new PIXI.Container(), { zIndex });
      canvas.interface?.addChild(container);
      this.containers.push(container);
      return container;
    };
    this.board = new Painter(layer(DEPTHS.board));
    this.marks = new Painter(layer(DEPTHS.marks));
    this.hotspots = layer(DEPTHS.hotspots);
  }

  show(board: readonly Shape[], marks: readonly Shape[]): void {
    this.board.paint(board);
    this.marks.paint(marks);
    for (const child of this.hotspots.removeChildren()) child.destroy();
  }

  /** A later offer lies over an earlier one. */
  offer(covers: (point: Point) => boolean, cursor: string, onClick: (point: Point) => void): void {
    const area = this.hotspots.addChild(new PIXI.Container());
    area.hitArea = { contains: (x, y) => covers({ x, y }) };
    area.eventMode = "static";
    area.cursor = cursor;
    area.on("pointerdown", (press) => {
      if (press.button !== 0) return;
      // Foundry can release the selected token on the press. The redraw would then destroy this area in mid-click.
      press.stopPropagation();
      const start = { x: press.clientX, y: press.clientY };
      const point = area.toLocal(press.global);
      const finish = ({ clientX: x, clientY: y }: PointerEvent): void => {
        if (distanceBetween(start, { x, y }) <= CLICK_SLACK && !this.isSecondClick(start)) onClick(point);
      };
      addEventListener("pointerup", finish, { once: true, capture: true });
    });
  }

  /** The first click of a double click may already have lit the same place for the next unit. */
  private isSecondClick(at: Point): boolean {
    const last = this.lastClick;
    this.lastClick = { ...at, time: Date.now() };
    return !!last && Date.now() - last.time < DOUBLE_CLICK_TIME && distanceBetween(last, at) <= CLICK_SLACK;
  }

  destroy(): void {
    for (const container of this.containers) if (!container.destroyed) container.destroy({ children: true });
  }
}
