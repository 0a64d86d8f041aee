import * as v from "valibot";
import { LayoutHistory } from "../../authority/layout-history";
import { addAreas, areaIn, areasOf, setRegion, suggestedLinks, type Pair } from "../../presentation/gridless/drafting";
import { layoutOf, type Area, type Layout } from "../../presentation/gridless/layout";
import { AWAY_BOX, outlineOf } from "../../presentation/gridless/plots";
import { boundsOf } from "../../presentation/polygons";
import type { BoardFrame } from "../../presentation/presenter";
import { centreOf, type Point } from "../../presentation/shapes";
import { editScene, type Action, type Effect } from "../../screens/actions";
import { editLayout } from "../../screens/gridless/layout";
import { button, row, section, textField, tick, words, type Part, type Parts } from "../../screens/parts";
import { defineScreen } from "../../screens/screen";
import { t } from "../core/module";
import { mapPictureOf } from "../scene/levels";
import { rememberShape } from "../scene/setup";

// Foundry's own parts of the layout editor: the map to drag on, Regions and pictures.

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
    tick({
      key: `region ${id}`,
      label: name,
      value: regions.includes(id),
      onChange: (on) => editLayout((edited) => setRegion(edited, id, on)),
    }),
  );
  const useAll = editLayout((edited) => listed.forEach(({ id }) => setRegion(edited, id, true)));
  return [
    section({ layout: "grid", title: t("gridless.editor.regions") }, ticks),
    button({ key: "allRegions", label: t("gridless.editor.useRegions"), onPress: () => useAll }),
  ];
}

function pictureRow({ id, name, image }: Area): Part {
  const setPicture = (path: string): Effect =>
    editLayout((edited) => void Object.assign(areaIn(edited, id) ?? {}, { image: path.trim() }));
  const browse: Effect = async (host) => {
    const callback = (path: string): unknown => setPicture(path)(host);
    await new foundry.applications.apps.FilePicker.implementation({ type: "image", callback }).browse();
    return undefined;
  };
  return row(
    textField({
      key: `picture ${id}`,
      label: t("gridless.editor.picture", { name }),
      value: image,
      onChange: setPicture,
    }),
    button({
      key: `browse ${id}`,
      label: t("gridless.editor.browse", { name }),
      icon: "image",
      look: "icon",
      onPress: () => browse,
    }),
  );
}

export function registerLayoutEditor(): void {
  const draft = { names: v.optional(v.string(), ""), zone: v.optional(v.string()) };
  defineScreen({ name: "host.layout", scope: "scene", draft }, (table, { names }, { bind, redraft }) => {
    const { boardFrame, id } = table.scene;
    const [scene, layout] = [game.scenes.get(id), layoutOf(boardFrame.layout)];
    if (!scene || layout.method === "circles") return undefined;
    const label = t(`gridless.editor.names.${layout.method}`);
    const add = (): Action => [
      editLayout((edited, now) => addAreas(edited, now.boardFrame, names, foundry.utils.randomID)),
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
export function removeRegion(scene: Scene, region: RegionDocument): Effect {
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
