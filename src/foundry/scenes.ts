import { DEFAULT_SETUP, readSceneSetup, setupSchema, type SceneSetup } from "../authority/scene-setup";
import { parse, type Problem, type Result } from "../engine/result";
import type { BoardFrame } from "../presentation/presenter";
import { battleSetup as setupFor, boardFrameOn, optionsInForce } from "../presentation/scene-setup";
import { gather, type SetupContext } from "./extensions";
import { asFlags, recordsOf, t } from "./module";

export function setupProblem(scene: Scene): Problem | undefined {
  const read = readSceneSetup(recordsOf(scene));
  return read.ok ? undefined : read.error;
}

/** An unreadable setup counts as a disabled one. */
export function setupOf(scene: Scene): SceneSetup {
  const read = readSceneSetup(recordsOf(scene));
  return read.ok ? read.value : DEFAULT_SETUP;
}

export function enabledContext(scene: Scene | null | undefined): SetupContext | undefined {
  const setup = scene && setupOf(scene);
  return scene && setup?.enabled ? { scene, setup } : undefined;
}

/** Refuses, rather than write over a setup that cannot be read. */
export async function saveSetup(scene: Scene, changes: Readonly<Record<string, unknown>>): Promise<Result<object>> {
  const current = readSceneSetup(recordsOf(scene));
  if (!current.ok) return current;
  const next = parse(setupSchema, { ...current.value, ...changes }, "setup");
  if (next.ok) await scene.update(asFlags({ setup: JSON.stringify(next.value) }));
  return next;
}

const defaultOptions = (rules: string): Record<string, unknown> =>
  gather(rules, (extension) => extension.defaultOptions?.(rules));

export const optionsOf = (setup: SceneSetup): Record<string, unknown> =>
  optionsInForce(setup, defaultOptions(setup.rules));

export function battleSetup(context: SetupContext, units: readonly object[]): object {
  return setupFor(context.setup, boardFrameOf(context), units, defaultOptions(context.setup.rules));
}

/** Reads the scene's document and never the canvas, which may show another scene or not exist. */
export function boardFrameOf({ scene, setup }: SetupContext): BoardFrame {
  const { sceneX, sceneY, sceneWidth, sceneHeight, size } = scene.dimensions;
  const bounds = { x: sceneX, y: sceneY, width: sceneWidth, height: sceneHeight };
  return boardFrameOn({ bounds, cell: size, hasSquares: scene.grid.type === CONST.GRID_TYPES.SQUARE }, setup);
}

/** The scene that this tab attends to, with or without a canvas. */
export function sceneInView(): Scene | undefined {
  return canvas.scene ?? game.scenes.active ?? undefined;
}

/** From version 14 the map's picture belongs to a level of the scene. */
export function mapPictureOf(scene: Scene): string | undefined {
  const src = foundry.utils.getProperty(
    scene,
    game.release.generation < 14 ? "background.src" : "levels.contents.0.background.src",
  );
  return typeof src === "string" ? src : undefined;
}

/** From version 14 a token stands on a level, and one that names none may get a level that the scene lacks. */
export function entryLevelOf(scene: Scene): { level?: unknown } {
  if (game.release.generation < 14) return {};
  const { getProperty } = foundry.utils;
  return { level: getProperty(scene, "_source.initialLevel") ?? getProperty(scene, "levels.contents.0.id") };
}

/** From version 14 the colour behind the map belongs to a level too. */
function backdropOf(color: string): object {
  if (game.release.generation < 14) return { backgroundColor: color };
  return { levels: [{ name: t("setup.readyLevel"), background: { color } }] };
}

export async function createReadyScene(rules: string): Promise<Scene | undefined> {
  const scene = await Scene.create({
    width: 2400,
    height: 1600,
    padding: 0.1,
    ...backdropOf("#262a33"),
    grid: { type: CONST.GRID_TYPES.SQUARE, size: 100, alpha: 0 },
    tokenVision: false,
    ...gather(rules, (extension) => extension.readyScene?.()),
    name: t("setup.readyName", { rules: t(`ruleSet.${rules}`) }),
    ...asFlags({ setup: JSON.stringify({ ...DEFAULT_SETUP, enabled: true, rules }) }),
  });
  if (canvas.initialized) await scene?.view();
  return scene;
}
