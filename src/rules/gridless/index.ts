import * as v from "valibot";
import { BEFORE_SEATING, freshUnit, idsOf, isPresent, isSeating, recruitEntries } from "../../engine/battle";
import { fullBudget, refreshBudgets } from "../../engine/budget";
import type { Draft } from "../../engine/draft";
import { withIdsSwapped } from "../../engine/pending-move";
import { invalid, parse, refuse } from "../../engine/result";
import type { RuleSet } from "../../engine/rule-set";
import { idSchema, listOf, wholeNumber } from "../../engine/schemas";
import { AWAY, boardSchema, refuseBadLayout } from "./board";
import { settleChase } from "./chase";
import { gridlessAttacks, gridlessCommands, type GridlessCommand } from "./commands";
import { isEngaged } from "./engagement";
import { gridlessEvents, gridlessProblems } from "./messages";
import { offersTo } from "./offers";
import { settlePendingMove, stillToAnswer } from "./parting";
import { CENTER, unknownPlace } from "./places";
import { shift } from "./position";
import { rangeOf } from "./range";
import { battleSchema, gridlessMove, optionsSchema, placeSchema, speedSchema, type GridlessBattle } from "./state";

const PARTY = "allies";

const setupSchema = v.object({
  options: v.optional(optionsSchema, {}),
  board: boardSchema,
  layoutVersion: v.optional(wholeNumber(0)),
});
const recruitsSchema = listOf(
  v.object({ ...recruitEntries, at: v.nullish(placeSchema, null), speed: v.optional(speedSchema, 1) }),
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
  startTurn: refreshBudgets,
  offers: offersTo,
  range: rangeOf,
  hasEscaped: ({ at }) => at === AWAY,

  prepare(input) {
    const setup = parse(setupSchema, input, "setup");
    if (!setup.ok) return setup;
    const { options, board } = setup.value;
    const refusal = refuseBadLayout(board);
    if (refusal) return refusal;
    // Crossing a barrier takes a Move and an action.
    if (options.actions + options.freeMoves < 2) return refuse({ code: "budgetTooSmall" });
    const atRest = { fixedRanges: [], waiting: null, chase: null, units: [] };
    return { ok: true, battle: { ...BEFORE_SEATING, ...atRest, rules: "gridless", ...setup.value } };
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
      }),
    );
    return { ok: true, units };
  },

  locate({ board }, _unit, at) {
    const place = parse(placeSchema, at, "command.at");
    return place.ok ? (unknownPlace(board, place.value) ?? { ok: true, at: place.value }) : place;
  },

  relocate: (draft, id, at) => shift(draft, [id], at),

  /** A unit that was taken for one of the party gets the choice of seat that it was denied. */
  changedSide(draft, id) {
    if (isSeatingCircles(draft.battle) && draft.unit(id).at === CENTER) shift(draft, [id], null);
  },

  changedId(draft, swap) {
    const { fixedRanges, waiting, chase } = draft.battle;
    draft.set({
      fixedRanges: fixedRanges.map(([a, b, range]) => [swap(a), swap(b), range]),
      waiting: waiting && { ...withIdsSwapped(waiting, swap), closeTo: swap(waiting.closeTo) },
      chase: chase && { ...chase, pursuers: chase.pursuers.map(swap), quarry: chase.quarry.map(swap) },
    });
  },

  settle(draft) {
    seatParty(draft);
    settlePendingMove(draft);
    settleChase(draft);
  },

  answerers(battle) {
    const move = gridlessMove.of(battle);
    return move ? [stillToAnswer(battle)[0] ?? move.unit] : [];
  },

  summarizeBattle: ({ chase }) => ({ chase: chase && { lead: chase.lead } }),
  summarizeUnit: (battle, unit) => ({ engaged: isEngaged(battle, unit) }),
};
