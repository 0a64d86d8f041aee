import { defineSystemScreen } from "../screens/game-system";
import "../screens/gridless/chase";
import "../screens/gridless/layout";
import { defineRosterScreen } from "../screens/ground/roster";
import "../screens/ground/special";
import "../screens/library";
import "../screens/orders";
import "../screens/reference";
import "../screens/setup";
import "../screens/terrain";
import { defineReportScreen } from "./apps/report-window";
import { registerSceneSetup } from "./apps/scene-setup";
import { registerStart } from "./apps/start";
import { registerLayoutEditor } from "./gridless/layout-editor";
import { watchEventMap } from "./ground/event-map";
import { rosterHost } from "./ground/roster-import";
import type { ModuleParts } from "./self-check/scratch";
import { defineSelfCheckScreen } from "./self-check/screen";
import { gameWorld } from "./systems";
import type { ActiveSystem } from "./systems/active-system";
import { tableCheckScreen } from "./table-check/screen";

// The windows that a turn does not need. They are fetched together when one is first opened.
// Whatever `main.ts` also imports, however indirectly, loads at start-up instead.

export function defineScreens(parts: ModuleParts, system: ActiveSystem): void {
  const { client } = parts;
  registerStart(client);
  registerSceneSetup(client);
  registerLayoutEditor(client);
  defineSystemScreen(() => gameWorld(system));
  defineRosterScreen(rosterHost(client));
  defineReportScreen(client);
  defineSelfCheckScreen(parts);
  client.plugins.add({ setupScreen: tableCheckScreen() });
  client.plugins.add({ rules: ["ground"], onRender: (element) => watchEventMap(client, element) });
}
