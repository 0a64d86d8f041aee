import * as v from "valibot";
import { readOr, type Changes, type Records } from "../../authority/records";
import { isSeating, type Battle } from "../../engine/battle";
import { actingUnits, actsBySides } from "../../engine/turns";
import type { Fight } from "../combat/fight";
import { isLeftOut, rowsOf } from "./combatants";

export interface Position {
  readonly round: number;
  readonly turn: number;
}

interface TrackerUpdate {
  readonly data: Position;
  readonly options: object;
}

// Keyed on the combatant and not on `turn`, which shifts whenever an initiative changes.
const seenSchema = v.object({ round: v.number(), combatant: v.string() });

export const positionOf = ({ round, turn }: Combat): Position => ({ round, turn: turn ?? 0 });
export const comparePositions = (a: Position, b: Position): number => a.round - b.round || a.turn - b.turn;

export function seenChange(combat: Combat, { round, turn }: Position): Changes {
  return { tracker: JSON.stringify({ round, combatant: combat.turns[turn]?.id ?? "" }) };
}

/** Where the tracker stood when the battle last knew of it. The turn is -1 if that combatant has left. */
export function lastSeen(combat: Combat, records: Records): Position | null {
  const seen = readOr(seenSchema, records, "tracker", null);
  return seen && { round: seen.round, turn: combat.turns.findIndex(({ id }) => id === seen.combatant) };
}

/** The positions after (or before) one, for a little over a round. */
export function* walk(combat: Combat, from: Position, way: 1 | -1): Generator<Position> {
  const { length } = combat.turns;
  for (let step = 0; step <= length && length > 0; step++) {
    const index = from.round * length + from.turn + step * way;
    if (index >= length) yield { round: Math.floor(index / length), turn: index % length };
  }
}

export function positionOfTurn({ combat, scene }: Fight, battle: Battle): Position | undefined {
  const rows = rowsOf(combat, scene);
  const [row] = actingUnits(battle).flatMap(({ id }) => rows.get(id) ?? []);
  return row && { round: battle.round, turn: combat.turns.indexOf(row.combatant) };
}

/** Where the tracker must go because a command has moved the turn. It stops at a row that is no unit, such as a lair action. */
export function positionAfter(fight: Fight, battle: Battle): Position | undefined {
  const { combat } = fight;
  const [before, after] = [positionOfTurn(fight, fight.battle), positionOfTurn(fight, battle)];
  if (!after || (before && comparePositions(before, after) === 0)) return undefined;
  // Enabled in mid-combat: the battle will catch up with the tracker instead.
  const begins = isSeating(fight.battle);
  if (begins && combat.round > 1) return undefined;
  if (actsBySides(battle)) return after;
  const rows = rowsOf(combat, fight.scene);
  const ahead = begins
    ? [...walk(combat, { round: 1, turn: 0 }, 1)]
    : [...walk(combat, positionOf(combat), 1)].slice(1);
  const onTheWay = ahead.filter((position) => comparePositions(position, after) < 0);
  const stop = onTheWay.find(({ turn }) => {
    const combatant = combat.turns[turn];
    return combatant && isLeftOut(rows, combatant) && !combatant.isDefeated;
  });
  return stop ?? after;
}

/** The update that moves the tracker, with the options that Foundry's own buttons give it. */
export function trackerUpdate(combat: Combat, to: Position): TrackerUpdate | undefined {
  const way = Math.sign(comparePositions(to, positionOf(combat)));
  const delta = (to.round - Math.max(1, combat.round)) * CONFIG.time.roundTime;
  if (way === 0 && combat.turn !== null) return undefined;
  return { data: to, options: { direction: way || 1, ...(delta !== 0 && { worldTime: { delta } }) } };
}

/** Foundry's own buttons fire these hooks, and a plain update does not. Systems end effects on them. */
export function announceMove(combat: Combat, { data, options }: TrackerUpdate): void {
  const hook = data.round === combat.round ? "combatTurn" : "combatRound";
  if (combat.started) Hooks.callAll(hook, combat, { ...data }, { direction: 1, advanceTime: 0, ...options });
}
