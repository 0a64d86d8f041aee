import { findUnit, isSeating, type Battle } from "../../engine/battle";
import { actsBySides } from "../../engine/turns";
import { fightOf, type Fight } from "../fights";
import { compare, positionOf, type Position } from "./tracker";

// Foundry starts a turn for each row that its tracker passes. When sides act together their rows are interleaved, and
// the tracker goes back and forth. So as a phase opens it passes all of that side's rows, and passes none again.

/** The last row that has had this round's turn started. */
export function furthestRow({ combat }: Fight, battle: Battle): Position {
  if (isSeating(battle)) return positionOf(combat);
  const hasStarted = ({ tokenId }: Combatant): boolean =>
    (findUnit(battle, tokenId ?? "")?.lastTurn ?? 0) >= battle.round;
  return { round: battle.round, turn: Math.max(0, combat.turns.findLastIndex(hasStarted)) };
}

export function isRepeatedTurn(combat: Combat, to: Position): boolean {
  const fight = fightOf(game.combats.get(combat.id ?? ""));
  return !!fight && actsBySides(fight.battle) && compare(to, furthestRow(fight, fight.battle)) <= 0;
}

/** For `preUpdateCombat`, so that it holds for the tracker's own buttons too. */
export function muteRepeatedTurns(combat: Combat, { round, turn }: Combat.UpdateData, options: object): void {
  if (typeof turn === "number" && isRepeatedTurn(combat, { round: round ?? combat.round, turn }))
    Object.assign(options, { turnEvents: false });
}
