import { suggestedLinks } from "../../presentation/gridless/drafting";
import { layoutOf, type Area, type Layout } from "../../presentation/gridless/layout";
import { joins, LINK_TRAITS, METHODS, type Link } from "../../rules/gridless/board";
import { opening } from "../cards/controls";
import { pageHeading, pageLink } from "../cards/setup-cards";
import type { Content, Html } from "../chat/html";
import { askText } from "../chat/links";
import { aside, button, caption, card, line, note, paged, section, strong, toggle } from "../chat/widgets";
import { stageOf, type Field } from "../pages";
import { t } from "../text";

export const layoutOn = ({ setup }: Field): Layout => layoutOf(setup.layouts.gridless);
export const areasOf = (layout: Layout): Area[] => (layout.method === "circles" ? [] : layout[layout.method]);

export function methodSection(field: Field): Content {
  const { method } = layoutOn(field);
  return [
    caption(t("gridless.method.label")),
    line(
      METHODS.map((to) => toggle(t(`gridless.method.${to}`), pageLink(field, "method", { method: to }), to === method)),
    ),
    note(t(`gridless.about.${method}`)),
    method !== "circles" && line(button(opening(t("gridless.editor.open")), pageLink(field, "layout"))),
  ];
}

const otherEnd = ({ between: [a, b] }: Link, id: string): string => (a === id ? b : a);
const nameIn = ({ zones }: Layout, id: string): string => zones.find((zone) => zone.id === id)?.name ?? id;

export function layoutCard(field: Field, leaf: number = 0): Html {
  const layout = layoutOn(field);
  const { method, links } = layout;
  const { shown, pager } = paged(areasOf(layout), leaf, (leaf) => pageLink(field, "layout", { leaf }));
  const row = ({ id, name }: Area): Html => {
    const linked = links
      .filter(({ between }) => between.includes(id))
      .map((link) => nameIn(layout, otherEnd(link, id)));
    const summary =
      linked.length > 0 ? t("roll20.layout.linkedTo", { names: linked.join(", ") }) : t("roll20.layout.unlinked");
    return line(button(name, pageLink(field, "area", { id })), method === "zones" && aside(summary));
  };
  const count = method === "zones" ? suggestedLinks({ ...stageOf(field), layout }).length : 0;
  return card(
    pageHeading(field, t(`gridless.method.${method}`)),
    method !== "circles" &&
      section(
        note(t(`roll20.layout.how.${method}`)),
        button(t(`roll20.layout.make.${method}`), pageLink(field, "make"), "primary"),
      ),
    section(
      shown.map(row),
      pager,
      count > 0 && line(button(t("roll20.layout.linkAll", { count }), pageLink(field, "borders"))),
    ),
    section(button(opening(t("roll20.setUp")), pageLink(field, "setup"))),
  );
}

function linkSection(field: Field, layout: Layout, link: Link, id: string): Html {
  const other = otherEnd(link, id);
  const to = (change: object): Html => pageLink(field, "link", { id, other, ...change });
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
export function areaCard(field: Field, id: string, leaf: number = 0): Html {
  const layout = layoutOn(field);
  const area = areasOf(layout).find((area) => area.id === id);
  if (!area) return layoutCard(field);
  const links = layout.method === "zones" ? layout.links.filter(({ between }) => between.includes(id)) : [];
  const unlinked = layout.zones.filter((zone) => zone !== area && !links.some((link) => joins(link, [id, zone.id])));
  const { shown, pager } = paged(layout.method === "zones" ? unlinked : [], leaf, (leaf) =>
    pageLink(field, "area", { id, leaf }),
  );
  return card(
    pageHeading(field, area.name),
    links.map((link) => linkSection(field, layout, link, id)),
    shown.length > 0 &&
      section(
        caption(t("roll20.layout.linkTo")),
        line(shown.map((zone) => button(zone.name, pageLink(field, "link", { id, other: zone.id })))),
        pager,
      ),
    section(
      button(
        opening(t("roll20.layout.rename")),
        pageLink(field, "rename", { id, name: askText(t("roll20.name")) }),
        "quiet",
      ),
      button(t("roll20.remove"), pageLink(field, "delete", { id }), "quiet"),
      button(t(`gridless.method.${layout.method}`), pageLink(field, "layout"), "quiet"),
    ),
  );
}
