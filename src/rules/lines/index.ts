import * as v from "valibot";
import { attackOffers } from "../../engine/attacks";
import { areHostile, BEFORE_SEATING, isSeating } from "../../engine/battle";
import { budgetedTurns, fighterEntries, freshFighter } from "../../engine/budgeted-rules";
import { settleRiders } from "../../engine/carrying";
import { flightOffers } from "../../engine/flight";
import { parse } from "../../engine/result";
import type { RuleSet } from "../../engine/rule-set";
import { flagSchema, listOf } from "../../engine/schemas";
import { terrainField } from "../../engine/terrain";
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
  v.object({ ...fighterEntries, side: sideSchema, at: v.nullish(lineSchema, null), surprised: flagSchema }),
);

function entryLine(battle: LinesBattle, surprised: boolean, wanted: Line | null): Line | null {
  if (!isSeating(battle)) return "far";
  return wanted ?? (surprised ? "front" : null);
}

export const linesRules: RuleSet<LinesBattle, LinesCommand> = {
  ...budgetedTurns,
  battleSchema,
  sideSchema,
  commands: new Map(Object.entries(linesCommands)),
  openFields: { join: { units: recruitsSchema } },
  messages: [...linesEvents, ...linesProblems],
  reachQuery: linesAttacks.reachQuery,
  tactics: linesTactics,
  summarizeUnit: (_battle, { aloft = false }) => ({ aloft }),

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
    const units = recruits.value.map((recruit) => {
      const { side, at, surprised } = recruit;
      return freshFighter(battle, recruit, { side, at: entryLine(battle, surprised, at), surprised });
    });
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
