import { readFileSync } from "node:fs";
import { join } from "node:path";
import vm from "node:vm";
import { closeContext, createContext, runFile, runModule } from "./headless-context.mjs";
import { DEFAULT_GENERATION, PROJECT_ROOT, World, readManifest, toEncounter } from "./table.mjs";
import { VirtualClock, seededRandom } from "./virtual-clock.mjs";

export { idOf, readyEncounter } from "./table.mjs";

/** A copy in the test's own realm, which strict equality needs. */
const plain = (value) => (value === undefined ? value : JSON.parse(JSON.stringify(value)));

const texts = new Map();

function textOf(file) {
  if (!texts.has(file)) texts.set(file, readFileSync(file, "utf8"));
  return texts.get(file);
}

/** One direction of a socket: messages take a random time, but keep their order. */
function wire({ clock, random, latency: [least, most] }, deliver) {
  let lastArrival = 0;
  return (text) => {
    const delay = least + Math.floor(random() * (most - least + 1));
    lastArrival = Math.max(lastArrival, clock.now + delay);
    clock.schedule(lastArrival - clock.now, () => deliver(text), { kind: "message" });
  };
}

/** One tab. `game`, `ui`, `Hooks` and `window` are its globals, and are replaced by a reload. */
class Client {
  #table;
  #windows;
  #storage = new Map();
  #tab;
  #hangUp;
  /** The windows that have asked to be redrawn, each with the function that does it. */
  #stale = new Map();

  constructor(table, name, windows) {
    this.#table = table;
    this.#windows = windows;
    this.name = name;
  }

  get game() {
    return this.window.game;
  }

  get ui() {
    return this.window.ui;
  }

  get Hooks() {
    return this.window.Hooks;
  }

  get document() {
    return this.window.document;
  }

  get notifications() {
    return plain(this.window.PracticeTable.bench.notifications);
  }

  get downloads() {
    return plain(this.window.PracticeTable.bench.downloads);
  }

  queueDice(...faces) {
    this.window.PracticeTable.bench.dice.push(...faces);
  }

  /** What the next dialogs resolve with, in a client without windows. Otherwise they count as dismissed. */
  answerDialogs(...answers) {
    this.window.PracticeTable.bench.dialogAnswers.push(...answers);
  }

  /** Runs a function inside the tab, as Playwright does, lets the table settle, and returns a JSON copy of its result. */
  async evaluate(script, argument) {
    const call = `(async () => (${script})(${JSON.stringify(argument)}))()`;
    return plain(await this.#table.run(vm.runInContext(call, this.window)));
  }

  /** Starts loading, and resolves at `ready`. Time must pass for that. */
  open() {
    const table = this.#table;
    const { clock, world, moduleRoot } = table;
    const tab = { closed: false, online: true };
    this.#tab = tab;
    const onError = (error) => table.errors.push(`${this.name}: ${error?.stack ?? error}`);
    const onWarning = (text) => table.warnings.push(`${this.name}: ${text}`);
    const random = seededRandom(table.random() * 2 ** 32);
    const context = createContext({ clock, random, windows: this.#windows, owner: tab, onError, onWarning });
    this.window = context;
    const fileAt = (path) => {
      const folder = `modules/${world.manifest.id}/`;
      if (!path.startsWith(folder)) throw new Error(`Cannot load ${path}: it is not within ${folder}.`);
      return join(moduleRoot, path.slice(folder.length));
    };
    const upstream = wire(table, (text) => (text === undefined ? connection.close() : connection.receive(text)));
    runFile(context, join(PROJECT_ROOT, "dist/practice-table/client.js"), "PracticeTable");
    const client = context.PracticeTable.boot({
      send: (text) => tab.online && upstream(text),
      isConnected: () => tab.online,
      read: async (path) => textOf(fileAt(path)),
      runModule: async (path) => runModule(context, fileAt(path)),
      storage: {
        getItem: (key) => this.#storage.get(key) ?? null,
        setItem: (key, value) => this.#storage.set(key, value),
      },
      canvas: false,
    });
    const receive = (text) => {
      try {
        if (tab.online) client.receive(text);
      } catch (error) {
        onError(error);
      }
    };
    const downstream = wire(table, (text) => this.#withFaults(text, receive));
    const connection = world.connect(this.name, downstream);
    this.#hangUp = () => upstream(undefined);
    this.#stale = new Map();
    return this.#windows ? client.ready.then(() => this.#deferRedraws(context, onError)) : client.ready;
  }

  /** A plain redraw waits until the table has settled, or until something awaits it. In `drawingOnce`, so does opening. */
  #deferRedraws({ foundry }, onError) {
    const { prototype } = foundry.applications.api.ApplicationV2;
    const { render, close } = prototype;
    const [table, stale] = [this.#table, this.#stale];
    prototype.render = function (options = {}) {
      const { force = false, ...rest } = typeof options === "boolean" ? { force: options } : options;
      if (table.undrawn.includes(this.id)) return Promise.resolve(this);
      const canWait = table.isHoldingRedraws || (!force && this.element);
      if (!canWait || Object.keys(rest).length > 0) return render.call(this, options);
      const isOpening = force || stale.get(this)?.isOpening;
      const draw = () => (stale.delete(this), render.call(this, { force: isOpening }));
      stale.set(this, { isOpening, redraw: () => draw().catch(onError) });
      return table.isHoldingRedraws ? Promise.resolve(this) : { catch() {}, then: (...then) => draw().then(...then) };
    };
    prototype.close = function (options) {
      if (stale.get(this)?.isOpening) stale.delete(this);
      return close.call(this, options);
    };
  }

  /** Starts the redraws that have been put off, and says how many there are. */
  redraw() {
    const redraws = this.#tab.closed ? [] : [...this.#stale.values()];
    for (const { redraw } of redraws) void redraw();
    return redraws.length;
  }

  #withFaults(text, receive) {
    const { onMessage, clock, world } = this.#table;
    if (!onMessage || !text.startsWith('{"type":"module"')) return receive(text);
    const { payload, userId } = JSON.parse(text);
    const { drop, delay = 0, repeat = 0 } = onMessage({ payload, from: world.findUser(userId).name, to: this }) ?? {};
    if (drop) return;
    for (let copy = 0; copy <= repeat; copy++) {
      if (delay || copy) clock.schedule(delay + copy, () => receive(text), { kind: "message" });
      else receive(text);
    }
  }

  /** Cuts the line while the tab runs on. What it has already sent still arrives. */
  disconnect() {
    if (this.#tab.online) this.#hangUp();
    this.#tab.online = false;
  }

  close() {
    this.disconnect();
    if (!this.#tab.closed) closeContext(this.window);
    this.#tab.closed = true;
    this.#table.clock.cancel(({ owner }) => owner === this.#tab);
  }

  /** Client settings survive it. */
  async reload() {
    this.close();
    await this.#table.advance(this.#table.latency[1]);
    await this.#table.run(this.open());
  }
}

class HeadlessTable {
  clock = new VirtualClock();
  clients = [];
  /** Console errors and uncaught exceptions of every client. */
  errors = [];
  warnings = [];
  /** Every operation that passed the permission check: `{ action, kind, entries, options, userId }`. */
  saves = [];
  /** `({ payload, from, to }) => ({ drop, delay, repeat })`, asked as each module message reaches each tab. */
  onMessage = undefined;
  isHoldingRedraws = false;
  #failures = [];

  constructor({
    encounter = "lines",
    moduleRoot = PROJECT_ROOT,
    generation = DEFAULT_GENERATION,
    seed = 1,
    latency = [5, 40],
    undrawn = [],
  }) {
    Object.assign(this, { moduleRoot, latency, undrawn, random: seededRandom(seed) });
    this.world = new World(toEncounter(encounter), readManifest(moduleRoot), generation);
    this.world.beforeSave = (operation, userId) => {
      const index = this.#failures.findIndex((matches) => matches(operation, userId));
      if (index >= 0) {
        this.#failures.splice(index, 1);
        throw new Error("The server could not save.");
      }
      this.saves.push({ ...operation, userId });
    };
  }

  /** Opens a tab for a user, by name. Joining twice gives that user a second tab. */
  async join(name, { windows = false } = {}) {
    const client = new Client(this, name, windows);
    this.clients.push(client);
    await this.run(client.open());
    return client;
  }

  failNextSave(matches = () => true) {
    this.#failures.push(matches);
  }

  #redraw() {
    return !this.isHoldingRedraws && this.clients.filter((client) => client.redraw() > 0).length > 0;
  }

  async settle(quiet) {
    do await this.clock.settle(quiet);
    while (this.#redraw());
  }

  async advance(milliseconds) {
    await this.clock.advance(milliseconds);
    while (this.#redraw()) await this.clock.advance(0);
  }

  /** Lets time pass until a client's promise has a result and the table has settled. A bare `await` would hang. */
  async run(promise) {
    try {
      return await this.clock.until(promise);
    } finally {
      await this.settle();
    }
  }

  /** For the steps that lead up to a test: the open tabs draw their windows once, at the end. */
  async drawingOnce(steps) {
    const wasHolding = this.isHoldingRedraws;
    this.isHoldingRedraws = true;
    await steps().finally(() => (this.isHoldingRedraws = wasHolding));
    await this.settle();
  }

  close() {
    for (const client of this.clients) client.close();
  }
}

/** Runs the built module for any number of clients in this process. See docs/practice-table.md. */
export const startHeadless = (options = {}) => new HeadlessTable(options);
