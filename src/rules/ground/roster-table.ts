import { dsvFormat } from "d3-dsv";
import { invalid, type Result } from "../../engine/result";
import { MAX_UNITS } from "../../engine/schemas";

export const MAX_ROSTER_BYTES = 1_000_000;
const DELIMITERS = [",", "\t", ";", "|"];

export interface Row {
  /** As a spreadsheet counts them. */
  readonly row: number;
  readonly cells: readonly string[];
}

/** What is left of a word when case, accents, spaces and punctuation are ignored. */
export const fold = (text: string): string =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_]/gu, "");

const tidy = (cell: string): string =>
  cell
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/^"([^"]*)"$/, "$1")
    .normalize();

function bytesInUtf8(letter: string): number {
  if (letter.length === 2) return 4;
  if (letter >= "\u0800") return 3;
  return letter >= "\x80" ? 2 : 1;
}

function isTooLarge(text: string): boolean {
  if (text.length > MAX_ROSTER_BYTES) return true;
  let bytes = 0;
  for (const letter of text) bytes += bytesInUtf8(letter);
  return bytes > MAX_ROSTER_BYTES;
}

const isHeader = (cells: readonly string[]): boolean =>
  cells.length > 1 && ["name", "type"].every((column) => cells.some((cell) => fold(cell) === column));

/** Finds the header under any titles. The delimiter is the one that reveals it, which a title cannot mislead. */
export function readTable(text: string): Result<{ header: Row; rows: Row[] }> {
  if (isTooLarge(text)) return invalid("rosterTooLarge");
  const lines = text.replace(/\r\n?/g, "\n");
  for (const delimiter of DELIMITERS.filter((each) => lines.includes(each))) {
    // A quote opens a cell only as its first letter, and people type a space after each comma.
    const quoted = new RegExp(`(^|[${delimiter}\n]) *("[^"]*(?:""[^"]*)*") *(?=[${delimiter}\n]|$)`, "g");
    const data = dsvFormat(delimiter).parseRows(lines.replace(quoted, "$1$2"));
    const start = data.findIndex(isHeader);
    if (start < 0) continue;
    // The parser forgives a quote that never closes, and would swallow the rows after it.
    const broken = lines
      .replace(quoted, "$1")
      .split("\n")
      .findIndex((line, row) => row >= start && (delimiter + line).includes(`${delimiter}"`));
    if (broken >= 0) return invalid("rosterQuotes", { row: broken + 1 });

    const filled: Row[] = [];
    for (const [index, cells] of data.entries()) {
      if (index >= start && cells.some(tidy)) filled.push({ row: index + 1, cells: cells.map(tidy) });
      if (filled.length > MAX_UNITS + 1) return invalid("rosterTooLong", { limit: MAX_UNITS });
    }
    const [header, ...rest] = filled;
    const rows = rest.filter(({ cells }) => !isHeader(cells));
    return header && rows.length > 0 ? { ok: true, header, rows } : invalid("rosterEmpty");
  }
  return invalid("rosterNoHeader");
}
