import { CONST } from "../../shared/constants";
import type { Data } from "../../shared/data";
import { strict } from "../strict";

export interface Point {
  x: number;
  y: number;
}

interface Offset {
  i: number;
  j: number;
}

export class Grid {
  readonly type: number;
  readonly size: number;
  readonly sizeX: number;
  readonly sizeY: number;
  readonly distance: number;
  readonly units: string;
  readonly alpha: number;
  readonly isGridless: boolean;
  readonly isSquare: boolean;
  readonly isHexagonal: boolean;

  constructor(source: Data) {
    this.type = Number(source.type);
    this.size = this.sizeX = this.sizeY = Number(source.size);
    this.distance = Number(source.distance);
    this.units = String(source.units);
    this.alpha = Number(source.alpha);
    this.isGridless = this.type === CONST.GRID_TYPES.GRIDLESS;
    this.isSquare = this.type === CONST.GRID_TYPES.SQUARE;
    this.isHexagonal = !this.isGridless && !this.isSquare;
  }

  /** `i` is the row and `j` the column. */
  getOffset(place: Point | Offset): Offset {
    if (this.isHexagonal) throw new Error("The practice table does not measure hexagonal grids.");
    if ("i" in place) return { i: place.i, j: place.j };
    const size = this.isGridless ? 1 : this.size;
    return { i: Math.floor(place.y / size), j: Math.floor(place.x / size) };
  }

  getTopLeftPoint(place: Point | Offset): Point {
    return this.#pointIn(place, 0);
  }

  getCenterPoint(place: Point | Offset): Point {
    return this.#pointIn(place, 0.5);
  }

  #pointIn(place: Point | Offset, fraction: number): Point {
    if (this.isGridless) return "i" in place ? { x: place.j, y: place.i } : { x: place.x, y: place.y };
    const { i, j } = this.getOffset(place);
    return { x: (j + fraction) * this.size, y: (i + fraction) * this.size };
  }
}
strict("Grid", Grid.prototype);
