import * as v from "valibot";
import { battleEntries, commonOptionEntries, unitEntries, unusedTurnsSchema } from "../../engine/battle";
import type { Seated } from "../../engine/command";
import { PendingMoveSlot } from "../../engine/rule-set";
import { flagSchema, idSchema, listOf, textSchema, unitListOf, wholeNumber } from "../../engine/schemas";
import { marked } from "../../engine/vocabulary";
import { BUILT_IN_TYPES, MAX_ATTACKS, MAX_HP, MAX_SIDE, unitTypeSchema } from "./unit-types";

export const MAX_RANKS = 99;
export const MAX_MASTERIES = 40;
export const MAX_MODIFIER = 20;
export const CONSEQUENCES = ["missTurn", "retreat", "out"] as const;
export const STATS = ["move", "attack", "defense"] as const;

export type StatName = (typeof STATS)[number];
export type Square = [x: number, y: number];

export const squareSchema = v.strictTuple([wholeNumber(-MAX_SIDE, MAX_SIDE), wholeNumber(-MAX_SIDE, MAX_SIDE)]);
export const squareField = marked("place", squareSchema);
/** Eighths of a circle, clockwise from the top of the board. */
export const headingSchema = wholeNumber(0, 7);
export const hpSchema = wholeNumber(1, MAX_HP);
export const allowanceSchema = wholeNumber(0, MAX_ATTACKS);
export const modifierSchema = wholeNumber(-MAX_MODIFIER, MAX_MODIFIER);
export const consequenceSchema = v.picklist(CONSEQUENCES);
export const countsAsSchema = v.picklist(["vehicle", "infantry"]);
export const retreatDistanceSchema = wholeNumber(0, 20);

/** An object's entries. Valibot's own records drop keys such as `constructor`. */
export function entriesOf<Input, Value>(
  value: v.GenericSchema<Input, Value>,
): v.GenericSchema<Record<string, Input>, [string, Value][]> {
  return v.pipe(
    v.custom<Record<string, Input>>((input) => typeof input === "object" && input !== null && !Array.isArray(input)),
    v.transform((record) => new Map(Object.entries(record))),
    v.map(idSchema, value),
    v.transform((map) => [...map]),
  );
}

export const optionsSchema = v.object({
  ...commonOptionEntries,
  diagonals: v.optional(v.picklist([1, 2]), 1),
  speederBonus: v.optional(v.pipe(v.number(), v.finite()), 2),
  consequence: v.optional(consequenceSchema, "missTurn"),
  retreatDistance: v.optional(retreatDistanceSchema, 2),
  facing: flagSchema,
});

export const boardSchema = v.object({
  width: wholeNumber(1, MAX_SIDE),
  height: wholeNumber(1, MAX_SIDE),
  blocked: v.optional(v.array(squareSchema), []),
  cover: v.optional(v.array(squareSchema)),
});

/** Things that a unit has done in its turn and that limit what else it may do. */
const MARKS = [
  "startedInMelee",
  "walked",
  "mayTurn",
  "turnedSharply",
  "attacked",
  "attackedClose",
  "usedSpecial",
  "changedSeat",
] as const;
export type Mark = (typeof MARKS)[number];

const effectSchema = v.object({ stat: v.picklist(STATS), amount: modifierSchema, until: wholeNumber(0) });
const obstacleSchema = v.object({ at: squareSchema, until: wholeNumber(0) });

const unitShape = v.object({
  ...unitEntries,
  at: v.nullable(squareSchema),
  heading: v.nullable(headingSchema),
  type: idSchema,
  masteries: v.array(v.tuple([v.string(), wholeNumber(1, MAX_RANKS)])),
  /** The mastery that counts as Combat. */
  combatMastery: v.optional(idSchema),
  countsAs: countsAsSchema,
  loneRider: v.boolean(),
  player: v.nullable(idSchema),
  consent: v.boolean(),
  approved: v.boolean(),
  hp: wholeNumber(0, MAX_HP),
  /** Its full HP, where that is not its type's. */
  declaredHp: v.nullable(hpSchema),
  moves: allowanceSchema,
  attacks: allowanceSchema,
  marks: v.array(v.picklist(MARKS)),
  aboard: v.nullable(idSchema),
  /** Set while it rides in a hidden carrier. `wasHidden` is restored when it leaves. */
  cover: v.nullish(v.object({ wasHidden: v.boolean() })),
  /** The carrier that it has boarded since its last turn began. */
  boarded: v.nullable(idSchema),
  /** Each lasts to the end of round `until`. */
  effects: v.array(effectSchema),
  consequence: v.nullable(consequenceSchema),
  /** Overrides the event's retreat distance, for its next retreat only. */
  retreatDistance: v.optional(retreatDistanceSchema),
  /** The part of its consequence that is still to come. */
  owes: v.nullable(v.picklist(["missTurn", "retreat"])),
  /** A consequence beyond the scene, in the GM's words. */
  lasting: textSchema,
  note: textSchema,
  /** Whether every player can read the note, and not only the GM and the unit's own. */
  noteIsPublic: v.optional(v.boolean()),
  /** The special action that it has asked for. */
  request: v.nullable(textSchema),
});

const replacedSchema = v.partial(
  v.pick(unitShape, ["moves", "attacks", "marks", "boarded", "owes", "status", "type", "hp", "declaredHp"]),
);
const unitSchema = v.object({ ...unitShape.entries, unused: unusedTurnsSchema(replacedSchema.entries) });

/** A move under way. It is stored only while the mover waits for counterattacks. */
const pendingMoveSchema = v.object({
  unit: idSchema,
  path: listOf(squareSchema),
  heading: v.nullable(headingSchema),
  /** Whether leaving the present square provokes, and who has already had their chance in it. */
  provokes: v.boolean(),
  answered: v.array(idSchema),
  /** The GM overrode a refusal, so nothing stops it short. */
  forced: v.boolean(),
});

const objectiveSchema = v.object({
  name: idSchema,
  goal: v.nullable(wholeNumber(1)),
  progress: v.array(v.tuple([idSchema, wholeNumber(0)])),
});

export const battleSchema = v.pipe(
  v.object({
    ...battleEntries,
    rules: v.literal("ground"),
    options: optionsSchema,
    board: boardSchema,
    /** Custom types and event variants. */
    unitTypes: v.array(unitTypeSchema),
    /** Squares blocked to the end of round `until`. */
    obstacles: v.array(obstacleSchema),
    /** Recently expired obstacles and effects. They return if the GM goes back to their round. */
    expired: v.optional(
      v.object({ obstacles: v.array(obstacleSchema), effects: v.array(v.tuple([idSchema, effectSchema])) }),
    ),
    objectives: v.array(objectiveSchema),
    march: v.nullable(pendingMoveSchema),
    units: unitListOf(unitSchema),
  }),
  v.check(({ units, unitTypes }) => {
    const custom = new Set(unitTypes.map(({ id }) => id));
    const isKnown = ({ type }: { type?: string }): boolean => !type || BUILT_IN_TYPES.has(type) || custom.has(type);
    return units.every((unit) => isKnown(unit) && unit.unused.every(isKnown));
  }),
);

export type GroundUnit = v.InferOutput<typeof unitSchema>;
export type GroundBattle = v.InferOutput<typeof battleSchema>;
export type Placed = Seated<GroundBattle>;
export type GroundMove = v.InferOutput<typeof pendingMoveSchema>;

export const groundMove = new PendingMoveSlot<GroundBattle, GroundMove>("march", "marchLapsed");

export const hasMark = (unit: GroundUnit, mark: Mark): boolean => unit.marks.includes(mark);
export const withMarks = (unit: GroundUnit, ...marks: Mark[]): Mark[] => [...new Set([...unit.marks, ...marks])];
