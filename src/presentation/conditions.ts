import { canSee } from "../authority/permission";
import { isPresent, type Unit } from "../engine/battle";
import { HINDRANCES } from "../engine/conditions";
import type { Condition } from "../engine/vocabulary";
import type { Perspective } from "./perspective";

/** The host's conditions, and a word for each hindrance that the GM has set by hand. */
export function conditionsShown({ viewer, t }: Perspective, unit: Unit): Condition[] {
  if (!isPresent(unit) || !canSee(viewer, unit)) return [];
  const { conditions = [] } = unit;
  const byHand = HINDRANCES.filter(({ flag, cause }) => unit[flag] && !conditions.some((each) => each[cause]));
  return [...conditions, ...byHand.map(({ flag }) => ({ id: flag, name: t(`unit.${flag}`) }))];
}

/** For where there are no icons. It starts with its own separator, and is empty for a unit with no condition. */
export function conditionWords(view: Perspective, unit: Unit | undefined): string {
  const names = unit ? conditionsShown(view, unit).map(({ name }) => name) : [];
  return names.length > 0 ? ` · ${names.join(", ")}` : "";
}
