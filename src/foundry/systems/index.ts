import { open } from "../../screens/actions";
import type { GameWorld } from "../../screens/game-system";
import { button } from "../../screens/parts";
import { defineScreen, onDemand } from "../../screens/screen";
import { addSettingsMenu } from "../apps/screen-window";
import { inBackground, MODULE_ID, WORLD_RECORDS } from "../core/module";
import { hasCharge } from "../sync/made-rolls";
import type { Client } from "../ui/client";
import { SYSTEM_RULES, type ActiveSystem } from "./active-system";
import { healthPlugin } from "./health";
import { registerIntegration } from "./integrations";
import { ItemButtons } from "./item-buttons";
import { itemPanelPlugin } from "./item-panel";
import { orderedAttacksPlugin } from "./ordered-attacks";
import { reclassifyPlugin } from "./reclassify";
import { RollGuard } from "./roll-guard";

/** Registers the world's records, and the two ways to the game system's form: the settings and the scene setup. */
export function registerSystemForm(client: Client, system: ActiveSystem): void {
  for (const key of WORLD_RECORDS) {
    game.settings.register(MODULE_ID, key, {
      scope: "world",
      config: false,
      type: String,
      default: "",
      onChange: () => (key === "systemDescription" ? system.forgetDescription() : client.refresh()),
    });
  }
  Hooks.once("ready", () => inBackground(system.saveOldHpPath()));

  addSettingsMenu(client, "system", "anySystem", "dice-d20", onDemand("system"));
  const opener = defineScreen({ name: "systemButton", scope: "scene", draft: {} }, ({ t }) => ({
    parts: button({
      key: "system",
      label: t("anySystem.open"),
      icon: "dice-d20",
      onPress: () => open(onDemand("system")),
    }),
  }));
  client.plugins.add({ rules: SYSTEM_RULES, setupScreen: opener() });
}

/** The world's actors and items, for the game system's form to survey. */
export function gameWorld(system: ActiveSystem): GameWorld {
  const { id, title } = game.system;
  const { hasAdapter, needsHpPath } = system;
  const correctionOf: GameWorld["correctionOf"] = ({ id }, item) => {
    const actor = game.actors.get(id);
    return actor && system.correctionOf(actor, item);
  };
  return { id, title, hasAdapter, needsHpPath, correctionOf, actors: game.actors.contents, items: game.items.contents };
}

export function registerSystems(client: Client, system: ActiveSystem): ItemButtons {
  const guard = new RollGuard(client, system);
  // The integration's default options override the adapter's, so its plugin is added later.
  client.plugins.add(healthPlugin(client, system));
  const items = new ItemButtons(client, system, guard, registerIntegration(guard));
  client.plugins.add(itemPanelPlugin(items), reclassifyPlugin(items), orderedAttacksPlugin(items));
  Hooks.on("battleZones.command", (_command, events) => {
    guard.noteSaved(events);
    items.noteSaved(events);
  });
  Hooks.on("preCreateChatMessage", (message) =>
    guard.charges.attachTo(message, () => system.current.resultOf(message) !== undefined),
  );
  Hooks.on("createChatMessage", (message) => {
    if (hasCharge(message)) for (const { schedule } of client.combats.allRunners()) schedule.reconcileSoon();
  });
  return items;
}
