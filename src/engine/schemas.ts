import * as v from "valibot";

export const MAX_UNITS = 5000;
export const MAX_TEXT_LENGTH = 200;

/** What is read from an object with these entries. */
export type Fields<Entries extends v.ObjectEntries> = v.InferOutput<v.ObjectSchema<Entries, undefined>>;

export function wholeNumber(least: number, most: number = Number.MAX_SAFE_INTEGER): v.GenericSchema<number> {
  return v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
}

export function listOf<Input, Item>(item: v.GenericSchema<Input, Item>): v.GenericSchema<readonly Input[], Item[]> {
  return v.pipe(v.array(item), v.maxLength(MAX_UNITS));
}

/** Stands for a unit that its rule set's schema has passed before. No data from outside can be one. */
export class Checked {
  constructor(readonly unit: unknown) {}
}

export function unitListOf<Unit>(schema: v.GenericSchema<unknown, Unit>): v.GenericSchema<readonly unknown[], Unit[]> {
  const unwrap = v.pipe(
    v.instance(Checked),
    v.transform(({ unit }) => unit as Unit),
  );
  return listOf(v.lazy((input) => (input instanceof Checked ? unwrap : schema)));
}

export const textSchema = v.pipe(v.string(), v.maxLength(MAX_TEXT_LENGTH));
export const idSchema = v.pipe(v.string(), v.nonEmpty(), v.maxLength(MAX_TEXT_LENGTH));
/** Longer than an id, since a landmark's places put a prefix before its own. */
export const placeIdSchema = v.pipe(v.string(), v.maxLength(MAX_TEXT_LENGTH + 20));
export const flagSchema = v.optional(v.boolean(), false);
export const initiativeSchema = v.nullable(v.pipe(v.number(), v.finite()));

/** Naming a unit twice means the same as naming it once. */
export const idsSchema = v.pipe(
  listOf(idSchema),
  v.transform((ids) => [...new Set(ids)]),
);
