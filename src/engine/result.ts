import * as v from "valibot";
import type { Problem, Problems } from "./problems";

export interface Refusal {
  readonly ok: false;
  readonly error: Problem;
}

export type Result<Success> = ({ readonly ok: true } & Success) | Refusal;

export function refuse(error: Problem): Refusal {
  return { ok: false, error };
}

export type Cause = NonNullable<Problem["cause"]>;

/** The fields that are declared for a cause. */
type ValuesFor<Wanted, Declared = Problems[keyof Problems]> = Declared extends { cause: infer Causes }
  ? Wanted extends Causes
    ? Omit<Declared, "code" | "cause">
    : never
  : never;

/** Malformed input, as opposed to a well-formed request that a rule forbids. */
export function invalid<Wanted extends Cause>(
  cause: Wanted,
  ...[values]: keyof ValuesFor<Wanted> extends never ? [] : [ValuesFor<Wanted>]
): Refusal {
  // The signature has matched the values to the cause.
  return refuse({ ...values, code: "invalid", cause } as Problem);
}

/** Checks an untrusted value. `root` names it in the refusal, which points at the first bad field. */
export function parse<Value>(
  schema: v.GenericSchema<unknown, Value>,
  input: unknown,
  root: string,
): Result<{ value: Value }> {
  try {
    const result = v.safeParse(schema, input, { abortEarly: true });
    if (result.success) return { ok: true, value: result.output };
    const path = v.getDotPath(result.issues[0]);
    return invalid("badField", { field: path ? `${root}.${path}` : root });
  } catch {
    // A getter or a proxy can throw while it is read.
    return invalid("badField", { field: root });
  }
}
