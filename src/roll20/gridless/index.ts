import { isSeating } from "../../engine/battle";
import { gridlessPresenter } from "../../presentation/gridless";
import { chaseRollers } from "../../presentation/gridless/prompts";
import { contains } from "../../presentation/shapes";
import type { GridlessBattle } from "../../rules/gridless/state";
import { gridlessToolsScreen } from "../../screens/gridless/tools";
import { commandButton, opening, type CommandForm } from "../cards/controls";
import { screenSection } from "../cards/screen-card";
import { askNumber, askToken, SELECTED } from "../chat/links";
import { line, note, section } from "../chat/widgets";
import { boardFrameOf } from "../pages";
import type { RuleSetPlugin } from "../plugin";
import { tokenBoxes } from "../sync/tokens";
import { t } from "../text";
import "./layout-editor";

export const gridless: RuleSetPlugin<GridlessBattle> = {
  cardStats: ["gridless.engagedWith"],

  /** Text that a token would cover is left out. */
  marks({ fight, view }) {
    const tokens = tokenBoxes(fight, view);
    const shapes = gridlessPresenter.decorate?.(view, boardFrameOf(fight), tokens, undefined) ?? [];
    return shapes.filter((shape) => shape.kind !== "text" || ![...tokens.values()].some((box) => contains(box, shape)));
  },

  prompts({ fight, view }) {
    const rolls = chaseRollers(view).map(({ party, unit }) => {
      const command: CommandForm = { type: "rollForChase", unit, bonus: askNumber(t("roll20.chase.bonus"), 0) };
      return commandButton(fight, { label: opening(t(`gridless.chase.rollFor.${party}`)), command, primary: true });
    });
    return [rolls.length > 0 && section(note(t("gridless.chase.due", { round: view.battle.round })), line(rolls))];
  },

  gmSection({ fight, view: { battle, viewer } }) {
    const command: CommandForm = { type: "chase", pursuers: SELECTED, quarry: [askToken(t("gridless.chase.quarry"))] };
    const chase = commandButton(fight, { label: opening(t("roll20.chase.afterTarget")), command });
    return [line(!isSeating(battle) && !battle.chase && chase), screenSection(fight, viewer, gridlessToolsScreen())];
  },
};
