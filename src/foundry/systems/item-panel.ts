import { fromJson } from "../../authority/records";
import type { AttackKind } from "../../engine/attacks";
import { areHostile, isActive, isSeating, type Unit } from "../../engine/battle";
import { idsIn, TARGETED_KINDS } from "../../engine/vocabulary";
import { optionOf, type ActionOption } from "../../presentation/action-menu";
import { areaOptions, type Ticks } from "../../presentation/areas";
import { groupBy } from "../../presentation/group-by";
import {
  areWeapons,
  buttonCommandFor,
  hasOneTarget,
  isOffTurnUse,
  partingTarget,
  possibleTargets,
  type ItemCommand,
} from "../../presentation/item-commands";
import { nameOf, percent } from "../../presentation/perspective";
import type { AnyCommand } from "../../rules";
import { GROUPS, type ItemProfile, type Use } from "../../systems/adapter";
import { withKnownReach } from "../../systems/reaches";
import { read, readText } from "../../systems/read";
import { actorOf, type Fight } from "../combat/fight";
import type { FightContext, PluginAction, RuleSetPlugin, Section } from "../combat/plugins";
import { inBackground, t } from "../core/module";
import type { Contexts, ItemRow } from "../core/templates";
import { withPortrait } from "../ui/selected-view";
import { SYSTEM_RULES } from "./active-system";
import { allowedRoll } from "./charges";
import type { ItemButton, ItemButtons } from "./item-buttons";

type UnitContext = FightContext & { readonly unit: Unit };

interface ItemOption extends ActionOption, ItemCommand {
  readonly targets: readonly string[];
  readonly icon?: string;
}

function optionFor({ fight, view, unit }: UnitContext, uses: readonly Use[], targets: readonly string[]): ItemOption {
  const choice = buttonCommandFor(fight.battle, unit, "", uses, targets);
  return { ...choice, ...optionOf(view, choice, fight.setup.enforcement, choice.judge), targets };
}

/** Lower is likelier. Harm is for enemies who stand, and healing for the friend who is worst off. */
function rankAsTarget({ view, unit }: UnitContext, other: Unit, uses: readonly Use[]): number {
  const isEnemy = areHostile(unit, other);
  if (!uses.some(({ heals }) => heals)) return (isActive(other) ? 0 : 2) + (isEnemy ? 0 : 1);
  if (isEnemy || other.object) return isActive(other) ? 2 : 3;
  if (!isActive(other)) return 0;
  // It only sorts the friends, so it needs no permission to see their HP.
  const hp = view.hpOf?.(other.id);
  return hp ? Math.min(1, hp.left / hp.max) : 1;
}

/** Whom an item may be aimed at, the likeliest first. */
function candidatesFor(context: UnitContext, uses: readonly Use[]): Unit[] {
  const others = possibleTargets(context.view, context.unit, uses);
  const ranked = others.map((other) => ({ other, rank: rankAsTarget(context, other, uses) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ other }) => other);
}

/** The option that decides the state of an item's button: anyone in reach, or else anyone to close with. */
function bestOption(context: UnitContext, uses: readonly Use[]): ItemOption {
  const standing = optionFor(context, uses, []);
  const closes = ({ id }: Unit): boolean =>
    buttonCommandFor(context.fight.battle, context.unit, "", uses, [id]).verdict.ok;
  const target = !standing.legal && context.unit.acting && candidatesFor(context, uses).find(closes);
  return target ? optionFor(context, uses, [target.id]) : standing;
}

function crowdOptions(context: UnitContext, uses: readonly Use[], others: readonly Unit[], ticks: Ticks): ItemOption[] {
  const { view, unit } = context;
  const { area, kind, catches, heals } = uses.find((use) => use.area) ?? {};
  if (!area) return [];
  // An area that starts at its caster spares the caster.
  const candidates = others.filter(({ id }) => id !== unit.id || kind === "spell");
  const aim = (targets: readonly string[]): ItemOption => ({ ...optionFor(context, uses, targets), icon: "burst" });
  return areaOptions(view, { user: unit, candidates, catches, heals, aim }, ticks);
}

/** The user's own targets, then crowds for an area, then each unit, the legal first. */
function targetOptions(
  context: UnitContext,
  uses: readonly Use[],
  targeted: readonly string[],
  ticks: Ticks,
): ItemOption[] {
  const candidates = candidatesFor(context, uses);
  const singles = candidates.map(({ id }) => optionFor(context, uses, [id]));
  const isUsable = targeted.length === 1 || (targeted.length > 1 && !uses.every(hasOneTarget));
  const own = isUsable ? [optionFor(context, uses, targeted)] : [];
  return [
    ...own.map((option) => ({ ...option, label: t("panel.targeted", { targets: option.label }), icon: "bullseye" })),
    ...crowdOptions(context, uses, candidates, ticks),
    ...singles.filter(({ legal }) => legal),
    ...(areWeapons(uses) ? [] : [{ ...optionFor(context, uses, []), label: t("items.noTarget") }]),
    ...singles.filter(({ legal }) => !legal),
  ];
}

/** Up to this many buttons need no search box, and no folding. */
const SHORT_LIST = 16;

function groupOf({ group, level }: ItemProfile, unit: Unit): string {
  // A group stays folded by its title, and a reaction must not lie in one that was folded during the unit's turn.
  if (!unit.acting && (group === "spells" || group === "features")) return t("items.group.offTurn");
  const key = group !== "spells" || level === undefined ? group : level > 0 ? "level" : "cantrips";
  return t(`items.group.${key}`, { level });
}

/** A stat block knows a legendary action's spell by the name of the feature that casts it. */
function needsLabel(button: ItemButton, buttons: readonly ItemButton[]): boolean {
  if (button.group === "spells" && button.uses[0]?.timing === "anytime") return true;
  return buttons.some((other) => other !== button && other.name === button.name);
}

function itemSection(items: ItemButtons, { fight, view, unit }: FightContext): Section | undefined {
  if (!unit || isSeating(fight.battle) || !isActive(unit) || unit.object) return undefined;
  const mover = partingTarget(fight.battle, unit);
  const isOffered = ({ uses }: ItemButton): boolean =>
    mover
      ? uses.some(({ kind, timing }) => kind !== "self" && timing !== "anytime")
      : unit.acting || uses.some(isOffTurnUse);
  const order = ({ group, level }: ItemButton): number =>
    GROUPS.indexOf(group) * 100 + (group === "spells" ? (level ?? 0) : 0);
  const buttons = items
    .of(fight, unit)
    .filter(isOffered)
    .sort((a, b) => order(a) - order(b) || a.name.localeCompare(b.name));
  if (buttons.length === 0) return undefined;

  // Forty spells come down to a handful of distinct reaches.
  const verdicts = new Map<string, ActionOption>();
  const rowOf = (button: ItemButton): ItemRow => {
    const { key, name, uses, item } = button;
    const likeness = JSON.stringify(uses, ["kind", "range", "timing", "cost", "count", "share"]);
    const verdict = verdicts.get(likeness) ?? bestOption({ fight, view, unit }, uses);
    verdicts.set(likeness, verdict);
    const needsNoTarget = uses.every(({ kind }) => kind === "self");
    const targets = mover ? [mover] : needsNoTarget ? [] : undefined;
    const open = key === items.client.selection.opened;
    return {
      ...(withKnownReach(uses).length > 0 ? verdict : { enabled: true }),
      ...{ key, name, uses, open, targets: targets && JSON.stringify(targets), image: readText(item, "img") },
      isExtra: verdict.command.extra === true,
      left: items.system.current.attempt(() => items.integration().usesLeft?.(item, uses[0]))?.toString(),
      variant: needsLabel(button, buttons) ? uses[0]?.label : undefined,
    };
  };
  const groups = groupBy(buttons, (button) => groupOf(button, unit));
  const data: Contexts["systems/items"] = {
    unit: unit.id,
    mover: mover && nameOf(view, mover),
    acting: unit.acting,
    measured: fight.battle.rules === "gridless",
    searchable: buttons.length > SHORT_LIST,
    groups: [...groups].map(([title, own], index) => ({ title, open: index < 2, rows: own.map(rowOf) })),
  };
  return { template: "systems/items", data };
}

/** The targets of the item that is opened. */
function itemOptions(items: ItemButtons, { fight, view, unit }: FightContext): Section | undefined {
  const { client, system } = items;
  const button = items.opened(fight, unit);
  if (!unit || !button) return undefined;
  const { key, name, uses, group, item } = button;
  const targeted = items.guard.chosenTargets(fight);
  const aimed = targetOptions({ fight, view, unit }, uses, targeted, client.selection.ticks);
  const options = aimed.map((option) => {
    const { targets, use, verdict } = option;
    const target = targets.length === 1 && verdict.ok && actorOf(fight, targets[0]);
    const odds = verdict.ok && { cover: idsIn(verdict.cover).length > 0, extreme: verdict.extreme === true };
    const chance = target && odds ? system.current.chanceToHit(item, use, { target, ...odds }) : undefined;
    const tag = chance === undefined ? undefined : percent(chance);
    const way = uses.length > 1 && t(`items.way.${use.kind}`);
    return { ...withPortrait(client.plugins, { fight, view }, { ...option, tag }), way };
  });
  const strikes = items.integration().countsStrikes && group === "weapons" && unit.acting;
  return { template: "systems/item-options", data: { unit: unit.id, key, name, options, strikes } };
}

/** Each generic button, and the kinds of item that make it needless. */
const GENERIC_ATTACKS: Readonly<Record<string, readonly AttackKind[]>> = {
  melee: ["melee"],
  missile: ["thrown", "ranged"],
  thrown: ["thrown", "ranged"],
  ranged: ["thrown", "ranged"],
  touch: TARGETED_KINDS,
  spell: TARGETED_KINDS,
};

/** An adapter may know only some of a unit's items, so a generic button goes only when an item does its work. */
function needlessButtons(items: ItemButtons, { fight, unit }: FightContext): string[] {
  // Where no adapter reads items, those that the GM has classified come on top of the generic buttons.
  if (!items.system.current.adapter.describeItem) return [];
  const uses = items.of(fight, unit).flatMap((button) => button.uses);
  const kinds = new Set(uses.filter(({ timing }) => timing === "action").map(({ kind }) => kind));
  return Object.entries(GENERIC_ATTACKS)
    .filter(([, replacements]) => replacements.some((kind) => kinds.has(kind)))
    .map(([key]) => key);
}

/** The opened item as the board is to light it. */
function openedItem(items: ItemButtons, { fight, view, unit }: FightContext): PluginAction | undefined {
  const button = items.opened(fight, unit);
  if (!button || !unit) return undefined;
  const { key, name, uses } = button;
  return {
    key,
    label: name,
    icon: "",
    enabled: true,
    overridable: false,
    reason: undefined,
    choices: candidatesFor({ fight, view, unit }, uses).map(({ id }) =>
      buttonCommandFor(fight.battle, unit, name, uses, [id]),
    ),
    choose: (command) => items.press(unit.id, key, idsIn(read(command, "targets"))),
  };
}

/** A request for a refused roll is marked as one, and the button of an allowed roll starts it. Neither is sent as it is. */
async function confirm(items: ItemButtons, fight: Fight, command: AnyCommand): Promise<boolean> {
  const { guard } = items;
  const request = command.type === "appeal" && !command.roll && guard.requestFor(command.command);
  if (request) {
    await items.client.send(fight, request);
    return false;
  }
  const allowed = command.type === "answerAppeal" && command.allow === true && allowedRoll(fight);
  if (!allowed || allowed.id !== command.appeal) return true;
  if (!guard.rollAsAsked()) inBackground(items.pressFor(fight, allowed.command));
  return false;
}

export function itemPanelPlugin(items: ItemButtons): RuleSetPlugin {
  return {
    rules: SYSTEM_RULES,
    confirm: (fight, command) => confirm(items, fight, command),
    panelActions: (context) => itemSection(items, context),
    panelOptions: (context) => itemOptions(items, context),
    replacesActions: (context) => needlessButtons(items, context),
    openedAction: (context) => openedItem(items, context),
    handlers: {
      useItem(button) {
        const { unit = "", key = "" } = button.closest<HTMLElement>(".bz-item, .bz-options")?.dataset ?? {};
        return items.press(unit, key, idsIn(fromJson(button.dataset.targets)));
      },
    },
    onRender: (element) => items.list.restore(element, items.client.selection.opened),
  };
}
