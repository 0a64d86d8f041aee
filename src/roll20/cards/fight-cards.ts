import * as v from "valibot";
import { canRedo, canUndo } from "../../authority/history";
import { canSee } from "../../authority/permission";
import { timerEndIn } from "../../authority/timer";
import { isSeating, sidesOf, type Unit } from "../../engine/battle";
import type { Prompt } from "../../presentation/controls";
import { nameOf } from "../../presentation/perspective";
import { COLORS } from "../../presentation/shapes";
import { sideColor } from "../../presentation/side-colors";
import { sideName } from "../../presentation/sides";
import {
  awaitedIn,
  beatenNotice,
  fightControls,
  isSidePhase,
  phaseName,
  promptsFor,
  statusLine,
} from "../../presentation/status-view";
import { timeLeft } from "../../presentation/timer-view";
import { yetToActLine } from "../../presentation/turn-view";
import { stateOf } from "../../presentation/wording";
import { rulesOf } from "../../rules";
import type { Command } from "../../rules/commands";
import { ordersScreen, waitingScreen } from "../../screens/orders";
import type { Content, Html } from "../chat/html";
import { askText, link, SELECTED } from "../chat/links";
import {
  aside,
  banner,
  button,
  caption,
  card,
  line,
  note,
  paged,
  section,
  strong,
  urgentSection,
} from "../chat/widgets";
import type { FightView } from "../fight";
import { pluginOf } from "../plugins";
import { t } from "../text";
import {
  leaveOutButton,
  menuButton,
  preparingButtons,
  referenceButtons,
  rollButton,
  setupButton,
  undoButton,
} from "./buttons";
import { commandButton, controlsBlock, fightLink, menuCard, opening } from "./controls";
import { screenLink, screenSection } from "./screen-card";

const MOST_LAID_OUT = 8;

function promptBlock({ fight }: FightView, prompt: Prompt, index: number): Html {
  const { title, text, urgent, lists = [], ruling, controls = [] } = prompt;
  const listed = lists.map(({ heading, lines }) => [caption(heading), lines.map((each) => line("• ", each))]);
  const terms = ruling && opening(t("roll20.ground.terms", { unit: ruling.name }));
  const form = terms && line(button(terms, fightLink(fight, "ruling", { unit: ruling.unit }), "primary"));
  const buttons = controlsBlock(fight, controls, MOST_LAID_OUT, (open) => fightLink(fight, "prompt", { index, open }));
  return (urgent ? urgentSection : section)(line(strong(title)), note(text), listed, form, buttons);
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
  const allowsNewSides = v.is(rulesOf(fight.battle).sideSchema, "any other");
  const known = [...new Set(["allies", "enemies", ...sidesOf(fight.battle)])];
  return section(
    caption(t("roll20.sideOfSelected")),
    line(
      known.map((side) => sideButton(sideName(t, side), side)),
      allowsNewSides && sideButton(opening(t("roll20.newSide")), askText(t("correct.side"))),
    ),
    line(button(t("seating.queue"), fightLink(fight, "units"), "quiet"), leaveOutButton(fight)),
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

export const statusCard = ({ view }: FightView, ...sections: Content[]): Html => {
  const yetToAct = yetToActLine(view);
  return card({ title: statusLine(view), subtitle: phaseName(view) }, yetToAct && section(note(yetToAct)), sections);
};

const endPhaseButton = ({ fight }: FightView): Content =>
  isSidePhase(fight.battle) && commandButton(fight, { label: t("panel.endPhase"), command: { type: "endPhase" } });

/** What the GM is offered while players have the turn. */
export function waitingButtons({ fight, view }: FightView): Html {
  const [first, second] = awaitedIn(view);
  const href =
    second || isSidePhase(fight.battle)
      ? fightLink(fight, "units", { awaited: true })
      : fightLink(fight, "act", { unit: first?.id });
  return line(first && button(t("roll20.actFor"), href, "quiet"), undoButton(fight), menuButton());
}

export function waitingSlip(fightView: FightView): Html {
  const { view } = fightView;
  const [first] = awaitedIn(view);
  return banner(
    first ? sideColor(view, first.side) : COLORS.acting,
    line(strong(statusLine(view)), " ", aside(phaseName(view))),
    waitingButtons(fightView),
  );
}

function gmTools(fightView: FightView): Content {
  const { fight, view } = fightView;
  const tool = (command: Command): Html => commandButton(fight, { label: t(`tool.${command.type}`), command });
  return section(
    caption(t("panel.gmTools")),
    line(
      canUndo(fight.ledger) && tool({ type: "undo" }),
      canRedo(fight.ledger) && tool({ type: "redo" }),
      endPhaseButton(fightView),
      button(opening(t("orders.open")), screenLink(fight, ordersScreen())),
    ),
    screenSection(fight, view.viewer, waitingScreen()),
    line(button(t("roll20.selectedUnit"), fightLink(fight, "selected", { units: SELECTED })), rollButton(fight)),
    pluginOf(fight.battle).gmSection?.(fightView),
    controlsBlock(fight, fightControls(view), MOST_LAID_OUT, () => link("menu")),
    line(preparingButtons(fight)),
    line(leaveOutButton(fight), setupButton(fight), endButton(fightView)),
  );
}

export function fightMenu(fightView: FightView): Html {
  const { fight, view } = fightView;
  const endsAt = timerEndIn(fight.ledger);
  return statusCard(
    fightView,
    endsAt !== undefined && section(strong(timeLeft(t, endsAt, Date.now()))),
    promptSections(fightView),
    view.viewer.isGM && gmTools(fightView),
    section(
      button(t("roll20.units"), fightLink(fight, "units"), "quiet"),
      button(t("tool.log"), fightLink(fight, "log"), "quiet"),
      referenceButtons(fight.page.id),
    ),
  );
}

function listedUnits({ view }: FightView, awaited: boolean): { titleKey: string; units: readonly Unit[] } {
  if (awaited) return { titleKey: "panel.stillToAct", units: awaitedIn(view) };
  const known = view.battle.units.filter((unit) => canSee(view.viewer, unit));
  if (isSeating(view.battle)) return { titleKey: "seating.queue", units: known.reverse() };
  return { titleKey: "roll20.units", units: known };
}

/** Everyone in the order of choosing or acting, or only those still to act. */
export function unitList(fightView: FightView, awaited: boolean, pageNumber: number): Html {
  const { fight, view } = fightView;
  const { titleKey, units } = listedUnits(fightView, awaited);
  const { shown, pager } = paged(units, pageNumber, (pageNumber) => fightLink(fight, "units", { awaited, pageNumber }));
  const row = (unit: Unit): Html =>
    line(
      button(
        nameOf(view, unit.id),
        fightLink(fight, awaited && view.viewer.owns(unit.id) ? "act" : "sheet", { unit: unit.id }),
      ),
      aside(`${sideName(t, unit.side)} · ${stateOf(view, unit)}`),
    );
  return card(
    { title: t(titleKey, { count: units.length }), subtitle: phaseName(view) },
    section(shown.map(row), pager, awaited && view.viewer.isGM && endPhaseButton(fightView)),
  );
}
