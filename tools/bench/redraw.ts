import { setTimeout as pause } from "node:timers/promises";
import type { CDPSession, Page } from "playwright-core";
import { battleOf, play, SCENARIOS, type Scenario } from "./battles";
import { SIZE } from "./engine";
import { atMost, format, FRAME_TIME, plain, type Cell, type Row } from "./report";
import { median } from "./timing";
import { loadDriver, MODULE_ID, submitScript, worldOf } from "./world";

interface BrowserTable {
  readonly errors: string[];
  join(name: string, options?: object): Promise<{ page: Page }>;
  close(): Promise<void>;
}

const WARM_UP = 8;
const COMMANDS = 41;
/** Lets tokens stop sliding, and the module's own delays run out. */
const QUIET_TIME = 1000;
const IDLE_FRAMES = 60;

const isModules = (url: string): boolean => url.includes(`/modules/${MODULE_ID}/`);

/** Milliseconds spent in the module, in whatever it calls, and in Handlebars, which only its templates use here. */
async function scriptTime(session: CDPSession, work: () => Promise<unknown>): Promise<number> {
  await session.send("Profiler.start");
  await work();
  const { nodes, samples = [], timeDeltas = [] } = (await session.send("Profiler.stop")).profile;
  const ours = new Set(nodes.filter(({ callFrame: { url } }) => isModules(url) || url.includes("/handlebars/")));
  const byId = new Map(nodes.map((node) => [node.id, node]));
  for (const { children = [] } of ours)
    for (const child of children.flatMap((id) => byId.get(id) ?? [])) ours.add(child);
  const ids = new Set([...ours].map(({ id }) => id));
  return samples.reduce((sum, id, index) => sum + (ids.has(id) ? (timeDeltas[index] ?? 0) : 0), 0) / 1000;
}

async function callsDuring(session: CDPSession, work: () => Promise<unknown>): Promise<number> {
  await session.send("Profiler.takePreciseCoverage");
  await work();
  const { result } = await session.send("Profiler.takePreciseCoverage");
  const functions = result.flatMap((script) => (isModules(script.url) ? script.functions : []));
  return functions.reduce((sum, { ranges }) => sum + (ranges[0]?.count ?? 0), 0);
}

/** The canvas's ticker runs meanwhile, as Foundry's always does. */
const IDLE_SCRIPT = `(async () => {
  canvas.app.ticker.start();
  for (let frame = 0; frame < ${IDLE_FRAMES}; frame++) await new Promise(requestAnimationFrame);
})()`;

async function measure(scenario: Scenario): Promise<Record<"redraw" | "slowest" | "idle" | "elsewhere", Cell>> {
  const { startBrowserTable } = await loadDriver<{ startBrowserTable(options: object): Promise<BrowserTable> }>(
    "tests/support/browser.mjs",
  );
  const battle = battleOf(scenario, SIZE);
  const table = await startBrowserTable({ encounter: worldOf(scenario, battle) });
  try {
    const gm = (await table.join("Gamemaster", { canvas: false })).page;
    const { page } = await table.join("Alice");
    const session = await page.context().newCDPSession(page);
    await session.send("Profiler.enable");
    await page.locator("#battle-zones-panel .bz-actions").waitFor();

    const commands = play(scenario, battle);
    const settle = async (): Promise<void> => {
      await pause(QUIET_TIME);
      await page.evaluate("new Promise(requestIdleCallback).then(() => {})");
    };
    const command = (): Promise<void> => gm.evaluate(submitScript(commands.next().value)).then(settle);
    const times: number[] = [];
    while (times.length < WARM_UP + COMMANDS) times.push(await scriptTime(session, command));
    times.splice(0, WARM_UP);

    await session.send("Profiler.startPreciseCoverage", { callCount: true });
    if ((await callsDuring(session, command)) === 0) throw new Error("Chromium does not count the module's calls.");
    await settle();
    const idle = await callsDuring(session, () => page.evaluate(IDLE_SCRIPT));
    await page.evaluate(`game.scenes.getName("Elsewhere").view().then(() => {})`).then(settle);
    const elsewhere = await callsDuring(session, () => page.evaluate(IDLE_SCRIPT));
    if (table.errors.length > 0) throw new Error(table.errors.join("\n"));
    return {
      redraw: atMost(FRAME_TIME, median(times), " ms"),
      slowest: plain(Math.max(...times), " ms"),
      idle: atMost(0, idle),
      elsewhere: atMost(0, elsewhere),
    };
  } finally {
    await table.close();
  }
}

export async function redrawRows(): Promise<Row[]> {
  (await loadDriver<{ default(): void }>("tools/setup/browser.mjs")).default();
  const measured: Awaited<ReturnType<typeof measure>>[] = [];
  for (const scenario of SCENARIOS) measured.push(await measure(scenario));
  return [
    {
      figure: "Script time to redraw in Chromium, median",
      target: `≤ ${format(FRAME_TIME)} ms`,
      cells: measured.map(({ redraw }) => redraw),
    },
    { figure: `The same, worst of ${COMMANDS} commands`, cells: measured.map(({ slowest }) => slowest) },
    { figure: `Calls in ${IDLE_FRAMES} idle frames`, target: "0", cells: measured.map(({ idle }) => idle) },
    { figure: "The same, on another scene", target: "0", cells: measured.map(({ elsewhere }) => elsewhere) },
  ];
}
