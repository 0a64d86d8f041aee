import type { CDPSession, Page } from "playwright-core";
import type { Encounter } from "../practice-table/encounters/encounter";
import { loadDriver, MODULE_ID } from "./world";

interface BrowserTable {
  readonly errors: string[];
  join(name: string, options: object): Promise<{ page: Page }>;
  close(): Promise<void>;
}

/** In microseconds. */
const SAMPLING_INTERVAL = 500;
/** Only ends a run that is stuck. */
const TIMEOUT = 300_000;

/** Resolves once the tab has run its short timers and heard the server out twice, with no message in between. */
const SETTLE_SCRIPT = `(async () => {
  const count = () => untilIdle().then(() => PracticeTable.bench.roundTrip());
  for (let before, now = await count(); now !== before; now = await count()) before = now;
})()`;

/** Laying out the practice table's tracker would take longer than all that is measured. */
const HIDE_SIDEBAR = `document.head.insertAdjacentHTML("beforeend", "<style>#sidebar { display: none }</style>")`;

/** Only the module's templates use Handlebars here. */
const isModules = (url: string): boolean => url.includes(`/modules/${MODULE_ID}/`) || url.includes("/handlebars/");

/** The GM's tab in Chromium. It has no canvas, so the module shows its board window. */
export class TimedTab {
  constructor(
    readonly page: Page,
    private readonly session: CDPSession,
  ) {}

  async until(condition: string): Promise<void> {
    await this.page.waitForFunction(`!!(${condition})`, undefined, { polling: 50, timeout: TIMEOUT });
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
    await this.page.setInputFiles(selector, file, { timeout: TIMEOUT });
  }

  async settle(): Promise<void> {
    await this.page.evaluate(SETTLE_SCRIPT);
  }

  /**
   * The CPU milliseconds that the module, and whatever it calls, spends until the tab is at rest again. That is its share
   * of the profiler's samples, so the practice table's own work and the page's layout are left out.
   */
  async time(work: () => Promise<unknown>): Promise<number> {
    await this.settle();
    await this.session.send("Profiler.start");
    const start = await this.threadTime();
    await work();
    await this.settle();
    const spent = (await this.threadTime()) - start;
    const { nodes, samples = [] } = (await this.session.send("Profiler.stop")).profile;
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const ours = new Set(nodes.filter(({ callFrame }) => isModules(callFrame.url)).map(({ id }) => id));
    for (const id of ours) for (const child of byId.get(id)?.children ?? []) ours.add(child);
    const busy = samples.filter((id) => byId.get(id)?.callFrame.functionName !== "(idle)");
    const share = busy.filter((id) => ours.has(id)).length / busy.length;
    if (!(share > 0 && spent > 0)) throw new Error("Chromium's profiler did not see the module at work.");
    return spent * share;
  }

  private async threadTime(): Promise<number> {
    const { metrics } = await this.session.send("Performance.getMetrics");
    return 1000 * (metrics.find(({ name }) => name === "ThreadTime")?.value ?? NaN);
  }
}

/** Opens a world for the GM, and closes it after `work`. */
export async function inTab<Value>(encounter: Encounter, work: (tab: TimedTab) => Promise<Value>): Promise<Value> {
  const { startBrowserTable } = await loadDriver<{ startBrowserTable(options: object): Promise<BrowserTable> }>(
    "tests/support/browser.mjs",
  );
  const table = await startBrowserTable({ encounter });
  try {
    const { page } = await table.join("Gamemaster", { canvas: false });
    await page.addInitScript(`addEventListener("DOMContentLoaded", () => ${HIDE_SIDEBAR})`);
    await page.evaluate(HIDE_SIDEBAR);
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    await session.send("Profiler.enable");
    await session.send("Profiler.setSamplingInterval", { interval: SAMPLING_INTERVAL });
    const value = await work(new TimedTab(page, session));
    if (table.errors.length > 0) throw new Error(table.errors.join("\n"));
    return value;
  } finally {
    await table.close();
  }
}
