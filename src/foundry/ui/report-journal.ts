import { chartOf, wordOutcome, type Outcome, type Report } from "../../presentation/report/report";
import { t, templatePath } from "../core/module";

/** For the partial `bz-report`. */
export function reportContext(report: Report, outcome: Outcome | undefined): object {
  const chart = chartOf(t, report).map(({ label, bars }) => ({
    label,
    bars: bars.map((bar) => ({ ...bar, percent: Math.round(bar.share * 80) })),
  }));
  return {
    ...report,
    chart,
    verdict: wordOutcome(t, outcome),
    hasHits: report.players.some(({ hits }) => hits !== undefined),
  };
}

/** An entry that is not shared may name hidden units, and so is the GM's alone. */
export async function writeJournal(
  name: string,
  partial: string,
  data: object,
  isShared: boolean = false,
): Promise<JournalEntry | undefined> {
  const content = await foundry.applications.handlebars.renderTemplate(templatePath(`partials/${partial}`), {
    ...data,
  });
  const { OBSERVER, NONE } = CONST.DOCUMENT_OWNERSHIP_LEVELS;
  const pages = [{ name, type: "text" as const, text: { content } }];
  return JournalEntry.create({ name, pages, ownership: { default: isShared ? OBSERVER : NONE } });
}
