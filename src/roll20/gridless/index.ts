import { isSeating } from "../../engine/battle";
import { gridlessPresenter } from "../../presentation/gridless";
import { boardOf, followLayout } from "../../presentation/gridless/layout";
import { placeAt } from "../../presentation/gridless/plots";
import { contains } from "../../presentation/shapes";
import { AWAY } from "../../rules/gridless/board";
import { placesOf } from "../../rules/gridless/places";
import type { GridlessBattle } from "../../rules/gridless/state";
import type { Adaptation } from "../adaptations";
import { fightLink } from "../cards/controls";
import { SELECTED } from "../chat/links";
import { button, line } from "../chat/widgets";
import { stageOf } from "../pages";
import { spotOf, tokenBoxes } from "../sync/tokens";
import { t } from "../text";
import { chaseVerbs } from "./chases";
import { methodSection } from "./layout-cards";
import { layoutVerbs } from "./layout-verbs";

export const gridless: Adaptation<GridlessBattle> = {
  verbs: { ...layoutVerbs, ...chaseVerbs },
  cardFigures: ["gridless.engagedWith"],
  setup: (field) => ({ board: boardOf(stageOf(field).layout) }),
  follow: ({ fight, view }) => ({ commands: followLayout(view.battle, stageOf(fight).layout) }),
  setupSection: methodSection,

  /** A latecomer joins where its token was put down. */
  recruit(field, token, battle) {
    if (!battle || isSeating(battle)) return {};
    const at = placeAt(stageOf(field), battle.board.method, spotOf(token));
    return { at: placesOf(battle.board).has(at) ? at : AWAY };
  },

  /** Text that a token would cover is left out. */
  marks({ fight, view }) {
    const tokens = tokenBoxes(fight, view);
    const shapes = gridlessPresenter.decorate?.(view, stageOf(fight), tokens, undefined) ?? [];
    return shapes.filter((shape) => shape.kind !== "text" || ![...tokens.values()].some((box) => contains(box, shape)));
  },

  gmSection: ({ fight, view: { battle } }) =>
    !isSeating(battle) &&
    !battle.chase &&
    line(button(t("roll20.chase.selected"), fightLink(fight, "chase", { quarry: SELECTED }))),
};
