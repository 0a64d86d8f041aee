import { MAX_FILE_BYTES, MAX_FILE_MEGABYTES } from "../../authority/battle-file";
import { DEFAULT_SETUP, type SceneSetup } from "../../authority/scene-setup";
import { readLayout, withBoxesOnly } from "../../presentation/gridless/layout";
import { presenterOf } from "../../presentation/presenters";
import { close, open, type Effect } from "../../screens/actions";
import { button, fileField, section, type Parts } from "../../screens/parts";
import { defineScreen, onDemand, showScreen, viewIn } from "../../screens/screen";
import { settingTick } from "../../screens/setup";
import type { Plugins } from "../combat/plugins";
import { asFlags, askToConfirm, t } from "../core/module";
import { loadBattle } from "../runner/battle-files";
import { backdropOf } from "../scene/levels";
import { boardFrameOf, setupOf } from "../scene/setup";
import type { Client } from "../ui/client";

// Foundry's own parts of the scene setup.

/** What was chosen for a scene, without what fits only its own map. Each Region that is a zone becomes a box. */
function setupToCarry(scene: Scene): SceneSetup {
  const setup = setupOf(scene);
  const { frame, layout } = boardFrameOf({ scene, setup: { ...setup, rules: "gridless" } });
  const read = readLayout(layout);
  const stored = setup.layouts.gridless;
  const gridless =
    read.ok && read.value.zones.length > 0 ? { ...withBoxesOnly(read.value, frame), isMapless: true } : stored;
  return {
    ...setup,
    frame: DEFAULT_SETUP.frame,
    fitsUnits: true,
    layouts: { ...setup.layouts, gridless },
    objects: undefined,
  };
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
    ...asFlags({ setup: JSON.stringify({ ...setup, enabled: true }) }),
  });
  if (canvas.initialized) await scene?.view();
  return scene;
}

function footOf(client: Client, scene: Scene): Parts {
  const moveToReadyScene: Effect = async (host) => {
    const made = await client.saves.add(() => createReadyScene(client.plugins, setupToCarry(scene)));
    if (!made) return undefined;
    host.close();
    if (!made.active && (await askToConfirm(t("setup.activateQuestion", { scene: made.name })))) await made.activate();
    return undefined;
  };
  const label = t("setup.import");
  const file = fileField({
    key: "importBattle",
    label,
    placeholder: label,
    accept: ".json,application/json",
    maxBytes: MAX_FILE_BYTES,
    tooLarge: { code: "fileTooLarge", limit: MAX_FILE_MEGABYTES },
    onChange: (text) => async () => {
      const loaded = await loadBattle(client, scene, text);
      return loaded.ok ? undefined : loaded.error;
    },
  });
  return [
    setupOf(scene).enabled && section({ layout: "column", title: label, fold: "closed" }, file),
    client.combats.runnersOn(scene).length === 0 &&
      button({ key: "start", label: t("screen.start"), icon: "play", onPress: () => [close, open(onDemand("start"))] }),
    button({
      key: "readyScene",
      label: t("setup.readyScene"),
      icon: "wand-magic-sparkles",
      onPress: () => moveToReadyScene,
    }),
  ];
}

export function registerSceneSetup(client: Client): void {
  defineScreen({ name: "host.setup", scope: "scene", draft: {} }, (table) => {
    const screens = client.plugins.serving(table.scene.setup.rules).flatMap(({ setupScreen }) => setupScreen ?? []);
    return { parts: screens.map((opened) => viewIn(showScreen(table, opened))?.parts) };
  });
  defineScreen({ name: "host.options", scope: "scene", draft: {} }, (table) => ({
    parts: !presenterOf(table.scene.setup).healthOf && settingTick(table, "showsHurt"),
  }));
  defineScreen({ name: "host.fitting", scope: "scene", draft: {} }, (table) => ({
    parts: settingTick(table, "fitsUnits"),
  }));
  defineScreen({ name: "host.setupFoot", scope: "scene", draft: {} }, ({ scene: { id } }) => {
    const scene = game.scenes.get(id);
    return { parts: scene && footOf(client, scene) };
  });
}
