import * as v from "valibot";
import { attackOffers } from "../../engine/attacks";
import { BEFORE_SEATING, idsOf, isPresent, isSeating, OBJECT_SIDE, type Draft } from "../../engine/battle";
import { budgetedTurns, fighterEntries, freshFighter } from "../../engine/budgeted-rules";
import { settleRiders } from "../../engine/carrying";
import { isSeated } from "../../engine/command";
import { flightOffers } from "../../engine/flight";
import { invalid, parse, refuse } from "../../engine/result";
import { withIdsSwapped, type RuleSet } from "../../engine/rule-set";
import { idSchema, listOf, placeIdSchema, wholeNumber } from "../../engine/schemas";
import { terrainField } from "../../engine/terrain";
import { AWAY, boardSchema, boardWithOnly, linksOf, refuseBadLayout, type Link } from "./board";
import { settleChase } from "./chase";
import { gridlessCommands, type GridlessCommand } from "./commands";
import { gridlessEvents, gridlessProblems } from "./messages";
import { canStepAside, settlePendingMove, stillToAnswer } from "./moves";
import { CENTER, placesOf, placeTerrainListSchema, refuseStrayTerrain, RouteSearch, unknownPlace } from "./places";
import { carriage, shift, singleStepsOf } from "./position";
import { areClose, gridlessAttacks, isEngaged, rangeOf } from "./range";
import {
  battleSchema,
  gridlessMove,
  optionsSchema,
  speedSchema,
  type GridlessBattle,
  type GridlessUnit,
  type SeatedUnit,
} from "./state";
import { gridlessTactics } from "./tactics";

const PARTY = "allies";

const setupSchema = v.object({
  options: v.optional(optionsSchema, {}),
  board: boardSchema,
  terrain: v.optional(placeTerrainListSchema, []),
  layoutVersion: v.optional(wholeNumber(0)),
});
const entries = { ...fighterEntries, at: v.nullish(placeIdSchema, null), speed: v.optional(speedSchema, 1) };
const recruitsSchema = listOf(
  v.variant("object", [
    v.object({ ...entries, object: v.optional(v.literal(false)) }),
    v.object({ ...entries, object: v.literal(true), side: v.optional(idSchema, OBJECT_SIDE), at: placeIdSchema }),
  ]),
);

const isSeatingCircles = (battle: GridlessBattle): boolean => isSeating(battle) && battle.board.method === "circles";

/** In the circles the party starts in the middle, and chooses no seat. */
function seatParty(draft: Draft<GridlessBattle>): void {
  if (!isSeatingCircles(draft.battle)) return;
  const unseated = draft.battle.units.filter((unit) => unit.side === PARTY && unit.at === null && isPresent(unit));
  draft.updateEach(idsOf(unseated), () => ({ at: CENTER, preset: null }));
}

function retreatsOf(battle: GridlessBattle, unit: SeatedUnit): string[] {
  if (!isEngaged(battle, unit)) return [];
  return [...new Set([unit.at, ...singleStepsOf(battle, unit).map(({ to }) => to)])];
}

const doorsOf = ({ board }: GridlessBattle, { at }: SeatedUnit): Link[] =>
  linksOf(board).filter(({ door, between }) => door && between.includes(at));

/** The circles have 73 places, so only those that a whole turn might reach are worth listing. */
function destinationsOf(battle: GridlessBattle, unit: SeatedUnit): string[] {
  const { board, options } = battle;
  const places = placesOf(board);
  const moves = Math.max(...[options, unit.budget].map(({ actions, freeMoves }) => actions + freeMoves));
  const around = new RouteSearch(places, unit.at, { by: "sight" });
  const isWorthListing = (to: string): boolean =>
    board.method !== "circles" || unit.at === AWAY || (around.to(to)?.steps ?? 0) <= moves * unit.speed;
  return [...places.keys()].filter(
    (to) => to !== AWAY && (to === unit.at ? canStepAside(battle, unit) : isWorthListing(to)),
  );
}

function offersTo(battle: GridlessBattle, actor: GridlessUnit): GridlessCommand[] {
  const unit = actor.id;
  if (!isSeated(actor)) return [...placesOf(battle.board).keys()].map((at) => ({ type: "seat", unit, at }));
  if (isSeating(battle) || actor.object) return [];
  if (stillToAnswer(battle).includes(unit)) return [true, false].map((take) => ({ type: "react", unit, take }));

  const others = battle.units.filter((other) => isPresent(other) && !other.hidden && !areClose(battle, actor, other));
  return [
    ...(gridlessMove.of(battle)?.unit === unit ? [{ type: "resume", unit } as const] : []),
    ...attackOffers(battle, actor),
    ...others.map(({ id }): GridlessCommand => ({ type: "move", unit, closeTo: id })),
    ...destinationsOf(battle, actor).map((to): GridlessCommand => ({ type: "move", unit, to })),
    ...retreatsOf(battle, actor).map((to): GridlessCommand => ({ type: "disengage", unit, to })),
    ...flightOffers(actor),
    ...doorsOf(battle, actor).map(({ between, open }) => ({ type: "useDoor", unit, between, open: !open }) as const),
    { type: "other", unit },
    { type: "endTurn", unit },
  ];
}

export const gridlessRules: RuleSet<GridlessBattle, GridlessCommand> = {
  ...budgetedTurns,
  battleSchema,
  sideSchema: idSchema,
  commands: new Map(Object.entries(gridlessCommands)),
  openFields: { join: { units: recruitsSchema }, setBoard: { board: boardSchema } },
  messages: [...gridlessEvents, ...gridlessProblems],
  reachQuery: gridlessAttacks.reachQuery,
  pendingMove: gridlessMove,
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
    const units = recruits.value.map((recruit) => {
      const { at, speed, object } = recruit;
      return freshFighter(battle, recruit, { at, huddle: 0, speed, ...(object && { object, side: OBJECT_SIDE }) });
    });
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
