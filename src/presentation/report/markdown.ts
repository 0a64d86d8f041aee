import type { Translate } from "../perspective";
import { chartOf, columnsOf, wordOutcome, type Outcome, type Report } from "./report";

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
