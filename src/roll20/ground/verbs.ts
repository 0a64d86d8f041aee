import * as v from "valibot";
import { findUnit } from "../../engine/battle";
import type { Problem } from "../../engine/problems";
import { idSchema, idsSchema, textSchema } from "../../engine/schemas";
import { deployCommand, squareAt } from "../../presentation/ground/geometry";
import type { CommandOf } from "../../rules/commands";
import { masteryKey } from "../../rules/ground/stats";
import type { GroundBattle } from "../../rules/ground/state";
import type { FightView } from "../fight";
import { boardFrameOf } from "../pages";
import { spotOf, tokenBoxes, tokenOn } from "../sync/tokens";
import { order } from "../verbs/play";
import { fightVerb, forGm, unitVerb, type Verbs } from "../verbs/verb";
import { publicTypesCard } from "./public-types";
import { eventCard, rulingCard } from "./rulings";

/** These buttons are posted only in a Ground Grid fight, so in any other they are left over. */
const NOT_GROUND: Problem = { code: "earlierFight" };

const isGround = (fightView: FightView): fightView is FightView<GroundBattle> =>
  fightView.fight.battle.rules === "ground";

const declareEntries = {
  units: idsSchema,
  unitType: v.optional(idSchema),
  hp: v.optional(v.number()),
  ranks: v.optional(v.array(v.tuple([textSchema, v.optional(v.number(), 0)])), []),
};

export const groundVerbs: Verbs = {
  /** Ranks are laid over those that the unit has on arrival, so an older button loses none. */
  declare: fightVerb(declareEntries, (fightView, { units, ranks, ...rest }, { session }) => {
    if (!isGround(fightView)) return NOT_GROUND;
    const [unit = ""] = units;
    const held = units.length === 1 ? (findUnit(fightView.view.battle, unit)?.masteries ?? []) : [];
    const given = ranks.map(([name, count]) => [masteryKey(name), count] as const);
    const masteries = given.length > 0 ? Object.fromEntries([...held, ...given]) : undefined;
    const whose: CommandOf<"assign" | "declare"> = fightView.view.viewer.isGM
      ? { type: "assign", units }
      : { type: "declare", unit };
    return order(session, fightView, { ...whose, ...rest, masteries });
  }),

  event: forGm(
    fightVerb({}, (fightView) =>
      isGround(fightView) ? [eventCard(fightView), publicTypesCard(fightView)] : NOT_GROUND,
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
