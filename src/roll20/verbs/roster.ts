import * as v from "valibot";
import { fightOn } from "../fight";
import type { PageContext } from "../pages";
import { lastSeen } from "../sync/snapshots";
import { sendToken, tokenOn } from "../sync/tokens";
import { leaveMarkersOut, leftOutOn, setLeftOut } from "../tracker/left-out";
import { rosterCard } from "../cards/roster-cards";
import { allForGm, pageNumber, pageVerb, type Verbs } from "./verb";

/** A token that was never meant to fight goes back to where it stood before it was seated. */
function sendHome(context: PageContext, tokens: readonly Roll20.Graphic[]): void {
  const fight = fightOn(context.page.id);
  const leftOut = leftOutOn(context);
  for (const token of tokens.filter(({ id }) => !leftOut.has(id))) {
    const home = fight && lastSeen(fight, token.id)?.home;
    if (home) sendToken(token, home);
  }
}

export const rosterVerbs: Verbs = allForGm({
  roster: pageVerb({ pageNumber }, (context, { pageNumber }) => {
    leaveMarkersOut(context, fightOn(context.page.id)?.battle);
    return rosterCard(context, pageNumber);
  }),

  leave: pageVerb({ token: v.optional(v.string()), out: v.boolean(), pageNumber }, (context, values, { selected }) => {
    const named = values.token === undefined ? selected.map(({ _id }) => _id) : [values.token];
    const tokens = named.flatMap((id) => tokenOn(context, id) ?? []);
    if (tokens.length === 0) return { code: "selectTokens" };
    if (values.out) sendHome(context, tokens);
    setLeftOut(
      context,
      tokens.map(({ id }) => id),
      values.out,
    );
    return rosterCard(context, values.pageNumber);
  }),
});
