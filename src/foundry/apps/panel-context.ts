import { canRedo, canUndo } from "../../authority/history";
import { hasLedger, timerEndIn } from "../../authority/ledger";
import { recentWinner } from "../../authority/log";
import { asExtra, canBeAllowed } from "../../authority/permission";
import { findUnit, isPresent, isSeating, sidesOf, type Unit } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import { actionsFor, aimedAt, optionsOf, type Action, type ActionOption } from "../../presentation/action-menu";
import { crowdOptions, type Ticks } from "../../presentation/areas";
import { latestAttack } from "../../presentation/latest-attack";
import { nameOf, visibleUnits, type Perspective } from "../../presentation/perspective";
import type { Control, Prompt } from "../../presentation/presenter";
import { presenterOf } from "../../presentation/presenters";
import type { Outcome } from "../../presentation/report/report";
import { sideColor, sideName } from "../../presentation/sides";
import {
  awaitedIn,
  beatenNotice,
  fightControls,
  isSidePhase,
  nextInSight,
  phaseName,
  promptsFor,
  seatingRows,
  statusLine,
  yetToActIn,
  type QueueRow,
} from "../../presentation/status-view";
import { badgeOf, unitHead, type Badge, type UnitHead } from "../../presentation/unit-view";
import { stateOf, wordBareProblem, wordProblem } from "../../presentation/wording";
import { execute, type AnyCommand, type Command } from "../../rules";
import type { Opened } from "../../screens/actions";
import { onDemand } from "../../screens/screen";
import { imageOf, perspectiveOf, type Fight } from "../combat/fight";
import type { FightContext, RuleSetPlugin } from "../combat/plugins";
import { t } from "../core/module";
import type { PortraitOption } from "../core/templates";
import { sceneInView } from "../scene/setup";
import { spareTokens } from "../sync/made-tokens";
import { openingBattle } from "../sync/pull-from-host";
import { isLeftOut, rowsOf } from "../sync/tracker";
import type { Client, ShownRefusal } from "../ui/client";
import { selectedView, withPortrait, type SelectedView } from "../ui/selected-view";
import { renderSections } from "./battle-window";

/** A longer list of seats stays shut until its button is pressed. */
const MAX_SEATS_SHOWN = 12;

/** With a `command`, the button sends it. Otherwise it opens the action's list, unless it `isIdle`. */
type ActionButton = Action & { open: boolean; isIdle: boolean; command: Command | undefined; unit?: string };

/** What only Foundry knows of a unit's head. */
export type Face = { image: string | undefined; state: string };

interface SelectedUnit extends UnitHead, Face {
  readonly awaited: boolean;
  readonly reacting: boolean;
  /** The units that the viewer can switch to. */
  readonly others: { id: string; name: string }[];
  readonly remark: string | undefined;
  readonly actions: ActionButton[];
  readonly opened: (Action & { options: PortraitOption[] }) | undefined;
}

/** The GM is also told who is behind an alias. */
export function faceOf(fight: Fight, view: Perspective, unit: Unit): Face {
  const state = stateOf(view, unit);
  const name = fight.scene.tokens.get(unit.id)?.name;
  const isAlias = view.viewer.isGM && name && name !== unit.name;
  return { image: imageOf(fight, unit), state: isAlias ? t("names.behindAlias", { state, name }) : state };
}

function optionsFor({ setup }: Fight, view: Perspective, action: Action, ticks: Ticks): ActionOption[] {
  const options = optionsOf(view, action, setup.enforcement);
  const attack = action.choices[0]?.command;
  if (attack?.type !== "attack" || !attack.targets) return options;
  const seen = new Set(visibleUnits(view).map(({ id }) => id));
  const targeted = [...game.user.targets].map(({ id }) => id).filter((id) => seen.has(id));
  const aimed = targeted.length > 0 ? [aimedAt(view, attack, targeted, setup.enforcement)] : [];
  return [
    ...aimed.map((option) => ({ ...option, label: t("panel.targeted", { targets: option.label }) })),
    ...options.filter(({ legal }) => legal),
    ...crowdOptions(view, attack, setup.enforcement, ticks),
    ...options.filter(({ legal }) => !legal),
  ];
}

function buttonOf(client: Client, action: Action): ActionButton {
  const open = action.key === client.selection.opened;
  // Other first asks what the unit does.
  const isDirect = action.direct && action.key !== "other";
  const isIdle = (!action.enabled && !action.overridable) || (!!isDirect && client.selection.isPlanning);
  return { ...action, open, isIdle, command: isDirect ? action.choices[0]?.command : undefined };
}

/** End turn stays on offer while another unit is picked, as when the GM enters a victim's damage. */
function endTurnContext(client: Client, fight: Fight, { view, unit, actions }: SelectedView): ActionButton | undefined {
  const ender = unit?.acting ? unit : awaitedIn(view).find(({ id, acting }) => acting && view.viewer.owns(id));
  const offered = !ender || ender === unit ? actions : actionsFor(view, ender, fight.setup.enforcement);
  const action = offered.find(({ key }) => key === "endTurn");
  if (!ender || !action) return undefined;
  const label = ender === unit ? action.label : t("panel.endTurnOf", { unit: nameOf(view, ender.id) });
  return { ...buttonOf(client, action), label, unit: ender.id };
}

/** The head of the selected unit, its action buttons, and the list of the one that is opened. */
function selectedUnitContext(
  client: Client,
  fight: Fight,
  { view, unit, actions }: SelectedView,
): SelectedUnit | undefined {
  if (!unit) return undefined;
  const replaced = client.plugins
    .serving(fight.battle.rules)
    .flatMap((plugin) => plugin.replacesActions?.({ fight, view, unit }) ?? []);
  const own = visibleUnits(view).filter(({ id }) => view.viewer.owns(id));
  const awaited = new Set(awaitedIn(view));
  const isChoosing = isSeating(fight.battle);
  const shown = actions.filter(
    ({ key, enabled }) => !replaced.includes(key) && (!isChoosing || enabled || view.viewer.isGM),
  );
  const opened =
    shown.find(({ key }) => key === client.selection.opened) ??
    shown.find(({ key, enabled, choices }) => key === "seat" && enabled && choices.length <= MAX_SEATS_SHOWN);
  // A reason that several buttons share, such as a spent turn, is shown under the bar.
  const reasons = shown.flatMap(({ reason }) => reason ?? []);
  const enough = shown.some(({ key, enabled }) => enabled && key !== "endTurn") ? 3 : 2;
  const common = reasons.find((reason) => reasons.filter((other) => other === reason).length >= enough);
  const head = unitHead(view, unit);
  return {
    ...head,
    ...faceOf(fight, view, unit),
    awaited: awaited.has(unit),
    reacting: !isChoosing && !awaited.has(unit) && shown.length > 0,
    stats: head.stats.filter(({ headline }) => headline),
    others: own.length > 1 ? own.map(({ id }) => ({ id, name: nameOf(view, id) })) : [],
    remark: opened?.reason ?? (client.selection.isPlanning ? t("panel.planning") : common),
    actions: shown.flatMap((action) =>
      action.key === "endTurn" ? [] : { ...buttonOf(client, action), open: action === opened },
    ),
    opened: opened && {
      ...opened,
      options: optionsFor(fight, view, opened, client.selection.ticks).map((option) => ({
        ...withPortrait(client.plugins, { fight, view }, option),
        // The remark under the bar already gives this reason.
        ...(option.reason === opened.reason && option.reason && { reason: undefined, note: undefined }),
      })),
    },
  };
}

type PromptCard = Prompt & { section: string };
type RefusalCard = { text: string; overridable?: boolean; retry: AnyCommand | undefined; extra?: AnyCommand };

interface GmTools {
  readonly canUndo: boolean;
  readonly canRedo: boolean;
  /** How many combatants still lack an initiative. */
  readonly unrolled: number;
  readonly leftOut: string;
  readonly beaten: string | undefined;
  readonly gone: Badge[];
  readonly orders: Opened;
  readonly terrain: Opened | undefined;
  readonly endsPhase: boolean;
  /** The plugins' HTML. */
  readonly sections: string;
  readonly controls: readonly Control[];
  readonly sides: Omit<Badge, "id">[];
}

/** `sections`, `pluginActions`, `pluginOptions` and `footers` are the plugins' HTML. */
export interface FightPanel extends Record<"sections" | "pluginActions" | "pluginOptions" | "footers", string> {
  readonly phase: string;
  readonly status: string;
  readonly won: string | undefined;
  readonly noGm: boolean;
  readonly isSlow: boolean;
  readonly hasCanvas: boolean;
  /** For a player who waits for a turn. `unit` is the one whose options she can look at. */
  readonly meanwhile: { unit: string; next: string | undefined; isPlanning: boolean } | undefined;
  readonly refusal: RefusalCard | undefined;
  readonly alerts: PromptCard[];
  readonly prompts: PromptCard[];
  readonly blows: readonly string[];
  readonly endTurn: ActionButton | undefined;
  /** When the turn timer runs out. */
  readonly timer: number | undefined;
  readonly selected: SelectedUnit | undefined;
  readonly stillToAct: Badge[];
  readonly yetToAct: Badge[];
  readonly queue: (QueueRow & Badge)[];
  readonly gm: GmTools | undefined;
}

type IdlePanel =
  | { waiting: string }
  | { problem: string; rescue?: boolean; unstartable?: boolean }
  | { postCombat: { homes: readonly object[]; spare: number; ending?: { outcome?: Outcome } } };

export type PanelContext = FightPanel | { idle: IdlePanel | undefined };

/** Refusals by Foundry and not by the rules, so they cannot be overridden. All but a cancellation can be retried. */
const HOST_REFUSALS = ["unconfirmed", "saveFailed", "cancelled", "tooManyMessages"];

function refusalContext(view: Perspective, { problem, command, override }: ShownRefusal): RefusalCard | undefined {
  // While there is no GM the panel says so anyway.
  if (problem.code === "noGm") return game.users.activeGM ? { text: t("panel.gmIsBack"), retry: command } : undefined;
  const isRule = !HOST_REFUSALS.includes(problem.code);
  return {
    text: wordProblem(view, problem),
    // A roll needs no button to be an extra, and its command must not be sent unrolled.
    extra: isRule && command && !override ? asExtra(view.battle, command, view.viewer) : undefined,
    overridable: isRule && command && canBeAllowed(view.battle, command, view.viewer),
    retry: isRule || problem.code === "cancelled" ? undefined : command,
  };
}

function gmContext({ combat, scene, ledger, battle }: Fight, view: Perspective, sections: string): GmTools {
  const rows = rowsOf(combat, scene);
  const leftOut = combat.turns.filter((combatant) => isLeftOut(rows, combatant));
  const unrolled = combat.turns.filter(({ initiative }) => initiative === null);
  const gone = battle.units.filter((unit) => !isPresent(unit) && scene.tokens.has(unit.id));
  return {
    canUndo: canUndo(ledger),
    canRedo: canRedo(ledger),
    unrolled: turnOrderOf(battle).needsInitiative ? unrolled.length : 0,
    leftOut: leftOut.map(({ name }) => name).join(", "),
    beaten: beatenNotice(view),
    gone: gone.map((unit) => badgeOf(view, unit)),
    orders: onDemand("orders"),
    terrain: presenterOf(battle).terrain && onDemand("terrain"),
    endsPhase: isSidePhase(battle),
    sections,
    controls: fightControls(view),
    sides: sidesOf(battle).map((side) => ({ side, name: sideName(t, side), color: sideColor(view, side) })),
  };
}

function promptCards(plugins: readonly RuleSetPlugin[], context: FightContext): Promise<PromptCard[]> {
  const { view, fight, unit } = context;
  const shown = promptsFor(view, fight.ledger).filter(({ about }) => about === undefined || about === unit?.id);
  return Promise.all(
    shown.map(async (prompt) => ({
      ...prompt,
      section: await renderSections(plugins, (plugin) => plugin.promptSection?.(context, prompt)),
    })),
  );
}

function blowLines(plugins: readonly RuleSetPlugin[], { view, fight }: FightContext): readonly string[] {
  const { lines = [], roll, isList } = latestAttack(view, fight.ledger) ?? {};
  if (isList || lines.length === 0) return lines;
  const said = roll ? plugins.flatMap((plugin) => plugin.resultOfRoll?.(fight, roll) ?? []) : [];
  return [[...lines.slice(0, 1), ...said, ...lines.slice(1)].join(" ")];
}

function meanwhileContext({ selection }: Client, { view, unit }: SelectedView): FightPanel["meanwhile"] {
  const { battle, viewer } = view;
  if (!unit || viewer.isGM || isSeating(battle) || awaitedIn(view).some(({ id }) => viewer.owns(id))) return undefined;
  const first = nextInSight(view);
  const isNext = (each: Unit): boolean => (isSidePhase(battle) ? each.side === first?.side : each === first);
  const own = [unit, ...battle.units].find((each) => isNext(each) && viewer.owns(each.id));
  const next = own && (isSidePhase(battle) ? t("panel.sideIsNext") : t("panel.next", { unit: nameOf(view, own.id) }));
  return { unit: selection.picked ?? (own ?? unit).id, next, isPlanning: selection.isPlanning };
}

/** The fight as it would be if the unit began a fresh turn now. It is only shown, and never saved. */
function withTurnFor(fight: Fight, { id }: Unit): (SelectedView & FightContext) | undefined {
  const given = execute(fight.battle, { type: "setTurn", unit: id, round: fight.battle.round + 1 });
  const unit = given.ok && findUnit(given.battle, id);
  if (!unit) return undefined;
  const planned = { ...fight, battle: given.battle };
  const view = perspectiveOf(planned);
  return { fight: planned, view, unit, actions: actionsFor(view, unit, fight.setup.enforcement) };
}

export async function fightContext(client: Client, fight: Fight): Promise<FightPanel> {
  const selected = selectedView(client, fight);
  const { view, unit } = selected;
  const { battle } = fight;
  const refusal = client.refusalIn(fight, view.viewer);
  const meanwhile = meanwhileContext(client, selected);
  const shown = (meanwhile?.isPlanning && unit && withTurnFor(fight, unit)) || { ...selected, fight };
  const plugins = client.plugins.serving(battle.rules);
  const context = { fight, view, unit };
  const prompts = await promptCards(plugins, context);
  const badges = (units: readonly Unit[]): Badge[] => units.map((each) => badgeOf(view, each));
  const winner = view.viewer.isGM ? undefined : recentWinner(fight.ledger);
  return {
    phase: phaseName(view),
    status: statusLine(view),
    won: winner && t("event.won", { side: sideName(t, winner) }),
    noGm: !game.users.activeGM,
    isSlow: client.overdue.size > 0,
    hasCanvas: canvas.initialized,
    meanwhile,
    refusal: refusal ? refusalContext(view, refusal) : undefined,
    alerts: prompts.filter(({ urgent }) => urgent),
    prompts: prompts.filter(({ urgent }) => !urgent),
    sections: await renderSections(plugins, (plugin) => plugin.panelSection?.(context)),
    pluginActions: await renderSections(plugins, (plugin) => plugin.panelActions?.(shown)),
    pluginOptions: await renderSections(plugins, (plugin) => plugin.panelOptions?.(shown)),
    footers: await renderSections(plugins, (plugin) => plugin.panelFooter?.(context)),
    blows: blowLines(plugins, context),
    endTurn: endTurnContext(client, fight, selected),
    timer: timerEndIn(fight.ledger, game.time.serverTime),
    selected: selectedUnitContext(client, shown.fight, shown),
    stillToAct: isSidePhase(battle) ? badges(awaitedIn(view)) : [],
    yetToAct: badges(yetToActIn(view)),
    queue: isSeating(battle) ? seatingRows(view).map((row) => ({ ...row, ...badgeOf(view, row.unit) })) : [],
    gm: view.viewer.isGM
      ? gmContext(fight, view, await renderSections(plugins, (plugin) => plugin.gmTools?.(context)))
      : undefined,
  };
}

/** What the panel shows when no battle is running, if anything. */
export function idleContext({ combats, plugins, postCombat }: Client): IdlePanel | undefined {
  const store = combats.runnerInView()?.store;
  const field = store?.battlefield();
  const { isGM } = game.user;
  if (store && field) {
    const unreadable = store.problem();
    if (unreadable) return { problem: wordBareProblem(t, unreadable), rescue: isGM };
    const opening = isGM && !hasLedger(store.records) ? openingBattle(plugins, store.combat, field) : undefined;
    if (opening && !opening.ok) return { problem: wordBareProblem(t, opening.error), unstartable: true };
    return { waiting: t(game.users.activeGM ? "panel.starting" : "refusal.noGm") };
  }
  const scene = isGM ? sceneInView() : undefined;
  const remains = scene && postCombat.remainsOn(scene);
  return remains && { postCombat: { ...remains, spare: spareTokens(scene).length } };
}
