import type { Participant } from "../../authority/permission";
import { COLORS, contains, type Rect } from "../../presentation/shapes";
import type { Host, Opened, Table } from "../../screens/actions";
import { actionOf, flatten, type Control, type Part, type Parts } from "../../screens/parts";
import { defineScreen, SCREENS, showScreen, viewIn, type SceneTable } from "../../screens/screen";
import { askAmong, askNumber, askText, askToken, type Blank } from "../chat/links";
import {
  aside,
  button,
  caption,
  element,
  line,
  markupOf,
  note,
  paged,
  section,
  strong,
  toggle,
  urgentSection,
  type Content,
  type Html,
} from "../chat/widgets";
import { fightOn } from "../fight";
import { boardFrameOf, pageContextOf, pageRecords, type PageContext } from "../pages";
import { controllersOfUnit, fightViewOf, mapTokenOn, players } from "../people";
import type { Session } from "../session";
import { defaultOptions } from "../sheets/characters";
import { recordsOn } from "../store";
import { tokenBoxes } from "../sync/tokens";
import { t } from "../text";
import { opening, pageLink, statsBlock } from "./controls";

/** A screen as it is posted. `pageNumber` is the page of its long list, and `fold` the title of the fold that it shows. */
type Posted = {
  readonly page: PageContext;
  readonly opened: Opened;
  readonly pageNumber: number;
  readonly fold?: string;
  /** In a table, a choice is always a drop-down. */
  readonly isInTable?: boolean;
};

/** What carries out a press on Roll20. An effect of Roll20's own may need to know more of it. */
export type PageHost = Host & { readonly sender: Participant; readonly session: Session };

const MAX_OPTIONS_LAID_OUT = 6;
/** Roll20 sends each object to every browser, and no other script runs meanwhile. */
const MAX_PREVIEW_MARKS = 140;
const MAX_NAMES = 12;
const ROWS_PER_PAGE = 6;
const PARTS_PER_PAGE = 20;
const LINES_PER_ITEM = 5;
const [COLUMNS, ROWS] = [20, 8];
const TINTS = ["#8fd0ff", "#ffd45e", "#cdb2ff", "#6be3dc", "#f2a9cb", "#f5905b", "#7ee6a2"];

export function tableOf(context: PageContext, viewer: Participant, selected: readonly string[] = []): Table {
  const { page, setup } = context;
  const fight = fightOn(page.id);
  return {
    t,
    viewer,
    world: recordsOn("game"),
    players: () => players().map((player) => ({ id: player.id, name: player.get("_displayname") })),
    scene: {
      id: page.id,
      name: String(page.get("name")),
      setup,
      records: pageRecords(context),
      boardFrame: boardFrameOf(context),
      battles: fight ? [fight.battle] : [],
      selected,
      defaultOptions: defaultOptions(),
      tokenOf: (id) => mapTokenOn(context, id),
    },
    fight: fight && {
      id: String(fight.number),
      ledger: fight.ledger,
      view: fightViewOf(fight, viewer).view,
      boardFrame: boardFrameOf(fight),
      mostMarks: MAX_PREVIEW_MARKS,
      tokens: () => tokenBoxes(fight, fightViewOf(fight, viewer).view),
      playersOf: (unitId) =>
        controllersOfUnit(fight, unitId).flatMap((id) => {
          const player = getObj("player", id);
          return player ? { id, name: player.get("_displayname"), isOnline: player.get("_online") } : [];
        }),
    },
  };
}

/** A button for a screen of the fight carries that fight's number, so that it does nothing to a later one. */
export function screenLink(context: PageContext, { screen, draft }: Opened, press: object = {}): Html {
  const fight = SCREENS.get(screen)?.scope === "fight" ? fightOn(context.page.id)?.number : undefined;
  return pageLink(context, "screen", { screen, draft, fight, ...press });
}

/** Chat cannot place one box on another, so a picture is rows of coloured strips. */
function picture(areas: readonly Rect[]): Content {
  const rowOf = (row: number): Html => {
    const strips: { tint: string; columns: number }[] = [];
    for (let column = 0; column < COLUMNS; column++) {
      const point = { x: ((column + 0.5) * 100) / COLUMNS, y: ((row + 0.5) * 100) / ROWS };
      const tint = TINTS[areas.findIndex((area) => contains(area, point)) % TINTS.length] ?? COLORS.ink;
      const last = strips[strips.length - 1];
      if (last?.tint === tint) last.columns++;
      else strips.push({ tint, columns: 1 });
    }
    const styles = strips.map(({ tint, columns }) => `float:left;height:7px;width:${columns * 5}px;background:${tint}`);
    const spans = styles.map((style) => element("span", style, " "));
    return element("div", "height:7px", spans);
  };
  const rows = areas.length > 0 && Array.from({ length: ROWS }, (_, row) => rowOf(row));
  return element("div", `margin:2px 0;width:${COLUMNS * 5}px`, rows);
}

/** A field is a button that shows its value, and asks for the new one. */
function controlContent({ page, opened, pageNumber, fold, isInTable }: Posted, control: Control): Content {
  const { key, stamp, label, hint } = control;
  const press = (value?: unknown): Html => screenLink(page, opened, { key, stamp, value, pageNumber, fold });
  const asking = (shown: string | number | undefined, question: unknown): Html => {
    const isSaid = shown === undefined || shown === "" || label.endsWith(` ${shown}`);
    const text = isSaid ? label : t("action.withObject", { action: label, object: shown });
    return button(opening(text), press(question), "plain", hint);
  };
  switch (control.kind) {
    case "button": {
      const { look, short, pressed } = control;
      const usual = control.picture || look === "primary" ? "primary" : look ? "quiet" : "plain";
      const tone = pressed && !look ? "pressed" : usual;
      return [picture(control.picture?.().areas ?? []), button(short ?? label, press(), tone, short ? label : hint)];
    }
    case "tick":
      return toggle(label, press(!control.value), control.value);
    case "text":
      return asking(control.value, askText(label));
    case "number":
      return asking(control.value, askNumber(label, control.value));
    case "file":
      return note(control.inChat);
    case "picks": {
      const names = control.options.flatMap((option) => (control.value.includes(option.value) ? option.label : []));
      const listed = names.slice(0, MAX_NAMES).join(", ");
      return [
        asking(undefined, askToken(t("screen.toggleUnit"))),
        note(names.length > MAX_NAMES ? `${listed}…` : listed),
      ];
    }
    case "choice": {
      const { options, value, look } = control;
      const chosen = options.find((option) => option.value === value)?.label;
      if (look === "units")
        return value ? toggle(chosen ?? label, press(""), true) : asking(undefined, askToken(label));
      if (options.length > (isInTable ? 1 : MAX_OPTIONS_LAID_OUT)) return asking(chosen, askAmong(label, options));
      return [caption(label), line(options.map((each) => toggle(each.label, press(each.value), each.value === value)))];
    }
  }
}

/** The question that fills a field, if that field only edits the draft. */
function questionFor(part: Part): Blank | undefined {
  if (part.kind !== "text" && part.kind !== "number") return undefined;
  const action = actionOf(part, "");
  if (typeof action !== "function" || !action.draft || !(part.key in action.draft)) return undefined;
  return part.kind === "text" ? askText(part.label) : askNumber(part.label, part.value);
}

/** A row of draft fields and buttons is a small form. Each of its buttons asks for the fields, which saves a card. */
function rowContent(posted: Posted, parts: readonly Part[]): Content {
  const asked = parts.flatMap((part) => ("key" in part && questionFor(part) ? part : []));
  if (asked.length === 0 || !parts.some(({ kind }) => kind === "button")) return screenContent(posted, parts);
  const questions = Object.fromEntries(asked.map((field) => [field.key, questionFor(field)]));
  const asking = { ...posted, opened: { ...posted.opened, draft: { ...posted.opened.draft, ...questions } } };
  return parts.map((part) => {
    if (part.kind !== "button") return !questionFor(part) && partContent(posted, part);
    return partContent(asking, { ...part, label: opening(part.label), short: part.short && opening(part.short) });
  });
}

function pageOf<Item>(posted: Posted, items: readonly Item[], length?: number): { shown: Item[]; pager: Content } {
  const linkTo = (pageNumber: number): Html =>
    screenLink(posted.page, posted.opened, { pageNumber, fold: posted.fold });
  return paged(items, posted.pageNumber, linkTo, length);
}

/** One entry of the log can tell of hundreds of units, so it may run over several pages. */
function inPieces<Item extends { lines: readonly string[]; note?: string }>(item: Item): Item[] {
  const count = Math.max(1, Math.ceil(item.lines.length / LINES_PER_ITEM));
  return Array.from({ length: count }, (_, index) => ({
    ...item,
    lines: item.lines.slice(index * LINES_PER_ITEM, (index + 1) * LINES_PER_ITEM),
    note: index === count - 1 ? item.note : undefined,
  }));
}

function partContent(posted: Posted, part: Part): Content {
  const inSections = <Item>(items: readonly Item[], contentOf: (item: Item) => Content): Content => {
    const { shown, pager } = pageOf(posted, items, ROWS_PER_PAGE);
    return [shown.map((item) => section(contentOf(item))), pager];
  };
  switch (part.kind) {
    case "words":
      if (part.look === "warning") return urgentSection(part.text);
      if (part.look === "status" || part.look === "heading") return line(strong(part.text));
      return (part.look ? note : line)(part.text);
    case "rows":
      return inSections(part.rows, ({ label, cells }) => [
        line(strong(label)),
        screenContent({ ...posted, isInTable: true }, cells),
      ]);
    case "list": {
      const items = part
        .groups()
        .flatMap(({ title, items }) => items.map((item) => ({ ...item, title })))
        .flatMap(inPieces);
      const { shown, pager } = pageOf(posted, items, part.pageLength);
      const texts = shown.map(({ title, lines, tag, isStruck, ...item }, index) => [
        title && title !== shown[index - 1]?.title && caption(title),
        element(
          "div",
          `margin:${part.look === "rules" ? 8 : 3}px 0${isStruck ? ";text-decoration:line-through" : ""}`,
          lines.map((text) => line(text, tag && aside(` (${tag})`))),
          note(item.note),
        ),
      ]);
      return [texts, pager];
    }
    case "stats":
      return statsBlock(part.stats);
    case "template":
      return "markup" in part.data && { markup: String(part.data.markup) };
    case "section": {
      if (part.parts.length === 0) return undefined;
      if (part.fold && part.title !== posted.fold)
        return button(opening(part.title ?? ""), screenLink(posted.page, posted.opened, { fold: part.title }));
      const title = caption(part.title ?? "");
      if (part.layout === "tiles") return [title, inSections(part.parts, (tile) => partContent(posted, tile))];
      return [title, line((part.layout === "row" ? rowContent : screenContent)(posted, part.parts))];
    }
    default:
      return !part.disabled && controlContent(posted, part);
  }
}

export function screenContent(posted: Posted, parts: Parts): Content {
  const { shown, pager } = pageOf(posted, flatten(parts), PARTS_PER_PAGE);
  return [shown.map((part) => partContent(posted, part)), pager];
}

/** A part of a screen that is chat markup already, such as a button for another verb. */
export const chatPart = (content: Content): Part => ({
  kind: "template",
  partial: "",
  data: { markup: markupOf(content) },
});

/** A screen of Roll20's own that is a part of a card, or fills a slot. */
export function definePageScreen(
  name: string,
  build: (context: PageContext, table: SceneTable) => Parts,
): () => Opened {
  return defineScreen({ name, scope: "scene", draft: {} }, (table) => {
    const found = pageContextOf(table.scene.id);
    return found.ok ? { parts: build(found.context, table) } : found;
  });
}

/** A screen as a part of another card. */
export const screenSection = (page: PageContext, viewer: Participant, opened: Opened): Content =>
  screenContent({ page, opened, pageNumber: 0 }, viewIn(showScreen(tableOf(page, viewer), opened))?.parts);
