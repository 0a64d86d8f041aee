import * as v from "valibot";

/** Why something is refused: a code that presentation words, and the values that the wording needs. */
export interface Problem {
  readonly code: string;
  readonly [value: string]: unknown;
}

export interface Refusal {
  readonly ok: false;
  readonly error: Problem;
}

export type Result<Success> = ({ readonly ok: true } & Success) | Refusal;

export function refuse(error: Problem): Refusal {
  return { ok: false, error };
}

/** Malformed input, as opposed to a well-formed request that a rule forbids. */
export function invalid(cause: string, values: Record<string, unknown> = {}): Refusal {
  return refuse({ ...values, code: "invalid", cause });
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
