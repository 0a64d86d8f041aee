import { centreOf, clamp, distanceBetween, type Point, type Rect } from "./shapes";

export type Polygon = readonly Point[];

const SAMPLES = 20;

export const between = (a: Point, b: Point, share: number): Point => ({
  x: a.x + (b.x - a.x) * share,
  y: a.y + (b.y - a.y) * share,
});

const edgesOf = (points: Polygon): [Point, Point][] =>
  points.map((point, index) => [point, points[(index + 1) % points.length] ?? point]);

export const areaOf = (points: Polygon): number =>
  Math.abs(edgesOf(points).reduce((sum, [a, b]) => sum + a.x * b.y - b.x * a.y, 0)) / 2;

export function insideOf(points: Polygon): (point: Point) => boolean {
  const edges = edgesOf(points);
  // A ray from a point inside crosses an odd number of edges.
  return ({ x, y }) => {
    const isCrossed = ([a, b]: [Point, Point]): boolean => {
      const spansRay = Math.min(a.y, b.y) <= y && y < Math.max(a.y, b.y);
      return spansRay && x < a.x + ((y - a.y) * (b.x - a.x)) / (b.y - a.y);
    };
    return edges.filter(isCrossed).length % 2 === 1;
  };
}

export function nearestOn(points: Polygon, to: Point): Point {
  const onEdges = edgesOf(points).map(([a, b]) => {
    const along = ((to.x - a.x) * (b.x - a.x) + (to.y - a.y) * (b.y - a.y)) / distanceBetween(a, b) ** 2;
    return between(a, b, clamp(along || 0, 0, 1));
  });
  return onEdges.reduce((best, point) => (distanceBetween(point, to) < distanceBetween(best, to) ? point : best));
}

/** 0 inside. */
export const distanceTo = (points: Polygon, point: Point): number =>
  insideOf(points)(point) ? 0 : distanceBetween(nearestOn(points, point), point);

export function boundsOf(points: Polygon): Rect {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** Roughly the largest rectangle within `bounds` of which every part is free. */
export function largestRect(bounds: Rect, isFree: (point: Point) => boolean): Rect {
  const [width, height] = [bounds.width / SAMPLES, bounds.height / SAMPLES];
  const freeAbove: number[] = [];
  let [best, most] = [bounds, 0];
  for (let row = 1; row <= SAMPLES; row++) {
    for (let column = 0; column < SAMPLES; column++) {
      const centre = { x: bounds.x + (column + 0.5) * width, y: bounds.y + (row - 0.5) * height };
      freeAbove[column] = isFree(centre) ? (freeAbove[column] ?? 0) + 1 : 0;
      for (let left = column, rows = SAMPLES; left >= 0; left--) {
        rows = Math.min(rows, freeAbove[left] ?? 0);
        const columns = column - left + 1;
        if (rows * columns <= most) continue;
        most = rows * columns;
        best = {
          x: bounds.x + left * width,
          y: bounds.y + (row - rows) * height,
          width: columns * width,
          height: rows * height,
        };
      }
    }
  }
  return best;
}

export const areApart = (a: Rect, b: Rect, gap: number): boolean =>
  a.x + a.width + gap < b.x || a.y + a.height + gap < b.y || b.x + b.width + gap < a.x || b.y + b.height + gap < a.y;

/** Whether some of one outline lies well inside another, and not only along its border. */
export function reachesInto(inner: Polygon, outer: Polygon): boolean {
  const centre = centreOf(boundsOf(inner));
  const probes = edgesOf(inner).flatMap(([a, b]) =>
    [a, between(a, b, 0.5)].map((point) => between(point, centre, 0.1)),
  );
  return [centre, ...probes].filter(insideOf(inner)).some(insideOf(outer));
}

/** Roughly the largest rectangle in an outline that touches none of the `holes`. */
export function roomIn(points: Polygon, holes: readonly Polygon[] = []): Rect {
  const [bounds, isInside] = [boundsOf(points), insideOf(points)];
  const margin = Math.max(bounds.width, bounds.height) / SAMPLES / 2;
  return largestRect(bounds, (point) => isInside(point) && holes.every((hole) => distanceTo(hole, point) >= margin));
}

/** Whether two outlines run side by side, no more than `gap` apart, for longer than they would at a mere corner. */
export function shareBorder(a: Polygon, b: Polygon, gap: number): boolean {
  if (areApart(boundsOf(a), boundsOf(b), gap)) return false;
  let shared = 0;
  for (const [from, to] of edgesOf(a)) {
    const length = distanceBetween(from, to);
    const parts = Math.min(200, Math.ceil((4 * length) / gap));
    for (let part = 0.5; part < parts; part++) {
      if (distanceTo(b, between(from, to, part / parts)) <= gap) shared += length / parts;
    }
  }
  return shared > 2.6 * gap;
}
