import { findUnit } from "../../engine/battle";
import { ordersCommand, type OrderDraft } from "../../presentation/orders/choosing";
import type { CommandOf } from "../../rules/commands";
import type { Fight } from "../combat/fight";
import type { Plugins } from "../combat/plugins";

/** With each unit's own weapons, where the game system's adapter knows them. */
export function commandFor(plugins: Plugins, fight: Fight, draft: OrderDraft): CommandOf<"giveOrders"> {
  return ordersCommand(draft, (id) => {
    const unit = findUnit(fight.battle, id);
    return unit ? plugins.serving(fight.battle.rules).flatMap((plugin) => plugin.attackKinds?.(fight, unit) ?? []) : [];
  });
}
