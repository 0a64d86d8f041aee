import { findUnit, isActive, isSeating, type Battle, type Unit } from "../engine/battle";
import type { BattleEvent } from "../engine/events";
import type { Intent } from "../engine/intent";
import { withoutUnits, type NpcOrder } from "../engine/npc-orders";
import { turnOrderOf } from "../engine/turn-orders";
import { awaitedUnits, isNobodysTurn, possibleSuccessors } from "../engine/turns";
import { check, execute, rulesOf } from "../rules";
import type { Choice, Command } from "../rules/commands";
import { suggestion } from "../rules/suggest";
import { systemKeepsHp } from "./reconcile";

// Playing the units that are under the GM's orders, for as long as nobody else is needed.

export interface OrderRun {
  readonly battle: Battle;
  readonly events: readonly BattleEvent[];
  readonly commands: readonly Command[];
}

const ANSWER_ONLY: Intent = { stance: "hold", kinds: [] };
const ROLLS: readonly Command["type"][] = ["attack", "react", "resume"];

export const orderFor = ({ orders }: Battle, id: string): NpcOrder | undefined =>
  orders?.groups.find(({ units }) => units.includes(id));

/** Each unit gives up any order that it had. */
export function withOrders(battle: Battle, given: readonly NpcOrder[]): Battle {
  let { orders } = battle;
  for (const order of given) {
    const others = withoutUnits(orders, (id) => order.units.includes(id));
    orders = { groups: [...(others?.groups ?? []), order], attacksMade: others?.attacksMade ?? 0 };
  }
  return { ...battle, orders: withoutUnits(orders, () => false) };
}

/** The game system makes the roll, and its damage must land before a waiting move goes on. */
export const needsGm = (battle: Battle, { type }: Command): boolean => systemKeepsHp(battle) && ROLLS.includes(type);

const hasNoPlayer = (unit: Unit | undefined): boolean => !!unit && "player" in unit && unit.player === null;

function intentOf(battle: Battle, id: string): Intent | undefined {
  const order = orderFor(battle, id);
  if (order) return { ...order, attacksAgain: (battle.orders?.attacksMade ?? 0) < order.attacks };
  // An NPC's counterattack or retreat is no reason to stop.
  const isAnswering = !isSeating(battle) && rulesOf(battle).answerers?.(battle).includes(id);
  return isAnswering && hasNoPlayer(findUnit(battle, id)) ? ANSWER_ONLY : undefined;
}

/** Under popcorn, the turn stays with those under orders for as long as it can. */
function withSuccessor(battle: Battle, choice: Choice): Choice {
  const { command } = choice;
  if (command.type !== "endTurn" || turnOrderOf(battle).yetToAct(battle).length === 0) return choice;
  const next = possibleSuccessors(battle).find(({ id }) => orderFor(battle, id));
  return next ? { ...choice, command: { ...command, next: next.id } } : choice;
}

function turnToTake(battle: Battle): Choice | undefined {
  const order = turnOrderOf(battle);
  if (order.nextChosenBy !== "taker" || !isNobodysTurn(battle)) return undefined;
  const waiting = order.yetToAct(battle);
  const isDue = (unit: Unit): boolean => {
    const own = orderFor(battle, unit.id);
    return !!own && isActive(unit) && (!own.standing || waiting.includes(unit));
  };
  const unit = battle.units.find(isDue);
  const command: Command | undefined = unit && { type: "takeTurn", unit: unit.id };
  return command && { command, verdict: check(battle, command) };
}

/** What the orders would do next. Those who are `postponed` come last. */
export function nextOrdered(battle: Battle, postponed?: ReadonlySet<string>): Choice | undefined {
  if (!battle.orders) return undefined;
  const awaited = awaitedUnits(battle, rulesOf(battle));
  for (const id of [...awaited.filter((id) => !postponed?.has(id)), ...awaited.filter((id) => postponed?.has(id))]) {
    const intent = intentOf(battle, id);
    const choice = intent && suggestion(battle, id, intent);
    // A declaration is for the GM to approve.
    if (choice && choice.command.type !== "approve") return withSuccessor(battle, choice);
  }
  return turnToTake(battle);
}

/** Stops when the round ends, when the GM must roll, and when the dice run out. */
export function runOrders(start: Battle, faces: readonly number[], stopsForRolls: boolean = true): OrderRun {
  const [events, commands]: [BattleEvent[], Command[]] = [[], []];
  let battle = start;
  let rolled = 0;
  const postponed = new Set<string>();
  while (battle.round === start.round) {
    const next = nextOrdered(battle, postponed);
    if (!next?.verdict.ok || (stopsForRolls && needsGm(battle, next.command))) break;
    // On squares, one that finds nothing to do may only be hemmed in by friends who have yet to move.
    const { type, unit = "" } = next.command;
    const isIdle = type === "endTurn" && commands[commands.length - 1]?.unit !== unit;
    if (isIdle && battle.rules === "ground" && !postponed.has(unit)) {
      postponed.add(unit);
      continue;
    }
    const outcome = execute(battle, next.command, faces.slice(rolled, rolled + next.verdict.dice));
    if (!outcome.ok) break;
    rolled += next.verdict.dice;
    battle = outcome.battle;
    events.push(...outcome.events);
    commands.push(next.command);
  }
  return { battle, events, commands };
}

const MOST_DICE = 5000;
const FAIR_FACE = 11;
const FAIR_DICE: readonly number[] = Array.from({ length: MOST_DICE }, () => FAIR_FACE);

/** How the orders would go with middling dice. Those whose turn has yet to come are played as if it had. */
export function rehearse(start: Battle): Omit<OrderRun, "events"> {
  const commands: Command[] = [];
  const played = new Set<string | undefined>();
  let battle = start;
  for (const id of [undefined, ...(start.orders?.groups.flatMap(({ units }) => units) ?? [])]) {
    if (played.has(id) || (id !== undefined && isSeating(battle))) continue;
    const given = id === undefined ? undefined : execute(battle, { type: "setTurn", unit: id, round: start.round });
    const run = runOrders(given?.ok ? given.battle : battle, FAIR_DICE, false);
    for (const { unit } of run.commands) played.add(unit);
    commands.push(...run.commands);
    battle = run.battle;
    if (battle.round !== start.round) break;
  }
  return { battle, commands };
}

/** Enough for every roll that is likely. If they run out, the orders go on with more. */
export function diceFor(battle: Battle): number {
  if (systemKeepsHp(battle) || isSeating(battle)) return 0;
  const count = battle.orders?.groups.flatMap(({ units }) => units).length ?? 0;
  return Math.min(MOST_DICE, count * 4 + 20);
}
