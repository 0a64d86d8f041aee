import { canSee } from "../authority/permission";
import { isPresent, isSeating, type Unit } from "../engine/battle";
import { HINDRANCES } from "../engine/conditions";
import { idsIn, type Condition } from "../engine/vocabulary";
import { check, rulesOf, type Command } from "../rules";
import { actionKeyOf } from "./action-menu";
import { carrierMenu } from "./carrying";
import { nameOf, visibleUnits, type HpShare, type Perspective } from "./perspective";
import { toggle, type Button, type Control, type Stat } from "./presenter";
import { presenterOf } from "./presenters";
import { sideColor, sideMenu, sideName } from "./sides";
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

/** A unit's name in its side's colour. */
export type Badge = Record<"id" | "name" | "side" | "color", string>;

export function badgeOf(view: Perspective, { id, side }: Unit): Badge {
  return { id, name: nameOf(view, id), side: sideName(view.t, side), color: sideColor(view, side) };
}

/** `by` are the kinds of attack that reach it. */
type ReachRow = Badge & { where: string; isDown: boolean; conditions: Condition[]; by: string[] };

/** What heads a unit's sheet, and its buttons. */
export type UnitHead = Badge & { status: Unit["status"]; state: string; conditions: Condition[]; stats: Stat[] };
export type SheetView = UnitHead & { reach: ReachRow[]; corrections: Control[] };

export function unitHead(view: Perspective, unit: Unit): UnitHead {
  const [state, conditions] = [stateOf(view, unit), conditionsShown(view, unit)];
  const stats = presenterOf(view.battle).stats(view, unit);
  return { ...badgeOf(view, unit), status: unit.status, state, conditions, stats };
}

/** How far `other` is from `unit` or, under rules that have no ranges, where it stands. */
export const rangeTo = (view: Perspective, unit: Unit, other: Unit): string =>
  presenterOf(view.battle).rangeName?.(view, unit, other) ?? presenterOf(view.battle).placeName(view, other.at);

function reachRows(view: Perspective, unit: Unit): ReachRow[] {
  const { battle, t } = view;
  const kindsByTarget = new Map<string, Set<string>>();
  const names = new Map(presenterOf(battle).actions.map(({ key }) => [key, t(`action.${key}`)]));
  // With `override`, the verdict reports reach regardless of whose turn it is and what is spent.
  const reachedBy = (command: Command): string[] => {
    const verdict = check(battle, { override: true, ...command });
    return verdict.ok && verdict.inReach === true ? idsIn(command.targets ?? verdict.targets) : [];
  };
  for (const command of rulesOf(battle).offers(battle, unit)) {
    const name = command.type === "attack" && names.get(actionKeyOf(view, command) ?? "");
    if (!name) continue;
    for (const target of reachedBy(command))
      kindsByTarget.set(target, (kindsByTarget.get(target) ?? new Set<string>()).add(name));
  }
  return visibleUnits(view)
    .filter((other) => other !== unit && other.at !== null)
    .sort((a, b) => Number(a.side === unit.side) - Number(b.side === unit.side))
    .map((other) => ({
      ...badgeOf(view, other),
      isDown: other.status === "down",
      conditions: conditionsShown(view, other),
      where: rangeTo(view, unit, other),
      by: [...(kindsByTarget.get(other.id) ?? [])],
    }));
}

/** What the GM can change of a unit. */
export function correctionsOf(view: Perspective, unit: Unit): Control[] {
  const { t, battle } = view;
  const { id, hidden } = unit;
  const own = presenterOf(battle).corrections(view, unit);
  if (!isPresent(unit)) return own;
  const giveTurn: Button = { label: t("correct.giveTurn"), icon: "play", command: { type: "setTurn", unit: id } };
  return [
    ...own,
    ...(unit.object ? [] : [sideMenu(view, unit)]),
    ...carrierMenu(view, unit),
    toggle(t("correct.hidden"), "eye-slash", hidden, { type: "setHidden", units: [id], hidden: !hidden }),
    ...(isSeating(battle) || unit.acting || unit.object ? [] : [giveTurn]),
    { label: t("correct.remove"), icon: "door-open", command: { type: "remove", unit: id } },
  ];
}

export function sheetView(view: Perspective, unit: Unit): SheetView {
  const reach = unit.at === null || isSeating(view.battle) ? [] : reachRows(view, unit);
  return { ...unitHead(view, unit), reach, corrections: view.viewer.isGM ? correctionsOf(view, unit) : [] };
}
