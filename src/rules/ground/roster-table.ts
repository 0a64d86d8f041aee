import { dsvFormat } from "d3-dsv";
import { invalid, type Result } from "../../engine/result";
import { MAX_UNITS } from "../../engine/schemas";
import { bytesIn } from "../../engine/text";
import { fold, isBlank, isUnticked, type Row, type Table } from "./roster-cells";
import { FIELD_HEADINGS, knownMasteryOf, readHeading, suggests } from "./roster-columns";

export const MAX_ROSTER_BYTES = 1_000_000;
const DELIMITERS = [",", "\t", ";", "|"];
const MAX_TITLE_ROWS = 30;
const MAX_HEADINGS_WEIGHED = 100;
const MARKDOWN_RULE = /^(?=.*\|)(?=.*-)[-|:> \t]+$/;

/** The text as one delimiter splits it. */
interface Grid {
  readonly lines: readonly string[][];
  /** The indexes of the lines with a quote that never closes. */
  readonly unclosed: ReadonlySet<number>;
}

const tidy = (cell: string): string =>
  cell &&
  cell
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/^"([^"]*)"$/, "$1")
    .normalize();

const isTooLarge = (text: string): boolean => text.length > MAX_ROSTER_BYTES || bytesIn(text) > MAX_ROSTER_BYTES;

/** Quotes a cell as it was typed: `"Ace" Varn`, or `"Dax "Ace" Varn"` with its inner quotes not doubled. */
function requote(typed: string): string {
  const text = /^"([^"]* "[^]*)" *$/.exec(typed)?.[1] ?? typed;
  return `"${text.replace(/"/g, '""')}"`;
}

/** The parser would take the first quote of `"Ace" Varn` to open the cell, and one that never closes swallows rows. */
function delimitedGrid(text: string, delimiter: string): Grid {
  const edge = `${delimiter}\n`;
  // People type a space after each comma.
  const quotedCell = new RegExp(`(^|[${edge}])(?: *("[^"]*(?:""[^"]*)*") *(?=[${edge}]|$)|("[^${edge}]*))`, "g");
  const rewrite = (cellFor: (quoted: string | undefined, typed: string) => string): string =>
    text.replace(
      quotedCell,
      (_all, before: string, quoted?: string, typed: string = "") => before + cellFor(quoted, typed),
    );
  const lines = dsvFormat(delimiter).parseRows(rewrite((quoted, typed) => quoted ?? requote(typed)));
  const onlyOpenQuotes = rewrite((_quoted, typed) => (typed.split('"').length % 2 === 0 ? '"' : "")).split("\n");
  const unclosed = onlyOpenQuotes.flatMap((line, index) =>
    (delimiter + line).includes(`${delimiter}"`) ? [index] : [],
  );
  return { lines, unclosed: new Set(unclosed) };
}

/** Lines without a bar are skipped: they are chat around the table, or its code fence. */
function markdownGrid(lines: readonly string[]): Grid {
  const cellsOf = (line: string): string[] =>
    (line.replace(/^[> \t]*\|?/, "|").match(/\|(\\.|[^|])*/g) ?? []).map((cell) =>
      cell
        .slice(1)
        .trim()
        .replace(/^(\*{1,3}|_{1,2}|`)(.+)\1$/, "$2")
        .replace(/<br ?\/?>/gi, "; ")
        .replace(/\\([\\|*_`[\]])/g, "$1"),
    );
  return {
    lines: lines.map((line) => (line.includes("|") && !MARKDOWN_RULE.test(line) ? cellsOf(line) : [])),
    unclosed: new Set(),
  };
}

function gridOf(text: string, delimiter: string): Grid {
  const lines = delimiter === "|" ? text.split("\n") : [];
  // A Markdown separator line has "--" in it, or comes right after the first line. Lone dashes elsewhere are empty
  // cells.
  const first = lines.findIndex((line) => line.includes("|"));
  const isMarkdown = lines.some(
    (line, index) => MARKDOWN_RULE.test(line) && (line.includes("--") || index === first + 1),
  );
  return isMarkdown ? markdownGrid(lines) : delimitedGrid(text, delimiter);
}

const isPlainHeader = (cells: readonly string[]): boolean =>
  ["name", "type"].every((column) => cells.some((cell) => cell.length >= column.length && fold(cell) === column));

/** How much a line looks like a header: by the things that it names, and then by its width. */
function weightOf(cells: readonly string[]): number {
  const headings = cells.map(tidy).filter(Boolean).slice(0, MAX_HEADINGS_WEIGHED).map(readHeading);
  const known = headings.filter(
    (heading) => FIELD_HEADINGS.some((rule) => suggests(heading, rule)) || knownMasteryOf(heading),
  );
  return headings.length > 1 ? known.length * MAX_HEADINGS_WEIGHED + headings.length : 0;
}

/** Finds the header line below any title lines, and picks the delimiter by that line alone. */
function findHeader(text: string): { grid: Grid; start: number } | undefined {
  const grids: Grid[] = [];
  for (const delimiter of DELIMITERS.filter((each) => text.includes(each))) {
    const grid = gridOf(text, delimiter);
    const start = grid.lines.findIndex(isPlainHeader);
    if (start >= 0) return { grid, start };
    grids.push(grid);
  }
  const candidates = grids.flatMap((grid) =>
    grid.lines.slice(0, MAX_TITLE_ROWS).map((cells, start) => ({ grid, start, weight: weightOf(cells) })),
  );
  return candidates.filter(({ weight }) => weight > 0).sort((a, b) => b.weight - a.weight)[0];
}

/** A column of tick boxes runs on below the last answer, and text from chat may end in a code fence. */
export const saysNothing = (cell: string): boolean => isBlank(cell) || isUnticked(cell) || cell === "```";

export function readTable(text: string): Result<Table> {
  if (isTooLarge(text)) return invalid("rosterTooLarge");
  const found = findHeader(text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n"));
  if (!found) return invalid("rosterNoHeader");
  const { grid, start } = found;
  // Unnamed columns before the table are row numbers.
  const margin = grid.lines[start]?.findIndex(tidy) ?? 0;
  const rowAt = (index: number): Row => ({
    row: index + 1,
    cells: grid.lines[index]?.slice(margin).map(tidy) ?? [],
    hasOpenQuote: grid.unclosed.has(index),
  });
  const header = rowAt(start);
  const isHeader = (cells: readonly string[]): boolean =>
    isPlainHeader(cells) || header.cells.every((heading, index) => heading === cells[index]);

  const rows: Row[] = [];
  for (let index = start + 1; index < grid.lines.length; index++) {
    const row = rowAt(index);
    if (row.cells.every(saysNothing) || isHeader(row.cells)) continue;
    if (rows.push(row) > MAX_UNITS) return invalid("rosterTooLong", { limit: MAX_UNITS });
  }
  return { ok: true, header, rows };
}
