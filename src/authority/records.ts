import type * as v from "valibot";
import { parse, refuse, type Refusal, type Result } from "../engine/result";

/**
 * A stored battle: JSON strings under dot-free keys, so that a host which merges or expands nested data cannot alter
 * them. An empty string stands for no record, because deleting a key differs between hosts and their versions.
 */
export type Records = Readonly<Record<string, unknown>>;
export type Changes = Record<string, string>;

export function keyFor(prefix: string, id: string): string {
  return `${prefix}_${id.replace(/[^a-zA-Z0-9]/g, (character) => `_${character.charCodeAt(0).toString(16)}_`)}`;
}

export function textAt(records: Records, key: string): string {
  const text = records[key];
  return typeof text === "string" ? text : "";
}

export function hasRecord(records: Records, key: string): boolean {
  return (records[key] ?? "") !== "";
}

export function emptied(keys: readonly string[]): Changes {
  return Object.fromEntries(keys.map((key) => [key, ""]));
}

export function damaged(field: string): Refusal {
  return refuse({ code: "storedDamaged", field });
}

/** Undefined for anything but JSON text. */
export function fromJson(text: unknown): unknown {
  try {
    return typeof text === "string" ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** As `parse`, but a bad field is reported as damage to the stored data. */
export function parseStored<Value>(
  schema: v.GenericSchema<unknown, Value>,
  stored: unknown,
  key: string,
): Result<{ value: Value }> {
  const parsed = parse(schema, stored, key);
  return parsed.ok ? parsed : damaged(String(parsed.error.field));
}

export function readRecord<Value>(
  schema: v.GenericSchema<unknown, Value>,
  records: Records,
  key: string,
): Result<{ value: Value }> {
  return parseStored(schema, fromJson(records[key]), key);
}

export function readOr<Value, Fallback>(
  schema: v.GenericSchema<unknown, Value>,
  records: Records,
  key: string,
  fallback: Fallback,
): Value | Fallback {
  const read = readRecord(schema, records, key);
  return read.ok ? read.value : fallback;
}

/** Reads one kind of record that each unit has. A click asks for them all many times, so each text is parsed once. */
export function unitRecords<Value>(
  prefix: string,
  schema: v.GenericSchema<unknown, Value>,
): (records: Records, unitId: string) => Value | undefined {
  const known = new Map<string, { key: string; text: unknown; value: Value | undefined }>();
  return (records, unitId) => {
    const last = known.get(unitId);
    if (last && last.text === records[last.key]) return last.value;
    const key = keyFor(prefix, unitId);
    const value = readOr(schema, records, key, undefined);
    known.set(unitId, { key, text: records[key], value });
    return value;
  };
}
