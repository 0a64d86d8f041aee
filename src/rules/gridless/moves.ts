import * as v from "valibot";
import { attackEntries, attackTiming, isAtArmsLength, withDash, type Attack } from "../../engine/attacks";
import { findUnit, idsOf, isActive, isSeating, ridersOf, type Draft } from "../../engine/battle";
import { extraEntries, extraMark, payFromNextTurn, payUnlessExtra } from "../../engine/budget";
import { dismount, finishMove, unaided } from "../../engine/carrying";
import {
  actionCommand,
  ANSWER,
  ATTACK,
  battleCommand,
  GM_ONLY,
  isRefusal,
  isSeated,
  MOVEMENT,
  unitCommand,
  type CommandRules,
} from "../../engine/command";
import { actingObjection, movingObjection } from "../../engine/conditions";
import { areAtOneHeight, changeHeight, flightObjection, heightProblem, sameHeightProblem } from "../../engine/flight";
import { memoize } from "../../engine/memoize";
import {
  firstObjection,
  invalid,
  listObjections,
  refuse,
  type Objections,
  type Problem,
  type Refusal,
} from "../../engine/result";
import type { Plan } from "../../engine/rule-set";
import { placeIdSchema, textSchema } from "../../engine/schemas";
import { hazardDetails, hazardsAhead } from "../../engine/terrain";
import { marked, TARGETED_KINDS, targetField } from "../../engine/vocabulary";
import { AWAY } from "./board";
import { directRoute, exposedPlaces, isTight, legsOf, movesFor, unknownPlace, type Edge, type Route } from "./places";
import { carriage, gatherAround, lift, routesOf, shift, singleStepsOf } from "./position";
import { areClose, gridlessAttacks, isEngaged, isInPlay, placesHeldAgainst, spotOf, threatens } from "./range";
import {
  gridlessMove,
  type GridlessBattle,
  type GridlessMove,
  type GridlessUnit,
  type Leg,
  type SeatedUnit,
} from "./state";

// The attacks that a move draws, and the move that waits for them.

function attackersOf(battle: GridlessBattle, unit: GridlessUnit, exposedIn: readonly string[]): string[] {
  if (isSeating(battle) || !isInPlay(unit)) return [];
  // Most who move stand alone, which needs no search.
  if (exposedIn.length === 0 && battle.fixedRanges.length === 0 && spotOf(battle, unit) === 0) return [];
  const inReach = battle.units.filter(
    (other) => other.at !== null && (areClose(battle, unit, other) || exposedIn.includes(other.at)),
  );
  const able = inReach.filter((other) => threatens(other, unit) && other.budget.owed < battle.options.actions);
  // A prisoner is not left behind, so it gets no parting attack.
  const riders = able.length > 0 ? ridersOf(battle, [unit.id]) : [];
  return idsOf(able).filter((id) => !riders.includes(id));
}

const closeAttackersOf = memoize((battle: GridlessBattle, unit: GridlessUnit) => attackersOf(battle, unit, []));

/** Who may attack a unit that leaves by a route, in initiative order. */
export function provokedBy(
  battle: GridlessBattle,
  unit: GridlessUnit,
  exposedIn: readonly string[],
): readonly string[] {
  return exposedIn.length === 0 ? closeAttackersOf(battle, unit) : attackersOf(battle, unit, exposedIn);
}

export function stillToAnswer(battle: GridlessBattle): readonly string[] {
  const move = gridlessMove.of(battle);
  const mover = move && findUnit(battle, move.unit);
  return mover ? provokedBy(battle, mover, move.exposedIn).filter((id) => !move.answered.includes(id)) : [];
}

type Goal = Pick<GridlessMove, "to" | "closeTo" | "aloft" | "extra" | "strike">;
type Arrival = Goal & Pick<GridlessMove, "unit" | "legs">;

/**
 * The places that a move enters: none for a step aside, and the unit's own for a change of height. An overridden move
 * with no route has no legs, and enters only its goal.
 */
function placesEntered(from: string | null, { to, aloft, legs = [] }: Arrival): string[] {
  if (legs.length > 0) return legs.map((leg) => leg.to);
  return to === from && aloft === undefined ? [] : [to];
}

/**
 * After a hazard the strike is held back, since that damage has yet to land and may fell the mover. One that has waited
 * is judged again, since its target may have left.
 */
function strikeOnArrival(draft: Draft<GridlessBattle>, { unit, closeTo, strike }: Arrival, hasWaited: boolean): void {
  const [mover, target] = [draft.unit(unit), closeTo ?? ""];
  if (!strike || !isSeated(mover)) return;
  const plan = gridlessAttacks.plan(draft.battle, mover, { ...strike, targets: [target] });
  const metHazard = draft.events.some((event) => event.type === "hazard" && event.unit === unit);
  if (isRefusal(plan) || metHazard || (hasWaited && firstObjection([actingObjection(mover), plan.objection])))
    draft.emit({ type: "strikeHeld", unit });
  else plan.apply(draft, []);
}

function arrive(draft: Draft<GridlessBattle>, move: Arrival): void {
  const { unit, to, closeTo, aloft } = move;
  const target = closeTo === null ? undefined : findUnit(draft.battle, closeTo);
  const entered = placesEntered(draft.unit(unit).at, move);
  const mark = extraMark(draft.battle, move);
  const hasWaited = gridlessMove.of(draft.battle) !== null;
  gridlessMove.set(draft, null);
  dismount(draft, carriage, unit, aloft !== undefined);
  if (aloft !== undefined) {
    changeHeight(draft, lift, [unit], aloft, mark);
  } else if (target?.at === to && areAtOneHeight(target, draft.unit(unit))) {
    gatherAround(draft, [unit], target.id);
    draft.emit({ type: "closedWith", unit, target: target.id, to, ...mark });
  } else {
    shift(draft, [unit], to);
    draft.emit({ type: "moved", unit, to, ...mark });
  }
  finishMove(draft, carriage, unit, entered);
  strikeOnArrival(draft, move, hasWaited);
}

export function settlePendingMove(draft: Draft<GridlessBattle>): void {
  const move = gridlessMove.of(draft.battle);
  if (!move) return;
  if (!isActive(draft.unit(move.unit))) gridlessMove.lapse(draft);
  else if (!move.attacked && stillToAnswer(draft.battle).length === 0) arrive(draft, move);
}

const reactEntries = { take: v.boolean(), kind: v.optional(v.picklist(TARGETED_KINDS)), item: v.optional(textSchema) };

export const partingCommands = {
  react: unitCommand({ ...ANSWER, ...ATTACK }, reactEntries, (battle, unit, { take, kind, item }) => {
    const move = gridlessMove.of(battle);
    const turn = stillToAnswer(battle).indexOf(unit.id);
    if (!move || turn < 0) return refuse({ code: "noPartingAttack", unit: unit.id });
    return {
      objection: turn > 0 ? { code: "othersAnswerFirst", unit: unit.id } : undefined,
      apply(draft) {
        const parties = { unit: unit.id, target: move.unit };
        const unrolled = [...(move.unrolled ?? []), ...(take && !item ? [unit.id] : [])];
        gridlessMove.answer(draft, take ? { ...move, attacked: true, unrolled } : move, [unit.id]);
        if (!take) return draft.emit({ type: "letGo", ...parties });
        draft.update(unit.id, { budget: payFromNextTurn(battle.options, unit).budget });
        draft.emit({ type: "partingAttack", ...parties, ...(kind && { kind }), ...(item && { item }) });
      },
    };
  }),

  resume: unitCommand({ ...ANSWER, ...MOVEMENT, awaitsDamage: true }, {}, (battle, unit) => {
    const move = gridlessMove.of(battle);
    if (move?.unit !== unit.id) return refuse({ code: "noMoveWaiting", unit: unit.id });
    return {
      objection: stillToAnswer(battle).length > 0 ? { code: "partingAttacksFirst" } : undefined,
      apply: (draft) => arrive(draft, move),
    };
  }),

  /** Declines for everyone who is still to answer. */
  waiveAttacks: battleCommand({ ...GM_ONLY, answersForAll: true }, {}, (battle) => {
    const move = gridlessMove.of(battle);
    const units = stillToAnswer(battle);
    if (!move || units.length === 0) return refuse({ code: "nobodyToAnswer" });
    return {
      apply(draft) {
        gridlessMove.answer(draft, move, units);
        draft.emit({ type: "allLetGo", target: move.unit });
      },
    };
  }),
} satisfies CommandRules<GridlessBattle>;

const walksOf = memoize(routesOf);

function routeTo(battle: GridlessBattle, unit: SeatedUnit, to: string): Route | undefined {
  if (to === unit.at) return to === AWAY ? undefined : directRoute(to, 1);
  return walksOf(battle, unaided(unit)).to(to);
}

/** Whether the unit is Close to a visible unit that it could step away from without leaving its place. */
export function canStepAside(battle: GridlessBattle, unit: SeatedUnit): boolean {
  const isCompany = (other: GridlessUnit): boolean =>
    other.id !== unit.id && other.carrier !== unit.id && !other.hidden && areClose(battle, unit, other);
  return !isTight(battle.board, unit.at) && battle.units.some(isCompany);
}

const legOf = ({ to, barrier = false, exposes = false }: Edge): Leg => ({ to, barrier, exposes });

/** `budget` is what the move leaves its unit. */
type MovePlan = Plan<GridlessBattle> & Pick<GridlessUnit, "budget">;

/** A move that the GM allows where no route leads costs one Move. */
function planMove(battle: GridlessBattle, unit: SeatedUnit, goal: Goal): MovePlan {
  const { to, aloft } = goal;
  const found = aloft === undefined ? routeTo(battle, unit, to) : directRoute(to, 1);
  const route = found ?? directRoute(to, 1);
  const { steps, barriers } = route;
  const moves = movesFor(route, unit.speed);
  const mark = extraMark(battle, goal);
  const { budget, objection } = payUnlessExtra(unit, mark, moves, barriers);
  const exposedIn = exposedPlaces(route);
  const provokes = provokedBy(battle, unit, exposedIn);
  const unreachable: Problem = unit.at === AWAY ? { code: "unitAway", unit: unit.id } : { code: "noWayThere", to };
  const arrival = (): Arrival => ({ unit: unit.id, ...goal, legs: legsOf(route).map(legOf) });
  const hazards =
    battle.terrain &&
    hazardsAhead(battle, { ...unit, aloft: aloft ?? unaided(unit).aloft }, placesEntered(unit.at, arrival()));
  const actions = unit.budget.actions - budget.actions;
  return {
    budget,
    objection: [aloft === undefined ? movingObjection(unit) : undefined, found ? undefined : unreachable, objection],
    details: { steps, moves, barriers, actions, provokes, ...hazardDetails(hazards ?? []), ...mark },
    apply(draft) {
      const move = arrival();
      draft.update(unit.id, { budget });
      if (provokes.length === 0) return arrive(draft, move);
      gridlessMove.set(draft, { ...move, exposedIn, answered: [], attacked: false });
      const type = exposedIn.length > 0 && !isEngaged(battle, unit) ? "exposed" : "turnedTail";
      draft.emit({ type, unit: unit.id, to, ...mark });
    },
  };
}

function planClosing(
  battle: GridlessBattle,
  unit: SeatedUnit,
  id: string,
  more: Pick<Goal, "extra" | "strike">,
): MovePlan | Refusal {
  const target = findUnit(battle, id);
  if (!target) return invalid("unknownUnit", { id });
  const unseen: Problem = { code: "noSuchTarget" };
  const isUnseen = target.hidden && id !== unit.id;
  if (target.at === null) return refuse(unseen);
  if (areClose(battle, unit, target)) return refuse(isUnseen ? unseen : { code: "alreadyClose", target: id });
  const plan = planMove(battle, unit, { to: target.at, closeTo: id, ...more });
  if (isUnseen) return { ...plan, objection: unseen };
  if (areAtOneHeight(unaided(unit), target)) return plan;
  return { ...plan, objection: [movingObjection(unit), heightProblem(target, unit.flies), plan.objection] };
}

/** The objections that closing does away with. */
const DISTANCES: readonly Problem["code"][] = ["needsClose", "outOfSight"];

/** An attack at arm's length on one unit that is not Close yet is a move and an attack. Any other is made as it is. */
function planClosingStrike(battle: GridlessBattle, unit: SeatedUnit, attack: Attack): Plan<GridlessBattle> | Refusal {
  const { targets, ...strike } = attack;
  const [target, other] = targets;
  const blow = gridlessAttacks.plan(battle, unit, attack);
  if (isRefusal(blow) || !target || other || attack.reaction || !isAtArmsLength(attack.kind)) return blow;
  const move = planClosing(battle, unit, target, { strike });
  if (isRefusal(move)) return blow;
  const remaining = listObjections(blow.objection).filter(({ code }) => !DISTANCES.includes(code));
  return {
    ...move,
    objection: [remaining, move.objection, withDash(battle, { ...unit, budget: move.budget }, attack).objection],
    details: { ...blow.details, inReach: true, range: "close", ...move.details },
  };
}

function stepObjection(battle: GridlessBattle, unit: SeatedUnit, to: string): Problem | undefined {
  if (to === unit.at) return undefined;
  const ways = singleStepsOf(battle, unaided(unit)).filter((edge) => edge.to === to);
  if (ways.length === 0) return { code: "disengageOneStep" };
  return ways.every(({ barrier }) => barrier) ? { code: "disengageOverBarrier" } : undefined;
}

/** Disengaging is one step out of a melee: over no barrier, and into no other melee. */
function retreatObjection(battle: GridlessBattle, unit: SeatedUnit, to: string): Objections {
  const isHeld = isTight(battle.board, to) && placesHeldAgainst(battle, unaided(unit)).has(to);
  return [
    actingObjection(unit),
    movingObjection(unit),
    isEngaged(battle, unit) ? undefined : { code: "notEngaged", unit: unit.id },
    stepObjection(battle, unit, to),
    isHeld ? { code: "disengageIntoMelee" } : undefined,
  ];
}

const destination = marked("place", placeIdSchema);
const flag = v.optional(v.boolean());
/** `toStrike` says that an attack on `closeTo` is to follow, once the game system has rolled it, in the same undo step. */
const moveEntries = { to: v.optional(destination), closeTo: v.optional(targetField), toStrike: flag, ...extraEntries };
const closingEntries = { ...attackEntries, closing: flag };

export const moveCommands = {
  attack: actionCommand<GridlessBattle, typeof closingEntries>(
    ATTACK,
    closingEntries,
    (battle, unit, { closing, ...attack }) =>
      (closing ? planClosingStrike : gridlessAttacks.plan)(battle, unit, attack),
    attackTiming,
  ),

  move: actionCommand(MOVEMENT, moveEntries, (battle, unit, { to, closeTo, extra }) => {
    const mark = extraMark(battle, { extra });
    if (to === undefined && closeTo !== undefined) return planClosing(battle, unit, closeTo, mark);
    if (to === undefined || closeTo !== undefined) return invalid("toOrCloseTo");
    if (to === unit.at && !canStepAside(battle, unit)) return refuse({ code: "alreadyThere", unit: unit.id });
    return unknownPlace(battle.board, to) ?? planMove(battle, unit, { to, closeTo: null, ...mark });
  }),

  setAloft: actionCommand(MOVEMENT, { aloft: v.boolean(), ...extraEntries }, (battle, unit, { aloft, extra }) => {
    const needless = sameHeightProblem(unit, aloft);
    if (needless) return refuse(needless);
    const plan = planMove(battle, unit, { to: unit.at, closeTo: null, aloft, ...extraMark(battle, { extra }) });
    return { ...plan, objection: [flightObjection(unit, aloft), plan.objection] };
  }),

  disengage: actionCommand(MOVEMENT, { to: destination, ...extraEntries }, (battle, unit, { to, extra }) => {
    const mark = extraMark(battle, { extra });
    const entered = to === unit.at ? [] : [to];
    return (
      unknownPlace(battle.board, to) ?? {
        details: { ...hazardDetails(hazardsAhead(battle, unaided(unit), entered)), ...mark },
        objection: [retreatObjection(battle, unit, to), payUnlessExtra(unit, mark, 0, 1).objection],
        apply(draft) {
          // Clearing `attacked` ends the repeated attacks that would otherwise cost nothing.
          if (!mark.extra)
            draft.update(unit.id, { budget: { ...unit.budget, actions: 0, freeMoves: 0, attacked: false } });
          dismount(draft, carriage, unit.id);
          shift(draft, [unit.id], to);
          draft.emit({ type: "disengaged", unit: unit.id, to, ...mark });
          finishMove(draft, carriage, unit.id, entered);
        },
      }
    );
  }),
} satisfies CommandRules<GridlessBattle>;
