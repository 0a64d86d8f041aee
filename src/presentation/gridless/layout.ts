import * as v from "valibot";
import { migrateLink } from "../../authority/migrations";
import { isSeating, type Battle } from "../../engine/battle";
import { invalid, parse, type Result } from "../../engine/result";
import { idSchema, MAX_TEXT_LENGTH, textSchema } from "../../engine/schemas";
import type { Terrain } from "../../engine/vocabulary";
import { isGridless, type CommandOf } from "../../rules";
import { joins, LINK_TRAITS, linkSchema, linksOf, METHODS, readBoard, type Board } from "../../rules/gridless/board";
import { doorsLeft } from "../../rules/gridless/board-changes";
import { placesOf, placeTerrainListSchema } from "../../rules/gridless/places";
import type { GridlessBattle } from "../../rules/gridless/state";
import { boundsOf } from "../polygons";
import { clamp, type Rect } from "../shapes";

const coordinate = v.pipe(v.number(), v.finite());
const share = v.optional(coordinate, 0);
export const outlineSchema = v.pipe(v.array(v.object({ x: coordinate, y: coordinate })), v.minLength(3));

/** A card or a zone. Its box is in percent of the board's frame, so that it survives resizing the scene. */
const areaSchema = v.object({
  id: idSchema,
  name: textSchema,
  image: v.optional(v.string(), ""),
  ...v.entriesFromList(["x", "y", "width", "height"], share),
  /** An outline that the host has drawn, in its pixels. It takes the place of the box. */
  points: v.optional(outlineSchema),
  /** The smaller parts of such a shape, if it has several. */
  parts: v.optional(v.array(outlineSchema)),
});

/** `byDoor` are the traits that came with ticking Door, and go with it. */
const layoutLinkSchema = v.object({ ...linkSchema.entries, byDoor: v.optional(v.array(v.picklist(LINK_TRAITS))) });

export type Area = v.InferOutput<typeof areaSchema>;

const keyOfName = (name: string): string => name.trim().toLowerCase();

/** The name, with a number after it if one of the areas has it already. */
export function freeName(wanted: string, areas: readonly Pick<Area, "name">[]): string {
  const taken = new Set(areas.map(({ name }) => keyOfName(name)));
  let name = wanted;
  for (let number = 2; taken.has(keyOfName(name)); number++)
    name = `${wanted.slice(0, MAX_TEXT_LENGTH - 8)} (${number})`;
  return name;
}

/** Buttons and the log know a place by its name alone, so a repeated one gets a number, wherever it came from. */
export function withDistinctNames(areas: Area[]): Area[] {
  const seen = new Set<string>();
  for (const area of areas) {
    if (area.name && seen.has(keyOfName(area.name))) area.name = freeName(area.name, areas);
    seen.add(keyOfName(area.name));
  }
  return areas;
}

const areasSchema = v.optional(v.pipe(v.array(areaSchema), v.transform(withDistinctNames)), []);

/** What belongs to each method is kept, so that trying another loses nothing. */
const layoutSchema = v.object({
  method: v.optional(v.picklist(METHODS), "circles"),
  landmarks: areasSchema,
  zones: areasSchema,
  links: v.optional(v.array(v.pipe(layoutLinkSchema, v.transform(migrateLink<LayoutLink>))), []),
  terrain: v.optional(placeTerrainListSchema),
  /** Whether its boxes were drawn for no map in particular. */
  isMapless: v.optional(v.boolean()),
  /** The ids of the host's own shapes that are zones too. The host adds them to `zones` for the board frame. */
  regions: v.optional(v.array(idSchema), []),
  /** Those that were zones once. Their links are kept for their return, and the host leaves them out meanwhile. */
  formerRegions: v.optional(v.array(idSchema)),
});

export type Layout = v.InferOutput<typeof layoutSchema>;
export type LayoutLink = v.InferOutput<typeof layoutLinkSchema>;

export const readLayout = (stored: unknown): Result<{ value: Layout }> => parse(layoutSchema, stored ?? {}, "layout");

/** An unreadable layout is drawn as an empty one, but no battle starts on it. */
export function layoutOf(stored: unknown): Layout {
  const read = readLayout(stored);
  return read.ok ? read.value : v.parse(layoutSchema, {});
}

/** The engine's board, which the engine goes on to check. Undefined if the layout is unreadable. */
export function boardOf(stored: unknown): Board | undefined {
  const read = readLayout(stored);
  if (!read.ok) return undefined;
  const { method, landmarks, zones, links } = read.value;
  const named = (areas: Area[]): Pick<Area, "id" | "name">[] => areas.map(({ id, name }) => ({ id, name }));
  if (method === "landmarks") return { method, landmarks: named(landmarks) };
  if (method === "circles") return { method };
  return { method, zones: named(zones), links: links.map(({ byDoor: _byDoor, ...link }) => link) };
}

/** The layout's terrain for the places of a board. */
export function terrainFor(board: Board | undefined, stored: unknown): Terrain[] {
  return layoutOf(stored).terrain?.filter(({ at }) => board && placesOf(board).has(at)) ?? [];
}

/** The method is settled by round 1. */
export function isMethodBarred(battle: Battle, stored: unknown): boolean {
  const read = readLayout(stored);
  return isGridless(battle) && !isSeating(battle) && read.ok && read.value.method !== battle.board.method;
}

/** Brings a battle's board in step with the layout. Doors stay open or locked, and come back so. */
export function followLayout(battle: GridlessBattle, stored: unknown): CommandOf<"setBoard">[] {
  const board = boardOf(stored);
  if (!board || isMethodBarred(battle, stored)) return [];
  const [opened, locked] = [doorsLeft("open", battle), doorsLeft("locked", battle)];
  for (const link of linksOf(board)) {
    link.open = link.door && opened.some((door) => joins(link, door));
    link.locked = (link.door && locked.some((door) => joins(link, door))) || undefined;
  }
  return JSON.stringify(board) === JSON.stringify(battle.board) ? [] : [{ type: "setBoard", board }];
}

/** An outline belongs to the map that it was drawn on, so it becomes the box around it. */
function asBox({ points, parts: _parts, ...area }: Area, frame: Rect | undefined): Area {
  if (!points || !frame) return area;
  const percent = (length: number, whole: number, least: number, most: number): number =>
    clamp(Math.round((100 * length) / whole), least, most);
  const box = boundsOf(points);
  const [x, y] = [percent(box.x - frame.x, frame.width, 0, 99), percent(box.y - frame.y, frame.height, 0, 99)];
  return {
    ...area,
    x,
    y,
    width: percent(box.width, frame.width, 1, 100 - x),
    height: percent(box.height, frame.height, 1, 100 - y),
  };
}

/** The whole layout, with the host's own shapes as boxes. `frame` is where it lies on its map. */
export function withBoxesOnly(layout: Layout, frame: Rect | undefined): Layout {
  const { formerRegions: _formerRegions, ...rest } = layout;
  return { ...rest, zones: layout.zones.map((zone) => asBox(zone, frame)), regions: [] };
}

const isOnMap = ({ x, y, width, height }: Area): boolean =>
  Math.min(x, y) >= 0 && Math.min(width, height) > 0 && Math.max(x, y, width, height) <= 100;

/** Only what its method uses, and only if a fight could begin on it. */
export function portableLayout(stored: unknown, frame?: Rect): Result<{ value: Layout }> {
  const read = readLayout(stored);
  if (!read.ok) return read;
  const board = readBoard(boardOf(stored), "layout");
  if (!board.ok) return board;
  const { method, zones, links, landmarks, isMapless } = withBoxesOnly(read.value, frame);
  const own = {
    zones: method === "zones" ? zones : [],
    links: method === "zones" ? links : [],
    landmarks: method === "landmarks" ? landmarks.map((card) => asBox(card, frame)) : [],
    ...(isMapless && { isMapless }),
  };
  const stray = [...own.zones, ...own.landmarks].find((area) => !isOnMap(area));
  if (stray) return invalid("placeOffMap", { id: stray.name });
  return { ok: true, value: { method, ...own, terrain: terrainFor(board.value, stored), regions: [] } };
}
