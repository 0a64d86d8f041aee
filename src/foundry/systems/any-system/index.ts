import { MODULE_ID, WORLD_RECORDS } from "../../core/module";
import type { Client } from "../../ui/client";
import { SYSTEM_RULES, type ActiveSystem } from "../active-system";
import { SystemWindow } from "./window";

/** The form in which a GM describes the game system and renames ranges and lines, and the settings that it saves. */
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

  const open = (): void => client.windows.open("system", () => new SystemWindow(client, system));
  // Foundry makes and renders a new window at each click on a menu. This one hands over to the tab's only form.
  class SystemMenu extends foundry.applications.api.ApplicationV2 {
    override render(): Promise<this> {
      open();
      return Promise.resolve(this);
    }
  }
  game.settings.registerMenu(MODULE_ID, "system", {
    name: "BATTLEZONES.anySystem.name",
    label: "BATTLEZONES.anySystem.open",
    hint: "BATTLEZONES.anySystem.hint",
    icon: "fa-solid fa-dice-d20",
    type: SystemMenu,
    restricted: true,
  });
  client.plugins.add({
    rules: SYSTEM_RULES,
    setupSection: () => ({ template: "systems/any-system-button", data: {} }),
    handlers: { openSystemForm: open },
  });
}
