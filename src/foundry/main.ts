import { registerMainWindow, showWhenNeeded } from "./apps/main-window";
import { skipGlide } from "./canvas/motion";
import { drawOverlay } from "./canvas/overlay";
import { registerEntryPoints, updateSceneControls } from "./entry-points";
import { registerGridless } from "./gridless";
import { registerGround } from "./ground";
import { inBackground } from "./module";
import { connect } from "./net";
import { onRefresh } from "./refresh";
import { registerSelfCheck } from "./self-check";
import { registerNameSetting } from "./sync/names";
import { registerSystems } from "./systems";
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
  registerGridless();
  registerGround();
  await prepareTemplates();
  [drawOverlay, showWhenNeeded, updateSceneControls].forEach(onRefresh);
  connect();
  watch();
}

Hooks.once("ready", () => inBackground(start()));
