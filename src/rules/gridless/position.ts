import type { Draft } from "../../engine/battle";
import type { Carriage } from "../../engine/carrying";
import { areAtOneHeight, type Lift } from "../../engine/flight";
import { isTight, placesOf, RouteSearch, type Edge, type Traveller } from "./places";
import { placesHeldAgainst, spotOf } from "./range";
import { gridlessMove, type GridlessBattle, type GridlessUnit, type SeatedUnit } from "./state";

/** Moves units. Each loses its pending move and its fixed ranges, because those depended on where it stood. */
export function shift(
  draft: Draft<GridlessBattle>,
  ids: readonly string[],
  at: string | null,
  huddle: number = 0,
): void {
  const { fixedRanges, lostRanges } = draft.battle;
  gridlessMove.lapse(draft, ids);
  const holds = ([a, b]: readonly [string, string, ...string[]]): boolean => !ids.includes(a) && !ids.includes(b);
  if (!fixedRanges.every(holds)) draft.set({ fixedRanges: fixedRanges.filter(holds) });
  if (lostRanges && !lostRanges.every(holds)) draft.set({ lostRanges: lostRanges.filter(holds) });
  draft.updateEach(ids, ({ lostPlaces }) => ({ at, huddle, ...(lostPlaces && { lostPlaces: undefined }) }));
}

/** Whoever changes height leaves its huddle. */
export const lift: Lift<GridlessBattle> = (draft, ids, aloft) => {
  for (const id of ids) shift(draft, [id], draft.unit(id).at);
  draft.updateEach(ids, () => ({ aloft }));
};

/** Puts units Close to another, and so to all of its huddle. One at another height only comes to its place. */
export function gatherAround(draft: Draft<GridlessBattle>, ids: readonly string[], hostId: string): void {
  const { board, units } = draft.battle;
  const host = draft.unit(hostId);
  let { huddle } = host;
  if (huddle === 0 && host.at !== null && !isTight(board, host.at)) {
    const taken = new Set(units.map((unit) => unit.huddle));
    huddle = 1;
    while (taken.has(huddle)) huddle++;
    draft.update(hostId, { huddle });
  }
  for (const id of ids) shift(draft, [id], host.at, areAtOneHeight(draft.unit(id), host) ? huddle : 0);
}

/** A rider is in its carrier's huddle. */
export const carriage: Carriage<GridlessBattle> = {
  lift,
  canShare: () => true,
  spotOf: (battle, unit) => `${unit.at} ${spotOf(battle, unit) || `alone ${unit.id}`}`,
  bring: (draft, id, carrier) => gatherAround(draft, [id], carrier),
};

// How a unit gets about: on foot or on the wing.

export const meansOf = ({ aloft }: GridlessUnit): Traveller["by"] => (aloft ? "wings" : "feet");

/** The places that are difficult or hazardous for a unit. None is, from the air. */
export function placesWith(trait: "difficult" | "hazard", battle: GridlessBattle, unit: GridlessUnit): Set<string> {
  return new Set(unit.aloft ? [] : battle.terrain?.filter((each) => each[trait]).map(({ at }) => at));
}

export function routesOf(battle: GridlessBattle, unit: SeatedUnit): RouteSearch {
  let held: Set<string> | undefined;
  return new RouteSearch(placesOf(battle.board), unit.at, {
    by: meansOf(unit),
    speed: unit.speed,
    // Only a tight place or an exposing link asks, so most routes need no search of the units.
    held: { has: (place) => (held ??= placesHeldAgainst(battle, unit)).has(place) },
    difficult: placesWith("difficult", battle, unit),
    hazardous: placesWith("hazard", battle, unit),
  });
}

/** The ways out of its place that take the unit a single step. */
export function singleStepsOf(battle: GridlessBattle, unit: SeatedUnit): Edge[] {
  const exits = placesOf(battle.board).get(unit.at)?.[meansOf(unit)] ?? [];
  const difficult = placesWith("difficult", battle, unit);
  return exits.filter(({ to, steps }) => steps === 1 && !difficult.has(to));
}
