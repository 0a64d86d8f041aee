import { idsOf, isPresent, isSeating, sidesOf, type Battle, type Unit } from "./battle";
import type { Draft } from "./draft";
import type { RuleSet } from "./rule-set";
import { seatingQueue } from "./seating";

export const actsBySides = (battle: Battle): boolean => battle.options.turnOrder === "sides";
export const actingUnits = (battle: Battle): Unit[] => battle.units.filter((unit) => unit.acting);

export function awaitedUnits(battle: Battle, rules: RuleSet): string[] {
  const answerers = rules.answerers?.(battle) ?? [];
  if (answerers.length > 0) return [...answerers];
  return idsOf(isSeating(battle) ? seatingQueue(battle).slice(0, 1) : actingUnits(battle));
}

export function endTurns(draft: Draft, units: readonly Unit[]): void {
  draft.updateEach(idsOf(units), () => ({ acting: false }));
}

/** Gives the turn to a unit, or to its whole side. A unit that has had this round's turn gets nothing back. */
export function giveTurn(draft: Draft, rules: RuleSet, leader: Unit, round: number): void {
  const { battle } = draft;
  const bySides = actsBySides(battle);
  const units = bySides ? battle.units.filter((unit) => unit.side === leader.side && isPresent(unit)) : [leader];
  const earlierSides = round === battle.round ? battle.turn.sidesDone.filter((side) => side !== leader.side) : [];
  const turn = bySides
    ? { current: leader.side, sidesDone: [...earlierSides, leader.side] }
    : { current: leader.id, sidesDone: [] };

  draft.set({ round, turn });
  if (round !== battle.round) draft.emit({ type: "roundStarted", round });
  draft.emit(bySides ? { type: "phaseStarted", side: leader.side } : { type: "turnStarted", unit: leader.id });
  const due = units.filter((unit) => unit.lastTurn < round);
  draft.updateEach(idsOf(units), (unit) => ({ acting: true, lastTurn: Math.max(unit.lastTurn, round) }));
  rules.pendingMove?.lapseWithTurn(draft, idsOf(due));
  rules.startTurn(draft, idsOf(due));
}

function leadersInOrder(battle: Battle): Unit[] {
  const present = battle.units.filter(isPresent);
  return actsBySides(battle)
    ? sidesOf(battle).flatMap((side) => present.find((unit) => unit.side === side) ?? [])
    : present;
}

function nextInRound(battle: Battle): Unit | undefined {
  const { units, turn } = battle;
  if (actsBySides(battle)) return leadersInOrder(battle).find(({ side }) => !turn.sidesDone.includes(side));
  return units.slice(units.findIndex(({ id }) => id === turn.current) + 1).find(isPresent);
}

/** Passes the turn on if nobody holds it, and says whether it did. */
export function passTurn(draft: Draft, rules: RuleSet): boolean {
  const { battle } = draft;
  if (isSeating(battle) || battle.units.some((unit) => unit.acting)) return false;
  const next = nextInRound(battle);
  const leader = next ?? leadersInOrder(battle)[0];
  if (leader) giveTurn(draft, rules, leader, next ? battle.round : battle.round + 1);
  return leader !== undefined;
}
