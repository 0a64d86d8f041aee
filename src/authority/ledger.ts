import * as v from "valibot";
import type { Battle } from "../engine/battle";
import type { Result } from "../engine/result";
import { wholeNumber } from "../engine/schemas";
import { turnKey } from "../engine/turns";
import { readBattle, wholeRecords } from "./battle-records";
import { FORMAT, formatSchema, readVersioned } from "./migrations";
import { damaged, emptied, hasRecord, readOr, textAt, type Changes, type Records } from "./records";

/** At one command a second, this limit is reached after three years. */
const count = wholeNumber(0, 100_000_000);

const headSchema = v.object({
  format: formatSchema,
  /** The log and the undo steps are rings of these sizes, so that a battle stays bounded however long it runs. */
  limits: v.object({ log: wholeNumber(1, 100_000), undo: wholeNumber(1, 1000) }),
  logged: count,
  /** Steps from `oldest` up to `next` can be undone, and those from `next` up to `end` redone. */
  steps: v.object({ oldest: count, next: count, end: count }),
});

export type Head = v.InferOutput<typeof headSchema>;

/** A stored battle that has been read and found sound, with its log and history still in the records. */
export interface Ledger {
  readonly records: Records;
  readonly head: Head;
  readonly battle: Battle;
}

export const LEDGER_KEY = /^(head|fields|order|ordersHeld|endsDealt|phase|(field|unit|log|step)_\w+)$/;

export const hasLedger = (records: Records): boolean => hasRecord(records, "head");

/** Discards the stored battle. A new one is created when it is next needed. */
export const FRESH_START: Changes = { head: "" };

function hasOrderlySteps({ steps: { oldest, next, end }, limits, logged }: Head): boolean {
  return oldest <= next && next <= end && end - oldest <= limits.undo && end <= logged;
}

export function openLedger(records: Records): Result<{ ledger: Ledger }> {
  const head = readVersioned(headSchema, records, "head");
  if (!head.ok) return head;
  if (!hasOrderlySteps(head.value)) return damaged("head.steps");
  const read = readBattle(records);
  return read.ok ? { ok: true, ledger: { records, head: head.value, battle: read.battle } } : read;
}

/** Everything that must be written to store a new battle. */
export function firstRecords(battle: Battle, limits: Head["limits"] = { log: 10_000, undo: 100 }): Changes {
  const head: Head = { format: FORMAT, limits, logged: 0, steps: { oldest: 0, next: 0, end: 0 } };
  return { ...wholeRecords(battle), head: JSON.stringify(head), appeals: "[]" };
}

/** To be written with a new or imported battle, so that nothing of an earlier one is taken for part of it. */
export function discardLedger(records: Records): Changes {
  // `opening` is written ahead of the first battle, which alone can be called off.
  const others = ["timer", "restoration", ...(hasLedger(records) ? ["opening"] : [])];
  const discarded = emptied(Object.keys(records).filter((key) => LEDGER_KEY.test(key) || others.includes(key)));
  // Data that the host keeps elsewhere, such as the charge on a roll's card, identifies its battle by the epoch.
  return { ...discarded, epoch: String(Number(textAt(records, "epoch")) + 1) };
}

// A timer is for one turn or phase, and is no part of the battle: it changes nothing when it runs out.

const timerSchema = v.object({ turn: v.string(), endsAt: v.number(), setAt: v.optional(v.number()) });

export const MINUTE = 60_000;
/** How far two tabs' readings of the host's clock may differ. */
const CLOCK_SLACK = 5000;

export function timerChanges(battle: Battle, now: number, minutes: number): Changes {
  const timer = { turn: turnKey(battle), endsAt: now + minutes * MINUTE, setAt: now };
  return { timer: minutes === 0 ? "" : JSON.stringify(timer) };
}

/** When the present turn's time is up, if it has a timer. Foundry's clock restarts with its server, which voids one. */
export function timerEndIn({ battle, records }: Ledger, now: number = Date.now()): number | undefined {
  const timer = readOr(timerSchema, records, "timer", undefined);
  return timer?.turn === turnKey(battle) && now + CLOCK_SLACK >= (timer.setAt ?? 0) ? timer.endsAt : undefined;
}
