import { isOrders, type LogEntry } from "../authority/log";
import { findUnit, isSeating, type Battle, type Unit } from "../engine/battle";
import { actingUnits, turnKey } from "../engine/turns";
import { idsIn } from "../engine/vocabulary";
import { isResult } from "./highlights";
import { isRetraction, toldEvents, type LogItem } from "./log-view";
import type { Perspective } from "./perspective";
import { secrecyIn } from "./secrets";
import type { HazardRoll } from "./terrain/hazards";

// A unit's turn has one chat card, which grows with each step. Results are listed above the steps.

export interface Card {
  /** Each has the portrait of the affected unit. */
  readonly results: readonly { readonly text: string; readonly image: string | undefined }[];
  readonly steps: readonly string[];
  readonly waived: readonly string[];
  readonly folded: readonly string[];
  readonly hazards: readonly HazardRoll[];
}

export interface Turn {
  readonly unit: Unit;
  readonly round: number;
  /** Differs between any two turns of a fight. */
  readonly key: string;
}

const standsApart = ({ command, events }: LogEntry): boolean =>
  events.some(isRetraction) || isOrders(command) || (!!command && command.unit === undefined);

/**
 * The turn that an entry belongs to. There is none for an undo, for orders, or if it would name a hidden unit. `first`
 * is the entry that began its step.
 */
export function turnOf(before: Battle, after: Battle, entry: LogEntry, first: LogEntry = entry): Turn | undefined {
  if (standsApart(entry) || standsApart(first)) return undefined;
  const { events, command = first.command } = entry;
  // Events at a change of turn, such as a hazard, belong to the next unit's card.
  const battle = events.some(({ type }) => type === "turnStarted" || type === "phaseStarted") ? after : before;
  const acting = isSeating(battle) ? [] : actingUnits(battle);
  const unit = acting.length === 1 ? acting[0] : acting.find(({ id }) => id === command?.unit);
  if (!unit || unit.hidden || findUnit(after, unit.id)?.hidden) return undefined;
  return { unit, round: battle.round, key: `${turnKey(battle)} ${unit.id}` };
}

export function cardOf(
  view: Perspective,
  entry: LogEntry,
  { lines, waived, folded = [], rolls = [] }: LogItem,
  imageOf: (unit: Unit) => string | undefined,
): Card {
  const isSecret = secrecyIn(entry, view.viewer);
  const results = toldEvents(view, entry).flatMap(({ event, line }) => {
    const [id = ""] = idsIn(event.target ?? event.units ?? event.unit).filter((each) => !isSecret(each));
    const unit = findUnit(view.battle, id);
    return isResult(event) && lines.includes(line) ? { text: line, image: unit && imageOf(unit) } : [];
  });
  const steps = lines.filter((line) => !results.some(({ text }) => text === line));
  return { results, steps, waived: waived ? [waived] : [], folded, hazards: rolls };
}

export const joined = (cards: readonly Card[]): Card => ({
  results: cards.flatMap(({ results }) => results),
  steps: cards.flatMap(({ steps }) => steps),
  waived: cards.flatMap(({ waived }) => waived),
  folded: cards.flatMap(({ folded }) => folded),
  hazards: cards.flatMap(({ hazards }) => hazards),
});
