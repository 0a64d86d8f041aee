import * as v from "valibot";
import { findUnit, isActive, type Battle, type Unit } from "../engine/battle";
import { receivedSchema, type ReceivedCommand } from "../engine/command";
import type { BattleEvent } from "../engine/events";
import { objectionsTo, type Outcome } from "../engine/referee";
import { invalid, parse, problemSchema, type Problem, type Result } from "../engine/result";
import { checksum } from "../engine/text";
import { idsIn } from "../engine/vocabulary";
import { check, execute, rulesOf } from "../rules";
import { rollSchema, tableCommands, type AnyCommand } from "../rules/rule-sets";
import { victoryIn } from "./accounts";
import type { Ledger } from "./ledger";
import type { Participant } from "./permission";
import { readOr, type Changes } from "./records";

const TABLE_COMMANDS: ReadonlyMap<string, { readonly entries: v.ObjectEntries }> = new Map(
  Object.entries(tableCommands),
);
const envelopeEntries = { type: v.string(), override: v.optional(v.boolean()) };

const isRecord = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Converts a parsed value (`read`) back to the form in which it was `given`: without unknown fields or defaults. */
function asWritten(given: unknown, read: unknown): unknown {
  if (Array.isArray(read)) {
    // Such as masteries, which are written as an object and read as its entries.
    if (isRecord(given)) return Object.fromEntries(read);
    const isWhole = Array.isArray(given) && given.length === read.length;
    return isWhole ? read.map((item, index) => asWritten(given[index], item)) : read;
  }
  if (!isRecord(given) || !isRecord(read)) return read;
  const names = Object.keys(read).filter((name) => given[name] !== undefined);
  return Object.fromEntries(names.map((name) => [name, asWritten(given[name], read[name])]));
}

function knownFields(
  rule: { readonly entries: v.ObjectEntries } | undefined,
  command: AnyCommand,
): Result<{ value: ReceivedCommand }> {
  if (!rule) return invalid("unknownCommand", { id: command.type });
  const read = parse(v.object({ ...envelopeEntries, ...rule.entries }), command, "command");
  return read.ok ? parse(receivedSchema, asWritten(command, read.value), "command") : read;
}

/** Strips a rule set's command down to the fields that its rule reads, so that nothing else is stored or shown. */
export function knownRuleCommand(battle: Battle, command: AnyCommand): Result<{ value: ReceivedCommand }> {
  const { commands, openFields } = rulesOf(battle);
  const rule = commands.get(command.type);
  return knownFields(rule && { entries: { ...rule.entries, ...openFields?.[command.type] } }, command);
}

/** As `knownRuleCommand`, but also accepts the commands that authority carries out. */
export function knownCommand(battle: Battle, command: ReceivedCommand): Result<{ value: ReceivedCommand }> {
  const tableRule = TABLE_COMMANDS.get(command.type);
  if (!tableRule) return knownRuleCommand(battle, command);
  const known = knownFields(tableRule, command);
  if (!known.ok || command.type !== "appeal") return known;
  const wanted = knownRuleCommand(battle, v.parse(receivedSchema, command.command));
  return wanted.ok ? { ok: true, value: { ...known.value, command: wanted.value } } : wanted;
}

const appealSchema = v.object({
  id: v.string(),
  by: v.string(),
  senderName: v.string(),
  command: receivedSchema,
  roll: v.optional(rollSchema),
  /** The host's own objection at the time of asking, such as a locked token. Allowing the appeal waives it too. */
  restraint: v.optional(problemSchema),
  /** Set while it waits for its roll: the turn in which the GM allowed it, and the codes of the rules waived. */
  allowed: v.optional(v.object({ turn: v.string(), against: v.array(v.string()) })),
});

/** A refused command that its player has asked the GM to allow. Each player has one at most. */
export type Appeal = v.InferOutput<typeof appealSchema>;

/** The unit that a request is for. */
export const unitAskedFor = ({ unit, units }: ReceivedCommand): string | undefined => unit ?? idsIn(units)[0];

/** Hidden friends do not count, or the answer would give them away. */
export const isLastOfSide = ({ units }: Battle, { id, side }: Unit): boolean =>
  !units.some((other) => other.side === side && other.id !== id && isActive(other) && !other.hidden);

/** Of the GM's commands, a player may ask only that her own unit's condition end, that it run, or that it withdraw. */
export function isPlea(battle: Battle, command: ReceivedCommand, sender: Participant): boolean {
  const { type, units, conditions, side } = command;
  const [id = "", other] = idsIn(type === "setCondition" ? units : command.unit);
  const unit = findUnit(battle, id);
  if (!unit || other !== undefined || !sender.owns(id)) return false;
  if (type === "withdraw") return side === unit.side && isLastOfSide(battle, unit);
  return type === "runForIt" || (type === "setCondition" && !conditions);
}

const turnOf = ({ round, turn }: Battle): string => JSON.stringify([round, turn.current]);

export function objectionsToAppeal(battle: Battle, { command, roll }: Appeal): Result<{ objections: Problem[] }> {
  const rules = rulesOf(battle);
  return objectionsTo(rules, battle, command, roll === "free" ? rules.reachQuery : undefined);
}

export function allowedToRoll(battle: Battle, appeal: Appeal, objections: readonly Problem[]): Appeal {
  return { ...appeal, allowed: { turn: turnOf(battle), against: objections.map(({ code }) => code) } };
}

/** The GM's permission expires with the turn, or if the roll would now break a rule that the GM was not shown. */
export function mayBeRolled(battle: Battle, appeal: Appeal): boolean {
  const { allowed } = appeal;
  if (allowed?.turn !== turnOf(battle)) return false;
  const now = objectionsToAppeal(battle, appeal);
  return now.ok && now.objections.every(({ code }) => allowed.against.includes(code));
}

/** Skips any appeal that cannot be read, and drops the fields that its command's rule does not know. */
export function readAppeals({ records, battle }: Ledger): Appeal[] {
  return readOr(v.array(v.unknown()), records, "appeals", []).flatMap((stored) => {
    const read = v.safeParse(appealSchema, stored);
    if (!read.success) return [];
    const command = knownRuleCommand(battle, read.output.command);
    if (!command.ok) return [];
    const appeal = { ...read.output, command: command.value };
    return !appeal.allowed || mayBeRolled(battle, appeal) ? [appeal] : [];
  });
}

export function replaceAppeal(ledger: Ledger, by: string, appeal?: Appeal): Changes {
  const others = readAppeals(ledger).filter((other) => other.by !== by);
  return { appeals: JSON.stringify(appeal ? [...others, appeal] : others) };
}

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
