import type { Layout } from "../../presentation/gridless/layout";
import { clamp, type Point, type Rect } from "../../presentation/shapes";
import { isElement } from "../core/dom";
import { inBackground } from "../core/module";
import { sceneAround } from "../scene/setup";
import type { LayoutEditor } from "./layout-editor";
import { areaIn } from "./layout-edits";

const SMALLEST = 8;
const ARROWS: Readonly<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** In whole percent, so that neighbours meet exactly. */
export function shifted({ x, y, width, height }: Rect, by: Point, resizing: boolean): Rect {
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

  constructor(private readonly editor: LayoutEditor) {}

  /** To be called after each render, which puts a box where it is stored. */
  attend(box: HTMLElement): void {
    const dragged = this.unsaved.get(box.dataset.id);
    if (dragged) show(box, dragged);
    box.onkeydown = (event) => this.nudge(box, event);
    box.onpointerdown = (event) => this.drag(box, event);
  }

  private save(box: HTMLElement, change: (area: Rect) => Rect, kind: "move" | "nudge"): Promise<void> {
    const { id } = box.dataset;
    const edit = (layout: Layout): void => {
      const area = areaIn(layout, id);
      if (area) Object.assign(area, change(area));
    };
    return this.editor.edit(sceneAround(box), edit, kind);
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
