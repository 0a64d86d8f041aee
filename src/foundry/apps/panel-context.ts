import { canRedo, canUndo } from "../../authority/history";
import { hasLedger } from "../../authority/ledger";
import { canBeAllowed } from "../../authority/permission";
import { timerEndIn } from "../../authority/timer";
import { recentWinner } from "../../authority/victory";
import { isPresent, isSeating, sidesOf, type Unit } from "../../engine/battle";
import { turnOrderOf } from "../../engine/turn-orders";
import { latestBlows } from "../../presentation/latest-blows";
import { nameOf, type Perspective } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { sideColor } from "../../presentation/side-colors";
import { sideName } from "../../presentation/sides";
import {
  awaitedIn,
  beatenNotice,
  fightControls,
  isSidePhase,
  phaseName,
  promptsFor,
  seatingRows,
  statusLine,
} from "../../presentation/status-view";
import { yetToActIn } from "../../presentation/turn-view";
import { wordBareProblem, wordProblem } from "../../presentation/wording";
import { ordersScreen } from "../../screens/orders";
import { terrainScreen } from "../../screens/terrain";
import type { Fight } from "../combat/fight";
import type { FightContext, RuleSetPlugin } from "../combat/plugins";
import { t } from "../core/module";
import { sceneInView } from "../scene/setup";
import { isLeftOut, rowsOf } from "../sync/combatants";
import { openingBattle } from "../sync/pull-from-host";
import type { Client } from "../ui/client";
import { selectedView } from "../ui/selected-view";
import type { ShownRefusal } from "../ui/selection";
import { renderSections } from "./battle-window";
import { endTurnContext, selectedUnitContext } from "./unit-context";

/** These are the host's doing, so no override gets past them. All but a cancellation are worth another try. */
const HOST_REFUSALS = ["unconfirmed", "saveFailed", "cancelled", "tooManyMessages"];

function refusalContext(view: Perspective, { problem, command }: ShownRefusal): object | undefined {
  // While there is no GM the panel says so anyway.
  if (problem.code === "noGm") return game.users.activeGM ? { text: t("panel.gmIsBack"), retry: command } : undefined;
  const isRule = !HOST_REFUSALS.includes(problem.code);
  return {
    text: wordProblem(view, problem),
    overridable: isRule && command && canBeAllowed(view.battle, command, view.viewer),
    retry: !isRule && problem.code !== "cancelled" && command,
  };
}

function gmContext({ combat, scene, ledger, battle }: Fight, view: Perspective): object {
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
    sides: sidesOf(battle).map((side) => ({
      side,
      name: sideName(t, side),
      color: sideColor(view, side),
    })),
  };
}

const badgeIn =
  (view: Perspective) =>
  ({ id, side }: Unit): object => ({
    id,
    name: nameOf(view, id),
    color: sideColor(view, side),
    side: sideName(t, side),
  });

async function promptsContext(plugins: readonly RuleSetPlugin[], context: FightContext): Promise<object> {
  const { view, fight, unit } = context;
  const shown = promptsFor(view, fight.ledger).filter(({ about }) => about === undefined || about === unit?.id);
  const prompts = await Promise.all(
    shown.map(async (prompt) => ({
      ...prompt,
      section: await renderSections(plugins, (plugin) => plugin.promptSection?.(context, prompt)),
    })),
  );
  return { alerts: prompts.filter(({ urgent }) => urgent), prompts: prompts.filter(({ urgent }) => !urgent) };
}

function blowLines(plugins: readonly RuleSetPlugin[], { view, fight }: FightContext): readonly string[] {
  const { lines = [], roll, isList } = latestBlows(view, fight.ledger) ?? {};
  if (isList || lines.length === 0) return lines;
  const said = roll ? plugins.flatMap((plugin) => plugin.resultOfRoll?.(fight, roll) ?? []) : [];
  return [[...lines.slice(0, 1), ...said, ...lines.slice(1)].join(" ")];
}

async function fightContext(client: Client, fight: Fight): Promise<object> {
  const selected = selectedView(client, fight);
  const { view, unit } = selected;
  const { battle } = fight;
  const { refusal } = client.selection;
  const plugins = client.plugins.serving(battle.rules);
  const context = { fight, view, unit };
  const badgeOf = badgeIn(view);
  const winner = view.viewer.isGM ? undefined : recentWinner(fight.ledger);
  return {
    fighting: true,
    phase: phaseName(view),
    status: statusLine(view),
    won: winner && t("event.won", { side: sideName(t, winner) }),
    noGm: !game.users.activeGM,
    refusal: refusal && refusalContext(view, refusal),
    ...(await promptsContext(plugins, context)),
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
export function idleContext({ combats, plugins, postCombat }: Client): object | undefined {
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
      postCombat: { homes: remains.homes.length > 0, log: remains.rounds.length > 0, ending: remains.ending },
    }
  );
}

export async function panelContext(client: Client): Promise<object> {
  const fight = client.combats.fightInView();
  return { isGM: game.user.isGM, ...(fight ? await fightContext(client, fight) : idleContext(client)) };
}
