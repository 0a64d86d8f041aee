import { memoize, perUnit } from "../../engine/memoize";
import { AWAY } from "./board";
import { isTight, placesOf } from "./places";
import { routesFrom } from "./routes";
import { RANGES, type GridlessBattle, type GridlessUnit, type Range } from "./state";

/** Z1. The fewest steps in each range. */
export const LEAST_STEPS: Readonly<Record<Range, number>> = { close: 0, near: 1, far: 2, veryFar: 12, away: Infinity };

export function rangeOfSteps(steps: number): Range {
  let reached: Range = "close";
  for (const range of RANGES) if (steps >= LEAST_STEPS[range]) reached = range;
  return reached;
}

/** The ranges that the GM has fixed, by either unit of the pair and then the other. */
export const fixedRangesOf = memoize((fixed: GridlessBattle["fixedRanges"]) => {
  const byUnit = new Map<string, Map<string, Range>>();
  const note = (a: string, b: string, range: Range): unknown =>
    byUnit.set(a, (byUnit.get(a) ?? new Map<string, Range>()).set(b, range));
  for (const [a, b, range] of fixed) {
    note(a, b, range);
    note(b, a, range);
  }
  return byUnit;
});

type Measure = (to: GridlessUnit) => number;

/** Counts the steps from one unit to any other. */
export const measureFrom = perUnit(({ board, fixedRanges }: GridlessBattle, a: GridlessUnit): Measure => {
  const from = a.at;
  if (from === null) return () => Infinity;
  const fixed = fixedRangesOf(fixedRanges).get(a.id);
  const tight = isTight(board, from);
  const inSight = routesFrom(placesOf(board), from, "sight");
  return (b) => {
    if (b.at === null) return Infinity;
    if (a.id === b.id) return 0;
    const range = fixed?.get(b.id);
    if (range) return LEAST_STEPS[range];
    if (from === AWAY) return Infinity;
    if (from === b.at) return tight || (a.huddle > 0 && a.huddle === b.huddle) ? 0 : 1;
    return inSight.get(b.at)?.[0]?.steps ?? Infinity;
  };
});

export const stepsBetween = (battle: GridlessBattle, a: GridlessUnit, b: GridlessUnit): number =>
  measureFrom(battle, a)(b);

export const rangeOf = (battle: GridlessBattle, a: GridlessUnit, b: GridlessUnit): Range =>
  rangeOfSteps(stepsBetween(battle, a, b));

export const areClose = (battle: GridlessBattle, a: GridlessUnit, b: GridlessUnit): boolean =>
  stepsBetween(battle, a, b) === 0;
