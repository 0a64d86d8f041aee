import * as v from "valibot";
import { attackEntries, SPELL_RANGES } from "../../engine/attacks";
import { battleEntries, findUnit, unitEntries } from "../../engine/battle";
import { allowanceSchema, budgetedUnitEntries, budgetOptionEntries } from "../../engine/budget";
import type { Seated } from "../../engine/command";
import { flightEntries } from "../../engine/flight";
import { PendingMoveSlot } from "../../engine/rule-set";
import { idSchema, listOf, placeIdSchema, textSchema, unitListOf, wholeNumber } from "../../engine/schemas";
import { terrainListSchema } from "../../engine/vocabulary";
import { boardSchema, linkSchema, refuseBadLayout } from "./board";
import { placesOf } from "./places";

export const RANGES = [...SPELL_RANGES, "away"] as const;
export type Range = (typeof RANGES)[number];

/** The lead at which a chase is won or lost. */
export const DECISIVE_LEAD = 3;
export const LEADS = Array.from({ length: 2 * DECISIVE_LEAD + 1 }, (_, index) => index - DECISIVE_LEAD);

export const rangeSchema = v.picklist(RANGES);
export const speedSchema = wholeNumber(1, 99);

export const optionsSchema = v.object({
  ...budgetOptionEntries,
  freeMoves: v.optional(allowanceSchema, 1),
  maxZones: v.nullish(wholeNumber(0), null),
  /** The GM's description of the penalty at extreme range. */
  extremePenalty: v.optional(textSchema, ""),
});

const unitSchema = v.object({
  ...unitEntries,
  at: v.nullable(placeIdSchema),
  /** Units in one place that share this number are Close. 0 is no huddle. */
  huddle: wholeNumber(0),
  speed: speedSchema,
  ...budgetedUnitEntries,
  ...flightEntries,
  object: v.optional(v.boolean()),
  /** The places that were deleted while it stood in them, since it last moved, the earliest first. */
  lostPlaces: v.optional(listOf(v.object({ at: placeIdSchema, huddle: wholeNumber(0) }))),
  /** The seat that it was to take, until that place was deleted. */
  lostPreset: v.optional(placeIdSchema),
});

const legSchema = v.object({ to: placeIdSchema, barrier: v.optional(v.boolean()), exposes: v.optional(v.boolean()) });

const pendingMoveSchema = v.object({
  unit: idSchema,
  to: placeIdSchema,
  closeTo: v.nullable(idSchema),
  /** Set when it is a take-off or a landing. */
  aloft: v.optional(v.boolean()),
  extra: v.optional(v.boolean()),
  /** The attack that follows as it arrives, on the unit that it closes with. */
  strike: v.optional(v.omit(v.object(attackEntries), ["targets"])),
  /** The links of its route, as they were when it was paid for. */
  legs: v.optional(listOf(legSchema)),
  exposedIn: listOf(placeIdSchema),
  answered: listOf(idSchema),
  attacked: v.boolean(),
  unrolled: v.optional(v.array(idSchema)),
});

export const PARTIES = ["pursuers", "quarry"] as const;
export type Party = (typeof PARTIES)[number];
export const totalSchema = v.pipe(v.number(), v.finite());

const partySchema = v.pipe(listOf(idSchema), v.minLength(1));
const chaseSchema = v.object({
  pursuers: partySchema,
  quarry: partySchema,
  lead: wholeNumber(1 - DECISIVE_LEAD, DECISIVE_LEAD - 1),
  /** The round of its latest contest. */
  contestedIn: v.optional(wholeNumber(0)),
  /** What one party has rolled, while the other has yet to. */
  rolled: v.optional(v.object({ party: v.picklist(PARTIES), total: totalSchema })),
});

const shapeSchema = v.object({
  ...battleEntries,
  rules: v.literal("gridless"),
  options: optionsSchema,
  board: boardSchema,
  terrain: v.optional(terrainListSchema),
  /** The version of the scene's layout that the board comes from. */
  layoutVersion: v.optional(wholeNumber(0)),
  /** The doors that were open, and those that were locked, when an edit of the layout took them away. */
  lostDoors: v.optional(listOf(linkSchema.entries.between)),
  lostLocks: v.optional(listOf(linkSchema.entries.between)),
  fixedRanges: v.array(v.strictTuple([idSchema, idSchema, rangeSchema])),
  /**
   * Fixed ranges that were suspended when a place was deleted, each with that place. They are kept until either unit
   * moves.
   */
  lostRanges: v.optional(v.array(v.strictTuple([idSchema, idSchema, rangeSchema, placeIdSchema]))),
  waiting: v.nullable(pendingMoveSchema),
  chase: v.nullable(chaseSchema),
  units: unitListOf(unitSchema),
});

export type GridlessBattle = v.InferOutput<typeof shapeSchema>;
export type GridlessUnit = v.InferOutput<typeof unitSchema>;
export type SeatedUnit = Seated<GridlessBattle>;
export type GridlessMove = v.InferOutput<typeof pendingMoveSchema>;
export type Leg = v.InferOutput<typeof legSchema>;
export type Chase = v.InferOutput<typeof chaseSchema>;

export const gridlessMove = new PendingMoveSlot<GridlessBattle, GridlessMove>("waiting", "moveLapsed");

function holdsTogether(battle: GridlessBattle): boolean {
  const { board, units, chase } = battle;
  const move = gridlessMove.of(battle);
  const places = placesOf(board);
  const isOnBoard = (id: string): boolean => typeof findUnit(battle, id)?.at === "string";
  return (
    !refuseBadLayout(board) &&
    units.every(({ at, object, status }) => (at === null ? !object || status === "gone" : places.has(at))) &&
    (!move || (isOnBoard(move.unit) && places.has(move.to))) &&
    (!chase || [...chase.pursuers, ...chase.quarry].every(isOnBoard))
  );
}

export const battleSchema = v.pipe(shapeSchema, v.check(holdsTogether));
