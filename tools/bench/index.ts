import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { runCommand } from "../release/run-command";
import { SCENARIOS } from "./battles";
import { engineRows } from "./engine";
import { orderRows } from "./orders";
import { redrawRows } from "./redraw";
import { markdown, type Row } from "./report";
import { saveRows } from "./saves";
import { sizeRows } from "./script-size";

const PARTS = { engine: engineRows, saves: saveRows, redraw: redrawRows, orders: orderRows, size: sizeRows };

const HELP = `Usage: npm run bench -- [PART...]

Measures the module against its targets, prints Markdown tables, and fails if a target is missed.
The parts are ${Object.keys(PARTS).join(", ")}. The default is all of them.`;

await runCommand(async () => {
  const { values, positionals } = parseArgs({ options: { help: { type: "boolean" } }, allowPositionals: true });
  if (values.help) return console.log(HELP);
  const unknown = positionals.find((name) => !Object.hasOwn(PARTS, name));
  if (unknown !== undefined) throw new Error(`There is no part "${unknown}". Try --help.`);

  const [speed, orders, size]: [Row[], Row[], Row[]] = [[], [], []];
  for (const [name, measure] of Object.entries(PARTS)) {
    if (positionals.length > 0 && !positionals.includes(name)) continue;
    console.error(`Measuring: ${name}`);
    (({ orders, size })[name] ?? speed).push(...(await measure()));
  }
  console.log(`\nNode ${process.versions.node} on ${cpus().length} cores of ${cpus()[0]?.model}.\n`);
  const titles = SCENARIOS.map(({ title }) => title);
  if (speed.length > 0) console.log(`${markdown(titles, speed)}\n`);
  if (orders.length > 0) console.log(`${markdown(["Ground Grid"], orders)}\n`);
  if (size.length > 0) console.log(`${markdown(["JavaScript, gzipped"], size)}\n`);
  const missed = [...speed, ...orders, ...size].filter(({ cells }) => cells.some((cell) => cell.missed));
  if (missed.length > 0) throw new Error(`Missed: ${missed.map(({ figure }) => figure).join("; ")}.`);
  console.log("Every target is met.");
});
