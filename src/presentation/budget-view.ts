import { idsOf, isPresent, type Unit } from "../engine/battle";
import { actionsOf, attacksLeft, MAX_BUDGET, type BudgetedBattle, type BudgetedUnit } from "../engine/budget";
import { seatingQueue } from "../engine/turns";
import type { BattleEvent } from "../engine/vocabulary";
import type { AnyCommand, Command } from "../rules";
import { carryingStats } from "./carrying";
import { nameOf, type Perspective } from "./perspective";
import {
  menuOf,
  toggle,
  upTo,
  type ActionKind,
  type Button,
  type Control,
  type Menu,
  type OptionField,
  type Prompt,
  type RuleText,
  type Stat,
} from "./presenter";
import { TURN_ORDER_OPTION } from "./rules-view";
import { sideName } from "./sides";
import { terrainStats, wordTerrainSet } from "./terrain";

// Presentation shared by the rule sets that have a turn budget: the lines and gridless.

export function budgetOptions(freeMoves: number): OptionField[] {
  return [
    TURN_ORDER_OPTION,
    { name: "actions", initial: 1, min: 1, max: MAX_BUDGET },
    { name: "freeMoves", initial: freeMoves, min: 0, max: MAX_BUDGET },
    { name: "repeatAttacks", initial: false },
    { name: "extras", initial: false },
    { name: "reactionCostsAction", initial: false },
  ];
}

export function budgetRules(options: Readonly<Record<string, unknown>>): RuleText[] {
  return [
    { key: "budget.turn", ours: true },
    ...(options.repeatAttacks ? [{ key: "budget.repeatAttacks", ours: true }] : []),
    ...(options.extras ? [{ key: "budget.extras", ours: true }] : []),
    { key: "budget.reaction" },
    { key: "budget.reactionRegained", ours: true },
    ...(options.reactionCostsAction ? [{ key: "budget.reactionCostsAction" }] : []),
    { key: "budget.targets", ours: true },
    { key: "budget.down" },
    { key: "budget.conditions", ours: true },
    { key: "budget.carrying", ours: true },
    { key: "budget.flying", ours: true },
    { key: "budget.terrain", ours: true },
    { key: "budget.hazards", ours: true },
  ];
}

export const FLIGHT_ACTIONS: readonly ActionKind[] = [
  { key: "takeOff", icon: "dove", direct: true },
  { key: "land", icon: "arrow-down", direct: true },
];

export const flightActionOf = ({ aloft }: AnyCommand): string => (aloft ? "takeOff" : "land");

export function budgetStats(view: Perspective<BudgetedBattle>, unit: BudgetedUnit): Stat[] {
  const { battle, t } = view;
  const { budget } = unit;
  if (unit.object) return [...carryingStats(view, unit), ...terrainStats(view, unit)];
  const isCounted = battle.options.repeatAttacks && view.viewer.owns(unit.id);
  const { attacks = 1, hasBonusAction } = (isCounted && view.armsOf?.(unit.id)) || {};
  const stat = (key: string, filled: number, usual: number): Stat[] => {
    const total = Math.max(filled, usual);
    const value = t("figure.outOf", { left: filled, total });
    return total > 0 ? [{ label: t(`figure.${key}`), value, pips: { filled, total }, headline: true }] : [];
  };
  return [
    ...stat("actions", budget.actions, Math.max(1, actionsOf(battle.options, unit))),
    ...(attacks > 1 ? stat("attacks", attacksLeft(unit, attacks), attacks) : []),
    ...(hasBonusAction ? stat("bonusAction", Number(!budget.bonusSpent), 1) : []),
    ...stat("freeMoves", budget.freeMoves, battle.options.freeMoves),
    ...stat("reaction", Number(budget.reaction), 1),
    ...(budget.owed > 0 ? [{ label: t("figure.owed"), value: String(budget.owed), headline: true }] : []),
    ...carryingStats(view, unit),
    ...terrainStats(view, unit),
  ];
}

export function budgetCorrections({ battle, t }: Perspective<BudgetedBattle>, unit: BudgetedUnit): Control[] {
  if (!isPresent(unit)) return [];
  const { id, budget } = unit;
  const menu = (field: "actions" | "freeMoves"): Menu => {
    const most = Math.min(MAX_BUDGET, Math.max(budget[field], battle.options[field]) + 2);
    const setTo = (left: number): Command => ({ type: "setBudget", unit: id, [field]: left });
    return menuOf(t(`figure.${field}`), setTo, upTo(most), budget[field]);
  };
  const { flies = false, aloft = false, immobile = false, incapacitated = false } = unit;
  const down = unit.status === "down";
  const units = [id];
  const states = [
    toggle(t("unit.down"), "skull", down, { type: "setDown", units, down: !down }),
    toggle(t("unit.aloft"), "cloud", aloft, { type: "setFlight", units, aloft: !aloft }),
  ];
  if (unit.object) return states;
  return [
    menu("actions"),
    menu("freeMoves"),
    toggle(t("figure.reaction"), "bolt", budget.reaction, { type: "setBudget", unit: id, reaction: !budget.reaction }),
    ...states,
    toggle(t("unit.flies"), "dove", flies, { type: "setFlight", units, flies: !flies }),
    toggle(t("unit.incapacitated"), "ban", incapacitated, {
      type: "setCondition",
      units,
      incapacitated: !incapacitated,
    }),
    toggle(t("unit.immobile"), "link", immobile, { type: "setCondition", units, immobile: !immobile }),
  ];
}

/** Words the events whose sentence depends on their fields. */
export function wordDeed(
  view: Perspective,
  event: BattleEvent,
  values: Readonly<Record<string, string>>,
): string | undefined {
  const { t } = view;
  if (event.type === "terrainSet") return wordTerrainSet(view, event, values);
  if (event.type === "didOther") return t(event.note ? "deed.noted" : "deed.other", values);
  if (event.type !== "attacked") return undefined;
  const item = values.item ?? t(`deed.${values.kind}`);
  const told = t(values.targets ? `deed.${event.outcome ?? "aimed"}` : "deed.unaimed", { ...values, item });
  const deed = event.working && values.targets ? t("deed.working", { sentence: told, working: event.working }) : told;
  const sentence = values.cover ? t("deed.covered", { sentence: deed, units: values.cover }) : deed;
  return event.reaction ? t("deed.reaction", { sentence }) : sentence;
}

export interface NamedPlace {
  readonly at: unknown;
  readonly label: string;
}

const placeEntries = (
  places: readonly NamedPlace[],
  commandFor: (at: unknown) => Command,
  current?: unknown,
): Button[] => places.map(({ at, label }) => ({ label, command: commandFor(at), pressed: at === current }));

/** Lets the GM seat every waiting NPC at once, each when its slot comes. */
export function presetPrompts(view: Perspective, places: readonly NamedPlace[]): Prompt[] {
  const { battle, viewer, t, isNpc, selfSeating } = view;
  const units = idsOf(seatingQueue(battle).filter((unit) => isNpc(unit.id) && unit.preset === null));
  if (!viewer.isGM || units.length === 0) return [];
  const entries = placeEntries(places, (at) => ({ type: "presetSeat", units, at }));
  // A menu, since buttons would look like the row of places for the unit that is choosing.
  const controls = [{ label: t("correct.place"), entries }];
  return [{ title: t(selfSeating ? "seating.self.instead" : "seating.presetAll", { count: units.length }), controls }];
}

export function presetMenu(view: Perspective, { id, preset }: Unit, places: readonly NamedPlace[]): Menu {
  const offered = [{ at: null, label: view.t("seating.ask") }, ...places];
  const entries = placeEntries(offered, (at) => ({ type: "presetSeat", units: [id], at }), preset);
  return { label: view.t("seating.preset", { unit: nameOf(view, id) }), entries };
}

/** Placing a unit that is gone brings it back. */
export function placeMenu({ t }: Perspective, unit: Unit, places: readonly NamedPlace[]): Menu {
  const entries = placeEntries(places, (at) => ({ type: "place", unit: unit.id, at, override: true }), unit.at);
  return { label: t("correct.place"), entries };
}

export function otherSideButton(view: Perspective, unit: Unit): Button {
  const side = unit.side === "allies" ? "enemies" : "allies";
  const short = sideName(view.t, side);
  const label = view.t("seating.changeSide", { unit: nameOf(view, unit.id), side: short });
  return { label, short, icon: "right-left", command: { type: "setSide", unit: unit.id, side } };
}
