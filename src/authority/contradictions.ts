import { isSeating, takesTurns, type Battle, type Unit } from "../engine/battle";
import { turnOrderOf } from "../engine/turn-orders";
import { actingUnits, isNobodysTurn } from "../engine/turns";
import { rulesOf } from "../rules";
import { keyFor } from "./records";

// Checks for a stored battle whose parts are each valid but contradict one another.

/** Higher than any real fight counts, and low enough that adding to it stays exact. */
const MAX_COUNT = 10_000_000;

function hasAbsurdCount(unit: Unit): boolean {
  const values = Object.values<unknown>({ ...unit, initiative: null });
  values.push(...unit.unused.map(({ lastTurn }) => lastTurn));
  return values.some((value) => typeof value === "number" && value > MAX_COUNT);
}

/** A unit may stand where it could not be placed now, as in a square that has been blocked since. */
function isOffTheBoard(battle: Battle, unit: Unit): boolean {
  const place = unit.at === null ? undefined : rulesOf(battle).locate(battle, unit, unit.at);
  return !!place && !place.ok && place.error.code === "invalid";
}

function hasSoundTurn(battle: Battle): boolean {
  const { current, sidesDone } = battle.turn;
  const acting = actingUnits(battle);
  if (isSeating(battle)) return acting.length === 0;
  if (acting.length === 0) return isNobodysTurn(battle) || !battle.units.some(takesTurns);
  if (battle.turn.paused) return false;
  return turnOrderOf(battle).sharesTurns ? sidesDone.includes(current ?? "") : acting.every(({ id }) => id === current);
}

/** The key of the first part that does not fit. `order` holds the ids under which the units were found. */
export function contradictionIn(battle: Battle, order: readonly string[]): string | undefined {
  const misfit = battle.units.findIndex(
    (unit, index) => unit.id !== order[index] || hasAbsurdCount(unit) || isOffTheBoard(battle, unit),
  );
  if (misfit >= 0) return keyFor("unit", order[misfit] ?? "");
  if (battle.round > MAX_COUNT) return keyFor("field", "round");
  return hasSoundTurn(battle) ? undefined : keyFor("field", "turn");
}
