import * as v from "valibot";
import { findUnit, findUnits, idsOf, isActive, isPresent, isSeating, type Draft } from "../../engine/battle";
import { battleCommand, GM_ONLY, OWNER, unitCommand, type CommandRules } from "../../engine/command";
import { movingObjection } from "../../engine/conditions";
import { changeHeight } from "../../engine/flight";
import { refuse, type Problem } from "../../engine/result";
import { textSchema, wholeNumber, type Fields } from "../../engine/schemas";
import { unitsField } from "../../engine/vocabulary";
import { AWAY } from "./board";
import { gatherAround, lift, shift } from "./position";
import { rangeOf, threatens } from "./range";
import {
  DECISIVE_LEAD,
  PARTIES,
  totalSchema,
  type Chase,
  type GridlessBattle,
  type GridlessUnit,
  type Party,
} from "./state";

export const WINNERS = ["pursuers", "tie", "quarry"] as const;
type Winner = (typeof WINNERS)[number];

const OUTCOMES = {
  pursuers: [1, "pursuersGained"],
  tie: [0, "chaseHeld"],
  quarry: [-1, "quarryGained"],
} as const;

const MAX_BONUS = 999;

const partySchema = v.pipe(unitsField, v.minLength(1));
/** For the log, `totals` are what the pursuers and the quarry rolled, and `formulas` how. */
const contestEntries = {
  winner: v.picklist(WINNERS),
  totals: v.optional(v.strictTuple([totalSchema, totalSchema])),
  formulas: v.optional(v.strictTuple([textSchema, textSchema])),
};
/** Without a `total` from the game system's own dice, it is a d20 and the `bonus`. */
const rollEntries = {
  total: v.optional(totalSchema),
  formula: v.optional(textSchema),
  bonus: v.optional(wholeNumber(-MAX_BONUS, MAX_BONUS), 0),
};

export const canRun = (unit: GridlessUnit): boolean =>
  isActive(unit) && !unit.immobile && !unit.object && unit.at !== null && unit.at !== AWAY;

export function winnerOf(pursuers: number, quarry: number): Winner {
  if (pursuers === quarry) return "tie";
  return pursuers > quarry ? "pursuers" : "quarry";
}

/** The fields of a chase that its events carry. */
const standingOf = ({ pursuers, quarry, lead }: Chase): Chase => ({ pursuers, quarry, lead });

function whyNotRunning(unit: GridlessUnit): Problem {
  if (!isPresent(unit) || unit.at === null) return { code: "unitGone", unit: unit.id };
  if (unit.object) return { code: "onlyAnObject", unit: unit.id };
  if (unit.at === AWAY) return { code: "unitAway", unit: unit.id };
  return (isActive(unit) && movingObjection(unit)) || { code: "downInChase", unit: unit.id };
}

function endChase(draft: Draft<GridlessBattle>, chase: Chase): void {
  draft.emit({ type: "chaseEnded", ...standingOf(chase) });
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

/** A catch ends at arm's reach, so it ends on the ground unless everyone in it is aloft. */
function catchUp(draft: Draft<GridlessBattle>, ids: readonly string[], quarry: string): void {
  const units = [quarry, ...ids].map((id) => draft.unit(id));
  const flyers = units.filter(({ aloft }) => aloft);
  if (flyers.length < units.length) changeHeight(draft, lift, idsOf(flyers), false);
  gatherAround(draft, ids, quarry);
}

function holdContest(draft: Draft<GridlessBattle>, chase: Chase, winner: Winner): void {
  const [gain, type] = OUTCOMES[winner];
  const lead = chase.lead + gain;
  // A rider whose mount is in its party goes at the mount's speed.
  const runnersOf = (party: readonly string[]): GridlessUnit[] =>
    party.map((id) => draft.unit(id)).filter(({ carrier }) => carrier === undefined || !party.includes(carrier));
  const quarry = runnersOf(chase.quarry);
  const slowest = quarry.reduce((slowest, unit) => (unit.speed < slowest.speed ? unit : slowest));
  const faster = idsOf(runnersOf(chase.pursuers).filter(({ speed }) => speed > slowest.speed));

  draft.set({ chase: null });
  if (winner === "pursuers" && faster.length > 0) {
    draft.emit({ type: "ranDown", units: faster, target: slowest.id });
    catchUp(draft, faster, slowest.id);
  } else if (lead === DECISIVE_LEAD) {
    const [first = slowest, ...others] = quarry;
    draft.emit({ type: "caught", units: chase.quarry, pursuers: chase.pursuers });
    catchUp(draft, [...idsOf(others), ...chase.pursuers], first.id);
  } else if (lead === -DECISIVE_LEAD) {
    shift(draft, chase.quarry, AWAY);
    draft.emit({ type: "escaped", units: chase.quarry, pursuers: chase.pursuers });
  } else {
    draft.set({ chase: { ...standingOf(chase), lead, contestedIn: draft.battle.round } });
    draft.emit({ type, ...standingOf(chase), lead });
  }
}

function decideContest(draft: Draft<GridlessBattle>, chase: Chase, contest: Fields<typeof contestEntries>): void {
  const { winner, totals, formulas } = contest;
  if (totals) {
    const rolls = { pursuersTotal: totals[0], quarryTotal: totals[1], ...(formulas && { formulas }) };
    draft.emit({ type: "contestRolled", ...standingOf(chase), ...rolls });
  }
  holdContest(draft, chase, winner);
}

/** The contest is decided as soon as both parties have rolled. */
function enterRoll(draft: Draft<GridlessBattle>, chase: Chase, party: Party, total: number): void {
  const { rolled } = chase;
  if (!rolled || rolled.party === party) return draft.set({ chase: { ...chase, rolled: { party, total } } });
  const totals: [number, number] = party === "pursuers" ? [total, rolled.total] : [rolled.total, total];
  decideContest(draft, chase, { winner: winnerOf(...totals), totals });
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

  /** What a player asks for: a chase by the hostiles in sight, or a place in one that her friends are fleeing. */
  runForIt: unitCommand(GM_ONLY, { away: v.optional(v.boolean()) }, (battle, unit, { away }) => {
    if (isSeating(battle)) return refuse({ code: "stillSeating" });
    if (!canRun(unit)) return refuse(whyNotRunning(unit));
    const { chase } = battle;
    const pursues = (other: GridlessUnit): boolean =>
      threatens(other, unit) && canRun(other) && rangeOf(battle, unit, other) !== "away";
    const isFriend = (id: string): boolean => findUnit(battle, id)?.side === unit.side;
    const joined = chase?.quarry.every(isFriend) && !chase.pursuers.includes(unit.id) ? chase : undefined;
    const pursuers = [...new Set([...(joined?.pursuers ?? []), ...idsOf(battle.units.filter(pursues))])];
    const quarry = [...new Set([...(joined?.quarry ?? []), unit.id])];
    const isChased = !away && pursuers.length > 0;
    return {
      objection: isChased && chase && !joined ? { code: "chaseUnderWay" } : undefined,
      apply(draft) {
        if (isChased) draft.set({ chase: { lead: 0, ...joined, pursuers, quarry } });
        else shift(draft, [unit.id], AWAY);
        draft.emit(isChased ? { type: "chaseStarted", pursuers, quarry } : { type: "ranAway", unit: unit.id });
      },
    };
  }),

  contest: battleCommand(GM_ONLY, contestEntries, ({ chase }, contest) => {
    if (!chase) return refuse({ code: "noChase" });
    return { apply: (draft) => decideContest(draft, chase, contest) };
  }),

  /** One unit rolls for its whole party, once a round. The GM's `contest` can be held at any time. */
  rollForChase: unitCommand(OWNER, rollEntries, ({ chase, round }, { id }, { total, formula, bonus }) => {
    const party = chase && PARTIES.find((each) => chase[each].includes(id));
    if (!party) return refuse({ code: "notInChase", unit: id });
    return {
      objection: [
        chase.contestedIn === round ? { code: "contestHeld" } : undefined,
        chase.rolled?.party === party ? { code: "partyHasRolled" } : undefined,
      ],
      dice: total === undefined ? 1 : 0,
      apply(draft, [die = 0]) {
        const d20 = bonus ? `1d20 ${bonus < 0 ? "-" : "+"} ${Math.abs(bonus)}` : "1d20";
        const roll =
          total === undefined ? { total: die + bonus, formula: d20 } : { total, ...(formula && { formula }) };
        draft.emit({ type: "rolledForChase", unit: id, ...standingOf(chase), ...roll });
        enterRoll(draft, chase, party, roll.total);
      },
    };
  }),

  endChase: battleCommand(GM_ONLY, {}, ({ chase }) =>
    chase ? { apply: (draft) => endChase(draft, chase) } : refuse({ code: "noChase" }),
  ),
} satisfies CommandRules<GridlessBattle>;
