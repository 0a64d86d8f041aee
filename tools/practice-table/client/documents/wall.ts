import { CONST } from "../../shared/constants";
import { ClientDocument } from "./document";
import type { Point } from "./grid";

/** Which side of the line from `a` to `b` a point lies on. */
const sideOf = (a: Point, b: Point, point: Point): number =>
  Math.sign((b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x));

export class Wall extends ClientDocument {
  static override readonly documentName = "Wall";
  declare readonly c: [number, number, number, number];
  declare readonly move: number;
  declare readonly sight: number;
  declare readonly door: number;
  declare readonly ds: number;

  _blocks(sense: "move" | "sight", from: Point, to: Point): boolean {
    if (!this[sense] || (this.door && this.ds === CONST.WALL_DOOR_STATES.OPEN)) return false;
    const [a, b] = [
      { x: this.c[0], y: this.c[1] },
      { x: this.c[2], y: this.c[3] },
    ];
    return sideOf(a, b, from) !== sideOf(a, b, to) && sideOf(from, to, a) !== sideOf(from, to, b);
  }
}
