import { isBudgeted } from "../../authority/order-routines";
import type { TargetedKind } from "../../engine/attacks";
import { areHostile, isActive, isSeating, takesTurns, type Battle, type Unit } from "../../engine/battle";
import { paysOnceForAttacks } from "../../engine/budget";
import type { NpcOrder } from "../../engine/npc-orders";
import { turnOrderOf } from "../../engine/turn-orders";
import type { CommandOf } from "../../rules/commands";
import { visibleUnits, type Perspective } from "../perspective";

/** An order as the GM fills it in. With no `kind`, each unit uses what it has. */
export interface OrderDraft extends Partial<Omit<NpcOrder, "units" | "kinds">> {
  readonly units: readonly string[];
  readonly kind?: TargetedKind | undefined;
}

export const unitsToOrder = (view: Perspective): Unit[] =>
  visibleUnits(view).filter((unit) => takesTurns(unit) && isActive(unit));

/** The NPCs that have not yet chosen a position or finished their turn. Under side turns, only the next side's. */
function npcsStillToAct(view: Perspective): Unit[] {
  const { battle } = view;
  const npcs = unitsToOrder(view).filter(({ id }) => view.isNpc(id));
  if (isSeating(battle)) return npcs.filter(({ at }) => at === null);
  const order = turnOrderOf(battle);
  const waiting = new Set(order.yetToAct(battle));
  const due = npcs.filter((unit) => unit.acting || waiting.has(unit));
  const { side } = due.find(({ acting }) => acting) ?? due[0] ?? {};
  return order.sharesTurns ? due.filter((unit) => unit.side === side) : due;
}

/** An order's default units. A standing order includes those that have acted, or the next round would stall. */
export function npcsToOrder(view: Perspective, isStanding: boolean): Unit[] {
  const due = npcsStillToAct(view);
  if (!isStanding) return due;
  const side = turnOrderOf(view.battle).sharesTurns && !isSeating(view.battle) ? due[0]?.side : undefined;
  return unitsToOrder(view).filter((unit) => view.isNpc(unit.id) && unit.side === (side ?? unit.side));
}

export function targetsFor(view: Perspective, ids: readonly string[]): Unit[] {
  const ordered = view.battle.units.filter(({ id }) => ids.includes(id));
  const isTarget = (other: Unit): boolean => !!other.object || ordered.some((unit) => areHostile(unit, other));
  return visibleUnits(view).filter((other) => isActive(other) && !other.hidden && isTarget(other));
}

export const hasFreeAttacks = (battle: Battle): boolean => isBudgeted(battle) && paysOnceForAttacks(battle.options);

export const ordersCommand = ({ units, kind, ...order }: OrderDraft): CommandOf<"giveOrders"> => ({
  type: "giveOrders",
  orders: [{ ...order, units: [...units], ...(kind && { kinds: [kind] }) }],
});
