import * as v from "valibot";
import { findUnit, indexOfUnits, isPresent, isSeating, type Battle } from "../engine/battle";
import type { Command } from "../engine/command";
import { readOffered, readUntrusted } from "../engine/command-reader";
import { begin, carryOut, judge, type Choice, type Outcome, type Verdict } from "../engine/referee";
import { invalid, parse, type Refusal, type Result } from "../engine/result";
import type { RuleSet } from "../engine/rule-set";
import { idSchema } from "../engine/schemas";
import { summaryOf, type Summary } from "../engine/summary";
import { RULE_SETS } from "./rule-sets";

// The engine's functions, bound to the rule set that each battle names. No argument makes them throw.

type Opened = Result<{ battle: Battle; rules: RuleSet }>;

const namedRulesSchema = v.object({ rules: idSchema });

/** Battles already found sound, so that only one from outside pays for being checked. */
const trusted = new WeakMap<object, Opened>();

function ruleSetNamedBy(input: unknown, root: string): Result<{ rules: RuleSet }> {
  const named = parse(namedRulesSchema, input, root);
  if (!named.ok) return named;
  const rules = RULE_SETS.get(named.value.rules);
  return rules ? { ok: true, rules } : invalid("unknownRules", { id: named.value.rules });
}

function isCoherent(battle: Battle): boolean {
  const isSound = ({ status, at, acting }: Battle["units"][number]): boolean =>
    status === "gone" ? at === null && !acting : at !== null || isSeating(battle);
  return indexOfUnits(battle.units).size === battle.units.length && battle.units.every(isSound);
}

function trust(rules: RuleSet, outcome: Outcome): Outcome {
  if (outcome.ok) trusted.set(outcome.battle, { ok: true, battle: outcome.battle, rules });
  return outcome;
}

/** Checks a battle from outside, such as a stored one. */
export function openBattle(input: unknown): Opened {
  if (typeof input !== "object" || input === null) return invalid("badField", { field: "battle" });
  const known = trusted.get(input);
  if (known) return known;
  const named = ruleSetNamedBy(input, "battle");
  if (!named.ok) return named;
  const parsed = parse(named.rules.battleSchema, input, "battle");
  if (!parsed.ok) return parsed;
  if (!isCoherent(parsed.value)) return invalid("badField", { field: "battle.units" });
  const opened: Opened = { ok: true, battle: parsed.value, rules: named.rules };
  trusted.set(input, opened).set(parsed.value, opened);
  return opened;
}

export function rulesOf(battle: Battle): RuleSet {
  const rules = RULE_SETS.get(battle.rules);
  if (!rules) throw new Error(`A battle under the unknown rules ${battle.rules} was let through`);
  return rules;
}

export function createBattle(setup: unknown): Result<{ battle: Battle }> {
  const named = ruleSetNamedBy(setup, "setup");
  if (!named.ok) return named;
  const begun = trust(named.rules, begin(named.rules, setup));
  return begun.ok ? { ok: true, battle: begun.battle } : begun;
}

export function check(battle: unknown, command: unknown): Verdict {
  const opened = openBattle(battle);
  return opened.ok ? judge(opened.rules, opened.battle, command, readUntrusted) : opened;
}

/** What `check` would say of a command that the battle's rule set has offered. */
export const checkOffer = (battle: Battle, offer: Command): Verdict =>
  judge(rulesOf(battle), battle, offer, readOffered);

export function execute(battle: unknown, command: unknown, faces: unknown = []): Outcome {
  const opened = openBattle(battle);
  return opened.ok ? trust(opened.rules, carryOut(opened.rules, opened.battle, command, faces)) : opened;
}

export function choices(input: unknown, unitId: string): Choice[] {
  const opened = openBattle(input);
  const unit = opened.ok ? findUnit(opened.battle, unitId) : undefined;
  if (!opened.ok || !unit || !isPresent(unit)) return [];
  const { battle, rules } = opened;
  return rules.offers(battle, unit).map((command) => ({ command, verdict: checkOffer(battle, command) }));
}

export function summarize(battle: unknown): Summary | Refusal {
  const opened = openBattle(battle);
  return opened.ok ? summaryOf(opened.rules, opened.battle) : opened;
}

/** Null when either unit is unknown, or the rule set cannot measure to a unit without a position. */
export function rangeBetween(input: unknown, a: string, b: string): string | number | null {
  const opened = openBattle(input);
  if (!opened.ok) return null;
  const [from, to] = [findUnit(opened.battle, a), findUnit(opened.battle, b)];
  return from && to ? opened.rules.range(opened.battle, from, to) : null;
}
