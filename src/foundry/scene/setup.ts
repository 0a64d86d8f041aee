import * as v from "valibot";
import { LayoutHistory, MAX_VERSIONS, type LayoutEdit } from "../../authority/layout-history";
import type { Ledger } from "../../authority/ledger";
import { readLog } from "../../authority/log";
import { readOr, type Changes } from "../../authority/records";
import { changeSetup, DEFAULT_SETUP, readSceneSetup, type SceneSetup } from "../../authority/scene-setup";
import { memoizeBy } from "../../engine/memoize";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import type { FightOnScene } from "../../presentation/gridless/following";
import { outlineSchema, readLayout, type Layout } from "../../presentation/gridless/layout";
import { areaOf, reachesInto } from "../../presentation/polygons";
import type { BoardFrame } from "../../presentation/presenter";
import { boardFrameOn, terrainAfterFight } from "../../presentation/scene-setup";
import { asFlags, recordsOf, t } from "../core/module";

const shapeSchema = v.object({
  id: v.string(),
  name: v.string(),
  points: outlineSchema,
  parts: v.optional(v.array(outlineSchema)),
});

type Shape = v.InferOutput<typeof shapeSchema>;

/** A Region as a zone. If it has several polygons, tokens stand in the largest. */
function shapeOf({ id, name, polygons }: RegionDocument): Shape | undefined {
  const outlines = polygons.map(({ points }) =>
    points.flatMap((x, index) => (index % 2 ? [] : { x, y: points[index + 1] ?? 0 })),
  );
  const [points, ...others] = outlines.filter(({ length }) => length >= 3).sort((a, b) => areaOf(b) - areaOf(a));
  // Skip holes, which may be other zones.
  const parts = others.filter((other) => points && !reachesInto(other, points));
  return points && { id: id ?? "", name: name.slice(0, MAX_TEXT_LENGTH), points, parts };
}

/** The shapes of the zones whose Regions were last deleted, so that Undo can bring those zones back. */
const rememberedShapes = (scene: Scene): Shape[] =>
  readOr(v.array(shapeSchema), recordsOf(scene), "deletedRegions", []);

export const isRemembered = (scene: Scene, id: string): boolean =>
  rememberedShapes(scene).some((shape) => shape.id === id);

export function rememberShape(scene: Scene, region: RegionDocument): Changes {
  const others = rememberedShapes(scene).filter(({ id }) => id !== region.id);
  const shape = shapeOf(region);
  return shape ? { deletedRegions: JSON.stringify([...others, shape].slice(-MAX_VERSIONS)) } : {};
}

const latestLayout = memoizeBy(JSON.stringify, readLayout);

/** Adds the ticked Regions to the layout as zones. Links to a Region that is unticked or has no shape are dropped. */
export function withRegions(scene: Scene, stored: unknown): unknown {
  const read = latestLayout(stored);
  if (!read.ok) return stored;
  const layout: Layout = { ...read.value, zones: [...read.value.zones] };
  const absent = new Set(layout.formerRegions);
  for (const id of layout.regions) {
    const region = scene.regions.get(id);
    const shape = region ? shapeOf(region) : rememberedShapes(scene).find((kept) => kept.id === id);
    if (shape) layout.zones.push({ ...shape, image: "", x: 0, y: 0, width: 0, height: 0 });
    else absent.add(id);
  }
  layout.links = layout.links.filter(({ between }) => !between.some((id) => absent.has(id)));
  return layout;
}

export interface SetupContext {
  readonly scene: Scene;
  readonly setup: SceneSetup;
}

/** An unreadable setup counts as a disabled one. */
export function setupOf(scene: Scene): SceneSetup {
  const read = readSceneSetup(recordsOf(scene));
  return read.ok ? read.value : DEFAULT_SETUP;
}

export const contextOf = (scene: Scene): SetupContext => ({ scene, setup: setupOf(scene) });

export function enabledContext(scene: Scene | null | undefined): SetupContext | undefined {
  const setup = scene && setupOf(scene);
  return scene && setup?.enabled ? { scene, setup } : undefined;
}

/** Refuses if the stored setup is unreadable, so as not to overwrite it. */
export async function saveSetup(scene: Scene, changes: object): Promise<void> {
  const made = changeSetup(recordsOf(scene), changes);
  if (made.ok) await scene.update(asFlags(made.changes));
}

/** Reads the scene's document and never the canvas, which may show another scene or not exist. */
export function boardFrameOf({ scene, setup }: SetupContext): BoardFrame {
  const { sceneX, sceneY, sceneWidth, sceneHeight, size } = scene.dimensions;
  const bounds = { x: sceneX, y: sceneY, width: sceneWidth, height: sceneHeight };
  let crowd = 0;
  for (const { _source: token } of scene.tokens) if (!token.hidden) crowd += token.width * token.height;
  const map = { bounds, crowd, cell: size, hasSquares: scene.grid.type === CONST.GRID_TYPES.SQUARE };
  const layout = setup.layouts[setup.rules];
  return boardFrameOn(map, setup, setup.rules === "gridless" ? withRegions(scene, layout) : layout);
}

/** The viewed scene, or the active scene if there is no canvas. */
export function sceneInView(): Scene | undefined {
  return canvas.scene ?? game.scenes.active ?? undefined;
}

/** The scene that a control in one of the module's windows belongs to. */
export function sceneAround(element: Element): Scene | undefined {
  return game.scenes.get(element.closest<HTMLElement>("[data-scene]")?.dataset.scene ?? "");
}

// A scene's layouts are saved through their history, so that every edit can be undone.

interface RunningFight extends SetupContext {
  readonly combat: Combat;
  readonly ledger: Ledger;
}

export async function saveRecords(scene: Scene, changes: Changes = {}): Promise<void> {
  if (Object.keys(changes).length > 0) await scene.update(asFlags(changes));
}

export async function saveLayout(scene: Scene, rules: string, layout: unknown, edit: LayoutEdit): Promise<void> {
  const opened = LayoutHistory.open(recordsOf(scene), rules);
  if (opened.ok) await saveRecords(scene, opened.history.record(layout, edit));
}

export function fightOnScene({ combat, ledger, scene }: RunningFight): FightOnScene {
  return { id: combat.id ?? "", ledger, records: recordsOf(scene) };
}

/** Saves a fight's terrain only if the fight changed it, since another fight may have changed the scene's meanwhile. */
export async function saveFightTerrain(fight: RunningFight): Promise<void> {
  const { ledger, scene } = fight;
  const log = readLog(ledger);
  if (log.length < ledger.head.logged || log.some(({ command }) => command?.type === "setTerrain"))
    await saveRecords(scene, terrainAfterFight(t, fightOnScene(fight)));
}
