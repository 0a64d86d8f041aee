import * as v from "valibot";
import { attackOffers } from "../../engine/attacks";
import { areHostile, BEFORE_SEATING, freshUnit, isSeating, recruitEntries } from "../../engine/battle";
import { fullBudget, refreshBudgets } from "../../engine/budget";
import { settleRiders } from "../../engine/carrying";
import { storedConditions } from "../../engine/conditions";
import { flightEntries, flightOf, flightOffers } from "../../engine/flight";
import { parse } from "../../engine/result";
import type { RuleSet } from "../../engine/rule-set";
import { flagSchema, listOf } from "../../engine/schemas";
import { meetHazardsUnderfoot, terrainField } from "../../engine/terrain";
import { conditionEntries } from "../../engine/vocabulary";
import { carriage, linesAttacks, linesCommands, type LinesCommand } from "./commands";
import { linesEvents, linesProblems } from "./messages";
import { slip } from "./slip";
import {
  battleSchema,
  depthOf,
  LINES,
  lineSchema,
  lineTerrainSchema,
  optionsSchema,
  sideSchema,
  type Line,
  type LinesBattle,
} from "./state";
import { linesTactics } from "./tactics";

const setupSchema = v.object({
  options: v.optional(optionsSchema, {}),
  terrain: v.optional(listOf(lineTerrainSchema), []),
});
const recruitsSchema = listOf(
  v.object({
    ...recruitEntries,
    side: sideSchema,
    at: v.nullish(lineSchema, null),
    surprised: flagSchema,
    ...flightEntries,
    ...conditionEntries,
  }),
);

function entryLine(battle: LinesBattle, surprised: boolean, wanted: Line | null): Line | null {
  if (!isSeating(battle)) return "far";
  return wanted ?? (surprised ? "front" : null);
}

export const linesRules: RuleSet<LinesBattle, LinesCommand> = {
  battleSchema,
  sideSchema,
  commands: new Map(Object.entries(linesCommands)),
  openFields: { join: { units: recruitsSchema } },
  messages: [...linesEvents, ...linesProblems],
  reachQuery: linesAttacks.reachQuery,
  tactics: linesTactics,
  allowance: ["budget"],
  turnFields: ["budget"],
  summarizeUnit: (_battle, { aloft = false }) => ({ aloft }),

  startTurn(draft, ids) {
    refreshBudgets(draft, ids);
    meetHazardsUnderfoot(draft, ids);
  },

  settle(draft) {
    settleRiders(draft, carriage);
    slip(draft);
  },

  prepare(input) {
    const setup = parse(setupSchema, input, "setup");
    if (!setup.ok) return setup;
    const { options, terrain } = setup.value;
    return { ok: true, battle: { ...BEFORE_SEATING, rules: "lines", options, ...terrainField(terrain), units: [] } };
  },

  enlist(battle, input) {
    const recruits = parse(recruitsSchema, input, "units");
    if (!recruits.ok) return recruits;
    const units = recruits.value.map((recruit) =>
      freshUnit(recruit, {
        side: recruit.side,
        at: entryLine(battle, recruit.surprised, recruit.at),
        surprised: recruit.surprised,
        budget: fullBudget(battle.options),
        ...flightOf(recruit),
        ...storedConditions(recruit),
      }),
    );
    return { ok: true, units };
  },

  locate(_battle, _unit, at) {
    const line = parse(lineSchema, at, "command.at");
    return line.ok ? { ok: true, at: line.value } : line;
  },

  relocate: (draft, id, at) => draft.update(id, { at }),
  changedSide: (draft, id) => draft.update(id, { at: entryLine(draft.battle, draft.unit(id).surprised, null) }),

  offers(battle, unit) {
    const { id } = unit;
    if (isSeating(battle)) return unit.at === null ? LINES.map((at) => ({ type: "seat", unit: id, at })) : [];
    return [
      ...attackOffers(battle, unit),
      ...LINES.filter((line) => line !== unit.at).map((to): LinesCommand => ({ type: "move", unit: id, to })),
      ...flightOffers(unit),
      ...(["flee", "other", "endTurn"] as const).map((type) => ({ type, unit: id })),
    ];
  },

  range(_battle, a, b) {
    if (a.at === null || b.at === null) return null;
    return areHostile(a, b) ? depthOf(a.at) + depthOf(b.at) + 1 : Math.abs(depthOf(a.at) - depthOf(b.at));
  },
};
