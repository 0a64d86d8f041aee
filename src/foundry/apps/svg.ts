import { COLORS, fittedSize, type Point, type Shape } from "../../presentation/shapes";

// Shapes as the partial `bz-shape` draws them.

export const svgPoints = (points: readonly Point[]): string =>
  points.map(({ x, y }) => `${Math.round(x)},${Math.round(y)}`).join(" ");

function svgShape(shape: Shape): object {
  if (shape.kind === "image") return shape;
  if (shape.kind === "text")
    return { color: COLORS.paper, ...shape, size: fittedSize(shape), halo: fittedSize(shape) / 5 };
  const points = svgPoints(shape.open ? shape.points : [...shape.points, ...shape.points.slice(0, 2)]);
  return { fill: "none", fillOpacity: 1, stroke: "none", strokeWidth: 1, strokeOpacity: 1, ...shape, points };
}

/** As on the canvas, words lie above everything else. */
export function svgShapes(shapes: readonly Shape[]): object[] {
  const rank = ({ kind }: Shape): number => (kind === "text" ? 1 : 0);
  return [...shapes].sort((a, b) => rank(a) - rank(b)).map(svgShape);
}
