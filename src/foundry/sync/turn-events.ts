import * as v from "valibot";
import { isSeating } from "../../engine/battle";
import type { Fight } from "../combat/fight";
import { MODULE_ID } from "../core/module";
import { areTurnsChosen, positionOf, rowAt } from "./tracker";

// Foundry ends and starts a turn for each row between two turns, and for none if the second is higher up. Where turns
// are chosen, it is told to do neither, and the game system hears of just the turn that ended and the one that began.

/** Where the tracker stood. It travels with the update, since Foundry keeps no note of a move that it has not announced. */
const jumpSchema = v.object({ [MODULE_ID]: v.object({ round: v.number(), combatant: v.nullable(v.string()) }) });

/** For `preUpdateCombat`. Whoever has said `turnEvents` themselves knows best. */
export function markJump({ combat, battle, keeper }: Fight, changes: Combat.UpdateData, options: object): void {
  if (!areTurnsChosen(battle) || keeper || "turnEvents" in options || !("turn" in changes || "round" in changes))
    return;
  const isBack = Reflect.get(options, "direction") === -1;
  const left = isSeating(battle) ? undefined : rowAt(combat, positionOf(combat));
  const jump = { round: combat.round, combatant: left?.id ?? null };
  Object.assign(options, { turnEvents: false }, !isBack && { [MODULE_ID]: jump });
}

/** Foundry declares these as protected, for game systems to override. */
async function tell(combat: Combat, method: string, ...values: unknown[]): Promise<void> {
  const handler: unknown = Reflect.get(combat, method);
  if (typeof handler === "function") await handler.apply(combat, values);
}

/** For `updateCombat`. As in Foundry, the active GM's client runs the game system's handlers. */
export async function announceJump(combat: Combat, options: object): Promise<void> {
  if (!game.user.isActiveGM || !v.is(jumpSchema, options)) return;
  const from = options[MODULE_ID];
  const to = positionOf(combat);
  const [left, reached] = [combat.combatants.get(from.combatant ?? ""), rowAt(combat, to)];
  if (to.round < from.round || (to.round === from.round && left === reached)) return;
  const skipped = false;
  if (left) await tell(combat, "_onEndTurn", left, { round: from.round, turn: combat.turns.indexOf(left), skipped });
  if (to.round > from.round) {
    await tell(combat, "_onEndRound", { round: from.round, skipped });
    await tell(combat, "_onStartRound", { round: to.round, skipped });
  }
  if (reached) await tell(combat, "_onStartTurn", reached, { ...to, skipped });
}
