// What the tabs of a GM and a player do in Chromium. Their canvases are laid out but not painted, which without a
// graphics card would cost more than all else.
import type { CDPSession, Page } from "playwright-core";
import type { Battle } from "../../src/engine/battle";
import { MAX_UNITS } from "../../src/engine/schemas";
import type { Encounter } from "../practice-table/encounters/encounter";
import { battleOf, CELL, play, SCENARIOS, type Scenario } from "./battles";
import { irregularBattle } from "./irregular-battles";
import { atMost, format, waitRow, type Cell, type Row } from "./report";
import { median } from "./timing";
import { loadDriver, MODULE_ID, submitScript, worldOf } from "./world";

interface BrowserTable {
  readonly errors: string[];
  join(name: string, options?: object): Promise<{ page: Page }>;
  untilQuiet(): Promise<void>;
  close(): Promise<void>;
}

interface Tab {
  readonly page: Page;
  readonly session: CDPSession;
}

interface Seats {
  readonly gm: Tab;
  readonly player: Tab;
  /** Waits until no tab has work under way. */
  settle(): Promise<void>;
}

/** Five thousand units take long to load on a busy machine. */
const TIMEOUT = 300_000;

/** On squares, each token starts where its unit is. Else the GM's tab may still be moving them at the first click. */
function withTokensInPlace(world: Encounter, { units }: Battle): Encounter {
  const tokens: unknown = world.scenes?.[0]?.tokens;
  units.forEach(({ at }, index) => {
    if (Array.isArray(tokens) && Array.isArray(at)) Object.assign(tokens[index], { x: at[0] * CELL, y: at[1] * CELL });
  });
  return world;
}

async function atTable<Value>(
  scenario: Scenario,
  battle: Battle,
  canvas: boolean,
  measure: (seats: Seats) => Promise<Value>,
): Promise<Value> {
  const { startBrowserTable } = await loadDriver<{ startBrowserTable(options: object): Promise<BrowserTable> }>(
    "tests/support/browser.mjs",
  );
  const table = await startBrowserTable({
    encounter: withTokensInPlace(worldOf(scenario, battle), battle),
    isUnwatched: true,
    timeout: TIMEOUT,
  });
  async function join(name: string): Promise<Tab> {
    const { page } = await table.join(name, { canvas });
    await page.waitForFunction(`document.querySelector(".bz-end-turn")`, undefined, { polling: 50 });
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    return { page, session };
  }
  try {
    const gm = await join("Gamemaster");
    await table.untilQuiet();
    const player = await join("Alice");
    await table.untilQuiet();
    const value = await measure({ gm, player, settle: table.untilQuiet });
    if (table.errors.length > 0) throw new Error(table.errors.join("\n"));
    return value;
  } finally {
    await table.close();
  }
}

/** The CPU milliseconds of a tab's main thread so far. */
async function cpuOf({ session }: Tab): Promise<number> {
  const { metrics } = await session.send("Performance.getMetrics");
  return 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? NaN);
}

/** The CPU time of both tabs, from the player's click until `watched` reads differently in each of `tabs` and all is done. */
async function timeClick(seats: Seats, button: string, watched: string, tabs: readonly Tab[]): Promise<number> {
  const { gm, player, settle } = seats;
  const cpu = async (): Promise<number> => (await cpuOf(gm)) + (await cpuOf(player));
  const reading = `String(document.querySelector("${watched}")?.textContent.slice(0, 100))`;
  const [shown, start] = [await player.page.evaluate(reading), await cpu()];
  await player.page.evaluate(`document.querySelector("${button}").click()`);
  for (const { page } of tabs) {
    await page.waitForFunction(`${reading} !== ${JSON.stringify(shown)}`, undefined, { polling: 20 });
    await page.evaluate("new Promise(requestAnimationFrame)");
  }
  await settle();
  return (await cpu()) - start;
}

/** The median times of ending a turn, and of opening the list of an action's targets. The first of each warms up. */
async function timeClicks(seats: Seats, rounds: number, action: string): Promise<[number, number]> {
  const [endings, openings]: [number[], number[]] = [[], []];
  const toggleList = (): Promise<number> =>
    timeClick(seats, `[data-focus=action-${action}]`, ".bz-options", [seats.player]);
  for (let round = 0; round <= rounds; round++)
    endings.push(await timeClick(seats, ".bz-end-turn", ".bz-status h2", [seats.gm, seats.player]));
  for (let round = 0; round < rounds; round++) {
    openings.push(await toggleList());
    await toggleList();
  }
  return [median(endings.slice(1)), median(openings)];
}

/** Each way to see the board, under the rule set that costs it most. */
const VIEWS = [
  { view: "canvas and panel", canvas: true, scenario: SCENARIOS[1], action: "ranged" },
  { view: "board window", canvas: false, scenario: SCENARIOS[2], action: "move" },
];

async function clickRows(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { view, canvas, scenario, action } of VIEWS) {
    const times: [number, number][] = [];
    for (const size of [15, 200, MAX_UNITS]) {
      const rounds = size > 200 ? 1 : 3;
      times.push(
        await atTable(scenario, irregularBattle(scenario, size), canvas, (seats) => timeClicks(seats, rounds, action)),
      );
    }
    rows.push(
      waitRow(
        `End turn, until both tabs show it: ${view}`,
        times.map(([ending]) => ending),
        MAX_UNITS,
      ),
      waitRow(
        `Opening an action's choices: ${view}`,
        times.map(([, opening]) => opening),
        MAX_UNITS,
      ),
    );
  }
  return rows;
}

const WARM_UP = 8;
const COMMANDS = 16;
/** In percent: the module may cost a tab as much again as the host's tracker and chat and the browser's layout do. */
const MAX_SHARE = 50;
/** In microseconds. */
const SAMPLING = 500;
const IDLE_FRAMES = 60;
/** Lets tokens stop sliding, and the module's own delays run out. */
const QUIET_TIME = 1000;

const isModules = (url: string): boolean => url.includes(`/modules/${MODULE_ID}/`);

/** Milliseconds spent in the module, in whatever it calls, and in Handlebars, which only its templates use here. */
async function scriptTime({ session }: Tab, work: () => Promise<unknown>): Promise<number> {
  await session.send("Profiler.start");
  await work();
  const { nodes, samples = [], timeDeltas = [] } = (await session.send("Profiler.stop")).profile;
  const isOurs = (url: string): boolean => isModules(url) || url.includes("/handlebars/");
  const ours = new Set(nodes.flatMap(({ id, callFrame }) => (isOurs(callFrame.url) ? id : [])));
  const childrenOf = new Map(nodes.map(({ id, children }) => [id, children]));
  for (const id of ours) for (const child of childrenOf.get(id) ?? []) ours.add(child);
  // In a longer gap between samples, another program had the core.
  const timeOf = (index: number): number => Math.min(timeDeltas[index] ?? 0, 2 * SAMPLING);
  return samples.reduce((sum, id, index) => sum + (ours.has(id) ? timeOf(index) : 0), 0) / 1000;
}

async function callsDuring({ session }: Tab, work: () => Promise<unknown>): Promise<number> {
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

function measureRedraw(scenario: Scenario): Promise<Record<"redraw" | "idle" | "elsewhere", Cell>> {
  const battle = battleOf(scenario, 200);
  return atTable(scenario, battle, true, async ({ gm, player, settle }) => {
    const { page, session } = player;
    await session.send("Profiler.enable");
    await session.send("Profiler.setSamplingInterval", { interval: SAMPLING });
    const commands = play(scenario, battle);
    const command = (): Promise<void> => gm.page.evaluate(submitScript(commands.next().value)).then(settle);
    for (let count = 0; count < WARM_UP; count++) await command();
    const [times, shares]: [number[], number[]] = [[], []];
    while (times.length < COMMANDS) {
      let whole = NaN;
      const time = await scriptTime(player, async () => {
        const start = await cpuOf(player);
        await command();
        whole = (await cpuOf(player)) - start;
      });
      times.push(time);
      shares.push((100 * time) / whole);
    }
    const redraw = atMost(MAX_SHARE, median(shares), "%", `${format(median(times))} ms`);

    await session.send("Profiler.startPreciseCoverage", { callCount: true });
    if ((await callsDuring(player, command)) === 0) throw new Error("Chromium does not count the module's calls.");
    async function idleCalls(): Promise<Cell> {
      await page.waitForTimeout(QUIET_TIME);
      await settle();
      return atMost(0, await callsDuring(player, () => page.evaluate(IDLE_SCRIPT)));
    }
    const idle = await idleCalls();
    await page.evaluate(`game.scenes.getName("Elsewhere").view().then(() => {})`);
    return { redraw, idle, elsewhere: await idleCalls() };
  });
}

export async function redrawRows(): Promise<Row[]> {
  (await loadDriver<{ default(): void }>("tools/setup/browser.mjs")).default();
  const measured: Awaited<ReturnType<typeof measureRedraw>>[] = [];
  for (const scenario of SCENARIOS) measured.push(await measureRedraw(scenario));
  return [
    ...(await clickRows()),
    {
      figure: "The module's share of a redraw, 200 units",
      target: `≤ ${MAX_SHARE}%`,
      cells: measured.map(({ redraw }) => redraw),
    },
    { figure: `Calls in ${IDLE_FRAMES} idle frames`, target: "0", cells: measured.map(({ idle }) => idle) },
    { figure: "The same, on another scene", target: "0", cells: measured.map(({ elsewhere }) => elsewhere) },
  ];
}
