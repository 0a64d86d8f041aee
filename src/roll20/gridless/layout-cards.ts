import { areasOf, suggestedLinks } from "../../presentation/gridless/drafting";
import { layoutOf, type Area, type Layout } from "../../presentation/gridless/layout";
import { joins, LINK_TRAITS, METHODS, type Link } from "../../rules/gridless/board";
import { historyLine, preparingButtons, setupButton } from "../cards/buttons";
import { opening, pageHeading, pageLink } from "../cards/controls";
import type { Content, Html } from "../chat/html";
import { askText } from "../chat/links";
import { aside, button, caption, card, line, note, paged, section, strong, toggle } from "../chat/widgets";
import { boardFrameOf, type PageContext } from "../pages";
import { t } from "../text";
import { preparedObjects } from "./objects";

export const layoutOn = ({ setup }: PageContext): Layout => layoutOf(setup.layouts.gridless);

export const objectsButton = (context: PageContext): Html =>
  button(t("roll20.makeObjects"), pageLink(context, "objects"), "plain", t("gridless.objects.hint"));

export function methodSection(context: PageContext): Content {
  const { method } = layoutOn(context);
  const objects = preparedObjects(context)
    .map(({ name }) => name)
    .join(", ");
  const choice = (to: string): Html =>
    toggle(t(`gridless.method.${to}`), pageLink(context, "method", { method: to }), to === method);
  return [
    caption(t("gridless.method.label")),
    line(METHODS.map(choice)),
    note(t(`gridless.about.${method}`)),
    method !== "circles" && line(button(opening(t("gridless.editor.open")), pageLink(context, "layout"))),
    line(objectsButton(context)),
    objects && note(t("gridless.objects.prepared", { names: objects })),
  ];
}

const otherEnd = ({ between: [a, b] }: Link, id: string): string => (a === id ? b : a);
const nameIn = ({ zones }: Layout, id: string): string => zones.find((zone) => zone.id === id)?.name ?? id;

export function layoutCard(context: PageContext, pageNumber: number = 0): Html {
  const layout = layoutOn(context);
  const { method, links } = layout;
  const { shown, pager } = paged(areasOf(layout), pageNumber, (pageNumber) =>
    pageLink(context, "layout", { pageNumber }),
  );
  const row = ({ id, name }: Area): Html => {
    const linked = links
      .filter(({ between }) => between.includes(id))
      .map((link) => nameIn(layout, otherEnd(link, id)));
    const summary =
      linked.length > 0 ? t("roll20.layout.linkedTo", { names: linked.join(", ") }) : t("roll20.layout.unlinked");
    return line(button(name, pageLink(context, "area", { id })), method === "zones" && aside(summary));
  };
  const count = method === "zones" ? suggestedLinks({ ...boardFrameOf(context), layout }).length : 0;
  return card(
    pageHeading(context, t(`gridless.method.${method}`)),
    method !== "circles" &&
      section(
        note(t(`roll20.layout.how.${method}`)),
        button(t(`roll20.layout.make.${method}`), pageLink(context, "make"), "primary"),
      ),
    section(
      shown.map(row),
      pager,
      count > 0 && line(button(t("roll20.layout.linkAll", { count }), pageLink(context, "borders"))),
    ),
    section(historyLine(context), preparingButtons(context), setupButton(context)),
  );
}

function linkSection(context: PageContext, layout: Layout, link: Link, id: string): Html {
  const other = otherEnd(link, id);
  const to = (change: object): Html => pageLink(context, "link", { id, other, ...change });
  const [from, onto] = link.between.map((end) => nameIn(layout, end));
  return section(
    line(strong(nameIn(layout, other)), link.oneWay && aside(" ", t("roll20.layout.oneWay", { from, to: onto }))),
    line(
      LINK_TRAITS.map((trait) => toggle(t(`gridless.trait.${trait}`), to({ trait, on: !link[trait] }), link[trait])),
    ),
    line(
      link.oneWay && button(t("roll20.layout.reverse"), to({ first: link.between[1] }), "quiet"),
      button(t("roll20.layout.unlink"), to({ unlink: true }), "quiet"),
    ),
  );
}

/** One zone with its links, or one landmark. */
export function areaCard(context: PageContext, id: string, pageNumber: number = 0): Html {
  const layout = layoutOn(context);
  const area = areasOf(layout).find((area) => area.id === id);
  if (!area) return layoutCard(context);
  const links = layout.method === "zones" ? layout.links.filter(({ between }) => between.includes(id)) : [];
  const unlinked = layout.zones.filter((zone) => zone !== area && !links.some((link) => joins(link, [id, zone.id])));
  const { shown, pager } = paged(layout.method === "zones" ? unlinked : [], pageNumber, (pageNumber) =>
    pageLink(context, "area", { id, pageNumber }),
  );
  const renameLink = pageLink(context, "rename", { id, name: askText(t("roll20.name")) });
  return card(
    pageHeading(context, area.name),
    links.map((link) => linkSection(context, layout, link, id)),
    shown.length > 0 &&
      section(
        caption(t("roll20.layout.linkTo")),
        line(shown.map((zone) => button(zone.name, pageLink(context, "link", { id, other: zone.id })))),
        pager,
      ),
    section(
      historyLine(context),
      button(opening(t("roll20.layout.rename")), renameLink, "quiet"),
      button(t("roll20.remove"), pageLink(context, "delete", { id }), "quiet"),
      button(t(`gridless.method.${layout.method}`), pageLink(context, "layout"), "quiet"),
    ),
  );
}
