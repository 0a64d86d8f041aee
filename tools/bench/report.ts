import { SCENARIOS } from "./battles";

export interface Cell {
  readonly text: string;
  readonly missed?: boolean;
}

/** The tables in the order that they are printed, each with its title and columns. */
const TABLES = {
  waits: ["What a GM waits for", "15 units", "200 units", "Most units"],
  long: ["The longest jobs", "Measured"],
  ruleSets: ["Each rule set", ...SCENARIOS.map(({ title }) => title)],
  size: ["Size", "Measured"],
} as const;

/** One figure, with a cell for each column of its table. */
export interface Row {
  /** The default is `ruleSets`. */
  readonly table?: keyof typeof TABLES;
  readonly figure: string;
  readonly target?: string;
  readonly cells: readonly Cell[];
}

export const format = (value: number): string => Number(value.toPrecision(3)).toLocaleString("en");

export const plain = (value: number, unit: string): Cell => ({ text: `${format(value)}${unit}` });

export function atMost(limit: number, value: number, unit: string = "", note: string = ""): Cell {
  return { text: `${format(value)}${unit}${note && ` (${note})`}`, missed: !(value <= limit) };
}

/** What ten times the input may cost. */
export const MAX_GROWTH = 15;

export const [FEW, USUAL] = [15, 200];

/**
 * A row of CPU milliseconds at 15, 200 and `most` units. It is judged by its growth from 200, scaled to a tenfold step,
 * or from 15 if `most` is too near 200 to show any.
 */
export function waitRow(figure: string, [few = NaN, usual = NaN, largest = NaN]: readonly number[], most: number): Row {
  const [size, time] = most < 10 * USUAL ? [FEW, few] : [USUAL, usual];
  const growth = (largest / time) ** (1 / Math.log10(most / size));
  const text = `${format(largest)} ms at ${format(most)} (${format(growth)}×)`;
  const cells = [plain(few, " ms"), plain(usual, " ms"), { text, missed: !(growth <= MAX_GROWTH) }];
  return { table: "waits", figure, target: `≤ ${MAX_GROWTH}× a tenfold`, cells };
}

function markdown(columns: readonly string[], rows: readonly Row[]): string {
  const show = ({ text, missed }: Cell): string => (missed ? `**MISSED** ${text}` : text);
  const header = ["Figure", "Target", ...columns];
  const body = rows.map(({ figure, target = "", cells }) => [figure, target, ...cells.map(show)]);
  const widths = header.map((_, column) => Math.max(...[header, ...body].map((line) => line[column]?.length ?? 0)));
  const rule = widths.map((width) => "-".repeat(width));
  return [header, rule, ...body]
    .map((line) => `| ${widths.map((width, column) => (line[column] ?? "").padEnd(width)).join(" | ")} |`)
    .join("\n");
}

export function tablesOf(rows: readonly Row[]): string {
  return Object.entries(TABLES)
    .flatMap(([name, [title, ...columns]]) => {
      const own = rows.filter(({ table = "ruleSets" }) => table === name);
      return own.length > 0 ? `## ${title}\n\n${markdown(columns, own)}\n` : [];
    })
    .join("\n");
}
