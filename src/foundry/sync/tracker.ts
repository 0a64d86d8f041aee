import * as v from "valibot";
import { readOr, type Changes, type Records } from "../../authority/records";
import { findUnit, isPresent, isSeating, type Battle } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import { actingUnits, isNobodysTurn } from "../../engine/turns";
import type { Fight, TurnKeeper } from "../combat/fight";
import { isLeftOut, rowsOf } from "./combatants";

export interface Position {
  readonly round: number;
  /** Null is nobody's turn. */
  readonly turn: number | null;
}

interface RowPosition extends Position {
  readonly turn: number;
}

interface TrackerUpdate {
  readonly data: Position;
  readonly options: object;
}

// The last seen position. It stores the combatant's id, since `turn` shifts whenever an initiative changes.
const seenSchema = v.object({
  round: v.number(),
  /** Empty for nobody. */
  combatant: v.string(),
  /** Whether that was the first row. */
  top: v.optional(v.boolean()),
  /** The token that had the turn, according to the game system's `TurnKeeper`. */
  holder: v.nullish(v.string(), null),
});

export type Seen = v.InferOutput<typeof seenSchema> & Position;

/** Whether the table says who is next, so that the order of the rows means nothing. */
export const areTurnsChosen = (battle: Battle): boolean => turnOrderOf(battle).nextChosenBy !== "order";

export const positionOf = ({ round, turn }: Combat): Position => ({ round, turn: turn ?? null });
export const comparePositions = (a: Position, b: Position): number =>
  a.round - b.round || (a.turn ?? -1) - (b.turn ?? -1);
export const rowAt = (combat: Combat, { turn }: Position): Combatant | undefined => combat.turns[turn ?? -1];

/** Where an update takes the tracker. */
export function landingOf(combat: Combat, { round, turn }: Combat.UpdateData): Position {
  return { round: round ?? combat.round, turn: turn === undefined ? positionOf(combat).turn : turn };
}

export function seenChange(combat: Combat, position: Position, keeper?: TurnKeeper): Changes {
  const combatant = rowAt(combat, position)?.id ?? "";
  const top = position.turn === 0 || undefined;
  return { tracker: JSON.stringify({ round: position.round, combatant, top, holder: keeper?.holderOf(combat) }) };
}

/** The tracker's position when the battle last saw it. The turn is -1 if that combatant has been deleted. */
export function lastSeen(combat: Combat, records: Records): Seen | null {
  const seen = readOr(seenSchema, records, "tracker", null);
  return seen && { ...seen, turn: seen.combatant ? combat.turns.findIndex(({ id }) => id === seen.combatant) : null };
}

/** A position and those after (or before) it, for a little over a round. */
export function* walk(combat: Combat, from: Position, way: 1 | -1): Generator<RowPosition> {
  const { length } = combat.turns;
  for (let step = 0; step <= length && length > 0; step++) {
    const index = from.round * length + (from.turn ?? 0) + step * way;
    if (index >= length) yield { round: Math.floor(index / length), turn: index % length };
  }
}

export function positionOfTurn(
  { combat, scene }: Pick<Fight, "combat" | "scene">,
  battle: Battle,
): Position | undefined {
  const rows = rowsOf(combat, scene);
  const [row] = actingUnits(battle).flatMap(({ id }) => rows.get(id) ?? []);
  if (!row) return isNobodysTurn(battle) ? { round: battle.round, turn: null } : undefined;
  return { round: battle.round, turn: combat.turns.indexOf(row.combatants[battle.turn.slot ?? 0] ?? row.combatant) };
}

/** The tracker's position after a command moved the turn. It stops early at a non-unit row, such as a lair action. */
export function positionAfter(fight: Fight, battle: Battle): Position | undefined {
  const { combat } = fight;
  const [before, after] = [positionOfTurn(fight, fight.battle), positionOfTurn(fight, battle)];
  if (!after || (before && comparePositions(before, after) === 0)) return undefined;
  // Enabled in mid-combat: the battle will catch up with the tracker instead.
  const begins = isSeating(fight.battle);
  if (begins && combat.round > 1) return undefined;
  if (!turnOrderOf(battle).followsRows || after.turn === null || before?.turn === null) return after;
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
export function trackerUpdate(
  combat: Combat,
  { round, turn }: Position,
  direction?: 1 | -1,
): TrackerUpdate | undefined {
  const data = { round, turn };
  const way = Math.sign(comparePositions(data, positionOf(combat)));
  const delta = (round - Math.max(1, combat.round)) * CONFIG.time.roundTime;
  if (way === 0) return undefined;
  return { data, options: { direction: direction ?? way, ...(delta !== 0 && { worldTime: { delta } }) } };
}

/** Foundry's own buttons fire these hooks, and a plain update does not. Systems end effects on them. */
export function announceMove(combat: Combat, { data, options }: TrackerUpdate): void {
  const hook = data.round === combat.round ? "combatTurn" : "combatRound";
  if (combat.started) Hooks.callAll(hook, combat, { ...data }, { direction: 1, advanceTime: 0, ...options });
}

// The tracker's turn is an index. One that is written while rows are being deleted or added points at another row.

const DELETION_TIMEOUT = 1500;

/** Waits for Foundry to delete the rows of deleted tokens, which it does afterwards with one request each. */
export async function awaitDeletedRows({ combat, scene, battle }: Fight): Promise<void> {
  const isLeaving = ({ sceneId, tokenId }: Combatant): boolean => {
    const unit = sceneId === scene.id && !scene.tokens.has(tokenId ?? "") && findUnit(battle, tokenId ?? "");
    return !!unit && isPresent(unit);
  };
  if (!combat.combatants.some(isLeaving)) return;
  let hook = 0;
  await new Promise<void>((resume) => {
    hook = Hooks.on("deleteCombatant", () => void (combat.combatants.some(isLeaving) || resume()));
    setTimeout(resume, DELETION_TIMEOUT);
  });
  Hooks.off("deleteCombatant", hook);
}

/** The intended tracker position, if rows were added or deleted during a save and the index now points elsewhere. */
export function positionMissed(fight: Fight): Position | undefined {
  const { combat, battle, ledger, keeper } = fight;
  const seen = keeper || isSeating(battle) ? null : lastSeen(combat, ledger.records);
  const meant = seen?.turn === -1 ? positionOfTurn(fight, battle) : seen;
  return meant && meant.turn !== positionOf(combat).turn ? { round: meant.round, turn: meant.turn } : undefined;
}
