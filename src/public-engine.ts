import * as v from "valibot";
import { migrateBattle } from "./authority/migrations";
import type { Battle } from "./engine/battle";
import { intentEntries } from "./engine/npc-orders";
import { carryOut, judge, summaryOf, type Outcome, type Summary, type Verdict } from "./engine/referee";
import { parse, type Refusal, type Result } from "./engine/result";
import * as rules from "./rules";
import { suggestion, type Choice, type Command } from "./rules";
import * as odds from "./rules/odds";

// Built as dist/engine.js and offered as `api.engine`. Whatever is exported here is promised in every later release.

export { classifyItem } from "./systems";
export { parseRoster } from "./rules/ground/roster";

/** The battles that these functions have returned. Checking one's shape again would cost many times its command. */
const made = new WeakSet<object>();

function keep<Made extends Result<{ battle: Battle }>>(result: Made): Made {
  if (result.ok) made.add(result.battle);
  return result;
}

/** A macro may have edited its battle in place, so this copies the battle and each part of it that a cache remembers. */
function open(input: unknown): Result<{ battle: Battle }> {
  if (typeof input !== "object" || input === null || !made.has(input)) {
    const opened = rules.openBattle(input);
    return opened.ok ? { ok: true, battle: migrateBattle(opened.battle) } : opened;
  }
  const battle = input as Battle & { board?: object };
  return {
    ok: true,
    battle: { ...battle, units: [...battle.units], ...(battle.board && { board: { ...battle.board } }) },
  };
}

export const createBattle = (setup: unknown): Result<{ battle: Battle }> => keep(rules.createBattle(setup));

export function check(battle: unknown, command: unknown): Verdict {
  const opened = open(battle);
  return opened.ok ? judge(rules.rulesOf(opened.battle), opened.battle, command) : opened;
}

export function execute(battle: unknown, command: unknown, faces: unknown = []): Outcome {
  const opened = open(battle);
  return opened.ok ? keep(carryOut(rules.rulesOf(opened.battle), opened.battle, command, faces)) : opened;
}

export function choices(battle: unknown, unitId: string): Choice[] {
  const opened = open(battle);
  return opened.ok ? rules.choices(opened.battle, unitId) : [];
}

export function summarize(battle: unknown): Summary | Refusal {
  const opened = open(battle);
  return opened.ok ? summaryOf(rules.rulesOf(opened.battle), opened.battle) : opened;
}

export function rangeBetween(battle: unknown, a: string, b: string): string | number | null {
  const opened = open(battle);
  return opened.ok ? rules.rangeBetween(opened.battle, a, b) : null;
}

const intentSchema = v.optional(v.object(intentEntries), {});

/** Null also for a battle or options that cannot be read. */
export function suggest(battle: unknown, unitId: string, options?: unknown): Command | null {
  const [opened, intent] = [open(battle), parse(intentSchema, options, "options")];
  return (opened.ok && intent.ok && suggestion(opened.battle, unitId, intent.value)?.command) || null;
}

export function estimateOdds(battle: unknown, options: unknown): Result<odds.Odds> {
  const opened = open(battle);
  return opened.ok ? odds.estimateOdds(opened.battle, options) : opened;
}
