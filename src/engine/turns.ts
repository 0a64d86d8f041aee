import { canBeChosen, idsOf, isSeating, takesTurns, type Battle, type Unit } from "./battle";
import type { Draft } from "./draft";
import type { RuleSet } from "./rule-set";
import { seatingQueue } from "./seating";
import { turnOrderOf } from "./turn-orders";
import { unitsUpTo } from "./turn-orders/initiative";
import { likelySlot, placeOfSlot, slotsHad } from "./turn-orders/slots";
import type { Turn } from "./turn-orders/turn-order";
import { forgetUnusedTurns, noteOpenedTurns } from "./unused-turns";

export const actingUnits = (battle: Battle): Unit[] => battle.units.filter((unit) => unit.acting);

export function awaitedUnits(battle: Battle, rules: RuleSet): string[] {
  const answerers = rules.answerers?.(battle) ?? [];
  if (answerers.length > 0) return [...answerers];
  return idsOf(isSeating(battle) ? seatingQueue(battle).slice(0, 1) : actingUnits(battle));
}

/** Whether the fight is under way, and waits for somebody to take the turn or be given it. */
export function isNobodysTurn(battle: Battle): boolean {
  const waits = battle.turn.paused === true || turnOrderOf(battle).nextChosenBy === "taker";
  return waits && !isSeating(battle) && !battle.units.some((unit) => unit.acting);
}

/** Differs between any two turns of a fight, also two of one unit in one round. */
export function turnKey({ round, turn }: Battle): string {
  const nth = turn.slot ?? turn.count;
  return `${round}_${turn.current}${nth === undefined ? "" : `_${nth}`}`;
}

/** The units that may be named to follow the one that is acting. Once all have acted, any may open the next round. */
export function possibleSuccessors(battle: Battle): Unit[] {
  const turnOrder = turnOrderOf(battle);
  if (turnOrder.nextChosenBy !== "lastUnit") return [];
  const waiting = turnOrder.yetToAct(battle);
  return waiting.length > 0 ? waiting : battle.units.filter(canBeChosen);
}

/** Who would lose a turn in this round if the unit were given its own now. */
export function skippedFor(battle: Battle, unit: Unit): Unit[] {
  if (!turnOrderOf(battle).followsRows) return [];
  return unitsUpTo(battle, placeOfSlot(battle, unit.id, likelySlot(battle, unit, battle.round)));
}

export function endTurns(draft: Draft, units: readonly Unit[]): void {
  draft.updateEach(idsOf(units), () => ({ acting: false }));
}

function countTurn(unit: Unit, { round, slot }: Turn): Partial<Unit> {
  const lastTurn = Math.max(unit.lastTurn, round);
  if (slot === 0 && !unit.slotsHad && !unit.alsoActsAt) return { lastTurn };
  const earlier = unit.lastTurn === round ? slotsHad(unit).filter((had) => had !== slot) : [];
  return { lastTurn, slotsHad: [...earlier, slot] };
}

/** Gives the turn to a unit, or to its whole side. A unit that has already had this turn gets no new allowance. */
export function giveTurn(draft: Draft, rules: RuleSet, turn: Turn): void {
  const { battle } = draft;
  const { round } = turn;
  const { id, side } = turn.unit;
  const turnOrder = turnOrderOf(battle);
  const units = turnOrder.sharesTurns
    ? battle.units.filter((unit) => unit.side === side && takesTurns(unit))
    : [draft.unit(id)];
  const due = idsOf(units.filter((unit) => turnOrder.isFresh(unit, turn)));

  draft.set({ round, turn: turnOrder.marker(battle, turn) });
  if (round !== battle.round) draft.emit({ type: "roundStarted", round });
  draft.emit(turnOrder.sharesTurns ? { type: "phaseStarted", side } : { type: "turnStarted", unit: id });
  draft.updateEach(idsOf(units), () => ({ acting: true }));
  rules.pendingMove?.lapseWithTurn(draft, due);
  if (round !== battle.round) rules.changedRound?.(draft);

  const unopened = draft.battle;
  draft.updateEach(due, (unit) => countTurn(unit, turn));
  rules.startTurn(draft, due);
  noteOpenedTurns(draft, unopened, due);
}

/** Takes the turn from whoever holds it, and gives it out of order. */
export function jumpToTurn(draft: Draft, rules: RuleSet, wanted: Turn): void {
  const turn: Turn = { ...wanted, isJump: true };
  forgetUnusedTurns(draft, turn.round, turnOrderOf(draft.battle).liesAhead(draft.battle, turn));
  endTurns(draft, actingUnits(draft.battle));
  giveTurn(draft, rules, turn);
}

/** Leaves the turn with nobody, in this round or at the start of another. */
export function pauseTurns(draft: Draft, rules: RuleSet, round: number): void {
  const { battle } = draft;
  const { turn } = battle;
  const unbegun = { current: null, sidesDone: [], ...(turn.count !== undefined && { count: turn.count }) };
  forgetUnusedTurns(draft, round);
  endTurns(draft, actingUnits(battle));
  draft.set({ round, turn: { ...(round === battle.round ? turn : unbegun), paused: true } });
  rules.pendingMove?.lapseWithTurn(draft, []);
  if (round === battle.round) return;
  draft.emit({ type: "roundStarted", round });
  rules.changedRound?.(draft);
}

/** Passes the turn on if nobody holds it, and says whether it did. */
export function passTurn(draft: Draft, rules: RuleSet): boolean {
  const { battle } = draft;
  if (isSeating(battle) || battle.turn.paused || battle.units.some((unit) => unit.acting)) return false;
  const next = turnOrderOf(battle).next(battle);
  if (next) giveTurn(draft, rules, next);
  return next !== undefined;
}
