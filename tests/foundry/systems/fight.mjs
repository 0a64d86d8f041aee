import { expect, onTestFinished } from "vitest";
import { idOf, readyEncounter, startHeadless } from "../../support/headless.mjs";

export const unitId = (name) => idOf(`t${name}`);

const SEATS = { Brenna: "front", "Goblin 1": "front", "Goblin 2": "front", "Goblin 8": "far" };

/** One user's tab, with what these tests do in it. */
class Seat {
  constructor(table, client) {
    Object.assign(this, { table, client });
  }

  get api() {
    return this.client.game.modules.get("battle-zones").api;
  }

  all(selector) {
    return [...this.client.document.querySelectorAll(selector)];
  }

  texts(selector) {
    return this.all(selector).map(({ textContent }) => textContent.replace(/\s+/g, " ").trim());
  }

  find(selector, text = "") {
    const found = this.all(selector)[this.texts(selector).findIndex((own) => own.includes(text))];
    if (!found) throw new Error(`No ${selector} says "${text}" among ${JSON.stringify(this.texts(selector))}`);
    return found;
  }

  async click(selector, text) {
    this.find(selector, text).click();
    await this.table.settle();
  }

  async change(control, properties) {
    Object.assign(control, properties).dispatchEvent(new this.client.window.Event("change", { bubbles: true }));
    await this.table.settle();
  }

  /** Presses the roll dialog's buttons in turn. Null closes it. */
  async answer(...labels) {
    for (const label of labels) {
      await (label ? this.click("dialog .form-footer button", label) : this.click("dialog [data-action=close]"));
    }
  }

  async use(item, target, ...answers) {
    await this.click(".bz-item .bz-action-button", item);
    if (target) await this.click(".bz-options button", target);
    await this.answer(...answers);
  }

  /** Starts a roll as the system's own sheet would. */
  async fromSheet(name, itemName, start, ...answers) {
    const actor = this.actorOf(name);
    void start(actor.items.getName(itemName), actor);
    await this.table.settle();
    await this.answer(...answers);
  }

  /** Clicks an item on the stand-in's sheet. */
  async onSheet(name, itemName, ...answers) {
    const { sheet } = this.actorOf(name);
    await this.table.run(sheet.render({ force: true }));
    await this.click(".stand-in-sheet [data-action=use]", itemName);
    await this.table.run(sheet.close());
    await this.answer(...answers);
  }

  /** The system's cards, without the module's own. */
  get cards() {
    return this.client.game.messages.filter(({ content }) => !content.includes("battle-zones-card"));
  }

  actorOf(name) {
    return this.client.game.scenes.active.tokens.get(unitId(name)).actor;
  }

  async pick(name) {
    await this.change(this.find("[data-change=pick]"), { value: unitId(name) });
  }

  get refusal() {
    return this.texts(".bz-refusal p").join();
  }

  get notices() {
    return this.client.notifications.map(({ message }) => message);
  }
}

let drawn;

/** Names the users whose tabs get a DOM in the fights of the running test. Drawing is half of what a tab costs. */
export function drawFor(...names) {
  drawn = names;
  onTestFinished(() => void (drawn = undefined));
}

/**
 * The ambush, begun and seated: everyone is on a rear line but for `SEATS`. `items` replaces the actors' own, and
 * `windows` names the users whose tabs have a DOM. The setup is an old one, with no extras, unless `setup` gives format 3.
 */
export async function startFight({ windows = drawn ?? ["Gamemaster", "Alice"], seated = true, ...options } = {}) {
  const { system, version, generation, items, setup, turn, change } = options;
  const encounter = readyEncounter("systems");
  if (system) encounter.system = system;
  if (version) encounter.system.version = version;
  for (const actor of items ? encounter.actors : []) {
    actor.items = (items[actor.name] ?? []).map((item) => ({ _id: idOf(item.name), ...item }));
  }
  const flags = encounter.scenes[0].flags["battle-zones"];
  flags.setup = JSON.stringify({ ...JSON.parse(flags.setup), format: 1, ...setup });
  change?.(encounter);

  const table = startHeadless({ encounter, generation });
  onTestFinished(() => {
    table.close();
    expect(table.errors).toEqual([]);
  });
  const join = async (name) => new Seat(table, await table.join(name, { windows: windows.includes(name) }));
  const gm = await join("Gamemaster");
  const order = async (command) => expect(await table.run(gm.api.submit(command))).toEqual({ ok: true });
  const unit = (name) => JSON.parse(JSON.stringify(gm.api.getBattle().units.find(({ id }) => id === unitId(name))));
  const log = [];
  gm.client.Hooks.on("battleZones.command", (_command, events) => void log.push(...JSON.parse(JSON.stringify(events))));

  await table.drawingOnce(async () => {
    await table.run(gm.client.game.combat.startCombat());
    if (seated) {
      const everyone = gm.api.getBattle().units;
      const seatOf = ({ name }) => (typeof seated === "function" ? seated(name) : (SEATS[name] ?? "rear"));
      for (const at of new Set(everyone.map(seatOf))) {
        await order({
          type: "presetSeat",
          at,
          units: everyone.filter((one) => seatOf(one) === at).map(({ id }) => id),
        });
      }
    }
    if (turn) await order({ type: "setTurn", unit: unitId(turn) });
  });
  // Last, since drawing her windows at each step of the seating is slow, and is tested elsewhere.
  const alice = await join("Alice");
  return {
    table,
    gm,
    alice,
    order,
    unit,
    events: (type) => log.filter((event) => event.type === type),
    place: (name, at) => order({ type: "place", unit: unitId(name), at }),
  };
}
