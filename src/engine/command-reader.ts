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

const defaultsOf = memoize(({ entries }: FieldsSchema): object | null => {
  const defaults = Object.entries(entries).filter(([, entry]) => v.getDefault(entry) !== undefined);
  return defaults.length > 0 ? v.parse(v.object(Object.fromEntries(defaults)), {}) : null;
});

/** For a rule set's own offers, which come by the hundred. Checking their shape would cost more than judging them. */
export function readOffered<Entries extends v.ObjectEntries>(
  schema: FieldsSchema<Entries>,
  command: unknown,
): Result<{ value: Fields<Entries> }> {
  const defaults = defaultsOf(schema);
  // Random play holds each rule set to offers that `readUntrusted` reads the same.
  return { ok: true, value: (defaults ? Object.assign({}, defaults, command) : command) as Fields<Entries> };
}
