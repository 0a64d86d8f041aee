import * as v from "valibot";
import { LayoutHistory, type LayoutEdit } from "../../authority/layout-history";
import { addAreas, areaIn, areasOf, setRegion, suggestedLinks, type Pair } from "../../presentation/gridless/drafting";
import { layoutOf, type Area, type Layout } from "../../presentation/gridless/layout";
import { AWAY_BOX, outlineOf } from "../../presentation/gridless/plots";
import { boundsOf } from "../../presentation/polygons";
import { frameWithin, type BoardFrame } from "../../presentation/presenter";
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
import { editLayout, layoutScreen } from "../../screens/gridless/layout";
import { button, row, section, textField, tick, words, type Part, type Parts } from "../../screens/parts";
import { defineScreen } from "../../screens/screen";
import { windowFor } from "../apps/screen-window";
import type { Handle, RuleSetPlugin } from "../combat/plugins";
import { isElement } from "../core/dom";
import { inBackground, t } from "../core/module";
import { mapPictureOf } from "../scene/levels";
import { boardFrameOf, isRemembered, rememberShape, sceneAround, type SetupContext } from "../scene/setup";
import { boxOf } from "../scene/tokens";
import type { Client } from "../ui/client";

// Moving and resizing a layout's boxes and cards, on the editor's map and on the canvas.

type MoveBox = (scene: Scene, id: string, to: (box: Rect) => Rect, kind: "move" | "nudge") => Promise<void>;

const SMALLEST = 8;
const ARROWS: Readonly<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** In whole percent, so that neighbours meet exactly. */
function shifted({ x, y, width, height }: Rect, by: Point, resizing: boolean): Rect {
  const add = (value: number, more: number, least: number, most: number): number =>
    clamp(Math.round(value + more), least, most);
  return resizing
    ? { x, y, width: add(width, by.x, SMALLEST, 100 - x), height: add(height, by.y, SMALLEST, 100 - y) }
    : { x: add(x, by.x, 0, 100 - width), y: add(y, by.y, 0, 100 - height), width, height };
}

function show(box: HTMLElement, { x, y, width, height }: Rect): void {
  box.style.cssText = `left:${x}%;top:${y}%;width:${width}%;height:${height}%`;
}

/** Lets the cards or boxes on the editor's map be moved and resized, by pointer or by keyboard. */
class BoxDragging {
  /** Where each box has been dragged to, until that is saved. */
  private readonly unsaved = new Map<string | undefined, Rect>();

  constructor(private readonly moveBox: MoveBox) {}

  /** To be called after each render, which puts a box where it is stored. */
  attend(box: HTMLElement): void {
    const dragged = this.unsaved.get(box.dataset.id);
    if (dragged) show(box, dragged);
    box.onkeydown = (event) => this.nudge(box, event);
    box.onpointerdown = (event) => this.drag(box, event);
  }

  private async save(box: HTMLElement, to: (area: Rect) => Rect, kind: "move" | "nudge"): Promise<void> {
    const scene = sceneAround(box);
    if (scene) await this.moveBox(scene, box.dataset.id ?? "", to, kind);
  }

  private nudge(box: HTMLElement, event: KeyboardEvent): void {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    // Foundry would move the selected token as well.
    event.stopPropagation();
    event.preventDefault();
    inBackground(this.save(box, (area) => shifted(area, arrow, event.shiftKey), "nudge"));
  }

  private drag(box: HTMLElement, down: PointerEvent): void {
    const map = box.parentElement?.getBoundingClientRect();
    if (!map || down.button !== 0) return;
    const { dataset, style } = box;
    const resizing = isElement(down.target) && down.target.matches(".bz-grip");
    const [x = 0, y = 0, width = 0, height = 0] = [style.left, style.top, style.width, style.height].map(parseFloat);
    const follow = ({ clientX, clientY }: PointerEvent): Rect => {
      const travel = {
        x: (100 * (clientX - down.clientX)) / map.width,
        y: (100 * (clientY - down.clientY)) / map.height,
      };
      const now = shifted({ x, y, width, height }, travel, resizing);
      this.unsaved.set(dataset.id, now);
      show(box, now);
      return now;
    };
    const stop = (): void => {
      box.onpointermove = box.onpointerup = box.onpointercancel = null;
    };
    box.setPointerCapture(down.pointerId);
    box.onpointermove = follow;
    box.onpointercancel = () => {
      stop();
      this.unsaved.delete(dataset.id);
      show(box, { x, y, width, height });
    };
    box.onpointerup = (up) => {
      stop();
      const dropped = follow(up);
      const forget = (): unknown => this.unsaved.get(dataset.id) === dropped && this.unsaved.delete(dataset.id);
      inBackground(this.save(box, () => dropped, "move").finally(forget));
    };
  }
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

// Foundry's own parts of the layout editor: the map to drag on, Regions and pictures.

const editArea = (id: string, changesOf: (area: Area) => Partial<Area>, kind?: LayoutEdit["kind"]): Effect =>
  editLayout((layout) => {
    const area = areaIn(layout, id);
    if (area) Object.assign(area, changesOf(area));
  }, kind);

const tickRegions = (ids: readonly string[], on: boolean): Effect =>
  editLayout((layout) => ids.forEach((id) => setRegion(layout, id, on)));

function mapOf(scene: Scene, boardFrame: BoardFrame, layout: Layout): Part {
  const { frame } = boardFrame;
  const hasZones = layout.method === "zones";
  const centres = new Map(layout.zones.map((zone) => [zone.id, centreOf(boundsOf(outlineOf(frame, zone)))]));
  const lines = (pairs: readonly Pair[]): { from: Point; to: Point }[] =>
    pairs.flatMap((pair) => {
      const [from, to] = pair.map((id) => centres.get(id));
      return from && to ? { from, to } : [];
    });
  const outlines = areasOf(layout).flatMap(({ id, name, points }) =>
    points ? { name, ...centres.get(id), points: points.map(({ x, y }) => `${x},${y}`).join(" ") } : [],
  );
  const data = {
    frame,
    picture: { src: mapPictureOf(scene), ...scene.dimensions.sceneRect },
    away: AWAY_BOX,
    boxes: areasOf(layout).filter(({ points }) => !points),
    outlines,
    links: hasZones && lines(layout.links.map(({ between }) => between)),
    suggested: hasZones && lines(suggestedLinks(boardFrame)),
  };
  return { kind: "template", partial: "bz-map", data };
}

/** A zone that Undo has brought back is listed too, though its Region is gone. */
function regionTicks(scene: Scene, { zones, regions }: Layout): Parts {
  const restored = zones.filter(({ id }) => regions.includes(id) && !scene.regions.has(id));
  const listed = [...scene.regions, ...restored].map(({ id, name }) => ({ id: id ?? "", name }));
  if (listed.length === 0) return words(t("gridless.editor.noRegions"), "note");
  const ticks = listed.map(({ id, name }) =>
    tick({ key: `region ${id}`, label: name, value: regions.includes(id), onChange: (on) => tickRegions([id], on) }),
  );
  const ids = listed.map(({ id }) => id);
  return [
    section({ layout: "grid", title: t("gridless.editor.regions") }, ticks),
    button({ key: "allRegions", label: t("gridless.editor.useRegions"), onPress: () => tickRegions(ids, true) }),
  ];
}

function pictureRow({ id, name, image }: Area): Part {
  const setPicture = (path: string): Effect => editArea(id, () => ({ image: path.trim() }));
  const browse: Effect = async (host) => {
    const callback = (path: string): unknown => setPicture(path)(host);
    await new foundry.applications.apps.FilePicker.implementation({ type: "image", callback }).browse();
    return undefined;
  };
  const [label, browseLabel] = [t("gridless.editor.picture", { name }), t("gridless.editor.browse", { name })];
  return row(
    textField({ key: `picture ${id}`, label, value: image, onChange: setPicture }),
    button({ key: `browse ${id}`, label: browseLabel, icon: "image", look: "icon", onPress: () => browse }),
  );
}

function defineEditorParts(): void {
  const draft = { names: v.optional(v.string(), ""), zone: v.optional(v.string()) };
  defineScreen({ name: "host.layout", scope: "scene", draft }, (table, { names }, { bind, redraft }) => {
    const { boardFrame, id } = table.scene;
    const [scene, layout] = [game.scenes.get(id), layoutOf(boardFrame.layout)];
    if (!scene || layout.method === "circles") return undefined;
    const label = t(`gridless.editor.names.${layout.method}`);
    const add = (): Action => [
      editLayout((edited, now) => addAreas(edited, now.boardFrame, names)),
      redraft({ names: "" }),
    ];
    const parts = [
      row(
        textField({ ...bind("names"), label, placeholder: label }),
        button({ key: "add", label: t("gridless.editor.add"), look: "primary", onPress: add }),
      ),
      mapOf(scene, boardFrame, layout),
      layout.method === "zones" ? regionTicks(scene, layout) : layout.landmarks.map(pictureRow),
    ];
    return { parts };
  });
}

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

export function layoutEditor(client: Client): Pick<RuleSetPlugin, "handles" | "onRender"> {
  /** Makes an edit as the editor would, whether or not it is open. */
  const edit = (scene: Scene, action: Action): Promise<void> =>
    windowFor(client, layoutScreen(), scene).act(() => action);
  const moveBox: MoveBox = (scene, id, to, kind) => edit(scene, editArea(id, to, kind));
  const dragging = new BoxDragging(moveBox);

  // Foundry's own undo brings a deleted Region back under its old id.
  Hooks.on("createRegion", ({ id, parent }, _options, userId) => {
    if (userId === game.user.id && id && parent && isRemembered(parent, id))
      inBackground(edit(parent, tickRegions([id], true)));
  });
  Hooks.on("deleteRegion", (region, _options, userId) => {
    if (userId === game.user.id && region.parent)
      inBackground(edit(region.parent, removeRegion(region.parent, region)));
  });
  defineEditorParts();

  return {
    /** In a fight there are none until the editor is opened, since a slip of the mouse would move a zone. */
    handles(context) {
      if (!game.user.isGM) return [];
      const isEditing = windowFor(client, layoutScreen(), context.scene).isOpen;
      const areShown = isEditing || client.combats.fightsOn(context.scene).length === 0;
      return areShown ? boxHandles(moveBox, context, isEditing) : [];
    },
    onRender: (element) => element.querySelectorAll<HTMLElement>("[data-box]").forEach((box) => dragging.attend(box)),
  };
}
