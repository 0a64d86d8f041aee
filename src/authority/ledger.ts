import * as v from "valibot";
import { findUnit, idsOf, isSeating, takesTurns, type Battle, type Unit } from "../engine/battle";
import type { Result } from "../engine/result";
import { Checked, idSchema, listOf, wholeNumber, type Fields } from "../engine/schemas";
import { turnOrderOf } from "../engine/turn-orders";
import { actingUnits, isNobodysTurn, turnKey } from "../engine/turns";
import { openBattle, RULE_SETS, rulesOf } from "../rules";
import { FORMAT, formatSchema, migrateBattle, readVersioned } from "./migrations";
import {
  damaged,
  emptied,
  fromJson,
  hasRecord,
  keyFor,
  parseStored,
  readOr,
  readRecord,
  textAt,
  type Changes,
  type Records,
} from "./records";

// A change of phase alters the same few fields of every unit, and leaves most units alike in them. So those fields can
// be stored for all units at once, with each distinct state given once.

const ruleSets = [...RULE_SETS.values()];

/** What starting or ending a turn changes, under any rule set. */
const TURN_FIELDS = ["acting", "lastTurn", "unused", "slotsHad", ...ruleSets.flatMap((rules) => rules.turnFields)];
/** These vary independently of the others, so they are packed separately. */
const RECOVERY_FIELDS = ["status", ...ruleSets.flatMap((rules) => rules.recoveryFields ?? [])];
const PACKED_FIELDS = [...TURN_FIELDS, ...RECOVERY_FIELDS];

const packedEntries = {
  states: listOf(v.record(v.picklist(PACKED_FIELDS), v.unknown())),
  /** Each unit's index into `states`, in the order of the units' ids, which no change of initiative disturbs. */
  units: listOf(wholeNumber(0)),
};

export const turnStatesSchema = v.object({ ...packedEntries, recovery: v.object(packedEntries) });

type Packed = Fields<typeof packedEntries>;
/** With a `number`, they are those of the `phase` record. */
type TurnStates = v.InferOutput<typeof turnStatesSchema> & { readonly number?: number };

function pack(units: readonly object[], fields: readonly string[]): Packed {
  const indexes = new Map<string, number>();
  const states: Packed["states"] = [];
  const indexOf = (unit: object): number => {
    const state = Object.fromEntries(Object.entries(unit).filter(([name]) => fields.includes(name)));
    const text = JSON.stringify(state);
    const index = indexes.get(text) ?? states.push(state) - 1;
    indexes.set(text, index);
    return index;
  };
  return { states, units: units.map(indexOf) };
}

export function packTurnStates(units: readonly Pick<Unit, "id">[]): TurnStates {
  const sorted = [...units].sort((a, b) => (a.id < b.id ? -1 : 1));
  return { ...pack(sorted, TURN_FIELDS), recovery: pack(sorted, RECOVERY_FIELDS) };
}

/** The stored units, whose ids are `order`, in their packed states. Undefined if those were packed for other units. */
function withTurnStates(
  stored: readonly unknown[],
  order: readonly string[],
  turns: TurnStates,
): unknown[] | undefined {
  const packs = [turns, turns.recovery];
  const isWhole = ({ states, units }: Packed): boolean =>
    units.length === order.length && units.every((index) => index < states.length);
  if (!packs.every(isWhole)) return undefined;
  const positions = new Map([...order].sort().map((id, position) => [id, position]));
  return order.map((id, index) => {
    const unit = stored[index];
    if (unit instanceof Checked) return unit;
    // A packed state omits the optional fields that it lacks, and must not inherit them from another turn.
    const { unused: _unused, slotsHad: _slotsHad, phase, ...lasting }: Record<string, unknown> = Object(unit);
    if (!unit || (phase !== undefined && phase === turns.number)) return unit;
    const [turn, recovery] = packs.map(({ states, units }) => states[units[positions.get(id) ?? -1] ?? -1]);
    return { ...lasting, ...turn, ...recovery };
  });
}

/** Whether two states of a unit are alike, but for what a turn changes. */
function differsOnlyInTurn(before: object, after: object): boolean {
  const lasting = (unit: object): string =>
    JSON.stringify(Object.entries(unit).filter(([name]) => !PACKED_FIELDS.includes(name)));
  return lasting(before) === lasting(after);
}

// Checks for a stored battle whose parts are each valid but contradict one another.

/** Higher than any real fight counts, and low enough that adding to it stays exact. */
const MAX_COUNT = 10_000_000;

function hasAbsurdCount(unit: Unit): boolean {
  const isAbsurd = (value: unknown): boolean => typeof value === "number" && value > MAX_COUNT;
  for (const name in unit) if (isAbsurd(unit[name as keyof Unit]) && name !== "initiative") return true;
  return unit.unused.some(({ lastTurn }) => isAbsurd(lastTurn));
}

/** A unit may stand where it could not be placed now, as in a square that has been blocked since. */
function isOffTheBoard(battle: Battle, unit: Unit): boolean {
  const place = unit.at === null ? undefined : rulesOf(battle).locate(battle, unit, unit.at);
  return !!place && !place.ok && place.error.code === "invalid";
}

function hasSoundTurn(battle: Battle): boolean {
  const { current, sidesDone } = battle.turn;
  const acting = actingUnits(battle);
  if (isSeating(battle)) return acting.length === 0;
  if (acting.length === 0) return isNobodysTurn(battle) || !battle.units.some(takesTurns);
  if (battle.turn.paused) return false;
  return turnOrderOf(battle).sharesTurns ? sidesDone.includes(current ?? "") : acting.every(({ id }) => id === current);
}

/** The key of the first part that does not fit. `order` holds the ids under which the units were found. */
function contradictionIn(battle: Battle, order: readonly string[]): string | undefined {
  const misfit = battle.units.findIndex(
    (unit, index) => unit.id !== order[index] || hasAbsurdCount(unit) || isOffTheBoard(battle, unit),
  );
  if (misfit >= 0) return keyFor("unit", order[misfit] ?? "");
  if (battle.round > MAX_COUNT) return keyFor("field", "round");
  return hasSoundTurn(battle) ? undefined : keyFor("field", "turn");
}

/** A battle taken apart: each unit and each other field under a key of its own, and the two lists that name them. */
export type Parts = Readonly<Record<string, unknown>>;

const namesSchema = listOf(idSchema);

function partsBesideUnits({ units, ...rest }: Battle): Parts {
  const fields = Object.entries<unknown>(rest).filter(([, value]) => value !== undefined);
  const parts: Record<string, unknown> = { fields: fields.map(([name]) => name).sort(), order: idsOf(units) };
  for (const [name, value] of fields) parts[keyFor("field", name)] = value;
  return parts;
}

export function partsOf(battle: Battle): Parts {
  const parts: Record<string, unknown> = partsBesideUnits(battle);
  for (const unit of battle.units) parts[keyFor("unit", unit.id)] = unit;
  return parts;
}

/** Puts a battle together, and checks it. `keep` is given each unit that was not yet `Checked`. */
export function assemble(
  partAt: (key: string) => unknown,
  turns?: TurnStates,
  keep?: (key: string, unit: Unit) => void,
): Result<{ battle: Battle }> {
  const fields = parseStored(namesSchema, partAt("fields"), "fields");
  if (!fields.ok) return fields;
  const order = parseStored(namesSchema, partAt("order"), "order");
  if (!order.ok) return order;
  const stored = order.value.map((id) => partAt(keyFor("unit", id)));
  const units = turns ? withTurnStates(stored, order.value, turns) : stored;
  if (!units) return damaged("phase");
  const values = fields.value.map((name) => [name, partAt(keyFor("field", name))]);
  const opened = openBattle({ ...Object.fromEntries(values), units });
  if (!opened.ok) return damaged(String(opened.error.field ?? "battle.rules"));
  const contradiction = contradictionIn(opened.battle, order.value);
  if (contradiction) return damaged(contradiction);
  opened.battle.units.forEach(
    (unit, index) => units[index] instanceof Checked || keep?.(keyFor("unit", unit.id), unit),
  );
  return { ok: true, battle: migrateBattle(opened.battle) };
}

// A battle is stored as one record per part, so that a click rewrites only what it changed. When many units start or
// end a turn together, their records are left alone, and the `phase` record holds every unit's turn state. A unit's
// record that is written later carries that phase's number, and takes priority.

const MAX_SINGLE_WRITES = 8;

const numberSchema = v.object({ number: wholeNumber(1, 1e9) });
const phaseSchema = v.object({ ...numberSchema.entries, ...turnStatesSchema.entries });

/** The units of an earlier reading, by the key and text of their records. A save changes few, so few need a new check. */
export class KnownUnits {
  private readonly byKey = new Map<string, { readonly text: unknown; readonly checked: Checked }>();
  /** The records that bear on how every unit is read. */
  private common: unknown[] = [];

  read(records: Records, turns: TurnStates | undefined): Result<{ battle: Battle }> {
    const { byKey } = this;
    const common = [records.phase, turns && records.order, records[keyFor("field", "rules")]];
    if (common.some((text, index) => text !== this.common[index])) byKey.clear();
    this.common = common;
    const partAt = (key: string): unknown => {
      const known = byKey.get(key);
      return known && known.text === records[key] ? known.checked : fromJson(records[key]);
    };
    return assemble(partAt, turns, (key, unit) => byKey.set(key, { text: records[key], checked: new Checked(unit) }));
  }
}

export function readBattle(records: Records, known?: KnownUnits): Result<{ battle: Battle }> {
  const phase = hasRecord(records, "phase") ? readRecord(phaseSchema, records, "phase") : undefined;
  if (phase && !phase.ok) return phase;
  return known?.read(records, phase?.value) ?? assemble((key) => fromJson(records[key]), phase?.value);
}

/** Every record of a battle, each whole, so that it needs no `phase` record. */
export function wholeRecords(battle: Battle): Changes {
  const records = Object.entries(partsOf(battle)).map(([key, part]) => [key, JSON.stringify(part)]);
  return Object.fromEntries(records);
}

function unitChanges(records: Records, before: Battle, after: Battle): Changes {
  const untouched = new Set(before.units);
  const changed = after.units
    .filter((unit) => !untouched.has(unit))
    .map((unit) => ({ unit, earlier: findUnit(before, unit.id) }))
    .filter(({ unit, earlier }) => JSON.stringify(unit) !== JSON.stringify(earlier));
  const altered = changed.filter(({ unit, earlier }) => !earlier || !differsOnlyInTurn(earlier, unit));
  const isSameUnits = before.units.length === after.units.length && changed.every(({ earlier }) => earlier);
  const dropped = isSameUnits ? [] : before.units.filter(({ id }) => !findUnit(after, id));

  const stored = readOr(numberSchema, records, "phase", undefined)?.number;
  const isPacked = changed.length - altered.length > MAX_SINGLE_WRITES || (stored !== undefined && !isSameUnits);
  const number = isPacked ? (stored ?? 0) + 1 : stored;
  const changes: Changes = isPacked ? { phase: JSON.stringify({ number, ...packTurnStates(after.units) }) } : {};
  for (const { unit } of isPacked ? altered : changed)
    changes[keyFor("unit", unit.id)] = JSON.stringify({ ...unit, phase: number });
  for (const { id } of dropped) changes[keyFor("unit", id)] = "";
  return changes;
}

/** The records that must be written to turn `before`, which `records` hold, into `after`. */
export function battleChanges(records: Records, before: Battle, after: Battle): Changes {
  const changes = unitChanges(records, before, after);
  const [earlier, parts] = [partsBesideUnits(before), partsBesideUnits(after)];
  for (const [key, part] of Object.entries(parts)) {
    if (part === earlier[key] && hasRecord(records, key)) continue;
    const text = JSON.stringify(part);
    if (text !== textAt(records, key)) changes[key] = text;
  }
  for (const key of Object.keys(earlier)) if (!(key in parts)) changes[key] = "";
  return changes;
}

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

export function openLedger(records: Records, known?: KnownUnits): Result<{ ledger: Ledger }> {
  const head = readVersioned(headSchema, records, "head");
  if (!head.ok) return head;
  if (!hasOrderlySteps(head.value)) return damaged("head.steps");
  const read = readBattle(records, known);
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
