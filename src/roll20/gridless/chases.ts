import { idsSchema } from "../../engine/schemas";
import { listNames } from "../../presentation/perspective";
import { commandButton, type CommandForm } from "../cards/controls";
import { SELECTED } from "../chat/links";
import { card, line, section } from "../chat/widgets";
import { t } from "../text";
import { fightVerb, forGm, type Verbs } from "../verbs/verb";

/** The GM selects the quarry and clicks, then does the same for the pursuers. */
export const chaseVerbs: Verbs = {
  chase: forGm(
    fightVerb({ quarry: idsSchema }, ({ fight, view }, { quarry }) => {
      const command: CommandForm = { type: "chase", quarry, pursuers: SELECTED };
      return card(
        { title: t("gridless.chase.start") },
        section(
          line(t("roll20.chase.nowPursuers", { quarry: listNames(view, quarry) })),
          commandButton(fight, { label: t("roll20.chase.pursuers"), command, primary: true }),
        ),
      );
    }),
  ),
};
