import { placesHeldAgainst } from "./engagement";
import { placesOf, type Edge } from "./places";
import { RouteSearch, type Traveller } from "./routes";
import type { GridlessBattle, GridlessUnit, SeatedUnit } from "./state";

// How a unit gets about: on foot or on the wing.

export const meansOf = ({ aloft }: GridlessUnit): Traveller["by"] => (aloft ? "wings" : "feet");

function difficultFor({ terrain = [] }: GridlessBattle, { aloft }: GridlessUnit): Set<string> {
  return new Set(aloft ? [] : terrain.filter(({ difficult }) => difficult).map(({ at }) => at));
}

export function routesOf(battle: GridlessBattle, unit: SeatedUnit): RouteSearch {
  return new RouteSearch(placesOf(battle.board), unit.at, {
    by: meansOf(unit),
    speed: unit.speed,
    held: placesHeldAgainst(battle, unit),
    difficult: difficultFor(battle, unit),
  });
}

/** The ways out of its place that take the unit a single step. */
export function singleStepsOf(battle: GridlessBattle, unit: SeatedUnit): Edge[] {
  const exits = placesOf(battle.board).get(unit.at)?.[meansOf(unit)] ?? [];
  const difficult = difficultFor(battle, unit);
  return exits.filter(({ to, steps }) => steps === 1 && !difficult.has(to));
}
