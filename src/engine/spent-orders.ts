import { findUnit, isPresent, type Battle } from "./battle";
import type { Draft } from "./draft";
import { withoutUnits, type NpcOrder } from "./npc-orders";

/**
 * Removes finished NPC orders. An order lasts for one seat or one turn, whoever plays it. A standing order lasts until
 * its unit leaves.
 */
export function dropSpentOrders(draft: Draft, before: Battle): void {
  const { battle } = draft;
  if (!battle.orders) return;
  const isSpent = (id: string, { standing }: NpcOrder): boolean => {
    const [was, is] = [findUnit(before, id), findUnit(battle, id)];
    if (!was || !is || !isPresent(is)) return !is || !isPresent(is);
    const hasActed = was.acting && (!is.acting || is.lastTurn !== was.lastTurn);
    return !standing && (hasActed || (was.at === null && is.at !== null));
  };
  draft.set({ orders: withoutUnits(battle.orders, isSpent) });
}
