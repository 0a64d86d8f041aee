import { areAtOneHeight } from "../../engine/flight";
import { memoize } from "../../engine/memoize";
import { AWAY } from "./board";
import { isTight, placesOf } from "./places";
import { RouteSearch } from "./routes";
import { RANGES, type GridlessBattle, type GridlessUnit, type Range } from "./state";

/** The fewest steps in each range. */
export const LEAST_STEPS: Readonly<Record<Range, number>> = { close: 0, near: 1, far: 2, veryFar: 12, away: Infinity };

export function rangeOfSteps(steps: number): Range {
  let reached: Range = "close";
  for (const range of RANGES) if (steps >= LEAST_STEPS[range]) reached = range;
  return reached;
}

/** The ranges that the GM has fixed for a unit, by the other unit of each pair. */
export function fixedRangesOf({ fixedRanges }: GridlessBattle, { id }: GridlessUnit): Map<string, Range> {
  const own = fixedRanges.filter(([a, b]) => a === id || b === id);
  return new Map(own.map(([a, b, range]) => [a === id ? b : a, range]));
}

/** The steps between two units, or undefined if finding them needs a route search. */
function evidentSteps(battle: GridlessBattle, a: GridlessUnit, b: GridlessUnit): number | undefined {
  if (a.at === null || b.at === null) return Infinity;
  if (a.id === b.id) return 0;
  const fixed = battle.fixedRanges.find(
    ([one, other]) => (one === a.id && other === b.id) || (one === b.id && other === a.id),
  );
  if (fixed) return LEAST_STEPS[fixed[2]];
  if (a.at === AWAY) return Infinity;
  if (a.at !== b.at) return undefined;
  if (!areAtOneHeight(a, b)) return 1;
  return isTight(battle.board, a.at) || (a.huddle > 0 && a.huddle === b.huddle) ? 0 : 1;
}

const sightLinesOf = memoize(
  ({ board }: GridlessBattle, { at }: GridlessUnit) => new RouteSearch(placesOf(board), at ?? AWAY, { by: "sight" }),
);

export function stepsBetween(battle: GridlessBattle, a: GridlessUnit, b: GridlessUnit): number {
  return evidentSteps(battle, a, b) ?? sightLinesOf(battle, a).to(b.at ?? AWAY)?.steps ?? Infinity;
}

export const rangeOf = (battle: GridlessBattle, a: GridlessUnit, b: GridlessUnit): Range =>
  rangeOfSteps(stepsBetween(battle, a, b));

export function areClose(battle: GridlessBattle, a: GridlessUnit, b: GridlessUnit): boolean {
  const mayBeClose = a.at === b.at || battle.fixedRanges.length > 0;
  return mayBeClose && evidentSteps(battle, a, b) === 0;
}
