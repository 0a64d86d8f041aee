import * as v from "valibot";
import { isSeating } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import type { Fight } from "../combat/fight";
import { callIfAny } from "../core/call-if-any";
import { inBackground, logWarning, MODULE_ID, pause } from "../core/module";
import { ownHandlers, type Move } from "./system-handlers";
import { areTurnsChosen, positionOf, rowAt } from "./tracker";

// Foundry fires turn events for every row between two positions, and none when moving up the list. Under turn orders
// that ignore row order, we turn that off and fire them ourselves, only for the turns that really ended and began.

/** How long to wait for a game system's turn handler, which may be showing a dialog. */
export const HANDLER_TIMEOUT = 2000;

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
