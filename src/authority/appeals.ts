import * as v from "valibot";
import { findUnit, isActive, type Battle, type Unit } from "../engine/battle";
import { receivedSchema, type ReceivedCommand } from "../engine/command";
import { objectionsTo, type Outcome } from "../engine/referee";
import { invalid, parse, problemSchema, refuse, type Problem, type Result } from "../engine/result";
import type { Fields } from "../engine/schemas";
import { checksum } from "../engine/text";
import { idsIn, type BattleEvent } from "../engine/vocabulary";
import { check, execute, rollSchema, rulesOf, tableCommands, traitsOf, type AnyCommand } from "../rules";
import type { Ledger } from "./ledger";
import { victoryIn } from "./log";
import { permissionProblem, restraintOn, type Participant } from "./permission";
import { readOr, type Changes } from "./records";
import type { Happening } from "./saves";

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
function isPlea(battle: Battle, command: ReceivedCommand, sender: Participant): boolean {
  const { type, units, conditions, side } = command;
  const [id = "", other] = idsIn(type === "setCondition" ? units : command.unit);
  const unit = findUnit(battle, id);
  if (!unit || other !== undefined || !sender.owns(id)) return false;
  if (type === "withdraw") return side === unit.side && isLastOfSide(battle, unit);
  return type === "runForIt" || (type === "setCondition" && !conditions);
}

const turnOf = ({ round, turn }: Battle): string => JSON.stringify([round, turn.current]);

function objectionsToAppeal(battle: Battle, { command, roll }: Appeal): Result<{ objections: Problem[] }> {
  const rules = rulesOf(battle);
  return objectionsTo(rules, battle, command, roll === "free" ? rules.reachQuery : undefined);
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

function replaceAppeal(ledger: Ledger, by: string, appeal?: Appeal): Changes {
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

const MAX_APPEAL_LENGTH = 2000;

/** Stores a player's request, in place of any earlier one of theirs. */
export function lodgeAppeal(ledger: Ledger, sender: Participant, command: ReceivedCommand): Result<Happening> {
  const { battle } = ledger;
  const asked = parse(tableCommands.appeal, command, "command");
  if (!asked.ok) return asked;
  const { command: sent, roll } = asked.value;
  const forbidden = !isPlea(battle, sent, sender) && permissionProblem(battle, sent, sender);
  if (forbidden) return refuse(forbidden);
  const wanted = knownRuleCommand(battle, sent);
  if (!wanted.ok) return wanted;
  if (roll && !traitsOf(battle, sent).isAttack) return invalid("badField", { field: "command.roll" });
  const appeal: Appeal = {
    // Not the submission's id, which its sender chooses and could copy from another player's appeal.
    id: String(ledger.head.logged),
    by: sender.id,
    senderName: sender.name,
    command: wanted.value,
    roll,
    restraint: restraintOn(battle, sent, sender),
  };
  const judged = objectionsToAppeal(battle, appeal);
  if (!judged.ok) return judged;
  if (JSON.stringify(sent).length > MAX_APPEAL_LENGTH) return refuse({ code: "messageTooLarge" });
  const known = knownCommand(battle, command);
  if (!known.ok) return known;
  const events: BattleEvent[] = [{ type: "appealed", unit: unitAskedFor(wanted.value) }];
  return { ok: true, command: known.value, changes: replaceAppeal(ledger, sender.id, appeal), events };
}

type Answer = Fields<typeof tableCommands.answerAppeal.entries>;

/** `granted` is a command that is now to be carried out, whatever rules it breaks. */
type Answered = Result<Happening & { granted?: ReceivedCommand | undefined }>;

/** A request for a roll spends nothing yet, since its player may have left, or may cancel the roll. */
function allowAppeal(ledger: Ledger, appeal: Appeal, { seen, away }: Answer): Answered {
  const { by, command, roll } = appeal;
  const forecast = forecastOf(ledger.battle, appeal);
  if (!forecast.ok) return forecast;
  if (seen !== undefined && seen !== forecast.stamp) return refuse({ code: "appealChanged" });
  const granted = away ? { ...command, away } : command;
  if (!roll) return { ok: true, changes: replaceAppeal(ledger, by), events: [], granted };
  const allowed = { turn: turnOf(ledger.battle), against: forecast.objections.map(({ code }) => code) };
  const changes = replaceAppeal(ledger, by, { ...appeal, allowed });
  return { ok: true, changes, events: [{ type: "appealAllowed", unit: command.unit }] };
}

/** The GM allows or declines. The player who asked may take the request back, or report its allowed roll as made. */
export function answerAppeal(ledger: Ledger, sender: Participant, answer: Answer): Answered {
  const { allow } = answer;
  const appeal = readAppeals(ledger).find(({ id }) => id === answer.appeal);
  if (!appeal) return refuse({ code: "appealGone" });
  const isOwn = appeal.by === sender.id;
  const isRolled = allow && isOwn && appeal.allowed !== undefined;
  if (!sender.isGM && !isRolled && (allow || !isOwn)) return refuse({ code: "gmOnly" });
  if (allow && !isRolled) return allowAppeal(ledger, appeal, answer);
  const granted = isRolled && appeal.roll === "charged" ? appeal.command : undefined;
  const events: BattleEvent[] =
    sender.isGM && !allow ? [{ type: "appealDeclined", unit: unitAskedFor(appeal.command) }] : [];
  return { ok: true, changes: replaceAppeal(ledger, appeal.by), events, granted };
}
