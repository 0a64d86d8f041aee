import * as v from "valibot";
import { BEFORE_SEATING, freshUnit, isSeating, recruitEntries } from "../../engine/battle";
import { invalid, parse, refuse, type Result } from "../../engine/result";
import { flagSchema, idSchema, listOf, textSchema, wholeNumber, type Fields } from "../../engine/schemas";
import { hasFreeSquare, headingTo, refuseOffBoard } from "./grid";
import { isBarredTo } from "./routes";
import {
  boardSchema,
  consequenceSchema,
  countsAsSchema,
  entriesOf,
  headingSchema,
  hpSchema,
  MAX_MASTERIES,
  MAX_RANKS,
  optionsSchema,
  squareSchema,
  type GroundBattle,
  type GroundUnit,
  type Square,
} from "./state";
import { fullHp, masteryKey, typesOf } from "./stats";
import { defineType, definitionSchema, type UnitType } from "./unit-types";

export const masteriesSchema = v.pipe(
  entriesOf(wholeNumber(0, MAX_RANKS)),
  v.transform((entries) => entries.filter(([, ranks]) => ranks > 0)),
  // Of two spellings of one mastery, the later counts.
  v.transform((entries) => [...new Map(entries.map(([name, ranks]) => [masteryKey(name), ranks]))]),
  v.maxLength(MAX_MASTERIES),
);

export const combatMasterySchema = v.pipe(v.string(), v.transform(masteryKey), idSchema);

export const objectiveEntries = { name: idSchema, goal: v.nullish(wholeNumber(1), null) };

const setupSchema = v.object({
  options: v.optional(optionsSchema, {}),
  /** Null from a host whose map has no squares. */
  board: v.nullable(boardSchema),
  unitTypes: v.optional(entriesOf(definitionSchema), {}),
  objectives: v.optional(listOf(v.object(objectiveEntries)), []),
});

const declaredEntries = {
  type: idSchema,
  masteries: v.optional(masteriesSchema, {}),
  combatMastery: v.optional(combatMasterySchema),
  hp: v.nullish(hpSchema, null),
  countsAs: v.optional(countsAsSchema, "vehicle"),
  loneRider: flagSchema,
};

/** A declaration as a host remembers it for the next event, in the form that a recruit takes. */
export const rememberedEntries = {
  ...declaredEntries,
  type: v.optional(idSchema, "infantry"),
  masteries: v.pipe(
    declaredEntries.masteries,
    v.transform((entries) => Object.fromEntries(entries)),
  ),
};

export function declarationOf(unit: GroundUnit): Fields<typeof rememberedEntries> {
  const { type, masteries, combatMastery, declaredHp: hp, countsAs, loneRider } = unit;
  return { type, masteries: Object.fromEntries(masteries), combatMastery, hp, countsAs, loneRider };
}

export const recruitsSchema = listOf(
  v.object({
    ...recruitEntries,
    at: v.nullish(squareSchema, null),
    heading: v.nullish(headingSchema, null),
    ...declaredEntries,
    player: v.nullish(idSchema, null),
    consent: flagSchema,
    approved: v.optional(v.boolean(), true),
    consequence: v.nullish(consequenceSchema, null),
    note: v.optional(textSchema, ""),
  }),
);

export function prepare(input: unknown): Result<{ battle: GroundBattle }> {
  const setup = parse(setupSchema, input, "setup");
  if (!setup.ok) return setup;
  const { options, board } = setup.value;
  if (!board) return invalid("noSquareGrid");
  const unitTypes: UnitType[] = [];
  for (const [id, definition] of setup.value.unitTypes) {
    const defined = defineType(id, definition);
    if (!defined.ok) return defined;
    unitTypes.push(defined.type);
  }
  const named = new Map(setup.value.objectives.map((objective) => [objective.name, { ...objective, progress: [] }]));
  const fields = { options, board, unitTypes, objectives: [...named.values()], obstacles: [], march: null, units: [] };
  const battle: GroundBattle = { ...BEFORE_SEATING, rules: "ground", ...fields };
  const refusal = refuseOffBoard(battle, [...board.blocked, ...(board.cover ?? [])]);
  return refusal ?? (hasFreeSquare(board) ? { ok: true, battle } : refuse({ code: "noFreeSquare" }));
}

export function locate(battle: GroundBattle, unit: GroundUnit, input: unknown): Result<{ at: Square }> {
  const square = parse(squareSchema, input, "command.at");
  if (!square.ok) return square;
  const at = square.value;
  const refusal = refuseOffBoard(battle, [at]);
  return refusal ?? (isBarredTo(battle, unit, at) ? refuse({ code: "squareBlocked", square: at }) : { ok: true, at });
}

/** A unit that has chosen no heading faces the middle of the board. */
export function headingAt({ board }: GroundBattle, unit: GroundUnit, at: Square): number {
  return unit.heading ?? headingTo(at, [(board.width - 1) / 2, (board.height - 1) / 2]);
}

export function enlist(battle: GroundBattle, input: unknown): Result<{ units: GroundUnit[] }> {
  const recruits = parse(recruitsSchema, input, "units");
  if (!recruits.ok) return recruits;
  const units: GroundUnit[] = [];
  for (const { name, hp, approved, ...recruit } of recruits.value) {
    if (!typesOf(battle).has(recruit.type)) return invalid("unknownType", { id: recruit.type });
    const unit: GroundUnit = freshUnit(
      { name, ...recruit },
      {
        ...recruit,
        approved: approved || !isSeating(battle),
        hp: 1,
        declaredHp: hp,
        moves: 0,
        attacks: 0,
        marks: [],
        aboard: null,
        boarded: null,
        effects: [],
        owes: null,
        lasting: "",
        request: null,
      },
    );
    if (unit.at) {
      const place = locate(battle, unit, unit.at);
      if (!place.ok) return place;
    } else if (!isSeating(battle)) return invalid("needsSquare", { id: unit.id });
    const heading = unit.at ? headingAt(battle, unit, unit.at) : unit.heading;
    units.push({ ...unit, hp: fullHp(battle, unit), heading });
  }
  return { ok: true, units };
}
