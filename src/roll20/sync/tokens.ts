import type { Unit } from "../../engine/battle";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { visibleUnits, type Perspective } from "../../presentation/perspective";
import type { TokenBoxes } from "../../presentation/presenter";
import { tokenCentres } from "../../presentation/scene-setup";
import { distanceBetween, type Point, type Rect } from "../../presentation/shapes";
import type { Fight } from "../fight";
import { boardFrameOf, type PageContext } from "../pages";
import { t } from "../text";

export function tokenOn({ page }: PageContext, id: string): Roll20.Graphic | undefined {
  const token = getObj("graphic", id);
  return token?.get("_pageid") === page.id ? token : undefined;
}

export interface UnitToken<U extends Unit = Unit> {
  readonly unit: U;
  readonly token: Roll20.Graphic;
}

/** Leaves out the units whose tokens are gone. */
export function withTokens<U extends Unit>(context: PageContext, units: readonly U[]): UnitToken<U>[] {
  const paired = units.map((unit) => ({ unit, token: tokenOn(context, unit.id) }));
  return paired.filter((pair): pair is UnitToken<U> => pair.token !== undefined);
}

export const spotOf = (token: Roll20.Graphic): Point => ({
  x: Number(token.get("left")) || 0,
  y: Number(token.get("top")) || 0,
});

export function boxOf(token: Roll20.Graphic, { x, y }: Point = spotOf(token)): Rect {
  const [width, height] = [Number(token.get("width")) || 1, Number(token.get("height")) || 1];
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function tokenBoxes(fight: Fight, view: Perspective): TokenBoxes {
  return new Map(withTokens(fight, visibleUnits(view)).map(({ token }) => [token.id, boxOf(token)]));
}

export function nameOfToken(token: Roll20.Graphic): string {
  const name = String(token.get("name")).trim() || getObj("character", token.get("represents"))?.get("name");
  return String(name || t("roll20.unnamed")).slice(0, MAX_TEXT_LENGTH);
}

export const isHidden = (token: Roll20.Graphic): boolean => ["gmlayer", "walls"].includes(token.get("layer"));

/** The wing is what other scripts, such as Flight and It's a Trap, take to mean flying. */
export const WING = "fluffy-wing";
type Marker = "dead" | typeof WING;

/** A marker may bear a number, after an @. */
export const nameOfMarker = (marker: string): string => marker.split("@")[0] ?? "";
export const markersOn = (token: Roll20.Graphic): string[] => token.get("statusmarkers").split(",");

export const isMarked = (token: Roll20.Graphic, name: Marker = "dead"): boolean =>
  token.get("statusmarkers").includes(name) && markersOn(token).map(nameOfMarker).includes(name);

export function setMarked(token: Roll20.Graphic, marked: boolean, name: Marker = "dead"): void {
  const others = markersOn(token).filter((marker) => marker !== "" && nameOfMarker(marker) !== name);
  token.set({ statusmarkers: [...others, ...(marked ? [name] : [])].join(",") });
}

/** NaN for an empty bar, or one that holds words. */
export const amountIn = (token: Roll20.Graphic, bar: Roll20.Bar): number =>
  parseFloat(String(token.get(`bar${bar}_value`)));

/** `lastmove` is reset, or the token would glide along the waypoints of its last drag. */
export function sendToken(token: Roll20.Graphic, to: Point): void {
  const from = spotOf(token);
  if (distanceBetween(from, to) < 1) return;
  token.set({ left: Math.round(to.x), top: Math.round(to.y), lastmove: `${from.x},${from.y}` });
}

/** `origins` say where dragged tokens came from. */
export function placeTokens(
  fight: Fight,
  leftOut: ReadonlySet<string>,
  origins: ReadonlyMap<string, Point> = new Map(),
): void {
  const tokens = fight.battle.units.flatMap(({ id }) => (leftOut.has(id) ? [] : (tokenOn(fight, id) ?? [])));
  const boxes = new Map(tokens.map((token) => [token.id, boxOf(token, origins.get(token.id))]));
  const spots = new Map([...origins, ...tokenCentres(fight.battle, boardFrameOf(fight), boxes)]);
  for (const token of tokens) sendToken(token, spots.get(token.id) ?? spotOf(token));
}
