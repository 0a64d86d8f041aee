import { findUnit, isPresent, isSeating } from "../../engine/battle";
import type { Command } from "../../engine/command";
import { idsIn } from "../../engine/mentions";
import { consentButtons } from "../../presentation/ground/corrections";
import { deployCommand } from "../../presentation/ground/geometry";
import { declarationText } from "../../presentation/ground/prompts";
import { listNames, visibleUnits } from "../../presentation/perspective";
import { check } from "../../rules";
import type { GroundUnit } from "../../rules/ground/state";
import { askToConfirm } from "../apps/battle-window";
import { extend, type FightContext, type Section } from "../extensions";
import { fightInView, type Fight } from "../fights";
import { t } from "../module";
import { boardFrameOf, sceneInView } from "../scenes";
import { wantedBoxes } from "../sync/tokens";
import { openDeclaration } from "./declare-form";
import { asGround, fightOn, keepLayout, viewOf, type GroundFight } from "./event";
import { openEvent } from "./event-forms";
import { recruit, remember } from "./memory";
import { openRoster } from "./roster-form";
import { openNotes, openRequest, openRuling } from "./unit-forms";

type Handler = (target: HTMLElement) => void;

const forUnit =
  (open: (fight: GroundFight, unit: GroundUnit) => void): Handler =>
  ({ dataset }) => {
    const fight = asGround(fightInView());
    const unit = fight && findUnit(fight.battle, dataset.unit ?? "");
    if (unit) open(fight, unit);
  };

const forScene =
  (open: (scene: Scene) => void): Handler =>
  (target) => {
    const id = target.closest<HTMLElement>("[data-scene]")?.dataset.scene;
    const scene = game.scenes.get(id ?? "") ?? fightInView()?.scene ?? sceneInView();
    if (scene) open(scene);
  };

function assignSelected(): void {
  const fight = asGround(fightInView());
  const selected = canvas.ready ? (canvas.tokens?.controlled ?? []).map(({ id }) => id) : [];
  if (fight) openDeclaration(fight, selected);
}

function panelSection(context: FightContext): Section | undefined {
  const fight = asGround(context.fight);
  if (!fight) return undefined;
  const [view, { battle }, { isGM }] = [viewOf(fight), fight, game.user];
  const own = visibleUnits(view).filter(({ id }) => view.viewer.owns(id));
  const declaring = isSeating(battle) ? own.filter((unit) => !isGM || !unit.approved) : [];
  const deploy = isGM && isSeating(battle) && deployCommand(battle, boardFrameOf(fight), wantedBoxes(fight));
  const data = {
    isGM,
    declarations: declaring.map((unit) => ({ ...unit, text: declarationText(view, unit) })),
    deploy: deploy && deploy.places.length > 0 && deploy,
    requests: isGM ? own.filter(({ request }) => request !== null) : [],
  };
  return { template: "ground/panel", data };
}

function sheetSection(context: FightContext): Section | undefined {
  const fight = asGround(context.fight);
  const unit = fight && findUnit(fight.battle, context.unit?.id ?? "");
  if (!unit || !context.view.viewer.owns(unit.id)) return undefined;
  const data = {
    id: unit.id,
    isGM: game.user.isGM,
    present: isPresent(unit),
    consent: consentButtons(viewOf(fight), unit),
  };
  return { template: "ground/sheet", data };
}

/** A special action's button opens a form, which then sends the full command. A blast that would hit friends asks first. */
async function confirm(anyFight: Fight, command: Command): Promise<boolean> {
  const fight = asGround(anyFight);
  const unit = fight && findUnit(fight.battle, command.unit ?? "");
  if (!unit) return true;
  const verdict = check(fight.battle, fight.setup.enforcement === "block" ? command : { ...command, override: true });
  if (!verdict.ok) return true;
  if (command.type === "requestSpecial" && command.text === undefined) {
    (game.user.isGM ? openRuling : openRequest)(fight, unit);
    return false;
  }
  const friends = idsIn(verdict.friends);
  return friends.length === 0 || askToConfirm(t("ground.friendlyFire", { units: listNames(viewOf(fight), friends) }));
}

async function mirror(anyFight: Fight): Promise<void> {
  const fight = asGround(anyFight);
  // Of two events on one scene only the first is remembered, or each would undo the other's writes for ever.
  if (!fight || fightOn(fight.scene)?.combat !== fight.combat) return;
  await remember(fight);
  await keepLayout(fight.scene, fight.battle);
}

export function registerGround(): void {
  extend({
    rules: ["ground"],
    readyScene: () => ({ width: 2000, height: 1400 }),
    recruit,
    mirror,
    confirm,
    panelSection,
    sheetSection,
    setupSection: (context) =>
      boardFrameOf(context).layout === null ? undefined : { template: "ground/setup", data: {} },
    handlers: {
      groundDeclare: forUnit((fight, { id }) => openDeclaration(fight, [id])),
      groundAssign: assignSelected,
      groundRule: forUnit(openRuling),
      groundNotes: forUnit(openNotes),
      groundEvent: forScene(openEvent),
      groundRoster: forScene(openRoster),
    },
  });
}
