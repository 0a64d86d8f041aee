import * as v from "valibot";
import { attackCommand } from "../../engine/attacks";
import { BEFORE_SEATING, freshUnit, idsOf, isPresent, isSeating, recruitEntries } from "../../engine/battle";
import { fullBudget, refreshBudgets } from "../../engine/budget";
import { budgetCommands } from "../../engine/commands/budget-commands";
import type { Draft } from "../../engine/draft";
import { invalid, parse, refuse } from "../../engine/result";
import type { RuleSet } from "../../engine/rule-set";
import { idSchema, listOf } from "../../engine/schemas";
import { boardSchema, layoutFault } from "./board";
import { chaseCommands, settleChase } from "./chase";
import { correctionCommands } from "./corrections";
import { isEngaged } from "./engagement";
import { moveCommands } from "./moves";
import { offersTo } from "./offers";
import { partingCommands, settleWaitingMove, stillToAnswer } from "./parting";
import { CENTER, unknownPlace } from "./places";
import { lapseMove, shift } from "./position";
import { rangeOf } from "./range";
import { reachByRange } from "./reach";
import { battleSchema, optionsSchema, placeSchema, speedSchema, type GridlessBattle } from "./state";

const PARTY = "allies";
const NOBODY: readonly string[] = [];

const setupSchema = v.object({ options: v.optional(optionsSchema, {}), board: boardSchema });
const recruitsSchema = listOf(
  v.object({ ...recruitEntries, at: v.nullish(placeSchema, null), speed: v.optional(speedSchema, 1) }),
);

const isSeatingCircles = (battle: GridlessBattle): boolean => isSeating(battle) && battle.board.method === "circles";

/** Z3. */
function seatParty(draft: Draft<GridlessBattle>): void {
  if (!isSeatingCircles(draft.battle)) return;
  const unseated = draft.battle.units.filter((unit) => unit.side === PARTY && unit.at === null && isPresent(unit));
  draft.updateEach(idsOf(unseated), () => ({ at: CENTER, preset: null }));
}

export const gridlessRules: RuleSet<GridlessBattle> = {
  battleSchema,
  sideSchema: idSchema,
  commands: {
    ...budgetCommands,
    ...moveCommands,
    ...partingCommands,
    ...chaseCommands,
    ...correctionCommands,
    attack: attackCommand(reachByRange),
  },
  offers: offersTo,
  range: rangeOf,

  prepare(input) {
    const setup = parse(setupSchema, input, "setup");
    if (!setup.ok) return setup;
    const { options, board } = setup.value;
    const fault = layoutFault(board);
    if (fault) return fault;
    // Z7. Crossing a barrier takes a Move and an action.
    if (options.actions + options.freeMoves < 2) return refuse({ code: "budgetTooSmall" });
    const atRest = { fixedRanges: [], waiting: null, chase: null, units: [] };
    return { ok: true, battle: { ...BEFORE_SEATING, ...atRest, rules: "gridless", options, board } };
  },

  enlist(battle, input) {
    const recruits = parse(recruitsSchema, input, "units");
    if (!recruits.ok) return recruits;
    for (const { id, at } of recruits.value) {
      if (at === null && !isSeating(battle)) return invalid("joinerNeedsPlace", { id });
      const fault = at !== null && unknownPlace(battle.board, at);
      if (fault) return fault;
    }
    const units = recruits.value.map((recruit) => ({
      at: recruit.at,
      huddle: 0,
      speed: recruit.speed,
      budget: fullBudget(battle.options),
      // Last: V8 gives every object a shape of its own when fields follow a leading spread, which slows large fights.
      ...freshUnit(recruit),
    }));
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

  startTurn(draft, ids) {
    const mover = draft.battle.waiting?.unit;
    if (mover !== undefined && (ids.includes(mover) || !draft.unit(mover).acting)) lapseMove(draft);
    refreshBudgets(draft, ids);
  },

  settle(draft) {
    seatParty(draft);
    settleWaitingMove(draft);
    settleChase(draft);
  },

  answerers: (battle) => (battle.waiting ? [stillToAnswer(battle)[0] ?? battle.waiting.unit] : NOBODY),
  summarizeBattle: ({ chase }) => ({ chase: chase && { lead: chase.lead } }),
  summarizeUnit: (battle, unit) => ({ engaged: isEngaged(battle, unit) }),
};
