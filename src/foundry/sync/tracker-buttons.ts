import { isActive, isSeating } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import { actingUnits, possibleSuccessors } from "../../engine/turns";
import type { Command } from "../../rules/commands";
import type { Fight } from "../combat/fight";
import { areTurnsChosen, landingOf, rowAt, type Position } from "./tracker";

// Foundry's Next Turn and Next Round ignore our turn orders. These `preUpdateCombat` handlers correct them.

/** 1 or -1 if the update comes from a tracker button, under a turn order in which the table picks who is next. */
function buttonDirection({ battle, keeper }: Fight, changes: Combat.UpdateData, options: object): unknown {
  const isButton = areTurnsChosen(battle) && !keeper && !isSeating(battle) && !("flags" in changes);
  return isButton ? Reflect.get(options, "direction") : undefined;
}

/** On the last row, Next Turn and Next Round send the same update. Assume Next Turn, which skips nobody. */
function isNextTurn(combat: Combat, to: Position): boolean {
  if (combat.turn === null) return to.round === combat.round;
  const rest = combat.turns.slice(combat.turn + 1);
  return to.round === combat.round || rest.every(({ isDefeated }) => isDefeated && combat.settings.skipDefeated);
}

/**
 * The command to send in place of Next Turn: under popcorn when the next row is not the next to act, and under free turns
 * for a player, who may end a turn but not give one.
 */
export function commandForButton(fight: Fight, changes: Combat.UpdateData, options: object): Command | undefined {
  const { combat, battle } = fight;
  const to = landingOf(combat, changes);
  const [holder] = actingUnits(battle);
  if (buttonDirection(fight, changes, options) !== 1 || !isNextTurn(combat, to)) return undefined;
  const ending = holder && ({ type: "endTurn", unit: holder.id } as const);
  if (turnOrderOf(battle).nextChosenBy === "taker") return game.user.isGM ? undefined : ending;
  const successors = possibleSuccessors(battle);
  const round = battle.round + (turnOrderOf(battle).yetToAct(battle).length > 0 ? 0 : 1);
  const isNext =
    to.round === round && successors.some((unit) => isActive(unit) && unit.id === rowAt(combat, to)?.tokenId);
  return isNext ? undefined : (ending ?? { type: "endPhase" });
}

/** Under free turns, a new round starts with no current row. */
export function openRoundToAll(fight: Fight, changes: Combat.UpdateData, options: object): void {
  const { combat, battle } = fight;
  const changesRound = buttonDirection(fight, changes, options) && landingOf(combat, changes).round !== combat.round;
  if (changesRound && turnOrderOf(battle).nextChosenBy === "taker") Object.assign(changes, { turn: null });
}
