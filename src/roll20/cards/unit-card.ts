import { systemKeepsHp } from "../../authority/health";
import { COMMAND_ROLES, fieldsWith } from "../../authority/messages";
import { areHostile, isSeating, type Unit } from "../../engine/battle";
import { optionsOf, subjectOf, targetsOf, type Action, type ActionOption } from "../../presentation/action-menu";
import { crowdOptions, genericArea } from "../../presentation/areas";
import { groupBy } from "../../presentation/group-by";
import { nameOf, visibleUnits, type Perspective } from "../../presentation/perspective";
import type { Control, Stat } from "../../presentation/presenter";
import { presenterOf } from "../../presentation/presenters";
import { sideColor } from "../../presentation/sides";
import { awaitedIn, yetToActLine } from "../../presentation/status-view";
import { conditionWords, correctionsOf, rangeTo, sheetView } from "../../presentation/unit-view";
import { rangeBetween } from "../../rules";
import { RANGES } from "../../rules/gridless/state";
import { askText, askToken } from "../chat/links";
import {
  aside,
  banner,
  button,
  captioned,
  card,
  line,
  note,
  paged,
  section,
  strong,
  together,
  type Content,
  type Html,
} from "../chat/widgets";
import type { FightView } from "../fight";
import { pluginOf } from "../plugins";
import { characterOf } from "../sheets/characters";
import { amountIn, tokenOn } from "../sync/tokens";
import { t } from "../text";
import { reachScreen, unitActions, type UnitAction } from "./attack-cards";
import {
  commandLink,
  controlsBlock,
  fightLink,
  headingOf,
  menuButton,
  opening,
  statsBlock,
  undoButton,
} from "./controls";
import { screenLink } from "./screen-card";

// A unit's cards: its actions, the options of one action, its sheet and its corrections.

/** These have their targets on the card itself. */
const COMMON_ACTIONS = ["seat", "melee", "missile", "ranged", "closeWith", "attack"];
/** A card shows all of up to this many targets. Of more it shows a few, and the rest are picked on the map. */
const MAX_TARGETS = 20;
const FEW_TARGETS = 4;
/** Further attacks of a character are a button each, which lists the targets. */
const MAX_ATTACKS_LAID_OUT = 4;
const MAX_SEATS = 8;
const MAX_RANGES = 3;
const NAMES_PER_RANGE = 3;
const MAX_CORRECTIONS_LAID_OUT = 4;
/** In characters. A longer remark goes under its button. */
const MAX_ROW_LENGTH = 32;

/** Where the game system keeps HP it is read off the token, for those who own the unit. */
function barStats({ fight, view }: FightView, { id }: Unit): Stat[] {
  const token = tokenOn(fight, id);
  if (!token || !systemKeepsHp(fight.battle) || !view.viewer.owns(id)) return [];
  const left = amountIn(token, fight.bar);
  if (Number.isNaN(left)) return [];
  const total = parseFloat(String(token.get(`bar${fight.bar}_max`)));
  return [{ label: t("ground.figure.hp"), value: total ? t("figure.outOf", { left, total }) : String(left) }];
}

function cardStats(fightView: FightView, unit: Unit): Stat[] {
  const { battle } = fightView.view;
  const wanted = (pluginOf(battle).cardStats ?? []).map((key) => t(key));
  const stats = presenterOf(battle).stats(fightView.view, unit);
  // Before round 1 a budget says nothing.
  const shown = isSeating(battle) && systemKeepsHp(battle) ? [] : stats;
  return [...barStats(fightView, unit), ...shown.filter(({ headline, label }) => headline || wanted.includes(label))];
}

/** The nearest enemies that still stand, by range. */
function rangesBlock({ view }: FightView, unit: Unit): Content {
  const distanceTo = ({ id }: Unit): number => {
    const range = rangeBetween(view.battle, unit.id, id);
    return typeof range === "number" ? range : RANGES.findIndex((each) => each === range);
  };
  const foes = visibleUnits(view).filter(
    (other) => areHostile(unit, other) && other.status === "active" && other.at !== null,
  );
  const byDistance = foes.map((foe) => ({ foe, distance: distanceTo(foe) })).sort((a, b) => a.distance - b.distance);
  const groups = groupBy(byDistance, ({ foe }) => rangeTo(view, unit, foe));
  return [...groups].slice(0, MAX_RANGES).map(([where, all]) => {
    const named = all.slice(0, NAMES_PER_RANGE).map(({ foe }) => nameOf(view, foe.id));
    const [names, count] = [named.join(", "), all.length - named.length];
    return note(strong(where, ": "), count > 0 ? t("unit.andMore", { names, count }) : names);
  });
}

const listLink = ({ fight }: FightView, { id }: Unit, { key }: Action, pageNumber?: number): Html =>
  fightLink(fight, "list", { unit: id, action: key, pageNumber });

function optionButton({ fight, view }: FightView, option: ActionOption): Html {
  const { label, tag, note, reason, legal, command } = option;
  const text = [label, conditionWords(view, subjectOf(view, option)), tag && aside(" ", tag)];
  return button(text, commandLink(fight, command), legal ? "plain" : "quiet", reason ?? note);
}

/** The first few targets or places of an action in common use, or all those of one with only a place or two. */
function actionRow(fightView: FightView, unit: Unit, action: UnitAction): Content {
  const { fight, view } = fightView;
  const isCommon = !!action.likely || COMMON_ACTIONS.includes(action.key) || action.question !== undefined;
  // Judging hundreds of targets is slow, so it comes last.
  if (action.direct || (action.aimed && !isCommon)) return undefined;
  const choices = action.likely ?? action.choices.filter(({ verdict }) => verdict.ok);
  const count = choices.length;
  if (count === 0 || (count > 2 && !isCommon)) return undefined;
  const few = action.key === "seat" || action.question ? MAX_SEATS : FEW_TARGETS;
  const max = count > MAX_TARGETS ? few : MAX_TARGETS;
  const shown = optionsOf(view, { ...action, choices }, fight.setup.enforcement, max);
  const more =
    count > max ? t("roll20.more", { count: count - max }) : action.choices.length > count && t("roll20.others");
  return captioned(
    action.question ? t("action.withObject", { action: action.label, object: action.question }) : action.label,
    shown.map((option) => optionButton(fightView, option)),
    more && button(more, listLink(fightView, unit, action), "quiet"),
    count > max && pickButton(fightView, action),
  );
}

function actionButton(fightView: FightView, unit: Unit, action: Action): Html {
  const { label, key, direct, enabled, reason, choices } = action;
  const command = direct ? choices[0]?.command : undefined;
  const form = command?.type === "other" ? { ...command, note: askText(t("roll20.whatDeed")) } : command;
  const href = form ? commandLink(fightView.fight, form) : listLink(fightView, unit, action);
  if (!enabled) return button(label, href, "quiet", reason);
  return button(
    command ? [label, action.note && aside(" ", action.note)] : opening(label),
    href,
    key === "endTurn" ? "primary" : "plain",
    reason,
  );
}

const isSpent = (actions: readonly Action[]): boolean =>
  actions.every(({ key, enabled }) => !enabled || key === "endTurn");

/** One line in place of a card of dead buttons. Those are a click away, for an override or a request. */
function spentSlip(fightView: FightView, unit: Unit, endTurn: Action): Html {
  const { fight, view } = fightView;
  const ending = actionRow(fightView, unit, endTurn) ?? actionButton(fightView, unit, endTurn);
  const actions = button(t("roll20.actions"), fightLink(fight, "act", { unit: unit.id }), "quiet");
  return banner(sideColor(view, unit.side), line(strong(nameOf(view, unit.id)), " ", ending, actions));
}

function actionSections(fightView: FightView, unit: Unit, actions: readonly UnitAction[]): Content {
  const plugin = pluginOf(fightView.fight.battle);
  const rows: Content[] = [];
  const buttons: Content[] = [];
  for (const action of actions.filter(({ enabled }) => enabled)) {
    const hasRoom = !action.likely || rows.length < MAX_ATTACKS_LAID_OUT;
    const laidOut = plugin.actionButtons?.(fightView, unit, action) ?? (hasRoom && actionRow(fightView, unit, action));
    if (laidOut && !action.direct) rows.push(laidOut);
    else buttons.push(laidOut || actionButton(fightView, unit, action));
  }
  const barred = actions.filter(({ enabled }) => !enabled);
  const barredButtons = barred.map((action) => actionButton(fightView, unit, action));
  return [
    section(rows),
    section(
      isSpent(actions) && note(barred[0]?.reason),
      line(buttons, barred.length > 0 && together(aside(t("roll20.notNow"), " "), barredButtons)),
    ),
  ];
}

function footer(fightView: FightView, unit: Unit): Html {
  const { fight, view } = fightView;
  const others = awaitedIn(view).filter((other) => other !== unit && view.viewer.owns(other.id)).length;
  return section(
    note(yetToActLine(view)),
    button(t("roll20.sheet"), fightLink(fight, "sheet", { unit: unit.id }), "quiet"),
    others > 0 &&
      button(t("panel.stillToAct", { count: others + 1 }), fightLink(fight, "units", { awaited: true }), "quiet"),
    view.viewer.isGM && undoButton(fight),
    menuButton(),
  );
}

/** What a unit's controllers are whispered. With `ifUseful`, nothing while no action works, and a line if only End turn does. */
export function unitCard(fightView: FightView, unit: Unit, { ifUseful = false } = {}): Html | undefined {
  const { fight, view } = fightView;
  const actions = unitActions(fightView, unit);
  const usable = actions.find(({ enabled }) => enabled);
  if (ifUseful && isSpent(actions)) return usable && spentSlip(fightView, unit, usable);
  const isReacting = systemKeepsHp(fight.battle) && !isSeating(view.battle) && !unit.acting && actions.length > 0;
  return card(
    headingOf(fightView, unit),
    section(statsBlock(cardStats(fightView, unit)), unit.at !== null && rangesBlock(fightView, unit)),
    isReacting && section(strong(t("panel.reactions"))),
    actionSections(fightView, unit, actions),
    footer(fightView, unit),
  );
}

/** Roll20's own targeting, which spares paging through a long list. */
function pickButton({ fight, view }: FightView, { key, choices }: Action): Content {
  const command = (choices.find((each) => each.command.closing) ?? choices[0])?.command;
  const [field] = command ? fieldsWith("aim", COMMAND_ROLES, command) : [];
  if (!command || !field || choices.length < 2 || targetsOf(command).length === 0) return undefined;
  const target = askToken(t("roll20.target"));
  const aimed = { ...command, [field]: Array.isArray(Reflect.get(command, field)) ? [target] : target };
  const area = genericArea(view, command, fight.setup.enforcement);
  return line(
    button(t("roll20.pickOnMap"), commandLink(fight, aimed), "primary"),
    area &&
      button(opening(t("area.choose")), fightLink(fight, "list", { unit: area.user.id, action: key, caught: [] })),
  );
}

/** Legal options come first. A square whose note gives no chance to hit is empty, and comes after those that do. */
function sortedOptions({ fight, view }: FightView, action: Action): ActionOption[] {
  const { enforcement } = fight.setup;
  const options = optionsOf(view, action, enforcement);
  const first = action.choices[0]?.command;
  const crowds = (first ? crowdOptions(view, first, enforcement) : []).map((crowd) => ({
    ...crowd,
    note: [crowd.note, crowd.warning].filter(Boolean).join(" · "),
  }));
  const rank = ({ legal, note }: ActionOption): number => {
    if (!legal) return 2;
    const isEmptySquare = first?.square && !note?.includes("%");
    return isEmptySquare ? 1 : 0;
  };
  return [...crowds, ...options].sort((a, b) => rank(a) - rank(b));
}

/** An illegal option can be clicked too, which gives the reason with a button to override it or ask the GM. */
export function optionList(fightView: FightView, unit: Unit, action: Action, pageNumber: number): Html {
  const { shown, pager } = paged(sortedOptions(fightView, action), pageNumber, (to) =>
    listLink(fightView, unit, action, to),
  );
  const rows = shown.map((option) => {
    const remark = option.legal ? option.note : option.reason !== action.reason && option.reason;
    const fits = option.label.length + (remark || "").length <= MAX_ROW_LENGTH;
    return line(optionButton(fightView, { ...option, tag: undefined }), fits ? aside(remark) : note(remark));
  });
  const picker = pluginOf(fightView.fight.battle).picker?.(fightView, unit, action);
  return card(
    { title: action.label, subtitle: nameOf(fightView.view, unit.id), color: sideColor(fightView.view, unit.side) },
    section(note(action.reason ?? action.question), picker ?? [pickButton(fightView, action), rows, pager]),
  );
}

export function sheetCard(fightView: FightView, unit: Unit, pageNumber: number): Html {
  const { fight, view } = fightView;
  const { stats, reach, side, state } = sheetView(view, unit);
  const whose = { unit: unit.id };
  const { shown, pager } = paged(reach, pageNumber, (pageNumber) =>
    fightLink(fight, "sheet", { ...whose, pageNumber }),
  );
  const rows = shown.map(({ name, where, by }) => note(strong(name), ` · ${[where, ...by].join(" · ")}`));
  return card(
    { ...headingOf(fightView, unit), subtitle: `${side} · ${state}${conditionWords(view, unit)}` },
    section(statsBlock([...barStats(fightView, unit), ...stats])),
    section(rows, pager),
    section(pluginOf(fight.battle).sheetSection?.(fightView, unit)),
    section(
      view.viewer.owns(unit.id) && button(t("roll20.actions"), fightLink(fight, "act", whose)),
      view.viewer.isGM && button(opening(t("sheet.corrections")), fightLink(fight, "correct", whose)),
      view.viewer.isGM &&
        !!characterOf(fight, unit.id)?.attacks.length &&
        button(opening(t("screen.reach")), screenLink(fight, reachScreen(whose))),
    ),
  );
}

/** Before round 1 they include the queue's controls, less its change of side, which the sheet has too. */
export function allCorrections(view: Perspective, unit: Unit): Control[] {
  const queued = isSeating(view.battle) ? (presenterOf(view.battle).queueControls?.(view, unit) ?? []) : [];
  const isSideChange = (control: Control): boolean => "command" in control && control.command.type === "setSide";
  return [...correctionsOf(view, unit), ...queued.filter((control) => !isSideChange(control))];
}

export function correctionsCard(fightView: FightView, unit: Unit): Html {
  const { fight, view } = fightView;
  return card(
    { ...headingOf(fightView, unit), subtitle: t("sheet.corrections") },
    section(
      controlsBlock(fight, allCorrections(view, unit), { unit: unit.id }, MAX_CORRECTIONS_LAID_OUT),
      line(button(t("roll20.placeByDrag"), fightLink(fight, "place", { unit: unit.id }))),
    ),
  );
}
