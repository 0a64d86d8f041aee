import { refuse } from "../../engine/result";
import type { Action } from "../../screens/actions";
import { button, row, section, tick, words } from "../../screens/parts";
import { defineScreen } from "../../screens/screen";
import { button as linkButton, line, slip, type Content, type Html } from "../chat/widgets";
import { fightOn } from "../fight";
import { pageContextOf, type PageContext } from "../pages";
import { lastSeen } from "../sync/host-view";
import { nameOfToken, sendToken, tokenOn } from "../sync/tokens";
import { t } from "../text";
import { entriesOn, excludeTurnMarkers, leftOutOn, setLeftOut } from "../tracker/entries";
import { opening } from "./controls";
import { screenLink } from "./screen-card";

// Leaving tokens of the tracker out of the fight.

const TOKENS_PER_ROW = 3;

const tokensOf = (context: PageContext, ids: readonly string[]): Roll20.Graphic[] =>
  [...new Set(ids)].flatMap((id) => tokenOn(context, id) ?? []);

const listedIds = (context: PageContext): string[] => entriesOn(context).map(({ id }) => id);

/** A token that was never meant to fight goes back to where it stood before it was seated. */
function setFighting(context: PageContext, tokens: readonly Roll20.Graphic[], fights: boolean): Action {
  if (tokens.length === 0) return refuse({ code: "selectTokens" });
  return () => {
    const [fight, leftOut] = [fightOn(context.page.id), leftOutOn(context)];
    for (const token of tokens) {
      const home = !fights && !leftOut.has(token.id) && fight && lastSeen(fight, token.id)?.home;
      if (home) sendToken(token, home);
    }
    const ids = tokens.map(({ id }) => id);
    return void setLeftOut(context, ids, !fights);
  };
}

/** Every token of the tracker and of the fight, ticked if it takes part. */
const rosterScreen = defineScreen(
  { name: "leaveOut", scope: "scene", draft: {}, window: { icon: "users" } },
  ({ scene: { id, battles, selected } }) => {
    const found = pageContextOf(id);
    if (!found.ok) return found;
    const { context } = found;
    excludeTurnMarkers(context, battles[0]);
    const leftOut = leftOutOn(context);
    const units = battles.flatMap(({ units }) => units.map(({ id }) => id));
    const ticks = tokensOf(context, [...listedIds(context), ...units, ...leftOut])
      .sort((a, b) => nameOfToken(a).localeCompare(nameOfToken(b)))
      .map((token) => {
        const onChange = (fights: boolean): Action => setFighting(context, [token], fights);
        return tick({ key: token.id, label: nameOfToken(token), value: !leftOut.has(token.id), onChange });
      });
    const rows = ticks.flatMap((_, index) =>
      index % TOKENS_PER_ROW ? [] : row(ticks.slice(index, index + TOKENS_PER_ROW)),
    );
    const foot = (["leaveSelected", "bringSelected"] as const).map((key) => {
      const onPress = (): Action => setFighting(context, tokensOf(context, selected), key === "bringSelected");
      return button({ key, label: t(`roll20.roster.${key}`), onPress });
    });
    return { parts: [words(t("roll20.roster.how"), "note"), section({ layout: "tiles" }, rows)], foot };
  },
);

export const leaveOutButton = (context: PageContext): Html =>
  linkButton(opening(t("roll20.leaveOut")), screenLink(context, rosterScreen()));

export function rosterNotice(context: PageContext, key: "leftOut" | "markers", ids: readonly string[]): Content {
  if (ids.length === 0) return undefined;
  const names = tokensOf(context, ids).map(nameOfToken).join(", ");
  const change = linkButton(opening(t("roll20.roster.change")), screenLink(context, rosterScreen()), "quiet");
  return slip(line(t(`roll20.roster.${key}`, { names })), line(change));
}

export function leftOutNotice(context: PageContext): Content {
  const leftOut = leftOutOn(context);
  const ids = listedIds(context).filter((id) => leftOut.has(id));
  return rosterNotice(context, "leftOut", ids);
}
