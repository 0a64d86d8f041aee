import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { format } from "node:util";
import vm from "node:vm";

const require = createRequire(import.meta.url);
const scripts = new Map();

/** Compiles each file once for all clients. A module is run as a strict function, so it may not import or export. */
export function runFile(context, filename, { isModule = false } = {}) {
  if (!scripts.has(filename)) {
    const source = readFileSync(filename, "utf8");
    scripts.set(
      filename,
      new vm.Script(isModule ? `(async () => {"use strict";${source}\n})()` : source, { filename }),
    );
  }
  return scripts.get(filename).runInContext(context);
}

function createWindow(onError) {
  const { JSDOM, VirtualConsole } = require("jsdom");
  const virtualConsole = new VirtualConsole().on("jsdomError", (error) => onError(error.cause ?? error));
  const page = '<!doctype html><html lang="en"><head><title>Practice table</title></head><body class="theme-dark">';
  return new JSDOM(page, { runScripts: "outside-only", virtualConsole }).getInternalVMContext();
}

/** Stands for every PIXI class: a module may extend it, but not construct it. */
function noCanvas() {
  throw new Error("A headless client has no canvas to draw on.");
}

/** Runs inside the context. */
function replaceTimeAndChance(now, random) {
  Math.random = random;
  globalThis.Date = class extends Date {
    static now = now;
    constructor(...args) {
      super(...(args.length ? args : [now()]));
    }
  };
}

/** The globals of one tab. Its timers run on the virtual clock. */
export function createContext({ clock, random, windows, owner, onError, onWarning }) {
  const context = windows ? createWindow(onError) : vm.createContext(vm.constants.DONT_CONTEXTIFY);
  const timer =
    (kind) =>
    (callback, delay, ...args) => {
      const run = () => {
        try {
          callback(...args);
        } catch (error) {
          onError(error);
        }
      };
      return owner.closed ? 0 : clock.schedule(delay, run, { kind, owner });
    };
  const cancel = (id) => id && clock.cancel((event) => event.id === id);
  const start = clock.now;
  const globals = {
    console: {
      ...console,
      error: (...args) => onError(format(...args)),
      warn: (...args) => onWarning(format(...args)),
    },
    setTimeout: timer("timeout"),
    setInterval: timer("interval"),
    requestAnimationFrame: (callback) => timer("timeout")(() => callback(clock.now - start), 16),
    clearTimeout: cancel,
    clearInterval: cancel,
    cancelAnimationFrame: cancel,
    performance: { now: () => clock.now - start },
    matchMedia: () => ({ matches: false, addEventListener() {} }),
    PIXI: new Proxy({}, { get: () => noCanvas }),
    queueMicrotask,
    structuredClone,
    TextEncoder,
    TextDecoder,
    ...(windows ? {} : { window: context, addEventListener() {}, removeEventListener() {}, URL, Blob, Event }),
  };
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(context, name, { value, writable: true, configurable: true });
  }
  vm.runInContext(`(${replaceTimeAndChance})`, context)(() => clock.now, random);
  runFile(context, require.resolve("handlebars/dist/handlebars.min.js"));
  return context;
}
