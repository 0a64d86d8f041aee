export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Rect extends Point, Size {}

/** Colours are `#rrggbb`. */
interface Paint {
  readonly fill?: string;
  readonly fillOpacity?: number;
  readonly stroke?: string;
  readonly strokeWidth?: number;
  readonly strokeOpacity?: number;
}

/** The bounds of a text and its background. Of two that overlap, the one with the higher `rank` is hidden. */
export interface Label extends Rect {
  readonly rank: number;
  /** The unit that it describes. */
  readonly unit?: string | undefined;
  /** Whether it is hidden if it would lie on another unit's face, as a nameplate is. */
  readonly avoidsFaces?: boolean | undefined;
}

interface PartOfLabel {
  label?: Label | undefined;
}

/** Closed unless `open`. */
export interface PathShape extends Paint, PartOfLabel {
  readonly kind: "path";
  readonly points: readonly Point[];
  readonly open?: boolean;
}

/** One line, centred on its point and outlined so that it reads on any map. */
export interface TextShape extends Point, PartOfLabel {
  readonly kind: "text";
  readonly text: string;
  readonly size: number;
  readonly color?: string;
  /** Longer text is set smaller. */
  readonly maxWidth?: number;
}

export interface ImageShape extends Rect {
  readonly kind: "image";
  readonly src: string;
}

/** Boards are described once in these, in scene pixels, and drawn by the canvas, the board window and Roll20. */
export type Shape = PathShape | TextShape | ImageShape;

export const COLORS = {
  ink: "#14161c",
  paper: "#f6f1e4",
  allies: "#5db4f0",
  enemies: "#f5905b",
  objects: "#c2c8d4",
  aloft: "#d8f3ff",
  acting: "#ffd45e",
  reach: "#7ee6a2",
  attack: "#ff6b5e",
} as const;

export const centreOf = ({ x, y, width, height }: Rect): Point => ({ x: x + width / 2, y: y + height / 2 });
export const distanceBetween = (a: Point, b: Point): number => Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

export function inset({ x, y, width, height }: Rect, margin: number): Rect {
  const by = Math.min(margin, width / 4, height / 4);
  return { x: x + by, y: y + by, width: width - 2 * by, height: height - 2 * by };
}

export function contains({ x, y, width, height }: Rect, point: Point): boolean {
  return point.x >= x && point.x <= x + width && point.y >= y && point.y <= y + height;
}

/** A box in percent of a frame. */
export function percentOf(frame: Rect, { x, y, width, height }: Rect): Rect {
  const across = (length: number): number => (length * 100) / frame.width;
  const down = (length: number): number => (length * 100) / frame.height;
  return { x: across(x - frame.x), y: down(y - frame.y), width: across(width), height: down(height) };
}

export function cornersOf({ x, y, width, height }: Rect): Point[] {
  return [
    { x, y },
    { x: x + width, y },
    { x: x + width, y: y + height },
    { x, y: y + height },
  ];
}

export function circleAround({ x, y }: Point, radius: number, corners: number = 32): Point[] {
  const points: Point[] = [];
  for (let corner = 0; corner < corners; corner++) {
    const angle = (2 * Math.PI * corner) / corners;
    points.push({ x: x + radius * Math.cos(angle), y: y + radius * Math.sin(angle) });
  }
  return points;
}

/** Every path has every field, which makes a board of thousands much quicker to build and to compare. */
function pathOf(points: readonly Point[], paint: Paint, open?: boolean, label?: Label): PathShape {
  const { fill, fillOpacity, stroke, strokeWidth, strokeOpacity } = paint;
  return { kind: "path", points, open, fill, fillOpacity, stroke, strokeWidth, strokeOpacity, label };
}

export const polygon = (points: readonly Point[], paint: Paint): PathShape => pathOf(points, paint);

export const polyline = (points: readonly Point[], paint: Paint): PathShape => pathOf(points, paint, true);

/** A line with a dark edge, which reads on any map. */
export const edged = (points: readonly Point[], stroke: string, strokeWidth: number, trace = polyline): Shape[] => [
  trace(points, { stroke: COLORS.ink, strokeWidth: strokeWidth * 2.2, strokeOpacity: 0.6 }),
  trace(points, { stroke, strokeWidth }),
];

export function label(
  { x, y }: Point,
  text: string,
  size: number,
  { color, maxWidth, label }: Pick<TextShape, "color" | "maxWidth" | "label"> = {},
): TextShape {
  return { kind: "text", x, y, text, size, color, maxWidth, label };
}

/** A text's estimated width, in multiples of its size. Nothing is measured, so all hosts lay labels out alike. */
function lengthOf(text: string): number {
  let wide = 0;
  for (let at = 0; at < text.length; at++)
    if (text.charCodeAt(at) > 0x2e7f || "MWmw%@…".includes(text.charAt(at))) wide++;
  return 0.62 * Math.max(1, text.length) + 0.36 * wide;
}

export const plaqueWidth = (text: string, size: number): number => size * (lengthOf(text) + 0.5);

export const fittedSize = ({ text, size, maxWidth = Infinity }: TextShape): number =>
  Math.min(size, maxWidth / lengthOf(text));

export function boxOfText(shape: TextShape): Rect {
  const size = fittedSize(shape);
  const [width, height] = [size * lengthOf(shape.text), size * 1.2];
  return { x: shape.x - width / 2, y: shape.y - height / 2, width, height };
}

/** Text on a dark plate, which reads over a token or a busy map. */
export function plaque(
  centre: Point,
  text: string,
  size: number,
  color: string,
  {
    maxWidth = Infinity,
    rank = 0,
    unit,
    avoidsFaces,
  }: Partial<Omit<Label, keyof Rect> & Pick<TextShape, "maxWidth">> = {},
): Shape[] {
  const [width, height] = [Math.min(maxWidth, plaqueWidth(text, size)), size * 1.2];
  const box = { x: centre.x - width / 2, y: centre.y - height / 2, width, height, rank, unit, avoidsFaces };
  return [
    pathOf(cornersOf(box), { fill: COLORS.ink, fillOpacity: 0.85 }, undefined, box),
    label(centre, text, size, { color, maxWidth: width, label: box }),
  ];
}

/** Shapes that show for a moment. They move by `shift` as they fade, after a `delay`. Times are in milliseconds. */
export interface Effect {
  readonly shapes: readonly Shape[];
  readonly shift: Point;
  readonly delay: number;
  readonly duration?: number;
}
