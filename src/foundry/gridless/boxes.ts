import { LayoutHistory, type LayoutEdit } from "../../authority/layout-history";
import { areaIn, areasOf, setRegion } from "../../presentation/gridless/drafting";
import { layoutOf, type Area } from "../../presentation/gridless/layout";
import { frameWithin } from "../../presentation/presenter";
import {
  centreOf,
  clamp,
  COLORS,
  contains,
  cornersOf,
  edged,
  inset,
  polygon,
  polyline,
  type Point,
  type Rect,
  type Shape,
} from "../../presentation/shapes";
import { editScene, type Action, type Effect } from "../../screens/actions";
import { editLayout } from "../../screens/gridless/tools";
import { onDemand } from "../../screens/screen";
import { isScreenOpen, windowFor } from "../apps/screen-window";
import type { Handle } from "../combat/plugins";
import { inBackground, whenFetched } from "../core/module";
import { boardFrameOf, isRemembered, rememberShape, setupOf, type SetupContext } from "../scene/setup";
import { boxOf } from "../scene/tokens";
import type { Client } from "../ui/client";

// The edits of a layout that need no open editor: dragging its boxes on the canvas, and deleting its Regions.

export type MoveBox = (scene: Scene, id: string, to: (box: Rect) => Rect, kind: "move" | "nudge") => Promise<void>;

const SMALLEST = 8;
/** In whole percent, so that neighbours meet exactly. */
export function shifted({ x, y, width, height }: Rect, by: Point, resizing: boolean): Rect {
  const add = (value: number, more: number, least: number, most: number): number =>
    clamp(Math.round(value + more), least, most);
  return resizing
    ? { x, y, width: add(width, by.x, SMALLEST, 100 - x), height: add(height, by.y, SMALLEST, 100 - y) }
    : { x: add(x, by.x, 0, 100 - width), y: add(y, by.y, 0, 100 - height), width, height };
}

/** In cells. */
const GRIP = 0.55;

/** A cross to move by, and a slash to resize by. */
function drawGrip(grip: Rect, resizes: boolean): Shape[] {
  const { x, y, width, height } = inset(grip, grip.width / 4);
  const centre = centreOf(grip);
  const paint = { stroke: COLORS.paper, strokeWidth: grip.width / 10 };
  // prettier-ignore
  const strokes: Point[][] = resizes
    ? [[{ x, y: y + height }, { x: x + width, y }], [{ x: centre.x, y: y + height }, { x: x + width, y: centre.y }]]
    : [[{ x, y: centre.y }, { x: x + width, y: centre.y }], [{ x: centre.x, y }, { x: centre.x, y: y + height }]];
  return [
    polygon(cornersOf(grip), { fill: COLORS.ink, fillOpacity: 0.85 }),
    ...strokes.map((points) => polyline(points, paint)),
  ];
}

/** Each box and card has a grip to move it and one to resize it. With `isEditing`, all of it can be taken hold of. */
function boxHandles(moveBox: MoveBox, context: SetupContext, isEditing: boolean): Handle[] {
  const { scene } = context;
  const { frame, cell, layout } = boardFrameOf(context);
  const isOnToken = (point: Point): boolean => scene.tokens.some((token) => contains(boxOf(token), point));

  function handleOf(area: Area, resizes: boolean): Handle {
    const box = frameWithin(frame, area);
    const size = Math.min(cell * GRIP, box.width / 3, box.height / 3);
    const grip = {
      x: box.x + box.width - size,
      y: box.y + (resizes ? box.height - size : 0),
      width: size,
      height: size,
    };
    const moved = ({ x, y }: Point): Rect =>
      shifted(area, { x: (100 * x) / frame.width, y: (100 * y) / frame.height }, resizes);
    return {
      shapes: drawGrip(grip, resizes),
      cursor: resizes ? "nwse-resize" : "move",
      covers: (point) => contains(isEditing && !resizes ? box : grip, point) && !isOnToken(point),
      preview: (shift) => edged(cornersOf(frameWithin(frame, moved(shift))), COLORS.acting, cell * 0.07, polygon),
      drop: (shift) => moveBox(scene, area.id, () => moved(shift), "move"),
    };
  }

  const boxes = areasOf(layoutOf(layout)).filter(({ points }) => !points);
  return [false, true].flatMap((resizes) => boxes.map((area) => handleOf(area, resizes)));
}

export const editArea = (id: string, changesOf: (area: Area) => Partial<Area>, kind?: LayoutEdit["kind"]): Effect =>
  editLayout((layout) => {
    const area = areaIn(layout, id);
    if (area) Object.assign(area, changesOf(area));
  }, kind);

export const tickRegions = (ids: readonly string[], on: boolean): Effect =>
  editLayout((layout) => ids.forEach((id) => setRegion(layout, id, on)));

/** Deleting a zone's Region with Foundry's own controls is an edit too. Its shape is remembered in the same save. */
function removeRegion(scene: Scene, region: RegionDocument): Effect {
  return editScene(({ records }) => {
    const id = region.id ?? "";
    const opened = LayoutHistory.open(records, "gridless");
    const layout = layoutOf(opened.ok ? opened.history.layout : undefined);
    if (!opened.ok || !layout.regions.includes(id)) return { ok: true, changes: {} };
    setRegion(layout, id, false);
    const edit = opened.history.record(layout, { kind: "delete", name: region.name });
    return { ok: true, changes: { ...rememberShape(scene, region), ...edit } };
  });
}

/** Makes an edit as the editor would, whether or not it is open. */
const edit = (client: Client, scene: Scene, action: Action): Promise<void> =>
  whenFetched(client.fetchScreens(), () => windowFor(client, onDemand("layout"), scene).act(() => action));

export const boxMover =
  (client: Client): MoveBox =>
  (scene, id, to, kind) =>
    edit(client, scene, editArea(id, to, kind));

export function followRegions(client: Client): void {
  // Foundry's own undo brings a deleted Region back under its old id.
  Hooks.on("createRegion", ({ id, parent }, _options, userId) => {
    if (userId === game.user.id && id && parent && isRemembered(parent, id))
      inBackground(edit(client, parent, tickRegions([id], true)));
  });
  Hooks.on("deleteRegion", (region, _options, userId) => {
    const { id, parent } = region;
    if (userId === game.user.id && id && parent && layoutOf(setupOf(parent).layouts.gridless).regions.includes(id))
      inBackground(edit(client, parent, removeRegion(parent, region)));
  });
}

/** In a fight there are none until the editor is opened, since a slip of the mouse would move a zone. */
export function layoutHandles(client: Client, context: SetupContext): Handle[] {
  if (!game.user.isGM) return [];
  const isEditing = isScreenOpen(client, onDemand("layout"), context.scene);
  const areShown = isEditing || client.combats.fightsOn(context.scene).length === 0;
  return areShown ? boxHandles(boxMover(client), context, isEditing) : [];
}
