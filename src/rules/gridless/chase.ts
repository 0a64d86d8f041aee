import * as v from "valibot";
import { findUnits, idsOf, isActive, isPresent, isSeating } from "../../engine/battle";
import { battleCommand, GM_ONLY, type CommandRules } from "../../engine/command";
import type { Draft } from "../../engine/draft";
import type { Problem } from "../../engine/problems";
import { refuse } from "../../engine/result";
import { unitsField } from "../../engine/vocabulary";
import { AWAY } from "./board";
import { gatherAround, shift } from "./position";
import { DECISIVE_LEAD, type Chase, type GridlessBattle, type GridlessUnit } from "./state";

export const WINNERS = ["pursuers", "tie", "quarry"] as const;
export type Winner = (typeof WINNERS)[number];

const OUTCOMES = {
  pursuers: [1, "pursuersGained"],
  tie: [0, "chaseHeld"],
  quarry: [-1, "quarryGained"],
} as const;

const partySchema = v.pipe(unitsField, v.minLength(1));
const totalSchema = v.pipe(v.number(), v.finite());
/** `totals` are what the pursuers and the quarry rolled, for the log. */
const contestEntries = { winner: v.picklist(WINNERS), totals: v.optional(v.strictTuple([totalSchema, totalSchema])) };

export const canRun = (unit: GridlessUnit): boolean => isActive(unit) && unit.at !== null && unit.at !== AWAY;

function whyNotRunning(unit: GridlessUnit): Problem {
  if (!isPresent(unit) || unit.at === null) return { code: "unitGone", unit: unit.id };
  return { code: unit.at === AWAY ? "unitAway" : "downInChase", unit: unit.id };
}

function endChase(draft: Draft<GridlessBattle>, chase: Chase): void {
  draft.emit({ type: "chaseEnded", ...chase });
  draft.set({ chase: null });
}

export function settleChase(draft: Draft<GridlessBattle>): void {
  const { chase } = draft.battle;
  if (!chase) return;
  const running = (ids: string[]): string[] => ids.filter((id) => canRun(draft.unit(id)));
  const [pursuers, quarry] = [running(chase.pursuers), running(chase.quarry)];
  if (pursuers.length === 0 || quarry.length === 0) endChase(draft, chase);
  else if (pursuers.length + quarry.length < chase.pursuers.length + chase.quarry.length) {
    draft.set({ chase: { ...chase, pursuers, quarry } });
  }
}

function holdContest(draft: Draft<GridlessBattle>, chase: Chase, winner: Winner): void {
  const [gain, type] = OUTCOMES[winner];
  const lead = chase.lead + gain;
  const quarry = chase.quarry.map((id) => draft.unit(id));
  const slowest = quarry.reduce((slowest, unit) => (unit.speed < slowest.speed ? unit : slowest));
  const faster = chase.pursuers.filter((id) => draft.unit(id).speed > slowest.speed);

  draft.set({ chase: null });
  if (winner === "pursuers" && faster.length > 0) {
    gatherAround(draft, faster, slowest.id);
    draft.emit({ type: "ranDown", units: faster, target: slowest.id });
  } else if (lead === DECISIVE_LEAD) {
    const [first = slowest, ...others] = quarry;
    gatherAround(draft, [...idsOf(others), ...chase.pursuers], first.id);
    draft.emit({ type: "caught", units: chase.quarry });
  } else if (lead === -DECISIVE_LEAD) {
    shift(draft, chase.quarry, AWAY);
    draft.emit({ type: "escaped", units: chase.quarry });
  } else {
    draft.set({ chase: { ...chase, lead } });
    draft.emit({ type, ...chase, lead });
  }
}

export const chaseCommands = {
  chase: battleCommand(GM_ONLY, { pursuers: partySchema, quarry: partySchema }, (battle, { pursuers, quarry }) => {
    const found = findUnits(battle, [...pursuers, ...quarry]);
    if (!found.ok) return found;
    if (isSeating(battle)) return refuse({ code: "stillSeating" });
    if (new Set(found.units).size < found.units.length) return refuse({ code: "chasingItself" });
    const absent = found.units.find((unit) => !canRun(unit));
    if (absent) return refuse(whyNotRunning(absent));
    return {
      objection: battle.chase ? { code: "chaseUnderWay" } : undefined,
      apply(draft) {
        draft.set({ chase: { pursuers, quarry, lead: 0 } });
        draft.emit({ type: "chaseStarted", pursuers, quarry });
      },
    };
  }),

  contest: battleCommand(GM_ONLY, contestEntries, (battle, { winner, totals }) => {
    if (!battle.chase) return refuse({ code: "noChase" });
    return {
      apply(draft) {
        // A battle that was stored in the first format may still have the fallen in its chase.
        settleChase(draft);
        const { chase } = draft.battle;
        if (!chase) return;
        if (totals) draft.emit({ type: "contestRolled", ...chase, pursuersTotal: totals[0], quarryTotal: totals[1] });
        holdContest(draft, chase, winner);
      },
    };
  }),

  endChase: battleCommand(GM_ONLY, {}, ({ chase }) =>
    chase ? { apply: (draft) => endChase(draft, chase) } : refuse({ code: "noChase" }),
  ),
} satisfies CommandRules<GridlessBattle>;
