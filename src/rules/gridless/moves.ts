import * as v from "valibot";
import { findUnit } from "../../engine/battle";
import { pay } from "../../engine/budget";
import { deedCommand, MOVEMENT, type CommandRules } from "../../engine/command";
import { areAtOneHeight, flightObjection, heightProblem, sameHeightProblem } from "../../engine/flight";
import { memoize } from "../../engine/memoize";
import type { Objections } from "../../engine/objections";
import type { Problem } from "../../engine/problems";
import { invalid, refuse, type Refusal } from "../../engine/result";
import type { Plan } from "../../engine/rule-set";
import { placeIdSchema } from "../../engine/schemas";
import { hazardDetails, hazardsAhead, meetHazards } from "../../engine/terrain";
import { marked, targetField } from "../../engine/vocabulary";
import { AWAY } from "./board";
import { isEngaged, placesHeldAgainst } from "./engagement";
import { arrive, placesEntered, provokedBy, type Arrival } from "./parting";
import { isTight, unknownPlace, type Edge } from "./places";
import { shift } from "./position";
import { areClose } from "./range";
import { directRoute, exposedPlaces, legsOf, movesFor, type Route } from "./routes";
import { gridlessMove, type GridlessBattle, type Leg, type SeatedUnit } from "./state";
import { routesOf, singleStepsOf } from "./travel";

const walksOf = memoize(routesOf);

function routeTo(battle: GridlessBattle, unit: SeatedUnit, to: string): Route | undefined {
  if (to === unit.at) return to === AWAY ? undefined : directRoute(to, 1);
  return walksOf(battle, unit).to(to);
}

/** Whether the unit is Close to a visible unit that it could step away from without leaving its place. */
export function canStepAside(battle: GridlessBattle, unit: SeatedUnit): boolean {
  const isCompany = (other: GridlessBattle["units"][number]): boolean =>
    other.id !== unit.id && !other.hidden && areClose(battle, unit, other);
  return !isTight(battle.board, unit.at) && battle.units.some(isCompany);
}

const legOf = ({ to, barrier = false, exposes = false }: Edge): Leg => ({ to, barrier, exposes });

/** A move that the GM allows where no route leads costs one Move. */
function planMove(
  battle: GridlessBattle,
  unit: SeatedUnit,
  goal: Omit<Arrival, "unit" | "legs">,
): Plan<GridlessBattle> {
  const { to, aloft } = goal;
  const found = aloft === undefined ? routeTo(battle, unit, to) : directRoute(to, 1);
  const route = found ?? directRoute(to, 1);
  const { steps, barriers } = route;
  const moves = movesFor(route, unit.speed);
  const { budget, objection } = pay(unit, moves, barriers);
  const exposedIn = exposedPlaces(route);
  const provokes = provokedBy(battle, unit, exposedIn);
  const unreachable: Problem = unit.at === AWAY ? { code: "unitAway", unit: unit.id } : { code: "noWayThere", to };
  const arrival = (): Arrival => ({ unit: unit.id, ...goal, legs: legsOf(route).map(legOf) });
  const hazards =
    battle.terrain && hazardsAhead(battle, { ...unit, aloft: aloft ?? unit.aloft }, placesEntered(unit.at, arrival()));
  const actions = unit.budget.actions - budget.actions;
  return {
    objection: [found ? undefined : unreachable, objection],
    details: { steps, moves, barriers, actions, provokes, ...hazardDetails(hazards ?? []) },
    apply(draft) {
      const move = arrival();
      draft.update(unit.id, { budget });
      if (provokes.length === 0) return arrive(draft, move);
      gridlessMove.set(draft, { ...move, exposedIn, answered: [], attacked: false });
      draft.emit({
        type: exposedIn.length > 0 && !isEngaged(battle, unit) ? "exposed" : "turnedTail",
        unit: unit.id,
        to,
      });
    },
  };
}

function planClosing(battle: GridlessBattle, unit: SeatedUnit, id: string): Plan<GridlessBattle> | Refusal {
  const target = findUnit(battle, id);
  if (!target) return invalid("unknownUnit", { id });
  const unseen: Problem = { code: "noSuchTarget" };
  const isUnseen = target.hidden && id !== unit.id;
  if (target.at === null) return refuse(unseen);
  if (areClose(battle, unit, target)) return refuse(isUnseen ? unseen : { code: "alreadyClose", target: id });
  const plan = planMove(battle, unit, { to: target.at, closeTo: id });
  if (isUnseen) return { ...plan, objection: unseen };
  return areAtOneHeight(unit, target)
    ? plan
    : { ...plan, objection: [heightProblem(target, unit.flies), plan.objection] };
}

function stepObjection(battle: GridlessBattle, unit: SeatedUnit, to: string): Problem | undefined {
  if (to === unit.at) return undefined;
  const ways = singleStepsOf(battle, unit).filter((edge) => edge.to === to);
  if (ways.length === 0) return { code: "disengageOneStep" };
  return ways.every(({ barrier }) => barrier) ? { code: "disengageOverBarrier" } : undefined;
}

/** Disengaging is one step out of a melee: over no barrier, and into no other melee. */
function retreatObjection(battle: GridlessBattle, unit: SeatedUnit, to: string): Objections {
  const isHeld = isTight(battle.board, to) && placesHeldAgainst(battle, unit).has(to);
  return [
    isEngaged(battle, unit) ? undefined : { code: "notEngaged", unit: unit.id },
    stepObjection(battle, unit, to),
    isHeld ? { code: "disengageIntoMelee" } : undefined,
  ];
}

const destination = marked("place", placeIdSchema);

export const moveCommands = {
  move: deedCommand(
    MOVEMENT,
    { to: v.optional(destination), closeTo: v.optional(targetField) },
    (battle, unit, { to, closeTo }) => {
      if (to === undefined && closeTo !== undefined) return planClosing(battle, unit, closeTo);
      if (to === undefined || closeTo !== undefined) return invalid("toOrCloseTo");
      if (to === unit.at && !canStepAside(battle, unit)) return refuse({ code: "alreadyThere", unit: unit.id });
      return unknownPlace(battle.board, to) ?? planMove(battle, unit, { to, closeTo: null });
    },
  ),

  setAloft: deedCommand(MOVEMENT, { aloft: v.boolean() }, (battle, unit, { aloft }) => {
    const needless = sameHeightProblem(unit, aloft);
    if (needless) return refuse(needless);
    const plan = planMove(battle, unit, { to: unit.at, closeTo: null, aloft });
    return { ...plan, objection: [flightObjection(unit, aloft), plan.objection] };
  }),

  disengage: deedCommand(MOVEMENT, { to: destination }, (battle, unit, { to }) => {
    const entered = to === unit.at ? [] : [to];
    return (
      unknownPlace(battle.board, to) ?? {
        details: hazardDetails(hazardsAhead(battle, unit, entered)),
        objection: [retreatObjection(battle, unit, to), pay(unit, 0, 1).objection],
        apply(draft) {
          // Clearing `attacked` ends the repeated attacks that would otherwise cost nothing.
          draft.update(unit.id, { budget: { ...unit.budget, actions: 0, freeMoves: 0, attacked: false } });
          shift(draft, [unit.id], to);
          draft.emit({ type: "disengaged", unit: unit.id, to });
          meetHazards(draft, unit.id, entered);
        },
      }
    );
  }),
} satisfies CommandRules<GridlessBattle>;
