import { findUnits, idsOf, type Unit } from "./battle";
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
        for (const { flag, began, ended } of HINDRANCES) {
          const changed = idsOf(found.units.filter((unit) => !!unit[flag] !== (fields[flag] ?? !!unit[flag])));
          if (changed.length === 0) continue;
          draft.updateEach(changed, () => ({ [flag]: fields[flag] || undefined }));
          draft.emit({ type: fields[flag] ? began : ended, units: changed });
          if (flag === "immobile" && fields.immobile) rules.pendingMove?.lapse(draft, changed);
        }
      },
    };
  }),
} satisfies CommandRules;
