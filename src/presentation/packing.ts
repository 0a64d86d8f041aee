import { centreOf, clamp, distanceBetween, inset, type Point, type Rect, type Size } from "./shapes";

/** A unit's token: its size in pixels, and its centre now, if it has one. */
export interface Piece extends Size {
  readonly id: string;
  readonly hidden: boolean;
  readonly fallen?: boolean | undefined;
  readonly current?: Point | undefined;
}

type Spots = Map<string, Point>;

/** Slot spacing, in cells: the widest for a few tokens, and the next that still leaves room for nameplates. */
const WIDEST_PITCH = 2.3;
const ROOMY_PITCH = 1.6;
const TIGHTEN = 0.93;

/** An area divided into slots that are `pitch` apart, of which a piece takes one or more. */
class Lattice {
  private readonly columns: number;
  private readonly rows: number;
  private readonly origin: Point;
  private readonly taken: Uint8Array;

  constructor(
    private readonly area: Rect,
    private readonly cell: number,
    private readonly pitch: number,
  ) {
    this.columns = clamp(Math.floor(area.width / pitch), 1, 200);
    this.rows = clamp(Math.floor(area.height / pitch), 1, 200);
    const centre = centreOf(area);
    this.origin = { x: centre.x - (this.columns * pitch) / 2, y: centre.y - (this.rows * pitch) / 2 };
    this.taken = new Uint8Array(this.columns * this.rows);
  }

  get capacity(): number {
    return this.taken.length;
  }

  /** In a crowd ordinary tokens overlap, but a large one keeps its room so that it covers none of them. */
  private span({ width, height }: Size): Size {
    const { cell, pitch } = this;
    const slots = (size: number): number =>
      size <= cell ? 1 : Math.ceil((size + Math.max(0, pitch - cell)) / Math.max(pitch, cell / 2));
    return { width: Math.min(slots(width), this.columns), height: Math.min(slots(height), this.rows) };
  }

  /** The centre of a piece whose top left corner is in that slot, clamped to the area. */
  centreAt(slot: Point, piece: Size): Point {
    const { area, origin, pitch } = this;
    const span = this.span(piece);
    const within = (wanted: number, start: number, room: number, size: number): number =>
      size >= room ? start + room / 2 : clamp(wanted, start + size / 2, start + room - size / 2);
    return {
      x: within(origin.x + (slot.x + span.width / 2) * pitch, area.x, area.width, piece.width),
      y: within(origin.y + (slot.y + span.height / 2) * pitch, area.y, area.height, piece.height),
    };
  }

  slotUnder({ x, y }: Point, piece: Size): Point {
    const span = this.span(piece);
    return {
      x: Math.round((x - this.origin.x) / this.pitch - span.width / 2),
      y: Math.round((y - this.origin.y) / this.pitch - span.height / 2),
    };
  }

  slotsNearest(focus: Point): Point[] {
    const slots = Array.from(this.taken, (_, index) => {
      const slot = { x: index % this.columns, y: Math.floor(index / this.columns) };
      return { slot, distance: distanceBetween(this.centreAt(slot, { width: 0, height: 0 }), focus) };
    });
    return slots.sort((a, b) => a.distance - b.distance).map(({ slot }) => slot);
  }

  /** Takes the slots in which a token would be mostly covered by one that stands at the point. */
  avoid({ x, y }: Point): void {
    const [reach, { origin, pitch }] = [this.cell * 0.7, this];
    const from = (along: number): number => Math.ceil((along - reach) / pitch - 0.5);
    for (let row = from(y - origin.y); origin.y + (row + 0.5) * pitch < y + reach; row++)
      for (let column = from(x - origin.x); origin.x + (column + 0.5) * pitch < x + reach; column++)
        this.claim({ x: column, y: row }, { width: 0, height: 0 });
  }

  isFree({ x, y }: Point): boolean {
    return x >= 0 && y >= 0 && x < this.columns && y < this.rows && !this.taken[y * this.columns + x];
  }

  claim(slot: Point, piece: Size): boolean {
    if (!this.isFree(slot)) return false;
    const { width, height } = this.span(piece);
    const [right, bottom] = [slot.x + width, slot.y + height];
    for (let y = slot.y; y < bottom; y++) {
      for (let x = slot.x; x < right; x++) if (!this.isFree({ x, y })) return false;
    }
    for (let y = slot.y; y < bottom; y++) this.taken.fill(1, y * this.columns + slot.x, y * this.columns + right);
    return true;
  }
}

function fill(lattice: Lattice, pieces: readonly Piece[], focus: Point, keepSpots: boolean): Spots | null {
  if (pieces.length > lattice.capacity) return null;
  const spots: Spots = new Map();
  function seat(unplaced: readonly Piece[], order: (nearestFirst: Point[]) => Point[]): boolean {
    const slots = unplaced.length > 0 ? order(lattice.slotsNearest(focus)) : [];
    return unplaced.every((piece) => {
      const index = slots.findIndex((slot) => lattice.claim(slot, piece));
      const [slot] = index < 0 ? [] : slots.splice(index, 1);
      if (slot) spots.set(piece.id, lattice.centreAt(slot, piece));
      return slot !== undefined;
    });
  }

  const fallen = pieces.filter((piece) => piece.fallen);
  if (!seat(fallen, (slots) => slots.reverse())) return null;
  for (const piece of keepSpots ? pieces : []) {
    if (!piece.current || piece.fallen) continue;
    const slot = lattice.slotUnder(piece.current, piece);
    const centre = lattice.centreAt(slot, piece);
    if (distanceBetween(centre, piece.current) < 1.5 && lattice.claim(slot, piece)) spots.set(piece.id, centre);
  }
  const unplaced = pieces.filter(({ id }) => !spots.has(id)).sort((a, b) => b.width * b.height - a.width * a.height);
  return seat(unplaced, (slots) => slots) ? spots : null;
}

function packTogether(area: Rect, pieces: readonly Piece[], cell: number, focus: Point, others?: Spots): Spots {
  if (pieces.length === 0) return new Map();
  const crowded = Math.sqrt((area.width * area.height) / pieces.length);
  const tighter = (pitch: number): number => Math.min(cell * ROOMY_PITCH, pitch * TIGHTEN);
  for (let pitch = cell * WIDEST_PITCH; pitch > 0.5; pitch = tighter(pitch)) {
    if (pitch > crowded && pieces.length > 1) continue;
    const attempt = (keepSpots: boolean): Spots | null => {
      const lattice = new Lattice(area, cell, pitch);
      if (pitch > cell / 2) others?.forEach((spot) => lattice.avoid(spot));
      return fill(lattice, pieces, focus, keepSpots);
    };
    const spots = attempt(true) ?? attempt(false);
    if (spots) return spots;
  }
  return new Map(pieces.map(({ id }) => [id, centreOf(area)]));
}

/**
 * Arranges tokens in an area, near `focus`, and returns their centres. They overlap only if they must. A token that is
 * already on a slot keeps it, so an arrival moves nobody else unless the spacing must shrink. Fallen tokens go to the
 * far edge. Hidden tokens are arranged afterwards, so that they leave no gap among the visible ones, and clear of them.
 */
export function pack(area: Rect, pieces: readonly Piece[], cell: number, focus: Point = centreOf(area)): Spots {
  const centre = centreOf(area);
  const farEnd = { x: 2 * centre.x - focus.x - area.width / 2, y: 2 * centre.y - focus.y - area.height / 2 };
  const visible = pieces.filter((piece) => !piece.hidden);
  const hidden = pieces.filter((piece) => piece.hidden);
  const shown = packTogether(area, visible, cell, focus);
  return new Map([...shown, ...packTogether(inset(area, cell / 3), hidden, cell, farEnd, shown)]);
}

const MAX_GROWTH = 1.6;
const MAX_GROWN = 60;

/** Enlarges all tokens alike, as far as the two nearest allow, for the board window. */
export function enlargeTokens(boxes: ReadonlyMap<string, Rect>): ReadonlyMap<string, Rect> {
  if (boxes.size > MAX_GROWN) return boxes;
  const all = [...boxes.values()];
  const room = (a: Rect, b: Rect): number => (1.36 * distanceBetween(centreOf(a), centreOf(b))) / (a.width + b.width);
  const rooms = all.flatMap((box, index) => all.slice(0, index).map((other) => room(box, other)));
  const scale = clamp(Math.min(...rooms), 1, MAX_GROWTH);
  const grow = (box: Rect): Rect => {
    const [{ x, y }, width, height] = [centreOf(box), box.width * scale, box.height * scale];
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  return new Map([...boxes].map(([id, box]) => [id, grow(box)]));
}
