import { findUnit, isPresent, isSeating } from "../../engine/battle";
import type { Fight } from "../combat/fight";
import { lastSeen, positionOf, positionOfTurn, type Position } from "./tracker";

// The tracker's turn is an index. One that is written while rows are being deleted or added points at another row.

const DELETION_TIMEOUT = 1500;

/** Waits for Foundry to delete the rows of deleted tokens, which it does afterwards with one request each. */
export async function awaitDeletedRows({ combat, scene, battle }: Fight): Promise<void> {
  const isLeaving = ({ sceneId, tokenId }: Combatant): boolean => {
    const unit = sceneId === scene.id && !scene.tokens.has(tokenId ?? "") && findUnit(battle, tokenId ?? "");
    return !!unit && isPresent(unit);
  };
  if (!combat.combatants.some(isLeaving)) return;
  let hook = 0;
  await new Promise<void>((resume) => {
    hook = Hooks.on("deleteCombatant", () => void (combat.combatants.some(isLeaving) || resume()));
    setTimeout(resume, DELETION_TIMEOUT);
  });
  Hooks.off("deleteCombatant", hook);
}

/** The intended tracker position, if rows were added or deleted during a save and the index now points elsewhere. */
export function positionMissed(fight: Fight): Position | undefined {
  const { combat, battle, ledger, keeper } = fight;
  const seen = keeper || isSeating(battle) ? null : lastSeen(combat, ledger.records);
  const meant = seen?.turn === -1 ? positionOfTurn(fight, battle) : seen;
  return meant && meant.turn !== positionOf(combat).turn ? { round: meant.round, turn: meant.turn } : undefined;
}
