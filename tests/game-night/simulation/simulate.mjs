import { reuseClosedContexts } from "../../support/headless-context.mjs";
import { startHeadless } from "../../support/headless.mjs";
import { seededRandom } from "../../support/virtual-clock.mjs";
import { stallable } from "../stalls.mjs";
import { disagreements, leaseFigures, miscounted, repeated, storedLog } from "./audit.mjs";
import { hpByLog, mischarged, misrolled, misstruck, wrongHp } from "./books.mjs";
import { Hand } from "./buttons.mjs";
import { playedFigures } from "./coverage.mjs";
import { COMBAT, GM_TABS, SCENE, WITNESS } from "./crowd.mjs";
import { gmCommand } from "./gamemaster.mjs";
import { chatSightings, leaks, Lookout } from "./lookout.mjs";
import { disturbMessages, MISHAPS } from "./mishaps.mjs";
import { nextCommand } from "./players.mjs";
import { FULL_HP, stageFight } from "./stage.mjs";
import { apiOf, Witness } from "./witness.mjs";

/** Nobody clicks on while this many commands are unanswered. */
const MAX_WAITING = 12;
/** In the table's time. Going this long with nothing acknowledged is a stall. */
const PATIENCE = 120_000;
/** In a fight with buttons, these tabs have windows and send nothing through the API: a GM's and a player's. */
const WITH_WINDOWS = [1, GM_TABS.length];

/** Code runs several times as fast in a context that has run it before. */
const reuseContexts = () => reuseClosedContexts(8);

class Simulation {
  tally = {};
  answers = new Map();
  /** By the id of an order, the click that it came from. */
  tags = new Map();
  /** The ids of the orders that buttons have sent. */
  pressed = [];
  waiting = new Set();
  tabs = [];

  constructor({ seed, generation, clients, trouble, ...crowd }) {
    const { owners, ...encounter } = stageFight({ ...crowd, players: clients - GM_TABS.length });
    this.table = startHeadless({ encounter, seed, generation });
    this.stall = stallable(this.table);
    this.random = seededRandom(seed + 1);
    this.names = [...GM_TABS, ...encounter.users.filter(({ role }) => role === 1).map(({ name }) => name)];
    this.lookout = new Lookout(this.count);
    Object.assign(this, { owners, trouble, features: crowd.features });
  }

  has = (feature) => this.features.includes(feature);
  count = (what) => (this.tally[what] = (this.tally[what] ?? 0) + 1);
  pick = (list) => list[Math.floor(this.random() * list.length)];
  anyGm = () => this.pick(this.tabs.filter(({ isGm, ready }) => isGm && ready));
  anyPlayer = () => this.pick(this.tabs.slice(GM_TABS.length).filter(({ ready }) => ready));
  /** At some point between an order's leaving and its answer's coming. */
  soon = (act) => void this.table.clock.schedule(this.random() * 120, act, { kind: "message" });

  /** The tab that last claimed the lease. */
  executor() {
    return this.claimant?.ready ? this.claimant : this.anyGm();
  }

  prepare(tab) {
    Object.assign(tab, { ready: true, unanswered: new Map() });
    this.lookout.watch(tab);
    if (tab.hand) this.notePresses(tab);
    tab.client.Hooks.on("preUpdateCombat", (_combat, { flags }) => {
      if (flags?.["battle-zones"]?.lease) this.claimant = tab;
    });
  }

  /** A button's order draws its id straight after this hook, unless it is a roll's charge or a second try. */
  notePresses({ client }) {
    const { utils } = client.window.foundry;
    const { randomID } = utils;
    client.Hooks.on("battleZones.preCommand", () => {
      this.count("sent");
      utils.randomID = () => {
        utils.randomID = randomID;
        const id = randomID();
        this.pressed.push(id);
        return id;
      };
      queueMicrotask(() => (utils.randomID = randomID));
    });
  }

  /** Leaves one GM's tab open, and one player's. */
  reload(tab, absence) {
    if (this.tabs.filter(({ isGm, ready }) => ready && isGm === tab.isGm).length <= 1) return;
    tab.readNotifications?.();
    tab.ready = false;
    tab.client.close();
    for (const order of this.waiting) if (order.tab === tab) this.settle(order, "tab closed");
    const reopen = () => {
      reuseContexts();
      void tab.client.open().then(() => this.table.clock.schedule(50, () => this.prepare(tab)));
    };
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
    const keyNow = () => {
      // A tab that opened between a stale save and its repair may be unable to read the battle until then.
      const { round, turn } = apiOf(tab.client).getBattle(COMBAT) ?? {};
      return JSON.stringify([round, turn, command]);
    };
    const key = keyNow();
    // The same command as an unanswered one of this turn must take its id, and so counts as that click. Of several such
    // clicks, it is the one that was given up last.
    const order = { tab, tag: tab.unanswered.get(key) ?? tag, isRepeat: tab.unanswered.delete(key) };
    this.waiting.add(order);
    this.count("sent");
    const answer = await this.lookout.readAnswer(tab, command, this.submit(order, command));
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

  send(tab, command) {
    const tag = this.answers.size;
    const isDouble = this.random() < 0.04 && this.count("double clicks");
    this.answers.set(tag, []);
    for (let click = 0; click < (isDouble ? 2 : 1); click++)
      void this.post(tab, tag, command, !isDouble && tag % 4 === 0);
  }

  async act() {
    const { battle } = this.witness;
    const aside = gmCommand(this);
    const { command, unit } = aside ? { command: aside } : nextCommand(battle, this.random, "attack");
    const owner = this.tabs.find(({ client, ready }) => ready && client.name === this.owners.get(unit));
    const macros = this.tabs.filter(({ isGm, ready, hand }) => isGm && ready && !hand);
    const tab = owner ?? (unit ? undefined : this.pick(macros)) ?? this.anyGm();
    if (tab.hand) await tab.hand.play();
    else this.send(tab, command);
    if (this.random() < 0.2) this.lookout.readBattle(this.anyPlayer());
    for (const [name, [chance, happen]] of Object.entries(MISHAPS)) {
      // A user's own save can be the one that fails.
      if (this.random() < chance * this.trouble && this.count(name)) happen(this)?.catch(() => undefined);
    }
  }

  /** A button's command counts as acknowledged once it is saved. */
  countPress(client) {
    const records = client.game.combat.flags["battle-zones"];
    const { id, hasCard } = JSON.parse(records[`log_${JSON.parse(records.head).logged - 1}`]);
    if (!hasCard && !this.pressed.includes(id)) return;
    for (const name of ["ok", "ok by button"]) this.count(name);
    this.progressAt = this.table.clock.now;
  }

  async open() {
    const { table, tabs } = this;
    for (const [index, name] of this.names.entries()) {
      const windows = this.has("buttons") && WITH_WINDOWS.includes(index);
      const tab = { client: await table.join(name, { windows }), isGm: index < GM_TABS.length };
      tabs.push(Object.assign(tab, windows && { hand: new Hand(this, tab) }));
      this.prepare(tab);
    }
    const witnessTab = await table.join(WITNESS);
    // Only a GM's macro gets the whole battle. This one never claims to be the executing tab.
    witnessTab.Hooks.on("preUpdateCombat", () => false);
    witnessTab.Hooks.on("battleZones.command", () => this.countPress(witnessTab));
    this.witness = new Witness(witnessTab);
    await table.run(tabs[0].client.game.combat.startCombat());
  }

  async play(commands) {
    const { table } = this;
    const { clock } = table;
    table.onMessage = (message) => disturbMessages(this, message);
    const start = (this.progressAt = clock.now);
    while ((this.tally.ok ?? 0) < commands) {
      if (clock.now - this.progressAt > PATIENCE) throw new Error("The table has stalled.");
      if (this.waiting.size < (this.witness.battle.round ? MAX_WAITING : 2)) await this.act();
      await clock.advance(this.random() * (this.random() < 0.1 ? 2500 : 400));
    }
    table.onMessage = undefined;
    this.minutes = Math.round((clock.now - start) / 60_000);
    await clock.settle(30_000);
  }

  async leaks() {
    const { table, witness, lookout, tabs } = this;
    for (const tab of tabs.filter(({ isGm }) => !isGm)) {
      tab.readNotifications();
      lookout.readBattle(tab);
      if (await tab.hand?.look()) lookout.readPage(tab);
    }
    const { loggedAt, hiddenAt } = witness;
    const seen = lookout.sightings.map((each) => ({ ...each, from: loggedAt(each.from), to: loggedAt(each.to) }));
    const read = chatSightings(table.saves, this.names.slice(GM_TABS.length), loggedAt);
    this.tally["chat searched"] = read.length;
    return leaks([...seen, ...read], hiddenAt, this.owners);
  }

  /** The Ground Grid keeps HP in the battle, and the others on the actors. */
  wrongHp(log, { game }) {
    const { opening, battle, returns } = this.witness;
    const { tokens } = game.scenes.get(SCENE);
    const start = opening.units.map(({ id, hp = FULL_HP }) => [id, hp]);
    const present = battle.units.filter(({ status }) => status !== "gone");
    const actual = present.map(({ id, hp }) => [id, hp ?? tokens.get(id).actor.system.attributes.hp.value]);
    return wrongHp(hpByLog(start, log, returns), actual);
  }

  /** A tab that opens afterwards knows only what the server holds. */
  async audit() {
    const { table, witness } = this;
    const { battle } = witness;
    const before = [...disagreements(table.clients, battle), ...(await this.leaks())];
    const newcomer = await table.join(this.names.at(-1));
    const log = storedLog(table.world);
    const length = {
      "log entries": log.length,
      [`rounds by ${battle.options.turnOrder}`]: battle.round,
      "minutes of play": this.minutes,
    };
    const figures = { ...this.tally, ...leaseFigures(table.saves), ...playedFigures(log, witness.rolls), ...length };
    const problems = [
      ...[...this.waiting].map(({ tag }) => `Command ${tag} was never answered.`),
      ...witness.problems,
      ...miscounted(log, this.tags, this.answers),
      ...repeated(log),
      ...mischarged(witness.rolls, log, witness.absentAt),
      ...misstruck(witness.landings, log),
      ...misrolled(table.world.documents.messages, log),
      ...this.wrongHp(log, newcomer),
      ...before,
      ...disagreements([newcomer], battle),
      ...table.errors.filter((error) => !/The server (could not save|did not answer)/.test(error)),
    ];
    return { problems, figures, log, saves: table.saves };
  }
}

/** Plays one fight until `commands` have been acknowledged. `trouble` multiplies the chance of each mishap. */
export async function simulate({ commands, ...options }) {
  reuseContexts();
  const simulation = new Simulation({ seed: 1, generation: 13, trouble: 1, ...options });
  try {
    await simulation.open();
    await simulation.play(commands);
    return await simulation.audit();
  } finally {
    simulation.table.close();
  }
}
