import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { runCommand } from "../release/run-command";
import { engineRows } from "./engine";
import { featureRows } from "./features";
import { oddsRows } from "./odds";
import { orderRows } from "./orders";
import { redrawRows } from "./redraw";
import { tablesOf, type Row } from "./report";
import { roll20Rows } from "./roll20";
import { sizeRows } from "./script-size";
import { tableSaveRows } from "./table-saves";

const PARTS = {
  redraw: redrawRows,
  orders: orderRows,
  odds: oddsRows,
  features: featureRows,
  roll20: roll20Rows,
  engine: engineRows,
  saves: tableSaveRows,
  size: sizeRows,
};

const HELP = `Usage: npm run bench -- [PART...]

Measures the module against its targets, prints Markdown tables, and fails if a target is missed.
The parts are ${Object.keys(PARTS).join(", ")}. The default is all of them.`;

await runCommand(async () => {
  const { values, positionals } = parseArgs({ options: { help: { type: "boolean" } }, allowPositionals: true });
  if (values.help) return console.log(HELP);
  const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown !== undefined) throw new Error(`There is no part "${unknown}". Try --help.`);

  const rows: Row[] = [];
  for (const [name, measure] of Object.entries(PARTS)) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    console.error(`Measuring: ${name}`);
    rows.push(...(await measure()));
  }
  console.log(`\n${tablesOf(rows)}`);
  console.log(`Times are CPU time, in Node ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model}.`);
  const missed = rows.filter(({ cells }) => cells.some((cell) => cell.missed));
  if (missed.length > 0) throw new Error(`Missed: ${missed.map(({ figure }) => figure).join("; ")}.`);
  console.log("Every target is met.");
});
