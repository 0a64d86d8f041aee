import * as v from "valibot";
import { findUnit, idsOf, isSeating, ridersOf, takesTurns, type Battle } from "../engine/battle";
import { receivedSchema, type CommandIn, type ReceivedCommand } from "../engine/command";
import { turnOffers } from "../engine/common-commands";
import { npcOrderSchema, type Intent } from "../engine/npc-orders";
import { begin, carryOut, judge, type Outcome, type Verdict } from "../engine/referee";
import { invalid, parse, type Result } from "../engine/result";
import type { CommandTraits, RuleSet } from "../engine/rule-set";
import { idSchema, idsSchema, listOf, wholeNumber } from "../engine/schemas";
import { awaitedUnits } from "../engine/turns";
import type { Exclusive } from "../engine/vocabulary";
import { gridlessRules } from "./gridless";
import type { GridlessCommand } from "./gridless/commands";
import type { GridlessBattle } from "./gridless/state";
import { groundRules } from "./ground";
import type { GroundCommand } from "./ground/commands";
import type { GroundBattle } from "./ground/state";
import { linesRules } from "./lines";
import type { LinesCommand } from "./lines/commands";

/**
 * Marks a request for a roll of the game system's, which is carried out only once its player has rolled. A `free` one,
 * such as a spell's second ray, is judged by reach alone and spends nothing.
 */
export const rollSchema = v.picklist(["charged", "free"]);

/** Commands that authority carries out itself. The engine does not know them. */
export const tableCommands = {
  undo: v.object({}),
  redo: v.object({}),
  appeal: v.object({ command: receivedSchema, roll: v.optional(rollSchema) }),
  /** `seen` is the stamp of the forecast that the GM was shown. `away` lets a unit that runs for it go unchased. */
  answerAppeal: v.object({
    appeal: v.string(),
    allow: v.boolean(),
    seen: v.optional(idSchema),
    away: v.optional(v.boolean()),
  }),
  giveOrders: v.object({ orders: v.pipe(listOf(npcOrderSchema), v.minLength(1)) }),
  followOrders: v.object({}),
  /** With no `units`, everyone's. */
  cancelOrders: v.object({ units: v.optional(idsSchema) }),
  /**
   * Hits are identified by their attacks' log entries. With no `apply`, every waiting hit that is not skipped is
   * applied.
   */
  applyHits: v.object({ apply: v.optional(listOf(wholeNumber(0))), skip: v.optional(listOf(wholeNumber(0))) }),
  /** For the present turn or phase. 0 takes the timer away. */
  setTimer: v.object({ minutes: wholeNumber(0, 24 * 60) }),
};

/** Whatever our own code may send. */
export type Command = Exclusive<LinesCommand | GridlessCommand | GroundCommand | CommandIn<typeof tableCommands>>;
export type CommandOf<Type extends Command["type"]> = Extract<Command, { readonly type: Type }>;

/** One of ours, or one from outside that is being passed on. */
export type AnyCommand = Command | ReceivedCommand;

export interface Choice<C extends AnyCommand = Command> {
  readonly command: C;
  readonly verdict: Verdict;
}

export const RULE_SETS: ReadonlyMap<string, RuleSet<Battle, Command>> = new Map<string, RuleSet<Battle, Command>>([
  ["lines", linesRules],
  ["gridless", gridlessRules],
  ["ground", groundRules],
]);

export const isGridless = (battle: Battle): battle is GridlessBattle => battle.rules === "gridless";
export const isGround = (battle: Battle): battle is GroundBattle => battle.rules === "ground";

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
  const judged = (command: Command): Choice => ({ command, verdict: check(battle, command) });
  const isOwnTurn = !isSeating(battle) && !rules.answerers?.(battle).length;
  if (!unit || !(isOwnTurn ? unit.acting : awaitedUnits(battle, rules).includes(unitId))) return undefined;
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
