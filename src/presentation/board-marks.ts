import { isActive, type Unit } from "../engine/battle";
import { radiusOf, type Hotspot } from "./board-view";
import { labelled, RANKS } from "./labels";
import { nameOf, numberOf, visibleUnits, type Perspective } from "./perspective";
import { boundsOf } from "./polygons";
import type { BoardFrame, TokenBoxes } from "./presenter";
import { presenterOf } from "./presenters";
import {
  centreOf,
  circleAround,
  clamp,
  COLORS,
  cornersOf,
  edged,
  label,
  plaque,
  polygon,
  type Point,
  type Rect,
  type Shape,
} from "./shapes";
import { awaitedIn, isSidePhase, nextInSight } from "./status-view";
import { conditionsShown, hasFallen, woundsOf } from "./unit-view";

// Each state has a shape of its own, so that none depends on its colour.

const WOUND = "#d92f2f";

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

/** Points at a token from the left. */
function arrowheadAt(box: Rect, cell: number): Point[] {
  const { x, y } = centreOf(box);
  const [tip, base] = [x - radiusOf(box), x - radiusOf(box) - cell * 0.34];
  return [
    { x: tip, y },
    { x: base, y: y - cell * 0.24 },
    { x: base, y: y + cell * 0.24 },
  ];
}

/** Marks an awaited unit with a ring, and with an arrowhead if `isAlone`. */
function markAwaited(box: Rect, cell: number, isAlone: boolean): Shape[] {
  const ring = circleAround(centreOf(box), radiusOf(box), isAlone ? 24 : 16);
  const paint = { fill: COLORS.acting, stroke: COLORS.ink, strokeWidth: cell * 0.03 };
  return [
    polygon(ring, { stroke: COLORS.acting, strokeWidth: cell * (isAlone ? 0.1 : 0.07) }),
    ...(isAlone ? [polygon(arrowheadAt(box, cell), paint)] : []),
  ];
}

/** The unit whose turn follows has a hollow arrowhead. */
const markNext = (box: Rect, cell: number): Shape =>
  polygon(arrowheadAt(box, cell * 0.7), { fill: COLORS.ink, stroke: COLORS.acting, strokeWidth: cell * 0.05 });

/** Points given in cells from an origin. */
const figureAt = ({ x, y }: Point, cell: number, ...points: [number, number][]): Point[] =>
  points.map(([across, down]) => ({ x: x + across * cell, y: y + down * cell }));

/** One that left the fight alive keeps its face, under a white flag. */
function markFled(box: Rect, cell: number): Shape[] {
  const foot = { x: box.x + box.width * 0.3, y: box.y + box.height * 0.15 };
  const flag = figureAt(foot, cell, [0, 0], [0, -0.6], [0.44, -0.44], [0.07, -0.3], [0.07, 0]);
  return [polygon(flag, { fill: COLORS.paper, stroke: COLORS.ink, strokeWidth: cell * 0.025 })];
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

/** Beyond this many tokens, most small labels would be thinned out anyway. */
const CROWD = 60;

/** Shows a unit's number among its namesakes, or else the one that ends its name, such as the 2 of "Goblin 2". */
function markNumber(view: Perspective, { id, name }: Unit, box: Rect, cell: number, isCrowd: boolean): Shape[] {
  const number = numberOf(view, id) ?? (isCrowd ? undefined : /[ (](\d{1,3})\)?$/.exec(name)?.[1]);
  const at = { x: box.x + box.width * 0.92, y: box.y + box.height * 0.45 };
  return number ? plaque(at, String(number), cell * 0.3, COLORS.paper, { rank: RANKS.health, unit: id }) : [];
}

/** At the foot of a hurt unit: a bar for those who may see its HP, and else a drop of blood if the GM allows it. */
function markWounds(view: Perspective, unit: Unit, box: Rect, cell: number): Shape[] {
  const wounds = woundsOf(view, unit);
  if (!wounds) return [];
  if (wounds === "hurt") {
    const centre = { x: box.x + box.width * 0.14, y: box.y + box.height - cell * 0.22 };
    const drop = [
      ...circleAround(centre, cell * 0.14, 12).slice(0, 8),
      ...figureAt(centre, cell, [0, -0.3], [0.12, -0.07]),
    ];
    return [polygon(drop, { fill: WOUND, stroke: COLORS.paper, strokeWidth: cell * 0.03 })];
  }
  const [share, height] = [clamp(wounds.left / wounds.max, 0, 1), cell * 0.22];
  const bar = { x: box.x + box.width * 0.05, y: box.y + box.height - cell * 0.28, width: box.width * 0.9, height };
  const shapes = [
    polygon(cornersOf(bar), { fill: COLORS.ink, stroke: COLORS.ink, strokeWidth: cell * 0.04 }),
    polygon(cornersOf({ ...bar, width: bar.width * share }), { fill: share > 0.5 ? "#2f9e5b" : WOUND }),
    label(centreOf(bar), `${wounds.left}/${wounds.max}`, height, { maxWidth: bar.width }),
  ];
  return labelled(shapes, { ...bar, rank: RANKS.health, unit: unit.id });
}

/** Conditions with no icon, such as one that the GM has set by hand, in words across the token's brow. */
function markConditions(view: Perspective, unit: Unit, box: Rect, cell: number): Shape[] {
  const names = conditionsShown(view, unit).flatMap(({ name, icon }) => (icon ? [] : name));
  const text = names.length > 1 ? `${names[0]} +${names.length - 1}` : names[0];
  const about = { maxWidth: box.width * 1.2, rank: RANKS.health, unit: unit.id };
  return text ? plaque({ x: centreOf(box).x, y: box.y + cell * 0.12 }, text, cell * 0.2, COLORS.acting, about) : [];
}

/** The marks of those of the units that have a token in sight. */
function marked(tokens: TokenBoxes, units: readonly Unit[], mark: (box: Rect, unit: Unit) => Shape[]): Shape[] {
  const shapes: Shape[] = [];
  for (const unit of units) {
    const box = tokens.get(unit.id);
    if (box) for (const shape of mark(box, unit)) shapes.push(shape);
  }
  return shapes;
}

const MAX_ICONS = 4;

/** Along the top of each token, for a board whose tokens have no status icons of their own. */
export function conditionIcons(view: Perspective, tokens: TokenBoxes): Shape[] {
  return marked(tokens, visibleUnits(view).filter(isActive), (box, unit) => {
    const icons = conditionsShown(view, unit).flatMap(({ icon }) => icon ?? []);
    return icons.slice(0, MAX_ICONS).flatMap((src, index): Shape[] => {
      const size = box.width * 0.3;
      const square = { x: box.x + (index - 0.33) * size, y: box.y - size * 0.1, width: size, height: size };
      return [polygon(cornersOf(square), { fill: COLORS.ink, fillOpacity: 0.85 }), { kind: "image", src, ...square }];
    });
  });
}

/** By unit, the width that a name has in its huddle: up to the next member's. */
function roomInHuddles(view: Perspective, tokens: TokenBoxes): Map<string, number> {
  const rooms = (presenterOf(view.battle).huddles?.(view) ?? []).flatMap((members) => {
    const boxes = members.flatMap(({ id, carrier }) => (carrier ? [] : (tokens.get(id) ?? [])));
    const columns = boxes.map((box) => centreOf(box).x).sort((a, b) => a - b);
    const gaps = columns.map((x, index) => x - (columns[index - 1] ?? -Infinity)).filter((gap) => gap > 2);
    const room = Math.min(...gaps) * 0.98;
    return members.map(({ id }) => [id, room] as const);
  });
  return new Map(rooms);
}

/** "Skeleton Archer 2" becomes "Skeleton… 2". */
const shortened = (name: string): string => name.replace(/^(.{8})\D{2,}?( \d+)?$/u, "$1…$2");

/** For tokens that have no nameplates. In a huddle the names are smaller and closer, so that every one fits. */
export function nameLabels(view: Perspective, { cell }: BoardFrame, tokens: TokenBoxes): Shape[] {
  const rooms = roomInHuddles(view, tokens);
  return marked(tokens, visibleUnits(view), (box, unit) => {
    if (unit.at === null) return [];
    const [name, room] = [nameOf(view, unit.id), rooms.get(unit.id)];
    const at = { x: centreOf(box).x, y: box.y + box.height + cell * (room ? 0.1 : 0.22) };
    const [color, rank] = isActive(unit) ? [COLORS.paper, RANKS.name] : [COLORS.objects, RANKS.detail];
    const maxWidth = clamp(room ?? Infinity, cell, cell * 3);
    const about = { maxWidth, rank, unit: unit.id, avoidsFaces: !room };
    return plaque(at, room ? shortened(name) : name, cell * (room ? 0.24 : 0.28), color, about);
  });
}

/** All that is drawn over the board: each token's state, whose turn it is, what is lit, and the rule set's own marks. */
export function marksOf(
  view: Perspective,
  boardFrame: BoardFrame,
  tokens: TokenBoxes,
  hotspots: readonly Hotspot[],
  focus: Unit | undefined,
): Shape[] {
  const { cell } = boardFrame;
  const [seen, awaited] = [visibleUnits(view), awaitedIn(view)];
  const out = view.battle.units.filter((unit) => !isActive(unit));
  const next = isSidePhase(view.battle) ? undefined : nextInSight(view);
  const standing = seen.filter(isActive);
  const flying = seen.filter(({ aloft }) => aloft);
  const isPointedOut = (unit: Unit): boolean => awaited.length === 1 || unit === focus;
  return [
    ...marked(tokens, out, (box, unit) => (hasFallen(view, unit) ? markFallen : markFled)(box, cell)),
    ...marked(tokens, flying, (box) => markAloft(box, cell)),
    ...hotspots.flatMap((hotspot) => lightUp(hotspot, boardFrame, tokens)),
    ...marked(tokens, awaited, (box, unit) => markAwaited(box, cell, isPointedOut(unit))),
    ...marked(tokens, next && !awaited.includes(next) ? [next] : [], (box) => [markNext(box, cell)]),
    ...marked(tokens, seen, (box, unit) => markNumber(view, unit, box, cell, tokens.size > CROWD)),
    ...marked(tokens, standing, (box, unit) => markWounds(view, unit, box, cell)),
    ...marked(tokens, standing, (box, unit) => markConditions(view, unit, box, cell)),
    ...(presenterOf(view.battle).decorate?.(view, boardFrame, tokens, focus) ?? []),
  ];
}

/** A fight's board, and what lies over it. The `nameless` tokens get names, except on squares, where a name would lie over the next token. */
export function layersOf(
  view: Perspective,
  frame: BoardFrame,
  marks: readonly Shape[],
  nameless: TokenBoxes,
): Shape[][] {
  const presenter = presenterOf(view.battle);
  const names = presenter.fitToMap ? [] : nameLabels(view, frame, nameless);
  return [presenter.draw(frame, view.t, view), [...marks, ...names]];
}
