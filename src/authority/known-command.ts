import * as v from "valibot";
import type { Battle } from "../engine/battle";
import { receivedSchema, type ReceivedCommand } from "../engine/command";
import { invalid, parse, type Result } from "../engine/result";
import { rulesOf } from "../rules";
import { tableCommands, type AnyCommand } from "../rules/commands";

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
export function knownDeed(battle: Battle, command: AnyCommand): Result<{ value: ReceivedCommand }> {
  const { commands, openFields } = rulesOf(battle);
  const rule = commands.get(command.type);
  return knownFields(rule && { entries: { ...rule.entries, ...openFields?.[command.type] } }, command);
}

/** As `knownRuleCommand`, but also accepts the commands that authority carries out. */
export function knownCommand(battle: Battle, command: ReceivedCommand): Result<{ value: ReceivedCommand }> {
  const tableRule = TABLE_COMMANDS.get(command.type);
  if (!tableRule) return knownDeed(battle, command);
  const known = knownFields(tableRule, command);
  if (!known.ok || command.type !== "appeal") return known;
  const wanted = knownDeed(battle, v.parse(receivedSchema, command.command));
  return wanted.ok ? { ok: true, value: { ...known.value, command: wanted.value } } : wanted;
}
