import { findUnit, isSeating, type Battle } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import type { Fight } from "../combat/fight";
import { comparePositions, positionOf, type Position } from "./tracker";

// Foundry starts a turn for each row that its tracker passes. When sides act together their rows are interleaved, and
// the tracker goes back and forth. So as a phase opens it passes all of that side's rows, and passes none again.

/** The last row that has had this round's turn started. */
export function furthestRow({ combat }: Fight, battle: Battle): Position {
  if (isSeating(battle)) return positionOf(combat);
  const hasStarted = ({ tokenId }: Combatant): boolean =>
    (findUnit(battle, tokenId ?? "")?.lastTurn ?? 0) >= battle.round;
  return { round: battle.round, turn: Math.max(0, combat.turns.findLastIndex(hasStarted)) };
}

export function isRepeatedTurn(fight: Fight | undefined, to: Position): boolean {
  return (
    !!fight &&
    turnOrderOf(fight.battle).sharesTurns &&
    to.turn !== null &&
    comparePositions(to, furthestRow(fight, fight.battle)) <= 0
  );
}

/** For `preUpdateCombat`, so that it holds for the tracker's own buttons too. */
export function muteRepeatedTurns(fight: Fight, { round, turn }: Combat.UpdateData, options: object): void {
  if (typeof turn === "number" && isRepeatedTurn(fight, { round: round ?? fight.combat.round, turn }))
    Object.assign(options, { turnEvents: false });
}
