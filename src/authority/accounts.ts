import { findUnit, idsOf, isPresent, type Battle, type Unit } from "../engine/battle";
import type { ReceivedCommand } from "../engine/command";
import type { BattleEvent } from "../engine/events";
import { rulesOf } from "../rules";
import { hiddenAmong, rulesWaived, unitsIn, type Account, type LogEntry, type Waiver } from "./log";
import { placesNamedIn, sidesNamedIn } from "./mentions";
import { victoryIn } from "./victory";

// Facts that a log entry records when it is made, so that it reads correctly however the battle changes later.

interface Transition {
  readonly before: Battle;
  readonly after: Battle;
  readonly events: readonly BattleEvent[];
  readonly command?: ReceivedCommand | undefined;
  readonly waived?: Waiver | undefined;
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
