import * as v from "valibot";
import { migratePlayerName } from "../../authority/migrations";
import type { Notice } from "../controls";
import type { Translate } from "../perspective";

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

/** The figures that a report has, each with its heading. */
export const columnsOf = (t: Translate, { players: [row] }: Report): { figure: Figure; label: string }[] =>
  FIGURES.filter((figure) => row?.[figure] !== undefined).map((figure) => ({
    figure,
    label: t(`report.column.${figure}`),
  }));

export const wordOutcome = (t: Translate, outcome: Outcome | undefined): string =>
  t(outcome ? `report.outcome.${outcome}` : "report.outcome.none");

export function closingCard(t: Translate, report: Closing, outcome: Outcome | undefined): Notice {
  const lists = [
    { heading: "", lines: [report.summary] },
    { heading: t("report.objectives"), lines: report.objectives },
    { heading: t("report.casualties"), lines: report.casualties },
  ];
  return { title: wordOutcome(t, outcome), lists: lists.filter(({ lines }) => lines.length > 0) };
}

const MAX_CHARTED = 12;

interface ChartRow {
  readonly label: string;
  /** `share` is the count as a fraction of the chart's largest. */
  readonly bars: readonly {
    readonly side: string;
    readonly color: string;
    readonly count: number;
    readonly share: number;
  }[];
}

/** A long fight is charted at every few rounds, and at its last. */
export function chartOf(t: Translate, { strength }: Report): ChartRow[] {
  const rounds = [...(strength[0]?.counts.keys() ?? [])];
  const stride = Math.ceil(rounds.length / MAX_CHARTED);
  const most = strength.flatMap(({ counts }) => counts).reduce((a, b) => Math.max(a, b), 1);
  return rounds
    .filter((round) => round % stride === 0 || round === rounds.length - 1)
    .map((round) => ({
      label: round === 0 ? t("report.start") : t("status.round", { round }),
      bars: strength.map(({ side, color, counts }) => ({
        side,
        color,
        count: counts[round] ?? 0,
        share: (counts[round] ?? 0) / most,
      })),
    }));
}

// The report uses lists, since Discord does not show tables.

const LONGEST_BAR = 10;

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
  const list = (heading: string, lines: readonly string[]): string[] =>
    lines.length > 0
      ? [`## ${plainMarkdown(heading)}`, lines.map((line) => `- ${plainMarkdown(line)}`).join("\n")]
      : [];
  const players = report.players.map((row) => {
    const figures = columnsOf(t, report).map(({ figure, label }) => `${label}: ${row[figure]}.`);
    return [`${row.name} (${row.units}).`, ...figures].join(" ");
  });
  const chart = chartOf(t, report).map(({ label, bars }) => {
    const drawn = bars.map(
      ({ side, count, share }) => `${side} ${"█".repeat(Math.ceil(share * LONGEST_BAR))} ${count}`,
    );
    return `${label}: ${drawn.join(" · ")}`;
  });
  const blocks = [
    `# ${plainMarkdown(report.title)}`,
    `**${plainMarkdown(wordOutcome(t, outcome))}** ${plainMarkdown(report.summary)}`,
    ...list(t("report.objectives"), report.objectives),
    ...list(t("report.casualties"), report.casualties),
    ...list(t("report.players"), players),
    ...list(t("report.strength"), chart),
    ...report.story.flatMap(({ heading, lines }) => list(heading, lines)),
  ];
  return `${blocks.join("\n\n")}\n`;
}
