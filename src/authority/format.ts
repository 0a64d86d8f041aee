import * as v from "valibot";
import { refuse, type Refusal, type Result } from "../engine/result";
import { wholeNumber } from "../engine/schemas";
import { migrateRecord } from "./migrations";
import { parseStored, readRecord, type Records } from "./records";

/**
 * The version of everything stored: battles, scene setups, declarations, corrected items and exports. When a stored
 * shape changes, raise it, add a migration, and keep a fixture of it in tests/fixtures/stored.
 */
export const FORMAT = 3;

/** For the `format` of a record that is written back: it is always saved as the present format. */
export const formatSchema = v.pipe(
  v.optional(v.number(), FORMAT),
  v.transform((): number => FORMAT),
);

const versionSchema = v.looseObject({ format: wholeNumber(1) });

/** The refusal for data that a later release wrote. */
export function refuseNewer(stored: unknown): Refusal | undefined {
  const isNewer = v.is(versionSchema, stored) && stored.format > FORMAT;
  return isNewer ? refuse({ code: "storedNewer", format: stored.format }) : undefined;
}

/** Reads and migrates a record that states its format. A newer one is refused before its shape is checked. */
export function readVersioned<Value>(
  schema: v.GenericSchema<unknown, Value>,
  records: Records,
  key: string,
): Result<{ value: Value }> {
  const stored = readRecord(versionSchema, records, key);
  if (!stored.ok) return stored;
  return refuseNewer(stored.value) ?? parseStored(schema, migrateRecord(key, stored.value), key);
}
