import { areHostile, findUnit, findUnits, isActive, takesTurns, type Battle } from "../engine/battle";
import type { ReceivedCommand } from "../engine/command";
import { withoutUnits, type Hit, type NpcOrder, type NpcOrders } from "../engine/npc-orders";
import { parse, refuse, type Result } from "../engine/result";
import type { Fields } from "../engine/schemas";
import { turnOrderOf } from "../engine/turn-orders";
import { execute, rulesOf, tableCommands, traitsOf, type AnyCommand, type Choice, type Command } from "../rules";
import { amendSteps, canRedo, latestStep } from "./history";
import { battleChanges, type Ledger } from "./ledger";
import { standingEntriesBackwards } from "./log";
import { amendOrders, orderFor, withAttacksNoted, type UnitFacts } from "./order-routines";
import { needsRoll, nextOrdered, runOrders, unorderedNpcs, withLatecomers, withOrders, type Played } from "./order-run";
import { hasRecord, type Changes } from "./records";
import type { UndoableChange } from "./saves";

// The GM's orders are part of the battle, so that they outlast a reload and Undo takes them back.

const MAX_ENTRIES_SEARCHED = 100;

const releaseOrders = ({ records }: Ledger): Changes => (hasRecord(records, "ordersHeld") ? { ordersHeld: "" } : {});

/**
 * Pauses the orders after an undo, if they have something to do. Otherwise they would at once repeat what was undone.
 */
export const holdOrders = (ledger: Ledger, after: Battle, facts: UnitFacts): Changes =>
  nextOrdered(after, facts) ? { ordersHeld: "true" } : releaseOrders(ledger);

const sidesIn = (battle: Battle, ids: readonly string[]): Set<string> =>
  new Set(ids.flatMap((id) => findUnit(battle, id)?.side ?? []));

/** A standing order that covers all of a side's active NPCs becomes the side's order, which later arrivals take too. */
function withSideOrders(battle: Battle, given: readonly NpcOrder[], facts: UnitFacts): Battle {
  const standing = given.filter((order) => order.standing);
  const named = new Set(standing.flatMap(({ units }) => units));
  const sides = new Map(battle.orders?.sides?.map((each) => [each.side, each]));
  for (const order of standing.reverse()) {
    for (const side of sidesIn(battle, order.units.filter(facts.isNpc))) {
      const others = { ...battle, orders: { groups: [{ ...order, units: [...named] }] } };
      const isWhole = !unorderedNpcs(sides.has(side) ? others : battle, side, facts).some(isActive);
      if (isWhole) sides.set(side, { side, order: { ...order, units: [] } });
    }
  }
  return sides.size > 0 ? amendOrders(battle, { sides: [...sides.values()] }) : battle;
}

/** Cancelling the orders of some units leaves the others theirs, but the side as a whole no longer has one. */
function withoutOrders(battle: Battle, ids: readonly string[] | undefined): Battle {
  if (!battle.orders || !ids) return { ...battle, orders: undefined };
  const broken = sidesIn(battle, ids);
  const sides = battle.orders.sides?.filter(({ side }) => !broken.has(side));
  const orders = { ...battle.orders, sides: sides?.length ? sides : undefined };
  const cancelled = new Set(ids);
  return { ...battle, orders: withoutUnits(orders, (id) => cancelled.has(id)) };
}

/** The battle after `giveOrders`, `followOrders` or `cancelOrders`, before any order is played. */
export function ordersAfter(start: Battle, command: AnyCommand, facts: UnitFacts): Result<{ battle: Battle }> {
  const battle = withLatecomers(start, facts);
  if (command.type === "giveOrders") {
    const given = parse(tableCommands.giveOrders, command, "command");
    if (!given.ok) return given;
    const { orders } = given.value;
    const named = orders.flatMap(({ units }) => units);
    const found = findUnits(battle, named);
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

/**
 * The next action under orders, and who performs it: the `orders` alone, the host (a `strike`) or the GM (a `roll`).
 */
export interface OrderedAction extends Choice {
  readonly by: "orders" | "strike" | "roll";
}

export function nextOrderedAction(battle: Battle, facts: UnitFacts): OrderedAction | undefined {
  const next = nextOrdered(battle, facts);
  if (!next?.verdict.ok) return undefined;
  if (!needsRoll(battle, next.command)) return { ...next, by: "orders" };
  const { unit = "", item } = next.command;
  const isRolled = item !== undefined && battle.orders?.fault?.unit !== unit && facts.armsOf?.(unit)?.isRolled;
  return { ...next, by: isRolled ? "strike" : "roll" };
}

export const canFollowOrders = (battle: Battle, facts: UnitFacts): boolean =>
  (nextOrderedAction(battle, facts)?.by ?? "roll") !== "roll";

/** Whether standing orders would play round after round unattended, or take every free turn. */
function wouldPlayUnattended(battle: Battle): boolean {
  const standing = battle.units.filter((unit) => takesTurns(unit) && isActive(unit));
  const isFought = standing.some((unit) => standing[0] && areHostile(unit, standing[0]));
  const isAllOrdered = standing.every(({ id }) => orderFor(battle, id)?.standing);
  const mayTakeAny = turnOrderOf(battle).nextChosenBy === "taker" && !battle.units.some(({ acting }) => acting);
  const isLeftToRun = battle.orders?.groups.every((order) => order.standing) ?? false;
  return battle.round > 0 && isLeftToRun && (!isFought || isAllOrdered || mayTakeAny);
}

/** Whether the orders may play automatically. Orders that the GM started with a click run to the end of that round. */
export function mayOrdersPlay(ledger: Ledger, facts: UnitFacts): boolean {
  const { battle, records } = ledger;
  if (!battle.orders || hasRecord(records, "ordersHeld")) return false;
  return (
    !wouldPlayUnattended(withLatecomers(battle, facts)) || (battle.orders.round === battle.round && isPhaseOpen(ledger))
  );
}

/**
 * Whether all damage from the attacks on a pending move has been applied. For an attack that the module did not roll,
 * the only evidence is a loss of HP.
 */
function isDamageApplied(ledger: Ledger, unit: string, facts: UnitFacts): boolean {
  const { isHurtAtOnce } = facts.armsOf?.(unit) ?? {};
  // A mover that the attack has stunned may have to stop, which is for the GM to say.
  if (findUnit(ledger.battle, unit)?.incapacitated || ledger.battle.hits?.some(({ target }) => target === unit))
    return false;
  const credited = new Set<number>();
  for (const { number, events, credits = [] } of standingEntriesBackwards(ledger, MAX_ENTRIES_SEARCHED)) {
    for (const { entry } of credits) credited.add(entry);
    const isOpen = events.some(({ type, outcome }) => type === "partingAttack" && !outcome);
    if (isOpen && !isHurtAtOnce && !credited.has(number)) return false;
    if (events.some(({ type }) => type === "turnedTail" || type === "exposed")) return true;
  }
  return false;
}

export interface DueAction extends OrderedAction {
  /** The command that the host sends to perform the action. */
  readonly sent: Command;
}

/** The action that the host should now perform automatically, if any. */
export function dueAction(ledger: Ledger, facts: UnitFacts): DueAction | undefined {
  const action = mayOrdersPlay(ledger, facts) ? nextOrderedAction(ledger.battle, facts) : undefined;
  if (action?.by !== "roll") return action && { ...action, sent: { type: "followOrders" } };
  const { command } = action;
  const goesOn = command.type === "resume" && isDamageApplied(ledger, command.unit, facts);
  return goesOn ? { ...action, sent: command } : undefined;
}

/** Whether the orders last played in the latest undo step, so that their next action can be added to it. */
function isPhaseOpen(ledger: Ledger): boolean {
  const step = ledger.battle.orders?.step;
  return step !== undefined && step === latestStep(ledger) && !canRedo(ledger);
}

/** Whether a command is a player's answer to the orders, which belongs to their step. */
function answersOrders(ledger: Ledger, command: ReceivedCommand): boolean {
  const { battle } = ledger;
  const { sender, answersForAll = false } = traitsOf(battle, command);
  const asked = rulesOf(battle).answerers?.(battle) ?? [];
  return (sender === "owner" ? asked.includes(command.unit ?? "") : answersForAll) && isPhaseOpen(ledger);
}

// Saves the play of NPC orders. Consecutive actions form one undo step, together with their answers, rolls and damage.

/** The game system's roll for the orders' next attack, or the reason why it could not be rolled. */
export type Rolled =
  | { readonly fault: NpcOrders["fault"] }
  | {
      readonly command: Command;
      readonly outcome: "hit" | "critical" | "miss";
      readonly working: string;
      /** Absent if there is nothing for the host to apply. */
      readonly hit?: Omit<Hit, "entry" | "unit" | "item" | "working"> | undefined;
    };

const withHits = (battle: Battle, hits: readonly Hit[]): Battle => ({
  ...battle,
  hits: hits.length > 0 ? [...hits] : undefined,
});

function asPhase(ledger: Ledger, { battle, events }: Played, joins: boolean): UndoableChange {
  const step = joins ? ledger.battle.orders?.step : ledger.head.logged;
  return { battle: amendOrders(battle, { step }), events, joins };
}

/** An attack has a log entry to itself, since what comes next depends on whether its target falls. */
function strike(ledger: Ledger, start: Battle, rolled: Rolled, facts: UnitFacts): Result<Played> {
  if ("fault" in rolled) return { ok: true, battle: amendOrders(start, rolled), events: [] };
  const { command, outcome, working, hit } = rolled;
  const done = execute(start, command);
  if (!done.ok) return done;
  const events = done.events.map((event) =>
    event.type === "attacked" || event.type === "partingAttack" ? { ...event, outcome, working } : event,
  );
  const noted = withAttacksNoted(start, done.battle, events, facts);
  const { unit = "", item = "" } = command;
  const added = hit ? [{ ...hit, entry: ledger.head.logged, unit, item, working }] : [];
  return { ok: true, battle: withHits(noted, [...(noted.hits ?? []), ...added]), events };
}

/** `given` is the ledger's battle with the command's change of orders already made. */
export function playOrders(
  ledger: Ledger,
  given: Battle,
  play: { readonly isNew: boolean; readonly rolled?: Rolled | undefined; readonly faces: readonly number[] },
  facts: UnitFacts,
): Result<UndoableChange> {
  const { isNew, rolled, faces } = play;
  const isClicked = isNew || !mayOrdersPlay(ledger, facts);
  const joins = !isClicked && isPhaseOpen(ledger);
  const start = joins ? given : amendOrders(given, { round: isClicked ? given.round : undefined, fault: undefined });
  const played = rolled
    ? strike(ledger, start, rolled, facts)
    : { ok: true as const, ...runOrders(start, faces, facts) };
  return played.ok ? { ok: true, ...asPhase(ledger, played, joins), changes: releaseOrders(ledger) } : played;
}

/**
 * Updates the orders after any other command. The roll of a unit under orders, and a player's answer to one, join the
 * orders' undo step.
 */
export function alongsideOrders(
  ledger: Ledger,
  command: ReceivedCommand,
  done: Played,
  facts: UnitFacts,
): UndoableChange {
  if (!ledger.battle.orders) return done;
  const [before, after] = [withLatecomers(ledger.battle, facts), amendOrders(done.battle, { fault: undefined })];
  const { type, unit = "" } = command;
  const isRoll = (type === "attack" && findUnit(before, unit)?.acting) || type === "react";
  if (!isRoll || !orderFor(before, unit)) return { ...done, battle: after, joins: answersOrders(ledger, command) };
  const battle = withAttacksNoted(before, withLatecomers(after, facts), done.events, facts);
  return asPhase(ledger, { ...done, battle }, isPhaseOpen(ledger));
}

type HitRuling = Fields<typeof tableCommands.applyHits.entries>;

/** Handles the GM's Apply and Skip. The host then applies the damage of the hits that no longer wait. */
export function settleHits(ledger: Ledger, { apply, skip = [] }: HitRuling): Result<UndoableChange> {
  const { battle } = ledger;
  const { hits = [] } = battle;
  const waiting = hits.filter(({ waits }) => waits);
  const skipped = waiting.filter(({ entry }) => skip.includes(entry));
  const applied = waiting.filter((hit) => !skipped.includes(hit) && (apply?.includes(hit.entry) ?? true));
  if (skipped.length + applied.length === 0) return refuse({ code: "noHitsWaiting" });
  const kept = hits.filter((hit) => !skipped.includes(hit));
  const released = kept.map((hit) => (applied.includes(hit) ? { ...hit, waits: false } : hit));
  const step = latestStep(ledger) ?? Infinity;
  return {
    ok: true,
    battle: withHits(battle, released),
    events: skipped.map(({ unit, target }) => ({ type: "hitSetAside", unit, target })),
    joins: !canRedo(ledger) && waiting.some(({ entry }) => entry >= step),
  };
}

/** Records the host's progress in applying a hit, as part of the latest step. With no `fields`, the hit is removed. */
export function hitChanges(ledger: Ledger, entry: number, fields?: Partial<Hit>): Changes {
  const { battle, records } = ledger;
  const hits = (battle.hits ?? []).flatMap((hit) => (hit.entry !== entry ? hit : fields ? { ...hit, ...fields } : []));
  return amendSteps(ledger, battleChanges(records, battle, withHits(battle, hits))).changes;
}
