import * as v from "valibot";
import { changedUnits, Draft, findUnit, isPresent, isSeating, type Battle, type Unit } from "./battle";
import { isRefusal } from "./command";
import { storedConditions } from "./conditions";
import { memoize } from "./memoize";
import { withoutUnits } from "./npc-orders";
import { firstObjection, invalid, listObjections, parse, refuse, type Problem, type Result } from "./result";
import { admit } from "./roster";
import type { CommandRule, Plan, RuleSet } from "./rule-set";
import { idSchema, listOf, wholeNumber } from "./schemas";
import { advanceSeating, awaitedUnits, noteUsedTurns, passTurn } from "./turns";
import type { BattleEvent } from "./vocabulary";

/**
 * Removes finished NPC orders. An order lasts for one seat or one turn, whoever plays it. A standing order lasts until
 * its unit leaves.
 */
function dropSpentOrders(draft: Draft, before: Battle): void {
  const { battle } = draft;
  if (!battle.orders) return;
  const [left, played] = [new Set<string>(), new Set<string>()];
  for (const was of changedUnits(battle.units, before.units)) {
    const is = findUnit(battle, was.id);
    if (!is || !isPresent(is)) left.add(was.id);
    else if ((was.acting && (!is.acting || is.lastTurn !== was.lastTurn)) || (was.at === null && is.at !== null))
      played.add(was.id);
  }
  if (left.size + played.size === 0) return;
  draft.set({
    orders: withoutUnits(battle.orders, (id, { standing }) => left.has(id) || (!standing && played.has(id))),
  });
}

export type Verdict = Result<{ dice: number; extreme: boolean; readonly [detail: string]: unknown }>;
export type Outcome = Result<{ battle: Battle; events: BattleEvent[] }>;

const envelopeSchema = v.object({ type: idSchema, override: v.optional(v.boolean()) });
const rolledSchema = v.object({ rolled: v.literal(true), override: v.literal(true) });
const recruitsSchema = v.object({ units: v.unknown() });
const facesSchema = listOf(wholeNumber(1, 20));

function planAnew(rules: RuleSet, battle: Battle, command: unknown, query?: CommandRule): Result<{ plan: Plan }> {
  const envelope = parse(envelopeSchema, command, "command");
  if (!envelope.ok) return envelope;
  const { type, override } = envelope.value;
  const rule = query ?? rules.commands.get(type);
  if (!rule) return invalid("unknownCommand", { id: type });

  const plan = rule.plan(battle, command, rules);
  if (isRefusal(plan) && plan.error.code === "invalid") return plan;
  const mayInterrupt = rule.whileWaiting ?? rule.sender === "gm";
  const mustWait = !mayInterrupt && rules.answerers?.(battle).length;
  if (mustWait && !("rolled" in rule.entries && v.is(rolledSchema, command))) return refuse({ code: "answerAwaited" });
  if (isRefusal(plan)) return plan;
  const objection = override ? undefined : firstObjection(plan.objection);
  return objection ? refuse(objection) : { ok: true, plan };
}

/** A command is often carried out right after it has been checked. */
const plannerFor = memoize((rules: RuleSet) =>
  memoize((battle: Battle, command: unknown) => planAnew(rules, battle, command)),
);

const planCommand: typeof planAnew = (rules, battle, command, query) =>
  query ? planAnew(rules, battle, command, query) : plannerFor(rules)(battle, command);

function conclude(rules: RuleSet, draft: Draft, before: Battle = draft.battle): Outcome {
  if (isSeating(draft.battle)) {
    rules.settle(draft);
    advanceSeating(draft, rules);
  }
  rules.settle(draft);
  noteUsedTurns(draft, before, rules);
  dropSpentOrders(draft, before);
  while (passTurn(draft, rules)) rules.settle(draft);
  return { ok: true, battle: draft.battle, events: draft.events };
}

export function begin(rules: RuleSet, setup: unknown): Outcome {
  const prepared = rules.prepare(setup);
  if (!prepared.ok) return prepared;
  const recruits = parse(recruitsSchema, setup, "setup");
  if (!recruits.ok) return recruits;
  const admitted = admit(prepared.battle, rules, recruits.value.units);
  return admitted.ok ? conclude(rules, new Draft({ ...prepared.battle, units: admitted.units })) : admitted;
}

/** Checks a command without carrying it out. A `query` is used in place of the command's own rule. */
export function judge(rules: RuleSet, battle: Battle, command: unknown, query?: CommandRule): Verdict {
  const planned = planCommand(rules, battle, command, query);
  if (!planned.ok) return planned;
  const { details, dice = 0, extreme = false } = planned.plan;
  return { ok: true, dice, extreme, ...details };
}

/** Every rule that an override of the command would waive, or the refusal that no override gets past. */
export function objectionsTo(
  rules: RuleSet,
  battle: Battle,
  command: object,
  query?: CommandRule,
): Result<{ objections: Problem[] }> {
  const planned = planCommand(rules, battle, { ...command, override: true }, query);
  return planned.ok ? { ok: true, objections: listObjections(planned.plan.objection) } : planned;
}

export function carryOut(rules: RuleSet, battle: Battle, command: unknown, faces: unknown): Outcome {
  const planned = planCommand(rules, battle, command);
  if (!planned.ok) return planned;
  const { plan } = planned;
  const rolled = parse(facesSchema, faces, "faces");
  if (!rolled.ok) return rolled;
  const { dice = 0 } = plan;
  if (rolled.value.length < dice) return invalid("tooFewFaces", { dice });
  const draft = new Draft(battle);
  plan.apply(draft, rolled.value);
  return conclude(rules, draft, battle);
}

export interface Summary {
  readonly phase: "seating" | "fighting";
  readonly round: number;
  readonly awaiting: readonly string[];
  readonly units: Readonly<
    Record<string, Pick<Unit, "side" | "status" | "at" | "incapacitated" | "immobile" | "carrier">>
  >;
}

export function summaryOf(rules: RuleSet, battle: Battle): Summary {
  const units = battle.units.map((unit) => {
    const { id, side, status, at, incapacitated, immobile, carrier } = unit;
    const state = { ...storedConditions({ incapacitated, immobile }), ...(carrier && { carrier }) };
    return [id, { side, status, at, ...state, ...rules.summarizeUnit?.(battle, unit) }] as const;
  });
  return {
    phase: isSeating(battle) ? "seating" : "fighting",
    round: battle.round,
    awaiting: awaitedUnits(battle, rules),
    ...rules.summarizeBattle?.(battle),
    units: Object.fromEntries(units),
  };
}
