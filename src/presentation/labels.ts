import { boxOfText, inset, type Label, type Rect, type Shape } from "./shapes";

// Labels on the board never overlap: the less important one is hidden until its token is hovered.

/** A lower rank wins. The board's own headings have rank 0. */
export const RANKS = { chance: 1, terrain: 2, health: 3, name: 4, range: 5, detail: 6, coordinate: 7 } as const;

/** Groups new shapes into one label, which is shown or hidden as a whole. */
export const labelled = (shapes: readonly Shape[], label: Label): Shape[] =>
  shapes.map((shape) => Object.assign(shape, { label }));

const overlap = (a: Rect, b: Rect): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

const ROW_HEIGHT = 100;

/** A spatial index of boxes in horizontal strips, so that each is compared with few others. */
class StripIndex<Box extends Rect> {
  private readonly rows = new Map<number, Box[]>();

  private rowsOf({ y, height }: Rect): Box[][] {
    const found: Box[][] = [];
    for (let row = Math.floor(y / ROW_HEIGHT); row * ROW_HEIGHT <= y + height; row++) {
      const boxes = this.rows.get(row) ?? [];
      this.rows.set(row, boxes);
      found.push(boxes);
    }
    return found;
  }

  add(box: Box): void {
    for (const row of this.rowsOf(box)) row.push(box);
  }

  hasUnder(box: Rect, counts: (other: Box) => boolean = () => true): boolean {
    return this.rowsOf(box).some((row) => row.some((other) => overlap(box, other) && counts(other)));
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
  const faces = new StripIndex<Rect & { unit: string }>();
  if (labels.some(({ avoidsFaces }) => avoidsFaces))
    for (const [unit, box] of tokens) faces.add({ unit, ...inset(box, box.width * 0.15) });
  const liesOnToken = (label: Label): boolean => faces.hasUnder(label, ({ unit }) => unit !== label.unit);
  const shown = new StripIndex<Label>();
  const leftOut = new Set<Label>();
  for (const label of [...labels].sort((a, b) => Number(isWanted(b)) - Number(isWanted(a)) || a.rank - b.rank)) {
    const isCovering = (label.avoidsFaces && !isWanted(label) && liesOnToken(label)) || shown.hasUnder(label);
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
