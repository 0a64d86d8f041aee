import { WITHIN_REACH, type ReachRule, type TargetedKind } from "../../engine/attacks";
import { areHostile } from "../../engine/battle";
import { LINES, type Line, type LinesBattle } from "./state";

interface LinesInReach {
  readonly own: readonly Line[];
  readonly enemy: readonly Line[];
}

const NOWHERE: LinesInReach = { own: [], enemy: [] };
const ANYWHERE: LinesInReach = { own: LINES, enemy: LINES };
const MISSILE: LinesInReach = { own: [], enemy: ["front", "rear"] };

/** This is a table, not a distance. */
export const REACH: Readonly<Record<TargetedKind, Readonly<Record<Line, LinesInReach>>>> = {
  melee: { front: { own: [], enemy: ["front"] }, rear: NOWHERE, far: NOWHERE },
  thrown: { front: MISSILE, rear: MISSILE, far: NOWHERE },
  ranged: { front: MISSILE, rear: MISSILE, far: NOWHERE },
  touch: {
    front: { own: ["front", "rear"], enemy: ["front"] },
    rear: { own: LINES, enemy: [] },
    far: { own: ["rear", "far"], enemy: [] },
  },
  spell: { front: ANYWHERE, rear: ANYWHERE, far: ANYWHERE },
};

export const reachOnLines: ReachRule<LinesBattle> = (_battle, unit, target, { kind }) => {
  const reach = REACH[kind][unit.at];
  if (reach[areHostile(unit, target) ? "enemy" : "own"].includes(target.at)) return WITHIN_REACH;
  if (kind === "touch") return { objection: { code: "beyondTouch", target: target.id } };
  if (reach === NOWHERE) return { objection: { code: kind === "melee" ? "meleeNeedsFront" : "missileFromFar" } };
  return { objection: { code: kind === "melee" ? "behindTheFront" : "beyondMissiles", target: target.id } };
};
