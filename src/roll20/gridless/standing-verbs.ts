import { isGridless } from "../../presentation/gridless/layout";
import { deployCommand, objectsCommand, toggledObjects } from "../../presentation/gridless/standing";
import { setupCard } from "../cards/setup-cards";
import { fightOn } from "../fight";
import { boardFrameOf, saveSetup } from "../pages";
import { fightViewOf } from "../people";
import { tokenBoxes } from "../sync/tokens";
import { order } from "../verbs/play";
import { afterSaving } from "../verbs/setup";
import { allForGm, fightVerb, pageVerb, type Verbs } from "../verbs/verb";
import { objectTokens, preparedObjects } from "./objects";

/** Both look where the tokens stand when they are clicked. */
export const standingVerbs: Verbs = allForGm({
  stand: fightVerb({}, (fightView, _values, { session }) => {
    const { fight, view } = fightView;
    if (!isGridless(fight.battle)) return { code: "earlierFight" };
    return order(session, fightView, deployCommand(fight.battle, boardFrameOf(fight), tokenBoxes(fight, view)));
  }),

  objects: pageVerb({}, (context, _values, { selected, sender, session }) => {
    const tokens = objectTokens(
      context,
      selected.map(({ _id }) => _id),
    );
    if (tokens.length === 0) return { code: "noTokenForObject" };
    const fight = fightOn(context.page.id);
    if (fight && isGridless(fight.battle)) {
      const made = objectsCommand(fight.battle, boardFrameOf(fight), tokens);
      return made.ok ? order(session, fightViewOf(fight, sender), made.command) : made.error;
    }
    const [before, ids] = [preparedObjects(context).map(({ id }) => id), tokens.map(({ id }) => id)];
    return afterSaving(context, saveSetup(context, { objects: toggledObjects(before, ids) }), setupCard);
  }),
});
