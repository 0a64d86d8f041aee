import * as v from "valibot";
import { isActive, isSeating, type Battle } from "../engine/battle";
import { textAt, type Changes, type Records } from "./records";

// What is kept of a fight's start, so that it can be called off.

/** Until someone has done something, or had a whole turn. */
export const hasJustBegun = (battle: Battle): boolean =>
  isSeating(battle) ||
  (battle.round === 1 &&
    battle.units.every((unit) => unit.lastTurn < 1 || !isActive(unit) || (unit.acting && unit.unused.length > 0)));

/** The scene's records that the start replaced, and the setup that it left. */
export const replacedSchema = v.object({ before: v.record(v.string(), v.string()), setup: v.string() });
type Replaced = v.InferOutput<typeof replacedSchema>;

export const replacedBy = (records: Records, changes: Changes): Replaced => ({
  before: Object.fromEntries(Object.keys(changes).map((key) => [key, textAt(records, key)])),
  setup: changes.setup ?? "",
});

/** Nothing if the GM has edited the setup since, as that work would be lost. */
export const changesBack = (records: Records, { before, setup }: Replaced): Changes =>
  textAt(records, "setup") === setup ? before : {};
