import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { format } from "node:util";
import vm from "node:vm";

const require = createRequire(import.meta.url);
const HANDLEBARS = require.resolve("handlebars/dist/handlebars.min.js");
const scripts = new Map();

/**
 * V8 learns about code separately in each context, and a tab is gone before that pays. So a closed tab's context is
 * emptied and given to a tab of a later test, which runs every script from its start, as a function that V8 knows.
 * This holds, for each context, those functions, its Handlebars and the globals that it began with.
 */
const kept = new WeakMap();
const spare = { plain: [], windows: [] };
const closed = [];
const MAX_SPARE = 4;
let contextsMade = 0;
let isReusing = false;

/** The value of an expression, compiled once for all contexts and evaluated once in each. */
function evaluate(context, key, source, filename) {
  const { values } = kept.get(context);
  if (!scripts.has(key)) scripts.set(key, new vm.Script(source(), { filename }));
  if (!values.has(key)) values.set(key, scripts.get(key).runInContext(context));
  return values.get(key);
}

const evaluateFile = (context, filename, wrap) =>
  evaluate(context, filename, () => wrap(readFileSync(filename, "utf8")), filename);

/** Gives a tab a Handlebars of its own, and compiles each template once for all clients. */
function addHandlebars(context) {
  const asLibrary = (source) => `(function () {${source}\nreturn this.Handlebars;}).call({})`;
  const Handlebars = evaluateFile(context, HANDLEBARS, asLibrary).create();
  Handlebars.compile = (source) =>
    Handlebars.template(evaluate(context, source, () => `(${Handlebars.precompile(source)})`));
  context.Handlebars = Handlebars;
}

/** Runs a script that declares one global. */
export function runFile(context, filename, name) {
  context[name] = evaluateFile(context, filename, (source) => `() => {${source}\nreturn ${name};}`)();
}

function asCommonJs(source) {
  const { code } = require("esbuild").transformSync(source, { format: "cjs", supported: { "dynamic-import": false } });
  return `(module, require) => {"use strict";${code}\n}`;
}

/** Runs an ES module and what it imports. `node:vm` does that only behind a flag, so they are run as CommonJS. */
export function runModule(context, filename, loaded = new Map()) {
  if (!loaded.has(filename)) {
    loaded.set(filename, { exports: {} });
    const requireBeside = (path) => runModule(context, resolve(dirname(filename), path), loaded);
    evaluateFile(context, filename, asCommonJs)(loaded.get(filename), requireBeside);
  }
  return loaded.get(filename).exports;
}

/** jsdom takes a while to load, so a file that opens no window does without. */
const quickDom = () => require("./quick-dom.mjs");

function takeContext(windows, onError) {
  let context = spare[windows ? "windows" : "plain"].shift();
  if (!context) {
    const reportError = (error) => kept.get(context).onError(error);
    context = windows ? quickDom().createWindow(reportError) : vm.createContext(vm.constants.DONT_CONTEXTIFY);
    const globals = Object.getOwnPropertyDescriptors(context);
    kept.set(context, { windows, globals, values: new Map(), number: ++contextsMade });
  }
  kept.get(context).onError = onError;
  return context;
}

/** Puts the globals back as they began. False if one cannot be. */
function empty(context) {
  const { windows, globals } = kept.get(context);
  if (windows) quickDom().emptyWindow(context);
  const added = Reflect.ownKeys(context).filter((name) => !Object.hasOwn(globals, name));
  const isAsItBegan = (name) => {
    const now = Object.getOwnPropertyDescriptor(context, name);
    return now && Object.is(now.value, globals[name].value) && now.get === globals[name].get;
  };
  return (
    added.every((name) => Reflect.deleteProperty(context, name)) &&
    Reflect.ownKeys(globals).every((name) => isAsItBegan(name) || Reflect.defineProperty(context, name, globals[name]))
  );
}

export const closeContext = (context) => void (isReusing && closed.push(context));

/** Called between tests, when nothing can still read a closed tab. The oldest contexts are the quickest, and stay. */
export function reuseClosedContexts(most = MAX_SPARE) {
  isReusing = true;
  const byAge = (one, other) => kept.get(one).number - kept.get(other).number;
  for (const [kind, contexts] of Object.entries(spare)) {
    const ofKind = closed.filter((context) => kept.get(context).windows === (kind === "windows"));
    const oldest = [...new Set([...contexts, ...ofKind])].sort(byAge).slice(0, most);
    spare[kind] = oldest.filter((context) => contexts.includes(context) || empty(context));
  }
  closed.length = 0;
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
  const context = takeContext(Boolean(windows), onError);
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
    CSS: { escape: (text) => text.replace(/[^\w-]/g, "\\$&") },
    matchMedia: () => ({ matches: false, addEventListener() {} }),
    ...(!windows && { innerWidth: 1024, innerHeight: 768 }),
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
  // Loading Handlebars draws a random number, and only a new context loads it.
  addHandlebars(context);
  evaluate(context, replaceTimeAndChance, () => `(${replaceTimeAndChance})`)(() => clock.now, random);
  return context;
}
