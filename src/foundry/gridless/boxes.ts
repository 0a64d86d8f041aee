import { areasOf } from "../../presentation/gridless/drafting";
import { layoutOf, type Area } from "../../presentation/gridless/layout";
import { frameWithin } from "../../presentation/presenter";
import {
  centreOf,
  clamp,
  COLORS,
  contains,
  cornersOf,
  edged,
  inset,
  polygon,
  polyline,
  type Point,
  type Rect,
  type Shape,
} from "../../presentation/shapes";
import type { Handle } from "../combat/plugins";
import { isElement } from "../core/dom";
import { inBackground } from "../core/module";
import { boardFrameOf, sceneAround, type SetupContext } from "../scene/setup";
import { boxOf } from "../scene/tokens";

// Moving and resizing a layout's boxes and cards, on the editor's map and on the canvas.

export type MoveBox = (scene: Scene, id: string, to: (box: Rect) => Rect, kind: "move" | "nudge") => Promise<void>;

const SMALLEST = 8;
const ARROWS: Readonly<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** In whole percent, so that neighbours meet exactly. */
function shifted({ x, y, width, height }: Rect, by: Point, resizing: boolean): Rect {
  const add = (value: number, more: number, least: number, most: number): number =>
    clamp(Math.round(value + more), least, most);
  return resizing
    ? { x, y, width: add(width, by.x, SMALLEST, 100 - x), height: add(height, by.y, SMALLEST, 100 - y) }
    : { x: add(x, by.x, 0, 100 - width), y: add(y, by.y, 0, 100 - height), width, height };
}

function show(box: HTMLElement, { x, y, width, height }: Rect): void {
  box.style.cssText = `left:${x}%;top:${y}%;width:${width}%;height:${height}%`;
}

/** Lets the cards or boxes on the editor's map be moved and resized, by pointer or by keyboard. */
export class BoxDragging {
  /** Where each box has been dragged to, until that is saved. */
  private readonly unsaved = new Map<string | undefined, Rect>();

  constructor(private readonly moveBox: MoveBox) {}

  /** To be called after each render, which puts a box where it is stored. */
  attend(box: HTMLElement): void {
    const dragged = this.unsaved.get(box.dataset.id);
    if (dragged) show(box, dragged);
    box.onkeydown = (event) => this.nudge(box, event);
    box.onpointerdown = (event) => this.drag(box, event);
  }

  private async save(box: HTMLElement, to: (area: Rect) => Rect, kind: "move" | "nudge"): Promise<void> {
    const scene = sceneAround(box);
    if (scene) await this.moveBox(scene, box.dataset.id ?? "", to, kind);
  }

  private nudge(box: HTMLElement, event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    // Foundry would move the selected token as well.
    event.stopPropagation();
    event.preventDefault();
    inBackground(this.save(box, (area) => shifted(area, arrow, event.shiftKey), "nudge"));
  }

  private drag(box: HTMLElement, down: PointerEvent): void {
    const map = box.parentElement?.getBoundingClientRect();
    if (!map || down.button !== 0) return;
    const { dataset, style } = box;
    const resizing = isElement(down.target) && down.target.matches(".bz-grip");
    const [x = 0, y = 0, width = 0, height = 0] = [style.left, style.top, style.width, style.height].map(parseFloat);
    const follow = ({ clientX, clientY }: PointerEvent): Rect => {
      const travel = {
        x: (100 * (clientX - down.clientX)) / map.width,
        y: (100 * (clientY - down.clientY)) / map.height,
      };
      const now = shifted({ x, y, width, height }, travel, resizing);
      this.unsaved.set(dataset.id, now);
      show(box, now);
      return now;
    };
    const stop = (): void => {
      box.onpointermove = box.onpointerup = box.onpointercancel = null;
    };
    box.setPointerCapture(down.pointerId);
    box.onpointermove = follow;
    box.onpointercancel = () => {
      stop();
      this.unsaved.delete(dataset.id);
      show(box, { x, y, width, height });
    };
    box.onpointerup = (up) => {
      stop();
      const dropped = follow(up);
      const forget = (): unknown => this.unsaved.get(dataset.id) === dropped && this.unsaved.delete(dataset.id);
      inBackground(this.save(box, () => dropped, "move").finally(forget));
    };
  }
}

/** In cells. */
const GRIP = 0.55;

/** A cross to move by, and a slash to resize by. */
function drawGrip(grip: Rect, resizes: boolean): Shape[] {
  const { x, y, width, height } = inset(grip, grip.width / 4);
  const centre = centreOf(grip);
  const paint = { stroke: COLORS.paper, strokeWidth: grip.width / 10 };
  // prettier-ignore
  const strokes: Point[][] = resizes
    ? [[{ x, y: y + height }, { x: x + width, y }], [{ x: centre.x, y: y + height }, { x: x + width, y: centre.y }]]
    : [[{ x, y: centre.y }, { x: x + width, y: centre.y }], [{ x: centre.x, y }, { x: centre.x, y: y + height }]];
  return [
    polygon(cornersOf(grip), { fill: COLORS.ink, fillOpacity: 0.85 }),
    ...strokes.map((points) => polyline(points, paint)),
  ];
}

/** Each box and card has a grip to move it and one to resize it. With `isEditing`, all of it can be taken hold of. */
export function boxHandles(moveBox: MoveBox, context: SetupContext, isEditing: boolean): Handle[] {
  const { scene } = context;
  const { frame, cell, layout } = boardFrameOf(context);
  const isOnToken = (point: Point): boolean => scene.tokens.some((token) => contains(boxOf(token), point));

  function handleOf(area: Area, resizes: boolean): Handle {
    const box = frameWithin(frame, area);
    const size = Math.min(cell * GRIP, box.width / 3, box.height / 3);
    const grip = {
      x: box.x + box.width - size,
      y: box.y + (resizes ? box.height - size : 0),
      width: size,
      height: size,
    };
    const moved = ({ x, y }: Point): Rect =>
      shifted(area, { x: (100 * x) / frame.width, y: (100 * y) / frame.height }, resizes);
    return {
      shapes: drawGrip(grip, resizes),
      cursor: resizes ? "nwse-resize" : "move",
      covers: (point) => contains(isEditing && !resizes ? box : grip, point) && !isOnToken(point),
      preview: (shift) => edged(cornersOf(frameWithin(frame, moved(shift))), COLORS.acting, cell * 0.07, polygon),
      drop: (shift) => moveBox(scene, area.id, () => moved(shift), "move"),
    };
  }

  const boxes = areasOf(layoutOf(layout)).filter(({ points }) => !points);
  return [false, true].flatMap((resizes) => boxes.map((area) => handleOf(area, resizes)));
}
