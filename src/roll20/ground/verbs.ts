import * as v from "valibot";
import type { Problem } from "../../engine/problems";
import { idSchema, idsSchema, textSchema } from "../../engine/schemas";
import { deployCommand, squareAt } from "../../presentation/ground/geometry";
import type { CommandOf } from "../../rules/commands";
import { masteryKey } from "../../rules/ground/figures";
import type { GroundBattle } from "../../rules/ground/state";
import type { FightView } from "../fight";
import { boardFrameOf } from "../pages";
import { spotOf, tokenBoxes, tokenOn } from "../sync/tokens";
import { order } from "../verbs/play";
import { fightVerb, forGm, unitVerb, type Verbs } from "../verbs/verb";
import { eventCard, rulingCard } from "./rulings";

const EARLIER: Problem = { code: "earlierFight" };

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
  declare: fightVerb(declareEntries, (fightView, { units, ranks, ...rest }) => {
    if (!isGround(fightView)) return EARLIER;
    const [unit = "", other] = units;
    const held = other ? [] : (findUnit(fightView.view.battle, unit)?.masteries ?? []);
    const masteries =
      ranks.length > 0
        ? Object.fromEntries([...held, ...ranks.map(([name, count]) => [masteryKey(name), count])])
        : undefined;
    const whose: CommandOf<"assign" | "declare"> = fightView.view.viewer.isGM
      ? { type: "assign", units }
      : { type: "declare", unit };
    return order(fightView, { ...whose, ...rest, masteries });
  }),

  event: forGm(fightVerb({}, (fightView) => (isGround(fightView) ? eventCard(fightView) : EARLIER))),

  ruling: forGm(
    unitVerb({}, (fightView, { id }) => {
      const unit = isGround(fightView) && findUnit(fightView.view.battle, id);
      return unit && isGround(fightView) ? rulingCard(fightView, unit) : EARLIER;
    }),
  ),

  /** These two look where the tokens stand when they are clicked. */
  deploy: forGm(
    fightVerb({}, (fightView) => {
      const { fight, view } = fightView;
      if (!isGround(fightView)) return EARLIER;
      const command = deployCommand(fightView.view.battle, boardFrameOf(fight), tokenBoxes(fight, view));
      return command.places.length > 0 ? order(fightView, command) : { code: "nobodyToDeploy" };
    }),
  ),

  here: unitVerb({}, (fightView, { id }) => {
    const token = tokenOn(fightView.fight, id);
    return order(fightView, {
      type: "seat",
      unit: id,
      at: token && squareAt(boardFrameOf(fightView.fight), spotOf(token)),
    });
  }),
};
