import * as v from "valibot";
import { findUnit } from "../../engine/battle";
import { pay } from "../../engine/budget";
import { deedCommand, type CommandRules } from "../../engine/command";
import { memoize } from "../../engine/memoize";
import type { Objections } from "../../engine/objections";
import type { Problem } from "../../engine/problems";
import { invalid, refuse, type Refusal } from "../../engine/result";
import type { Plan } from "../../engine/rule-set";
import { marked, targetField } from "../../engine/vocabulary";
import { AWAY } from "./board";
import { isEngaged, placesHeldAgainst } from "./engagement";
import { arrive, provokedBy } from "./parting";
import { isTight, placesOf, unknownPlace } from "./places";
import { shift } from "./position";
import { areClose } from "./range";
import { directRoute, exposedPlaces, legsOf, movesFor, RouteSearch, type Route } from "./routes";
import { gridlessMove, placeSchema, type GridlessBattle, type SeatedUnit } from "./state";

const walksOf = memoize(
  (battle: GridlessBattle, unit: SeatedUnit) =>
    new RouteSearch(placesOf(battle.board), unit.at, {
      by: "feet",
      speed: unit.speed,
      held: placesHeldAgainst(battle, unit),
    }),
);

function routeTo(battle: GridlessBattle, unit: SeatedUnit, to: string): Route | undefined {
  if (to === unit.at) return to === AWAY ? undefined : directRoute(to, 1);
  return walksOf(battle, unit).to(to);
}

/** Whether a step within its place would take a unit out of anybody's arm's reach, as far as it can see. */
export function canStepAside(battle: GridlessBattle, unit: SeatedUnit): boolean {
  const isCompany = (other: GridlessBattle["units"][number]): boolean =>
    other.id !== unit.id && !other.hidden && areClose(battle, unit, other);
  return !isTight(battle.board, unit.at) && battle.units.some(isCompany);
}

/** A move that the GM allows where no route leads costs one Move. */
function planMove(battle: GridlessBattle, unit: SeatedUnit, to: string, closeTo: string | null): Plan<GridlessBattle> {
  const found = routeTo(battle, unit, to);
  const route = found ?? directRoute(to, 1);
  const { steps, barriers } = route;
  const moves = movesFor(route, unit.speed);
  const { budget, objection } = pay(unit, moves, barriers);
  const exposedIn = exposedPlaces(route);
  const provokes = provokedBy(battle, unit, exposedIn);
  const unreachable: Problem = unit.at === AWAY ? { code: "unitAway", unit: unit.id } : { code: "noWayThere", to };
  return {
    objection: [found ? undefined : unreachable, objection],
    details: { steps, moves, barriers, actions: unit.budget.actions - budget.actions, provokes },
    apply(draft) {
      const move = { unit: unit.id, to, closeTo };
      draft.update(unit.id, { budget });
      if (provokes.length === 0) return arrive(draft, move);
      const legs = legsOf(route).map(({ to, barrier = false, exposes = false }) => ({ to, barrier, exposes }));
      gridlessMove.set(draft, { ...move, legs, exposedIn, answered: [], attacked: false });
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
  const plan = planMove(battle, unit, target.at, id);
  return isUnseen ? { ...plan, objection: unseen } : plan;
}

function stepObjection(battle: GridlessBattle, unit: SeatedUnit, to: string): Problem | undefined {
  if (to === unit.at) return undefined;
  const exits = placesOf(battle.board).get(unit.at)?.feet ?? [];
  const ways = exits.filter((edge) => edge.to === to && edge.steps === 1);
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

const destination = marked("place", placeSchema);

export const moveCommands = {
  move: deedCommand(
    { to: v.optional(destination), closeTo: v.optional(targetField) },
    (battle, unit, { to, closeTo }) => {
      if (to === undefined && closeTo !== undefined) return planClosing(battle, unit, closeTo);
      if (to === undefined || closeTo !== undefined) return invalid("toOrCloseTo");
      if (to === unit.at && !canStepAside(battle, unit)) return refuse({ code: "alreadyThere", unit: unit.id });
      return unknownPlace(battle.board, to) ?? planMove(battle, unit, to, null);
    },
  ),

  disengage: deedCommand(
    { to: destination },
    (battle, unit, { to }) =>
      unknownPlace(battle.board, to) ?? {
        objection: [retreatObjection(battle, unit, to), pay(unit, 0, 1).objection],
        apply(draft) {
          // Clearing `attacked` ends the repeated attacks that would otherwise cost nothing.
          draft.update(unit.id, { budget: { ...unit.budget, actions: 0, freeMoves: 0, attacked: false } });
          shift(draft, [unit.id], to);
          draft.emit({ type: "disengaged", unit: unit.id, to });
        },
      },
  ),
} satisfies CommandRules<GridlessBattle>;
