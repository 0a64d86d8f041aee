import { EFFECT_TIME } from "../../presentation/effects";
import { COLORS, fittedSize, type Effect, type PathShape, type Point, type Shape } from "../../presentation/shapes";

// Shapes as the partial `bz-shape` draws them.

export const svgPoints = (points: readonly Point[]): string =>
  points.map(({ x, y }) => `${Math.round(x)},${Math.round(y)}`).join(" ");

export type SvgShape = Exclude<Shape, PathShape> | (Omit<PathShape, "points"> & { readonly points: string });

function svgShape(shape: Shape): SvgShape & { readonly halo?: number } {
  if (shape.kind === "image") return shape;
  if (shape.kind === "text")
    return { color: COLORS.paper, ...shape, size: fittedSize(shape), halo: fittedSize(shape) / 5 };
  const points = svgPoints(shape.open ? shape.points : [...shape.points, ...shape.points.slice(0, 2)]);
  return { fill: "none", fillOpacity: 1, stroke: "none", strokeWidth: 1, strokeOpacity: 1, ...shape, points };
}

/** As on the canvas, words lie above everything else. */
export function svgShapes(shapes: readonly Shape[]): SvgShape[] {
  const rank = ({ kind }: Shape): number => (kind === "text" ? 1 : 0);
  return [...shapes].sort((a, b) => rank(a) - rank(b)).map(svgShape);
}

/** Draws an effect's paths into an `svg`, and takes them away again when it has played. */
export function playEffect(svg: Element, { shapes, shift, delay }: Effect): void {
  for (const shape of shapes) {
    if (shape.kind !== "path") continue;
    const { points, open, fill = "none", stroke = "none", strokeWidth = 1, strokeOpacity = 1 } = shape;
    const path = svg.ownerDocument.createElementNS("http://www.w3.org/2000/svg", "path");
    path.setAttribute("d", `M${svgPoints(points)}${open ? "" : "Z"}`);
    Object.assign(path.style, { fill, stroke, strokeWidth, strokeOpacity, opacity: 0 });
    const frames = { opacity: [1, 1, 1, 0], translate: ["0 0", `${shift.x}px ${shift.y}px`] };
    svg.appendChild(path).animate(frames, { delay, duration: EFFECT_TIME }).onfinish = () => path.remove();
  }
}
