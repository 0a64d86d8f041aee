import { fromJson } from "../../authority/records";
import type { AttackKind } from "../../engine/attacks";
import { isActive, isSeating, type Unit } from "../../engine/battle";
import { idsIn, TARGETED_KINDS } from "../../engine/vocabulary";
import type { ActionOption } from "../../presentation/action-menu";
import { isOffTurnUse, itemCommandFor, partingTarget } from "../../presentation/item-commands";
import { nameOf, percent } from "../../presentation/perspective";
import type { AnyCommand } from "../../rules/rule-sets";
import { GROUPS, type ItemProfile } from "../../systems/adapter";
import { read, readText } from "../../systems/read";
import { actorOf, type Fight } from "../combat/fight";
import type { FightContext, PluginAction, RuleSetPlugin, Section } from "../combat/plugins";
import { inBackground, t } from "../core/module";
import type { Contexts, ItemRow } from "../core/templates";
import { withPortrait } from "../ui/selected-view";
import { SYSTEM_RULES } from "./active-system";
import { allowedRoll } from "./charges";
import { shareOfHp } from "./health";
import type { ItemButton, ItemButtons } from "./item-buttons";
import { candidatesFor, optionFor, targetOptions } from "./item-targets";

/** Up to this many buttons need no search box, and no folding. */
const SHORT_LIST = 8;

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
  const groups = new Map<string, { open: boolean; rows: ItemRow[] }>();
  for (const button of buttons) {
    const { key, name, uses, item } = button;
    const likeness = JSON.stringify(uses, ["kind", "range", "timing", "cost"]);
    const verdict = verdicts.get(likeness) ?? optionFor({ fight, view, unit }, uses, []);
    verdicts.set(likeness, verdict);
    const needsNoTarget = uses.every(({ kind }) => kind === "self");
    const targets = mover ? [mover] : needsNoTarget ? [] : undefined;
    const open = key === items.guard.client.selection.opened;
    const title = groupOf(button, unit);
    const group = groups.get(title) ?? { open: groups.size < 2, rows: [] };
    groups.set(title, group);
    group.rows.push({
      ...(uses.length > 0 ? verdict : { enabled: true }),
      ...{ key, name, uses, open, targets: targets && JSON.stringify(targets), image: readText(item, "img") },
      variant: needsLabel(button, buttons) ? uses[0]?.label : undefined,
    });
  }
  const data: Contexts["systems/items"] = {
    unit: unit.id,
    mover: mover && nameOf(view, mover),
    acting: unit.acting,
    measured: fight.battle.rules === "gridless",
    searchable: buttons.length > SHORT_LIST,
    groups: [...groups].map(([title, group]) => ({ title, ...group })),
  };
  return { template: "systems/items", data };
}

/** The targets of the item that is opened. */
function itemOptions(items: ItemButtons, { fight, view, unit }: FightContext): Section | undefined {
  const { client, system } = items.guard;
  const button = items.opened(fight, unit);
  if (!unit || !button) return undefined;
  const { key, name, uses, group, item } = button;
  const shareLeft = (other: Unit): number => shareOfHp(system, fight, other);
  const options = targetOptions({ fight, view, unit }, uses, items.guard.chosenTargets(fight), shareLeft).map(
    (option) => {
      const { targets, use, verdict } = option;
      const target = targets.length === 1 && verdict.ok && actorOf(fight, targets[0]);
      const odds = verdict.ok && { cover: idsIn(verdict.cover).length > 0, extreme: verdict.extreme === true };
      const chance = target && odds ? system.current.chanceToHit(item, use, { target, ...odds }) : undefined;
      const tag = chance === undefined ? undefined : percent(chance);
      const way = uses.length > 1 && t(`items.way.${use.kind}`);
      return { ...withPortrait(client.plugins, { fight, view }, { ...option, tag }), way };
    },
  );
  const strikes = items.integrations.current.countsStrikes && group === "weapons" && unit.acting;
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
  if (!items.guard.system.current.adapter.describeItem) return [];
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
    choices: candidatesFor({ fight, view, unit }, uses).map((id) =>
      itemCommandFor(fight.battle, unit, name, uses, [id]),
    ),
    choose: (command) => items.press(unit.id, key, idsIn(read(command, "targets"))),
  };
}

/** A request for a refused roll is marked as one, and the button of an allowed roll starts it. Neither is sent as it is. */
async function confirm(items: ItemButtons, fight: Fight, command: AnyCommand): Promise<boolean> {
  const { guard } = items;
  const request = command.type === "appeal" && !command.roll && guard.requestFor(command.command);
  if (request) {
    await guard.client.send(fight, request);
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
    onRender: (element) => items.list.restore(element, items.guard.client.selection.opened),
  };
}
