import * as v from "valibot";
import { attackRules, WITHIN_REACH, type ReachRule, type TargetedKind } from "../../engine/attacks";
import { areHostile, findUnits, idsOf, isPresent, isSeating } from "../../engine/battle";
import { budgetCommands, extraEntries, extraMark, payUnlessExtra } from "../../engine/budget";
import { carrierCorrection, dismount, finishMove, unaided, type Carriage } from "../../engine/carrying";
import {
  actionCommand,
  battleCommand,
  GM_ONLY,
  MOVEMENT,
  type CommandIn,
  type CommandRules,
} from "../../engine/command";
import { commonCommands } from "../../engine/common-commands";
import { movingObjection } from "../../engine/conditions";
import { changeHeight, flightCorrection, flightObjection, sameHeightProblem, type Lift } from "../../engine/flight";
import { refuse } from "../../engine/result";
import { depart } from "../../engine/roster";
import { hazardDetails, hazardsAhead, setTerrain } from "../../engine/terrain";
import { marked, unitsField } from "../../engine/vocabulary";
import { depthOf, LINES, lineSchema, lineTerrainSchema, type Line, type LinesBattle } from "./state";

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

const reachOnLines: ReachRule<LinesBattle> = (_battle, unit, target, { kind }) => {
  const reach = REACH[kind][unit.at];
  if (reach[areHostile(unit, target) ? "enemy" : "own"].includes(target.at)) return WITHIN_REACH;
  if (kind === "touch") return { objection: { code: "beyondTouch", target: target.id } };
  if (reach === NOWHERE) return { objection: { code: kind === "melee" ? "meleeNeedsFront" : "missileFromFar" } };
  return { objection: { code: kind === "melee" ? "behindTheFront" : "beyondMissiles", target: target.id } };
};

export const linesAttacks = attackRules(reachOnLines, ({ side, at }) => [`${side} ${at}`]);

const lift: Lift<LinesBattle> = (draft, ids, aloft) => draft.updateEach(ids, () => ({ aloft }));

/** Nobody stands on the other side's lines, so a unit is only ever carried by one of its own side. */
export const carriage: Carriage<LinesBattle> = {
  lift,
  canShare: (rider, carrier) => rider.side === carrier.side,
  spotOf: (_battle, { at }) => String(at),
  bring: (draft, id, carrier) => draft.update(id, { at: draft.unit(carrier).at }),
};

const surpriseEntries = { units: unitsField, surprised: v.boolean() };

export const linesCommands = {
  ...commonCommands,
  ...budgetCommands,
  attack: linesAttacks.attack,

  move: actionCommand(MOVEMENT, { to: marked("place", lineSchema), ...extraEntries }, (battle, unit, { to, extra }) => {
    const distance = Math.abs(depthOf(to) - depthOf(unit.at));
    if (distance === 0) return refuse({ code: "alreadyThere", unit: unit.id });
    const mark = extraMark(battle, { extra });
    const { budget, objection } = payUnlessExtra(unit, mark, 1, 0);
    // Only an overridden move can cross the rear line without stopping.
    const entered = distance > 1 ? ["rear", to] : [to];
    return {
      details: { ...hazardDetails(hazardsAhead(battle, unaided(unit), entered)), ...mark },
      objection: [movingObjection(unit), objection, distance > 1 ? { code: "oneLineAtATime" } : undefined],
      apply(draft) {
        dismount(draft, carriage, unit.id);
        draft.update(unit.id, { at: to, budget });
        draft.emit({ type: "moved", unit: unit.id, to, ...mark });
        finishMove(draft, carriage, unit.id, entered);
      },
    };
  }),

  setAloft: actionCommand(MOVEMENT, { aloft: v.boolean(), ...extraEntries }, (battle, unit, { aloft, extra }) => {
    const needless = sameHeightProblem(unit, aloft);
    if (needless) return refuse(needless);
    const mark = extraMark(battle, { extra });
    const { budget, objection } = payUnlessExtra(unit, mark, 1, 0);
    return {
      details: { ...hazardDetails(hazardsAhead(battle, { ...unit, aloft }, [unit.at])), ...mark },
      objection: [flightObjection(unit, aloft), objection],
      apply(draft) {
        draft.update(unit.id, { budget });
        changeHeight(draft, lift, [unit.id], aloft, mark);
        dismount(draft, carriage, unit.id, true);
        finishMove(draft, carriage, unit.id, [unit.at]);
      },
    };
  }),

  setFlight: flightCorrection(lift),

  setCarrier: carrierCorrection(carriage),
  setTerrain: battleCommand(GM_ONLY, lineTerrainSchema.entries, (_battle, entry) => ({
    apply: (draft) => setTerrain(draft, entry),
  })),

  flee: actionCommand(MOVEMENT, extraEntries, (battle, unit, { extra }, rules) => {
    const mark = extraMark(battle, { extra });
    const { budget, objection } = payUnlessExtra(unit, mark, 1, 0);
    return {
      details: mark,
      objection: [movingObjection(unit), unit.at === "far" ? undefined : { code: "fleeNeedsFar" }, objection],
      apply(draft) {
        draft.update(unit.id, { budget });
        draft.emit({ type: "fled", unit: unit.id, ...mark });
        depart(draft, rules, [unit.id]);
      },
    };
  }),

  /** A unit that is no longer surprised goes back into the queue. */
  setSurprised: battleCommand(GM_ONLY, surpriseEntries, (battle, { units, surprised }) => {
    const found = findUnits(battle, units);
    if (!found.ok) return found;
    if (!isSeating(battle)) return refuse({ code: "seatingOver" });
    const changed = idsOf(found.units.filter((unit) => isPresent(unit) && unit.surprised !== surprised));
    return {
      apply(draft) {
        draft.updateEach(changed, () => ({ surprised, at: surprised ? "front" : null, preset: null }));
        if (changed.length > 0) draft.emit({ type: surprised ? "surprised" : "unsurprised", units: changed });
      },
    };
  }),
} satisfies CommandRules<LinesBattle>;

export type LinesCommand = CommandIn<typeof linesCommands>;
