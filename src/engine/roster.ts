import * as v from "valibot";
import { idsOf, isPresent, type Battle, type Unit } from "./battle";
import type { Draft } from "./draft";
import { invalid, parse, type Result } from "./result";
import type { RuleSet } from "./rule-set";
import { initiativeSchema, listOf, MAX_UNITS } from "./schemas";
import { turnOrderOf } from "./turn-orders";

const rolledSchema = listOf(v.nullable(v.object({ initiative: initiativeSchema })));

const rank = (unit: Unit): number => unit.initiative ?? -Number.MAX_VALUE;

/** Merges without sorting those already there, since a host's tracker may have ordered them in its own way. */
function mergeByInitiative(veterans: readonly Unit[], newcomers: readonly Unit[]): Unit[] {
  const queue = [...newcomers].sort((a, b) => rank(b) - rank(a));
  const merged: Unit[] = [];
  for (const veteran of veterans) {
    while (queue[0] && rank(queue[0]) > rank(veteran)) merged.push(...queue.splice(0, 1));
    merged.push(veteran);
  }
  return [...merged, ...queue];
}

/** The battle's units with the recruits sorted in. With `returning`, a recruit may take the id of a unit that is gone. */
export function admit(
  battle: Battle,
  rules: RuleSet,
  recruits: unknown,
  returning: boolean = false,
): Result<{ units: Unit[]; joined: string[] }> {
  const enlisted = rules.enlist(battle, recruits);
  if (!enlisted.ok) return enlisted;
  const rollers = enlisted.units.map(({ object }, index): unknown =>
    object ? null : Reflect.get(Object(recruits), index),
  );
  const rolled = turnOrderOf(battle).needsInitiative ? parse(rolledSchema, rollers, "units") : undefined;
  if (rolled && !rolled.ok) return rolled;
  const joined = new Set(idsOf(enlisted.units));
  const veterans = battle.units.filter((unit) => isPresent(unit) || !returning || !joined.has(unit.id));
  const taken = new Set(idsOf(veterans));
  for (const { id } of enlisted.units) {
    if (taken.has(id)) return invalid("duplicateUnit", { id });
    taken.add(id);
  }
  if (taken.size > MAX_UNITS) return invalid("tooManyUnits", { limit: MAX_UNITS });
  return { ok: true, units: mergeByInitiative(veterans, enlisted.units), joined: [...joined] };
}

/**
 * Takes units out of the fight. They stay in `units`, so that the log can name them and the turn can pass on from them.
 */
export function dismiss<B extends Battle>(draft: Draft<B>, rules: RuleSet<B>, ids: readonly string[]): void {
  for (const id of ids) rules.relocate(draft, id, null);
  const common: Draft = draft;
  common.updateEach(ids, () => ({ status: "gone", acting: false, preset: null }));
}
