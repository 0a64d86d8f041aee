import * as v from "valibot";
import { fromJson } from "../../authority/records";

// The tracker's first row is the current one, and stepping rotates the list. Scripts write rows of many shapes, so rows
// are never validated or rebuilt, only written back unchanged.

const textSchema = v.fallback(v.pipe(v.union([v.string(), v.number()]), v.transform(String)), "");
const fieldsSchema = v.fallback(v.object({ id: textSchema, pr: textSchema, formula: textSchema }), {
  id: "",
  pr: "",
  formula: "",
});

const CUSTOM_ROW = "-1";

export function readRows(turnOrder: string = Campaign().get("turnorder")): unknown[] {
  const rows = fromJson(turnOrder);
  return Array.isArray(rows) ? rows : [];
}

export function writeRows(rows: readonly unknown[]): void {
  if (JSON.stringify(rows) !== JSON.stringify(readRows())) Campaign().set({ turnorder: JSON.stringify(rows) });
}

export const fieldsOf = (row: unknown): v.InferOutput<typeof fieldsSchema> => v.parse(fieldsSchema, row);

/** Roll20 applies a custom row's formula, such as a round counter's +1, only when the GM steps onto it. */
export function withFormulaApplied(row: unknown, direction: number): unknown {
  const { id, pr, formula } = fieldsOf(row);
  const change = Number(formula) * direction;
  return id === CUSTOM_ROW && change && Number.isFinite(Number(pr)) ? { ...Object(row), pr: Number(pr) + change } : row;
}
