import { areasOf } from "../../presentation/gridless/drafting";
import { layoutOf } from "../../presentation/gridless/layout";
import { exportLayout, type Entry } from "../../presentation/library/entries";
import { readyLayouts } from "../../presentation/library/ready";
import { COLORS, contains } from "../../presentation/shapes";
import { historyLine, setupButton } from "../cards/buttons";
import { opening, pageHeading, pageLink } from "../cards/controls";
import { element, type Content, type Html } from "../chat/html";
import { askText } from "../chat/links";
import { button, card, line, note, paged, section, strong } from "../chat/widgets";
import type { PageContext } from "../pages";
import { t } from "../text";

export type Shelf = "ready" | "saved";

const LAYOUTS_PER_PAGE = 6;
const [COLUMNS, ROWS] = [20, 8];
const TINTS = ["#8fd0ff", "#ffd45e", "#cdb2ff", "#6be3dc", "#f2a9cb", "#f5905b", "#7ee6a2"];
/** Shorter than the longest text that chat is sent in one piece. */
const PIECES = /.{1,500}/gu;

/** Chat cannot place one box on another, so a thumbnail is rows of coloured strips. */
function thumbnail({ rules, layout }: Entry): Content {
  const areas = rules === "gridless" ? areasOf(layoutOf(layout)) : [];
  const rowOf = (row: number): Html => {
    const strips: { tint: string; columns: number }[] = [];
    for (let column = 0; column < COLUMNS; column++) {
      const point = { x: ((column + 0.5) * 100) / COLUMNS, y: ((row + 0.5) * 100) / ROWS };
      const tint = TINTS[areas.findIndex((area) => contains(area, point)) % TINTS.length] ?? COLORS.ink;
      const last = strips[strips.length - 1];
      if (last?.tint === tint) last.columns++;
      else strips.push({ tint, columns: 1 });
    }
    const spans = strips.map(({ tint, columns }) =>
      element("span", `float:left;height:7px;width:${columns * 5}px;background:${tint}`, " "),
    );
    return element("div", "height:7px", spans);
  };
  const rows = Array.from({ length: ROWS }, (_, row) => rowOf(row));
  return areas.length > 0 && element("div", `margin:2px 0;width:${COLUMNS * 5}px`, rows);
}

function entrySection(context: PageContext, shelf: Shelf, entry: Entry): Html {
  const to = (verb: string): Html => pageLink(context, verb, { shelf, name: entry.name });
  return section(
    thumbnail(entry),
    button(entry.name, to("uselayout"), "primary", t("library.use", { name: entry.name })),
    button(t("roll20.library.export"), to("exportlayout"), "quiet"),
    shelf === "saved" && button(opening(t("roll20.library.delete")), to("deletelayout"), "quiet"),
  );
}

/** `news` says what has just happened. */
export function libraryCard(context: PageContext, saved: readonly Entry[], pageNumber: number, news?: string): Html {
  const all = [
    ...saved.map((entry) => ["saved", entry] as const),
    ...readyLayouts(t).map((entry) => ["ready", entry] as const),
  ];
  const linkTo = (pageNumber: number): Html => pageLink(context, "library", { pageNumber });
  const { shown, pager } = paged(all, pageNumber, linkTo, LAYOUTS_PER_PAGE);
  const save = pageLink(context, "savelayout", { name: askText(t("roll20.name")) });
  return card(
    pageHeading(context, t("library.open")),
    news && section(strong(news)),
    shown.map(([shelf, entry]) => entrySection(context, shelf, entry)),
    section(pager, line(button(opening(t("roll20.library.save")), save)), note(t("roll20.library.howToImport"))),
    section(historyLine(context), setupButton(context)),
  );
}

export function exportCard(entry: Entry): Html {
  const text = element("div", "font-family:monospace;font-size:10px", exportLayout(entry).match(PIECES) ?? []);
  return card({ title: entry.name }, section(note(t("roll20.library.howToExport"))), section(text));
}
