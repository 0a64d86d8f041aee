import { hasCharge } from "../sync/made-rolls";
import type { Client } from "../ui/client";
import type { ActiveSystem } from "./active-system";
import { healthPlugin } from "./health";
import { registerIntegration } from "./integrations";
import { ItemButtons } from "./item-buttons";
import { itemPanelPlugin } from "./item-panel";
import { orderedAttacksPlugin } from "./ordered-attacks";
import { reclassifyPlugin } from "./reclassify";
import { RollGuard } from "./roll-guard";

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
  Hooks.on("preCreateChatMessage", (message) => guard.charges.attachTo(message));
  Hooks.on("createChatMessage", (message) => {
    if (hasCharge(message)) for (const { schedule } of client.combats.allRunners()) schedule.reconcileSoon();
  });
  return items;
}
