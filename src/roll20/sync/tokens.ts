import * as v from "valibot";
import { keyFor, readOr, type Changes } from "../../authority/records";
import type { Battle, Unit } from "../../engine/battle";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import type { TokenBoxes } from "../../presentation/board-view";
import { visibleUnits, type Perspective } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { distanceBetween, type Point, type Rect } from "../../presentation/shapes";
import { adaptationOf } from "../adaptations";
import type { Fight } from "../fight";
import { stageOf, type Field } from "../pages";
import { controllersOf } from "../people";
import { t } from "../text";

const noteSchema = v.object({
  /** Where the token stood before the fight. */
  home: v.object({ x: v.number(), y: v.number() }),
  listed: v.boolean(),
  hidden: v.boolean(),
  marked: v.boolean(),
  spent: v.boolean(),
});

/**
 * What Roll20 last said of a unit: whether it was in the tracker, on the GM layer, marked dead or out of HP. The battle
 * follows changes to these facts and not the facts themselves, so an undo is not at once overruled by them.
 */
export type Note = v.InferOutput<typeof noteSchema>;

export interface Member {
  readonly id: string;
  readonly unit: Unit;
  readonly token: Roll20.Graphic;
  readonly note: Note;
}

export const noteChanges = (notes: readonly (readonly [string, Note])[]): Changes =>
  Object.fromEntries(notes.map(([id, note]) => [keyFor("seen", id), JSON.stringify(note)]));

export const noteOf = ({ ledger }: Fight, id: string): Note | null =>
  readOr(noteSchema, ledger.records, keyFor("seen", id), null);

export function tokenOn({ page }: Field, id: string): Roll20.Graphic | undefined {
  const token = getObj("graphic", id);
  return token?.get("_pageid") === page.id ? token : undefined;
}

export function membersOf(fight: Fight): Member[] {
  return fight.battle.units.flatMap((unit) => {
    const token = tokenOn(fight, unit.id);
    return token ? [{ id: unit.id, unit, token, note: noteOf(fight, unit.id) ?? firstNote(token) }] : [];
  });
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
  const tokens = visibleUnits(view).flatMap(({ id }) => tokenOn(fight, id) ?? []);
  return new Map(tokens.map((token) => [token.id, boxOf(token)]));
}

export function nameOfToken(token: Roll20.Graphic): string {
  const name = String(token.get("name")).trim() || getObj("character", token.get("represents"))?.get("name");
  return String(name || t("roll20.unnamed")).slice(0, MAX_TEXT_LENGTH);
}

export const isHidden = (token: Roll20.Graphic): boolean => ["gmlayer", "walls"].includes(token.get("layer"));

const isDeadMarker = (marker: string): boolean => marker.split("@")[0] === "dead";
export const isMarked = (token: Roll20.Graphic): boolean => token.get("statusmarkers").split(",").some(isDeadMarker);

export function setMarked(token: Roll20.Graphic, marked: boolean): void {
  const others = token
    .get("statusmarkers")
    .split(",")
    .filter((marker) => marker !== "" && !isDeadMarker(marker));
  token.set({ statusmarkers: [...others, ...(marked ? ["dead"] : [])].join(",") });
}

/** NaN for an empty bar, or one that holds words. */
export const amountIn = (token: Roll20.Graphic, bar: Roll20.Bar): number =>
  parseFloat(String(token.get(`bar${bar}_value`)));

export function firstNote(token: Roll20.Graphic): Note {
  return { home: spotOf(token), listed: true, hidden: isHidden(token), marked: false, spent: false };
}

export function recruitOf(
  field: Field,
  token: Roll20.Graphic,
  initiative: number | null,
  battle: Battle | null,
): object {
  return {
    id: token.id,
    name: nameOfToken(token),
    // C3: only a suggestion.
    side: controllersOf(token).length > 0 ? "allies" : "enemies",
    initiative,
    hidden: isHidden(token),
    ...adaptationOf(field.setup).recruit?.(field, token, battle),
  };
}

/** `lastmove` is reset, or the token would glide along the waypoints of its last drag. */
export function sendToken(token: Roll20.Graphic, to: Point): void {
  const from = spotOf(token);
  if (distanceBetween(from, to) < 1) return;
  token.set({ left: Math.round(to.x), top: Math.round(to.y), lastmove: `${from.x},${from.y}` });
}

/** Where the battle wants each token's centre. `origins` say where dragged tokens came from. */
function wantedSpots(fight: Fight, origins: ReadonlyMap<string, Point>): Map<string, Point> {
  const stage = stageOf(fight);
  return presenterOf(fight.battle).arrange(fight.battle, stage, ({ id, hidden }) => {
    const token = tokenOn(fight, id);
    const { width, height } = token ? boxOf(token) : { width: stage.cell, height: stage.cell };
    return { id, hidden, width, height, current: origins.get(id) ?? (token && spotOf(token)) };
  });
}

export function placeTokens(fight: Fight, origins: ReadonlyMap<string, Point> = new Map()): void {
  for (const [id, spot] of new Map([...origins, ...wantedSpots(fight, origins)])) {
    const token = tokenOn(fight, id);
    if (token) sendToken(token, spot);
  }
}
