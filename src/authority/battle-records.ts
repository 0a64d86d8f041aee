import * as v from "valibot";
import { findUnit, type Battle } from "../engine/battle";
import type { Result } from "../engine/result";
import { wholeNumber } from "../engine/schemas";
import { assemble, namesSchema, partsBesideUnits, partsOf } from "./battle-parts";
import {
  damaged,
  fromJson,
  hasRecord,
  keyFor,
  readOr,
  readRecord,
  textAt,
  type Changes,
  type Records,
} from "./records";
import { differsOnlyInTurn, packTurnStates, turnStatesEntries, unpackTurnStates, withTurnState } from "./turn-states";

// A battle is stored as one record per part, so that a click rewrites only what it changed. When many units start or
// end a turn together, their records are left alone, and the `phase` record holds every unit's turn state. A unit's
// record that is written later carries that phase's number, and takes priority.

const MOST_SINGLE_WRITES = 8;

const numberSchema = v.object({ number: wholeNumber(1, 1e9) });
const phaseSchema = v.object({ ...numberSchema.entries, ...turnStatesEntries });

function readUnits(records: Records, order: readonly string[]): Result<{ units: [key: string, unit: unknown][] }> {
  const phase = hasRecord(records, "phase") ? readRecord(phaseSchema, records, "phase") : undefined;
  if (phase && !phase.ok) return phase;
  const states = phase && unpackTurnStates(phase.value, order);
  if (phase && !states) return damaged("phase");
  const units = order.map((id): [string, unknown] => {
    const key = keyFor("unit", id);
    const unit = fromJson(records[key]);
    const isOlder =
      phase && typeof unit === "object" && unit !== null && Reflect.get(unit, "phase") !== phase.value.number;
    return [key, isOlder ? withTurnState(unit, states?.get(id)) : unit];
  });
  return { ok: true, units };
}

export function readBattle(records: Records): Result<{ battle: Battle }> {
  const fields = readRecord(namesSchema, records, "fields");
  if (!fields.ok) return fields;
  const order = readRecord(namesSchema, records, "order");
  if (!order.ok) return order;
  const read = readUnits(records, order.value);
  if (!read.ok) return read;
  const values = fields.value.map((name) => keyFor("field", name)).map((key) => [key, fromJson(records[key])]);
  return assemble({ ...Object.fromEntries([...values, ...read.units]), fields: fields.value, order: order.value });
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
  const isPacked = changed.length - altered.length > MOST_SINGLE_WRITES || (stored !== undefined && !isSameUnits);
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
