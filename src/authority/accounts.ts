import { findUnit, idsOf, isPresent, type Battle, type Unit } from "../engine/battle";
import type { ReceivedCommand } from "../engine/command";
import type { BattleEvent } from "../engine/events";
import { rulesOf } from "../rules";
import { hiddenAmong, rulesWaived, unitsIn, type Account, type LogEntry, type Waiver } from "./log";
import { placesNamedIn, sidesNamedIn } from "./mentions";
import { victoryIn } from "./victory";

// What the log must know of the moment, to tell a step truly however the battle changes afterwards.

interface Step {
  readonly before: Battle;
  readonly after: Battle;
  readonly events: readonly BattleEvent[];
  readonly command?: ReceivedCommand | undefined;
  readonly waived?: Waiver | undefined;
}

/** A side still scores when it has lost every unit, but to act or withdraw it must have one in the fight. */
function unitsBehind({ before, after }: Step, { type }: BattleEvent, side: string): Unit[] {
  const units = (type === "withdrew" ? before : after).units.filter((unit) => unit.side === side);
  return type === "withdrew" || type === "phaseStarted" ? units.filter(isPresent) : units;
}

function hiddenSidesOf(step: Step): Account["hiddenSides"] {
  const sides = step.events.flatMap((event) =>
    sidesNamedIn(event).flatMap((side) => {
      const units = unitsBehind(step, event, side);
      return units.every(({ hidden }) => hidden) ? [{ side, units: idsOf(units) }] : [];
    }),
  );
  return sides.length > 0 ? sides : undefined;
}

function formerlyIn({ before, after }: Step): LogEntry["formerly"] {
  const changed = after.units.flatMap((unit, index) => {
    const { name, side } = (unit !== before.units[index] && findUnit(before, unit.id)) || unit;
    return name === unit.name && side === unit.side ? [] : { unit: unit.id, name, side };
  });
  return changed.length > 0 ? changed : undefined;
}

/** An undo or a redo brings nothing about by itself: it only names a step. */
export function accountOf(step: Step): Account & Pick<LogEntry, "formerly"> {
  const { before, after, events, waived } = step;
  const isRetraction = events.some(({ type }) => type === "undone" || type === "redone");
  const places = [...events, ...rulesWaived(waived)].flatMap(placesNamedIn);
  const types = events.map(({ unitType }) => unitType);
  return {
    events: [...events, ...(isRetraction ? [] : victoryIn(before, after, events))],
    formerly: isRetraction ? undefined : formerlyIn(step),
    hidden: hiddenAmong(after, unitsIn(step)),
    hiddenSides: hiddenSidesOf(step),
    excerpt: rulesOf(after).excerpt?.of(after, places, types),
  };
}
