import { needsInitiative } from "../../presentation/rules-view";
import { optionsInForce } from "../../presentation/scene-setup";
import { preparingScreen } from "../../screens/preparing";
import { rulesScreen } from "../../screens/reference";
import { setupScreen } from "../../screens/setup";
import { link } from "../chat/links";
import { button, type Content, type Html } from "../chat/widgets";
import { fightOn, type Fight } from "../fight";
import type { PageContext } from "../pages";
import { GM } from "../people";
import { t } from "../text";
import { commandLink, opening, pageLink } from "./controls";
import { screenLink, screenSection } from "./screen-card";

// The buttons that several cards have.

export const menuButton = (): Html => button(t("roll20.menu"), link("menu"), "quiet");
export const undoButton = (fight: Fight): Html => button(t("tool.undo"), commandLink(fight, { type: "undo" }), "quiet");

export function rollButton(context: PageContext): Html {
  const options = fightOn(context.page.id)?.battle.options ?? optionsInForce(context.setup);
  return button(t(needsInitiative(options) ? "roll20.addTurns" : "roll20.addRows"), pageLink(context, "roll"));
}

export const setupButton = (context: PageContext): Html =>
  button(opening(t("roll20.setUp")), screenLink(context, setupScreen()));

export const referenceButtons = (page?: string): Content => [
  page && button(t("tool.rules"), link("screen", { page, ...rulesScreen() }), "quiet"),
  button(t("roll20.help.title"), link("help"), "quiet"),
];

export const preparingButtons = (context: PageContext): Content => screenSection(context, GM, preparingScreen());
