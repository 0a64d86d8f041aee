import { findUnit, type Battle } from "../engine/battle";
import { checksum } from "../engine/checksum";
import type { BattleEvent } from "../engine/events";
import type { Problem } from "../engine/problems";
import type { Outcome } from "../engine/referee";
import type { Result } from "../engine/result";
import { check, execute } from "../rules";
import { objectionsToAppeal, type Appeal } from "./appeals";
import { victoryIn } from "./victory";

export interface Prospect {
  readonly battle: Battle;
  readonly events: readonly BattleEvent[];
}

/** What allowing a request would do, found by carrying it out on a battle that is then thrown away. */
export interface Forecast {
  readonly objections: readonly Problem[];
  /** With every die at its lowest, and at its highest. They are the same when nothing is rolled. */
  readonly worst: Prospect;
  readonly best: Prospect;
  /** Changes when the forecast does, so that an Allow button can say which one the GM read. */
  readonly stamp: string;
}

const LOWEST_FACE = 1;
const HIGHEST_FACE = 20;

function tryOut(battle: Battle, { command, roll }: Appeal, face: number): Outcome {
  if (roll === "free") return { ok: true, battle, events: [] };
  const forced = { ...command, override: true };
  const verdict = check(battle, forced);
  const outcome = verdict.ok ? execute(battle, forced, new Array<number>(verdict.dice).fill(face)) : verdict;
  if (!outcome.ok) return outcome;
  return { ...outcome, events: [...outcome.events, ...victoryIn(battle, outcome.battle, outcome.events)] };
}

function changedFields(before: object, after: object): unknown[] {
  const old = new Map(Object.entries(before));
  return Object.entries(after)
    .filter(([name, value]) => value !== old.get(name) && JSON.stringify(value) !== JSON.stringify(old.get(name)))
    .map(([name, value]) => [name, old.get(name), value]);
}

/** Lists only what the request changes, so that other units can act without changing the forecast's stamp. */
function differences(before: Battle, { battle: { units, ...fields }, events }: Prospect): unknown[] {
  const changedUnits = units.flatMap((unit) => {
    const changed = changedFields(findUnit(before, unit.id) ?? {}, unit);
    return changed.length > 0 ? [unit.id, changed] : [];
  });
  return [events, changedFields(before, fields), changedUnits];
}

/** A refusal if the request can no longer be carried out at all. */
export function forecastOf(battle: Battle, appeal: Appeal): Result<Forecast> {
  const judged = objectionsToAppeal(battle, appeal);
  if (!judged.ok) return judged;
  const worst = tryOut(battle, appeal, LOWEST_FACE);
  if (!worst.ok) return worst;
  const best = tryOut(battle, appeal, HIGHEST_FACE);
  if (!best.ok) return best;
  const { objections } = judged;
  const stamp = checksum([objections, differences(battle, worst), differences(battle, best)]);
  return { ok: true, objections, worst, best, stamp };
}
