import * as v from "valibot";
import { causes, problems, unitField as unit, type Declared, type Exclusive } from "./vocabulary";

const number = v.number();

export const commonProblems = [
  problems({}, "stillSeating", "seatingOver", "answerAwaited", "noSuchTarget", "nobodyToTarget"),
  problems({ unit }, "alreadySeated", "notItsChoice", "notItsTurn", "unitDown", "unitGone", "sameSide", "alreadyThere"),
  problems({ unit }, "noActionsLeft", "noActionToGive", "reactionSpent", "reactionOnOwnTurn"),
  problems({ unit, needed: number, left: number }, "tooFewActions"),
  problems({}, "turnTaken", "turnsNotFree"),
  problems({ unit }, "cannotFly", "alreadyAloft", "notAloft", "onlyAnObject"),
  problems({ unit, condition: v.optional(v.string()) }, "unitIncapacitated", "unitImmobile"),
  problems({ unit }, "carryingItself"),
  problems({ carrier: unit }, "cannotCarry"),
  problems({ unit, carrier: unit }, "carrierElsewhere"),
  problems({ target: unit }, "notHostile", "alreadyActed", "turnSkipped", "targetBelow", "inTheDark"),
  problems({ target: unit, canFollow: v.optional(v.boolean()) }, "targetAloft"),
  causes({ field: v.string() }, "badField"),
  causes({ id: v.string() }, "unknownUnit", "unknownSide", "unknownRules", "unknownCommand", "duplicateUnit"),
  causes({ limit: number }, "tooManyUnits"),
  causes({ dice: number }, "tooFewFaces"),
];

/** The layers above add their own problems here, so that the engine need name none of them. */
export interface Problems {
  common: Declared<typeof commonProblems>;
}

/** Why something is refused: a code that presentation words, and the values that the wording needs. */
export type Problem = Exclusive<Problems[keyof Problems]>;

const codedSchema = v.object({ code: v.string() });

/** For a problem that was stored or sent by socket. It may be another release's, so only its having a code is checked. */
export const problemSchema = v.custom<Problem>((input) => v.is(codedSchema, input));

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

/** A command's objections, the most important first. A rule that is not broken gives `undefined`. */
export type Objections = Problem | undefined | readonly Objections[];

const isList = (objections: Objections): objections is readonly Objections[] => Array.isArray(objections);

export function firstObjection(objections: Objections): Problem | undefined {
  if (!isList(objections)) return objections;
  for (const each of objections) {
    const first = firstObjection(each);
    if (first) return first;
  }
  return undefined;
}

function flatten(objections: Objections): Problem[] {
  if (isList(objections)) return objections.flatMap(flatten);
  return objections ? [objections] : [];
}

/** A rule that several targets or steps break in the same way is listed once. */
export function listObjections(objections: Objections): Problem[] {
  return [...new Map(flatten(objections).map((problem) => [JSON.stringify(problem), problem])).values()];
}
