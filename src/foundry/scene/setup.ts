import { changeSetup, DEFAULT_SETUP, readSceneSetup, type SceneSetup } from "../../authority/scene-setup";
import type { BoardFrame } from "../../presentation/presenter";
import { boardFrameOn } from "../../presentation/scene-setup";
import { asFlags, recordsOf } from "../core/module";
import { withRegions } from "./regions";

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
  const map = { bounds, cell: size, hasSquares: scene.grid.type === CONST.GRID_TYPES.SQUARE };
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
