import type { Ledger } from "../authority/ledger";
import { standingEntriesBackwards } from "../authority/log";
import { isBudgeted, orderFor } from "../authority/order-routines";
import { findUnit } from "../engine/battle";
import { paysOnceForAttacks } from "../engine/budget";
import { actionsFor } from "../presentation/action-menu";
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

/** The End turn that follows an NPC's attack, unless the GM has something left to choose. Orders end their own turns. */
export function endAfterAttack({ fight, view }: FightView, { type, unit: id = "" }: AnyCommand): Command | undefined {
  const { battle } = view;
  if (type !== "attack" || !isBudgeted(battle) || !view.isNpc(id) || orderFor(battle, id)) return undefined;
  const [unit, routines] = [findUnit(battle, id), view.armsOf?.(id)?.routines];
  if (!unit?.acting || unit.budget.actions > 0) return undefined;
  const counts = routines?.map((routine) => routine.reduce((sum, { count }) => sum + count, 0)) ?? [];
  if (paysOnceForAttacks(battle.options) && attacksThisTurn(fight.ledger, id) < Math.max(...counts)) return undefined;
  // Where further attacks are free, only its sheet can say that this was the last.
  const [only, other] = actionsFor(view, unit, "block").filter(
    ({ enabled, choices }) => enabled && !(routines && choices[0]?.command.type === "attack"),
  );
  return only?.key === "endTurn" && only.direct && !other ? only.choices[0]?.command : undefined;
}
