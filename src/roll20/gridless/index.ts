import { isSeating } from "../../engine/battle";
import { gridlessPresenter } from "../../presentation/gridless";
import { contains } from "../../presentation/shapes";
import type { GridlessBattle } from "../../rules/gridless/state";
import { fightLink } from "../cards/controls";
import { SELECTED } from "../chat/links";
import { button, line } from "../chat/widgets";
import { boardFrameOf } from "../pages";
import type { RuleSetPlugin } from "../plugin";
import { tokenBoxes } from "../sync/tokens";
import { t } from "../text";
import { methodSection } from "./layout-cards";

export const gridless: RuleSetPlugin<GridlessBattle> = {
  cardStats: ["gridless.engagedWith"],
  setupSection: methodSection,

  /** Text that a token would cover is left out. */
  marks({ fight, view }) {
    const tokens = tokenBoxes(fight, view);
    const shapes = gridlessPresenter.decorate?.(view, boardFrameOf(fight), tokens, undefined) ?? [];
    return shapes.filter((shape) => shape.kind !== "text" || ![...tokens.values()].some((box) => contains(box, shape)));
  },

  gmSection: ({ fight, view: { battle } }) =>
    !isSeating(battle) &&
    !battle.chase &&
    line(button(t("roll20.chase.selected"), fightLink(fight, "chase", { quarry: SELECTED }))),
};
