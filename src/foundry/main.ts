import { registerMainWindow, showWhenNeeded } from "./apps/main-window";
import { skipGlide } from "./canvas/motion";
import { drawOverlay } from "./canvas/overlay";
import { registerEntryPoints, updateSceneControls } from "./entry-points";
import { registerSystems } from "./systems";
import { registerGridless } from "./gridless";
import { registerGround } from "./ground";
import { registerSelfCheck } from "./self-check";
import { inBackground } from "./module";
import { connect } from "./net";
import { onRefresh } from "./refresh";
import { prepareTemplates } from "./templates";
import { watch } from "./watch";

Hooks.once("init", () => {
  Hooks.on("moveToken", skipGlide);
  registerEntryPoints();
  registerMainWindow();
  registerSelfCheck();
  registerGround();
  registerGridless();
  registerSystems();
});

async function start(): Promise<void> {
  await prepareTemplates();
  [drawOverlay, showWhenNeeded, updateSceneControls].forEach(onRefresh);
  connect();
  watch();
}

Hooks.once("ready", () => inBackground(start()));
