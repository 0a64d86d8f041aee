import * as v from "valibot";
import { keyFor, readOr } from "../../authority/records";
import { nameLabels } from "../../presentation/board-marks";
import { groupBy } from "../../presentation/group-by";
import { withoutOverlaps } from "../../presentation/labels";
import { ONLOOKER } from "../../presentation/perspective";
import { boundsOf } from "../../presentation/polygons";
import { presenterOf } from "../../presentation/presenters";
import {
  centreOf,
  COLORS,
  contains,
  cornersOf,
  fittedSize,
  polygon,
  type PathShape,
  type Rect,
  type Shape,
  type TextShape,
} from "../../presentation/shapes";
import { fightOn, type FightView } from "../fight";
import { boardFrameOf, pageContextOf } from "../pages";
import { fightViewOf, realNameOf } from "../people";
import { pluginOf } from "../plugins";
import { recordsOn, write } from "../store";
import { t } from "../text";
import { tokenBoxes } from "./tokens";

/** The board seldom changes. The marks under the tokens change with most commands, and only the GM sees a preview. */
type Group = "board" | "marks" | "preview";
type Layer = "map" | "gmlayer";

/**
 * What has been drawn on a page. Each part is a shape's digest, and the kind and id of its object.
 * `erased` keeps a board off the map until the GM has it drawn again.
 */
const drawnSchema = v.object({
  erased: v.boolean(),
  parts: v.array(v.tuple([v.number(), v.picklist(["path", "pathv2", "text"]), v.string()])),
});

type Drawn = v.InferOutput<typeof drawnSchema>;
type Part = Drawn["parts"][number];
type Drawable = PathShape | TextShape;

const MAX_MARKS = 200;
/** The sizes at which Roll20 sets text cleanly. */
const FONT_SIZES = [300, 200, 100, 72, 56, 40, 32, 26, 22, 20, 18, 16, 14, 12, 10];

const drawnOn = (pageId: string, group: Group): Drawn =>
  readOr(drawnSchema, recordsOn("game"), keyFor(group, pageId), { erased: false, parts: [] });

function digestOf(shape: Shape): number {
  const text = JSON.stringify(shape);
  let sum = 0;
  for (let index = 0; index < text.length; index++) sum = (Math.imul(sum, 31) + text.charCodeAt(index)) | 0;
  return sum;
}

function paint(color: string | undefined, opacity: number = 1): string {
  if (!color) return "transparent";
  if (opacity >= 1) return color;
  const alpha = Math.round(opacity * 255);
  return color + alpha.toString(16).padStart(2, "0");
}

const fontSizeOf = (shape: TextShape): number => FONT_SIZES.find((size) => size <= fittedSize(shape) + 1) ?? 8;

function createPath(pageId: string, layer: Layer, shape: PathShape): Part | undefined {
  const box = boundsOf(shape.points);
  const { x, y } = centreOf(box);
  const corners = shape.open ? shape.points : [...shape.points, ...shape.points.slice(0, 1)];
  const points = corners.map((point) =>
    [point.x - box.x, point.y - box.y].map((length) => Math.round(length * 10) / 10),
  );
  const common = {
    pageid: pageId,
    layer,
    fill: paint(shape.fill, shape.fillOpacity),
    stroke: paint(shape.stroke, shape.strokeOpacity),
    stroke_width: Math.max(1, Math.round(shape.strokeWidth ?? 1)),
  };
  if (Campaign().get("release") === "jumpgate") {
    const made = createObj("pathv2", { ...common, shape: "pol", x, y, points: JSON.stringify(points) });
    return made && [digestOf(shape), "pathv2", made.id];
  }
  const path = JSON.stringify(points.map((point, index) => [index ? "L" : "M", ...point]));
  const made = createObj("path", { ...common, left: x, top: y, width: box.width || 1, height: box.height || 1, path });
  return made && [digestOf(shape), "path", made.id];
}

function createText(pageId: string, shape: TextShape): Part | undefined {
  const { x: left, y: top, text, color = COLORS.paper } = shape;
  const look = { font_size: fontSizeOf(shape), font_family: "Arial", color };
  const made = createObj("text", { pageid: pageId, layer: "map", left, top, text, ...look });
  return made && [digestOf(shape), "text", made.id];
}

function plateOf(label: TextShape): Rect {
  const size = fontSizeOf(label);
  const [width, height] = [size * (0.62 * label.text.length + 1), size * 1.3];
  return { x: label.x - width / 2, y: label.y - height / 2, width, height };
}

/** Puts a dark plate under labels that are not on a solid fill. Only Jumpgate outlines text, and pages are white. */
function withPlates(shapes: readonly Shape[]): Drawable[] {
  const solids = shapes.flatMap((shape) =>
    shape.kind === "path" && shape.fill && (shape.fillOpacity ?? 1) > 0.8 ? [boundsOf(shape.points)] : [],
  );
  const paths = shapes.flatMap((shape) => (shape.kind === "path" && shape.points.length > 1 ? [shape] : []));
  const labels = shapes.flatMap((shape) => {
    if (shape.kind !== "text") return [];
    if (solids.some((box) => contains(box, shape))) return [shape];
    return [polygon(cornersOf(plateOf(shape)), { fill: COLORS.ink, fillOpacity: 0.85 }), shape];
  });
  return [...paths, ...labels];
}

/** A new object may lie under older ones, and even under the map. `toFront` is slow, so it is called only then. */
function raise(pageId: string, parts: readonly Part[]): void {
  const places = new Map(
    (getObj("page", pageId)?.get("_zorder") ?? "")
      .split(",")
      .filter(Boolean)
      .map((id, place) => [id, place]),
  );
  if (parts.every(([, , id], index) => places.get(id) === places.size - parts.length + index)) return;
  for (const thing of parts.flatMap(([, kind, id]) => getObj(kind, id) ?? [])) toFront(thing);
}

/** Whether two boxes meet, given room for the strokes around them. */
const touch = (a: Rect, b: Rect, room: number): boolean =>
  Math.max(a.x - b.x - b.width, b.x - a.x - a.width, a.y - b.y - b.height, b.y - a.y - a.height) < room;

/** For each shape, the old part that can stay: one that looks the same, and lies above all earlier shapes that it meets. */
function partsToKeep(
  shapes: readonly Drawable[],
  digests: readonly number[],
  old: readonly Part[],
): (Part | undefined)[] {
  const unclaimed = groupBy([...old.keys()], (place) => old[place]?.[0]);
  const below: { box: Rect; stroke: number; place: number }[] = [];
  return shapes.map((shape, index) => {
    const [box, stroke] =
      shape.kind === "text" ? [plateOf(shape), 0] : [boundsOf(shape.points), shape.strokeWidth ?? 1];
    const found = unclaimed.get(digests[index])?.shift() ?? Infinity;
    const isCovered = below.some((other) => other.place > found && touch(box, other.box, (stroke + other.stroke) / 2));
    const place = isCovered ? Infinity : found;
    below.push({ box, stroke, place });
    return old[place];
  });
}

/** Objects are dear to make, so only those that have changed, or would lie under a new one, are made again. */
function redraw(pageId: string, group: Group, wanted: readonly Shape[], erased: boolean): void {
  const shapes = withPlates(wanted);
  const [before, digests] = [drawnOn(pageId, group), shapes.map(digestOf)];
  if (before.erased === erased && String(digests) === String(before.parts.map(([digest]) => digest))) return;

  const kept = partsToKeep(shapes, digests, before.parts);
  const staying = new Set(kept);
  for (const part of before.parts) if (!staying.has(part)) getObj(part[1], part[2])?.remove();
  const create = (shape: Drawable): Part | undefined =>
    shape.kind === "text"
      ? createText(pageId, shape)
      : createPath(pageId, group === "preview" ? "gmlayer" : "map", shape);
  const parts = shapes.map((shape, index) => kept[index] ?? create(shape)).filter((part) => part !== undefined);
  const made = parts.filter((part) => !staying.has(part));
  if (made.length > 0) raise(pageId, [...made, ...(group === "board" ? drawnOn(pageId, "marks").parts : [])]);
  write("game", { [keyFor(group, pageId)]: parts.length > 0 || erased ? JSON.stringify({ erased, parts }) : "" });
}

export const isBoardDrawn = (pageId: string): boolean => !drawnOn(pageId, "board").erased;

export function eraseBoard(pageId: string, { keepOff }: { keepOff: boolean }): void {
  redraw(pageId, "board", [], keepOff);
  redraw(pageId, "marks", [], false);
}

/** Draws a preview on the GM layer, replacing the last one. Pass paths only. */
export const drawForGm = (pageId: string, shapes: readonly Shape[]): void => redraw(pageId, "preview", shapes, false);

/** The marks, with public names under tokens that have no nameplate. A square grid needs no names. */
function marksOf(fightView: FightView): Shape[] {
  const { fight, view } = fightView;
  const nameless = presenterOf(view.battle).fitToMap
    ? []
    : [...tokenBoxes(fight, view)].filter(([id]) => realNameOf(id));
  return [
    ...(pluginOf(fight.setup).marks?.(fightView) ?? []),
    ...nameLabels(view, boardFrameOf(fight), new Map(nameless)),
  ];
}

/** Everyone sees the map layer, so it is drawn as an onlooker sees the fight. */
export function drawBoard(id: string): void {
  const found = pageContextOf(id);
  if (!found.ok || !isBoardDrawn(id)) return;
  const { context } = found;
  if (!context.setup.enabled) return eraseBoard(id, { keepOff: false });
  const fight = fightOn(id);
  const fightView = fight && fightViewOf(fight, ONLOOKER);
  const { setup } = fight ?? context;
  const board = presenterOf(setup).draw(boardFrameOf(fight ?? context), t, fightView?.view ?? null);
  // The board's labels are laid out without the marks, so that a token's label never forces a redraw of the board.
  redraw(id, "board", withoutOverlaps([board]).layers.flat(), false);
  const [, marks = []] = withoutOverlaps([board, fightView ? marksOf(fightView) : []]).layers;
  redraw(id, "marks", marks.slice(-MAX_MARKS), false);
}
