import { findUnits, idsOf, isActive, type Unit } from "./battle";
import { battleCommand, GM_ONLY, type CommandRules } from "./command";
import type { Problem } from "./result";
import { conditionEntries, unitsField, type Conditions } from "./vocabulary";

/** For each flag: the field of a condition that causes it, and the events for its start and its end. */
export const HINDRANCES = [
  { flag: "incapacitated", cause: "incapacitates", began: "incapacitated", ended: "canActAgain" },
  { flag: "immobile", cause: "immobilizes", began: "immobilized", ended: "canMoveAgain" },
] as const;

/** A unit with no condition stores none of the fields. */
export const storedConditions = ({ incapacitated, immobile, conditions }: Conditions): Conditions => ({
  ...(incapacitated && { incapacitated }),
  ...(immobile && { immobile }),
  ...(conditions?.length && { conditions }),
});

function named({ conditions }: Conditions, cause: "incapacitates" | "immobilizes"): { condition?: string } {
  const condition = conditions?.find((each) => each[cause])?.name;
  return condition ? { condition } : {};
}

export const actingObjection = (unit: Unit): Problem | undefined =>
  unit.incapacitated ? { code: "unitIncapacitated", unit: unit.id, ...named(unit, "incapacitates") } : undefined;

export const movingObjection = (unit: Unit): Problem | undefined =>
  unit.immobile ? { code: "unitImmobile", unit: unit.id, ...named(unit, "immobilizes") } : undefined;

export const conditionCommands = {
  /** A field that is left out stays as it is. */
  setCondition: battleCommand(GM_ONLY, { units: unitsField, ...conditionEntries }, (battle, fields, rules) => {
    const found = findUnits(battle, fields.units);
    if (!found.ok) return found;
    const { units, conditions } = fields;
    return {
      apply(draft) {
        if (conditions) draft.updateEach(units, () => ({ conditions: conditions.length > 0 ? conditions : undefined }));
        for (const { flag, cause, began, ended } of HINDRANCES) {
          const isSet = fields[flag];
          const changed = found.units.filter((unit) => isSet !== undefined && isSet !== !!unit[flag]);
          draft.updateEach(idsOf(changed), () => ({ [flag]: isSet || undefined }));
          // That a fallen unit cannot act goes without saying.
          const told = idsOf(changed.filter(isActive));
          if (told.length > 0)
            draft.emit(isSet ? { type: began, units: told, ...named(fields, cause) } : { type: ended, units: told });
          if (flag === "immobile" && isSet) rules.pendingMove?.lapse(draft, idsOf(changed));
        }
      },
    };
  }),
} satisfies CommandRules;
