import * as v from "valibot";
import { migratePlayerName } from "../../authority/migrations";
import type { Translate } from "../perspective";
import type { Notice } from "../presenter";

// A report is stored as text, since its battle is deleted before it is read.

const texts = v.array(v.string());

export const OUTCOMES = ["success", "failure"] as const;
export const outcomeSchema = v.picklist(OUTCOMES);
export type Outcome = (typeof OUTCOMES)[number];

const FIGURES = ["attacks", "hits", "dealt", "taken", "felled", "falls"] as const;
export type Figure = (typeof FIGURES)[number];

export const reportSchema = v.object({
  title: v.string(),
  summary: v.string(),
  objectives: texts,
  casualties: texts,
  /** A figure is absent where the log cannot give it: hits, for one, are known only where the module rolls. */
  players: v.array(
    v.pipe(
      v.object({ name: v.string(), units: v.string(), ...v.entriesFromList(FIGURES, v.optional(v.number())) }),
      v.transform((row) => ({ ...row, name: migratePlayerName(row.name, row.units) })),
    ),
  ),
  /** The units standing at the start, and at the end of each round. */
  strength: v.array(
    v.object({ side: v.string(), color: v.pipe(v.string(), v.hexColor()), counts: v.array(v.number()) }),
  ),
  story: v.array(v.object({ heading: v.string(), lines: texts })),
});

export type Report = v.InferOutput<typeof reportSchema>;
export type Closing = Pick<Report, "summary" | "objectives" | "casualties">;

export const wordOutcome = (t: Translate, outcome: Outcome | undefined): string =>
  t(outcome ? `report.outcome.${outcome}` : "report.outcome.none");

/** A table's cell. In the chart it has a bar, as wide as `percent` of the cell. */
interface Cell {
  readonly text: string;
  readonly bar?: { readonly color: string; readonly percent: number };
}

/** A list. One with a `table` has the same facts in both, since Discord does not show tables. */
interface ReportSection {
  readonly heading: string;
  readonly lines: readonly string[];
  readonly table?: { readonly head: readonly string[]; readonly rows: readonly Cell[][]; readonly isChart?: boolean };
}

const closingLists = (t: Translate, { objectives, casualties }: Closing): ReportSection[] => [
  { heading: t("report.objectives"), lines: objectives },
  { heading: t("report.casualties"), lines: casualties },
];

export function closingCard(t: Translate, report: Closing, outcome: Outcome | undefined): Notice {
  const lists = [{ heading: "", lines: [report.summary] }, ...closingLists(t, report)];
  return { title: wordOutcome(t, outcome), lists: lists.filter(({ lines }) => lines.length > 0) };
}

function playersSection(t: Translate, { players }: Report): ReportSection {
  const figures = FIGURES.filter((figure) => players[0]?.[figure] !== undefined);
  const columns = ["name", "units", ...figures] as const;
  const lines = players.map((row) => {
    const counts = figures.map((figure) => `${t(`report.column.${figure}`)}: ${row[figure]}.`);
    return [`${row.name} (${row.units}).`, ...counts].join(" ");
  });
  const rows = players.map((row) => columns.map((column) => ({ text: String(row[column]) })));
  const head = columns.map((column) => t(`report.column.${column}`));
  return { heading: t("report.players"), lines, table: { head, rows } };
}

const MAX_CHARTED = 12;
/** The longest bar, in characters and as a percentage of its cell. */
const LONGEST_BAR = { blocks: 10, percent: 80 };

/** A long fight is charted at every few rounds, and at its last. */
function strengthSection(t: Translate, { strength }: Report): ReportSection {
  const all = [...(strength[0]?.counts.keys() ?? [])];
  const rounds = all.filter((round) => round % Math.ceil(all.length / MAX_CHARTED) === 0 || round === all.length - 1);
  const most = strength.flatMap(({ counts }) => counts).reduce((a, b) => Math.max(a, b), 1);
  const chart = rounds.map((round) => {
    const label = round === 0 ? t("report.start") : t("status.round", { round });
    const bars = strength.map(({ side, color, counts: { [round]: count = 0 } }) => ({
      drawn: `${side} ${"█".repeat(Math.ceil((count / most) * LONGEST_BAR.blocks))} ${count}`,
      text: String(count),
      bar: { color, percent: Math.round((count / most) * LONGEST_BAR.percent) },
    }));
    return { line: `${label}: ${bars.map(({ drawn }) => drawn).join(" · ")}`, row: [{ text: label }, ...bars] };
  });
  const table = { head: ["", ...strength.map(({ side }) => side)], rows: chart.map(({ row }) => row), isChart: true };
  return { heading: t("report.strength"), lines: chart.map(({ line }) => line), table };
}

/** What a journal entry, a handout and the Markdown all show. */
export interface ReportLayout {
  readonly verdict: string;
  readonly summary: string;
  readonly sections: readonly ReportSection[];
}

export function layOutReport(t: Translate, report: Report, outcome: Outcome | undefined): ReportLayout {
  const all = [...closingLists(t, report), playersSection(t, report), strengthSection(t, report), ...report.story];
  const sections = all.filter(({ lines }) => lines.length > 0);
  return { verdict: wordOutcome(t, outcome), summary: report.summary, sections };
}

/**
 * Escapes text so that no forum reads it as formatting, a link or an emoji. A backslash does not stop a Discord
 * mention.
 */
export function plainMarkdown(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/[\\`*_~|#<>[\]&$^]|:(?! )|^[-+=]|(?<=^\d+)[.)]|\.(?=\p{L})/gu, "\\$&")
    .replace(/@/g, "@\u200b");
}

export function reportMarkdown(t: Translate, report: Report, outcome: Outcome | undefined): string {
  const { verdict, summary, sections } = layOutReport(t, report, outcome);
  const blocks = [`# ${plainMarkdown(report.title)}`, `**${plainMarkdown(verdict)}** ${plainMarkdown(summary)}`];
  for (const { heading, lines } of sections)
    blocks.push(`## ${plainMarkdown(heading)}`, lines.map((line) => `- ${plainMarkdown(line)}`).join("\n"));
  return `${blocks.join("\n\n")}\n`;
}
