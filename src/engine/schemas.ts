import * as v from "valibot";
import { memoize } from "./memoize";

export const MAX_UNITS = 5000;
export const MAX_TEXT_LENGTH = 200;

export function wholeNumber(least: number, most: number = Number.MAX_SAFE_INTEGER): v.GenericSchema<number> {
  return v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
}

export function listOf<Item>(item: v.GenericSchema<unknown, Item>): v.GenericSchema<unknown, Item[]> {
  return v.pipe(v.array(item), v.maxLength(MAX_UNITS));
}

/** Reads a frozen object only once, so that a stored battle with one unit changed pays for checking that one. */
export function checkedOnce<Value>(schema: v.GenericSchema<unknown, Value>): v.GenericSchema<unknown, Value> {
  const shortcutFor = memoize((input: object): v.GenericSchema<unknown, Value> => {
    const read = v.safeParse(schema, input);
    return read.success
      ? v.pipe(
          v.unknown(),
          v.transform(() => read.output),
        )
      : schema;
  });
  return v.lazy((input) =>
    typeof input === "object" && input && Object.isFrozen(input) ? shortcutFor(input) : schema,
  );
}

export const textSchema = v.pipe(v.string(), v.maxLength(MAX_TEXT_LENGTH));
export const idSchema = v.pipe(v.string(), v.nonEmpty(), v.maxLength(MAX_TEXT_LENGTH));
export const flagSchema = v.optional(v.boolean(), false);
export const initiativeSchema = v.nullable(v.pipe(v.number(), v.finite()));

/** Naming a unit twice means the same as naming it once. */
export const idsSchema = v.pipe(
  listOf(idSchema),
  v.transform((ids) => (ids.length > 1 ? [...new Set(ids)] : ids)),
);
