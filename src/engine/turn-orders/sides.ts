import { sidesOf, takesTurns, type Battle } from "../battle";
import { hasHadRound, type Turn, type TurnOrder } from "./turn-order";

/** Whether the acting side has not used its phase and now comes after `side` in the turn order, as after a reroll. */
function givesWayTo(battle: Battle, side: string): boolean {
  const { units, turn, round } = battle;
  const sides = sidesOf(battle);
  const holders = units.filter((unit) => unit.side === turn.current && takesTurns(unit));
  const isUnused = holders.every((unit) => unit.unused.length > 0 || !hasHadRound(unit, round));
  return isUnused && sides.indexOf(side) < sides.indexOf(turn.current ?? "");
}

/**
 * The value of `sidesDone` once this turn starts, with its own side last. Going back to a side reopens the sides after
 * it.
 */
function sidesDoneWith(battle: Battle, { unit: { side }, round, isJump }: Turn): string[] {
  if (round > battle.round) return [side];
  const hasActed = (each: string): boolean =>
    each === side || battle.units.some((unit) => unit.side === each && hasHadRound(unit, round));
  const done = round === battle.round ? battle.turn.sidesDone : sidesOf(battle).filter(hasActed);
  if (done.includes(side)) return done.slice(0, done.indexOf(side) + 1);
  return [...(isJump && givesWayTo(battle, side) ? done.slice(0, -1) : done), side];
}

export const bySides: TurnOrder = {
  needsInitiative: true,
  followsRows: false,
  sharesTurns: true,
  nextChosenBy: "order",

  next(battle) {
    const present = battle.units.filter(takesTurns);
    const leaders = sidesOf(battle).flatMap((side) => present.find((unit) => unit.side === side) ?? []);
    const later = leaders.find(({ side }) => !battle.turn.sidesDone.includes(side));
    const unit = later ?? leaders[0];
    return unit && { unit, slot: 0, round: later ? battle.round : battle.round + 1 };
  },

  marker: (battle, turn) => ({ current: turn.unit.side, sidesDone: sidesDoneWith(battle, turn) }),

  isFresh: (unit, { round }) => !hasHadRound(unit, round),

  liesAhead(battle, turn) {
    const done = sidesDoneWith(battle, turn);
    return ({ side }) => !done.includes(side);
  },

  yetToAct: ({ units, turn }) => units.filter((unit) => takesTurns(unit) && !turn.sidesDone.includes(unit.side)),
};
