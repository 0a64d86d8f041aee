import { seatingScreen } from "../screens/waiting";
import { exposeApi } from "./api";
import { openingPlugin } from "./apps/call-off";
import {
  addToSceneConfig,
  flagTheFled,
  MainWindow,
  registerKeybindings,
  SceneControlButtons,
} from "./apps/main-window";
import { screenSection, screensPlugin } from "./apps/screen-window";
import { Overlay } from "./canvas/overlay";
import { inBackground } from "./core/module";
import { prepareTemplates } from "./core/templates";
import { gridlessPlugin } from "./gridless";
import { groundPlugin } from "./ground";
import { watchCombats, watchEndings, watchScenes, watchWorld } from "./hooks";
import { ordersPlugin } from "./orders";
import { listenToSocket } from "./runner/combats";
import { registerSelfCheck } from "./self-check";
import { announceUpdatedCards } from "./sync/chat";
import { registerNameSetting } from "./sync/tracker";
import { registerSystemForm, registerSystems } from "./systems";
import { ActiveSystem } from "./systems/active-system";
import { concealHiddenRolls } from "./systems/hidden-rolls";
import { armouryOf } from "./systems/ordered-attacks";
import { watchTable } from "./table-check";
import { terrainPlugin } from "./terrain";
import { Client } from "./ui/client";
import { registerWindowPlaces } from "./ui/window-places";

async function start(client: Client, mainWindow: MainWindow, buttons: SceneControlButtons): Promise<void> {
  await prepareTemplates();
  const overlay = new Overlay(client);
  client.redraws.add(() => client.windows.refresh());
  client.redraws.add(() => overlay.draw());
  client.redraws.add(() => mainWindow.showWhenNeeded());
  client.redraws.add(() => buttons.update());
  listenToSocket(client.combats);
  watchEndings(client);
  watchCombats(client, mainWindow, overlay);
  watchScenes(client, overlay);
  watchWorld(client);
  watchTable(() => client.refresh());
  client.refresh();
}

Hooks.once("init", () => {
  let fetched: Promise<void> | undefined;
  const client = new Client(() => (fetched ??= fetchScreens()));
  const mainWindow = new MainWindow(client);
  const buttons = new SceneControlButtons(client, mainWindow);
  const system = new ActiveSystem(client);

  registerSystemForm(client, system);
  registerWindowPlaces();
  registerNameSetting();
  registerKeybindings(client, mainWindow);
  const armoury = armouryOf(registerSystems(client, system));
  registerSelfCheck(client);
  concealHiddenRolls(client.combats);
  announceUpdatedCards();
  client.plugins.add({ panelFooter: ({ fight }) => screenSection(client, seatingScreen(), fight.scene) });
  client.plugins.add(gridlessPlugin(client), groundPlugin(client), terrainPlugin(), screensPlugin(client));
  client.plugins.add(ordersPlugin(client), openingPlugin(client));
  client.plugins.add({ handlers: { toggleBoard: () => mainWindow.toggleBoard() } });
  exposeApi(client, system);

  async function fetchScreens(): Promise<void> {
    const { defineScreens } = await import("./on-demand");
    defineScreens({ client, mainWindow, armoury, hitPointsOf: (actor) => system.hitPointsOf(actor) }, system);
  }

  Hooks.on("getSceneControlButtons", (controls) => buttons.addTo(controls));
  Hooks.on("renderCombatTracker", (_tracker, element) => mainWindow.addToTracker(element));
  Hooks.on("renderCombatTracker", (_tracker, element) => flagTheFled(client, element));
  Hooks.on("renderSceneConfig", ({ document }, element) => addToSceneConfig(client, document, element));
  Hooks.once("ready", () => inBackground(start(client, mainWindow, buttons)));
});
