import type { CDPSession, Page } from "playwright-core";
import type { Encounter } from "../practice-table/encounters/encounter";
import { loadDriver, MODULE_ID } from "./world";

interface BrowserTable {
  readonly errors: string[];
  join(name: string, options: object): Promise<{ page: Page }>;
  untilQuiet(): Promise<void>;
  close(): Promise<void>;
}

/** In microseconds. */
const SAMPLING_INTERVAL = 500;
/** Five thousand units take long to load on a busy machine. */
const TIMEOUT = 300_000;

/** Laying out the practice table's tracker would take longer than all that is measured. */
const HIDE_SIDEBAR = `document.head.insertAdjacentHTML("beforeend", "<style>#sidebar { display: none }</style>")`;

const isModules = (url: string): boolean => url.includes(`/modules/${MODULE_ID}/`);

/** A node of the profiler's call tree, and the milliseconds since the sample before. */
type Sample = { readonly node: number; readonly time: number };

/** A user's tab in Chromium. */
export class TimedTab {
  constructor(
    readonly page: Page,
    readonly session: CDPSession,
    /** Waits until no tab of the table has work under way. */
    readonly settle: () => Promise<void>,
  ) {}

  async until(condition: string): Promise<void> {
    await this.page.waitForFunction(`!!(${condition})`, undefined, { polling: 50 });
  }

  shows(selector: string): Promise<void> {
    return this.until(`document.querySelector(${JSON.stringify(selector)})`);
  }

  /** Playwright's own click would search and lay out a page of thousands of rows several times. */
  async press(selector: string): Promise<void> {
    await this.shows(selector);
    await this.page.evaluate(`document.querySelector(${JSON.stringify(selector)}).click()`);
  }

  async pickFile(selector: string, name: string, text: string): Promise<void> {
    await this.shows(selector);
    const file = { name, mimeType: "text/plain", buffer: Buffer.from(text) };
    await this.page.setInputFiles(selector, file);
  }

  /** The CPU milliseconds of the tab's main thread so far: in its tasks, or in all. */
  async cpu(metric: "TaskDuration" | "ThreadTime" = "TaskDuration"): Promise<number> {
    const { metrics } = await this.session.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === metric)?.value ?? NaN);
  }

  /** Profiles the tab until it is at rest again. `spent` is by that `metric`, and `samples` leaves out the idle ones. */
  async profile(
    work: () => Promise<unknown>,
    metric?: "ThreadTime",
  ): Promise<{ spent: number; samples: Sample[]; ours: Sample[] }> {
    await this.settle();
    await this.session.send("Profiler.start");
    const start = await this.cpu(metric);
    await work();
    await this.settle();
    const spent = (await this.cpu(metric)) - start;
    const { nodes, samples = [], timeDeltas = [] } = (await this.session.send("Profiler.stop")).profile;
    const byId = new Map(nodes.map((node) => [node.id, node]));
    // The module's are also those of whatever it calls, and of Handlebars, which only its templates use here.
    const isOurs = (url: string): boolean => isModules(url) || url.includes("/handlebars/");
    const ours = new Set(nodes.filter(({ callFrame }) => isOurs(callFrame.url)).map(({ id }) => id));
    for (const id of ours) for (const child of byId.get(id)?.children ?? []) ours.add(child);
    // In a longer gap between samples, another program had the core.
    const busy = samples
      .map((node, index) => ({ node, time: Math.min(timeDeltas[index] ?? 0, 2 * SAMPLING_INTERVAL) / 1000 }))
      .filter(({ node }) => byId.get(node)?.callFrame.functionName !== "(idle)");
    return { spent, samples: busy, ours: busy.filter(({ node }) => ours.has(node)) };
  }

  /** The module's share of the tab's CPU milliseconds, without the practice table's own work and the page's layout. */
  async time(work: () => Promise<unknown>): Promise<number> {
    const { spent, samples, ours } = await this.profile(work, "ThreadTime");
    if (!(ours.length > 0 && spent > 0)) throw new Error("Chromium's profiler did not see the module at work.");
    return (spent * ours.length) / samples.length;
  }

  /** How many calls the module's functions get. Counting must have been started. */
  async callsDuring(work: () => Promise<unknown>): Promise<number> {
    await this.session.send("Profiler.takePreciseCoverage");
    await work();
    const { result } = await this.session.send("Profiler.takePreciseCoverage");
    const functions = result.flatMap((script) => (isModules(script.url) ? script.functions : []));
    return functions.reduce((sum, { ranges }) => sum + (ranges[0]?.count ?? 0), 0);
  }
}

type Join = (name: string, canvas: boolean) => Promise<TimedTab>;

/** Serves a world during `work`. Canvases are not painted, which without a graphics card would cost more than all else. */
export async function atTable<Value>(encounter: Encounter, work: (join: Join) => Promise<Value>): Promise<Value> {
  const { startBrowserTable } = await loadDriver<{ startBrowserTable(options: object): Promise<BrowserTable> }>(
    "tests/support/browser.mjs",
  );
  const table = await startBrowserTable({ encounter, isUnwatched: true, timeout: TIMEOUT });
  async function join(name: string, canvas: boolean): Promise<TimedTab> {
    const { page } = await table.join(name, { canvas });
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    await session.send("Profiler.enable");
    await session.send("Profiler.setSamplingInterval", { interval: SAMPLING_INTERVAL });
    return new TimedTab(page, session, table.untilQuiet);
  }
  try {
    const value = await work(join);
    if (table.errors.length > 0) throw new Error(table.errors.join("\n"));
    return value;
  } finally {
    await table.close();
  }
}

/** Opens a world in a GM's tab with no canvas, where the module shows its board window. */
export const inTab = <Value>(encounter: Encounter, work: (tab: TimedTab) => Promise<Value>): Promise<Value> =>
  atTable(encounter, async (join) => {
    const tab = await join("Gamemaster", false);
    await tab.page.addInitScript(`addEventListener("DOMContentLoaded", () => ${HIDE_SIDEBAR})`);
    await tab.page.evaluate(HIDE_SIDEBAR);
    return work(tab);
  });
