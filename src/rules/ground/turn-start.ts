import { isActive } from "../../engine/battle";
import type { Draft } from "../../engine/draft";
import { AS_SOLO } from "./casualties";
import { typeOf } from "./stats";
import { isInMelee, isStanding } from "./presence";
import type { GroundBattle } from "./state";

/** A unit that is down misses one turn, and starts the next on foot. */
function recover(draft: Draft<GroundBattle>, id: string): void {
  const { status, owes } = draft.unit(id);
  if (status !== "down") return;
  draft.update(id, owes ? { owes: null, acting: false } : AS_SOLO);
  draft.emit({ type: owes ? "turnMissed" : "recovered", unit: id });
}

export function startTurn(draft: Draft<GroundBattle>, ids: readonly string[]): void {
  for (const id of ids) recover(draft, id);
  const { battle } = draft;
  draft.updateEach(ids, (unit) => ({
    moves: isActive(unit) ? 1 : 0,
    attacks: isActive(unit) ? typeOf(battle, unit).attacks : 0,
    marks: isStanding(unit) && isInMelee(battle, unit) ? ["startedInMelee"] : [],
    boarded: null,
  }));
}
