import { attackRules, type ReachRule, type TargetedKind } from "../../engine/attacks";
import { areHostile, findUnit, isActive } from "../../engine/battle";
import { areAtOneHeight } from "../../engine/flight";
import { memoize } from "../../engine/memoize";
import { AWAY } from "./board";
import { isTight, placesOf, RouteSearch } from "./places";
import { RANGES, type GridlessBattle, type GridlessUnit, type Range } from "./state";

/** The fewest steps in each range. */
const LEAST_STEPS: Readonly<Record<Range, number>> = { close: 0, near: 1, far: 2, veryFar: 12, away: Infinity };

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

function stepsBetween(battle: GridlessBattle, a: GridlessUnit, b: GridlessUnit): number {
  return evidentSteps(battle, a, b) ?? sightLinesOf(battle, a).to(b.at ?? AWAY)?.steps ?? Infinity;
}

export const rangeOf = (battle: GridlessBattle, a: GridlessUnit, b: GridlessUnit): Range =>
  rangeOfSteps(stepsBetween(battle, a, b));

export function areClose(battle: GridlessBattle, a: GridlessUnit, b: GridlessUnit): boolean {
  const mayBeClose = a.at === b.at || battle.fixedRanges.length > 0;
  return mayBeClose && evidentSteps(battle, a, b) === 0;
}

type TooFar = "needsClose" | "beyondThrowing" | "outOfSight" | "beyondSpell";

/** The longest range of each kind, and the refusal beyond it. */
const REACH: Readonly<Record<TargetedKind, { readonly usual: Range; readonly tooFar: TooFar }>> = {
  melee: { usual: "close", tooFar: "needsClose" },
  touch: { usual: "close", tooFar: "needsClose" },
  thrown: { usual: "far", tooFar: "beyondThrowing" },
  ranged: { usual: "veryFar", tooFar: "outOfSight" },
  spell: { usual: "far", tooFar: "beyondSpell" },
};

const reachByRange: ReachRule<GridlessBattle> = (battle, unit, target, { kind, range: spellRange }) => {
  const steps = stepsBetween(battle, unit, target);
  const range = rangeOfSteps(steps);
  const { usual, tooFar } = REACH[kind];
  const longest = kind === "spell" ? (spellRange ?? usual) : usual;
  const limit = battle.options.maxZones ?? Infinity;
  const details = { range };

  if (range === "away") return { objection: { code: "outOfSight", target: target.id }, details };
  if (LEAST_STEPS[range] > LEAST_STEPS[longest]) return { objection: { code: tooFar, target: target.id }, details };
  if (unit.at !== target.at && steps > limit)
    return { objection: { code: "beyondMaxZones", target: target.id, limit }, details };
  return {
    extreme: (kind === "thrown" || kind === "ranged") && range === longest,
    details: kind === "ranged" && range === "near" ? { range, pointBlank: true } : details,
  };
};

/** Hidden units and objects neither engage nor block anyone. For a hidden unit, either would give it away. */
export const isInPlay = (unit: GridlessUnit): boolean => isActive(unit) && !unit.hidden && !unit.object;

export const threatens = (other: GridlessUnit, unit: GridlessUnit): boolean =>
  areHostile(other, unit) && isInPlay(other) && !other.incapacitated;

/**
 * A key that units share when they are Close: a tight place's id, or a huddle's number. 0 for a unit that stands alone.
 */
export const spotOf = ({ board }: GridlessBattle, { at, huddle }: GridlessUnit): string | number =>
  at !== null && isTight(board, at) ? at : huddle;

/** By spot and then side, so that asking about every unit of a crowd stays linear. */
const crowdsOf = memoize((battle: GridlessBattle) => {
  const crowds = new Map<string | number, Map<string, GridlessUnit[]>>();
  for (const unit of battle.units) {
    const spot = spotOf(battle, unit);
    if (spot === 0 || !isInPlay(unit) || unit.incapacitated) continue;
    const sides = crowds.get(spot) ?? new Map<string, GridlessUnit[]>();
    const side = sides.get(unit.side) ?? [];
    side.push(unit);
    sides.set(unit.side, side);
    crowds.set(spot, sides);
  }
  return crowds;
});

/** The units Engaged with this one, in no order and perhaps repeated. */
export function* foesOf(battle: GridlessBattle, unit: GridlessUnit): Generator<GridlessUnit> {
  if (!isInPlay(unit)) return;
  for (const [side, others] of crowdsOf(battle).get(spotOf(battle, unit)) ?? []) {
    if (side === unit.side) continue;
    for (const other of others) if (areClose(battle, unit, other)) yield other;
  }
  for (const [id, range] of fixedRangesOf(battle, unit)) {
    const other = findUnit(battle, id);
    if (range === "close" && other && threatens(other, unit)) yield other;
  }
}

export const isEngaged = (battle: GridlessBattle, unit: GridlessUnit): boolean => !foesOf(battle, unit).next().done;

/** The places in which a unit can see a hostile that threatens it at its own height. */
export function placesHeldAgainst(battle: GridlessBattle, unit: GridlessUnit): Set<string> {
  const held = new Set<string>();
  for (const other of battle.units)
    if (other.at !== null && threatens(other, unit) && areAtOneHeight(other, unit)) held.add(other.at);
  return held;
}

export const gridlessAttacks = attackRules(reachByRange, ({ at, huddle }) => [
  `place ${at}`,
  ...(huddle > 0 ? [`huddle ${huddle}`] : []),
]);
