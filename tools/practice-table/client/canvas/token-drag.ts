import { Graphics, type Container } from "pixi.js";
import type { Data } from "../../shared/data";
import type { Point } from "../documents/grid";
import { moveTokens } from "../documents/movement";
import { currentUser } from "../documents/registry";
import { keybindings } from "../keybindings";
import { view } from "../view";
import type { Gesture } from "./input";
import type { Token } from "./token";

const DRAG_THRESHOLD = 10;

export const controlledTokens = (): Token[] => [...view.tokens.values()].filter((token) => token.controlled);

const savedPosition = ({ document: { _source } }: Token): Point => ({ x: Number(_source.x), y: Number(_source.y) });

/** Moves every selected token through the same offsets from where it stands. Each is a checkpoint. */
function moveSelected(offsets: Point[], method: string, snapped: boolean): void {
  const instructions = controlledTokens().map((token): [string, Data] => {
    const { x, y } = savedPosition(token);
    const waypoints = offsets.map((offset) => ({
      x: x + offset.x,
      y: y + offset.y,
      snapped,
      explicit: true,
      checkpoint: true,
    }));
    return [token.id, { waypoints }];
  });
  if (view.scene) void moveTokens(view.scene, Object.fromEntries(instructions), { method });
}

/** Shift drags freely. Letting go or clicking with Ctrl held sets a waypoint, and a plain click then ends the path. */
export class TokenDrag implements Gesture {
  readonly #ruler: Graphics;
  readonly #offsets: Point[] = [];
  #moved = false;

  constructor(
    stage: Container,
    readonly token: Token,
    readonly start: Point,
  ) {
    this.#ruler = stage.addChild(new Graphics());
    this.#ruler.eventMode = "none";
  }

  #offsetTo(point: Point, free: boolean): Point {
    const { size, isSquare } = this.token.document.parent.grid;
    const origin = savedPosition(this.token);
    const along = (axis: "x" | "y"): number => {
      const wanted = origin[axis] + point[axis] - this.start[axis];
      return (free || !isSquare ? wanted : Math.round(wanted / size) * size) - origin[axis];
    };
    return { x: along("x"), y: along("y") };
  }

  move(point: Point, { shiftKey }: PointerEvent): void {
    this.#moved ||= Math.hypot(point.x - this.start.x, point.y - this.start.y) > DRAG_THRESHOLD;
    if (!this.#moved || this.#ruler.destroyed) return;
    const { center, w } = this.token;
    const end = this.#offsetTo(point, shiftKey);
    const color = currentUser().color.css;
    this.#ruler.clear().lineStyle(6, color).moveTo(center.x, center.y);
    for (const { x, y } of [...this.#offsets, end]) this.#ruler.lineTo(center.x + x, center.y + y);
    this.#ruler
      .beginFill(color, 0.35)
      .drawCircle(center.x + end.x, center.y + end.y, w / 2)
      .endFill();
  }

  release(point: Point, { shiftKey, ctrlKey, metaKey }: PointerEvent): boolean {
    if (this.#moved) this.#offsets.push(this.#offsetTo(point, shiftKey));
    if (this.#moved && (ctrlKey || metaKey)) return true;
    this.cancel();
    if (this.#moved) moveSelected(this.#offsets, "dragging", !shiftKey);
    else if (!shiftKey) this.token.control();
    return false;
  }

  cancel(): void {
    if (!this.#ruler.destroyed) this.#ruler.destroy();
  }
}

export function registerTokenKeys(): void {
  const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] } as const;
  for (const [key, [columns, rows]] of Object.entries(steps)) {
    const onDown = (): boolean => {
      const size = view.scene?.grid.size ?? 0;
      moveSelected([{ x: columns * size, y: rows * size }], "keyboard", true);
      return controlledTokens().length > 0;
    };
    keybindings.register("core", `move${key}`, { uneditable: [{ key }], onDown });
  }
  keybindings.register("core", "target", {
    uneditable: [{ key: "KeyT" }, { key: "KeyT", modifiers: ["Shift"] }],
    onDown({ isShift }: { isShift: boolean }) {
      const token = [...view.tokens.values()].find(({ hover }) => hover);
      token?.setTarget(!token.isTargeted, { releaseOthers: !isShift });
      return !!token;
    },
  });
  keybindings.register("core", "delete", {
    uneditable: [{ key: "Delete" }],
    restricted: true,
    onDown: () =>
      void view.scene?.deleteEmbeddedDocuments(
        "Token",
        controlledTokens().map(({ id }) => id),
      ),
  });
}
