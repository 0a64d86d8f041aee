import { parseArgs } from "node:util";
import { unplayed } from "./coverage.mjs";
import { AREAS } from "./crowd.mjs";
import { planFight } from "./plans.mjs";
import { simulate } from "./simulate.mjs";

const DEFAULTS = { seed: 1, commands: 10_000, trouble: 1 };
/** `fight` plays only that fight of the night. The others replace what is planned for each fight. */
const OPTIONAL = ["fight", "clients", "units", "generation"];
/** A night of at least this many commands must have played every feature. */
const LONG_NIGHT = 5000;
const USAGE = `Usage: npm run simulate -- ${[
  ...Object.keys(AREAS),
  ...Object.entries(DEFAULTS).map(([name, value]) => `--${name} ${value}`),
  ...OPTIONAL.map((name) => `--${name} N`),
]
  .map((word) => `[${word}]`)
  .join(" ")}`;

function readArguments() {
  const options = Object.fromEntries([...Object.keys(DEFAULTS), ...OPTIONAL].map((name) => [name, { type: "string" }]));
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const numbers = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)]));
  const wrong =
    positionals.find((rules) => !Object.hasOwn(AREAS, rules)) ??
    Object.keys(numbers).find((name) => !(numbers[name] >= 0));
  if (wrong) throw new Error(`Cannot make sense of "${wrong}".`);
  return { ruleSets: positionals.length > 0 ? positionals : Object.keys(AREAS), settings: { ...DEFAULTS, ...numbers } };
}

async function playFight(plan) {
  const start = process.cpuUsage();
  const { problems, figures } = await simulate(plan).catch((error) => ({ problems: [error.stack], figures: {} }));
  const { user, system } = process.cpuUsage(start);
  const size = plan.units >= 200 && plan.clients >= 30 && { "fights of 200 units and 30 tabs": 1 };
  const totals = { fights: 1, ...size, "seconds of CPU": (user + system) / 1e6, problems: problems.length };
  return { problems, figures: { ...figures, ...totals } };
}

/** Resolves to the night's figures. */
async function playNight(rules, { seed, commands, fight, ...replaced }) {
  const totals = {};
  let played = 0;
  for (let number = fight ?? 1; fight === undefined ? played < commands : number === fight; number++) {
    const plan = { ...planFight(rules, seed, number), ...replaced };
    const { problems, figures } = await playFight(plan);
    played += figures.ok ?? plan.commands;
    for (const [name, count] of Object.entries(figures)) totals[name] = (totals[name] ?? 0) + count;
    const cost = `${figures["seconds of CPU"].toFixed(1)} s`;
    console.log(`${rules} ${number}: ${plan.turnOrder}, ${plan.units} units, ${cost}, ${plan.features.join(" ")}`);
    if (problems.length === 0) continue;
    const options = Object.entries({ seed, fight: number, ...replaced }).map(([name, value]) => `--${name} ${value}`);
    console.error([...problems.slice(0, 10), `Alone: npm run simulate -- ${rules} ${options.join(" ")}`].join("\n"));
  }
  const missing = played >= LONG_NIGHT ? unplayed(rules, totals) : [];
  for (const name of missing) console.error(`The night of ${rules} had no ${name}.`);
  return { ...totals, problems: totals.problems + missing.length };
}

let wanted;
try {
  wanted = readArguments();
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exit(2);
}

const table = {};
for (const rules of wanted.ruleSets) {
  const figures = await playNight(rules, wanted.settings);
  for (const [name, count] of Object.entries(figures)) (table[name] ??= {})[rules] = Math.round(count);
  if (figures.problems > 0) process.exitCode = 1;
}
console.table(Object.fromEntries(Object.entries(table).sort(([a], [b]) => a.localeCompare(b))));
