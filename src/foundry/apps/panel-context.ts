import { canRedo, canUndo } from "../../authority/history";
import { hasLedger } from "../../authority/ledger";
import { canBeOverridden, permissionProblem } from "../../authority/permission";
import { isSeating, type Unit } from "../../engine/battle";
import { actsBySides } from "../../engine/turns";
import { aimedAt, crowdOptions, optionsOf, type Action, type ActionOption } from "../../presentation/action-menu";
import { visibleUnits, type Perspective } from "../../presentation/perspective";
import { presenterOf } from "../../presentation/presenters";
import { sideColor, sideName } from "../../presentation/sides";
import {
  awaitedIn,
  beatenNotice,
  fightControls,
  phaseName,
  promptsFor,
  seatingRows,
  statusLine,
} from "../../presentation/status-view";
import { stateOf, wordBareProblem, wordProblem } from "../../presentation/wording";
import { aftermathOf } from "../aftermath";
import { extensionsFor } from "../extensions";
import { battlefieldOf, combatInView, fightOf, storedProblem, type Fight } from "../fights";
import { hand, holdingOf, type Holding } from "../hand";
import { recordsOf, t } from "../module";
import { enabledContext, sceneInView } from "../scenes";
import { openingBattle } from "../sync/catch-up";
import { isLeftOut, rowsOf } from "../sync/roll-call";
import { renderSections } from "./battle-window";

/** The GM is also told who is behind an alias. */
export function stateLine({ scene }: Fight, view: Perspective, unit: Unit): string {
  const [state, name] = [stateOf(view, unit), scene.tokens.get(unit.id)?.name];
  return view.viewer.isGM && name && name !== unit.name ? t("names.behindAlias", { state, name }) : state;
}

/** An animated token is a video, which an `img` cannot show. */
export function imageOf({ scene }: Fight, { id }: Unit): string | undefined {
  const token = scene.tokens.get(id);
  const src = token?.texture.src ?? undefined;
  return /\.(webm|mp4|m4v|ogv)(\?|$)/i.test(src ?? "") ? (token?.actor?.img ?? undefined) : src;
}

function optionsFor({ setup }: Fight, view: Perspective, action: Action): ActionOption[] {
  const options = optionsOf(view, action, setup.enforcement);
  const attack = action.choices[0]?.command;
  if (attack?.type !== "attack" || !attack.targets) return options;
  const seen = new Set(visibleUnits(view).map(({ id }) => id));
  const targeted = [...game.user.targets].map(({ id }) => id).filter((id) => seen.has(id));
  const aimed = targeted.length > 0 ? [aimedAt(view, attack, targeted, setup.enforcement)] : [];
  return [
    ...aimed.map((option) => ({ ...option, label: t("panel.targeted", { targets: option.label }) })),
    ...options.filter(({ legal }) => legal),
    ...(attack.kind === "spell" || attack.kind === "touch" ? crowdOptions(view, attack, setup.enforcement) : []),
    ...options.filter(({ legal }) => !legal),
  ];
}

function handContext(fight: Fight, { view, unit, actions }: Holding): object | undefined {
  if (!unit) return undefined;
  const replaced = extensionsFor(fight.battle.rules).flatMap(
    (extension) => extension.replacesActions?.({ fight, view, unit }) ?? [],
  );
  const own = visibleUnits(view).filter(({ id }) => view.viewer.owns(id));
  const awaited = new Set(awaitedIn(view));
  const isChoosing = isSeating(fight.battle);
  const shown = actions.filter(
    ({ key, enabled }) => !replaced.includes(key) && (!isChoosing || enabled || view.viewer.isGM),
  );
  // A reason that stops every button, such as a spent turn, is said once.
  const reasons = shown.flatMap(({ reason }) => reason ?? []);
  const common = reasons.find((reason) => reasons.filter((other) => other === reason).length > 2);
  return {
    id: unit.id,
    name: unit.name,
    image: imageOf(fight, unit),
    color: sideColor(unit.side),
    state: stateLine(fight, view, unit),
    awaited: awaited.has(unit),
    reacting: !isChoosing && !awaited.has(unit) && shown.length > 0,
    stats: presenterOf(fight.battle)
      .stats(view, unit)
      .filter(({ headline }) => headline),
    others: own.length > 1 ? own : [],
    common,
    actions: shown.map((action) => {
      const open =
        action.key === hand.opened ||
        (isChoosing && action.key === "seat" && action.enabled && action.choices.length <= 12);
      return {
        ...action,
        open,
        reason: action.reason === common ? undefined : action.reason,
        command: action.direct ? action.choices[0]?.command : undefined,
        options: open ? optionsFor(fight, view, action) : [],
      };
    }),
  };
}

function refusalContext(view: Perspective): object | undefined {
  if (!hand.refusal) return undefined;
  const { problem, command } = hand.refusal;
  const canBeAllowed =
    command && !permissionProblem(view.battle, command, view.viewer) && canBeOverridden(view.battle, command);
  const isRule = !["noGm", "unconfirmed", "saveFailed", "cancelled", "tooManyMessages"].includes(problem.code);
  return {
    text: wordProblem(view, problem),
    overridable: canBeAllowed && isRule,
    retry: !isRule && problem.code !== "cancelled" && command,
  };
}

function gmContext(fight: Fight, view: Perspective): object {
  const { combat, scene, ledger, battle } = fight;
  const rows = rowsOf(combat, scene);
  const names = (test: (combatant: Combatant) => boolean): string =>
    combat.turns
      .filter(test)
      .map(({ name }) => name)
      .join(", ");
  return {
    canUndo: canUndo(ledger),
    canRedo: canRedo(ledger),
    unrolled: combat.turns.filter(({ initiative }) => initiative === null).length,
    leftOut: names((combatant) => isLeftOut(rows, combatant)),
    beaten: beatenNotice(view),
    endsPhase: actsBySides(battle) && !isSeating(battle),
    controls: fightControls(view),
  };
}

async function fightContext(fight: Fight): Promise<object> {
  const holding = holdingOf(fight);
  const { view, unit } = holding;
  const { battle } = fight;
  const badge = (member: Unit): object => ({
    id: member.id,
    name: member.name,
    color: sideColor(member.side),
    side: sideName(t, member.side),
  });
  return {
    fighting: true,
    phase: phaseName(view),
    status: statusLine(view),
    noGm: !game.users.activeGM,
    refusal: refusalContext(view),
    prompts: promptsFor(view, fight.ledger),
    sections: await renderSections(battle.rules, (extension) => extension.panelSection?.({ fight, view, unit })),
    hand: handContext(fight, holding),
    stillToAct: actsBySides(battle) && !isSeating(battle) ? awaitedIn(view).map(badge) : [],
    queue: isSeating(battle) ? seatingRows(view).map((row) => ({ ...row, ...badge(row.unit) })) : [],
    gm: view.viewer.isGM ? gmContext(fight, view) : undefined,
  };
}

/** What the panel shows when no battle is running, if anything. */
export function idleContext(): object | undefined {
  const combat = combatInView();
  const field = combat && battlefieldOf(combat);
  const { isGM } = game.user;
  if (combat && field) {
    const stored = storedProblem(combat);
    if (stored) return { trouble: wordBareProblem(t, stored), rescue: isGM };
    const opening = isGM && !hasLedger(recordsOf(combat)) ? openingBattle(combat, field) : undefined;
    if (opening && !opening.ok) return { trouble: wordBareProblem(t, opening.error), unstartable: true };
    return { waiting: t(game.users.activeGM ? "panel.starting" : "refusal.noGm") };
  }
  const scene = isGM ? enabledContext(sceneInView())?.scene : undefined;
  const aftermath = scene && aftermathOf(scene);
  return aftermath && { aftermath: { homes: aftermath.homes.length > 0, log: aftermath.rounds.length > 0 } };
}

export async function panelContext(): Promise<object> {
  const fight = fightOf(combatInView());
  return { isGM: game.user.isGM, ...(fight ? await fightContext(fight) : idleContext()) };
}
