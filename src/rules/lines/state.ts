import * as v from "valibot";
import { battleEntries, unitEntries } from "../../engine/battle";
import { budgetedUnitEntries, budgetOptionEntries } from "../../engine/budget";
import { flightEntries } from "../../engine/flight";
import { unitListOf } from "../../engine/schemas";
import { marked, terrainListSchema, traitEntries } from "../../engine/vocabulary";

/** In order of distance from the enemy. */
export const LINES = ["front", "rear", "far"] as const;
export const SIDES = ["allies", "enemies"] as const;

export type Line = (typeof LINES)[number];
export type Side = (typeof SIDES)[number];

export const lineSchema = v.picklist(LINES);
export const sideSchema = v.picklist(SIDES);
export const optionsSchema = v.object(budgetOptionEntries);

const unitSchema = v.object({
  ...unitEntries,
  side: sideSchema,
  at: v.nullable(lineSchema),
  surprised: v.boolean(),
  ...budgetedUnitEntries,
  ...flightEntries,
});

/** No line is difficult, since a Move goes one line whatever lies there. */
export const lineTerrainSchema = v.object({
  at: marked("place", lineSchema),
  side: marked("side", sideSchema),
  ...v.omit(v.object(traitEntries), ["difficult"]).entries,
});

export const battleSchema = v.object({
  ...battleEntries,
  rules: v.literal("lines"),
  options: optionsSchema,
  terrain: v.optional(terrainListSchema),
  units: unitListOf(unitSchema),
});

export type LinesUnit = v.InferOutput<typeof unitSchema>;
export type LinesBattle = v.InferOutput<typeof battleSchema>;

export const depthOf = (line: Line): number => LINES.indexOf(line);
