import { setImmediate as drainPromises } from "node:timers/promises";

export function seededRandom(seed) {
  let state = seed >>> 0;
  return () => {
    state = (state + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

const SETTLE_LIMIT_MS = 600_000;

/** Time that passes only when a test asks. Promises run dry between one event and the next. */
export class VirtualClock {
  now = Date.UTC(2025, 0, 1);
  #events = [];
  #lastId = 0;

  /** `kind` is "message", "timeout" or "interval". `owner` lets a closed tab take its timers with it. */
  schedule(delay, run, { kind = "timeout", owner, id = ++this.#lastId } = {}) {
    const event = { id, at: this.now + Math.max(0, Number(delay) || 0), run, kind, owner, delay };
    const lastEarlier = this.#events.findLastIndex(({ at }) => at <= event.at);
    this.#events.splice(lastEarlier + 1, 0, event);
    return id;
  }

  cancel(test) {
    this.#events = this.#events.filter((event) => !test(event));
  }

  async #step() {
    const event = this.#events.shift();
    this.now = event.at;
    if (event.kind === "interval") this.schedule(Math.max(1, event.delay), event.run, event);
    event.run();
    await drainPromises();
  }

  async advance(milliseconds) {
    const end = this.now + milliseconds;
    await drainPromises();
    while (this.#events[0]?.at <= end) await this.#step();
    this.now = Math.max(this.now, end);
  }

  /** Runs until no message is on its way and no timeout is due within `quiet` milliseconds. */
  async settle(quiet = 1000) {
    const limit = this.now + SETTLE_LIMIT_MS;
    const isDue = ({ kind, at }) => kind === "message" || (kind === "timeout" && at <= this.now + quiet);
    await drainPromises();
    while (this.#events.some(isDue)) {
      if (this.now > limit) throw new Error("The table is still busy after ten minutes of its time.");
      await this.#step();
    }
  }

  /** Runs, however long it takes, until the promise has a result. */
  async until(promise) {
    const limit = this.now + SETTLE_LIMIT_MS;
    let done = false;
    const finish = () => (done = true);
    Promise.resolve(promise).then(finish, finish);
    await drainPromises();
    while (!done) {
      if (!this.#events.length || this.now > limit)
        throw new Error("The promise is waiting for something that never comes.");
      await this.#step();
    }
    return promise;
  }
}
