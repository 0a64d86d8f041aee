import { open } from "../../screens/actions";
import { defineSystemScreen, type GameWorld } from "../../screens/game-system";
import { button } from "../../screens/parts";
import { defineScreen } from "../../screens/screen";
import { addSettingsMenu } from "../apps/screen-window";
import { inBackground, MODULE_ID, WORLD_RECORDS } from "../core/module";
import type { Client } from "../ui/client";
import { SYSTEM_RULES, withCorrection, type ActiveSystem } from "./active-system";

function gameWorld(system: ActiveSystem): GameWorld {
  const { id, title } = game.system;
  const actors: GameWorld["actors"] = game.actors.contents.map((actor) => ({
    id: actor.id,
    name: actor.name,
    document: actor,
    items: actor.items.contents,
    correct: (item, profile) => withCorrection(profile, system.correctionOf(actor, item)),
  }));
  const { hasAdapter, needsHpPath } = system;
  return { id, title, hasAdapter, needsHpPath, actors, items: game.items.contents };
}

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

  const systemScreen = defineSystemScreen(() => gameWorld(system));
  addSettingsMenu(client, "system", "anySystem", systemScreen());
  const opener = defineScreen({ name: "systemButton", scope: "scene", draft: {} }, ({ t }) => ({
    parts: button({ key: "system", label: t("anySystem.open"), icon: "dice-d20", onPress: () => open(systemScreen()) }),
  }));
  client.plugins.add({ rules: SYSTEM_RULES, setupScreen: opener() });
}
