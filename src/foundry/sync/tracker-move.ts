import type { TrackerMove } from "../../authority/host-view";
import { isTurnHeld } from "../../authority/reconcile";
import { isSeating, type Battle } from "../../engine/battle";
import { actsBySides } from "../../engine/turns";
import { wordBareProblem } from "../../presentation/wording";
import type { Fight } from "../combat/fight";
import { notify, t } from "../core/module";
import { isLeftOut, rowsOf } from "./combatants";
import { comparePositions, lastSeen, positionOf, positionOfTurn, seenChange, walk, type Position } from "./tracker";

/** Whether the tracker shows a row that is no unit, such as a lair action. The battle then waits at the next unit. */
function isBetweenUnits({ combat, scene }: Fight): boolean {
  const shown = combat.turns[positionOf(combat).turn];
  return !shown || isLeftOut(rowsOf(combat, scene), shown);
}

/** What someone else has done to the tracker since the battle last knew of it. */
export function trackerMoveOf(fight: Fight): TrackerMove | undefined {
  const { combat, scene, battle, ledger } = fight;
  const now = positionOf(combat);
  if (isSeating(battle) || seenChange(combat, now).tracker === ledger.records.tracker) return undefined;
  const seen = lastSeen(combat, ledger.records);
  const forwards = !seen || comparePositions(now, seen) > 0;
  const rows = rowsOf(combat, scene);
  const ahead = [...walk(combat, now, forwards || isBetweenUnits(fight) ? 1 : -1)].flatMap(({ round, turn }) => {
    const combatant = combat.turns[turn];
    return combatant?.tokenId && !isLeftOut(rows, combatant) ? [{ unit: combatant.tokenId, round }] : [];
  });
  return { from: seen && (combat.turns[seen.turn]?.tokenId ?? ""), forwards, ahead };
}

/** Where the tracker is to stand once the battle has followed its move and become `after`. */
export function positionOnceFollowed(fight: Fight, after: Battle, holdsTurn: boolean): Position {
  const now = positionOf(fight.combat);
  const staysPut = !holdsTurn && isBetweenUnits(fight) && !actsBySides(after);
  return staysPut ? now : (positionOfTurn(fight, after) ?? now);
}

/**
 * For `preUpdateCombat`. The battle would put the tracker back, but by then the game system would have ended the turn.
 * A GM's update is let through, since the module's own saves are among those.
 */
export function mayMoveTracker({ combat, battle, ledger }: Fight, changes: Combat.UpdateData): boolean {
  if (game.user.isGM || !isTurnHeld(battle) || !("turn" in changes || "round" in changes)) return true;
  const to = { round: changes.round ?? combat.round, turn: changes.turn ?? positionOf(combat).turn };
  if (seenChange(combat, to).tracker === ledger.records.tracker) return true;
  notify("warn", wordBareProblem(t, { code: "answerAwaited" }));
  return false;
}
