import { chartOf, columnsOf, wordOutcome, type Outcome, type Report } from "../../presentation/report/report";
import { inertHtml } from "../core/html";
import { t, templatePath } from "../core/module";

/** For the partial `bz-report`. */
interface ReportContext extends Report {
  readonly chart: { label: string; bars: { percent: number }[] }[];
  readonly columns: ReturnType<typeof columnsOf>;
  readonly verdict: string;
}

export function reportContext(report: Report, outcome: Outcome | undefined): ReportContext {
  const chart = chartOf(t, report).map(({ label, bars }) => ({
    label,
    bars: bars.map((bar) => ({ ...bar, percent: Math.round(bar.share * 80) })),
  }));
  const columns = columnsOf(t, report);
  const players = report.players.map((row) => ({ ...row, figures: columns.map(({ figure }) => row[figure]) }));
  return { ...report, chart, columns, players, verdict: wordOutcome(t, outcome) };
}

/**
 * Writes the report to the journal, for the GM alone unless it is shared. An existing entry with this id is kept, with
 * the GM's edits.
 */
export async function writeReport(
  id: string,
  name: string,
  report: Report,
  outcome: Outcome | undefined,
  isShared: boolean = false,
): Promise<JournalEntry | undefined> {
  const { OBSERVER, NONE } = CONST.DOCUMENT_OWNERSHIP_LEVELS;
  const ownership = { default: isShared ? OBSERVER : NONE };
  const entry = game.journal.get(id);
  if (isShared) await entry?.update({ ownership });
  if (entry) return entry;
  const { renderTemplate } = foundry.applications.handlebars;
  const content = await renderTemplate(templatePath("partials/report"), { ...reportContext(report, outcome) });
  const pages = [{ name, type: "text" as const, text: { content } }];
  return JournalEntry.create({ _id: id, name, pages, ownership }, { keepId: true });
}

/** Replaces the outcome sentence in the journal entry, if that exists. */
export async function reviseOutcome(id: string, from: Outcome | undefined, to: Outcome): Promise<void> {
  const [before, after] = [inertHtml(wordOutcome(t, from)), inertHtml(wordOutcome(t, to))];
  const page = game.journal.get(id)?.pages.find(({ text }) => !!text.content?.includes(before));
  await page?.update({ text: { content: page.text.content?.replace(before, () => after) } });
}
