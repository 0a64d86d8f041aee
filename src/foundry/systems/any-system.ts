import { open } from "../../screens/actions";
import { button } from "../../screens/parts";
import { defineScreen, onDemand } from "../../screens/screen";
import { addSettingsMenu } from "../apps/screen-window";
import { inBackground, MODULE_ID, WORLD_RECORDS } from "../core/module";
import type { Client } from "../ui/client";
import { SYSTEM_RULES, type ActiveSystem } from "./active-system";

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
