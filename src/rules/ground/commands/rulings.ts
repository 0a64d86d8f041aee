import * as v from "valibot";
import { findUnits, isSeating, sidesOf } from "../../../engine/battle";
import { battleCommand, GM_ONLY, unitCommand, type CommandRules } from "../../../engine/command";
import { invalid, refuse } from "../../../engine/result";
import { flagSchema, idSchema, listOf, textSchema, wholeNumber } from "../../../engine/schemas";
import { sideField, unitsField } from "../../../engine/vocabulary";
import { objectiveEntries } from "../enlist";
import { hasFreeSquare, isSameSquare, refuseOffBoard } from "../grid";
import { allowanceSchema, retreatDistanceSchema, squareSchema, type GroundBattle, type Square } from "../state";
import { fullHp } from "../stats";
import { MAX_HP } from "../unit-types";

// What the GM changes by hand as the event runs.

const MAX_SCORE = 1_000_000;

const correctionEntries = {
  hp: v.optional(wholeNumber(0, MAX_HP)),
  moves: v.optional(allowanceSchema),
  attacks: v.optional(allowanceSchema),
  clearEffects: flagSchema,
};

/** A field that is left out stays as it is. */
const noteEntries = { units: unitsField, note: v.optional(textSchema), public: v.optional(v.boolean()) };

const scoreEntries = { name: idSchema, side: sideField, amount: wholeNumber(-MAX_SCORE, MAX_SCORE) };
const blockEntries = { squares: listOf(squareSchema), blocked: v.boolean() };

/** A list of squares with some put in, or taken out. */
function withSquares(list: readonly Square[], squares: readonly Square[], isIn: boolean): Square[] {
  const changed = new Map(squares.map((at) => [String(at), at]));
  return [...list.filter((at) => !changed.has(String(at))), ...(isIn ? changed.values() : [])];
}

export const rulingCommands = {
  /** At 0 HP the unit falls as if hit, and with more it gets up. Moves or attacks given can really be used. */
  correct: unitCommand(GM_ONLY, correctionEntries, (battle, unit, correction) => {
    const { hp = unit.hp, moves = unit.moves, attacks = unit.attacks } = correction;
    const full = fullHp(battle, unit);
    if (hp === 0 && isSeating(battle)) return refuse({ code: "stillSeating" });
    return {
      objection: hp > full ? { code: "aboveFullHp", unit: unit.id, hp: full } : undefined,
      apply(draft) {
        draft.update(unit.id, {
          hp,
          moves,
          attacks,
          ...(hp > full && { declaredHp: hp }),
          ...(hp > 0 && unit.status === "down" && { status: "active", owes: null }),
          ...((moves > unit.moves || attacks > unit.attacks) && { marks: [] }),
          ...(correction.clearEffects && { effects: [] }),
        });
        draft.emit({ type: "corrected", unit: unit.id, hp, moves, attacks });
      },
    };
  }),

  /** Applies to the unit's pending retreat, or else to its next one. */
  setRetreatDistance: unitCommand(GM_ONLY, { distance: retreatDistanceSchema }, (_battle, { id }, { distance }) => ({
    apply(draft) {
      draft.update(id, { retreatDistance: distance });
      draft.emit({ type: "retreatSet", unit: id, count: distance });
    },
  })),

  setNote: battleCommand(GM_ONLY, noteEntries, (battle, { units, note, public: noteIsPublic }) => {
    if (note === undefined && noteIsPublic === undefined) return invalid("badField", { field: "command.note" });
    const found = findUnits(battle, units);
    const change = { ...(note !== undefined && { note }), ...(noteIsPublic !== undefined && { noteIsPublic }) };
    return found.ok ? { apply: (draft) => draft.updateEach(units, () => change) } : found;
  }),

  /** It changes no figure, so unlike `defineType` it is never locked. */
  setTypePublic: battleCommand(GM_ONLY, { id: idSchema, public: v.boolean() }, ({ unitTypes }, change) => {
    if (!unitTypes.some(({ id }) => id === change.id)) return invalid("unknownType", { id: change.id });
    const changed = unitTypes.map((type) => (type.id === change.id ? { ...type, public: change.public } : type));
    return { apply: (draft) => draft.set({ unitTypes: changed }) };
  }),

  /** A unit that stands in a newly blocked square stays, and may leave. */
  setBlocked: battleCommand(GM_ONLY, blockEntries, (battle, { squares, blocked }) => {
    const offBoard = refuseOffBoard(battle, squares);
    if (offBoard) return offBoard;
    const board = { ...battle.board, blocked: withSquares(battle.board.blocked, squares, blocked) };
    const obstacles = battle.obstacles.filter(({ at }) => !squares.some((each) => isSameSquare(each, at)));
    if (!hasFreeSquare(board)) return refuse({ code: "noFreeSquare" });
    return { apply: (draft) => draft.set({ board, obstacles }) };
  }),

  setCover: battleCommand(GM_ONLY, { squares: listOf(squareSchema), cover: v.boolean() }, (battle, fields) => {
    const { board } = battle;
    const cover = withSquares(board.cover ?? [], fields.squares, fields.cover);
    return refuseOffBoard(battle, fields.squares) ?? { apply: (draft) => draft.set({ board: { ...board, cover } }) };
  }),

  /** Declares an objective, or changes its goal. */
  setObjective: battleCommand(GM_ONLY, objectiveEntries, ({ objectives }, { name, goal }) => ({
    apply(draft) {
      const isKnown = objectives.some((each) => each.name === name);
      const all = isKnown ? objectives : [...objectives, { name, goal, progress: [] }];
      draft.set({ objectives: all.map((each) => (each.name === name ? { ...each, goal } : each)) });
      draft.emit({ type: "objectiveSet", name });
    },
  })),

  dropObjective: battleCommand(GM_ONLY, { name: idSchema }, ({ objectives }, { name }) => {
    const kept = objectives.filter((each) => each.name !== name);
    if (kept.length === objectives.length) return invalid("unknownObjective", { id: name });
    return { apply: (draft) => draft.set({ objectives: kept }) };
  }),

  score: battleCommand(GM_ONLY, scoreEntries, (battle, { name, side, amount }) => {
    const objective = battle.objectives.find((each) => each.name === name);
    if (!objective) return invalid("unknownObjective", { id: name });
    if (!sidesOf(battle).includes(side)) return invalid("unknownSide", { id: side });
    const scores = new Map(objective.progress);
    const score = Math.max(0, Math.min(MAX_SCORE, (scores.get(side) ?? 0) + amount));
    const progress = [...scores.set(side, score)];
    return {
      apply(draft) {
        draft.set({ objectives: battle.objectives.map((each) => (each === objective ? { ...each, progress } : each)) });
        const isMet = objective.goal !== null && score >= objective.goal;
        draft.emit({ type: isMet ? "objectiveMet" : "scored", name, side, score });
      },
    };
  }),
} satisfies CommandRules<GroundBattle>;
