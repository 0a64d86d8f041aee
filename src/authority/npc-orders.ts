import { areHostile, findUnit, findUnits, isActive, takesTurns, type Battle } from "../engine/battle";
import type { ReceivedCommand } from "../engine/command";
import { withoutUnits, type NpcOrder, type NpcOrders } from "../engine/npc-orders";
import { parse, refuse, type Result } from "../engine/result";
import { turnOrderOf } from "../engine/turn-orders";
import { rulesOf, traitsOf } from "../rules";
import { tableCommands, type Choice, type Command } from "../rules/commands";
import { canRedo, latestStep } from "./history";
import type { Ledger } from "./ledger";
import { standingEntriesBackwards } from "./log";
import { orderFor, type UnitFacts } from "./order-routines";
import { needsRoll, nextOrdered, unorderedNpcs, withLatecomers, withOrders } from "./order-run";
import { hasRecord, type Changes } from "./records";

// The GM's orders are part of the battle, so that they outlast a reload and Undo takes them back.

const MAX_ENTRIES_SEARCHED = 100;

export const releaseOrders = ({ records }: Ledger): Changes =>
  hasRecord(records, "ordersHeld") ? { ordersHeld: "" } : {};

/** After an undo that leaves them something to do, or they would at once repeat what the GM has just taken back. */
export const holdOrders = (ledger: Ledger, after: Battle, facts: UnitFacts): Changes =>
  nextOrdered(after, facts) ? { ordersHeld: "true" } : releaseOrders(ledger);

export const amendOrders = (battle: Battle, fields: Partial<NpcOrders>): Battle =>
  battle.orders ? { ...battle, orders: { ...battle.orders, ...fields } } : battle;

const sidesIn = (battle: Battle, ids: readonly string[]): Set<string | undefined> =>
  new Set(ids.map((id) => findUnit(battle, id)?.side));

/** A standing order that leaves out none of a side's NPCs becomes that side's, unless it is only for a few of them. */
function withSideOrders(battle: Battle, given: readonly NpcOrder[], facts: UnitFacts): Battle {
  const standing = given.filter((order) => order.standing);
  const named = new Set(standing.flatMap(({ units }) => units));
  const sides = new Map(battle.orders?.sides?.map((each) => [each.side, each]));
  for (const order of standing.reverse()) {
    for (const side of sidesIn(battle, order.units.filter(facts.isNpc))) {
      if (side === undefined) continue;
      const others = { ...battle, orders: { groups: [{ ...order, units: [...named] }] } };
      const isWhole = !unorderedNpcs(sides.has(side) ? others : battle, side, facts).some(isActive);
      if (isWhole) sides.set(side, { side, order: { ...order, units: [] } });
    }
  }
  return sides.size > 0 ? amendOrders(battle, { sides: [...sides.values()] }) : battle;
}

/** Calling off some of a side leaves the others their order, but it is no longer the whole side's. */
function withoutOrders(battle: Battle, ids: readonly string[] | undefined): Battle {
  if (!battle.orders || !ids) return { ...battle, orders: undefined };
  const broken = sidesIn(battle, ids);
  const sides = battle.orders.sides?.filter(({ side }) => !broken.has(side));
  const orders = { ...battle.orders, sides: sides?.length ? sides : undefined };
  return { ...battle, orders: withoutUnits(orders, (id) => ids.includes(id)) };
}

/** The battle with the orders that a command leaves it. */
export function ordersAfter(start: Battle, command: ReceivedCommand, facts: UnitFacts): Result<{ battle: Battle }> {
  const battle = withLatecomers(start, facts);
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
    return { ok: true, battle: withSideOrders(withOrders(battle, able), able, facts) };
  }
  if (!battle.orders) return refuse({ code: "noOrders" });
  if (command.type === "followOrders") return { ok: true, battle };
  const asked = parse(tableCommands.cancelOrders, command, "command");
  return asked.ok ? { ok: true, battle: withoutOrders(battle, asked.value.units) } : asked;
}

/** What the orders have come to: a deed of their own, a `strike` that the host rolls, or a `roll` that the GM must make. */
export interface OrderedDeed extends Choice {
  readonly by: "orders" | "strike" | "roll";
}

export function nextDeed(battle: Battle, facts: UnitFacts): OrderedDeed | undefined {
  const next = nextOrdered(battle, facts);
  if (!next?.verdict.ok) return undefined;
  if (!needsRoll(battle, next.command)) return { ...next, by: "orders" };
  const { unit = "", item } = next.command;
  const isRolled = item !== undefined && battle.orders?.fault?.unit !== unit && facts.armsOf?.(unit)?.isRolled;
  return { ...next, by: isRolled ? "strike" : "roll" };
}

export const canFollowOrders = (battle: Battle, facts: UnitFacts): boolean =>
  (nextDeed(battle, facts)?.by ?? "roll") !== "roll";

/** Standing orders alone would play round after round with nobody watching, or take every free turn. */
function wouldRunAway(battle: Battle): boolean {
  const standing = battle.units.filter((unit) => takesTurns(unit) && isActive(unit));
  const isFought = standing.some((unit) => standing[0] && areHostile(unit, standing[0]));
  const isAllOrdered = standing.every(({ id }) => orderFor(battle, id)?.standing);
  const mayTakeAny = turnOrderOf(battle).nextChosenBy === "taker" && !battle.units.some(({ acting }) => acting);
  const isLeftToRun = battle.orders?.groups.every((order) => order.standing) ?? false;
  return battle.round > 0 && isLeftToRun && (!isFought || isAllOrdered || mayTakeAny);
}

/** Whether the orders may play with nobody's click. What the GM's click has begun goes on to the end of its round. */
export function areOrdersFree(ledger: Ledger, facts: UnitFacts): boolean {
  const { battle, records } = ledger;
  if (!battle.orders || hasRecord(records, "ordersHeld")) return false;
  return !wouldRunAway(withLatecomers(battle, facts)) || (battle.orders.round === battle.round && isPhaseOpen(ledger));
}

/** Whether a unit's waiting move has had all its damage. Of a roll that is not ours, only a loss of HP shows that. */
function hasHadItsDamage(ledger: Ledger, unit: string, facts: UnitFacts): boolean {
  const { cannotAct, isHurtAtOnce } = facts.armsOf?.(unit) ?? {};
  if (cannotAct || ledger.battle.hits?.some(({ target }) => target === unit)) return false;
  const credited = new Set<number>();
  for (const { number, events, credits = [] } of standingEntriesBackwards(ledger, MAX_ENTRIES_SEARCHED)) {
    for (const { entry } of credits) credited.add(entry);
    const isOpen = events.some(({ type, outcome }) => type === "partingAttack" && !outcome);
    if (isOpen && !isHurtAtOnce && !credited.has(number)) return false;
    if (events.some(({ type }) => type === "turnedTail" || type === "exposed")) return true;
  }
  return false;
}

export interface DueDeed extends OrderedDeed {
  /** What the host sends to have it done. */
  readonly sent: Command;
}

/** What the host should see to now, with nobody's click. */
export function dueDeed(ledger: Ledger, facts: UnitFacts): DueDeed | undefined {
  const deed = areOrdersFree(ledger, facts) ? nextDeed(ledger.battle, facts) : undefined;
  if (deed?.by !== "roll") return deed && { ...deed, sent: { type: "followOrders" } };
  const { command } = deed;
  const goesOn = command.type === "resume" && hasHadItsDamage(ledger, command.unit, facts);
  return goesOn ? { ...deed, sent: command } : undefined;
}

/** Whether the latest undo step is the one that the orders were last played in, so that they can go on in it. */
export function isPhaseOpen(ledger: Ledger): boolean {
  const step = ledger.battle.orders?.step;
  return step !== undefined && step === latestStep(ledger) && !canRedo(ledger);
}

/** Whether a command is a player's answer to the orders, which belongs to their step. */
export function answersOrders(ledger: Ledger, command: ReceivedCommand): boolean {
  const { battle } = ledger;
  const { sender, answersForAll = false } = traitsOf(battle, command);
  const asked = rulesOf(battle).answerers?.(battle) ?? [];
  return (sender === "owner" ? asked.includes(command.unit ?? "") : answersForAll) && isPhaseOpen(ledger);
}
