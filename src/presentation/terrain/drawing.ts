import type { Terrain } from "../../engine/terrain-traits";
import { RANKS } from "../labels";
import type { Translate } from "../perspective";
import {
  circleAround,
  clamp,
  COLORS,
  edged,
  plaque,
  plaqueWidth,
  polygon,
  type Point,
  type Rect,
  type Shape,
} from "../shapes";
import { traitNames } from "./words";

// Each trait has a pattern of its own and is named in words, so that none depends on its colour.

/** A line or place as drawn. */
export interface Ground {
  readonly points: readonly Point[];
  readonly floor: Rect;
}

const COVER = "#e4dcc6";
const DIFFICULT = "#c9b27c";
const HAZARD = "#ff6a3d";
const SECRET = "#cdb2ff";
const MOST_REPEATS = 24;
const LONGEST_LABEL = 44;

/** Repeats a motif along a horizontal line. The motif's points run from 0 to 1, across and upwards. */
function repeatMotif(
  { x, width }: Rect,
  y: number,
  size: number,
  motif: readonly (readonly [number, number])[],
): Point[] {
  const repeats = clamp(Math.round(width / size), 1, MOST_REPEATS);
  return Array.from({ length: repeats }, (_, repeat) =>
    motif.map(([across, up]) => ({ x: x + (width * (repeat + across)) / repeats, y: y - up * size })),
  ).flat();
}

function darkness({ points, floor }: Ground, size: number): Shape[] {
  const centre = { x: floor.x + floor.width - size, y: floor.y + size };
  const outer = circleAround(centre, size * 0.6, 16).slice(4, 13);
  const inner = outer.map(({ x, y }) => ({ x: centre.x + (x - centre.x) * 0.35, y })).reverse();
  return [
    polygon(points, { fill: "#05060a", fillOpacity: 0.6 }),
    polygon([...outer, ...inner], { fill: COLORS.paper }),
  ];
}

/** A battlement across the top. */
export function battlement(floor: Rect, size: number): Shape[] {
  // prettier-ignore
  const merlon = [[0, 0], [0.2, 0], [0.2, 0.4], [0.8, 0.4], [0.8, 0], [1, 0]] as const;
  return edged(repeatMotif(floor, floor.y + size * 0.7, size, merlon), COVER, size * 0.1);
}

/** Ruts across the middle. */
function ruts({ floor }: Ground, size: number): Shape[] {
  // prettier-ignore
  const wave = [[0, 0], [0.25, 0.16], [0.75, -0.16], [1, 0]] as const;
  return [0.35, 0.5, 0.65].flatMap((share) =>
    edged(repeatMotif(floor, floor.y + floor.height * share, size, wave), DIFFICULT, size * 0.06),
  );
}

/** Spikes along the bottom. */
function spikes({ floor }: Ground, size: number): Shape[] {
  // prettier-ignore
  const spike = [[0, 0], [0.5, 1.1], [1, 0]] as const;
  const points = repeatMotif(floor, floor.y + floor.height, size, spike);
  return [polygon(points, { fill: HAZARD, fillOpacity: 0.7, stroke: COLORS.ink, strokeWidth: size * 0.05 })];
}

const shortened = (text: string): string =>
  [...text].length > LONGEST_LABEL ? `${[...text].slice(0, LONGEST_LABEL - 1).join("")}…` : text;

/** Captions go in the lower left corner, clear of links at the middle of an edge. */
function captions(t: Translate, terrain: Terrain, { floor }: Ground, size: number, isGM: boolean): Shape[] {
  const { note, gmNote } = terrain;
  const lines: [text: string | undefined, color: string][] = [
    [traitNames(t, terrain).join(" · "), COLORS.paper],
    [note, COLORS.acting],
    [isGM && gmNote ? t("terrain.secretNote", { note: gmNote }) : undefined, SECRET],
  ];
  return lines
    .filter(([text]) => text)
    .reverse()
    .flatMap(([text = "", color], index) => {
      const width = Math.min(floor.width, plaqueWidth(shortened(text), size * 0.62));
      const centre = { x: floor.x + width / 2, y: floor.y + floor.height - size * (0.45 + index * 0.8) };
      return plaque(centre, shortened(text), size * 0.62, color, { maxWidth: floor.width, rank: RANKS.terrain });
    });
}

export function drawTerrain(t: Translate, terrain: Terrain, ground: Ground, cell: number, isGM: boolean): Shape[] {
  const size = Math.min(cell * 0.5, ground.floor.height / 3, ground.floor.width / 3);
  return [
    ...(terrain.dark ? darkness(ground, size) : []),
    ...(terrain.difficult ? ruts(ground, size) : []),
    ...(terrain.cover ? battlement(ground.floor, size) : []),
    ...(terrain.hazard ? spikes(ground, size) : []),
    ...captions(t, terrain, ground, size, isGM),
  ];
}
