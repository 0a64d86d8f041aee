import { findUnit, isActive, isSeating, type Battle, type Unit } from "../engine/battle";
import type { BattleEvent } from "../engine/events";
import { rulesOf } from "../rules";
import type { Ledger } from "./ledger";
import { standingEntriesBackwards } from "./log";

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
