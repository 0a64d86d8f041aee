import { canSee } from "../authority/permission";
import { isPresent, type Unit } from "../engine/battle";
import { HINDRANCES } from "../engine/conditions";
import type { Condition } from "../engine/vocabulary";
import type { HpShare, Perspective } from "./perspective";
import { presenterOf } from "./presenters";
import { stateOf } from "./wording";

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

/** Where a unit is and how it stands, with its conditions. */
export const stateWords = (view: Perspective, unit: Unit): string => stateOf(view, unit) + conditionWords(view, unit);

/** What the viewer may know of the wounds that a game system keeps. Undefined for a unit that is unhurt. */
export function woundsOf(view: Perspective, { id }: Unit): HpShare | "hurt" | undefined {
  const hp = view.hpOf?.(id);
  if (!hp || hp.left >= hp.max) return undefined;
  if (view.maySeeHp?.(id)) return hp;
  return view.showsHurt ? "hurt" : undefined;
}

/** Whether a unit that is out of action fell. One that fled or withdrew has HP left. */
export function hasFallen(view: Perspective, unit: Unit): boolean {
  const left = presenterOf(view.battle).healthOf?.(view, unit).value ?? view.hpOf?.(unit.id)?.left ?? 1;
  return unit.status === "down" || left <= 0;
}

/** What a token shows of its health, in words. */
export function healthWords(view: Perspective, unit: Unit): string | undefined {
  const wounds = woundsOf(view, unit);
  if (wounds === "hurt") return view.t("board.hurt");
  const health = wounds ? { value: wounds.left, max: wounds.max } : presenterOf(view.battle).healthOf?.(view, unit);
  return health && view.t("system.hpOutOf", { ...health });
}
