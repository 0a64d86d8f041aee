// What the tabs of a GM and a player do in Chromium.
import type { Battle } from "../../src/engine/battle";
import { MAX_UNITS } from "../../src/engine/schemas";
import type { Encounter } from "../practice-table/encounters/encounter";
import { battleOf, CELL, play, SCENARIOS, type Scenario } from "./battles";
import { irregularBattle } from "./irregular-battles";
import { atMost, format, waitRow, type Cell, type Row } from "./report";
import { atTable, type TimedTab } from "./tab";
import { median } from "./timing";
import { loadDriver, submitScript, worldOf } from "./world";

interface Seats {
  readonly gm: TimedTab;
  readonly player: TimedTab;
}

/** On squares, each token starts where its unit is. Else the GM's tab may still be moving them at the first click. */
function withTokensInPlace(world: Encounter, { units }: Battle): Encounter {
  const tokens: unknown = world.scenes?.[0]?.tokens;
  units.forEach(({ at }, index) => {
    if (Array.isArray(tokens) && Array.isArray(at)) Object.assign(tokens[index], { x: at[0] * CELL, y: at[1] * CELL });
  });
  return world;
}

function inTwoTabs<Value>(
  scenario: Scenario,
  battle: Battle,
  canvas: boolean,
  measure: (seats: Seats) => Promise<Value>,
): Promise<Value> {
  return atTable(withTokensInPlace(worldOf(scenario, battle), battle), async (join) => {
    async function seat(name: string): Promise<TimedTab> {
      const tab = await join(name, canvas);
      await tab.shows(".bz-end-turn");
      await tab.settle();
      return tab;
    }
    return measure({ gm: await seat("Gamemaster"), player: await seat("Alice") });
  });
}

/** The CPU time of both tabs, from the player's click until `watched` reads differently in each of `tabs` and all is done. */
async function timeClick(seats: Seats, button: string, watched: string, tabs: readonly TimedTab[]): Promise<number> {
  const { gm, player } = seats;
  const cpu = async (): Promise<number> => (await gm.cpu()) + (await player.cpu());
  const reading = `String(document.querySelector("${watched}")?.textContent.slice(0, 100))`;
  const [shown, start] = [await player.page.evaluate(reading), await cpu()];
  await player.page.evaluate(`document.querySelector("${button}").click()`);
  for (const { page } of tabs) {
    await page.waitForFunction(`${reading} !== ${JSON.stringify(shown)}`, undefined, { polling: 20 });
    await page.evaluate("new Promise(requestAnimationFrame)");
  }
  await gm.settle();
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
        await inTwoTabs(scenario, irregularBattle(scenario, size), canvas, (seats) =>
          timeClicks(seats, rounds, action),
        ),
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
const IDLE_FRAMES = 60;
/** Lets tokens stop sliding, and the module's own delays run out. */
const QUIET_TIME = 1000;

/** The canvas's ticker runs meanwhile, as Foundry's always does. */
const IDLE_SCRIPT = `(async () => {
  canvas.app.ticker.start();
  for (let frame = 0; frame < ${IDLE_FRAMES}; frame++) await new Promise(requestAnimationFrame);
})()`;

function measureRedraw(scenario: Scenario): Promise<Record<"redraw" | "idle" | "elsewhere", Cell>> {
  const battle = battleOf(scenario, 200);
  return inTwoTabs(scenario, battle, true, async ({ gm, player }) => {
    const { page, session, settle } = player;
    const commands = play(scenario, battle);
    const command = (): Promise<void> => gm.page.evaluate(submitScript(commands.next().value)).then(settle);
    for (let count = 0; count < WARM_UP; count++) await command();
    const [times, shares]: [number[], number[]] = [[], []];
    while (times.length < COMMANDS) {
      const { spent, ours } = await player.profile(command);
      const time = ours.reduce((sum, sample) => sum + sample.time, 0);
      times.push(time);
      shares.push((100 * time) / spent);
    }
    const redraw = atMost(MAX_SHARE, median(shares), "%", `${format(median(times))} ms`);

    await session.send("Profiler.startPreciseCoverage", { callCount: true });
    if ((await player.callsDuring(command)) === 0) throw new Error("Chromium does not count the module's calls.");
    async function idleCalls(): Promise<Cell> {
      await page.waitForTimeout(QUIET_TIME);
      await settle();
      return atMost(0, await player.callsDuring(() => page.evaluate(IDLE_SCRIPT)));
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
