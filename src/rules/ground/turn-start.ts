import { idsOf, isActive } from "../../engine/battle";
import type { Draft } from "../../engine/draft";
import { AS_SOLO } from "./casualties";
import { typeOf } from "./stats";
import { isInMelee, isStanding } from "./presence";
import type { GroundBattle } from "./state";

function expireEffects(draft: Draft<GroundBattle>): void {
  const { round, obstacles, units } = draft.battle;
  const lasts = ({ until }: { until: number }): boolean => until >= round;
  if (!obstacles.every(lasts)) draft.set({ obstacles: obstacles.filter(lasts) });
  const affected = idsOf(units.filter(({ effects }) => !effects.every(lasts)));
  if (affected.length === 0) return;
  draft.updateEach(affected, ({ effects }) => ({ effects: effects.filter(lasts) }));
  draft.emit({ type: "effectsEnded", units: affected });
}

/** A unit that is down misses one turn, and starts the next on foot. */
function recover(draft: Draft<GroundBattle>, id: string): void {
  const { status, owes } = draft.unit(id);
  if (status !== "down") return;
  draft.update(id, owes ? { owes: null, acting: false } : AS_SOLO);
  draft.emit({ type: owes ? "turnMissed" : "recovered", unit: id });
}

export function startTurn(draft: Draft<GroundBattle>, ids: readonly string[]): void {
  expireEffects(draft);
  for (const id of ids) recover(draft, id);
  const { battle } = draft;
  draft.updateEach(ids, (unit) => ({
    moves: isActive(unit) ? 1 : 0,
    attacks: isActive(unit) ? typeOf(battle, unit).attacks : 0,
    marks: isStanding(unit) && isInMelee(battle, unit) ? ["startedInMelee"] : [],
    boarded: null,
  }));
}
