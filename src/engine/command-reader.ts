import * as v from "valibot";
import { memoize } from "./memoize";
import { parse, type Result } from "./result";

export type FieldsSchema<Entries extends v.ObjectEntries = v.ObjectEntries> = v.ObjectSchema<Entries, undefined>;
export type Fields<Entries extends v.ObjectEntries> = v.InferOutput<FieldsSchema<Entries>>;

export type CommandReader = <Entries extends v.ObjectEntries>(
  schema: FieldsSchema<Entries>,
  command: unknown,
) => Result<{ value: Fields<Entries> }>;

export const readUntrusted: CommandReader = (schema, command) => parse(schema, command, "command");

const fieldsWithDefaults = memoize(({ entries }: FieldsSchema): string[] =>
  Object.entries(entries).flatMap(([name, entry]) => (v.getDefault(entry) === undefined ? [] : name)),
);

/** For a rule set's own offers, which come by the hundred. Checking their shape would cost more than judging them. */
export function readOffered<Entries extends v.ObjectEntries>(
  schema: FieldsSchema<Entries>,
  command: unknown,
): Result<{ value: Fields<Entries> }> {
  // Random play holds each rule set to offers that are judged the same when they are checked.
  const value = command as Fields<Entries>;
  for (const name of fieldsWithDefaults(schema)) if (!(name in value)) return readUntrusted(schema, command);
  return { ok: true, value };
}
