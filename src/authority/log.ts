import * as v from "valibot";
import {
  findUnit,
  findUnitByAnyId,
  idsOf,
  isActive,
  isPresent,
  isSeating,
  type Battle,
  type Unit,
} from "../engine/battle";
import { receivedSchema } from "../engine/command";
import { problemSchema, type Problem } from "../engine/result";
import { wholeNumber, type Fields } from "../engine/schemas";
import type { BattleEvent } from "../engine/vocabulary";
import { RULE_SETS, rulesOf } from "../rules";
import type { Ledger } from "./ledger";
import { COMMAND_ROLES, MESSAGE_ROLES, placesNamedIn, sidesNamedIn, unitsNamedIn } from "./messages";
import { migrateLogEntry } from "./migrations";
import { emptied, readOr, textAt, type Changes } from "./records";

const typedSchema = v.object({ type: v.string() });
/** An entry may be another release's, so only an event's having a type is checked. */
const eventSchema = v.custom<BattleEvent>((input) => v.is(typedSchema, input));

/** Says that a change in the HP or status of `unit` came from an attack by `by`, which is logged in `entry`. */
const creditSchema = v.object({
  unit: v.string(),
  by: v.string(),
  entry: wholeNumber(0),
  /** Whether the module applied the damage itself, in which case the game system posts no card about it. */
  isApplied: v.optional(v.boolean()),
});

const excerptSchema = v.object(
  Object.fromEntries([...RULE_SETS.values()].flatMap(({ excerpt }) => Object.entries(excerpt?.entries ?? {}))),
) as v.GenericSchema<unknown, object>;

/** An account: the events, with the facts that are needed to word them later. */
const accountEntries = {
  events: v.array(eventSchema),
  /** The units named here that were hidden at the time. */
  hidden: v.array(v.string()),
  /** The sides named here that had only hidden units. */
  hiddenSides: v.optional(v.array(v.object({ side: v.string(), units: v.array(v.string()) }))),
  excerpt: v.optional(excerptSchema),
  credits: v.optional(v.array(creditSchema)),
};

const waiverSchema = v.object({
  how: v.picklist(["override", "warn", "off"]),
  problem: problemSchema,
  /** The further rules that were set aside. */
  more: v.optional(v.array(problemSchema)),
});

const deedSchema = v.object({ type: v.string(), unit: v.optional(v.string()), units: v.array(v.string()) });

export const entrySchema = v.object({
  /** The submission's id and its sender's id, which together keep it from being applied twice. */
  id: v.string(),
  by: v.string(),
  number: wholeNumber(0),
  /** The earlier entry that began this one's step. They are told, undone and redone together. */
  partOf: v.optional(wholeNumber(0)),
  /** Whether the game system has posted a card for the roll. */
  hasCard: v.optional(v.boolean()),
  senderName: v.string(),
  round: wholeNumber(0),
  /** Absent when the host only kept the battle in step with its tracker. */
  command: v.optional(receivedSchema),
  ...accountEntries,
  /** The name and side that a unit had until this entry, where either changed. */
  formerly: v.optional(v.array(v.object({ unit: v.string(), name: v.string(), side: v.string() }))),
  /** For an undo or a redo: a copy of the step that it took back or restored. */
  quoted: v.optional(v.object({ ...accountEntries, deed: v.optional(deedSchema) })),
  waived: v.optional(waiverSchema),
});

export type Account = Fields<typeof accountEntries>;
export type LogEntry = v.InferOutput<typeof entrySchema>;
export type Credit = v.InferOutput<typeof creditSchema>;
export type Waiver = NonNullable<LogEntry["waived"]>;
export type Quotation = NonNullable<LogEntry["quoted"]>;

/** The battle with an account's excerpt in place. It is good only for naming what that account mentions. */
export function withExcerpt(battle: Battle, excerpt: object): Battle {
  const own = Object.entries(excerpt).filter(([name]) => rulesOf(battle).excerpt?.entries[name]);
  return { ...battle, ...Object.fromEntries(own) };
}

export const rulesWaived = (waived: Waiver | undefined): Problem[] =>
  waived ? [waived.problem, ...(waived.more ?? [])] : [];

export const hiddenAmong = (battle: Battle, ids: readonly string[]): string[] =>
  [...new Set(ids)].filter((id) => findUnitByAnyId(battle, id)?.hidden);

/** What an entry tells of, before or after it is made. */
export interface Told extends Pick<LogEntry, "command" | "waived"> {
  readonly events: readonly BattleEvent[];
}

/** Every unit that an entry names. */
export function unitsIn({ events, command, waived }: Told): string[] {
  const told = [...events, ...rulesWaived(waived)].flatMap((message) => unitsNamedIn(MESSAGE_ROLES, message));
  return [...told, ...unitsNamedIn(COMMAND_ROLES, command ?? {})];
}

/** Copies a step's entries for its undo or redo to quote. A unit is secret if it was hidden then or is hidden now. */
export function quotationOf(entries: readonly LogEntry[], battle: Battle): Quotation | undefined {
  const [first] = entries;
  if (!first) return undefined;
  const { command, excerpt } = first;
  const hidden = entries.flatMap((entry) => [...entry.hidden, ...hiddenAmong(battle, unitsIn(entry))]);
  const hiddenSides = entries.flatMap((entry) => entry.hiddenSides ?? []);
  const credits = entries.flatMap((entry) => entry.credits ?? []);
  return {
    events: entries.flatMap(({ events }) => events),
    hidden: [...new Set(hidden)],
    hiddenSides: hiddenSides.length > 0 ? hiddenSides : undefined,
    credits: credits.length > 0 ? credits : undefined,
    excerpt,
    deed: command && { type: command.type, unit: command.unit, units: unitsNamedIn(COMMAND_ROLES, command) },
  };
}

export const logKey = ({ head }: Ledger, number: number): string => `log_${number % head.limits.log}`;
const oldestKept = ({ head }: Ledger): number => Math.max(0, head.logged - head.limits.log);

/** The numbers of the last `count` entries that are still kept, the latest first. */
export function keptNumbers(ledger: Ledger, count: number = Infinity): number[] {
  const { logged } = ledger.head;
  return Array.from({ length: Math.min(count, logged - oldestKept(ledger)) }, (_, index) => logged - 1 - index);
}

/** The id and the sender come first in the text, where `wasApplied` looks for them. */
export function logChanges(ledger: Ledger, { id, by, ...rest }: LogEntry): Changes {
  return { [logKey(ledger, rest.number)]: JSON.stringify({ id, by, ...rest }) };
}

/** The changes that delete the entries before that number. */
export function discardLogBefore(ledger: Ledger, end: number): Changes {
  return emptied(keptNumbers(ledger).flatMap((number) => (number < end ? logKey(ledger, number) : [])));
}

/** Each redraw looks through the latest entries, of which an ordered phase has hundreds. */
const MAX_RECENT = 1000;
const recentByText = new Map<string, LogEntry | undefined>();

function storedEntry(ledger: Ledger, number: number): LogEntry | undefined {
  if (number < oldestKept(ledger)) return undefined;
  const key = logKey(ledger, number);
  const read = (): LogEntry | undefined => readOr(entrySchema, ledger.records, key, undefined);
  if (number < ledger.head.logged - MAX_RECENT) return read();
  const text = textAt(ledger.records, key);
  if (recentByText.size > 2 * MAX_RECENT) recentByText.clear();
  if (!recentByText.has(text)) recentByText.set(text, read());
  return recentByText.get(text);
}

/** Undefined if it is no longer kept, or cannot be read: the battle does not depend on it. */
export function readEntry(ledger: Ledger, number: number): LogEntry | undefined {
  const entry = storedEntry(ledger, number);
  const quote = (step: number): Quotation | undefined => {
    const first = storedEntry(ledger, step);
    return first && quotationOf([first], ledger.battle);
  };
  return entry && migrateLogEntry(entry, quote);
}

function* readBackwards(ledger: Ledger, count: number): Generator<LogEntry> {
  for (const number of keptNumbers(ledger, count)) {
    const entry = readEntry(ledger, number);
    if (entry) yield entry;
  }
}

/** The entries from a number on. */
export const readLog = (ledger: Ledger, from: number = 0): LogEntry[] =>
  [...readBackwards(ledger, ledger.head.logged - from)].reverse();

export const playsOrders = (deed: { readonly type: string } | undefined): boolean =>
  deed?.type === "giveOrders" || deed?.type === "followOrders";

/** The number of the first entry of an entry's step, by which an undo names it. */
export const stepOf = ({ partOf, number }: LogEntry): number => partOf ?? number;

function* withoutUndone(latestFirst: Iterable<LogEntry>): Generator<LogEntry> {
  const isUndone = new Map<number, boolean>();
  for (const entry of latestFirst) {
    for (const { type, entry: step } of entry.events)
      if (step !== undefined && !isUndone.has(step)) isUndone.set(step, type === "undone");
    if (!isUndone.get(stepOf(entry))) yield entry;
  }
}

/** Leaves out the steps that are undone. */
export const standingEntries = (entries: readonly LogEntry[]): LogEntry[] =>
  [...withoutUndone([...entries].reverse())].reverse();

/** Those of the last `count` entries that are not undone, the latest first. Each is read only when it is asked for. */
export const standingEntriesBackwards = (ledger: Ledger, count: number): Iterable<LogEntry> =>
  withoutUndone(readBackwards(ledger, count));

/** All entries of the undo step that began with entry number `step`. */
export const entriesOfStep = (ledger: Ledger, step: number): LogEntry[] =>
  readLog(ledger, step).filter((entry) => stepOf(entry) === step);

/** A command is only resent within one turn, so it is enough to search the latest entries. */
const SEARCHED_ENTRIES = 1000;

export function wasApplied(ledger: Ledger, id: string, by: string): boolean {
  // Entries start with these two fields, so they can be searched without parsing any.
  const opening = JSON.stringify({ id, by }).slice(0, -1);
  const texts = keptNumbers(ledger, SEARCHED_ENTRIES).map((number) => textAt(ledger.records, logKey(ledger, number)));
  return texts.some((text) => text.startsWith(opening));
}

const inSightIn = ({ units }: Battle): Unit[] => units.filter(({ hidden }) => !hidden);

function sidesFighting(battle: Battle, units: readonly Unit[]): string[] {
  const fighting = units.filter((unit) => isActive(unit) && !unit.object && !rulesOf(battle).hasEscaped?.(unit));
  return [...new Set(fighting.map(({ side }) => side))];
}

/** The only side that still has a fighting unit among these, if they belong to more than one side. */
export function winnerAmong(battle: Battle, units: readonly Unit[]): string | undefined {
  const [side, rival] = sidesFighting(battle, units);
  const isWon = !isSeating(battle) && rival === undefined && units.some((unit) => unit.side !== side);
  return isWon ? side : undefined;
}

/**
 * The `won` event, if a step leaves only one visible side fighting. Hidden units are ignored, because a missing
 * announcement would give them away. A side does not lose by hiding, and the party does not lose by leaving the
 * tracker, as it does when it moves to another scene.
 */
export function victoryIn(before: Battle, after: Battle, events: readonly BattleEvent[]): BattleEvent[] {
  const inSight = inSightIn(after);
  const [side, rival] = sidesFighting(after, inSight);
  if (side === undefined || rival !== undefined || isSeating(before)) return [];
  if (events.some(({ type, unit }) => type === "removed" && findUnit(after, unit)?.side === "allies")) return [];
  const earlier = inSight.flatMap(({ id }) => findUnit(before, id) ?? []);
  return sidesFighting(before, earlier).length > 1 ? [{ type: "won", side }] : [];
}

const ENTRIES_SEARCHED = 30;

/** The side whose win was announced in a recent entry, unless that was undone or another side is fighting again. */
export function recentWinner(ledger: Ledger): string | undefined {
  const { battle } = ledger;
  const [side, rival] = sidesFighting(battle, inSightIn(battle));
  const recent = rival === undefined ? [...standingEntriesBackwards(ledger, ENTRIES_SEARCHED)] : [];
  return recent.flatMap(({ events }) => events).find((event) => event.type === "won" && event.side === side)?.side;
}

// Facts that a log entry records when it is made, so that it reads correctly however the battle changes later.

interface Transition extends Told {
  readonly before: Battle;
  readonly after: Battle;
}

/**
 * The units that an event about a side concerns. A score concerns even the gone; a phase or a withdrawal only those
 * present.
 */
function unitsBehind({ before, after }: Transition, { type }: BattleEvent, side: string): Unit[] {
  const units = (type === "withdrew" ? before : after).units.filter((unit) => unit.side === side);
  return type === "withdrew" || type === "phaseStarted" ? units.filter(isPresent) : units;
}

function hiddenSidesOf(transition: Transition): Account["hiddenSides"] {
  const sides = transition.events.flatMap((event) =>
    sidesNamedIn(event).flatMap((side) => {
      const units = unitsBehind(transition, event, side);
      return units.every(({ hidden }) => hidden) ? [{ side, units: idsOf(units) }] : [];
    }),
  );
  return sides.length > 0 ? sides : undefined;
}

function formerlyIn({ before, after }: Transition): LogEntry["formerly"] {
  const changed = after.units.flatMap((unit, index) => {
    const { name, side } = (unit !== before.units[index] && findUnit(before, unit.id)) || unit;
    return name === unit.name && side === unit.side ? [] : { unit: unit.id, name, side };
  });
  return changed.length > 0 ? changed : undefined;
}

/** An undo or a redo only refers to an earlier step, so it never reports a victory or a change of name. */
export function accountOf(transition: Transition): Account & Pick<LogEntry, "formerly"> {
  const { before, after, events, waived } = transition;
  const isRetraction = events.some(({ type }) => type === "undone" || type === "redone");
  const places = [...events, ...rulesWaived(waived)].flatMap(placesNamedIn);
  const types = events.map(({ unitType }) => unitType);
  return {
    events: [...events, ...(isRetraction ? [] : victoryIn(before, after, events))],
    formerly: isRetraction ? undefined : formerlyIn(transition),
    hidden: hiddenAmong(after, unitsIn(transition)),
    hiddenSides: hiddenSidesOf(transition),
    excerpt: rulesOf(after).excerpt?.of(after, places, types),
  };
}
