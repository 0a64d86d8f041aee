import * as v from "valibot";
import type { Ledger } from "../authority/ledger";
import type { Participant } from "../authority/permission";
import { readOr } from "../authority/records";
import type { Unit } from "../engine/battle";
import { refuse } from "../engine/result";
import { ONLOOKER } from "../presentation/perspective";
import { reportOf } from "../presentation/report";
import {
  closingCard,
  layOutReport,
  outcomeSchema,
  reportSchema,
  type Outcome,
  type Report,
} from "../presentation/report/report";
import { tell, type Action } from "../screens/actions";
import { button, row, words, type Part } from "../screens/parts";
import { defineScreen } from "../screens/screen";
import { opening } from "./cards/controls";
import { noticeCard } from "./cards/notices";
import { screenLink } from "./cards/screen-card";
import { announce } from "./chat/whisper";
import { button as linkButton, element, markupOf, slip, strong, type Content } from "./chat/widgets";
import { headingIn } from "./fight";
import { pageContextOf, type PageContext } from "./pages";
import { controllersOf, GM, realNameOf } from "./people";
import { logForReport } from "./state-limit";
import { recordsOn, write } from "./store";
import { t } from "./text";

/** The last fight's report. `shared` is without what was hidden, and `handouts` are the ids of those made of either. */
const endingSchema = v.object({
  fight: v.number(),
  report: reportSchema,
  shared: reportSchema,
  outcome: v.optional(outcomeSchema),
  handouts: v.object({ report: v.optional(v.string()), shared: v.optional(v.string()) }),
});

type Ending = v.InferOutput<typeof endingSchema>;

const lastEnding = (): Ending | undefined => readOr(endingSchema, recordsOn("game"), "ending", undefined);

function playerOf(unit: Unit): string | undefined {
  const named = "player" in unit && typeof unit.player === "string" ? unit.player : undefined;
  const [id = named ?? ""] = controllersOf(getObj("graphic", unit.id));
  return getObj("player", id)?.get("_displayname") ?? named;
}

/** Posts the closing card, and keeps the report until the next fight ends. */
export function announceClosing(ledger: Ledger, outcome?: Outcome): void {
  const { battle, records } = ledger;
  const heading = headingIn(records);
  const found = pageContextOf(heading.page);
  const { page, setup } = found.ok ? found.context : {};
  const log = logForReport(ledger);
  const reportFor = (viewer: Participant, scene: string): Report =>
    reportOf({ battle, viewer, t, sideColors: setup?.sideColors, isNpc: () => true, realNameOf }, log, scene, playerOf);
  // Only a GM knows the names of pages.
  const numbered = t("roll20.report.fight", heading);
  const [report, shared] = [reportFor(GM, String(page?.get("name") ?? numbered)), reportFor(ONLOOKER, numbered)];
  const ending: Ending = { fight: heading.number, report, shared, outcome, handouts: {} };
  write("game", { ending: JSON.stringify(ending) });
  announce(noticeCard(closingCard(t, shared, outcome)));
}

function reportNotes(report: Report, outcome: Outcome | undefined): Content {
  const each = (tag: string, items: readonly Content[]): Content => items.map((item) => element(tag, "", item || " "));
  const { verdict, summary, sections } = layOutReport(t, report, outcome);
  const body = sections.map(({ heading, lines, table }) => {
    const rows = table?.rows.map((cells) => cells.map(({ text }) => element("td", "", text || " "))) ?? [];
    const content = table ? each("tr", [each("th", table.head), ...rows]) : each("li", lines);
    return [element("h2", "", heading), element(table ? "table" : "ul", "", content)];
  });
  return [element("p", "", strong(verdict), " ", summary), body];
}

/** A handout that exists is kept, with the GM's edits. */
function toJournal(ending: Ending, copy: "report" | "shared"): Action {
  const { title } = ending[copy];
  const name = copy === "shared" ? t("report.sharedName", { title }) : title;
  const known = getObj("handout", ending.handouts[copy] ?? "");
  const handout = known ?? createObj("handout", { name });
  if (!handout) return refuse({ code: "noHandout" });
  // Notes that are given to `createObj` are lost.
  if (!known) handout.set({ notes: markupOf(reportNotes(ending[copy], ending.outcome)) });
  write("game", { ending: JSON.stringify({ ...ending, handouts: { ...ending.handouts, [copy]: handout.id } }) });
  const news = t("roll20.report.kept", { name: handout.get("name") });
  if (copy === "shared" && handout.get("inplayerjournals") !== "all") {
    handout.set({ inplayerjournals: "all" });
    announce(slip(news));
  }
  return tell(news);
}

const reportScreen = defineScreen({ name: "report", scope: "world", draft: {}, window: { icon: "book" } }, () => {
  const ending = lastEnding();
  if (!ending) return undefined;
  const keeping = (key: string, copy: "report" | "shared"): Part =>
    button({ key, label: t(`report.${key}`), stamp: ending.fight, onPress: () => toJournal(ending, copy) });
  const buttons = row(keeping("keep", "report"), keeping("share", "shared"));
  return { parts: [words(ending.report.title, "heading"), buttons, words(t("roll20.report.hint"), "note")] };
});

export const reportButton = (context: PageContext): Content =>
  lastEnding() && linkButton(opening(t("report.open")), screenLink(context, reportScreen()));
