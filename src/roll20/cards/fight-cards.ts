import * as v from "valibot";
import { canRedo, canUndo } from "../../authority/history";
import { canSee } from "../../authority/permission";
import type { Prompt } from "../../presentation/controls";
import { COLORS } from "../../presentation/shapes";
import { sideColor, sideName } from "../../presentation/sides";
import {
  awaitedIn,
  beatenNotice,
  fightControls,
  isSidePhase,
  phaseName,
  promptsFor,
  statusLine,
} from "../../presentation/status-view";
import { stateOf } from "../../presentation/wording";
import { rulesOf } from "../../rules";
import type { Content, Html } from "../chat/html";
import { askText, link, SELECTED } from "../chat/links";
import { aside, button, caption, card, line, note, paged, section, slip, strong, urgentSection } from "../chat/widgets";
import type { FightView } from "../fight";
import { pluginOf } from "../plugins";
import { t } from "../text";
import { commandButton, controlsBlock, fightLink, menuCard, opening } from "./controls";
import { undoButton } from "./unit-card";

const MOST_LAID_OUT = 8;

function promptBlock({ fight }: FightView, { title, text, urgent, controls = [] }: Prompt, index: number): Html {
  const buttons = controlsBlock(fight, controls, MOST_LAID_OUT, (open) => fightLink(fight, "prompt", { index, open }));
  return (urgent ? urgentSection : section)(line(strong(title)), note(text), buttons);
}

export function promptMenu(
  { fight, view }: FightView,
  index: number,
  open: number,
  pageNumber: number,
): Html | undefined {
  const prompt = promptsFor(view, fight.ledger)[index];
  const menu = prompt?.controls?.[open];
  if (!menu || !("entries" in menu)) return undefined;
  return menuCard(fight, prompt.title, menu, pageNumber, (pageNumber) =>
    fightLink(fight, "prompt", { index, open, pageNumber }),
  );
}

const endButton = ({ fight }: FightView): Html => button(opening(t("panel.endCombat")), fightLink(fight, "end"));

/** Before round 1, the GM sorts out the sides. */
function seatingBlock({ fight }: FightView): Html {
  const sideButton = (label: string, side: unknown): Html =>
    button(label, fightLink(fight, "side", { units: SELECTED, side }));
  const known = [...new Set(["allies", "enemies", ...sidesOf(fight.battle)])];
  return section(
    caption(t("roll20.sideOfSelected")),
    line(
      known.map((side) => sideButton(sideName(t, side), side)),
      v.is(rulesOf(fight.battle).sideSchema, "any other") &&
        sideButton(opening(t("roll20.newSide")), askText(t("correct.side"))),
    ),
    line(button(t("seating.queue"), fightLink(fight, "units"), "quiet")),
  );
}

/** All that the viewer is told or asked beside a unit's own buttons, a section each. */
export function promptSections(fightView: FightView): Content[] {
  const { fight, view } = fightView;
  const { isGM } = view.viewer;
  const own = pluginOf(fight.battle).prompts?.(fightView) ?? [];
  const shared = promptsFor(view, fight.ledger).map((prompt, index) => promptBlock(fightView, prompt, index));
  const beaten = beatenNotice(view);
  return [
    isGM && isSeating(fight.battle) && seatingBlock(fightView),
    ...(isSeating(fight.battle) ? [...own, ...shared] : [...shared, ...own]),
    beaten && urgentSection(line(strong(beaten)), endButton(fightView)),
  ];
}

export const statusCard = ({ view }: FightView, ...sections: Content[]): Html =>
  card({ title: statusLine(view), subtitle: phaseName(view) }, sections);

const endPhaseButton = ({ fight }: FightView): Content =>
  isSidePhase(fight.battle) && commandButton(fight, { label: t("panel.endPhase"), command: { type: "endPhase" } });

/** What the GM is offered while players have the turn. */
export function waitingButtons(fightView: FightView): Html {
  const { fight, view } = fightView;
  const [first, second] = awaitedIn(view);
  const href =
    second || isSidePhase(fight.battle)
      ? fightLink(fight, "units", { awaited: true })
      : fightLink(fight, "act", { unit: first?.id });
  return line(
    first && button(t("roll20.actFor"), href, "quiet"),
    undoButton(fightView),
    button(t("roll20.menu"), link("menu"), "quiet"),
  );
}

export function waitingSlip(fightView: FightView): Html {
  const { view } = fightView;
  const [first] = awaitedIn(view);
  return slip(
    first ? sideColor(first.side) : COLORS.acting,
    line(strong(statusLine(view)), " ", aside(phaseName(view))),
    waitingButtons(fightView),
  );
}

function gmTools(fightView: FightView): Content {
  const { fight, view } = fightView;
  const step = (type: "undo" | "redo"): Html => commandButton(fight, { label: t(`tool.${type}`), command: { type } });
  return [
    section(
      caption(t("panel.gmTools")),
      line(canUndo(fight.ledger) && step("undo"), canRedo(fight.ledger) && step("redo"), endPhaseButton(fightView)),
      line(
        button(t("roll20.selectedUnit"), fightLink(fight, "selected", { units: SELECTED })),
        button(t("roll20.addTurns"), link("roll", { page: fight.page.id })),
      ),
      pluginOf(fight.battle).gmSection?.(fightView),
      controlsBlock(fight, fightControls(view), 0, () => link("menu")),
      line(button(opening(t("roll20.setUp")), link("setup", { page: fight.page.id })), endButton(fightView)),
    ),
  ];
}

export const referenceButtons = (page?: string): Content => [
  page && button(t("tool.rules"), link("rules", { page }), "quiet"),
  button(t("roll20.help.title"), link("help"), "quiet"),
];

export function fightMenu(fightView: FightView): Html {
  const { fight, view } = fightView;
  return statusCard(
    fightView,
    promptSections(fightView),
    view.viewer.isGM && gmTools(fightView),
    section(
      button(t("roll20.units"), fightLink(fight, "units"), "quiet"),
      button(t("tool.log"), fightLink(fight, "log"), "quiet"),
      referenceButtons(fight.page.id),
    ),
  );
}

/** Everyone in the order of choosing or acting, or only those still to act. */
export function unitList(fightView: FightView, awaited: boolean, pageNumber: number): Html {
  const { fight, view } = fightView;
  const known = fight.battle.units.filter((unit) => canSee(view.viewer, unit));
  const units = awaited ? awaitedIn(view) : isSeating(fight.battle) ? known.reverse() : known;
  const { shown, pager } = paged(units, pageNumber, (pageNumber) => fightLink(fight, "units", { awaited, pageNumber }));
  const row = (unit: Unit): Html =>
    line(
      button(unit.name, fightLink(fight, awaited && view.viewer.owns(unit.id) ? "act" : "sheet", { unit: unit.id })),
      aside(`${sideName(t, unit.side)} · ${stateOf(view, unit)}`),
    );
  const key = awaited ? "panel.stillToAct" : isSeating(fight.battle) ? "seating.queue" : "roll20.units";
  return card(
    { title: t(key, { count: units.length }), subtitle: phaseName(view) },
    section(shown.map(row), pager, awaited && view.viewer.isGM && endPhaseButton(fightView)),
  );
}
