import { findUnit } from "../../engine/battle";
import type { Problem } from "../../engine/problems";
import { flagSchema } from "../../engine/schemas";
import { deployCommand, squareAt } from "../../presentation/ground/geometry";
import { openingNotice } from "../../presentation/ground/opening-notice";
import { ONLOOKER } from "../../presentation/perspective";
import type { GroundBattle } from "../../rules/ground/state";
import { noticeCard } from "../cards/notices";
import { announce } from "../chat/whisper";
import type { FightView } from "../fight";
import { boardFrameOf } from "../pages";
import { spotOf, tokenBoxes, tokenOn } from "../sync/tokens";
import { order } from "../verbs/play";
import { fightVerb, forGm, unitVerb, type Verbs } from "../verbs/verb";
import { declareCommand, declareEntries } from "./declare-command";
import { countOddsFor } from "./odds";
import { publicTypesCard } from "./public-types";
import { eventCard, rulingCard } from "./rulings";

/** These buttons are posted only in a Ground Grid fight, so in any other they are left over. */
const NOT_GROUND: Problem = { code: "earlierFight" };

const isGround = (fightView: FightView): fightView is FightView<GroundBattle> =>
  fightView.fight.battle.rules === "ground";

export const groundVerbs: Verbs = {
  declare: fightVerb(declareEntries, (fightView, values, { session }) =>
    isGround(fightView) ? order(session, fightView, declareCommand(fightView.view, values)) : NOT_GROUND,
  ),

  event: forGm(
    fightVerb({}, (fightView) =>
      isGround(fightView) ? [eventCard(fightView), publicTypesCard(fightView)] : NOT_GROUND,
    ),
  ),

  odds: forGm(
    fightVerb({ stop: flagSchema }, (fightView, { stop }, { session }) => {
      if (stop) return void session.odds?.stop();
      return isGround(fightView) ? countOddsFor(session, fightView) : NOT_GROUND;
    }),
  ),

  notice: forGm(
    fightVerb({}, (fightView) =>
      isGround(fightView)
        ? void announce(noticeCard(openingNotice({ ...fightView.view, viewer: ONLOOKER })))
        : NOT_GROUND,
    ),
  ),

  ruling: forGm(
    unitVerb({}, (fightView, { id }) => {
      if (!isGround(fightView)) return NOT_GROUND;
      const unit = findUnit(fightView.view.battle, id);
      return unit && rulingCard(fightView, unit);
    }),
  ),

  /** These two look where the tokens stand when they are clicked. */
  deploy: forGm(
    fightVerb({}, (fightView, _values, { session }) => {
      const { fight, view } = fightView;
      if (!isGround(fightView)) return NOT_GROUND;
      const command = deployCommand(fightView.view.battle, boardFrameOf(fight), tokenBoxes(fight, view));
      return command.places.length > 0 ? order(session, fightView, command) : { code: "nobodyToDeploy" };
    }),
  ),

  here: unitVerb({}, (fightView, { id }, _values, { session }) => {
    const token = tokenOn(fightView.fight, id);
    const at = token && squareAt(boardFrameOf(fightView.fight), spotOf(token));
    return order(session, fightView, { type: "seat", unit: id, at });
  }),
};
