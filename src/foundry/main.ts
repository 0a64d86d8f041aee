import { registerMainWindow, showWhenNeeded } from "./apps/main-window";
import { skipGlide } from "./canvas/motion";
import { drawOverlay } from "./canvas/overlay";
import { registerEntryPoints, updateSceneControls } from "./entry-points";
import { registerSystems } from "./systems";
import { registerSelfCheck } from "./self-check";
import { inBackground } from "./module";
import { connect } from "./net";
import { loadRuleSet } from "./on-demand";
import { onRefresh } from "./refresh";
import { setupOf } from "./scenes";
import { registerNameSetting } from "./sync/names";
import { registerTableCheck } from "./table-check";
import { prepareTemplates } from "./templates";
import { watch } from "./watch";

Hooks.once("init", () => {
  Hooks.on("moveToken", skipGlide);
  registerEntryPoints();
  registerMainWindow();
  registerNameSetting();
  registerSelfCheck();
  registerSystems();
  registerTableCheck();
});

async function start(): Promise<void> {
  const inUse = game.scenes.map(setupOf).filter(({ enabled }) => enabled);
  await Promise.all([prepareTemplates(), ...inUse.map(({ rules }) => loadRuleSet(rules))]);
  [drawOverlay, showWhenNeeded, updateSceneControls].forEach(onRefresh);
  connect();
  watch();
}

Hooks.once("ready", () => inBackground(start()));
