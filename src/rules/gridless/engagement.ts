import { areHostile, findUnit, isActive } from "../../engine/battle";
import { areAtOneHeight } from "../../engine/flight";
import { memoize } from "../../engine/memoize";
import { isTight } from "./places";
import { areClose, fixedRangesOf } from "./range";
import type { GridlessBattle, GridlessUnit } from "./state";

/** Hidden units and objects neither engage nor block anyone. For a hidden unit, either would give it away. */
export const isInPlay = (unit: GridlessUnit): boolean => isActive(unit) && !unit.hidden && !unit.object;

export const threatens = (other: GridlessUnit, unit: GridlessUnit): boolean =>
  areHostile(other, unit) && isInPlay(other);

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
    if (spot === 0 || !isInPlay(unit)) continue;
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

/** The places in which a unit can see an active hostile at its own height. */
export function placesHeldAgainst(battle: GridlessBattle, unit: GridlessUnit): Set<string> {
  const held = new Set<string>();
  for (const other of battle.units)
    if (other.at !== null && threatens(other, unit) && areAtOneHeight(other, unit)) held.add(other.at);
  return held;
}
