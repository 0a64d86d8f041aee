import { memoizeBy } from "../../engine/memoize";
import { AWAY, type Board } from "../../rules/gridless/board";
import { CENTER, DEPTHS, FAR, isFar, OPEN, ringOf, ringPlace, SECTORS } from "../../rules/gridless/places";
import { areaOf, areApart, boundsOf, distanceTo, largestRect, reachesInto, roomIn, type Polygon } from "../polygons";
import { frameWithin, type BoardFrame } from "../presenter";
import { contains, cornersOf, distanceBetween, type Point, type Rect } from "../shapes";
import { layoutOf, type Area } from "./layout";

// Where each place lies on the map.

export type Method = Board["method"];

/** A place as drawn. All depths of the Far ring share their sector's plot, which bears the least of them. */
export interface Plot {
  readonly at: string;
  readonly points: Polygon;
  /** Where its tokens stand. */
  readonly floor: Rect;
  /** Whether a smaller zone lies in it. */
  readonly holdsZones?: boolean;
  /** More outlines that count as this place. */
  readonly parts?: readonly Polygon[] | undefined;
  readonly strip?: Strip | undefined;
}

/** A sector of a ring laid out straight. Tokens are arranged on it, since it is far larger than the sector's floor. */
interface Strip {
  readonly floor: Rect;
  bend(point: Point): Point;
  straighten(point: Point): Point;
}

/** The depth of each ring as drawn, and its inner and outer edge as shares of the whole. */
export const RINGS = [
  [1, 0.39, 0.66],
  [FAR, 0.66, 0.86],
  [DEPTHS, 0.86, 0.99],
] as const;
export const AWAY_BOX = { x: 86, y: 86, width: 13.5, height: 13.5 };

const part = (whole: Rect, x: number, y: number, width: number, height: number): Rect =>
  frameWithin(whole, { x, y, width, height });

export function plotIdOf(method: Method, at: string): string {
  const ring = method === "circles" ? ringOf(at) : undefined;
  return ring && isFar(ring.depth) ? ringPlace(FAR, ring.sector) : at;
}

/** The open ground lies round the cards, and a card's border round its middle. */
export const surroundsOthers = (method: Method, at: string): boolean =>
  method === "landmarks" && (at === OPEN || at.startsWith("near:"));

/** The rings are stretched to fill the frame. `sector` may be a fraction: 0 is due north, and they run clockwise. */
export function onRings({ x, y, width, height }: Rect, radius: number, sector: number): Point {
  const angle = (2 * Math.PI * sector) / SECTORS;
  return { x: x + (width * (1 + radius * Math.sin(angle))) / 2, y: y + (height * (1 - radius * Math.cos(angle))) / 2 };
}

export const arc = (frame: Rect, radius: number, from: number, to: number): Point[] =>
  Array.from({ length: 12 * (to - from) + 1 }, (_, step) => onRings(frame, radius, from + step / 12));

export const wedge = (frame: Rect, inner: number, outer: number, sector: number): Point[] => [
  ...arc(frame, outer, sector - 0.5, sector + 0.5),
  ...arc(frame, inner, sector - 0.5, sector + 0.5).reverse(),
];

function stripOf(frame: Rect, inner: number, outer: number, sector: number): Strip {
  const middle = (inner + outer) / 2;
  const width = distanceBetween(onRings(frame, middle, sector - 0.5), onRings(frame, middle, sector + 0.5));
  const height = distanceBetween(onRings(frame, inner, sector), onRings(frame, outer, sector));
  return {
    floor: { x: 0, y: 0, width, height },
    bend: ({ x, y }) => onRings(frame, inner + ((outer - inner) * y) / height, sector - 0.5 + x / width),
    straighten({ x, y }) {
      const [east, north] = [(2 * (x - frame.x)) / frame.width - 1, 1 - (2 * (y - frame.y)) / frame.height];
      const along = ((Math.atan2(east, north) * SECTORS) / (2 * Math.PI) - sector + 0.5 + SECTORS) % SECTORS;
      return { x: along * width, y: ((Math.hypot(east, north) - inner) / (outer - inner)) * height };
    },
  };
}

/** The parts of a landmark's card. */
export function cardOf(frame: Rect, area: Area): Record<"whole" | "middle" | "picture" | "floor" | "border", Rect> {
  const whole = frameWithin(frame, area);
  const middle = part(whole, 9, 15, 82, 56);
  return {
    whole,
    middle,
    picture: part(middle, 2, 20, 30, 76),
    floor: area.image ? part(middle, 33, 2, 66, 96) : part(middle, 2, 16, 96, 82),
    border: part(whole, 2, 72, 96, 26),
  };
}

export const outlineOf = (frame: Rect, zone: Area): Polygon => zone.points ?? cornersOf(frameWithin(frame, zone));

function findPlots({ frame, layout, cell, method }: BoardFrame & { method: Method }): ReadonlyMap<string, Plot> {
  const { landmarks, zones } = layoutOf(layout);
  const away = frameWithin(frame, AWAY_BOX);
  const plots: Plot[] = [{ at: AWAY, points: cornersOf(away), floor: part(away, 0, 24, 100, 76) }];
  const add = (at: string, points: Polygon, floor: () => Rect, more?: Partial<Plot>): void => {
    let found: Rect | undefined;
    // Finding a floor is the slow part, and most plots are empty.
    plots.push({
      at,
      points,
      ...more,
      get floor() {
        return (found ??= floor());
      },
    });
  };
  const belowHeading = (room: Rect): Rect => {
    const top = Math.min(cell * 0.55, room.height / 3);
    return { ...room, y: room.y + top, height: room.height - top };
  };
  const addRing = (at: string, points: Polygon, strip?: Strip): void =>
    add(at, points, () => roomIn(points), { strip });

  if (method === "circles") {
    addRing(CENTER, arc(frame, RINGS[0][1], 0, SECTORS));
    for (const [depth, inner, outer] of RINGS) {
      for (let sector = 0; sector < SECTORS; sector++)
        addRing(ringPlace(depth, sector), wedge(frame, inner, outer, sector), stripOf(frame, inner, outer, sector));
    }
  } else if (method === "landmarks") {
    const taken = [away];
    for (const landmark of landmarks) {
      const { whole, middle, floor, border } = cardOf(frame, landmark);
      taken.push(whole);
      add(`close:${landmark.id}`, cornersOf(middle), () => floor);
      add(`near:${landmark.id}`, cornersOf(whole), () => border);
    }
    add(OPEN, cornersOf(frame), () =>
      belowHeading(largestRect(frame, (point) => !taken.some((box) => contains(box, point)))),
    );
  } else {
    const outlines = zones.map((zone) => {
      const points = outlineOf(frame, zone);
      return { id: zone.id, parts: zone.parts, points, bounds: boundsOf(points) };
    });
    for (const { id, parts, points, bounds } of outlines) {
      // Where two zones overlap, the ground is the smaller one's.
      const near = outlines.filter((other) => !areApart(bounds, other.bounds, -1)).map((other) => other.points);
      const holes = near.filter((other) => areaOf(other) < areaOf(points) && reachesInto(other, points));
      const taken = areApart(bounds, away, -1) ? holes : [...holes, cornersOf(away)];
      add(id, points, () => belowHeading(roomIn(points, taken)), { holdsZones: holes.length > 0, parts });
    }
  }
  return new Map(plots.map((plot) => [plot.at, plot]));
}

const latestPlots = memoizeBy(JSON.stringify, findPlots);

export const plotsOf = (boardFrame: BoardFrame, method: Method): ReadonlyMap<string, Plot> =>
  latestPlots({ ...boardFrame, method });

/** The one rule for where a point is: in the nearest place, and of several the smallest. Off the rings is Away. */
export function placeAt(boardFrame: BoardFrame, method: Method, point: Point): string {
  const gaps = [...plotsOf(boardFrame, method).values()]
    .flatMap(({ at, points, parts = [] }) => [points, ...parts].map((points) => ({ at, points })))
    .map(({ at, points }) => ({ at, gap: Math.round(distanceTo(points, point)), size: areaOf(points) }))
    .filter(({ at, gap }) => gap === 0 || (at !== AWAY && method !== "circles"));
  return gaps.sort((a, b) => a.gap - b.gap || a.size - b.size)[0]?.at ?? AWAY;
}
