/* global PracticeTable, axe */
import { createRequire } from "node:module";
import { openBrowser } from "./launch-browser.mjs";
import { compiledTemplates, economize, slowDown, watchTimers } from "./page-scripts.mjs";
import { DEFAULT_GENERATION, gamePath, startTable, toEncounter } from "./table.mjs";

export { idOf, readyEncounter } from "./table.mjs";

/** The pictures and the benchmark use these tabs too. */
const IS_TEST = !!process.env.VITEST;
const IS_UNWATCHED = IS_TEST && !process.env.SCREENSHOTS;
const TIMEOUT_MS = 30_000;
/** A timer up to this long is taken for a step of work that is under way. */
const SHORT_TIMER_MS = 100;
const SCREEN = {
  viewport: { width: 1366, height: 768 },
  // Software WebGL pays for each pixel, and only a screenshot looks at them. The layout is the same at any scale.
  deviceScaleFactor: process.env.SCREENSHOTS ? 1 : 0.25,
};

/** One user's tab. A `place` is a token's name or id, or a point `{ x, y }` in the scene. */
class Tab {
  #untilQuiet;
  #leave;

  constructor(page, untilQuiet, leave = () => page.context().close()) {
    this.#leave = leave;
    this.page = page;
    this.#untilQuiet = untilQuiet;
  }

  evaluate(script, argument) {
    return this.page.evaluate(script, argument);
  }

  async ready() {
    await this.page.waitForFunction(() => globalThis.game?.ready, undefined, { polling: 20 });
  }

  async reload() {
    await this.page.reload();
    await this.ready();
  }

  /** Where a place is on screen, once tokens have come to rest and the canvas is drawn. */
  async locate(place) {
    await this.#untilQuiet();
    return this.#locateNow(place);
  }

  async #locateNow(place) {
    const still = () => canvas.ready && !canvas.scene.tokens.some((token) => token._isSliding);
    await this.page.waitForFunction(still, undefined, { polling: 10 });
    return this.evaluate((place) => {
      const token = canvas.tokens.placeables.find(({ id, name }) => id === place || name === place);
      if (typeof place === "string" && !token) throw new Error(`There is no token "${place}" on the canvas.`);
      token?.refresh();
      canvas.app.draw();
      const point = canvas.clientCoordinatesFromCanvas(token?.center ?? place);
      const cover = document.elementFromPoint(point.x, point.y);
      if (cover !== canvas.app.view) {
        const by = cover ? `under #${cover.closest("[id]")?.id}` : "off screen";
        throw new Error(`${JSON.stringify(place)} is ${by}, where the mouse cannot reach it.`);
      }
      return point;
    }, place);
  }

  async hover(place) {
    const { x, y } = await this.locate(place);
    await this.page.mouse.move(x, y);
  }

  async click(place, { button = "left", shift = false } = {}) {
    const { x, y } = await this.locate(place);
    await this.#holding(shift && "Shift", () => this.page.mouse.click(x, y, { button }));
  }

  /** `via` lists waypoints. `free` holds Shift, so that the token does not snap. */
  async drag(from, to, { via = [], free = false } = {}) {
    const { mouse } = this.page;
    const points = [await this.locate(from)];
    for (const place of [...via, to]) points.push(await this.#locateNow(place));
    const [start, ...stops] = points;
    await mouse.move(start.x, start.y);
    await mouse.down();
    for (const [index, { x, y }] of stops.entries()) {
      await mouse.move(x, y);
      if (index > 0) await mouse.down();
      const isWaypoint = index < via.length;
      await this.#holding(isWaypoint ? "Control" : free && "Shift", () => mouse.up());
    }
  }

  /** Toggles a target with the T key. `add` keeps the others. */
  async target(place, { add = false } = {}) {
    await this.hover(place);
    await this.evaluate(() => document.activeElement?.blur());
    await this.page.keyboard.press(add ? "Shift+KeyT" : "KeyT");
  }

  async #holding(key, action) {
    if (key) await this.page.keyboard.down(key);
    await action();
    if (key) await this.page.keyboard.up(key);
  }

  /** A token's saved top-left corner. */
  position(name) {
    return this.evaluate((name) => {
      const { x, y } = game.scenes.current.tokens.find((token) => token.id === name || token.name === name)._source;
      return { x, y };
    }, name);
  }

  queueDice(...faces) {
    return this.evaluate((faces) => void PracticeTable.bench.dice.push(...faces), faces);
  }

  notifications() {
    return this.evaluate(() => PracticeTable.bench.notifications);
  }

  /** What axe-core finds within a selector in both themes, one line for each element at fault. */
  async violations(selector = "html") {
    if (!(await this.evaluate(() => "axe" in globalThis))) {
      await this.page.addScriptTag({ path: createRequire(import.meta.url).resolve("axe-core/axe.min.js") });
    }
    const violations = await this.evaluate(async (selector) => {
      const found = [];
      globalThis.showPixels?.(true);
      // A theme changes only colours.
      for (const rules of [{}, { runOnly: ["color-contrast", "link-in-text-block"] }]) {
        const options = { resultTypes: ["violations"], preload: false, ...rules };
        found.push(...(await axe.run(selector, options)).violations);
        // The front page has one theme.
        if (!document.body.classList.contains("game")) break;
        for (const theme of ["theme-dark", "theme-light"]) document.body.classList.toggle(theme);
      }
      globalThis.showPixels?.(false);
      return found;
    }, selector);
    return violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`),
    );
  }

  async screenshot(path) {
    await this.evaluate(() => {
      globalThis.showPixels?.(true);
      if (!globalThis.canvas?.app) return;
      PracticeTable.bench.paints = true;
      canvas.app.draw();
    });
    return this.page.screenshot({ path });
  }

  /** Has the tab's time run ahead whenever it is not talking to the server, until `work` is done. It needs `page.clock`, and so a context of its own. */
  async hurry(work) {
    let isDone = false;
    const result = work.finally(() => (isDone = true));
    const skip = async () => {
      while (!isDone) {
        await this.evaluate(async () => {
          const { roundTrip } = PracticeTable.bench;
          while ((await roundTrip()) !== (await roundTrip()));
        });
        await this.page.clock.runFor(2 * SHORT_TIMER_MS);
      }
    };
    return (await Promise.all([result, skip()]))[0];
  }

  /** The ids of the module's windows that reach beyond the screen. */
  overhanging() {
    return this.page.locator(".battle-zones").evaluateAll((windows) =>
      windows.flatMap((window) => {
        const { left, top, right, bottom } = window.getBoundingClientRect();
        return left < 0 || top < 0 || right > globalThis.innerWidth || bottom > globalThis.innerHeight ? window.id : [];
      }),
    );
  }

  /** The module's controls that lie outside their window or the screen, and that no scrolling brings into view. */
  strayControls(within = ".battle-zones") {
    return this.page
      .locator(`:is(${within}) :is(button, select, input, textarea, summary, a)`)
      .evaluateAll((controls) => {
        const screen = { left: 0, top: 0, right: globalThis.innerWidth, bottom: globalThis.innerHeight };
        const fitsAlong = (control, overflow, from, to) => {
          let box = control.getBoundingClientRect();
          const isIn = (outer) => box[from] >= outer[from] - 1 && box[to] <= outer[to] + 1;
          const window = control.closest(".application");
          for (let parent = control; parent !== window;) {
            // What is fixed escapes the boxes between it and its window.
            parent = getComputedStyle(parent).position === "fixed" ? window : parent.parentElement;
            const clips = getComputedStyle(parent)[overflow];
            if (["auto", "scroll"].includes(clips)) box = parent.getBoundingClientRect();
            else if ((clips !== "visible" || parent === window) && !isIn(parent.getBoundingClientRect())) return false;
          }
          return isIn(screen);
        };
        const fits = (control) =>
          fitsAlong(control, "overflowX", "left", "right") && fitsAlong(control, "overflowY", "top", "bottom");
        return controls
          .filter((control) => control.checkVisibility() && !fits(control))
          .map(
            (control) =>
              `${control.closest(".application").id}: ${control.ariaLabel ?? (control.innerText || control.outerHTML)}`,
          );
      });
  }

  close() {
    return this.#leave();
  }
}

async function newPage(browser, contextOptions, isUnwatched = IS_UNWATCHED) {
  const context = await browser.newContext({ ...SCREEN, ...contextOptions });
  await context.addInitScript(slowDown);
  await context.addInitScript(watchTimers, SHORT_TIMER_MS);
  if (isUnwatched) await context.addInitScript(economize, !IS_TEST);
  return context.newPage();
}

function watch(page, report) {
  page.setDefaultTimeout(TIMEOUT_MS);
  page.on("console", (message) => {
    if (message.type() === "error") report(`${message.text()} (${message.location().url})`);
  });
  page.on("pageerror", (error) => report(error.stack ?? error.message));
  page.on("requestfailed", (request) => {
    // Reloading a page aborts whatever it was still fetching.
    if (request.failure()?.errorText !== "net::ERR_ABORTED") report(`Failed to load ${request.url()}`);
  });
}

/** Opens an address in a context of its own. `report` hears of its console errors and failed requests. */
export async function openTab(browser, address, { report, untilQuiet = () => {}, contextOptions = {} }) {
  const page = await newPage(browser, contextOptions);
  watch(page, report);
  await page.goto(address);
  return new Tab(page, untilQuiet);
}

/**
 * What a test process keeps from one table to the next, and from file to file: its browser, its port and its emptied
 * pages. A page that loads the same addresses again has their files and compiled code already, and costs half as much.
 */
const kept = IS_TEST ? { browser: undefined, port: 0, pages: [], templates: undefined } : undefined;

/** A tab with any other option gets a context of its own. */
const DEVICE_OPTIONS = ["viewport", "hasTouch", "isMobile"];

async function startOnKeptPort(options) {
  // Another module's files would have the same addresses.
  if (!kept || options.moduleRoot) return startTable(options);
  const start = (port) => startTable({ ...options, port, isCached: true });
  const server = await start(kept.port).catch(() => start(0));
  kept.port = Number(new URL(server.url).port);
  return server;
}

/** Only a page of the same `kind`, which is its device, will do. */
function takeKeptPage(kind) {
  const index = kept.pages.findLastIndex((each) => each.kind === kind);
  return index < 0 ? undefined : kept.pages.splice(index, 1)[0].page;
}

async function keepPage({ page, kind, viewport }) {
  await page.removeAllListeners(undefined, { behavior: "ignoreErrors" });
  await page.evaluate(() => [sessionStorage, localStorage].forEach((storage) => storage.clear()));
  await page.goto("about:blank");
  await Promise.all([
    page.mouse.move(0, 0),
    page.setViewportSize(viewport),
    page.emulateMedia({ reducedMotion: "no-preference" }),
  ]);
  kept.pages.push({ page, kind });
}

/** Starts a table on a free port, for tabs in Chromium. See docs/practice-table.md. */
export async function startBrowserTable({
  encounter = "lines",
  moduleRoot,
  generation = DEFAULT_GENERATION,
  latency = 0,
  isUnwatched,
  timeout = TIMEOUT_MS,
} = {}) {
  const chosen = toEncounter(encounter);
  const browser = await (kept ? (kept.browser ??= openBrowser()) : openBrowser());
  const server = await startOnKeptPort({ moduleRoot, generation, encounters: [chosen] }).catch(async (error) => {
    if (!kept) await browser.close();
    throw error;
  });
  const errors = [];
  const opened = new Set();
  const stillOpen = () => [...opened].filter(({ page }) => !page.isClosed());

  /**
   * Waits until nothing more is being saved, since a panel shows a command before the GM's tab has moved its tokens.
   * That is so once every tab has run its short timers and heard the server out twice, with no message in between.
   */
  async function untilQuiet() {
    const messagesOf = ({ page }) =>
      page.evaluate(() => globalThis.untilIdle().then(() => globalThis.PracticeTable?.bench.roundTrip()));
    const count = async () => String(await Promise.all(stillOpen().map(messagesOf)));
    for (let before, now = await count(); now !== before; now = await count()) before = now;
  }

  async function leave(entry) {
    if (!opened.delete(entry) || entry.page.isClosed()) return;
    await (entry.isKept ? keepPage(entry) : entry.page.context().close());
  }

  async function open(path, label, { reducedMotion, ...contextOptions } = {}) {
    const isKept = kept && !moduleRoot && Object.keys(contextOptions).every((name) => DEVICE_OPTIONS.includes(name));
    const kind = JSON.stringify(contextOptions);
    const keptPage = isKept && takeKeptPage(kind);
    const page = keptPage || (await newPage(browser, contextOptions, isUnwatched));
    if (isKept && !keptPage) await page.addInitScript((kept.templates ??= compiledTemplates()));
    const entry = { page, kind, isKept, viewport: contextOptions.viewport ?? SCREEN.viewport };
    opened.add(entry);
    watch(page, (text) => errors.push(`${label}: ${text}`));
    page.setDefaultTimeout(timeout);
    if (reducedMotion) await page.emulateMedia({ reducedMotion });
    await page.goto(server.url + path);
    return new Tab(page, untilQuiet, () => leave(entry));
  }

  return {
    url: server.url,
    /** Console errors, uncaught exceptions and failed requests of every tab. */
    errors,
    get world() {
      return server.worlds.get(chosen.id);
    },
    untilQuiet,
    openFrontPage: () => open("/", "Front page"),
    /** In a test, or if the table `isUnwatched`, the canvas works but stays blank, until a screenshot is taken or unless the tab `paints`. */
    async join(name, { canvas = true, paints = false, theme = "dark", ...contextOptions } = {}) {
      const query = `&theme=${theme}&latency=${latency}${canvas ? "" : "&canvas=off"}${paints ? "&paints" : ""}`;
      const tab = await open(gamePath(chosen.id, name) + query, name, contextOptions);
      await tab.ready().catch((cause) => {
        throw new Error(`${name}'s tab did not become ready.\n${errors.join("\n")}`, { cause });
      });
      return tab;
    },
    async close() {
      await Promise.all([...opened].map(leave));
      if (!kept) await browser.close();
      await server.close();
    },
  };
}
