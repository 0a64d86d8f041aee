import { isSeating } from "../../engine/battle";
import { seatingQueue } from "../../engine/seating";
import { gridlessPresenter } from "../../presentation/gridless";
import { chaseRollers } from "../../presentation/gridless/prompts";
import { contains } from "../../presentation/shapes";
import type { GridlessBattle } from "../../rules/gridless/state";
import { commandButton, fightLink, opening, type CommandForm } from "../cards/controls";
import { askNumber, askToken, SELECTED } from "../chat/links";
import { button, line, note, section } from "../chat/widgets";
import { boardFrameOf } from "../pages";
import type { RuleSetPlugin } from "../plugin";
import { tokenBoxes } from "../sync/tokens";
import { t } from "../text";
import { methodSection, objectsButton } from "./layout-cards";

export const gridless: RuleSetPlugin<GridlessBattle> = {
  cardStats: ["gridless.engagedWith"],
  setupSection: methodSection,

  /** Text that a token would cover is left out. */
  marks({ fight, view }) {
    const tokens = tokenBoxes(fight, view);
    const shapes = gridlessPresenter.decorate?.(view, boardFrameOf(fight), tokens, undefined) ?? [];
    return shapes.filter((shape) => shape.kind !== "text" || ![...tokens.values()].some((box) => contains(box, shape)));
  },

  prompts({ fight, view }) {
    const isSeatingNow = view.viewer.isGM && seatingQueue(view.battle).length > 0;
    const rolls = chaseRollers(view).map(({ party, unit }) => {
      const command: CommandForm = { type: "rollForChase", unit, bonus: askNumber(t("roll20.chase.bonus"), 0) };
      return commandButton(fight, { label: opening(t(`gridless.chase.rollFor.${party}`)), command, primary: true });
    });
    return [
      isSeatingNow && section(line(button(t("roll20.acceptTokens"), fightLink(fight, "stand")))),
      rolls.length > 0 && section(note(t("gridless.chase.due", { round: view.battle.round })), line(rolls)),
    ];
  },

  gmSection({ fight, view: { battle } }) {
    const command: CommandForm = { type: "chase", pursuers: SELECTED, quarry: [askToken(t("gridless.chase.quarry"))] };
    const chases = [
      commandButton(fight, { label: opening(t("roll20.chase.afterTarget")), command }),
      button(t("roll20.chase.selected"), fightLink(fight, "chase", { quarry: SELECTED })),
    ];
    return line(!isSeating(battle) && !battle.chase && chases, objectsButton(fight));
  },
};
