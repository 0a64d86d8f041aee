import { COLORS } from "../../presentation/shapes";
import { menuButton } from "./buttons";
import { opening, pageHeading, pageLink } from "./controls";
import type { Content, Html } from "../chat/html";
import { banner, button, card, line, note, paged, section, toggle } from "../chat/widgets";
import { fightOn } from "../fight";
import type { PageContext } from "../pages";
import { nameOfToken, tokenOn } from "../sync/tokens";
import { t } from "../text";
import { entriesOn } from "../tracker/entries";
import { leftOutOn } from "../tracker/left-out";

const tokensOf = (context: PageContext, ids: readonly string[]): Roll20.Graphic[] =>
  [...new Set(ids)].flatMap((id) => tokenOn(context, id) ?? []);

const listedIds = (context: PageContext): string[] => entriesOn(context).map(({ id }) => id);

function notice(context: PageContext, key: "leftOut" | "markers", ids: readonly string[]): Content {
  if (ids.length === 0) return undefined;
  const names = tokensOf(context, ids).map(nameOfToken).join(", ");
  const change = button(opening(t("roll20.roster.change")), pageLink(context, "roster"), "quiet");
  return banner(COLORS.acting, line(t(`roll20.roster.${key}`, { names })), line(change));
}

export const markersNotice = (context: PageContext, ids: readonly string[]): Content => notice(context, "markers", ids);

export function leftOutNotice(context: PageContext): Content {
  const leftOut = leftOutOn(context);
  return notice(
    context,
    "leftOut",
    listedIds(context).filter((id) => leftOut.has(id)),
  );
}

/** Every token of the tracker and of the fight, ticked if it takes part. */
export function rosterCard(context: PageContext, pageNumber: number): Html {
  const leftOut = leftOutOn(context);
  const units = fightOn(context.page.id)?.battle.units.map(({ id }) => id) ?? [];
  const tokens = tokensOf(context, [...listedIds(context), ...units, ...leftOut]);
  tokens.sort((a, b) => nameOfToken(a).localeCompare(nameOfToken(b)));
  const { shown, pager } = paged(tokens, pageNumber, (pageNumber) => pageLink(context, "roster", { pageNumber }));
  const tokenButton = (token: Roll20.Graphic): Html => {
    const fights = !leftOut.has(token.id);
    return toggle(nameOfToken(token), pageLink(context, "leave", { token: token.id, out: fights, pageNumber }), fights);
  };
  return card(
    pageHeading(context, t("roll20.roster.title")),
    section(note(t("roll20.roster.how")), line(shown.map(tokenButton)), pager),
    section(
      button(t("roll20.roster.leaveSelected"), pageLink(context, "leave", { out: true })),
      button(t("roll20.roster.bringSelected"), pageLink(context, "leave", { out: false })),
      menuButton(),
    ),
  );
}
