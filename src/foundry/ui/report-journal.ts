import { chartOf, columnsOf, wordOutcome, type Outcome, type Report } from "../../presentation/report/report";
import { inertHtml } from "../core/html";
import { t, templatePath } from "../core/module";

/** For the partial `bz-report`. */
export function reportContext(report: Report, outcome: Outcome | undefined): object {
  const chart = chartOf(t, report).map(({ label, bars }) => ({
    label,
    bars: bars.map((bar) => ({ ...bar, percent: Math.round(bar.share * 80) })),
  }));
  const columns = columnsOf(t, report);
  const players = report.players.map((row) => ({ ...row, figures: columns.map(({ figure }) => row[figure]) }));
  return { ...report, chart, columns, players, verdict: wordOutcome(t, outcome) };
}

/** Unless `more` says otherwise, the entry is the GM's alone, since it may name hidden units. */
export async function writeJournal(
  name: string,
  partial: string,
  data: object,
  more: object = {},
): Promise<JournalEntry | undefined> {
  const content = await foundry.applications.handlebars.renderTemplate(templatePath(`partials/${partial}`), {
    ...data,
  });
  const pages = [{ name, type: "text" as const, text: { content } }];
  const ownership = { default: CONST.DOCUMENT_OWNERSHIP_LEVELS.NONE };
  return JournalEntry.create({ name, pages, ownership, ...more }, { keepId: true });
}

/** Writes the report to the journal. An existing entry with this id is kept, with the GM's edits. */
export async function writeReport(
  id: string,
  name: string,
  report: Report,
  outcome: Outcome | undefined,
  isShared: boolean = false,
): Promise<JournalEntry | undefined> {
  const access = isShared ? { ownership: { default: CONST.DOCUMENT_OWNERSHIP_LEVELS.OBSERVER } } : undefined;
  const entry = game.journal.get(id);
  if (access) await entry?.update(access);
  return entry ?? writeJournal(name, "report", reportContext(report, outcome), { _id: id, ...access });
}

/** Replaces the outcome sentence in the journal entry, if that exists. */
export async function reviseOutcome(id: string, from: Outcome | undefined, to: Outcome): Promise<void> {
  const [before, after] = [inertHtml(wordOutcome(t, from)), inertHtml(wordOutcome(t, to))];
  const page = game.journal.get(id)?.pages.find(({ text }) => !!text.content?.includes(before));
  await page?.update({ text: { content: page.text.content?.replace(before, () => after) } });
}
