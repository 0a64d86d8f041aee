import { recentWinner } from "../../authority/accounts";
import { canRedo, canUndo } from "../../authority/history";
import { hasLedger, timerEndIn } from "../../authority/ledger";
import { canBeAllowed } from "../../authority/permission";
import { isPresent, isSeating, sidesOf, type Unit } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import type { Control, Prompt } from "../../presentation/controls";
import { latestAttack } from "../../presentation/latest-attack";
import { nameOf, type Perspective } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import type { Outcome } from "../../presentation/report/report";
import { sideColor, sideName } from "../../presentation/sides";
import {
  awaitedIn,
  beatenNotice,
  fightControls,
  isSidePhase,
  phaseName,
  promptsFor,
  seatingRows,
  statusLine,
  type QueueRow,
} from "../../presentation/status-view";
import { yetToActIn } from "../../presentation/turn-view";
import { wordBareProblem, wordProblem } from "../../presentation/wording";
import type { AnyCommand } from "../../rules/rule-sets";
import type { Opened } from "../../screens/actions";
import { ordersScreen } from "../../screens/orders";
import { terrainScreen } from "../../screens/terrain";
import type { Fight } from "../combat/fight";
import type { FightContext, RuleSetPlugin } from "../combat/plugins";
import { t } from "../core/module";
import { sceneInView } from "../scene/setup";
import { isLeftOut, rowsOf } from "../sync/combatants";
import { openingBattle } from "../sync/pull-from-host";
import type { Client, ShownRefusal } from "../ui/client";
import { selectedView } from "../ui/selected-view";
import { renderSections } from "./battle-window";
import { endTurnContext, selectedUnitContext, type ActionButton, type SelectedUnit } from "./unit-context";

/** A unit's name in its side's colour. */
type Badge = Record<"id" | "name" | "side" | "color", string>;
type PromptCard = Prompt & { section: string };
type RefusalCard = { text: string; overridable?: boolean; retry: AnyCommand | undefined };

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
  readonly controls: readonly Control[];
  readonly sides: Omit<Badge, "id">[];
}

/** `sections`, `pluginActions`, `pluginOptions` and `footers` are the plugins' HTML. */
export interface FightPanel extends Record<"sections" | "pluginActions" | "pluginOptions" | "footers", string> {
  readonly phase: string;
  readonly status: string;
  readonly won: string | undefined;
  readonly noGm: boolean;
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
  | { postCombat: { homes: boolean; ending: { outcome?: Outcome } | undefined } };

export type PanelContext = FightPanel | { idle: IdlePanel | undefined };

/** Refusals by Foundry and not by the rules, so they cannot be overridden. All but a cancellation can be retried. */
const HOST_REFUSALS = ["unconfirmed", "saveFailed", "cancelled", "tooManyMessages"];

function refusalContext(view: Perspective, { problem, command }: ShownRefusal): RefusalCard | undefined {
  // While there is no GM the panel says so anyway.
  if (problem.code === "noGm") return game.users.activeGM ? { text: t("panel.gmIsBack"), retry: command } : undefined;
  const isRule = !HOST_REFUSALS.includes(problem.code);
  return {
    text: wordProblem(view, problem),
    overridable: isRule && command && canBeAllowed(view.battle, command, view.viewer),
    retry: isRule || problem.code === "cancelled" ? undefined : command,
  };
}

function gmContext({ combat, scene, ledger, battle }: Fight, view: Perspective): GmTools {
  const rows = rowsOf(combat, scene);
  const leftOut = combat.turns.filter((combatant) => isLeftOut(rows, combatant));
  const unrolled = combat.turns.filter(({ initiative }) => initiative === null);
  return {
    canUndo: canUndo(ledger),
    canRedo: canRedo(ledger),
    unrolled: turnOrderOf(battle).needsInitiative ? unrolled.length : 0,
    leftOut: leftOut.map(({ name }) => name).join(", "),
    beaten: beatenNotice(view),
    gone: battle.units.filter((unit) => !isPresent(unit) && scene.tokens.has(unit.id)).map(badgeIn(view)),
    orders: ordersScreen(),
    terrain: presenterOf(battle).terrain && terrainScreen(),
    endsPhase: isSidePhase(battle),
    controls: fightControls(view),
    sides: sidesOf(battle).map((side) => ({ side, name: sideName(t, side), color: sideColor(view, side) })),
  };
}

const badgeIn =
  (view: Perspective) =>
  ({ id, side }: Unit): Badge => ({
    id,
    name: nameOf(view, id),
    color: sideColor(view, side),
    side: sideName(t, side),
  });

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

async function fightContext(client: Client, fight: Fight): Promise<FightPanel> {
  const selected = selectedView(client, fight);
  const { view, unit } = selected;
  const { battle } = fight;
  const { refusal } = client.selection;
  const plugins = client.plugins.serving(battle.rules);
  const context = { fight, view, unit };
  const prompts = await promptCards(plugins, context);
  const badgeOf = badgeIn(view);
  const winner = view.viewer.isGM ? undefined : recentWinner(fight.ledger);
  return {
    phase: phaseName(view),
    status: statusLine(view),
    won: winner && t("event.won", { side: sideName(t, winner) }),
    noGm: !game.users.activeGM,
    refusal: refusal ? refusalContext(view, refusal) : undefined,
    alerts: prompts.filter(({ urgent }) => urgent),
    prompts: prompts.filter(({ urgent }) => !urgent),
    sections: await renderSections(plugins, (plugin) => plugin.panelSection?.(context)),
    pluginActions: await renderSections(plugins, (plugin) => plugin.panelActions?.(context)),
    pluginOptions: await renderSections(plugins, (plugin) => plugin.panelOptions?.(context)),
    footers: await renderSections(plugins, (plugin) => plugin.panelFooter?.(context)),
    blows: blowLines(plugins, context),
    endTurn: endTurnContext(client, fight, selected),
    timer: timerEndIn(fight.ledger, game.time.serverTime),
    selected: selectedUnitContext(client, fight, selected),
    stillToAct: isSidePhase(battle) ? awaitedIn(view).map(badgeOf) : [],
    yetToAct: yetToActIn(view).map(badgeOf),
    queue: isSeating(battle) ? seatingRows(view).map((row) => ({ ...row, ...badgeOf(row.unit) })) : [],
    gm: view.viewer.isGM ? gmContext(fight, view) : undefined,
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
  return (
    remains && {
      postCombat: { homes: remains.homes.length > 0, ending: remains.ending },
    }
  );
}

export async function panelContext(client: Client): Promise<PanelContext> {
  const fight = client.combats.fightInView();
  return fight ? fightContext(client, fight) : { idle: idleContext(client) };
}
