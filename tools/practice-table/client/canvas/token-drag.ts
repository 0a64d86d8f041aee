import { Graphics, type Container } from "pixi.js";
import type { Data } from "../../shared/data";
import type { Grid, Point } from "../documents/grid";
import { moveTokens } from "../documents/movement";
import { currentUser } from "../documents/registry";
import { keybindings } from "../keybindings";
import { notifications } from "../notifications";
import { session } from "../session";
import { view } from "../view";
import type { Gesture } from "./gesture";
import type { Token } from "./token";

const DRAG_THRESHOLD = 10;

export const controlledTokens = (): Token[] => [...view.tokens.values()].filter((token) => token.controlled);

const savedPosition = ({ document: { _source } }: Token): Point => ({ x: Number(_source.x), y: Number(_source.y) });

/** Moves every selected token that may be moved, along a path from where it stands. Each point is a checkpoint. */
function moveSelected(pathFrom: (origin: Point) => Point[], method: string, snapped: boolean): void {
  const tokens = controlledTokens().filter(({ document }) => !document.locked);
  if (tokens.length > 0 && session().paused && !currentUser().isGM)
    return notifications.warn("You cannot do this while the game is paused.", { console: false });
  const instructions = tokens.map((token): [string, Data] => {
    const waypoints = pathFrom(savedPosition(token)).map((to) => ({
      ...to,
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
    const pathFrom = (origin: Point): Point[] =>
      this.#offsets.map(({ x, y }) => ({ x: origin.x + x, y: origin.y + y }));
    if (this.#moved) moveSelected(pathFrom, "dragging", !shiftKey);
    else if (!shiftKey) this.token.control();
    return false;
  }

  cancel(): void {
    if (!this.#ruler.destroyed) this.#ruler.destroy();
  }
}

/** A key takes a token that is off the grid to the next line that way, and snaps it across as well. */
function keyStep(from: number, way: number, grid: Grid | undefined): number {
  const { size = 0, isSquare = false } = grid ?? {};
  if (!isSquare) return from + way * size;
  const line = way === 0 ? Math.round(from / size) : way > 0 ? Math.floor(from / size) + 1 : Math.ceil(from / size) - 1;
  return line * size;
}

export function registerTokenKeys(): void {
  const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] } as const;
  for (const [key, [columns, rows]] of Object.entries(steps)) {
    const onDown = (): boolean => {
      const step = (from: number, way: number): number => keyStep(from, way, view.scene?.grid);
      moveSelected(({ x, y }) => [{ x: step(x, columns), y: step(y, rows) }], "keyboard", true);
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
