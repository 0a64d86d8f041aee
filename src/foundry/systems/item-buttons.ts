import { isWeapon } from "../../engine/attacks";
import { areHostile, findUnit, isActive, isSeating, type Unit } from "../../engine/battle";
import { optionOf, type ActionOption } from "../../presentation/action-menu";
import { listNames, nameOf, visibleUnits, type Perspective } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { GROUPS, type ItemProfile, type Use } from "../../systems/adapter";
import { bidFor, buttonsOf, isOffTurnUse, partingTarget } from "../../systems/bids";
import { readText } from "../../systems/read";
import type { FightContext, Section } from "../extensions";
import type { Fight } from "../fights";
import { hand } from "../hand";
import { t } from "../module";
import { targetedIn } from "./gate";
import { actorOf } from "./health";
import { currentLink } from "./links";
import { profileOf } from "./profiles";

/** Up to this many buttons need no search box, and no folding. */
const SHORT_LIST = 8;

export interface ItemButton extends ItemProfile {
  readonly key: string;
  readonly item: unknown;
  readonly name: string;
}

export const itemsOf = (actor: Actor): unknown[] => currentLink().itemsOf?.(actor) ?? actor.items.contents;

export function itemButtons(fight: Fight, unit: Unit | undefined): ItemButton[] {
  const actor = actorOf(fight, unit?.id);
  return (actor ? itemsOf(actor) : []).flatMap((item) => {
    const profile = actor && profileOf(actor, item);
    const name = readText(item, "name");
    const key = (index: number): string => `${readText(item, "id")} ${index} ${name}`;
    return profile
      ? buttonsOf(profile.uses).map((uses, index) => ({ ...profile, uses, item, name, key: key(index) }))
      : [];
  });
}

function optionFor(
  fight: Fight,
  view: Perspective,
  unit: Unit,
  uses: readonly Use[],
  targets: readonly string[],
): ActionOption & { use: Use; targets: readonly string[] } {
  const bid = bidFor(fight.battle, unit, "", uses, targets);
  const option = optionOf({ ...view, battle: bid.battle }, bid, fight.setup.enforcement);
  return { ...option, use: bid.use, targets };
}

/** Foundry's targets, then whole crowds for an area, then each unit: the legal first, and among those the hostile. */
function targetOptions(fight: Fight, view: Perspective, unit: Unit, uses: readonly Use[]): object[] {
  const aimedAt = (targets: readonly string[]): ReturnType<typeof optionFor> =>
    optionFor(fight, view, unit, uses, targets);
  const weapon = uses.every(({ kind }) => isWeapon(kind));
  const isCandidate = (other: Unit | undefined): boolean =>
    !!other?.at && !other.hidden && (!weapon || areHostile(unit, other));
  const crowds = (uses.some(({ area }) => area) ? (presenterOf(fight.battle).crowds?.(view) ?? []) : []).flatMap(
    ({ label, ids }) => {
      // An area that starts at its caster spares the caster.
      const covered = ids.filter(
        (id) => isCandidate(findUnit(fight.battle, id)) && (id !== unit.id || uses[0]?.kind === "spell"),
      );
      const option = covered.length > 1 && aimedAt(covered);
      return option && option.legal ? { ...option, label, note: listNames(view, covered), icon: "burst" } : [];
    },
  );
  const rank = (other: Unit): number => Number(!areHostile(unit, other)) + (isActive(other) ? 0 : 0.5);
  const singles = visibleUnits(view)
    .filter(isCandidate)
    .sort((a, b) => rank(a) - rank(b))
    .map(({ id }) => aimedAt([id]));
  const targeted = targetedIn(fight);
  const own = targeted.length > 0 ? [aimedAt(targeted)] : [];
  return [
    ...own.map((option) => ({ ...option, label: t("panel.targeted", { targets: option.label }), icon: "bullseye" })),
    ...crowds,
    ...singles.filter(({ legal }) => legal),
    ...(weapon ? [] : [{ ...aimedAt([]), label: t("items.noTarget") }]),
    ...singles.filter(({ legal }) => !legal),
  ];
}

function groupOf({ group, level }: ItemProfile): string {
  const key = group !== "spells" || level === undefined ? group : level > 0 ? "level" : "cantrips";
  return t(`items.group.${key}`, { level });
}

export function itemSection({ fight, view, unit }: FightContext): Section | undefined {
  if (!unit || isSeating(fight.battle) || !isActive(unit)) return undefined;
  const mover = partingTarget(fight.battle, unit);
  const isOffered = ({ uses }: ItemButton): boolean =>
    mover
      ? uses.some(({ kind, timing }) => kind !== "self" && timing !== "anytime")
      : unit.acting || uses.some(isOffTurnUse);
  const order = ({ group, level }: ItemButton): number =>
    GROUPS.indexOf(group) * 100 + (group === "spells" ? (level ?? 0) : 0);
  const buttons = itemButtons(fight, unit)
    .filter(isOffered)
    .sort((a, b) => order(a) - order(b) || a.name.localeCompare(b.name));
  if (buttons.length === 0) return undefined;

  // Forty spells come down to a handful of distinct reaches.
  const verdicts = new Map<string, ActionOption>();
  const groups = new Map<string, { open: boolean; rows: object[] }>();
  for (const button of buttons) {
    const { key, name, uses, item } = button;
    const likeness = JSON.stringify(uses, ["kind", "range", "timing", "cost"]);
    const verdict = verdicts.get(likeness) ?? optionFor(fight, view, unit, uses, []);
    verdicts.set(likeness, verdict);
    const targets = mover ? [mover] : uses.every(({ kind }) => kind === "self") && [];
    const open = key === hand.opened;
    const title = groupOf(button);
    const group = groups.get(title) ?? { open: buttons.length <= SHORT_LIST || groups.size < 2, rows: [] };
    groups.set(title, group);
    group.rows.push({
      ...(uses.length > 0 ? verdict : { enabled: true }),
      ...{ key, name, uses, open, targets: targets && JSON.stringify(targets), image: readText(item, "img") },
      variant: buttons.some((other) => other !== button && other.item === item) && uses[0]?.label,
      strikes: currentLink().countsStrikes && button.group === "weapons" && unit.acting,
      options: open ? targetOptions(fight, view, unit, uses) : [],
    });
  }
  const data = {
    unit: unit.id,
    mover: mover && nameOf(view, mover),
    acting: unit.acting,
    searchable: buttons.length > SHORT_LIST,
    groups: [...groups].map(([title, group]) => ({ title, ...group })),
  };
  return { template: "systems/items", data };
}
