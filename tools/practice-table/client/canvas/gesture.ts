import type { Point } from "../documents/grid";

/** What a pressed mouse button is doing. Points are in the scene. */
export interface Gesture {
  move(point: Point, event: PointerEvent): void;
  /** Returns true to carry on with the button up. */
  release(point: Point, event: PointerEvent): unknown;
  cancel?(): void;
}
