import * as v from "valibot";
import { findUnit, idsOf, isSeating, ridersOf, takesTurns, type Battle } from "../engine/battle";
import { turnOffers } from "../engine/common-commands";
import type { Intent } from "../engine/npc-orders";
import { begin, carryOut, judge, type Outcome, type Verdict } from "../engine/referee";
import { invalid, parse, type Result } from "../engine/result";
import type { CommandTraits, RuleSet } from "../engine/rule-set";
import { idSchema } from "../engine/schemas";
import { awaitedUnits } from "../engine/turns";
import { RULE_SETS, type AnyCommand, type Choice, type Command } from "./rule-sets";

// The engine's functions, bound to the rule set that each battle names. They take a battle that has been validated.

const namedRulesSchema = v.object({ rules: idSchema });

function ruleSetNamedBy(input: unknown, root: string): Result<{ rules: RuleSet }> {
  const named = parse(namedRulesSchema, input, root);
  if (!named.ok) return named;
  const rules = RULE_SETS.get(named.value.rules);
  return rules ? { ok: true, rules } : invalid("unknownRules", { id: named.value.rules });
}

function isCoherent(battle: Battle): boolean {
  const onTheirOwn = idsOf(battle.units.filter(({ carrier }) => carrier === undefined));
  // A rider that this does not reach has an unknown carrier, or is in a ring of riders.
  if (onTheirOwn.length + ridersOf(battle, onTheirOwn).length < battle.units.length) return false;
  const isSound = ({ status, at, acting }: Battle["units"][number]): boolean =>
    status === "gone" ? at === null && !acting : at !== null || isSeating(battle);
  return new Set(idsOf(battle.units)).size === battle.units.length && battle.units.every(isSound);
}

/** Checks a battle from outside, such as a stored one, and gives a copy of it. */
export function openBattle(input: unknown): Result<{ battle: Battle }> {
  const named = ruleSetNamedBy(input, "battle");
  if (!named.ok) return named;
  const parsed = parse(named.rules.battleSchema, input, "battle");
  if (!parsed.ok) return parsed;
  return isCoherent(parsed.value) ? { ok: true, battle: parsed.value } : invalid("badField", { field: "battle.units" });
}

export function rulesOf(battle: Battle): RuleSet<Battle, Command> {
  const rules = RULE_SETS.get(battle.rules);
  if (!rules) throw new Error(`A battle under the unknown rules ${battle.rules} was let through`);
  return rules;
}

/** Empty for a command that the battle's rules do not have. */
export const traitsOf = (battle: Battle, { type }: { readonly type: string }): Partial<CommandTraits> =>
  rulesOf(battle).commands.get(type) ?? {};

export function createBattle(setup: unknown): Result<{ battle: Battle }> {
  const named = ruleSetNamedBy(setup, "setup");
  if (!named.ok) return named;
  const begun = begin(named.rules, setup);
  return begun.ok ? { ok: true, battle: begun.battle } : begun;
}

export type Judge = (battle: Battle, command: AnyCommand) => Verdict;

export const check: Judge = (battle, command) => judge(rulesOf(battle), battle, command);

/** What `check` would say of an attack if it were the unit's turn, it could pay, and no answer were awaited. */
export const checkReach: Judge = (battle, attack) => judge(rulesOf(battle), battle, attack, rulesOf(battle).reachQuery);

export function execute(battle: Battle, command: AnyCommand, faces: readonly number[] = []): Outcome {
  return carryOut(rulesOf(battle), battle, command, faces);
}

export function choices(battle: Battle, unitId: string): Choice[] {
  const unit = findUnit(battle, unitId);
  const offers: Command[] =
    unit && takesTurns(unit) ? [...rulesOf(battle).offers(battle, unit), ...turnOffers(battle, unit)] : [];
  return offers.map((command) => ({ command, verdict: check(battle, command) }));
}

/** Null when either unit is unknown, or the rule set cannot measure to a unit without a position. */
export function rangeBetween(battle: Battle, a: string, b: string): string | number | null {
  const [from, to] = [findUnit(battle, a), findUnit(battle, b)];
  return from && to ? rulesOf(battle).range(battle, from, to) : null;
}

/** The next automatic command of an awaited unit, with its verdict. If no tactic is legal, the unit ends its turn. */
export function suggestion(battle: Battle, unitId: string, intent: Intent): Choice | undefined {
  const rules = rulesOf(battle);
  const unit = findUnit(battle, unitId);
  if (!unit || !awaitedUnits(battle, rules).includes(unitId)) return undefined;
  const judged = (command: Command): Choice => ({ command, verdict: check(battle, command) });
  const isOwnTurn = !isSeating(battle) && !rules.answerers?.(battle).length;
  // A rider stays on its mount, and an immobile unit does not even land.
  const staysPut = isOwnTurn && (unit.immobile || unit.carrier !== undefined);
  for (const command of isOwnTurn && unit.incapacitated ? [] : rules.tactics(battle, unit, intent, rules)) {
    if (staysPut && traitsOf(battle, command).movement) continue;
    const choice = judged(command);
    if (choice.verdict.ok) return choice;
  }
  const ending = judged({ type: "endTurn", unit: unitId });
  return ending.verdict.ok ? ending : choices(battle, unitId).find(({ verdict }) => verdict.ok);
}
