import { parseArgs } from "node:util";
import { AREAS } from "./crowd.mjs";
import { simulate } from "./simulate.mjs";

const DEFAULTS = { seed: 1, commands: 5000, clients: 30, units: 200, generation: 13, trouble: 1 };
const REPORT_EVERY = 250;
const USAGE = `Usage: npm run simulate -- [${Object.keys(AREAS).join("] [")}] ${Object.entries(DEFAULTS)
  .map(([name, value]) => `[--${name} ${value}]`)
  .join(" ")}`;

function readArguments() {
  const options = Object.fromEntries(Object.keys(DEFAULTS).map((name) => [name, { type: "string" }]));
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const numbers = Object.fromEntries(Object.entries(values).map(([name, value]) => [name, Number(value)]));
  const wrong =
    positionals.find((rules) => !Object.hasOwn(AREAS, rules)) ??
    Object.keys(numbers).find((name) => !(numbers[name] >= 0));
  if (wrong) throw new Error(`Cannot make sense of "${wrong}".`);
  return { ruleSets: positionals.length > 0 ? positionals : Object.keys(AREAS), settings: { ...DEFAULTS, ...numbers } };
}

let wanted;
try {
  wanted = readArguments();
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exit(2);
}

for (const rules of wanted.ruleSets) {
  console.log(rules, wanted.settings);
  const start = process.cpuUsage();
  let reported = 0;
  const onProgress = (acknowledged) => {
    if (acknowledged >= reported + REPORT_EVERY) console.log(`${(reported += REPORT_EVERY)} acknowledged`);
  };
  const { problems, figures } = await simulate({ rules, onProgress, ...wanted.settings });
  const { user, system } = process.cpuUsage(start);
  console.table({ ...figures, "seconds of CPU": Math.round((user + system) / 1e6), problems: problems.length });
  for (const problem of problems.slice(0, 20)) console.error(problem);
  if (problems.length > 0) process.exitCode = 1;
}
