/* global PracticeTable */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Handlebars from "handlebars";
import { PROJECT_ROOT } from "./table.mjs";

// What a test's page runs before its own scripts.

/** Delays what the page and the server say to each other, so that a round trip takes its address's `latency`. */
export function slowDown() {
  const delay = new URLSearchParams(location.search).get("latency") / 2;
  const { setTimeout, WebSocket } = globalThis;
  if (!delay) return;
  globalThis.WebSocket = class extends WebSocket {
    send(message) {
      setTimeout(() => super.send(message), delay);
    }
    set onmessage(receive) {
      super.onmessage = (event) => setTimeout(() => receive(event), delay);
    }
  };
}

/** Keeps the ids of the page's short timers that have yet to fire. */
export function watchTimers(longest) {
  const { setTimeout, clearTimeout } = globalThis;
  const timers = new Set();
  globalThis.setTimeout = (run, delay, ...args) => {
    if (delay > longest) return setTimeout(run, delay, ...args);
    const id = setTimeout(() => (timers.delete(id), run(...args)), delay);
    timers.add(id);
    return id;
  };
  globalThis.clearTimeout = (id) => (timers.delete(id), clearTimeout(id));
  globalThis.untilIdle = async () => {
    while (timers.size > 0) await new Promise((resume) => setTimeout(resume, 5));
  };
}

/** Cuts the costs that no test looks at. `showPixels` is for a screenshot or a check of colours. */
export function economize(isTimed) {
  const paints = location.search.endsWith("&paints");
  // A transparent page is laid out and takes clicks like any other, but is not rasterized.
  const transparent = new CSSStyleSheet();
  transparent.replaceSync("html { opacity: 0 }");
  document.adoptedStyleSheets = [transparent];
  globalThis.showPixels = (isShown) => void (transparent.disabled = paints || isTimed || isShown);
  globalThis.showPixels(false);
  globalThis.addEventListener("DOMContentLoaded", () => {
    if (!globalThis.PracticeTable) return;
    PracticeTable.bench.paints = paints;
    // Still animated, but over before Playwright's retries slow down to one in half a second.
    PracticeTable.bench.habits.closingTime = 100;
  });
}

/** A template's address stands in for its source. Any other address is fetched, and any other source compiled. */
function useTemplates(compiled) {
  globalThis.addEventListener("DOMContentLoaded", () => {
    if (!globalThis.PracticeTable) return;
    const { fetch, Handlebars } = globalThis;
    const { compile, template } = Handlebars;
    globalThis.fetch = async (path, ...rest) =>
      compiled[path] ? { ok: true, text: async () => path } : fetch(path, ...rest);
    Handlebars.compile = (source) => (compiled[source] ? template(compiled[source]()) : compile(source));
  });
}

/** A script that spares a page fetching and compiling the module's templates at each load. */
export function compiledTemplates() {
  const folder = join(PROJECT_ROOT, "templates");
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".hbs"));
  const entries = files.map((file) => {
    const address = `modules/battle-zones/templates/${file.replaceAll("\\", "/")}`;
    return `"${address}": () => (${Handlebars.precompile(readFileSync(join(folder, file), "utf8"))})`;
  });
  return `(${useTemplates})({${entries}});`;
}
