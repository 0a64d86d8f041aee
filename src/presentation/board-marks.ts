import { isActive, type Unit } from "../engine/battle";
import { radiusOf, type Hotspot } from "./board-view";
import { RANKS } from "./labels";
import { nameOf, numberOf, visibleUnits, type Perspective } from "./perspective";
import { boundsOf } from "./polygons";
import type { BoardFrame, TokenBoxes } from "./presenter";
import { presenterOf } from "./presenters";
import { centreOf, circleAround, COLORS, edged, plaque, polygon, type Point, type Rect, type Shape } from "./shapes";
import { awaitedIn } from "./status-view";

// Each state has a shape of its own, so that none depends on its colour.

/** Marks a target with four corner brackets. */
function markTarget(box: Rect, cell: number): Shape[] {
  const { x, y } = centreOf(box);
  const [out, arm, thick] = [radiusOf(box) + cell * 0.06, cell * 0.32, cell * 0.1];
  // prettier-ignore
  const corner = [[0, 0], [arm, 0], [arm, thick], [thick, thick], [thick, arm], [0, arm]] as const;
  const paint = { fill: COLORS.reach, stroke: COLORS.ink, strokeWidth: cell * 0.02 };
  return [-1, 1].flatMap((across) =>
    [-1, 1].map((down) => {
      const points = corner.map(([a, b]) => ({ x: x + across * (out - a), y: y + down * (out - b) }));
      return polygon(points, paint);
    }),
  );
}

function lightUp({ points, target, tag }: Hotspot, { cell }: BoardFrame, tokens: TokenBoxes): Shape[] {
  const box = tokens.get(target ?? "");
  const caption = (at: Point, maxWidth: number): Shape[] =>
    tag ? plaque(at, tag, cell * 0.3, COLORS.reach, { maxWidth, rank: RANKS.chance, unit: target }) : [];
  if (box) return [...markTarget(box, cell), ...caption({ x: centreOf(box).x, y: box.y - cell * 0.2 }, cell * 2)];
  const paint = { stroke: COLORS.reach, strokeWidth: cell * 0.05, strokeOpacity: 0.8 };
  const bounds = boundsOf(points);
  return [
    polygon(points, { ...paint, fill: COLORS.reach, fillOpacity: 0.12 }),
    ...caption(centreOf(bounds), bounds.width),
  ];
}

/** Marks an awaited unit with a ring, and with an arrowhead on the left if `isAlone`. */
function markAwaited(box: Rect, cell: number, isAlone: boolean): Shape[] {
  const { x, y } = centreOf(box);
  const tip = x - radiusOf(box);
  const head = [
    { x: tip, y },
    { x: tip - cell * 0.34, y: y - cell * 0.24 },
    { x: tip - cell * 0.34, y: y + cell * 0.24 },
  ];
  const ring = circleAround({ x, y }, radiusOf(box), isAlone ? 24 : 16);
  return [
    polygon(ring, { stroke: COLORS.acting, strokeWidth: cell * (isAlone ? 0.1 : 0.07) }),
    ...(isAlone ? [polygon(head, { fill: COLORS.acting, stroke: COLORS.ink, strokeWidth: cell * 0.03 })] : []),
  ];
}

/** Marks a fallen unit with a dark disc and a headstone. */
function markFallen(box: Rect, cell: number): Shape[] {
  const { x, y } = centreOf(box);
  const size = Math.min(cell, box.width) * 0.17;
  const arch = circleAround({ x, y }, size, 12)
    .slice(6)
    .concat({ x: x + size, y });
  const stone = [...arch, { x: x + size, y: y + size * 1.6 }, { x: x - size, y: y + size * 1.6 }];
  return [
    polygon(circleAround({ x, y }, radiusOf(box), 16), { fill: "#2b2e36", fillOpacity: 0.72 }),
    polygon(stone, { fill: COLORS.objects, fillOpacity: 0.85, stroke: COLORS.ink, strokeWidth: cell * 0.02 }),
  ];
}

/** A pair of wings, and a shadow on the ground beneath. */
function markAloft(box: Rect, cell: number): Shape[] {
  const centre = centreOf(box);
  const radius = radiusOf(box);
  // prettier-ignore
  const feathers = [[-0.1, -0.2], [0.42, -0.5], [0.36, -0.24], [0.2, -0.18], [0.28, -0.06], [0.12, 0], [0.16, 0.1], [-0.04, 0.12]];
  const wings = [-1, 1].map((way) =>
    feathers.map(([out = 0, down = 0]) => ({ x: centre.x + way * (radius + out * cell), y: centre.y + down * cell })),
  );
  const shadow = circleAround({ x: 0, y: 0 }, radius * 0.7, 12).map(({ x, y }) => ({
    x: centre.x + x,
    y: centre.y + radius + cell * 0.46 + y * 0.18,
  }));
  return [
    polygon(shadow, { fill: COLORS.ink, fillOpacity: 0.55 }),
    ...wings.map((wing) => polygon(wing, { fill: COLORS.aloft, stroke: COLORS.ink, strokeWidth: cell * 0.025 })),
  ];
}

/** A move that is still being plotted, with a ring where it would end. */
export function markTrail(points: readonly Point[], { cell }: BoardFrame): Shape[] {
  const end = points[points.length - 1];
  if (!end) return [];
  return [
    ...edged(points, COLORS.acting, cell * 0.07),
    polygon(circleAround(end, cell * 0.22, 20), { fill: COLORS.acting, stroke: COLORS.ink, strokeWidth: cell * 0.03 }),
  ];
}

/** Shows the number of a unit that shares its name, such as the 2 of "Goblin 2". */
function markNumber(view: Perspective, { id }: Unit, box: Rect, cell: number): Shape[] {
  const number = numberOf(view, id);
  const at = { x: box.x + box.width * 0.92, y: box.y + box.height * 0.45 };
  return number ? plaque(at, String(number), cell * 0.3, COLORS.paper, { rank: RANKS.health, unit: id }) : [];
}

/** For a host whose tokens have no nameplates. */
export function nameLabels(view: Perspective, { cell }: BoardFrame, tokens: TokenBoxes): Shape[] {
  return visibleUnits(view).flatMap((unit) => {
    const box = tokens.get(unit.id);
    if (!box || unit.at === null || !isActive(unit)) return [];
    const at = { x: centreOf(box).x, y: box.y + box.height + cell * 0.22 };
    const more = { maxWidth: cell * 3, rank: RANKS.name, unit: unit.id, isName: true };
    return plaque(at, nameOf(view, unit.id), cell * 0.3, COLORS.paper, more);
  });
}

/** All that is drawn over the board: whose turn it is, who is down or aloft, what is lit, and the rule set's own marks. */
export function marksOf(
  view: Perspective,
  boardFrame: BoardFrame,
  tokens: TokenBoxes,
  hotspots: readonly Hotspot[],
  focus: Unit | undefined,
): Shape[] {
  const { cell } = boardFrame;
  const marked = (units: readonly Unit[], mark: (box: Rect, unit: Unit) => Shape[]): Shape[] =>
    units.flatMap((unit) => {
      const box = tokens.get(unit.id);
      return box ? mark(box, unit) : [];
    });
  const [seen, awaited] = [visibleUnits(view), awaitedIn(view)];
  const fallen = view.battle.units.filter((unit) => !isActive(unit));
  const flying = seen.filter(({ aloft }) => aloft);
  const isPointedOut = (unit: Unit): boolean => awaited.length === 1 || unit === focus;
  return [
    ...marked(fallen, (box) => markFallen(box, cell)),
    ...marked(flying, (box) => markAloft(box, cell)),
    ...hotspots.flatMap((hotspot) => lightUp(hotspot, boardFrame, tokens)),
    ...marked(awaited, (box, unit) => markAwaited(box, cell, isPointedOut(unit))),
    ...marked(seen, (box, unit) => markNumber(view, unit, box, cell)),
    ...(presenterOf(view.battle).decorate?.(view, boardFrame, tokens, focus) ?? []),
  ];
}
