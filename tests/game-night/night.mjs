import { expect, onTestFinished } from "vitest";
import { idOf, readyEncounter, startHeadless } from "../support/headless.mjs";
import { seededRandom } from "../support/virtual-clock.mjs";
import { nextCommand } from "./simulation/players.mjs";
import { stallable } from "./stalls.mjs";

export const MODULE = "battle-zones";
export const CHANNEL = `module.${MODULE}`;
export const COMBAT = idOf("Ambush");
export const SCENE = idOf("Forest Road");
export const RULE_SETS = ["lines", "gridless", "ground"];
/** The ready encounter that each is tried on. */
export const readyFor = (rules) => readyEncounter(rules === "gridless" ? "zones" : rules);
/** For a test that looks only at other windows. */
export const WITHOUT_BOARD = { undrawn: ["battle-zones-board"] };
export const GENERATIONS = [13, 14];

/** The id of a token, and so of its unit. */
export const unit = (name) => idOf(`t${name}`);
export const plain = (value) => JSON.parse(JSON.stringify(value ?? null));
export const setupFlags = (setup) => ({
  [MODULE]: { setup: JSON.stringify({ format: 1, enabled: true, rules: "lines", ...setup }) },
});

export const isRefused = (button) => button.matches(":disabled, [aria-disabled=true]");

export const move = (name, to) => ({ type: "move", unit: unit(name), to });
export const end = (name) => ({ type: "endTurn", unit: unit(name) });
export const other = (name) => ({ type: "other", unit: unit(name) });
export const attack = (name, kind, target) => ({ type: "attack", unit: unit(name), kind, targets: [unit(target)] });

/** The ready Battle-Grid fight, with a second GM. Its order begins Pip (Bob), Goblin 1, Brenna (Alice), Goblin 2. */
export function ambush(setup = {}) {
  const encounter = readyEncounter("lines");
  encounter.scenes[0].flags = setupFlags(setup);
  encounter.users.push({ _id: idOf("Helper"), name: "Helper", role: 3 });
  return encounter;
}

/** Adds a token and its combatant to an encounter. */
export function enlist(encounter, name, token = {}, combatant = {}) {
  encounter.scenes[0].tokens.push({ _id: unit(name), name, x: 700, y: 500, actorId: idOf("Goblin"), ...token });
  const row = { _id: idOf(`c${name}`), sceneId: SCENE, tokenId: unit(name), initiative: 1, ...combatant };
  encounter.combats[0].combatants.push(row);
}

/** A user's tab, and what they can do in it. Any console error fails the test. */
class Seat {
  constructor(night, client) {
    Object.assign(this, { night, client, table: night.table });
  }

  get game() {
    return this.client.game;
  }

  get api() {
    return this.game.modules.get(MODULE).api;
  }

  get combat() {
    return this.game.combats.get(this.night.combatId);
  }

  get scene() {
    return this.game.scenes.get(this.night.sceneId);
  }

  get battle() {
    return plain(this.api.getBattle(this.night.combatId));
  }

  get awaited() {
    const { battle } = this;
    return plain(this.api.engine.summarize(battle).awaiting).map((id) => battle.units.find((u) => u.id === id).name);
  }

  unit(name) {
    return this.battle.units.find(({ id }) => id === unit(name));
  }

  token(name) {
    return this.scene.tokens.get(unit(name));
  }

  combatant(name) {
    return this.combat.combatants.find(({ tokenId }) => tokenId === unit(name));
  }

  /** Does not wait. Resolves to "ok" or the refusal's code. */
  async post(command, combatId = this.night.combatId) {
    const answer = await this.api.submit(command, combatId);
    return answer.ok ? "ok" : answer.error.code;
  }

  send(command, combatId) {
    return this.table.run(this.post(command, combatId));
  }

  async play(...commands) {
    await this.table.drawingOnce(async () => {
      for (const command of commands) expect(await this.send(command), JSON.stringify(command)).toBe("ok");
    });
  }

  get panel() {
    return this.client.document.querySelector("#battle-zones-panel, #battle-zones-board");
  }

  /** The text of the panel, or of whatever a selector finds. */
  text(selector) {
    const elements = selector ? [...this.client.document.querySelectorAll(selector)] : [this.panel];
    return elements.map((element) => element?.textContent.replace(/\s+/g, " ").trim()).join("\n");
  }

  button(name, within = "body") {
    const label = (button) => (button.getAttribute("aria-label") ?? button.textContent).replace(/\s+/g, " ").trim();
    const buttons = [...this.client.document.querySelectorAll(`${within} button`)];
    return buttons.find((button) => (typeof name === "string" ? label(button) === name : name.test(label(button))));
  }

  async click(name, within) {
    const button = this.button(name, within);
    expect(button && isRefused(button), `the button ${name} in: ${this.text()}`).toBe(false);
    button.click();
    await this.table.settle();
  }

  async change(input, value) {
    Object.assign(input, typeof value === "boolean" ? { checked: value } : { value });
    input.dispatchEvent(new this.client.window.Event("change", { bubbles: true }));
    await this.table.settle();
  }

  async openSheet(name) {
    await this.change(this.panel.querySelector('[data-change="pick"]'), unit(name));
    await this.click("Unit sheet");
  }

  /** From the scene's configuration, which needs no canvas and no running battle. */
  async openSetup() {
    await this.table.run(this.scene.sheet.render({ force: true }));
    await this.click(/./, ".battle-zones-config");
  }

  async importFile(text, size = text.length) {
    const input = this.client.document.querySelector('[name="importBattle"]');
    Object.defineProperty(input, "files", {
      configurable: true,
      value: [{ size, arrayBuffer: () => new Blob([text]).arrayBuffer() }],
    });
    await this.change(input, "");
  }
}

class Night {
  constructor({ encounter = ambush(), ...options }) {
    this.table = startHeadless({ encounter, ...options });
    this.stall = stallable(this.table);
    this.combatId = encounter.combats[0]._id;
    this.sceneId = encounter.scenes[0]._id;
    onTestFinished(() => {
      this.table.close();
      expect(this.table.errors).toEqual([]);
    });
  }

  async join(name, windows = false) {
    return new Seat(this, await this.table.join(name, { windows }));
  }

  /** The server's copy. */
  get stored() {
    return this.table.world.documents.combats.find(({ _id }) => _id === this.combatId);
  }

  get records() {
    return this.stored.flags[MODULE];
  }

  get log() {
    const { logged } = JSON.parse(this.records.head);
    return Array.from({ length: logged }, (_, number) => JSON.parse(this.records[`log_${number}`]));
  }

  get cards() {
    return this.table.world.documents.messages;
  }

  events(type) {
    return this.log.flatMap(({ events }) => events).filter((event) => event.type === type);
  }

  /** The round and the name that the tracker shows. */
  get tracker() {
    const { round, combatant } = this.gm.combat;
    return `${round} ${combatant.name}`;
  }

  /** The line that a token lies on, judged by its stored coordinates alone. */
  lineUnder(name) {
    const { x, width } = this.table.world.documents.scenes[0].tokens.find(({ _id }) => _id === unit(name));
    const offset = x + width * 50 - 1800;
    const line = ["front", "rear", "far"][Math.floor(Math.abs(offset) / 364)] ?? "margin";
    return `${offset < 0 ? "allies" : "enemies"} ${line}`;
  }

  /** The saves that something causes. */
  async savesOf(act) {
    const from = this.table.saves.length;
    await act();
    await this.table.settle();
    return this.table.saves.slice(from);
  }

  /** Under any rule set: starts the combat, and has the GM play at random until `commands` are accepted after seating. */
  async improvise(commands) {
    const { gm } = this;
    const random = seededRandom(3);
    await this.table.drawingOnce(async () => {
      if (!gm.combat.started) await this.table.run(gm.combat.startCombat());
      for (let played = 0; played < commands;) {
        const { battle } = gm;
        if ((await gm.send(nextCommand(battle, random).command)) === "ok" && battle.round > 0) played++;
      }
    });
  }

  /** Starts the combat, and seats Brenna, Goblin 1 and Goblin 2 in front and the others behind them. */
  async start(lines = {}) {
    const { gm } = this;
    await this.table.drawingOnce(async () => {
      await this.table.run(gm.combat.startCombat());
      const wanted = { Brenna: "front", "Goblin 1": "front", "Goblin 2": "front", ...lines };
      const placeOf = ({ id }) => wanted[Object.keys(wanted).find((name) => unit(name) === id)] ?? "rear";
      for (const at of new Set(gm.battle.units.map(placeOf))) {
        const units = gm.battle.units.filter((each) => placeOf(each) === at).map(({ id }) => id);
        await gm.play({ type: "presetSeat", units, at });
      }
    });
    expect(gm.battle.round).toBe(1);
  }
}

/** The GM alone, as at a table whose players have other names. */
export async function host({ windows = false, ...options }) {
  const night = new Night(options);
  night.gm = await night.join("Gamemaster", windows);
  return night;
}

/** The GM, Alice and Bob at a table. `windows` lists those of them whose tabs have a DOM. */
export async function gather({ windows = [], ...options } = {}) {
  const night = new Night(options);
  for (const [key, name] of Object.entries({ gm: "Gamemaster", alice: "Alice", bob: "Bob" }))
    night[key] = await night.join(name, windows.includes(key));
  return night;
}

/** The same, in round 1. */
export async function fight({ lines, ...options } = {}) {
  const night = await gather(options);
  await night.start(lines);
  return night;
}
