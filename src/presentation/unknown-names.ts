import { findUnit, type Battle } from "../engine/battle";
import type { Translate } from "./perspective";

/**
 * Returns a function that names concealed units "Unknown 1", "Unknown 2" and so on. A unit is numbered when first seen,
 * and keeps its number. `count` is the most names that will be requested.
 */
export function unknownNamer(
  t: Translate,
  battle: Battle | null,
  count: number,
): (unitId: string, isHidden: boolean) => string {
  const length = count > 0 ? count + (battle?.units.length ?? 0) : 0;
  const numbers = new Set(Array.from({ length }, (_, index) => t("names.numbered", { number: index + 1 })));
  const taken = new Set(battle?.units.map(({ name }) => name));
  const free = [...numbers].filter((name) => !taken.has(name));

  return (unitId, isHidden) => {
    const known = battle && findUnit(battle, unitId)?.name;
    if (known && numbers.has(known)) return known;
    // A gap in the numbers would give a hidden unit away.
    return (isHidden ? undefined : free.shift()) ?? t("names.unknown");
  };
}
