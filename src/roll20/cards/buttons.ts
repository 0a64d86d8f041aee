import type { Content, Html } from "../chat/html";
import { link } from "../chat/links";
import { button } from "../chat/widgets";
import type { Fight } from "../fight";
import type { PageContext } from "../pages";
import { t } from "../text";
import { commandLink, opening, pageLink } from "./controls";

// The buttons that several cards have.

export const menuButton = (): Html => button(t("roll20.menu"), link("menu"), "quiet");
export const rollButton = (context: PageContext): Html => button(t("roll20.addTurns"), pageLink(context, "roll"));
export const undoButton = (fight: Fight): Html => button(t("tool.undo"), commandLink(fight, { type: "undo" }), "quiet");

export const setupButton = (context: PageContext): Html =>
  button(opening(t("roll20.setUp")), pageLink(context, "setup"));

export const referenceButtons = (page?: string): Content => [
  page && button(t("tool.rules"), link("rules", { page }), "quiet"),
  button(t("roll20.help.title"), link("help"), "quiet"),
];
