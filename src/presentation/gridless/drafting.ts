import * as v from "valibot";
import type { LayoutEdit } from "../../authority/layout-history";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { DOOR_TRAITS, joins, LINK_TRAITS, linkSchema, type Link } from "../../rules/gridless/board";
import { shareBorder } from "../polygons";
import type { BoardFrame } from "../presenter";
import { freeName, layoutOf, type Area, type Layout, type LayoutLink } from "./layout";
import { withNewAreas } from "./new-areas";
import { outlineOf } from "./plots";
import { withBoxesOnly } from "./portable";

// The edits of a layout. Each changes the copy that it is given.

export type Pair = Link["between"];
export type Trait = (typeof LINK_TRAITS)[number];

export const areasOf = (layout: Layout): Area[] => (layout.method === "circles" ? [] : layout[layout.method]);

export const areaIn = (layout: Layout, id: string): Area | undefined => areasOf(layout).find((area) => area.id === id);

/** Adds a box or card for each of the comma-separated names, clear of the host's own shapes. */
export function addAreas(layout: Layout, boardFrame: BoardFrame, names: string, newId: () => string): void {
  const { method } = layout;
  if (method === "circles") return;
  const typed = names.split(",").map((name) => name.trim().slice(0, MAX_TEXT_LENGTH));
  const added = typed.filter(Boolean).map((name) => ({ id: newId(), name }));
  const { zones } = withBoxesOnly(layoutOf(boardFrame.layout), boardFrame.frame);
  const shapes = method === "zones" ? zones.filter(({ id }) => layout.regions.includes(id)) : [];
  layout[method] = withNewAreas(method, layout[method], added, shapes, method === "zones" && layout.links.length > 0);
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
  const nameOf = (id: string): string => after.zones.find((zone) => zone.id === id)?.name ?? id;
  const ends = ([from, to]: Pair): Omit<LayoutEdit, "kind"> => ({ name: nameOf(from), other: nameOf(to) });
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
