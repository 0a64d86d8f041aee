import * as v from "valibot";
import type { LayoutEdit } from "../../authority/layout-history";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { checksum } from "../../engine/text";
import { DOOR_TRAITS, joins, LINK_TRAITS, linkSchema, type Link } from "../../rules/gridless/board";
import { largestRect, shareBorder } from "../polygons";
import type { BoardFrame } from "../presenter";
import { contains, type Rect } from "../shapes";
import {
  freeName,
  layoutOf,
  withBoxesOnly,
  withDistinctNames,
  type Area,
  type Layout,
  type LayoutLink,
} from "./layout";
import { AWAY_BOX, outlineOf } from "./plots";

// Where new boxes and cards go, in percent of the board.

type AreaKind = "landmarks" | "zones";

/** All of the board above Away. */
const ROOM: Rect = { x: 1, y: 2, width: 98, height: AWAY_BOX.y - 3 };
/** Beside Away, for when that is full. */
const STRIP: Rect = { x: 1, y: AWAY_BOX.y - 1, width: AWAY_BOX.x - 2, height: 14 };
const WIDEST_IN_STRIP = 21;
/** Maps are wider than they are tall. */
const USUAL_ASPECT = 1.5;
const SMALLEST = 8;
const MIDDLE: Rect = { x: 30, y: 26, width: 40, height: 36 };
const CARD = { width: 29, height: 35 };
/** The share of its slot that a card may take. The rest is open ground. */
const CARD_SHARE = 0.84;

/** The edges of `count` equal parts, in whole percent so that neighbours meet exactly. */
function divide(start: number, length: number, count: number): [start: number, length: number][] {
  const edge = (index: number): number => Math.round(start + (length * index) / count);
  return Array.from({ length: count }, (_, index) => [edge(index), Math.max(1, edge(index + 1) - edge(index))]);
}

/** Rows that fill the room, with no more than one slot's difference between them. */
function slotsIn(room: Rect, count: number): Rect[] {
  const wanted = Math.round(Math.sqrt((count * room.height) / (room.width * USUAL_ASPECT)));
  const rows = Math.min(count, Math.max(1, wanted));
  return divide(room.y, room.height, rows).flatMap(([y, height], row) => {
    const columns = Math.floor((count + rows - 1 - row) / rows);
    return divide(room.x, room.width, columns).map(([x, width]) => ({ x, y, width, height }));
  });
}

function cardIn(slot: Rect): Rect {
  const width = Math.max(1, Math.min(CARD.width, Math.floor(slot.width * CARD_SHARE)));
  const height = Math.max(1, Math.min(CARD.height, Math.floor(slot.height * CARD_SHARE)));
  return { x: slot.x + Math.floor((slot.width - width) / 2), y: slot.y, width, height };
}

/** Boxes touch, so that they are offered as links. */
function boxesIn(kind: AreaKind, room: Rect, count: number): Rect[] {
  return slotsIn(room, count).map((slot) => (kind === "zones" ? slot : cardIn(slot)));
}

const isSameBox = (a: Rect, b: Rect | undefined): boolean =>
  a.x === b?.x && a.y === b.y && a.width === b.width && a.height === b.height;

/** The largest part of a room that lies to one side of a box. It is the whole room if they do not overlap. */
function clearOf(room: Rect, box: Rect): Rect {
  const [x, y] = [Math.max(room.x, box.x + box.width), Math.max(room.y, box.y + box.height)];
  const parts = [
    { ...room, width: Math.min(room.width, box.x - room.x) },
    { ...room, height: Math.min(room.height, box.y - room.y) },
    { ...room, x, width: room.x + room.width - x },
    { ...room, y, height: room.y + room.height - y },
  ];
  return parts.reduce((a, b) => (a.width * a.height >= b.width * b.height ? a : b));
}

function freeRoom(taken: readonly Rect[], count: number): Rect {
  const freeIn = (room: Rect): Rect =>
    taken.reduce(
      clearOf,
      largestRect(room, (point) => !taken.some((box) => contains(box, point))),
    );
  const strip = freeIn(STRIP);
  const rooms = [freeIn(ROOM), { ...strip, width: Math.min(strip.width, count * WIDEST_IN_STRIP) }];
  return rooms.find(({ width, height }) => Math.min(width, height) >= SMALLEST) ?? MIDDLE;
}

/**
 * The areas with some more. Until the GM has moved or linked one, they all share the map evenly. After that, the new
 * ones share the largest space that is left. `others` are the zones that the host has drawn.
 */
export function withNewAreas(
  kind: AreaKind,
  areas: readonly Area[],
  added: readonly Pick<Area, "id" | "name">[],
  others: readonly Rect[] = [],
  isLinked: boolean = false,
): Area[] {
  const even = boxesIn(kind, ROOM, areas.length);
  const isUntouched = !isLinked && others.length === 0 && areas.every((area, index) => isSameBox(area, even[index]));
  const boxes = isUntouched
    ? boxesIn(kind, ROOM, areas.length + added.length)
    : [...areas, ...boxesIn(kind, freeRoom([...areas, ...others], added.length), added.length)];
  const all = [...areas, ...added].map((area, index) => {
    const { x, y, width, height } = boxes[index] ?? MIDDLE;
    return { image: "", ...area, x, y, width, height };
  });
  return withDistinctNames(all);
}

// The edits of a layout. Each changes the copy that it is given.

export type Pair = Link["between"];
export type Trait = (typeof LINK_TRAITS)[number];

export const areasOf = (layout: Layout): Area[] => (layout.method === "circles" ? [] : layout[layout.method]);

export const areaIn = (layout: Layout, id: string): Area | undefined => areasOf(layout).find((area) => area.id === id);

/** Adds a box or card for each of the comma-separated names, clear of the host's own shapes, and gives their ids. */
export function addAreas(layout: Layout, boardFrame: BoardFrame, names: string): string[] {
  const { method } = layout;
  if (method === "circles") return [];
  const typed = names.split(",").flatMap((name) => name.trim().slice(0, MAX_TEXT_LENGTH) || []);
  // With the id of another area that was deleted, a new one would take back that one's units and doors.
  const added = typed.map((name, index) => ({ id: `a${checksum([name, index, layout[method]])}`, name }));
  const { zones } = withBoxesOnly(layoutOf(boardFrame.layout), boardFrame.frame);
  const shapes = method === "zones" ? zones.filter(({ id }) => layout.regions.includes(id)) : [];
  layout[method] = withNewAreas(method, layout[method], added, shapes, method === "zones" && layout.links.length > 0);
  return added.map(({ id }) => id);
}

/** As `addAreas`, and new zones are linked in a row. */
export function addInRow(layout: Layout, boardFrame: BoardFrame, names: string): void {
  const ids = addAreas(layout, boardFrame, names);
  if (layout.method === "zones") ids.forEach((id, index) => addLink(layout, [ids[index - 1] ?? id, id]));
}

export function renameArea(layout: Layout, id: string, name: string): void {
  const area = areaIn(layout, id);
  const others = areasOf(layout).filter((other) => other !== area);
  if (area && name) area.name = freeName(name, others);
}

/** An area takes its terrain with it, and a zone its links. */
export function removeArea(layout: Layout, id: string): void {
  const places = layout.method === "zones" ? [id] : [`close:${id}`, `near:${id}`];
  layout.terrain &&= layout.terrain.filter(({ at }) => !places.includes(at));
  if (layout.method === "landmarks") layout.landmarks = layout.landmarks.filter((area) => area.id !== id);
  if (layout.method !== "zones") return;
  layout.zones = layout.zones.filter((area) => area.id !== id);
  layout.regions = layout.regions.filter((region) => region !== id);
  layout.links = layout.links.filter(({ between }) => !between.includes(id));
}

/** Makes one of the host's own shapes a zone, or no longer one. */
export function setRegion(layout: Layout, id: string, isZone: boolean): void {
  const others = (ids: readonly string[] = []): string[] => ids.filter((other) => other !== id);
  if (layout.regions.includes(id) === isZone) return;
  layout.regions = isZone ? [...layout.regions, id] : others(layout.regions);
  layout.formerRegions = isZone ? others(layout.formerRegions) : [...others(layout.formerRegions), id];
}

export const zoneName = ({ zones }: Layout, id: string): string => zones.find((zone) => zone.id === id)?.name ?? id;

export const findLink = ({ links }: Layout, between: Pair): LayoutLink | undefined =>
  links.find((link) => joins(link, between));

export function removeLink(layout: Layout, between: Pair): void {
  layout.links = layout.links.filter((link) => !joins(link, between));
}

export function addLink(layout: Layout, between: Pair): void {
  if (between[0] !== between[1] && !findLink(layout, between)) layout.links.push(v.parse(linkSchema, { between }));
}

export function setTrait(link: LayoutLink, trait: Trait, on: boolean): void {
  if (link[trait] === on) return;
  if (trait !== "door") {
    // The GM has now chosen this one, so it outlasts the door.
    if (link.door) link.byDoor = (link.byDoor ?? []).filter((added) => added !== trait);
  } else if (on) {
    link.byDoor = link.barrier || link.impassable || link.blocksSight ? [] : [...DOOR_TRAITS];
    for (const added of link.byDoor) link[added] = true;
  } else {
    for (const added of link.byDoor ?? []) link[added] = false;
    delete link.byDoor;
  }
  link[trait] = on;
}

/** The zones that share a border and are not yet linked. */
export function suggestedLinks({ frame, cell, layout }: BoardFrame): Pair[] {
  const { zones, links } = layoutOf(layout);
  // Asked both ways round, since a zone within another has only its own border to share.
  const borders = (a: Area, b: Area): boolean => shareBorder(outlineOf(frame, a), outlineOf(frame, b), cell * 0.35);
  return zones.flatMap((a, index) =>
    zones
      .slice(index + 1)
      .filter((b) => !links.some((link) => joins(link, [a.id, b.id])))
      .filter((b) => borders(a, b) || borders(b, a))
      .map((b): Pair => [a.id, b.id]),
  );
}

const namesOf = (areas: readonly Area[]): string =>
  areas
    .map(({ name }) => name)
    .join(", ")
    .slice(0, MAX_TEXT_LENGTH);

function areaEdit(before: readonly Area[], after: readonly Area[]): LayoutEdit | undefined {
  const missing = (areas: readonly Area[], others: readonly Area[]): Area[] =>
    areas.filter(({ id }) => !others.some((other) => other.id === id));
  const [added, deleted] = [missing(after, before), missing(before, after)];
  if (deleted.length > 0) return { kind: "delete", name: namesOf(deleted) };
  if (added.length > 0) return { kind: "add", name: namesOf(added) };
  const index = after.findIndex((area, at) => JSON.stringify(area) !== JSON.stringify(before[at]));
  const [was, now] = [before[index], after[index]];
  if (!was || !now) return undefined;
  if (was.name !== now.name) return { kind: "rename", name: was.name, other: now.name };
  return { kind: was.image === now.image ? "move" : "picture", name: now.name };
}

function linkEdit(before: Layout, after: Layout): LayoutEdit | undefined {
  const ends = ([a, b]: Pair): Omit<LayoutEdit, "kind"> => ({ name: zoneName(after, a), other: zoneName(after, b) });
  const [added, second] = after.links.filter(({ between }) => !findLink(before, between));
  if (added) return second ? { kind: "linkSeveral" } : { kind: "link", ...ends(added.between) };
  for (const was of before.links) {
    const now = findLink(after, was.between);
    if (!now) return { kind: "unlink", ...ends(was.between) };
    if (now.between[0] !== was.between[0]) return { kind: "reverse", ...ends(was.between) };
    // A door brings other traits with it.
    const trait = was.door === now.door ? LINK_TRAITS.find((name) => was[name] !== now[name]) : "door";
    if (trait) return { kind: now[trait] ? "traitOn" : "traitOff", trait, ...ends(now.between) };
  }
  return undefined;
}

/** What was done to one layout to make another. Both have the host's own shapes among their zones. */
export function editBetween(before: Layout, after: Layout): LayoutEdit {
  if (before.method !== after.method) return { kind: "method" };
  return areaEdit(areasOf(before), areasOf(after)) ?? linkEdit(before, after) ?? { kind: "other" };
}
