import * as v from "valibot";
import { readOr, type Changes } from "../../authority/records";
import { findUnit, isActive, isPresent, isSeating, type Battle, type Unit } from "../../engine/battle";
import { actingUnits, actsBySides } from "../../engine/turns";
import type { Fight } from "../fights";
import { isSpoiled, savedRecords } from "../net/fence";
import { isLeftOut, rowsOf } from "./roll-call";
import type { Step } from "./upkeep";

export interface Position {
  readonly round: number;
  readonly turn: number;
}

interface TrackerMove {
  readonly data: Position;
  readonly options: object;
}

// Keyed on the combatant and not on `turn`, which shifts whenever an initiative changes.
const seenSchema = v.object({ round: v.number(), combatant: v.string() });

export const positionOf = ({ round, turn }: Combat): Position => ({ round, turn: turn ?? 0 });
export const compare = (a: Position, b: Position): number => a.round - b.round || a.turn - b.turn;

export function seenChange(combat: Combat, { round, turn }: Position): Changes {
  return { tracker: JSON.stringify({ round, combatant: combat.turns[turn]?.id ?? "" }) };
}

/** Where the tracker stood when the battle last knew of it. The turn is -1 if that combatant has left. */
function lastSeen(combat: Combat): Position | null {
  const seen = readOr(seenSchema, savedRecords(combat), "tracker", null);
  return seen && { round: seen.round, turn: combat.turns.findIndex(({ id }) => id === seen.combatant) };
}

export function seenPosition(combat: Combat): Position | undefined {
  const seen = lastSeen(combat);
  return seen && seen.turn >= 0 ? seen : undefined;
}

/** C4 gives the fallen their turn, unless the GM has set Foundry's tracker to skip the defeated. */
function isSkipped({ combat, battle }: Fight, unit: Unit, combatant: Combatant | undefined): boolean {
  return !isActive(unit) && !!combatant?.isDefeated && !!combat.settings.skipDefeated && battle.units.some(isActive);
}

/** The positions after (or before) one, for a little over a round. */
function* walk(combat: Combat, from: Position, way: 1 | -1): Generator<Position> {
  const { length } = combat.turns;
  for (let step = 0; step <= length && length > 0; step++) {
    const index = from.round * length + from.turn + step * way;
    if (index >= length) yield { round: Math.floor(index / length), turn: index % length };
  }
}

function positionOfTurn({ combat, scene }: Fight, battle: Battle): Position | undefined {
  const rows = rowsOf(combat, scene);
  const [row] = actingUnits(battle).flatMap(({ id }) => rows.get(id) ?? []);
  return row && { round: battle.round, turn: combat.turns.indexOf(row.combatant) };
}

/** Where the tracker must go because a command has moved the turn. It stops at a row that is no unit, such as a lair action. */
export function positionAfter(fight: Fight, battle: Battle): Position | undefined {
  const { combat } = fight;
  const [before, after] = [positionOfTurn(fight, fight.battle), positionOfTurn(fight, battle)];
  if (!after || (before && compare(before, after) === 0)) return undefined;
  // Enabled in mid-combat: the battle will catch up with the tracker instead.
  const begins = isSeating(fight.battle);
  if (begins && combat.round > 1) return undefined;
  if (actsBySides(battle)) return after;
  const rows = rowsOf(combat, fight.scene);
  const ahead = begins
    ? [...walk(combat, { round: 1, turn: 0 }, 1)]
    : [...walk(combat, positionOf(combat), 1)].slice(1);
  const onTheWay = ahead.filter((position) => compare(position, after) < 0);
  const stop = onTheWay.find(({ turn }) => {
    const combatant = combat.turns[turn];
    return combatant && isLeftOut(rows, combatant) && !combatant.isDefeated;
  });
  return stop ?? after;
}

/** The update that moves the tracker, with the options that Foundry's own buttons give it. */
export function trackerMove(combat: Combat, to: Position): TrackerMove | undefined {
  const way = Math.sign(compare(to, positionOf(combat)));
  const delta = (to.round - Math.max(1, combat.round)) * CONFIG.time.roundTime;
  if (way === 0 && combat.turn !== null) return undefined;
  return { data: to, options: { direction: way || 1, ...(delta !== 0 && { worldTime: { delta } }) } };
}

/** Foundry's own buttons fire these hooks, and a plain update does not. Systems end effects on them. */
export function announceMove(combat: Combat, { data, options }: TrackerMove): void {
  const hook = data.round === combat.round ? "combatTurn" : "combatRound";
  if (combat.started) Hooks.callAll(hook, combat, { ...data }, { direction: 1, advanceTime: 0, ...options });
}

/** Has the battle follow a tracker that someone else has moved. */
export function followTracker(fight: Fight): Step | undefined {
  const { combat, battle } = fight;
  const [seen, now] = [lastSeen(combat), positionOf(combat)];
  // Undone back into seating, the battle must find the tracker anew when the fight starts.
  if (isSeating(battle)) return seen ? { commands: [], notes: { tracker: "" } } : undefined;
  const isAsSeen = seenChange(combat, now).tracker === savedRecords(combat).tracker;
  if (isAsSeen || isSpoiled(combat)) return undefined;
  const forwards = !seen || compare(now, seen) > 0;

  if (seen && actsBySides(battle)) {
    // Here the battle leads, and "next turn" ends the turn of the unit that the tracker showed.
    const shown = findUnit(battle, combat.turns[seen.turn]?.tokenId ?? "");
    const commands = forwards && shown?.acting ? [{ type: "endTurn", unit: shown.id }] : [];
    return { commands, undoable: true, position: (after) => positionOfTurn(fight, after) ?? now };
  }

  const rows = rowsOf(combat, fight.scene);
  const shown = combat.turns[now.turn];
  const staysPut = !shown || isLeftOut(rows, shown);
  for (const position of walk(combat, now, forwards || staysPut ? 1 : -1)) {
    const combatant = combat.turns[position.turn];
    const unit = combatant && !isLeftOut(rows, combatant) ? findUnit(battle, combatant.tokenId ?? "") : undefined;
    if (!unit || !isPresent(unit) || isSkipped(fight, unit, combatant)) continue;
    const isThere = unit.acting && battle.round === position.round;
    const commands = isThere ? [] : [{ type: "setTurn", unit: unit.id, round: position.round }];
    // Undone, a turn that the tracker skips would at once be skipped again.
    const passesSkipped = actingUnits(battle).some((each) => isSkipped(fight, each, rows.get(each.id)?.combatant));
    return { commands, undoable: seen !== null && !passesSkipped, position: () => (staysPut ? now : position) };
  }
  return { commands: [], position: (after) => positionOfTurn(fight, after) ?? now };
}

export function skipDefeated(fight: Fight): Step | undefined {
  const rows = rowsOf(fight.combat, fight.scene);
  const skipped = actingUnits(fight.battle).filter((unit) => isSkipped(fight, unit, rows.get(unit.id)?.combatant));
  return skipped.length > 0 ? { commands: skipped.map(({ id }) => ({ type: "endTurn", unit: id })) } : undefined;
}
