import * as v from "valibot";
import type { Battle } from "../engine/battle";
import { refuse, type Result } from "../engine/result";
import { Checked, wholeNumber } from "../engine/schemas";
import type { BattleEvent } from "../engine/vocabulary";
import {
  askToRestore,
  chained,
  healthChangeSchema,
  reversed,
  risenBetween,
  systemKeepsHp,
  type HealthChange,
} from "./health";
import {
  assemble,
  battleChanges,
  packTurnStates,
  partsOf,
  turnStatesSchema,
  type Head,
  type Ledger,
  type Parts,
} from "./ledger";
import { damaged, emptied, hasRecord, keyFor, readOr, readRecord, textAt, type Changes } from "./records";

// An undo step holds what each part of the battle was before a command changed it. Undoing puts those values back, and
// keeps the ones that it replaces in the same step, ready for redo. Nothing is replayed, since a replay would change
// its meaning when a rule is corrected.

/** By record key. A part that did not exist yet is null. */
const valuesSchema = v.record(v.pipe(v.string(), v.regex(/^(fields|order|(field|unit)_\w+)$/)), v.unknown());

const stepSchema = v.object({
  /** The number of the command's log entry. */
  entry: wholeNumber(0),
  values: valuesSchema,
  /** How many further records hold more of its values. */
  pages: v.optional(wholeNumber(0), 0),
  /** Every unit's, where many changed at once. */
  turns: v.optional(turnStatesSchema),
  /** The changes that restoring the step makes to the game system's HP. */
  health: v.optional(v.array(healthChangeSchema), []),
});

type Steps = Head["steps"];

interface HistoryChange {
  readonly changes: Changes;
  readonly steps: Steps;
}

/** In characters. Only commands that rewrite most of a large battle come near it. */
const MAX_KEPT_LENGTH = 1_000_000;
/** A growing step moves its values to a page once they take this many characters. No later save rewrites that page. */
const PAGE_LENGTH = 2000;

const keyOf = ({ head }: Ledger, step: number): string => `step_${step % head.limits.undo}`;
const range = (from: number, to: number): number[] => Array.from({ length: to - from }, (_, index) => from + index);

/** The keys of all stored records of a step: its own, and its pages. */
function recordKeysOf({ records }: Ledger, key: string): string[] {
  const keys = hasRecord(records, key) ? [key] : [];
  for (let page = 0; hasRecord(records, `${key}_${page}`); page++) keys.push(`${key}_${page}`);
  return keys;
}

export const canUndo = ({ head: { steps } }: Ledger): boolean => steps.next > steps.oldest;
export const canRedo = ({ head: { steps } }: Ledger): boolean => steps.next < steps.end;

/** The battle that a step restores, and the keys of the records that differ in it. */
interface Destination {
  readonly battle: Battle;
  readonly entry: number;
  readonly keys: readonly string[];
  readonly health: readonly HealthChange[];
  /** The values that are stored in pages already. */
  readonly pages?: readonly Parts[];
}

/** The first log entry of the step that an undo would take back. */
export function latestStep(ledger: Ledger): number | undefined {
  const key = keyOf(ledger, ledger.head.steps.next - 1);
  return canUndo(ledger) ? readOr(v.pick(stepSchema, ["entry"]), ledger.records, key, undefined)?.entry : undefined;
}

/** The changes that store a step under `key`. Without `pages`, it replaces whatever step was there. */
function storeStep(ledger: Ledger, key: string, { battle, entry, keys, health, pages }: Destination): Changes {
  const parts = partsOf(battle);
  const paged = new Set(pages?.flatMap(Object.keys));
  const unpaged = keys.filter((name) => name !== "phase" && !paged.has(name));
  const values = Object.fromEntries(unpaged.map((name) => [name, parts[name] ?? null]));
  const turns = keys.includes("phase") ? packTurnStates(battle.units) : undefined;
  const step = { entry, values, turns, health: health.length > 0 ? health : undefined, pages: pages?.length };
  if (!pages) return { ...emptied(recordKeysOf(ledger, key)), [key]: JSON.stringify(step) };
  const page = JSON.stringify(values);
  if (page.length < PAGE_LENGTH) return { [key]: JSON.stringify(step) };
  return { [key]: JSON.stringify({ ...step, values: {}, pages: pages.length + 1 }), [`${key}_${pages.length}`]: page };
}

/** Where a stored step leads from `battle`. */
function follow(ledger: Ledger, battle: Battle, key: string): Result<Destination> {
  const step = readRecord(stepSchema, ledger.records, key);
  if (!step.ok) return step;
  const { entry, turns, health } = step.value;
  const pages: Parts[] = [];
  while (pages.length < step.value.pages) {
    const page = readRecord(valuesSchema, ledger.records, `${key}_${pages.length}`);
    if (!page.ok) return page;
    pages.push(page.value);
  }
  const values: Parts = Object.assign({}, ...pages, step.value.values);
  const present = partsOf(battle);
  // A unit that the step leaves alone has been checked already.
  const touchesAll = turns || keyFor("field", "rules") in values;
  const kept = (name: string): unknown =>
    name.startsWith("unit_") && present[name] && !touchesAll ? new Checked(present[name]) : present[name];
  const restored = assemble((name) => (name in values ? values[name] : kept(name)), turns);
  if (!restored.ok || restored.battle.rules !== battle.rules) return damaged(key);
  const keys = [...Object.keys(values), ...(turns ? ["phase"] : [])];
  return { ok: true, battle: restored.battle, entry, keys, health, pages };
}

/** The changes that delete every step outside this range. */
export function discardOtherSteps(ledger: Ledger, { oldest, end }: Steps): Changes {
  const kept = new Set(range(oldest, end).map((step) => keyOf(ledger, step)));
  const keys = range(0, ledger.head.limits.undo).map((step) => keyOf(ledger, step));
  return emptied(keys.flatMap((key) => (kept.has(key) ? [] : recordKeysOf(ledger, key))));
}

/** The oldest undo step that fits in `room` characters together with all later ones. */
function oldestWithin(ledger: Ledger, room: number): number {
  const { oldest, next } = ledger.head.steps;
  let left = room;
  for (let step = next - 1; step >= oldest; step--) {
    for (const key of recordKeysOf(ledger, keyOf(ledger, step))) left -= textAt(ledger.records, key).length;
    if (left < 0) return step + 1;
  }
  return oldest;
}

/** The steps to keep when room is short. */
export function latestSteps(ledger: Ledger): Steps {
  const { next } = ledger.head.steps;
  return { oldest: oldestWithin(ledger, MAX_KEPT_LENGTH), next, end: next };
}

/** A step that takes more than its share of the room pushes out the oldest ones. */
export function recordStep(ledger: Ledger, changes: Changes, health: readonly HealthChange[] = []): HistoryChange {
  const { logged, limits, steps: before } = ledger.head;
  const key = keyOf(ledger, before.next);
  const keys = Object.keys(changes);
  const stored = storeStep(ledger, key, { battle: ledger.battle, entry: logged, keys, health: reversed(health) });
  const { length } = textAt(stored, key);
  const isLarge = length > MAX_KEPT_LENGTH / limits.undo;
  const oldest = isLarge ? oldestWithin(ledger, MAX_KEPT_LENGTH - length) : before.oldest;
  const next = before.next + 1;
  const steps = { oldest: Math.max(oldest, next - limits.undo), next, end: next };
  const discarded = isLarge ? discardOtherSteps(ledger, steps) : {};
  return { changes: { ...changes, ...discarded, ...stored }, steps };
}

/** Makes a change part of the latest step. Undefined if there is none. */
export function extendStep(
  ledger: Ledger,
  changes: Changes,
  health: readonly HealthChange[] = [],
): (HistoryChange & { partOf: number }) | undefined {
  const { steps } = ledger.head;
  const key = keyOf(ledger, steps.next - 1);
  const step = canUndo(ledger) ? follow(ledger, ledger.battle, key) : undefined;
  if (!step?.ok) return undefined;
  const keys = [...step.keys, ...Object.keys(changes)];
  const extended = storeStep(ledger, key, { ...step, keys, health: reversed(chained(reversed(step.health), health)) });
  return { changes: { ...changes, ...extended }, steps: { ...steps, end: steps.next }, partOf: step.entry };
}

/**
 * Saves a change that gets no undo step of its own, such as a renamed token. The host would repeat it as soon as it was
 * undone, so the GM could never undo past it. The next undo step and the next redo step record the old values of the
 * changed parts, so that each still restores a battle that really existed.
 */
export function amendSteps(ledger: Ledger, changes: Changes): HistoryChange {
  const { steps } = ledger.head;
  if (Object.keys(changes).length === 0) return { changes, steps };
  const neighbours = [...(canUndo(ledger) ? [steps.next - 1] : []), ...(canRedo(ledger) ? [steps.next] : [])];
  const amended = { ...changes };
  for (const key of neighbours.map((step) => keyOf(ledger, step))) {
    const step = follow(ledger, ledger.battle, key);
    if (step.ok)
      Object.assign(amended, storeStep(ledger, key, { ...step, keys: [...step.keys, ...Object.keys(changes)] }));
  }
  return { changes: amended, steps };
}

export function stepThroughHistory(
  ledger: Ledger,
  way: "undo" | "redo",
): Result<HistoryChange & { battle: Battle; event: BattleEvent }> {
  const { steps } = ledger.head;
  const back = way === "undo";
  if (back && !canUndo(ledger)) return refuse({ code: "nothingToUndo" });
  if (!back && !canRedo(ledger)) return refuse({ code: "nothingToRedo" });
  const key = keyOf(ledger, back ? steps.next - 1 : steps.next);
  const step = follow(ledger, ledger.battle, key);
  if (!step.ok) return step;
  const { battle, entry, health } = step;
  const changes = battleChanges(ledger.records, ledger.battle, battle);
  const keys = Object.keys(changes);
  const opposite = storeStep(ledger, key, { battle: ledger.battle, entry, keys, health: reversed(health) });
  const risen = back && systemKeepsHp(battle) ? risenBetween(ledger.battle, battle) : [];
  return {
    ok: true,
    battle,
    event: { type: back ? "undone" : "redone", entry },
    changes: { ...changes, ...opposite, ...askToRestore(ledger.records, ledger.head.logged, health, risen) },
    steps: { ...steps, next: steps.next + (back ? -1 : 1) },
  };
}

type OrderTest = (entry: number, previous: number | undefined) => boolean;

/**
 * Restores these steps one after another, and gives the log entry of each. Stops at the first that is damaged or out of
 * order.
 */
function entriesAlong(ledger: Ledger, steps: readonly number[], isInOrder: OrderTest): number[] {
  const entries: number[] = [];
  let { battle } = ledger;
  for (const number of steps) {
    const step = follow(ledger, battle, keyOf(ledger, number));
    if (!step.ok || step.entry >= ledger.head.logged || !isInOrder(step.entry, entries[entries.length - 1])) break;
    battle = step.battle;
    entries.push(step.entry);
  }
  return entries;
}

/** Tries every step. Gives the range of those that are undamaged and in log order, and the key of one that is not. */
export function soundSteps(ledger: Ledger): { steps: Steps; misfit: string | undefined } {
  const { steps } = ledger.head;
  const { next } = steps;
  const back = entriesAlong(ledger, range(steps.oldest, next).reverse(), (entry, later = Infinity) => entry < later);
  const forth = entriesAlong(ledger, range(next, steps.end), (entry, earlier = back[0] ?? -1) => entry > earlier);
  const [oldest, end] = [next - back.length, next + forth.length];
  const misfit = oldest > steps.oldest ? keyOf(ledger, oldest - 1) : end < steps.end ? keyOf(ledger, end) : undefined;
  return { steps: { oldest, next, end }, misfit };
}
