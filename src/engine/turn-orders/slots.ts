import type { Battle, Unit } from "../battle";
import { memoize } from "../memoize";
import type { Slot } from "./turn-order";

// The turns of one round under initiative, where a unit may have several.

const OWN_SLOT_ONLY: readonly number[] = [0];

/** The slots that the unit has had in the round of its latest turn, the latest last. */
export const slotsHad = (unit: Unit): readonly number[] => unit.slotsHad ?? OWN_SLOT_ONLY;

interface ExtraSlot extends Slot {
  /** How many units' own turns come before it. */
  readonly place: number;
  /** Orders the extra slots in one place. */
  readonly rank: number;
}

function extraSlotsOf(units: readonly Unit[], unit: Unit): ExtraSlot[] {
  return (unit.alsoActsAt ?? []).map((initiative, index) => {
    const slot = index + 1;
    const row = unit.extraRows?.[index];
    if (row) return { unit, slot, place: units.findIndex(({ id }) => id === row.after) + 1, rank: row.number };
    const number = initiative ?? -Number.MAX_VALUE;
    const place = units.map((other) => (other.initiative ?? -Number.MAX_VALUE) >= number).lastIndexOf(true) + 1;
    return { unit, slot, place, rank: -number };
  });
}

const slotsAmong = memoize((units: readonly Unit[]): readonly Slot[] => {
  const slots = units.map((unit): Slot => ({ unit, slot: 0 }));
  const extras = units.filter(({ alsoActsAt }) => alsoActsAt).flatMap((unit) => extraSlotsOf(units, unit));
  extras.sort((a, b) => a.place - b.place || a.rank - b.rank);
  for (const [earlier, { unit, slot, place }] of extras.entries()) slots.splice(place + earlier, 0, { unit, slot });
  return slots;
});

/** In order, those of the gone included. */
export const slotsOf = (battle: Battle): readonly Slot[] => slotsAmong(battle.units);

/**
 * The index of a unit's slot in the round, or -1 for no unit. A slot that no longer exists counts as the unit's last.
 */
export function placeOfSlot(battle: Battle, unitId: string | null, slot: number = 0): number {
  const slots = slotsOf(battle);
  const place = slots.findIndex((each) => each.slot === slot && each.unit.id === unitId);
  return place >= 0 ? place : slots.map(({ unit }) => unit.id === unitId).lastIndexOf(true);
}

export const currentPlace = (battle: Battle): number => placeOfSlot(battle, battle.turn.current, battle.turn.slot);

/** The slot that is meant when only a unit is named: the one that it holds, or its next, or else its last. */
export function likelySlot(battle: Battle, unit: Unit, round: number): number {
  if (!unit.alsoActsAt) return 0;
  const slots = slotsOf(battle);
  const from = round === battle.round ? Math.max(0, currentPlace(battle) + (unit.acting ? 0 : 1)) : 0;
  const isOwn = (each: Slot): boolean => each.unit.id === unit.id;
  return (slots.slice(from).find(isOwn) ?? slots.filter(isOwn).pop())?.slot ?? 0;
}
