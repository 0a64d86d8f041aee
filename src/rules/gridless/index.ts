import * as v from "valibot";
import {
  BEFORE_SEATING,
  freshUnit,
  idsOf,
  isPresent,
  isSeating,
  OBJECT_SIDE,
  recruitEntries,
  type Draft,
} from "../../engine/battle";
import { fullBudget, refreshBudgets } from "../../engine/budget";
import { settleRiders } from "../../engine/carrying";
import { storedConditions } from "../../engine/conditions";
import { flightEntries, flightOf } from "../../engine/flight";
import { invalid, parse, refuse } from "../../engine/result";
import { withIdsSwapped, type RuleSet } from "../../engine/rule-set";
import { idSchema, listOf, placeIdSchema, wholeNumber } from "../../engine/schemas";
import { meetHazardsUnderfoot, terrainField } from "../../engine/terrain";
import { conditionEntries } from "../../engine/vocabulary";
import { AWAY, boardSchema, boardWithOnly, refuseBadLayout } from "./board";
import { settleChase } from "./chase";
import { gridlessCommands, offersTo, type GridlessCommand } from "./commands";
import { gridlessEvents, gridlessProblems } from "./messages";
import { settlePendingMove, stillToAnswer } from "./moves";
import { CENTER, placeTerrainListSchema, refuseStrayTerrain, unknownPlace } from "./places";
import { carriage, shift } from "./position";
import { gridlessAttacks, isEngaged, rangeOf } from "./range";
import { battleSchema, gridlessMove, optionsSchema, speedSchema, type GridlessBattle } from "./state";
import { gridlessTactics } from "./tactics";

const PARTY = "allies";

const setupSchema = v.object({
  options: v.optional(optionsSchema, {}),
  board: boardSchema,
  terrain: v.optional(placeTerrainListSchema, []),
  layoutVersion: v.optional(wholeNumber(0)),
});
const fighterEntries = {
  ...recruitEntries,
  ...flightEntries,
  ...conditionEntries,
  at: v.nullish(placeIdSchema, null),
  speed: v.optional(speedSchema, 1),
};
const recruitsSchema = listOf(
  v.variant("object", [
    v.object({ ...fighterEntries, object: v.optional(v.literal(false)) }),
    v.object({
      ...fighterEntries,
      object: v.literal(true),
      side: v.optional(idSchema, OBJECT_SIDE),
      at: placeIdSchema,
    }),
  ]),
);

const isSeatingCircles = (battle: GridlessBattle): boolean => isSeating(battle) && battle.board.method === "circles";

/** In the circles the party starts in the middle, and chooses no seat. */
function seatParty(draft: Draft<GridlessBattle>): void {
  if (!isSeatingCircles(draft.battle)) return;
  const unseated = draft.battle.units.filter((unit) => unit.side === PARTY && unit.at === null && isPresent(unit));
  draft.updateEach(idsOf(unseated), () => ({ at: CENTER, preset: null }));
}

export const gridlessRules: RuleSet<GridlessBattle, GridlessCommand> = {
  battleSchema,
  sideSchema: idSchema,
  commands: new Map(Object.entries(gridlessCommands)),
  openFields: { join: { units: recruitsSchema }, setBoard: { board: boardSchema } },
  messages: [...gridlessEvents, ...gridlessProblems],
  reachQuery: gridlessAttacks.reachQuery,
  pendingMove: gridlessMove,
  allowance: ["budget"],
  turnFields: ["budget"],
  excerpt: {
    entries: { board: v.optional(boardSchema) },
    of: ({ board }, places) => (places.length > 0 ? { board: boardWithOnly(board, places) } : undefined),
  },
  offers: offersTo,
  tactics: gridlessTactics,
  range: rangeOf,
  hasEscaped: ({ at }) => at === AWAY,

  prepare(input) {
    const setup = parse(setupSchema, input, "setup");
    if (!setup.ok) return setup;
    const { terrain, ...fields } = setup.value;
    const { options, board } = fields;
    const refusal = refuseBadLayout(board) ?? refuseStrayTerrain(board, terrain);
    if (refusal) return refusal;
    // Crossing a barrier takes a Move and an action.
    if (options.actions + options.freeMoves < 2) return refuse({ code: "budgetTooSmall" });
    const atRest = { fixedRanges: [], waiting: null, chase: null, units: [] };
    return {
      ok: true,
      battle: { ...BEFORE_SEATING, ...atRest, rules: "gridless", ...fields, ...terrainField(terrain) },
    };
  },

  enlist(battle, input) {
    const recruits = parse(recruitsSchema, input, "units");
    if (!recruits.ok) return recruits;
    for (const { id, at } of recruits.value) {
      if (at === null && !isSeating(battle)) return invalid("joinerNeedsPlace", { id });
      const refusal = at !== null && unknownPlace(battle.board, at);
      if (refusal) return refusal;
    }
    const units = recruits.value.map((recruit) =>
      freshUnit(recruit, {
        at: recruit.at,
        huddle: 0,
        speed: recruit.speed,
        budget: fullBudget(battle.options),
        ...flightOf(recruit),
        ...storedConditions(recruit),
        ...(recruit.object && { object: true, side: OBJECT_SIDE }),
      }),
    );
    return { ok: true, units };
  },

  locate({ board }, _unit, at) {
    const place = parse(placeIdSchema, at, "command.at");
    return place.ok ? (unknownPlace(board, place.value) ?? { ok: true, at: place.value }) : place;
  },

  relocate: (draft, id, at) => shift(draft, [id], at),

  /** A unit that was seated in the middle as one of the party, and changes side, now chooses a seat. */
  changedSide(draft, id) {
    if (isSeatingCircles(draft.battle) && draft.unit(id).at === CENTER) shift(draft, [id], null);
  },

  changedId(draft, swap) {
    const { fixedRanges, lostRanges, waiting, chase } = draft.battle;
    draft.set({
      fixedRanges: fixedRanges.map(([a, b, range]) => [swap(a), swap(b), range]),
      ...(lostRanges && { lostRanges: lostRanges.map(([a, b, range, at]) => [swap(a), swap(b), range, at]) }),
      waiting: waiting && { ...withIdsSwapped(waiting, swap), closeTo: swap(waiting.closeTo) },
      chase: chase && { ...chase, pursuers: chase.pursuers.map(swap), quarry: chase.quarry.map(swap) },
    });
  },

  startTurn(draft, ids) {
    refreshBudgets(draft, ids);
    meetHazardsUnderfoot(draft, ids);
  },

  settle(draft) {
    seatParty(draft);
    settleRiders(draft, carriage);
    settlePendingMove(draft);
    settleChase(draft);
  },

  answerers(battle) {
    const move = gridlessMove.of(battle);
    return move ? [stillToAnswer(battle)[0] ?? move.unit] : [];
  },

  summarizeBattle: ({ chase }) => ({ chase: chase && { lead: chase.lead } }),
  summarizeUnit: (battle, unit) => ({ engaged: isEngaged(battle, unit), aloft: unit.aloft ?? false }),
};
