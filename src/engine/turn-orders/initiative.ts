import { takesTurns, type Battle, type Unit } from "../battle";
import { currentPlace, placeOfSlot, slotsHad, slotsOf } from "./slots";
import type { Slot, TurnOrder } from "./turn-order";

const isTaken = ({ unit }: Slot): boolean => takesTurns(unit);

/** The present units with a slot after the current one, and before the one in this place. */
export function unitsUpTo(battle: Battle, place?: number): Unit[] {
  const slots = slotsOf(battle).slice(currentPlace(battle) + 1, place);
  return [...new Set(slots.filter(isTaken).map(({ unit }) => unit))];
}

export const byInitiative: TurnOrder = {
  needsInitiative: true,
  followsRows: true,
  sharesTurns: false,
  nextChosenBy: "order",

  next(battle) {
    const slots = slotsOf(battle);
    const later = slots.slice(currentPlace(battle) + 1).find(isTaken);
    const next = later ?? slots.find(isTaken);
    return next && { ...next, round: later ? battle.round : battle.round + 1 };
  },

  marker: (_battle, { unit, slot }) => ({ current: unit.id, sidesDone: [], ...(slot > 0 && { slot }) }),

  isFresh: (unit, { round, slot }) =>
    unit.lastTurn < round || (unit.lastTurn === round && !slotsHad(unit).includes(slot)),

  liesAhead(battle, turn) {
    const place = placeOfSlot(battle, turn.unit.id, turn.slot);
    return (unit) => placeOfSlot(battle, unit.id, slotsHad(unit).slice(-1)[0]) > place;
  },

  yetToAct: (battle) => unitsUpTo(battle),
};
