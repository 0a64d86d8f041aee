import { hasCharge } from "../sync/made-rolls";
import type { Client } from "../ui/client";
import type { ActiveSystem } from "./active-system";
import { healthPlugin } from "./health";
import { Integrations, systemTurnsPlugin } from "./integrations";
import { unblockMoves, workWithMidi } from "./integrations/dnd5e";
import { ItemButtons } from "./item-buttons";
import { itemPanelPlugin } from "./item-panel";
import { orderedAttacksPlugin } from "./ordered-attacks";
import { reclassifyPlugin } from "./reclassify";
import { RollGuard } from "./roll-guard";

export function registerSystems(client: Client, system: ActiveSystem): ItemButtons {
  const guard = new RollGuard(client, system);
  const integrations = new Integrations(guard);
  const items = new ItemButtons(guard, integrations);
  client.plugins.add(healthPlugin(client, system), itemPanelPlugin(items), reclassifyPlugin(items));
  client.plugins.add(systemTurnsPlugin(integrations), orderedAttacksPlugin(items));
  Hooks.on("battleZones.command", (_command, events) => {
    guard.noteSaved(events);
    items.noteSaved(events);
  });
  Hooks.on("preCreateChatMessage", (message) => guard.charges.attachTo(message));
  Hooks.on("createChatMessage", (message) => {
    if (hasCharge(message)) for (const { schedule } of client.combats.allRunners()) schedule.reconcileSoon();
  });
  Hooks.once("ready", () => {
    integrations.listen();
    unblockMoves(client.combats);
    workWithMidi(guard);
  });
  return items;
}
