import * as v from "valibot";
import { isPresent, isSeating, type Battle, type Unit } from "../engine/battle";
import { actingUnits, actsBySides } from "../engine/turns";
import { rulesOf } from "../rules";
import { soundSteps } from "./history";
import type { Ledger } from "./ledger";
import { keyFor, readOr } from "./records";

// What a file can get wrong although each of its records has the right form.

function hasSoundTurn(battle: Battle): boolean {
  const acting = actingUnits(battle);
  if (isSeating(battle)) return acting.length === 0;
  if (acting.length === 0) return !battle.units.some(isPresent);
  return acting.every(({ id, side }) => (actsBySides(battle) ? side : id) === battle.turn.current);
}

/** A unit may stand where it could not be placed now, as in a square that has been blocked since. */
function isOffTheBoard(battle: Battle, unit: Unit): boolean {
  const place = unit.at === null ? undefined : rulesOf(battle).locate(battle, unit, unit.at);
  return !!place && !place.ok && place.error.code === "invalid";
}

const numberedSchema = v.object({ number: v.number() });

/** The log's records, oldest first, each with the number that its entry must have. */
export function logSlots({ head: { logged, limits } }: Ledger): { key: string; number: number }[] {
  const length = Math.min(logged, limits.log);
  const numbers = Array.from({ length }, (_, index) => logged - length + index);
  return numbers.map((number) => ({ key: `log_${number % limits.log}`, number }));
}

/** An entry that cannot be read at all is only passed over. */
export function misplacedEntries(ledger: Ledger): string[] {
  return logSlots(ledger)
    .filter(({ key, number }) => readOr(numberedSchema, ledger.records, key, { number }).number !== number)
    .map(({ key }) => key);
}

/** The first record that does not fit the others. */
export function contradictionIn(ledger: Ledger): string | undefined {
  const { battle } = ledger;
  if (!hasSoundTurn(battle)) return keyFor("field", "turn");
  const stray = battle.units.find((unit) => isOffTheBoard(battle, unit));
  return stray ? keyFor("unit", stray.id) : (misplacedEntries(ledger)[0] ?? soundSteps(ledger).misfit);
}
