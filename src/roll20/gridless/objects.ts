import type { MapToken } from "../../presentation/gridless/tokens";
import type { PageContext } from "../pages";
import { publicNameOf } from "../people";
import { isHidden, spotOf, tokenOn } from "../sync/tokens";
import { t } from "../text";

export function mapTokens(context: PageContext, ids: readonly string[]): MapToken[] {
  return ids
    .flatMap((id) => tokenOn(context, id) ?? [])
    .map((token) => ({
      id: token.id,
      name: publicNameOf(token) ?? t("names.unknown"),
      hidden: isHidden(token),
      centre: spotOf(token),
    }));
}

/** The tokens that the GM has made objects for the page's next fight. */
export const preparedObjects = (context: PageContext): MapToken[] =>
  context.setup.rules === "gridless" ? mapTokens(context, context.setup.objects ?? []) : [];
