import * as v from "valibot";
import { findUnits, isPresent, isSeating, type Battle, type Unit } from "../battle";
import { anyUnitCommand, battleCommand, GM_ONLY, MOVEMENT, unitCommand, type CommandRules } from "../command";
import type { Problem } from "../problems";
import { refuse } from "../result";
import { idSchema, listOf } from "../schemas";
import { seatingQueue, seatUnit } from "../seating";
import { placeField, unitsField } from "../vocabulary";

const placesSchema = listOf(v.object({ unit: idSchema, at: v.unknown() }));

function seatObjection(battle: Battle, unit: Unit): Problem | undefined {
  if (unit.at !== null) return { code: "alreadySeated", unit: unit.id };
  return seatingQueue(battle)[0]?.id === unit.id ? undefined : { code: "notItsChoice", unit: unit.id };
}

export const seatingCommands = {
  seat: unitCommand(MOVEMENT, { at: placeField }, (battle, unit, { at }, rules) => {
    const place = rules.locate(battle, unit, at);
    if (!place.ok) return place;
    return { objection: seatObjection(battle, unit), apply: (draft) => seatUnit(draft, rules, unit.id, place.at) };
  }),

  /** Sets the place that units take automatically when their turn to be seated comes. Null clears it. */
  presetSeat: battleCommand(GM_ONLY, { units: unitsField, at: placeField }, (battle, { units, at }, rules) => {
    const found = findUnits(battle, units);
    if (!found.ok) return found;
    const presets = new Map<string, unknown>();
    for (const unit of found.units) {
      const place = at === null ? ({ ok: true, at } as const) : rules.locate(battle, unit, at);
      if (!place.ok) return place;
      if (unit.at === null && isPresent(unit)) presets.set(unit.id, place.at);
    }
    if (!isSeating(battle)) return refuse({ code: "seatingOver" });
    return { apply: (draft) => draft.updateEach([...presets.keys()], ({ id }) => ({ preset: presets.get(id) })) };
  }),

  /** Seats many units at once, out of order. */
  deploy: battleCommand(GM_ONLY, { places: placesSchema }, (battle, { places }, rules) => {
    const wanted = new Map(places.map(({ unit, at }) => [unit, at]));
    const found = findUnits(battle, [...wanted.keys()]);
    if (!found.ok) return found;
    const seats = new Map<string, NonNullable<unknown>>();
    for (const unit of found.units.filter(isPresent)) {
      const place = rules.locate(battle, unit, wanted.get(unit.id));
      if (!place.ok) return place;
      seats.set(unit.id, place.at);
    }
    if (!isSeating(battle)) return refuse({ code: "seatingOver" });
    return {
      apply(draft) {
        draft.updateEach([...seats.keys()], () => ({ preset: null }));
        for (const [id, at] of seats) rules.relocate(draft, id, at);
        if (seats.size > 0) draft.emit({ type: "deployed", units: [...seats.keys()] });
      },
    };
  }),

  /** With `override`, it also brings back a unit that is gone. */
  place: anyUnitCommand(GM_ONLY, { at: placeField }, (battle, unit, { at }, rules) => {
    const place = rules.locate(battle, unit, at);
    if (!place.ok) return place;
    return {
      objection: isPresent(unit) ? undefined : { code: "unitGone", unit: unit.id },
      apply(draft) {
        draft.update(unit.id, { preset: null, status: isPresent(unit) ? unit.status : "active" });
        rules.relocate(draft, unit.id, place.at);
        draft.emit({ type: "placed", unit: unit.id, at: place.at });
      },
    };
  }),
} satisfies CommandRules;
