import { findUnit, isPresent, type Battle } from "./battle";
import type { Draft } from "./draft";
import { withoutUnits, type NpcOrder } from "./npc-orders";

/** An order is for one seat or one turn, whoever then chooses or ends it. A standing one lasts while its unit does. */
export function dropSpentOrders(draft: Draft, before: Battle): void {
  const { battle, events } = draft;
  if (!battle.orders) return;
  let isTurnOver = false;
  const isSpent = (id: string, { standing }: NpcOrder): boolean => {
    const [was, is] = [findUnit(before, id), findUnit(battle, id)];
    if (!was || !is || !isPresent(is)) return !is || !isPresent(is);
    const hasActed = was.acting && (!is.acting || is.lastTurn !== was.lastTurn);
    isTurnOver ||= hasActed;
    return !standing && (hasActed || (was.at === null && is.at !== null));
  };
  const orders = withoutUnits(battle.orders, isSpent);
  const isOrdered = (id: string = ""): boolean => !!orders?.groups.some(({ units }) => units.includes(id));
  const attacks = events.filter(
    ({ type, unit, reaction }) => type === "attacked" && !reaction && isOrdered(unit),
  ).length;
  draft.set({ orders: orders && { ...orders, attacksMade: isTurnOver ? 0 : orders.attacksMade + attacks } });
}
