import * as v from "valibot";
import { canRedo, canUndo } from "../../authority/history";
import { timerEndIn } from "../../authority/ledger";
import { hasJustBegun } from "../../authority/opening";
import { canSee } from "../../authority/permission";
import { hasRecord } from "../../authority/records";
import { findUnit, isSeating, sidesOf, type Unit } from "../../engine/battle";
import { nameOf } from "../../presentation/perspective";
import type { Prompt } from "../../presentation/presenter";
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
  timeLeft,
  yetToActLine,
} from "../../presentation/status-view";
import { stateWords } from "../../presentation/unit-view";
import { rulesOf, type Command } from "../../rules";
import { termsScreen } from "../../screens/ground/tools";
import { ordersScreen } from "../../screens/orders";
import { preparingScreen } from "../../screens/preparing";
import { logScreen } from "../../screens/reference";
import { seatingScreen, waitingScreen } from "../../screens/waiting";
import { askText, SELECTED, type Blank } from "../chat/links";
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
  type Content,
  type Html,
} from "../chat/widgets";
import type { FightView } from "../fight";
import { pluginOf } from "../plugins";
import { t } from "../text";
import { hitsBlock } from "./attack-cards";
import {
  commandButton,
  controlsBlock,
  fightLink,
  menuButton,
  opening,
  referenceButtons,
  undoButton,
  type ControlsOwner,
} from "./controls";
import { screenLink, screenSection } from "./screen-card";
import { leaveOutButton, rollButton, setupButton } from "./setup-cards";
import { allCorrections } from "./unit-card";

const MAX_LAID_OUT = 8;
const MENU_PAGE_LENGTH = 20;

function promptBlock({ fight, view }: FightView, prompt: Prompt, index: number): Html {
  const { title, text, urgent, lists = [], ruling, controls = [] } = prompt;
  const listed = lists.map(({ heading, lines }) => [caption(heading), lines.map((each) => line("• ", each))]);
  const form = ruling && line(screenSection(fight, view.viewer, termsScreen(ruling)));
  const buttons = controlsBlock(fight, controls, { prompt: index }, MAX_LAID_OUT);
  return (urgent ? urgentSection : section)(line(strong(title)), note(text), listed, form, buttons);
}

function controlsOf({ fight, view }: FightView, owner: ControlsOwner): Prompt | undefined {
  if (owner.prompt !== undefined) return promptsFor(view, fight.ledger)[owner.prompt];
  const unit = view.viewer.isGM ? findUnit(fight.battle, owner.unit ?? "") : undefined;
  return unit && { title: nameOf(view, unit.id), controls: allCorrections(view, unit) };
}

/** A page of a menu that is too long to lay out among its owner's controls. */
export function menuCard(fightView: FightView, which: ControlsOwner & { index: number; pageNumber: number }): Content {
  const { fight } = fightView;
  const { title, controls } = controlsOf(fightView, which) ?? {};
  const menu = controls?.[which.index];
  if (!menu || !("entries" in menu)) return undefined;
  const linkTo = (pageNumber: number): Html => fightLink(fight, "choices", { ...which, pageNumber });
  const { shown, pager } = paged(menu.entries, which.pageNumber, linkTo, MENU_PAGE_LENGTH);
  const buttons = shown.map((entry) => commandButton(fight, entry));
  return card({ title: menu.label, subtitle: title }, section(line(buttons), pager));
}

const endButton = ({ fight }: FightView): Html => button(opening(t("panel.endCombat")), fightLink(fight, "end"));

const callOffButton = ({ fight }: FightView): Content =>
  hasRecord(fight.ledger.records, "opening") &&
  hasJustBegun(fight.ledger) &&
  button(t("start.callOff"), fightLink(fight, "calloff"), "quiet");

/** Before round 1, the GM sorts out the sides. */
function seatingBlock({ fight, view }: FightView): Html {
  const sideButton = (label: string, side: string | Blank): Html =>
    button(label, fightLink(fight, "side", { units: SELECTED, side }));
  const allowsNewSides = v.is(rulesOf(fight.battle).sideSchema, "any other");
  const known = [...new Set(["allies", "enemies", ...sidesOf(fight.battle)])];
  return section(
    caption(t("roll20.sideOfSelected")),
    line(
      known.map((side) => sideButton(sideName(t, side), side)),
      allowsNewSides && sideButton(opening(t("roll20.newSide")), askText(t("correct.side"))),
    ),
    screenSection(fight, view.viewer, seatingScreen()),
    line(button(t("seating.queue"), fightLink(fight, "units"), "quiet"), leaveOutButton(fight)),
  );
}

/** The list of who is under orders changes with every loss, and asks nothing. */
const isMenuOnly = ({ urgent, controls = [] }: Prompt): boolean =>
  !urgent && controls.some((control) => "command" in control && control.command.type === "cancelOrders");

/** All that the viewer is told or asked beside a unit's own buttons, a section each. */
export function promptSections(fightView: FightView, { inMenu = false } = {}): Content[] {
  const { fight, view } = fightView;
  const { isGM } = view.viewer;
  const own = pluginOf(fight.battle).prompts?.(fightView) ?? [];
  const shared = promptsFor(view, fight.ledger).map((prompt, index) =>
    prompt.topic === "hits"
      ? hitsBlock(fightView)
      : (inMenu || !isMenuOnly(prompt)) && promptBlock(fightView, prompt, index),
  );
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
    !first || second || isSidePhase(fight.battle)
      ? fightLink(fight, "units", { awaited: true })
      : fightLink(fight, "act", { unit: first.id });
  return line(first && button(t("roll20.actFor"), href, "quiet"), undoButton(fight), menuButton());
}

export function waitingSlip(fightView: FightView): Html {
  const { view } = fightView;
  const [first] = awaitedIn(view);
  const color = first ? sideColor(view, first.side) : COLORS.acting;
  return banner(color, line(strong(statusLine(view)), " ", aside(phaseName(view))), waitingButtons(fightView));
}

function gmTools(fightView: FightView): Content {
  const { fight, view } = fightView;
  const tool = (command: Command): Html => commandButton(fight, { label: t(`tool.${command.type}`), command });
  return section(
    line(
      canUndo(fight.ledger) && tool({ type: "undo" }),
      canRedo(fight.ledger) && tool({ type: "redo" }),
      endPhaseButton(fightView),
      button(opening(t("orders.open")), screenLink(fight, ordersScreen())),
      button(t("roll20.selectedUnit"), fightLink(fight, "selected", { units: SELECTED })),
    ),
    screenSection(fight, view.viewer, waitingScreen()),
    pluginOf(fight.battle).gmSection?.(fightView),
    line(
      button(opening(t("roll20.moreTools")), fightLink(fight, "tools")),
      endButton(fightView),
      callOffButton(fightView),
    ),
  );
}

/** What a GM needs only now and then. */
export const toolsCard = ({ fight, view }: FightView): Html =>
  card(
    { title: t("panel.gmTools"), subtitle: phaseName(view) },
    section(controlsBlock(fight, fightControls(view))),
    section(line(rollButton(fight), leaveOutButton(fight), setupButton(fight))),
    section(screenSection(fight, view.viewer, preparingScreen())),
  );

export function fightMenu(fightView: FightView): Html {
  const { fight, view } = fightView;
  const endsAt = timerEndIn(fight.ledger);
  return statusCard(
    fightView,
    endsAt !== undefined && section(strong(timeLeft(t, endsAt, Date.now()))),
    promptSections(fightView, { inMenu: true }),
    view.viewer.isGM && gmTools(fightView),
    section(
      button(t("roll20.units"), fightLink(fight, "units"), "quiet"),
      button(t("tool.log"), screenLink(fight, logScreen()), "quiet"),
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
  const row = (unit: Unit): Html => {
    const href = fightLink(fight, awaited && view.viewer.owns(unit.id) ? "act" : "sheet", { unit: unit.id });
    return line(button(nameOf(view, unit.id), href), aside(`${sideName(t, unit.side)} · ${stateWords(view, unit)}`));
  };
  return card(
    { title: t(titleKey, { count: units.length }), subtitle: phaseName(view) },
    section(shown.map(row), pager, awaited && view.viewer.isGM && endPhaseButton(fightView)),
  );
}
