import { isWeapon } from "../../engine/attacks";
import { areHostile, idsOf, isActive, type Unit } from "../../engine/battle";
import { optionOf, type ActionOption } from "../../presentation/action-menu";
import { hasOneTarget, itemCommandFor, type ItemCommand } from "../../presentation/item-commands";
import { listNames, visibleUnits } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import type { Use } from "../../systems/adapter";
import type { FightContext } from "../combat/plugins";
import { t } from "../core/module";

type UnitContext = FightContext & { readonly unit: Unit };

interface ItemOption extends ActionOption, ItemCommand {
  readonly targets: readonly string[];
  readonly icon?: string;
}

const areWeapons = (uses: readonly Use[]): boolean => uses.every(({ kind }) => isWeapon(kind));

export function optionFor(
  { fight, view, unit }: UnitContext,
  uses: readonly Use[],
  targets: readonly string[],
): ItemOption {
  const choice = itemCommandFor(fight.battle, unit, "", uses, targets);
  return { ...choice, ...optionOf(view, choice, fight.setup.enforcement, choice.judge), targets };
}

/** The share of its HP that a unit has left, as far as the viewer knows. */
type ShareLeft = (unit: Unit) => number;

/** Lower is likelier. Harm is for enemies who stand, and healing for the friend who is worst off. */
function rankAsTarget(unit: Unit, other: Unit, uses: readonly Use[], shareLeft: ShareLeft): number {
  const isEnemy = areHostile(unit, other);
  if (!uses.some(({ heals }) => heals)) return (isActive(other) ? 0 : 2) + (isEnemy ? 0 : 1);
  if (isEnemy || other.object) return isActive(other) ? 2 : 3;
  return isActive(other) ? shareLeft(other) : 0;
}

/** Whom an item may be aimed at, in reach or not, the likeliest first. */
export function candidatesFor(
  { view, unit }: UnitContext,
  uses: readonly Use[],
  shareLeft: ShareLeft = () => 1,
): string[] {
  const rank = (other: Unit): number => rankAsTarget(unit, other, uses, shareLeft);
  return visibleUnits(view)
    .filter(
      (other) => other.at !== null && !other.hidden && (areHostile(unit, other) || other.object || !areWeapons(uses)),
    )
    .sort((a, b) => rank(a) - rank(b))
    .map(({ id }) => id);
}

function crowdOptions(context: UnitContext, uses: readonly Use[], candidates: ReadonlySet<string>): ItemOption[] {
  const { fight, view, unit } = context;
  // An area that starts at its caster spares the caster.
  const isCovered = (id: string): boolean => candidates.has(id) && (id !== unit.id || uses[0]?.kind === "spell");
  const foes = new Set(idsOf(visibleUnits(view).filter((other) => areHostile(unit, other) && isActive(other))));
  const heals = uses.some((use) => use.heals);
  const rank = ({ ids }: { ids: readonly string[] }): number => (ids.some((id) => foes.has(id)) === heals ? 1 : 0);
  const crowds = [...(presenterOf(fight.battle).crowds?.(view) ?? [])].sort((a, b) => rank(a) - rank(b));
  return crowds.flatMap(({ label, ids }) => {
    const covered = ids.filter(isCovered);
    const option = covered.length > 1 ? optionFor(context, uses, covered) : undefined;
    return option?.legal ? { ...option, label, note: listNames(view, covered), icon: "burst" } : [];
  });
}

/** The user's own targets, then whole crowds for an area, then each unit, the legal first. */
export function targetOptions(
  context: UnitContext,
  uses: readonly Use[],
  targeted: readonly string[],
  shareLeft: ShareLeft,
): ItemOption[] {
  const candidates = candidatesFor(context, uses, shareLeft);
  const singles = candidates.map((id) => optionFor(context, uses, [id]));
  const isUsable = targeted.length === 1 || (targeted.length > 1 && !uses.every(hasOneTarget));
  const own = isUsable ? [optionFor(context, uses, targeted)] : [];
  return [
    ...own.map((option) => ({ ...option, label: t("panel.targeted", { targets: option.label }), icon: "bullseye" })),
    ...(uses.some(({ area }) => area) ? crowdOptions(context, uses, new Set(candidates)) : []),
    ...singles.filter(({ legal }) => legal),
    ...(areWeapons(uses) ? [] : [{ ...optionFor(context, uses, []), label: t("items.noTarget") }]),
    ...singles.filter(({ legal }) => !legal),
  ];
}
