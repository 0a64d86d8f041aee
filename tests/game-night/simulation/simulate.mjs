import { startHeadless } from "../../support/headless.mjs";
import { seededRandom } from "../../support/virtual-clock.mjs";
import { stallable } from "../stalls.mjs";
import { disagreements, leaseFigures, miscounted, storedLog } from "./audit.mjs";
import { COMBAT, crowdedEncounter, GM_TABS, WITNESS } from "./crowd.mjs";
import { disturbMessages, MISHAPS } from "./mishaps.mjs";
import { nextCommand } from "./players.mjs";
import { apiOf, battleIn, FACES, Witness } from "./witness.mjs";

/** Nobody clicks on while this many commands are unanswered. */
const MAX_WAITING = 12;
/** In the table's time. Going this long with nothing acknowledged is a stall. */
const PATIENCE = 120_000;

class Simulation {
  tally = {};
  answers = new Map();
  /** By the id of an order, the click that it came from. */
  tags = new Map();
  waiting = new Set();
  tabs = [];

  constructor({ seed, generation, clients, trouble, ...crowd }) {
    const { owners, ...encounter } = crowdedEncounter({ ...crowd, players: clients - GM_TABS.length });
    this.table = startHeadless({ encounter, seed, generation });
    this.stall = stallable(this.table);
    this.random = seededRandom(seed + 1);
    this.names = [...GM_TABS, ...encounter.users.filter(({ role }) => role === 1).map(({ name }) => name)];
    Object.assign(this, { owners, trouble });
  }

  count = (what) => (this.tally[what] = (this.tally[what] ?? 0) + 1);
  pick = (list) => list[Math.floor(this.random() * list.length)];
  anyGm = () => this.pick(this.tabs.filter(({ face, ready }) => face && ready));
  anyPlayer = () => this.pick(this.tabs.slice(GM_TABS.length).filter(({ ready }) => ready));
  /** At some point between an order's leaving and its answer's coming. */
  soon = (act) => void this.table.clock.schedule(this.random() * 120, act, { kind: "message" });

  /** The tab that last claimed the lease. */
  executor() {
    return this.claimant?.ready ? this.claimant : this.anyGm();
  }

  prepare(tab) {
    Object.assign(tab, { ready: true, unanswered: new Map() });
    if (!tab.face) return;
    tab.client.queueDice(...Array(20_000).fill(tab.face));
    tab.client.Hooks.on("preUpdateCombat", (_combat, { flags }) => {
      if (flags?.["battle-zones"]?.lease) this.claimant = tab;
    });
  }

  /** Leaves one GM's tab open, and one player's. */
  reload(tab, absence) {
    if (this.tabs.filter(({ face, ready }) => ready && !face === !tab.face).length <= 1) return;
    tab.ready = false;
    tab.client.close();
    for (const order of this.waiting) if (order.tab === tab) this.settle(order, "tab closed");
    const reopen = () => tab.client.open().then(() => this.table.clock.schedule(50, () => this.prepare(tab)));
    this.table.clock.schedule(100 + this.random() * absence, reopen, { kind: "message" });
  }

  settle(order, answer) {
    if (!this.waiting.delete(order)) return;
    this.count(["ok", "unconfirmed", "tab closed"].includes(answer) ? answer : "refused");
    const answers = this.answers.get(order.tag);
    if (!order.isRepeat) answers.push(answer);
    else if (answer === "ok") answers[answers.indexOf("unconfirmed")] = answer;
    if (answer === "ok") this.progressAt = this.table.clock.now;
  }

  /** Notes the id that the order draws, if it draws one. */
  submit({ tab, tag }, command) {
    const { utils } = tab.client.window.foundry;
    const { randomID } = utils;
    let id;
    utils.randomID = () => (id = randomID());
    const answered = apiOf(tab.client).submit(command, COMBAT);
    utils.randomID = randomID;
    if (id) this.tags.set(id, tag);
    return answered;
  }

  async post(tab, tag, command, mayRetry) {
    const keyNow = () => JSON.stringify([battleIn(tab.client).round, battleIn(tab.client).turn, command]);
    const key = keyNow();
    // The same command as an unanswered one of this turn must take its id, and so counts as that click. Of several such
    // clicks, it is the one that was given up last.
    const order = { tab, tag: tab.unanswered.get(key) ?? tag, isRepeat: tab.unanswered.delete(key) };
    this.waiting.add(order);
    this.count("sent");
    const answer = await this.submit(order, command);
    this.settle(order, answer.ok ? "ok" : answer.error.code);
    if (answer.error?.code !== "unconfirmed") return;
    tab.unanswered.set(key, order.tag);
    // The panel offers "Try again" until the turn changes. The two tries together count once at most.
    const retry = () =>
      tab.ready &&
      tab.unanswered.has(key) &&
      key === keyNow() &&
      this.count("retries after no answer") &&
      void this.post(tab, tag, command, false);
    if (mayRetry) this.table.clock.schedule(0, retry, { kind: "message" });
  }

  click() {
    const { command, unit } = nextCommand(this.witness.battle, this.random);
    const owner = this.tabs.find(({ client, ready }) => ready && client.name === this.owners.get(unit));
    const tag = this.answers.size;
    const isDouble = this.random() < 0.04 && this.count("double clicks");
    const tab = owner ?? this.anyGm();
    this.answers.set(tag, []);
    for (let click = 0; click < (isDouble ? 2 : 1); click++)
      void this.post(tab, tag, command, !isDouble && tag % 4 === 0);
    for (const [name, [chance, happen]] of Object.entries(MISHAPS)) {
      // A user's own save can be the one that fails.
      if (this.random() < chance * this.trouble && this.count(name)) happen(this)?.catch(() => undefined);
    }
  }

  async play(commands, onProgress) {
    const { table, tabs } = this;
    for (const [index, name] of this.names.entries()) {
      tabs.push({ client: await table.join(name), face: FACES[index] });
      this.prepare(tabs[index]);
    }
    const witnessTab = await table.join(WITNESS);
    // Only a GM's macro gets the whole battle. This one never claims to be the executing tab.
    witnessTab.Hooks.on("preUpdateCombat", () => false);
    await table.run(tabs[0].client.game.combat.startCombat());
    this.witness = new Witness(witnessTab);
    table.onMessage = (message) => disturbMessages(this, message);
    const start = (this.progressAt = table.clock.now);
    while ((this.tally.ok ?? 0) < commands) {
      if (table.clock.now - this.progressAt > PATIENCE) throw new Error("The table has stalled.");
      if (this.waiting.size < (this.witness.battle.round ? MAX_WAITING : 2)) this.click();
      await table.advance(this.random() * 400);
      onProgress?.(this.tally.ok ?? 0);
    }
    table.onMessage = undefined;
    this.minutes = Math.round((table.clock.now - start) / 60_000);
    await table.settle(30_000);
  }

  /** A tab that opens afterwards knows only what the server holds. */
  async audit() {
    const { table, witness } = this;
    const before = disagreements(table.clients, witness.battle);
    const newcomer = await table.join(this.names.at(-1));
    const log = storedLog(table.world);
    const length = { "log entries": log.length, rounds: witness.battle.round, "minutes of play": this.minutes };
    const figures = { ...this.tally, ...leaseFigures(table.saves), ...length };
    const problems = [
      ...[...this.waiting].map(({ tag }) => `Command ${tag} was never answered.`),
      ...witness.problems,
      ...miscounted(log, this.tags, this.answers),
      ...before,
      ...disagreements([newcomer], witness.battle),
      ...table.errors.filter((error) => !/The server (could not save|did not answer)/.test(error)),
    ];
    return { problems, figures };
  }
}

/** Plays until `commands` have been acknowledged. `trouble` multiplies the chance of each mishap. */
export async function simulate({ commands, onProgress, ...options }) {
  const simulation = new Simulation({ seed: 1, generation: 13, trouble: 1, ...options });
  try {
    await simulation.play(commands, onProgress);
    return await simulation.audit();
  } finally {
    simulation.table.close();
  }
}
