import * as v from "valibot";
import { isActive, isSeating, type Unit } from "../engine/battle";
import type { Ledger } from "./ledger";
import { standingEntriesBackwards } from "./log";
import { eventsWith } from "./messages";
import { textAt, type Changes, type Records } from "./records";

// What is kept of a fight's start, so that it can be called off.

const DEPARTURES = eventsWith("nowDown", "nowGone");
const ENTRIES_SEARCHED = 100;

/** Until someone has done something, or had a whole turn. The turn of a unit that was down from the start is no turn. */
export function hasJustBegun(ledger: Ledger): boolean {
  const { battle } = ledger;
  const isFresh = (unit: Unit): boolean =>
    unit.lastTurn < 1 || (unit.unused.length > 0 && (unit.acting || !isActive(unit)));
  if (battle.round !== 1 || !battle.units.every(isFresh)) return isSeating(battle);
  const entries = [...standingEntriesBackwards(ledger, ENTRIES_SEARCHED)].reverse();
  const types = entries.flatMap(({ events }) => events.map(({ type }) => type));
  const firstEnding = types.indexOf("turnEnded");
  return firstEnding < 0 || !types.slice(firstEnding).some((type) => DEPARTURES.includes(type));
}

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
