import { areHostile, findUnits, isActive, takesTurns, type Battle } from "../engine/battle";
import type { ReceivedCommand } from "../engine/command";
import { withoutUnits } from "../engine/npc-orders";
import { parse, refuse, type Result } from "../engine/result";
import { turnOrderOf } from "../engine/turn-orders";
import { tableCommands } from "../rules/commands";
import type { Ledger } from "./ledger";
import { needsGm, nextOrdered, orderFor, withOrders } from "./order-run";
import { hasRecord, type Changes } from "./records";

// The GM's orders are part of the battle, so that they outlast a reload and Undo takes them back.

/** After an undo, or orders would at once repeat what the GM has just taken back. */
export const holdOrders = ({ orders }: Battle): Changes => (orders ? { ordersHeld: "true" } : {});
export const releaseOrders = ({ records }: Ledger): Changes =>
  hasRecord(records, "ordersHeld") ? { ordersHeld: "" } : {};

/** The battle with the orders that a command leaves it. */
export function ordersAfter(battle: Battle, command: ReceivedCommand): Result<{ battle: Battle }> {
  if (command.type === "giveOrders") {
    const given = parse(tableCommands.giveOrders, command, "command");
    if (!given.ok) return given;
    const { orders } = given.value;
    const found = findUnits(
      battle,
      orders.flatMap(({ units }) => units),
    );
    if (!found.ok) return found;
    const idle = new Set(found.units.filter((unit) => !takesTurns(unit)).map(({ id }) => id));
    if (idle.size === found.units.length) return refuse({ code: "nobodyToOrder" });
    const able = orders.map((order) => ({ ...order, units: order.units.filter((id) => !idle.has(id)) }));
    return { ok: true, battle: withOrders(battle, able) };
  }
  if (!battle.orders) return refuse({ code: "noOrders" });
  if (command.type === "followOrders") return { ok: true, battle };
  const asked = parse(tableCommands.cancelOrders, command, "command");
  if (!asked.ok) return asked;
  const { units } = asked.value;
  return { ok: true, battle: { ...battle, orders: withoutUnits(battle.orders, (id) => units?.includes(id) ?? true) } };
}

export function canFollowOrders(battle: Battle): boolean {
  const next = nextOrdered(battle);
  return !!next?.verdict.ok && !needsGm(battle, next.command);
}

/** Standing orders alone would play round after round with nobody watching, or take every free turn. */
function wouldRunAway(battle: Battle): boolean {
  const standing = battle.units.filter((unit) => takesTurns(unit) && isActive(unit));
  const isFought = standing.some((unit) => standing[0] && areHostile(unit, standing[0]));
  const isAllOrdered = standing.every(({ id }) => orderFor(battle, id)?.standing);
  const mayTakeAny = turnOrderOf(battle).nextChosenBy === "taker" && !battle.units.some(({ acting }) => acting);
  const isLeftToRun = battle.orders?.groups.every((order) => order.standing) ?? false;
  return battle.round > 0 && isLeftToRun && (!isFought || isAllOrdered || mayTakeAny);
}

/** Whether the host should send `followOrders` now, with nobody's click. */
export function areOrdersDue({ battle, records }: Ledger): boolean {
  return !!battle.orders && !hasRecord(records, "ordersHeld") && !wouldRunAway(battle) && canFollowOrders(battle);
}
