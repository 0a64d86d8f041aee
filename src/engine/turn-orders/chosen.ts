import { canBeChosen, type Battle, type Unit } from "../battle";
import { hasHadRound, type Turn, type TurnOrder } from "./turn-order";

// The turn orders in which the table chooses who is next.

const yetToAct = ({ units, round }: Battle): Unit[] =>
  units.filter((unit) => canBeChosen(unit) && !hasHadRound(unit, round));

const chosen = {
  needsInitiative: false,
  followsRows: false,
  sharesTurns: false,
  yetToAct,
  /** These turns have no fixed order, so only a turn that the GM takes away from its unit is still to come. */
  liesAhead: (battle: Battle, turn: Turn) => (unit: Unit) =>
    turn.round === battle.round && unit.acting && unit.id !== turn.unit.id,
};

export const popcorn: TurnOrder = {
  ...chosen,
  nextChosenBy: "lastUnit",

  next(battle) {
    const [later] = yetToAct(battle);
    const unit = later ?? battle.units.find(canBeChosen);
    return unit && { unit, slot: 0, round: later ? battle.round : battle.round + 1 };
  },

  marker: (_battle, { unit }) => ({ current: unit.id, sidesDone: [] }),
  isFresh: (unit, { round }) => !hasHadRound(unit, round),
};

export const free: TurnOrder = {
  ...chosen,
  nextChosenBy: "taker",
  next: () => undefined,
  marker: ({ turn }, { unit }) => ({ current: unit.id, sidesDone: [], count: (turn.count ?? 0) + 1 }),
  isFresh: () => true,
};
