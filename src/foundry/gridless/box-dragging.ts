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
function shifted({ x, y, width, height }: Rect, by: Point, resizing: boolean): Rect {
  const add = (value: number, more: number, least: number, most: number): number =>
    clamp(Math.round(value + more), least, most);
  return resizing
    ? { x, y, width: add(width, by.x, SMALLEST, 100 - x), height: add(height, by.y, SMALLEST, 100 - y) }
    : { x: add(x, by.x, 0, 100 - width), y: add(y, by.y, 0, 100 - height), width, height };
}

/** Lets a card or box on the editor's map be moved and resized, by pointer or by keyboard. */
export function makeDraggable(editor: LayoutEditor, box: HTMLElement): void {
  const scene = sceneAround(box);
  const save = (by: Point, resizing: boolean): void =>
    inBackground(
      editor.edit(scene, (layout) => {
        const area = areaIn(layout, box.dataset.id);
        if (area) Object.assign(area, shifted(area, by, resizing));
      }),
    );

  box.onkeydown = (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    // Foundry would move the selected token as well.
    event.stopPropagation();
    event.preventDefault();
    save(arrow, event.shiftKey);
  };

  box.onpointerdown = (down) => {
    const map = box.parentElement?.getBoundingClientRect();
    if (!map || down.button !== 0) return;
    const resizing = isElement(down.target) && down.target.matches(".bz-grip");
    const [x = 0, y = 0, width = 0, height = 0] = [
      box.style.left,
      box.style.top,
      box.style.width,
      box.style.height,
    ].map(parseFloat);
    const travel = ({ clientX, clientY }: PointerEvent): Point => ({
      x: (100 * (clientX - down.clientX)) / map.width,
      y: (100 * (clientY - down.clientY)) / map.height,
    });
    box.setPointerCapture(down.pointerId);
    box.onpointermove = (move) => {
      const now = shifted({ x, y, width, height }, travel(move), resizing);
      box.style.cssText = `left:${now.x}%;top:${now.y}%;width:${now.width}%;height:${now.height}%`;
    };
    box.onpointerup = (up) => {
      box.onpointermove = null;
      box.onpointerup = null;
      save(travel(up), resizing);
    };
  };
}
