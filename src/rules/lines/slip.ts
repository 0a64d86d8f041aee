import { idsOf, isActive, isSeating, type Draft } from "../../engine/battle";
import { isSeated } from "../../engine/command";
import { depthOf, LINES, SIDES, type LinesBattle, type LinesUnit, type Side } from "./state";

export const canHoldFront = (unit: LinesUnit): boolean => isActive(unit) && !unit.hidden && !unit.aloft;

/** How many lines lie between the front and the side's foremost unit that could hold it. */
function gapBefore(battle: LinesBattle, side: Side): number {
  let gap = Infinity;
  for (const unit of battle.units) {
    if (unit.side === side && unit.at !== null && canHoldFront(unit)) gap = Math.min(gap, depthOf(unit.at));
  }
  return gap === Infinity ? 0 : gap;
}

export function slip(draft: Draft<LinesBattle>): void {
  if (isSeating(draft.battle)) return;
  for (const side of SIDES) {
    const lines = gapBefore(draft.battle, side);
    if (lines === 0) continue;
    const behind = draft.battle.units.filter((unit) => unit.side === side && isSeated(unit) && unit.at !== "front");
    draft.updateEach(idsOf(behind), ({ at }) => ({ at: at && (LINES[depthOf(at) - lines] ?? "front") }));
    draft.emit({ type: "slipped", side, lines });
  }
}
