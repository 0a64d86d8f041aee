import type { TrackerMove, TrackerStop } from "../../authority/host-view";
import { findUnit, idsOf, isSeating, sidesOf, type Battle } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import { actingUnits } from "../../engine/turns";
import type { Fight } from "../fight";
import { changeIn, hasUnlistedUnits, reordered, withRoundFinishing, type Cause, type Change } from "./change";
import {
  areSame,
  currentRow,
  fightersIn,
  isRoundUntouched,
  orderIn,
  recallLineup,
  rowsOf,
  saveLineup,
  startingAt,
  stopsFrom,
  topTurnRow,
  turnRowsIn,
  walk,
  writeRows,
  type Entry,
  type Lineup,
  type Position,
  type Recalled,
} from "./lineup";

type TrackerStep = Extract<Change, { kind: "step" }>;

interface Reading {
  readonly lineup: Lineup;
  readonly move?: TrackerMove | undefined;
}

function movedTo(battle: Battle, lineup: Lineup, from: Entry, to: Position | undefined, direction: number): Reading {
  if (!to) return { lineup };
  const move = { from: from.id, forwards: direction > 0, ahead: stopsFrom(battle, lineup, to, direction) };
  return { lineup: { ...lineup, shown: to.entry, round: to.round }, move };
}

/** Gives the turn to the first row of a round that has just started. That may be a newcomer's. */
function openingMove(battle: Battle, lineup: Lineup): TrackerMove | undefined {
  const { round } = battle;
  const ids = new Set(orderIn(lineup, round).map(({ id }) => id));
  const ahead = [...ids].map((unit) => ({ unit, round, nth: 0 }));
  return ahead.length > 0 ? { from: null, forwards: true, ahead } : undefined;
}

/** Under popcorn a step passes over those who have acted, and a round ends once all have. */
function popcornTurn(battle: Battle, lineup: Lineup, top: Entry, forwards: boolean): Position {
  const { round } = battle;
  if (!forwards) return { entry: top, round: round > 1 && isRoundUntouched(battle) ? round - 1 : round };
  const waiting = new Set(idsOf(turnOrderOf(battle).yetToAct(battle)));
  const next = fightersIn(lineup.entries).find(({ id }) => waiting.has(id));
  return { entry: next ?? top, round: waiting.size > 0 ? round : round + 1 };
}

/** Under side turns, a step back can only undo a round that has just started. */
function phaseBeforeRound(battle: Battle): TrackerStop[] {
  if (battle.round === 1 || !isRoundUntouched(battle)) return [];
  const sides = sidesOf(battle).reverse();
  const units = sides.flatMap((side) => battle.units.filter((unit) => unit.side === side));
  return units.map(({ id }) => ({ unit: id, round: battle.round - 1 }));
}

function afterStep(battle: Battle, before: Lineup, lineup: Lineup, { forwards, passed }: TrackerStep): Reading {
  const rows = turnRowsIn(battle, lineup);
  const turns = passed.filter((entry) => rows.includes(entry)).length;
  const [from, top] = [currentRow(battle, before) ?? topTurnRow(battle, before), topTurnRow(battle, lineup)];
  if (turns === 0 || !from || !top) return { lineup };
  const { sharesTurns, nextChosenBy } = turnOrderOf(battle);
  if (sharesTurns)
    return { lineup, move: { from: from.id, forwards, ahead: forwards ? [] : phaseBeforeRound(battle) } };
  const direction = forwards ? 1 : -1;
  const to =
    nextChosenBy === "lastUnit"
      ? popcornTurn(battle, lineup, top, forwards)
      : walk(battle, lineup, { entry: from, round: battle.round }, turns * direction);
  return movedTo(battle, lineup, from, to, direction);
}

/** After a drag, the top row has the turn. But dragging down a round's last row must not restart a finished turn. */
function afterDrag(battle: Battle, before: Lineup, lineup: Lineup, dragged: Entry): Reading {
  const { round } = battle;
  const { followsRows, sharesTurns } = turnOrderOf(battle);
  const [from, top] = [currentRow(battle, before) ?? topTurnRow(battle, before), topTurnRow(battle, lineup)];
  if (sharesTurns || !from || !top) return { lineup };
  const played = orderIn(before, round);
  const isOver = followsRows && top !== dragged && played.indexOf(top) < played.indexOf(from);
  if (isOver || before.finishing?.round === round) return { lineup: withRoundFinishing(battle, before, lineup) };
  if (top === from) return { lineup };
  const { lineup: moved, move } = movedTo(battle, lineup, from, { entry: top, round }, 1);
  // A drag does not end the current turn, so a unit that has not used its turn gets it later.
  const isTakenBack = !followsRows && actingUnits(battle).some(({ unused }) => unused.length > 0);
  return { lineup: moved, move: move && isTakenBack ? { ...move, from: null } : move };
}

/** Whether a unit that was in the fight has a new initiative or a new row. */
function isRerolled(battle: Battle, { before, now, values }: Recalled): boolean {
  const listed = new Set(before.entries.map(({ id }) => id));
  const isRelisted = ({ id }: Entry): boolean => !listed.has(id) && findUnit(battle, id)?.status === "active";
  return fightersIn(now).some((entry) => (values.has(entry) ? values.get(entry) !== entry.value : isRelisted(entry)));
}

function interpretChange(battle: Battle, recalled: Recalled, cause: Cause): Reading {
  const { before } = recalled;
  const { round } = battle;
  const { needsInitiative, followsRows } = turnOrderOf(battle);
  const change = changeIn(battle, recalled, cause);
  const fresh = reordered(recalled, change);
  if (isSeating(battle)) return { lineup: fresh };
  if (change.kind === "drag") return afterDrag(battle, before, fresh, change.entry);

  const isNewOrder = change.kind === "sort" || isRerolled(battle, recalled);
  if (isNewOrder && change.kind !== "step" && needsInitiative && isRoundUntouched(battle)) {
    const finishing = hasUnlistedUnits(battle, fresh)
      ? { round, order: fightersIn(startingAt(fresh.entries, fresh.head)) }
      : undefined;
    const lineup = { ...fresh, finishing };
    return { lineup: { ...lineup, shown: topTurnRow(battle, lineup) }, move: openingMove(battle, lineup) };
  }

  const isAltered = isNewOrder || (before.finishing?.round === round && !areSame(before.entries, fresh.entries));
  const lineup = followsRows && isAltered ? withRoundFinishing(battle, before, fresh) : fresh;
  if (change.kind === "step") return afterStep(battle, before, lineup, change);
  // CombatMaster's "next turn" can end a round, reroll and sort, all in one.
  const current = currentRow(battle, before);
  const endsRound = cause === "on" && isNewOrder && followsRows && current === turnRowsIn(battle, before).pop();
  if (!endsRound || !current) return { lineup };
  return movedTo(battle, lineup, current, walk(battle, lineup, { entry: current, round }, 1), 1);
}

/** Reads the changes to the tracker since it was last seen, and returns the resulting move of the turn. */
export function followTracker(fight: Fight, cause: Cause): TrackerMove | undefined {
  const recalled = recallLineup(fight);
  const { lineup, move } = interpretChange(fight.battle, recalled, cause);
  if (!areSame(lineup.entries, recalled.now)) writeRows(rowsOf(lineup.entries));
  saveLineup(lineup);
  return move;
}

/** After a round with a `finishing` order, the next round starts at the tracker's first row. */
export function moveAfterFinishing(fight: Fight): TrackerMove | undefined {
  const { battle } = fight;
  if (!isRoundUntouched(battle)) return undefined;
  const { before } = recallLineup(fight);
  const hasFinished = before.finishing?.round === before.round && battle.round === before.round + 1;
  return hasFinished ? openingMove(battle, before) : undefined;
}
