export interface Cell {
  readonly text: string;
  readonly missed?: boolean;
}

/** One figure: a cell for each rule set, or one for them all. */
export interface Row {
  readonly figure: string;
  readonly target?: string;
  readonly cells: readonly Cell[];
}

/** In milliseconds, at 60 frames a second. */
export const FRAME_TIME = 1000 / 60;

export const format = (value: number): string => Number(value.toPrecision(3)).toLocaleString("en");

export const plain = (value: number, unit: string): Cell => ({ text: `${format(value)}${unit}` });

export function atMost(limit: number, value: number, unit: string = "", note: string = ""): Cell {
  return { text: `${format(value)}${unit}${note && ` (${note})`}`, missed: !(value <= limit) };
}

export function markdown(columns: readonly string[], rows: readonly Row[]): string {
  const show = ({ text, missed }: Cell): string => (missed ? `**MISSED** ${text}` : text);
  const header = ["Figure", "Target", ...columns];
  const body = rows.map(({ figure, target = "", cells }) => [figure, target, ...cells.map(show)]);
  const widths = header.map((_, column) => Math.max(...[header, ...body].map((line) => line[column]?.length ?? 0)));
  const rule = widths.map((width) => "-".repeat(width));
  return [header, rule, ...body]
    .map((line) => `| ${widths.map((width, column) => (line[column] ?? "").padEnd(width)).join(" | ")} |`)
    .join("\n");
}
