import type { Ledger } from "../authority/ledger";
import { standingEntriesBackwards } from "../authority/log";
import { isBudgeted, orderFor } from "../authority/order-routines";
import { findUnit } from "../engine/battle";
import { paysOnceForAttacks } from "../engine/budget";
import { handOverOf } from "../presentation/action-menu";
import type { AnyCommand, Command } from "../rules/rule-sets";
import type { FightView } from "./fight";

const MAX_ENTRIES_SEARCHED = 50;

function attacksThisTurn(ledger: Ledger, id: string): number {
  let count = 0;
  for (const { command, events } of standingEntriesBackwards(ledger, MAX_ENTRIES_SEARCHED)) {
    if (events.some(({ type }) => type === "turnStarted" || type === "phaseStarted")) break;
    if (command?.type === "attack" && command.unit === id) count++;
  }
  return count;
}

/**
 * The End turn that follows an NPC's last attack, unless the GM must say who is next. A Move that is left does not keep
 * the turn open, since stepping the tracker back brings it again. Orders end their own turns.
 */
export function endAfterAttack({ fight, view }: FightView, { type, unit: id = "" }: AnyCommand): Command | undefined {
  const { battle } = view;
  if (type !== "attack" || !isBudgeted(battle) || !view.isNpc(id) || orderFor(battle, id)) return undefined;
  const [unit, arms] = [findUnit(battle, id), view.armsOf?.(id)];
  if (!unit?.acting || unit.budget.actions > 0) return undefined;
  // Where further attacks are free, only a sheet that lists them can say which is the last.
  if (battle.options.repeatAttacks && !arms?.isRolled) return undefined;
  const counts = arms?.routines.map((routine) => routine.reduce((sum, { count }) => sum + count, 0)) ?? [];
  if (paysOnceForAttacks(battle.options) && attacksThisTurn(fight.ledger, id) < Math.max(...counts)) return undefined;
  return handOverOf(view, unit) ? undefined : { type: "endTurn", unit: id };
}
