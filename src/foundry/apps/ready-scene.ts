import { DEFAULT_SETUP, type SceneSetup } from "../../authority/scene-setup";
import { readLayout } from "../../presentation/gridless/layout";
import { withBoxesOnly } from "../../presentation/gridless/portable";
import type { Plugins } from "../combat/plugins";
import { asFlags, t } from "../core/module";
import { backdropOf } from "../scene/levels";
import { boardFrameOf, setupOf } from "../scene/setup";
import { askToConfirm } from "./dialogs";

/** The Regions stay with the old map, so each that is a zone becomes a box in its place. */
function withRegionsAsBoxes(scene: Scene, setup: SceneSetup): unknown {
  const stored = setup.layouts.gridless;
  const { frame, layout } = boardFrameOf({ scene, setup: { ...setup, rules: "gridless" } });
  const read = readLayout(layout);
  return read.ok && read.value.regions.length > 0 ? withBoxesOnly(read.value, frame) : stored;
}

/** What was chosen for a scene, apart from what fits only its own map. */
export function setupToCarry(scene: Scene): SceneSetup {
  const setup = setupOf(scene);
  const layouts = { ...setup.layouts, gridless: withRegionsAsBoxes(scene, setup) };
  return { ...setup, frame: DEFAULT_SETUP.frame, layouts, objects: undefined };
}

export async function createReadyScene(plugins: Plugins, setup: SceneSetup): Promise<Scene | undefined> {
  const { rules } = setup;
  const scene = await Scene.create({
    width: 2400,
    height: 1600,
    padding: 0.1,
    ...backdropOf("#262a33"),
    grid: { type: CONST.GRID_TYPES.SQUARE, size: 100, alpha: 0 },
    tokenVision: false,
    ...plugins.gather(rules, (plugin) => plugin.readyScene?.()),
    name: t("setup.readyName", { rules: t(`ruleSet.${rules}`) }),
    ...asFlags({
      setup: JSON.stringify({ ...setup, enabled: true }),
    }),
  });
  if (canvas.initialized) await scene?.view();
  return scene;
}

export async function offerToActivate(scene: Scene): Promise<void> {
  if (!scene.active && (await askToConfirm(t("setup.activateQuestion", { scene: scene.name })))) await scene.activate();
}
