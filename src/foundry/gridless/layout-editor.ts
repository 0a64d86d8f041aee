import * as v from "valibot";
import { addAreas, areasOf, suggestedLinks, type Pair } from "../../presentation/gridless/drafting";
import { layoutOf, type Area, type Layout } from "../../presentation/gridless/layout";
import { AWAY_BOX, outlineOf } from "../../presentation/gridless/plots";
import { boundsOf } from "../../presentation/polygons";
import type { BoardFrame } from "../../presentation/presenter";
import { centreOf, type Point, type Rect } from "../../presentation/shapes";
import type { Action, Effect } from "../../screens/actions";
import { editLayout } from "../../screens/gridless/tools";
import { button, row, section, textField, tick, words, type Part, type Parts } from "../../screens/parts";
import { defineScreen } from "../../screens/screen";
import { isElement } from "../core/dom";
import { inBackground, t } from "../core/module";
import { mapPictureOf } from "../scene/levels";
import { sceneAround } from "../scene/setup";
import type { Client } from "../ui/client";
import { boxMover, editArea, shifted, tickRegions, type MoveBox } from "./boxes";

// Foundry's own parts of the layout editor: the map to drag on, Regions and pictures.

const ARROWS: Readonly<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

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

export function registerLayoutEditor(client: Client): void {
  const dragging = new BoxDragging(boxMover(client));
  defineEditorParts();
  client.plugins.add({
    rules: ["gridless"],
    onRender: (element) => element.querySelectorAll<HTMLElement>("[data-box]").forEach((box) => dragging.attend(box)),
  });
}
