import * as v from "valibot";
import { findUnit, findUnits, idsOf } from "../../engine/battle";
import { budgetCommands } from "../../engine/budget";
import { carrierCorrection } from "../../engine/carrying";
import { battleCommand, GM_ONLY, isSeated, unitCommand, type CommandIn, type CommandRules } from "../../engine/command";
import { commonCommands } from "../../engine/common-commands";
import { areAtOneHeight, flightCorrection, heightProblem } from "../../engine/flight";
import { invalid, refuse, type Result } from "../../engine/result";
import { targetField, unitField, unitsField } from "../../engine/vocabulary";
import { AWAY } from "./board";
import { boardCommands } from "./board-changes";
import { chaseCommands } from "./chase";
import { moveCommands, partingCommands } from "./moves";
import { carriage, gatherAround, lift } from "./position";
import { rangeSchema, speedSchema, type GridlessBattle, type GridlessUnit, type SeatedUnit } from "./state";

function findPartner(battle: GridlessBattle, unit: GridlessUnit, id: string): Result<{ partner: SeatedUnit }> {
  const partner = findUnit(battle, id);
  if (!partner) return invalid("unknownUnit", { id });
  if (id === unit.id) return refuse({ code: "needsTwoUnits" });
  return isSeated(partner) ? { ok: true, partner } : refuse({ code: "notOnBoard", unit: id });
}

const correctionCommands = {
  setFlight: flightCorrection(lift),

  setCarrier: carrierCorrection(carriage),

  /** A `range` of null has the board measure the pair again. */
  fixRange: unitCommand(GM_ONLY, { target: unitField, range: v.nullable(rangeSchema) }, (battle, unit, fields) => {
    const { target, range } = fields;
    const found = findPartner(battle, unit, target);
    if (!found.ok) return found;
    if (!isSeated(unit)) return refuse({ code: "notOnBoard", unit: unit.id });
    if (range === "close" && !areAtOneHeight(unit, found.partner)) return refuse(heightProblem(found.partner));
    return {
      apply(draft) {
        const pair = [unit.id, target];
        const others = battle.fixedRanges.filter(([a, b]) => !pair.includes(a) || !pair.includes(b));
        draft.set({ fixedRanges: range ? [...others, [unit.id, target, range]] : others });
        draft.emit({ type: range ? "rangeFixed" : "rangeFreed", unit: unit.id, target, ...(range && { range }) });
      },
    };
  }),

  placeClose: unitCommand(GM_ONLY, { closeTo: targetField }, (battle, unit, { closeTo }) => {
    const found = findPartner(battle, unit, closeTo);
    if (!found.ok) return found;
    if (found.partner.at === AWAY) return refuse({ code: "unitAway", unit: closeTo });
    if (!areAtOneHeight(unit, found.partner)) return refuse(heightProblem(found.partner));
    return {
      apply(draft) {
        draft.update(unit.id, { preset: null });
        gatherAround(draft, [unit.id], closeTo);
        draft.emit({ type: "placedClose", unit: unit.id, target: closeTo });
      },
    };
  }),

  setSpeed: battleCommand(GM_ONLY, { units: unitsField, speed: speedSchema }, (battle, { units, speed }) => {
    const found = findUnits(battle, units);
    if (!found.ok) return found;
    const changed = idsOf(found.units.filter((unit) => unit.speed !== speed));
    return {
      apply(draft) {
        draft.updateEach(changed, () => ({ speed }));
        if (changed.length > 0) draft.emit({ type: "speedSet", units: changed, speed });
      },
    };
  }),
} satisfies CommandRules<GridlessBattle>;

export const gridlessCommands = {
  ...commonCommands,
  ...budgetCommands,
  ...moveCommands,
  ...partingCommands,
  ...chaseCommands,
  ...correctionCommands,
  ...boardCommands,
};

export type GridlessCommand = CommandIn<typeof gridlessCommands>;
