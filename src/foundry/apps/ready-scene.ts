import { DEFAULT_SETUP } from "../../authority/scene-setup";
import type { Plugins } from "../combat/plugins";
import { asFlags, t } from "../core/module";
import { backdropOf } from "../scene/levels";

export async function createReadyScene(plugins: Plugins, rules: string): Promise<Scene | undefined> {
  const scene = await Scene.create({
    width: 2400,
    height: 1600,
    padding: 0.1,
    ...backdropOf("#262a33"),
    grid: { type: CONST.GRID_TYPES.SQUARE, size: 100, alpha: 0 },
    tokenVision: false,
    ...plugins.gather(rules, (plugin) => plugin.readyScene?.()),
    name: t("setup.readyName", { rules: t(`ruleSet.${rules}`) }),
    ...asFlags({ setup: JSON.stringify({ ...DEFAULT_SETUP, enabled: true, rules }) }),
  });
  if (canvas.initialized) await scene?.view();
  return scene;
}
