import { findUnit, isSeating, type Battle, type Unit } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import { actingUnits } from "../../engine/turns";
import type { Fight } from "../combat/fight";
import { pause } from "../core/module";
import { rowsOf } from "./combatants";
import { positionOf, rowAt, type Position } from "./tracker";
import { HANDLER_TIMEOUT, passTurns } from "./turn-events";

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
