import * as v from "valibot";
import { receivedSchema } from "../engine/command";
import type { BattleEvent } from "../engine/events";
import { problemSchema, type Problem } from "../engine/problems";
import { wholeNumber, type Fields } from "../engine/schemas";
import { excerptSchema } from "../rules/excerpt";
import type { Ledger } from "./ledger";
import { readOr, textAt, type Changes } from "./records";

const typedSchema = v.object({ type: v.string() });
/** An entry may be another release's, so only an event's having a type is checked. */
const eventSchema = v.custom<BattleEvent>((input) => v.is(typedSchema, input));

/** What happened, with what it takes to tell it later. */
const accountEntries = {
  events: v.array(eventSchema),
  /** The units named here that were hidden at the time. */
  hidden: v.array(v.string()),
  /** The sides named here that had only hidden units. */
  hiddenSides: v.optional(v.array(v.object({ side: v.string(), units: v.array(v.string()) }))),
  excerpt: v.optional(excerptSchema),
};

const waiverSchema = v.object({
  how: v.picklist(["override", "warn", "off"]),
  problem: problemSchema,
  /** The further rules that were set aside. */
  more: v.optional(v.array(problemSchema)),
});

const deedSchema = v.object({ type: v.string(), unit: v.optional(v.string()), units: v.array(v.string()) });

const entrySchema = v.object({
  /** The order's id and its sender's, which together keep an order from being applied twice. */
  id: v.string(),
  by: v.string(),
  number: wholeNumber(0),
  senderName: v.string(),
  round: wholeNumber(0),
  /** Absent when the host only kept the battle in step with its tracker. */
  command: v.optional(receivedSchema),
  ...accountEntries,
  /** Of an undo or a redo: the step that it took back or restored. */
  quoted: v.optional(v.object({ ...accountEntries, deed: v.optional(deedSchema) })),
  waived: v.optional(waiverSchema),
});

export type Account = Fields<typeof accountEntries>;
export type LogEntry = v.InferOutput<typeof entrySchema>;
export type Waiver = NonNullable<LogEntry["waived"]>;
export type Quotation = NonNullable<LogEntry["quoted"]>;

export const rulesWaived = (waived: Waiver | undefined): Problem[] =>
  waived ? [waived.problem, ...(waived.more ?? [])] : [];

const keyOf = ({ head }: Ledger, number: number): string => `log_${number % head.limits.log}`;
const oldestKept = ({ head }: Ledger): number => Math.max(0, head.logged - head.limits.log);

/** The id and the sender come first in the text, where `wasApplied` looks for them. */
export function logChanges(ledger: Ledger, { id, by, ...rest }: LogEntry): Changes {
  return { [keyOf(ledger, rest.number)]: JSON.stringify({ id, by, ...rest }) };
}

/** Undefined if it is no longer kept, or cannot be read: the battle does not depend on it. */
export function readEntry(ledger: Ledger, number: number): LogEntry | undefined {
  return number < oldestKept(ledger)
    ? undefined
    : readOr(entrySchema, ledger.records, keyOf(ledger, number), undefined);
}

/** The entries from a number on. */
export function readLog(ledger: Ledger, from: number = 0): LogEntry[] {
  const entries: LogEntry[] = [];
  for (let number = Math.max(from, oldestKept(ledger)); number < ledger.head.logged; number++) {
    const entry = readEntry(ledger, number);
    if (entry) entries.push(entry);
  }
  return entries;
}

/** An order is sent again only within one turn, so the latest entries are enough. */
const SEARCHED_ENTRIES = 1000;

export function wasApplied(ledger: Ledger, id: string, by: string): boolean {
  // Entries start with these two fields, so they can be searched without parsing any.
  const opening = JSON.stringify({ id, by }).slice(0, -1);
  const oldest = Math.max(oldestKept(ledger), ledger.head.logged - SEARCHED_ENTRIES);
  for (let number = ledger.head.logged - 1; number >= oldest; number--) {
    if (textAt(ledger.records, keyOf(ledger, number)).startsWith(opening)) return true;
  }
  return false;
}
