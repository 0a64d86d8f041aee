import { findUnit, idsOf, isActive, isPresent, isSeating, type Battle, type Unit } from "../engine/battle";
import type { BattleEvent } from "../engine/events";
import { rulesOf } from "../rules";
import type { Ledger } from "./ledger";
import {
  hiddenAmong,
  rulesWaived,
  standingEntriesBackwards,
  unitsIn,
  type Account,
  type LogEntry,
  type Told,
} from "./log";
import { placesNamedIn, sidesNamedIn } from "./messages";

const inSightIn = ({ units }: Battle): Unit[] => units.filter(({ hidden }) => !hidden);

function sidesFighting(battle: Battle, units: readonly Unit[]): string[] {
  const fighting = units.filter((unit) => isActive(unit) && !unit.object && !rulesOf(battle).hasEscaped?.(unit));
  return [...new Set(fighting.map(({ side }) => side))];
}

/** The only side that still has a fighting unit among these, if they belong to more than one side. */
export function winnerAmong(battle: Battle, units: readonly Unit[]): string | undefined {
  const [side, rival] = sidesFighting(battle, units);
  const isWon = !isSeating(battle) && rival === undefined && units.some((unit) => unit.side !== side);
  return isWon ? side : undefined;
}

/**
 * The `won` event, if a step leaves only one visible side fighting. Hidden units are ignored, because a missing
 * announcement would give them away. A side does not lose by hiding, and the party does not lose by leaving the
 * tracker, as it does when it moves to another scene.
 */
export function victoryIn(before: Battle, after: Battle, events: readonly BattleEvent[]): BattleEvent[] {
  const inSight = inSightIn(after);
  const [side, rival] = sidesFighting(after, inSight);
  if (side === undefined || rival !== undefined || isSeating(before)) return [];
  if (events.some(({ type, unit }) => type === "removed" && findUnit(after, unit)?.side === "allies")) return [];
  const earlier = inSight.flatMap(({ id }) => findUnit(before, id) ?? []);
  return sidesFighting(before, earlier).length > 1 ? [{ type: "won", side }] : [];
}

const ENTRIES_SEARCHED = 30;

/** The side whose win was announced in a recent entry, unless that was undone or another side is fighting again. */
export function recentWinner(ledger: Ledger): string | undefined {
  const { battle } = ledger;
  const [side, rival] = sidesFighting(battle, inSightIn(battle));
  const recent = rival === undefined ? [...standingEntriesBackwards(ledger, ENTRIES_SEARCHED)] : [];
  return recent.flatMap(({ events }) => events).find((event) => event.type === "won" && event.side === side)?.side;
}

// Facts that a log entry records when it is made, so that it reads correctly however the battle changes later.

interface Transition extends Told {
  readonly before: Battle;
  readonly after: Battle;
}

/**
 * The units that an event about a side concerns. A score concerns even the gone; a phase or a withdrawal only those
 * present.
 */
function unitsBehind({ before, after }: Transition, { type }: BattleEvent, side: string): Unit[] {
  const units = (type === "withdrew" ? before : after).units.filter((unit) => unit.side === side);
  return type === "withdrew" || type === "phaseStarted" ? units.filter(isPresent) : units;
}

function hiddenSidesOf(transition: Transition): Account["hiddenSides"] {
  const sides = transition.events.flatMap((event) =>
    sidesNamedIn(event).flatMap((side) => {
      const units = unitsBehind(transition, event, side);
      return units.every(({ hidden }) => hidden) ? [{ side, units: idsOf(units) }] : [];
    }),
  );
  return sides.length > 0 ? sides : undefined;
}

function formerlyIn({ before, after }: Transition): LogEntry["formerly"] {
  const changed = after.units.flatMap((unit, index) => {
    const { name, side } = (unit !== before.units[index] && findUnit(before, unit.id)) || unit;
    return name === unit.name && side === unit.side ? [] : { unit: unit.id, name, side };
  });
  return changed.length > 0 ? changed : undefined;
}

/** An undo or a redo only refers to an earlier step, so it never reports a victory or a change of name. */
export function accountOf(transition: Transition): Account & Pick<LogEntry, "formerly"> {
  const { before, after, events, waived } = transition;
  const isRetraction = events.some(({ type }) => type === "undone" || type === "redone");
  const places = [...events, ...rulesWaived(waived)].flatMap(placesNamedIn);
  const types = events.map(({ unitType }) => unitType);
  return {
    events: [...events, ...(isRetraction ? [] : victoryIn(before, after, events))],
    formerly: isRetraction ? undefined : formerlyIn(transition),
    hidden: hiddenAmong(after, unitsIn(transition)),
    hiddenSides: hiddenSidesOf(transition),
    excerpt: rulesOf(after).excerpt?.of(after, places, types),
  };
}
