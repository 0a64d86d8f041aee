import { findUnit, idsOf, isActive, isSeating, takesTurns, type Battle, type Unit } from "../engine/battle";
import { withoutUnits, type Intent, type NpcOrder } from "../engine/npc-orders";
import { turnOrderOf } from "../engine/turn-orders";
import { awaitedUnits, isNobodysTurn } from "../engine/turns";
import type { BattleEvent } from "../engine/vocabulary";
import { check, execute, rulesOf, suggestion, traitsOf, type Choice, type Command } from "../rules";
import { systemKeepsHp } from "./health";
import { intentFor, orderFor, withAttacksNoted, type UnitFacts } from "./order-routines";

// Plays the units that are under the GM's orders, until a player, the GM or the game system is needed.

export interface Played {
  readonly battle: Battle;
  readonly events: readonly BattleEvent[];
}

interface OrderRun extends Played {
  readonly commands: readonly Command[];
}

const ANSWER_ONLY: Intent = { stance: "hold", kinds: [] };

/** Gives these orders. Each replaces any earlier order of its units. */
export function withOrders(battle: Battle, given: readonly NpcOrder[]): Battle {
  let { groups = [] } = battle.orders ?? {};
  for (const order of given) {
    const units = new Set(order.units);
    groups = [...(withoutUnits({ groups }, (id) => units.has(id))?.groups ?? []), order];
  }
  return { ...battle, orders: withoutUnits({ ...battle.orders, groups }, () => false) };
}

/** On the Ground Grid a unit can have a player who does not own its token. */
const hasPlayer = (unit: Unit): boolean => "player" in unit && unit.player !== null;

/** A side's NPCs that have no order. */
export function unorderedNpcs({ units, orders }: Battle, side: string, facts: UnitFacts): Unit[] {
  const ordered = new Set(orders?.groups.flatMap((order) => order.units));
  const others = units.filter((unit) => unit.side === side && takesTurns(unit) && !ordered.has(unit.id));
  return others.filter((unit) => !hasPlayer(unit) && facts.isNpc(unit.id));
}

/** The battle with each side's standing order given to those of its NPCs that have none. */
export function withLatecomers(battle: Battle, facts: UnitFacts): Battle {
  const orders = (battle.orders?.sides ?? [])
    .map(({ side, order }) => ({ ...order, units: idsOf(unorderedNpcs(battle, side, facts)) }))
    .filter(({ units }) => units.length > 0);
  return orders.length > 0 ? withOrders(battle, orders) : battle;
}

/** Whether the command must wait for the game system, either to roll it or to apply earlier damage. */
export function needsRoll(battle: Battle, command: Command): boolean {
  const { isAttack, awaitsDamage } = traitsOf(battle, command);
  return systemKeepsHp(battle) && !!(isAttack || awaitsDamage) && command.take !== false;
}

function intentOf(battle: Battle, id: string, facts: UnitFacts): Intent | undefined {
  const order = orderFor(battle, id);
  if (order) return intentFor(battle, id, order, facts);
  // An NPC's counterattack or retreat is no reason to stop.
  const unit = !isSeating(battle) && rulesOf(battle).answerers?.(battle).includes(id) && findUnit(battle, id);
  return unit && "player" in unit && !hasPlayer(unit) ? ANSWER_ONLY : undefined;
}

/** Under popcorn, a unit passes the turn to another unit under orders if it can. */
function withSuccessor(battle: Battle, choice: Choice): Choice {
  const { command } = choice;
  const turnOrder = turnOrderOf(battle);
  if (command.type !== "endTurn" || turnOrder.nextChosenBy !== "lastUnit") return choice;
  const next = turnOrder.yetToAct(battle).find(({ id }) => orderFor(battle, id));
  return next ? { ...choice, command: { ...command, next: next.id } } : choice;
}

/** A parting attack uses a melee weapon if the unit has one. */
function withWeapon(choice: Choice, facts: UnitFacts): Choice {
  const { command } = choice;
  if (command.type !== "react") return choice;
  const { weapons = [] } = facts.armsOf?.(command.unit) ?? {};
  const { kind, item } = weapons.find((weapon) => weapon.kind === "melee") ?? weapons[0] ?? {};
  return kind && item ? { ...choice, command: { ...command, kind, item } } : choice;
}

function turnToTake(battle: Battle): Choice | undefined {
  const turnOrder = turnOrderOf(battle);
  if (turnOrder.nextChosenBy !== "taker" || !isNobodysTurn(battle)) return undefined;
  const waiting = new Set(turnOrder.yetToAct(battle));
  const isDue = (unit: Unit): boolean => {
    const own = orderFor(battle, unit.id);
    return !!own && isActive(unit) && (!own.standing || waiting.has(unit));
  };
  const unit = battle.units.find(isDue);
  const command: Command | undefined = unit && { type: "takeTurn", unit: unit.id };
  return command && { command, verdict: check(battle, command) };
}

/** Latecomers must have their orders already. Those who are `postponed` come last. */
function nextChoice(battle: Battle, facts: UnitFacts, postponed: ReadonlySet<string>): Choice | undefined {
  if (!battle.orders) return undefined;
  const awaited = awaitedUnits(battle, rulesOf(battle));
  for (const isPostponed of [false, true])
    for (const id of awaited) {
      const intent = postponed.has(id) === isPostponed && intentOf(battle, id, facts);
      const choice = intent && suggestion(battle, id, intent);
      // A declaration is for the GM to approve.
      if (choice && choice.command.type !== "approve") return withSuccessor(battle, withWeapon(choice, facts));
    }
  return turnToTake(battle);
}

/** What the orders would do next. */
export const nextOrdered = (battle: Battle, facts: UnitFacts): Choice | undefined =>
  nextChoice(withLatecomers(battle, facts), facts, new Set());

/**
 * Work is commands times units, since each command passes over every unit. A rehearsal covers a whole round of about 700
 * units. One save covers that of about 2,400, and the orders go on in further saves, so that the tab is never held for long.
 */
const MAX_WORK = { rehearsal: 1_500_000, save: 18_000_000 };

/** Stops when the round ends, when the game system must roll, when the dice run out, and after `mostCommands`. */
export function runOrders(
  start: Battle,
  faces: readonly number[],
  facts: UnitFacts,
  { stopsForRolls = true, mostCommands = MAX_WORK.save / start.units.length } = {},
): OrderRun {
  const [events, commands]: [BattleEvent[], Command[]] = [[], []];
  let battle = withLatecomers(start, facts);
  let rolled = 0;
  const postponed = new Set<string>();
  while (battle.round === start.round && commands.length < mostCommands) {
    const next = nextChoice(battle, facts, postponed);
    if (!next?.verdict.ok || (stopsForRolls && needsRoll(battle, next.command))) break;
    const { type, unit = "" } = next.command;
    const isIdle = type === "endTurn" && commands[commands.length - 1]?.unit !== unit;
    if (isIdle && rulesOf(battle).hasCrowding && !postponed.has(unit)) {
      postponed.add(unit);
      continue;
    }
    const outcome = execute(battle, next.command, faces.slice(rolled, rolled + next.verdict.dice));
    if (!outcome.ok) break;
    rolled += next.verdict.dice;
    const noted = withAttacksNoted(battle, outcome.battle, outcome.events, facts);
    // A unit whose own order is spent takes its side's.
    battle = noted.orders?.groups === battle.orders?.groups ? noted : withLatecomers(noted, facts);
    if (type === "endTurn" && findUnit(battle, unit)?.incapacitated) events.push({ type: "couldNotAct", unit });
    events.push(...outcome.events);
    commands.push(next.command);
  }
  return { battle, events, commands };
}

const MAX_DICE = 5000;
const FAIR_FACE = 11;
const FAIR_DICE: readonly number[] = Array.from({ length: MAX_DICE }, () => FAIR_FACE);

export interface Rehearsal extends Omit<OrderRun, "events"> {
  /** Whether the battle is so large that only the first turns were played. */
  readonly isPartial: boolean;
  /** The units that the orders would first wait for, if any. `after` counts the commands before that wait. */
  readonly stop: { readonly units: readonly string[]; readonly isAnswer: boolean; readonly after: number } | undefined;
}

/**
 * Gives the turn to a unit under orders that is not in `called`. If all of those have acted, it starts the next round.
 */
function nextTurn(battle: Battle, called: ReadonlySet<string | undefined>): Command | undefined {
  const isLeft = ({ id }: Unit): boolean => !called.has(id) && !!orderFor(battle, id);
  const due = turnOrderOf(battle).yetToAct(battle).find(isLeft);
  const next = due ?? battle.units.find(isLeft);
  return next && { type: "setTurn", unit: next.id, round: battle.round + (due ? 0 : 1) };
}

/**
 * Simulates the next turn of every unit under orders, with average dice. Where the orders would wait for a player, that
 * player answers or takes a seat as an NPC would, and does nothing in a turn.
 */
export function rehearse(given: Battle, facts: UnitFacts): Rehearsal {
  const { orders } = withLatecomers(given, facts);
  const groups = orders?.groups.map((order) => ({ ...order, standing: false })) ?? [];
  let battle: Battle = { ...given, orders: { ...orders, groups, sides: undefined } };
  const commands: Command[] = [];
  let stop: Rehearsal["stop"];
  const called = new Set<string | undefined>();
  const limit = MAX_WORK.rehearsal / given.units.length;
  for (;;) {
    const run = runOrders(battle, FAIR_DICE, facts, { stopsForRolls: false, mostCommands: limit - commands.length });
    const isNewRound = run.battle.round !== battle.round;
    commands.push(...run.commands);
    battle = run.battle;
    if (!battle.orders || (isSeating(given) && isNewRound)) break;
    if (commands.length >= limit) return { battle, commands, stop, isPartial: true };
    if (isNewRound) continue;
    const rules = rulesOf(battle);
    const awaited = awaitedUnits(battle, rules);
    const isAnswer = !isSeating(battle) && !!rules.answerers?.(battle).length;
    stop ??= { units: awaited, isAnswer, after: commands.length };
    const isAsked = isAnswer || isSeating(battle);
    const command = isAsked ? suggestion(battle, awaited[0] ?? "", ANSWER_ONLY)?.command : nextTurn(battle, called);
    const verdict = command && check(battle, command);
    const outcome = command && verdict?.ok ? execute(battle, command, FAIR_DICE.slice(0, verdict.dice)) : undefined;
    if (!outcome?.ok || isSeating(outcome.battle) !== isSeating(given)) break;
    if (!isAsked) called.add(command?.unit);
    battle = outcome.battle;
  }
  return { battle, commands, stop, isPartial: false };
}

/** How many d20 to roll in advance. If they run out, the orders continue with a new pool. */
export function diceFor(battle: Battle): number {
  if (systemKeepsHp(battle) || isSeating(battle)) return 0;
  const count = battle.orders?.groups.flatMap(({ units }) => units).length ?? 0;
  return Math.min(MAX_DICE, count * 4 + 20);
}
