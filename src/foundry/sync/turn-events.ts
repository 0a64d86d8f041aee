import * as v from "valibot";
import { findUnit, isSeating, type Battle, type Unit } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import { actingUnits } from "../../engine/turns";
import { read } from "../../systems/read";
import type { Fight } from "../combat/fight";
import { callIfAny, inBackground, logWarning, MODULE_ID, pause } from "../core/module";
import { areTurnsChosen, comparePositions, positionOf, rowAt, rowsOf, type Position } from "./tracker";

// pf2e before version 8 and 13th Age ignore Foundry's turn events. They watch the tracker, so they see only the row
// that it leaves and the row that it reaches, and must be told of any other turn.

export interface Move {
  readonly from: Position;
  readonly to: Position;
  readonly left: Combatant | undefined;
  readonly reached: Combatant | undefined;
  /** Whether `combatTurn` or `combatRound` was fired for this move. */
  readonly firedHook: boolean;
}

/** Each tells the game system of a turn, unless it has already seen that from the tracker's move. */
interface Handlers {
  end(row: Combatant): Promise<unknown>;
  start(row: Combatant): Promise<unknown>;
}

/** Before version 8, pf2e acts on a move down the tracker, and gives a combatant one start and one end a round. */
function pf2eHandlers({ from, to, left, reached }: Move): Handlers {
  const isHeard = comparePositions(to, from) > 0;
  const isDue = (row: Combatant, flag: string, round: number): boolean => read(row, `flags.pf2e.${flag}`) !== round;
  return {
    end: async (row) =>
      !(isHeard && row === left) &&
      isDue(row, "roundOfLastTurnEnd", from.round) &&
      callIfAny(row, "endTurn", { round: from.round }),
    start: async (row) =>
      !(isHeard && row === reached) && isDue(row, "roundOfLastTurn", to.round) && callIfAny(row, "startTurn"),
  };
}

/** 13th Age ends `combatant`'s turn and starts `nextCombatant`'s. It reads both after an await, so it gets a proxy. */
function thirteenthAgeHandlers(combat: Combat, { from, to, left, reached, firedHook }: Move): Handlers {
  function fire(round: number, combatant?: Combatant, nextCombatant?: Combatant): boolean {
    const values = { round, combatant, nextCombatant };
    const get = (_combat: Combat, key: string): unknown => {
      const value: unknown = Reflect.get(Object.hasOwn(values, key) ? values : combat, key);
      return typeof value === "function" ? value.bind(combat) : value;
    };
    return Hooks.callAll(
      "combatTurn",
      new Proxy(combat, { get }),
      { round, turn: to.turn ?? 0 },
      { direction: 1, advanceTime: 0 },
    );
  }
  return {
    end: async (row) => !(firedHook && row === left) && fire(from.round, row),
    start: async (row) => !(firedHook && row === reached) && fire(to.round, undefined, row),
  };
}

function ownHandlers(combat: Combat, move: Move): Handlers | undefined {
  const { id, version } = game.system;
  if (id === "archmage") return thirteenthAgeHandlers(combat, move);
  return id === "pf2e" && parseInt(version) < 8 ? pf2eHandlers(move) : undefined;
}

/** For 13th Age: while `work` runs, `nextCombatant` is the row at `to`, instead of the row below the current one. */
export async function withNextCombatant<Value>(
  combat: Combat,
  to: Position,
  work: () => Promise<Value>,
): Promise<Value> {
  if (game.system.id !== "archmage") return work();
  const [from, row] = [positionOf(combat), rowAt(combat, to)];
  const get = (): unknown =>
    comparePositions(positionOf(combat), from) === 0
      ? row
      : Reflect.get(Object.getPrototypeOf(combat), "nextCombatant", combat);
  Object.defineProperty(combat, "nextCombatant", { configurable: true, get });
  return work().finally(() => Reflect.deleteProperty(combat, "nextCombatant"));
}

// Foundry fires turn events for every row between two positions, and none when moving up the list. Under turn orders
// that ignore row order, we turn that off and fire them ourselves, only for the turns that really ended and began.

/** How long to wait for a game system's turn handler, which may be showing a dialog. */
const HANDLER_TIMEOUT = 2000;

const id = v.nullable(v.string());
const stateSchema = v.object({ round: v.number(), turn: v.nullable(v.number()), combatantId: id, tokenId: id });
/** An update option, which reaches every tab: the tracker's old position, and whether a turn ends and one starts. */
const jumpSchema = v.object({ [MODULE_ID]: v.object({ from: stateSchema, ends: v.boolean(), starts: v.boolean() }) });

function stateOf(combat: Combat): v.InferOutput<typeof stateSchema> {
  const row = rowAt(combat, positionOf(combat));
  return { ...positionOf(combat), combatantId: row?.id ?? null, tokenId: row?.tokenId ?? null };
}

/** For `preUpdateCombat`: turns off Foundry's turn events, unless the caller has set `turnEvents` itself. */
export function markJump({ combat, battle, keeper }: Fight, changes: Combat.UpdateData, options: object): void {
  const isMoved = "turn" in changes || "round" in changes;
  if (turnOrderOf(battle).followsRows || keeper || "turnEvents" in options || !isMoved) return;
  const starts = areTurnsChosen(battle) && Reflect.get(options, "direction") !== -1;
  const jump = { from: stateOf(combat), starts, ends: starts && !isSeating(battle) };
  Object.assign(options, { turnEvents: false, [MODULE_ID]: jump });
}

/** Overrides properties of the combat during the synchronous part of `work`. */
function withOverrides(combat: Combat, values: object, work: () => unknown): unknown {
  const own = Object.keys(values).map((key) => [key, Object.getOwnPropertyDescriptor(combat, key)] as const);
  Object.defineProperties(combat, Object.getOwnPropertyDescriptors(values));
  try {
    return work();
  } finally {
    for (const [key, was] of own)
      void (was ? Object.defineProperty(combat, key, was) : Reflect.deleteProperty(combat, key));
  }
}

/** Version 14 expires effects by the combat's current or previous row, so that is overridden with this unit's. */
function expireEffects(combat: Combat, event: string, context: object, row: Combatant | undefined): unknown {
  const registry: unknown = game.release.generation >= 14 && Reflect.get(ActiveEffect, "registry");
  const previous = { ...context, combatantId: row?.id, tokenId: row?.tokenId };
  const shown = !row ? {} : event === "turnEnd" ? { previous } : { combatant: row };
  return registry && withOverrides(combat, shown, () => callIfAny(registry, "refresh", event, { ...context, combat }));
}

/** Fires a turn's start or end, or with no row a round's: for the game system, then effects, then Regions. */
async function fireEvent(combat: Combat, moment: "Start" | "End", round: number, row?: Combatant): Promise<void> {
  const period = row ? "Turn" : "Round";
  const context = { round, skipped: false, ...(row && { turn: combat.turns.indexOf(row) }) };
  // Not awaited, since it saves each token separately.
  if (row && moment === "Start") inBackground(callIfAny(combat, "_clearMovementHistoryOnStartTurn", row, context));
  await callIfAny(combat, `_on${moment}${period}`, ...(row ? [row] : []), context);
  await expireEffects(combat, period.toLowerCase() + moment, context, row);
  for (const combatant of row ? [row] : combat.turns) {
    const { token } = combatant;
    for (const region of token?.regions ?? [])
      inBackground(
        callIfAny(region, "_triggerEvent", `token${period}${moment}`, { ...context, token, combatant, combat }),
      );
  }
}

/** Ends turns, changes the round if needed, and starts turns. A failing handler does not stop the others. */
export async function passTurns(combat: Combat, move: Move, ended: Combatant[], started: Combatant[]): Promise<void> {
  const { from, to } = move;
  const own = ownHandlers(combat, move);
  const steps = [
    ...ended.map((row) => () => Promise.all([own?.end(row), fireEvent(combat, "End", from.round, row)])),
    ...(to.round > from.round
      ? [() => fireEvent(combat, "End", from.round), () => fireEvent(combat, "Start", to.round)]
      : []),
    ...started.map((row) => () => Promise.all([own?.start(row), fireEvent(combat, "Start", to.round, row)])),
  ];
  for (const step of steps) {
    const done = step().catch(logWarning);
    await Promise.race([done, pause(HANDLER_TIMEOUT)]);
  }
}

/** For `updateCombat`. As in Foundry, every tab fires the hook, and only the active GM's runs the turn handlers. */
export async function announceJump(combat: Combat, options: object): Promise<void> {
  if (!v.is(jumpSchema, options)) return;
  const { from, starts, ends } = options[MODULE_ID];
  const to = stateOf(combat);
  if (to.round === from.round && to.combatantId === from.combatantId) return;
  Hooks.callAll("combatTurnChange", combat, from, to);
  if (!game.user.isActiveGM || !starts || to.round < from.round) return;
  const [left, reached] = [combat.combatants.get(from.combatantId ?? ""), rowAt(combat, to)];
  const move = { from, to, left, reached, firedHook: "direction" in options };
  await passTurns(combat, move, left && ends ? [left] : [], reached ? [reached] : []);
}

// When a side acts together, the tracker can show only one of its units. So turn events come from the battle: every
// unit's turn starts when its side's phase does, and ends when that unit finishes.

/** Whether the tracker is only moving to another unit whose turn has already started. */
export function isWithinPhase({ combat, battle }: Fight, to: Position): boolean {
  const unit = findUnit(battle, rowAt(combat, to)?.tokenId ?? "");
  return turnOrderOf(battle).sharesTurns && to.round === battle.round && !!unit?.acting;
}

/**
 * Fires the turn events for a save that changed the battle to `after`, with the tracker last at `from`. It waits
 * briefly for their handlers, so that the next command cannot act before its turn has started.
 */
export async function passSideTurns(fight: Fight, after: Battle, from: Position, wasPressed: boolean): Promise<void> {
  const { combat, scene, battle } = fight;
  if (!turnOrderOf(after).sharesTurns || after.round < battle.round) return;
  const hasEnded = ({ id, lastTurn }: Unit): boolean => {
    const now = findUnit(after, id);
    // A turn that the GM has stepped back from gets no end event.
    return !!now && (now.lastTurn > lastTurn || (now.lastTurn === lastTurn && !now.acting));
  };
  const hasStarted = ({ id, lastTurn }: Unit): boolean => lastTurn > (findUnit(battle, id)?.lastTurn ?? 0);
  const [ended, started] = [actingUnits(battle).filter(hasEnded), actingUnits(after).filter(hasStarted)];
  if (ended.length + started.length === 0 && after.round === battle.round) return;

  const rows = rowsOf(combat, scene);
  const rowsFor = (units: Unit[]): Combatant[] => units.flatMap(({ id }) => rows.get(id)?.combatant ?? []);
  const to = { ...positionOf(combat), round: after.round };
  const [left, reached] = [rowAt(combat, from), rowAt(combat, to)];
  const move = { from, to, left, reached, firedHook: wasPressed || !isWithinPhase(fight, to) };
  // Begin Combat has started the turn of the row that it showed.
  const starting = rowsFor(started).filter((row) => !(isSeating(battle) && row === left));
  await Promise.race([passTurns(combat, move, rowsFor(ended), starting), pause(HANDLER_TIMEOUT)]);
}
