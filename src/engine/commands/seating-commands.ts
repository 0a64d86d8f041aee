import * as v from "valibot";
import { findUnits, isPresent, isSeating, type Battle, type Unit } from "../battle";
import { anyUnitCommand, battleCommand, GM_ONLY, OWNER, unitCommand, type CommandRule } from "../command";
import { refuse, type Problem } from "../result";
import { idsSchema } from "../schemas";
import { seatingQueue, seatUnit } from "../seating";
import { memoize } from "../memoize";

const chooserOf = memoize((battle: Battle): string => seatingQueue(battle)[0]?.id ?? "");

function seatObjection(battle: Battle, unit: Unit): Problem | undefined {
  if (unit.at !== null) return { code: "alreadySeated", unit: unit.id };
  return chooserOf(battle) === unit.id ? undefined : { code: "notItsChoice", unit: unit.id };
}

export const seatingCommands: Record<string, CommandRule> = {
  seat: unitCommand(OWNER, { at: v.unknown() }, (battle, unit, { at }, rules) => {
    const place = rules.locate(battle, unit, at);
    if (!place.ok) return place;
    return { objection: seatObjection(battle, unit), apply: (draft) => seatUnit(draft, rules, unit.id, place.at) };
  }),

  /** Has units seat themselves as their slots come; null takes that back. */
  presetSeat: battleCommand(GM_ONLY, { units: idsSchema, at: v.unknown() }, (battle, { units, at }, rules) => {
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

  /** C9. Overridden for a unit that is gone, it brings that unit back. */
  place: anyUnitCommand(GM_ONLY, { at: v.unknown() }, (battle, unit, { at }, rules) => {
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
};
