import {
  boxOfText,
  contains,
  inset,
  type Label,
  type PathShape,
  type Point,
  type Rect,
  type Shape,
  type TextShape,
} from "./shapes";

// Labels on the board never overlap: the less important one is hidden until its token is hovered.

/** A lower rank wins. The board's own headings have rank 0. */
export const RANKS = { chance: 1, terrain: 2, health: 3, name: 4, range: 5, detail: 6, coordinate: 7 } as const;

/** Groups new shapes into one label, which is shown or hidden as a whole. */
export function labelled(shapes: (PathShape | TextShape)[], label: Label): Shape[] {
  for (const shape of shapes) shape.label = label;
  return shapes;
}

const overlap = (a: Rect, b: Rect): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

const TILE = 200;
/** Two far tiles may share a key, which does no harm. */
const keyOf = (row: number, column: number): number => row * 1000 + column;

/** A spatial index of boxes in square tiles, so that each is compared with few others. */
export class BoxIndex<Box extends Rect> {
  private readonly tiles = new Map<number, Box[]>();

  /** Visits the tiles that a box touches, until `visit` returns true. */
  private someTile({ x, y, width, height }: Rect, visit: (boxes: Box[]) => boolean): boolean {
    for (let row = Math.floor(y / TILE); row * TILE <= y + height; row++) {
      for (let column = Math.floor(x / TILE); column * TILE <= x + width; column++) {
        const key = keyOf(row, column);
        let boxes = this.tiles.get(key);
        if (!boxes) this.tiles.set(key, (boxes = []));
        if (visit(boxes)) return true;
      }
    }
    return false;
  }

  add(box: Box): void {
    this.someTile(box, (boxes) => !boxes.push(box));
  }

  at(point: Point): Box[] {
    const tile = this.tiles.get(keyOf(Math.floor(point.y / TILE), Math.floor(point.x / TILE))) ?? [];
    return tile.filter((box) => contains(box, point));
  }

  /** Whether any box near this one `counts`. */
  someNear(box: Rect, counts: (other: Box) => boolean): boolean {
    return this.someTile(box, (boxes) => boxes.some(counts));
  }
}

function labelOf(shape: Shape): Label | undefined {
  if (shape.kind === "image") return undefined;
  return shape.label ?? (shape.kind === "text" ? { ...boxOfText(shape), rank: 0 } : undefined);
}

interface Crowding {
  readonly tokens?: ReadonlyMap<string, Rect>;
  /** Labels that the host draws itself. */
  readonly others?: readonly Label[];
  /** The hovered unit, whose labels take priority. */
  readonly pointedAt?: string | undefined;
}

function overlapping(labels: readonly Label[], { tokens = new Map(), pointedAt }: Crowding): Set<Label> {
  const isWanted = ({ unit }: Label): boolean => unit !== undefined && unit === pointedAt;
  const [faces, shown] = [new BoxIndex<Rect & { unit?: string }>(), new BoxIndex<Label>()];
  if (labels.some(({ avoidsFaces }) => avoidsFaces))
    tokens.forEach((box, unit) => faces.add(Object.assign(inset(box, box.width * 0.15), { unit })));
  const liesOnToken = (label: Label): boolean =>
    faces.someNear(label, (face) => overlap(label, face) && face.unit !== label.unit);
  const leftOut = new Set<Label>();
  for (const label of [...labels].sort((a, b) => Number(isWanted(b)) - Number(isWanted(a)) || a.rank - b.rank)) {
    const isCovering =
      (label.avoidsFaces && !isWanted(label) && liesOnToken(label)) ||
      shown.someNear(label, (other) => overlap(label, other));
    if (isCovering) leftOut.add(label);
    else shown.add(label);
  }
  return leftOut;
}

/** Removes overlapping labels from each layer, and moves the remaining labels to its top. */
export function withoutOverlaps(
  layers: readonly (readonly Shape[])[],
  crowding: Crowding = {},
): { layers: Shape[][]; leftOut: Set<Label> } {
  const labels = layers.map((shapes) => shapes.map(labelOf));
  const all = new Set<Label>();
  for (const list of [...labels, crowding.others ?? []]) for (const label of list) if (label) all.add(label);
  const leftOut = overlapping([...all], crowding);
  const thinned = layers.map((shapes, layer) => {
    const [plain, worded]: [Shape[], Shape[]] = [[], []];
    shapes.forEach((shape, index) => {
      const label = labels[layer]?.[index];
      if (!label) plain.push(shape);
      else if (!leftOut.has(label)) worded.push(shape);
    });
    return [...plain, ...worded];
  });
  return { layers: thinned, leftOut };
}
