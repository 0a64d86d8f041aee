import { interpret } from "./chat.mjs";
import { Thing } from "./objects.mjs";
import { globalsAfterScript, startScript } from "./script-context.mjs";

export { SOURCE } from "./script-context.mjs";

const EVENTS = /^(ready|chat:message|change:campaign:turnorder|change:player:_online|(change|destroy):(graphic|page))$/;
const plain = (value) => JSON.parse(JSON.stringify(value));

/**
 * A stand-in for Roll20's Mod sandbox, running the built script. What the script changes fires no event. An exception
 * that leaves a handler reaches the test, as it would stop every script in a game.
 */
export class Sandbox {
  things = new Map();
  gms = new Set();
  chat = [];
  /** What the script logged, and whatever chat made of its messages beyond showing them. */
  faults = [];
  dice = [];
  /** How many objects the script has made. */
  created = 0;
  /** How often the script has made each of the calls that are dear in Roll20. */
  calls = { createObj: 0, set: 0, remove: 0, findObjs: 0, toFront: 0, sendChat: 0 };
  /** What is not known of Roll20: whether a script's writes fire events, and whether new objects lie under older ones. */
  habits = { echoes: false, stacksUnder: false };
  #handlers;
  #timers;
  #facades = new WeakMap();
  #state = {};
  #now = 0;
  #ids = 0;

  constructor(release) {
    this.campaign = new Thing(this.things, "campaign", "root", release === "jumpgate" ? { _release: release } : {});
  }

  add(type, properties, id = `-N${type}_${String(++this.#ids).padStart(5, "0")}`) {
    const thing = new Thing(this.things, type, id, properties);
    this.things.set(id, thing);
    return thing;
  }

  all(type) {
    return [...this.things.values()].filter((thing) => thing.values._type === type);
  }

  get state() {
    return plain(this.#state);
  }

  /** The fight's records. They are all text, so a shallow copy is a whole one. */
  get records() {
    return { ...this.#state.BattleZones.battle };
  }

  #send(speaker, input, _callback, { noarchive = false } = {}) {
    if (/^(player|character)\|/.test(speaker)) this.faults.push("A message spoke as someone else.");
    for (const { faults, ...message } of interpret(input)) {
      const to =
        message.whisper === undefined ? undefined : this.#addressees(message.whisper, input.startsWith('/w "'));
      if (to?.length === 0) faults.push("was whispered to nobody");
      this.faults.push(...faults.map((fault) => `A message ${fault}: ${message.text}`));
      this.chat.push({ ...message, to, archived: !noarchive });
    }
  }

  /** A name without quotes also reaches whoever has it as their first word. */
  #addressees(name, isQuoted) {
    if (name.toLowerCase() === "gm") return [...this.gms];
    const keyOf = (text) => (isQuoted ? text : text.split(" ")[0]);
    const named = (type, property) =>
      this.all(type).filter((thing) => keyOf(thing.get(property)).toLowerCase() === name.toLowerCase());
    const controllers = named("character", "name").flatMap((character) => character.get("controlledby").split(","));
    return [...named("player", "_displayname").map(({ id }) => id), ...controllers];
  }

  /** Answers one of the script's dear calls. The benchmark wraps this, to take the stand-in's time out of its own. */
  serve(name, answer) {
    this.calls[name]++;
    return answer();
  }

  /** All that a script can reach of an object. A handout's notes are read by a callback, which is answered later. */
  #facadeOf(thing) {
    if (this.#facades.has(thing)) return this.#facades.get(thing);
    const get = (name, callback) => {
      if (name !== "notes") return thing.get(name);
      if (!callback) throw new Error("Notes can be read only with a callback.");
      return void this.#timers.add({ callback: () => callback(thing.get(name)), due: this.#now });
    };
    const set = (changes) =>
      this.serve("set", () => (this.habits.echoes ? this.change(thing, changes) : thing.set(changes)));
    const facade = { id: thing.id, get, set, remove: () => this.serve("remove", () => thing.remove()) };
    this.#facades.set(thing, facade);
    return facade;
  }

  /** A page's objects from the bottom up. */
  stackOn(page) {
    return page
      .get("_zorder")
      .split(",")
      .filter((id) => this.things.has(id));
  }

  #stack({ id }, isOnTop) {
    const page = this.things.get(this.things.get(id).get("_pageid"));
    const others = this.stackOn(page).filter((other) => other !== id);
    page.values._zorder = (isOnTop ? [...others, id] : [id, ...others]).join();
  }

  #globals() {
    const globals = {
      on: (event, handler) => {
        if (!EVENTS.test(event)) throw new Error(`There is no event "${event}".`);
        this.#handlers.push({ event, handler });
      },
      Campaign: () => this.#facadeOf(this.campaign),
      getObj: (type, id) => {
        const thing = this.things.get(id);
        return thing?.values._type === type ? this.#facadeOf(thing) : undefined;
      },
      findObjs: ({ _type, ...rest }) =>
        this.all(_type)
          .filter((thing) => Object.entries(rest).every(([name, value]) => thing.get(name) === value))
          .map((thing) => this.#facadeOf(thing)),
      createObj: (type, properties) => {
        if (type === "macro" && this.things.has(properties.playerid)) return this.add(type, properties).facade;
        const drawing = this.campaign.get("release") === "jumpgate" ? "pathv2" : "path";
        if (type === "handout") return this.#facadeOf(this.add(type, { ...properties, notes: "null" }));
        // A picture must be a thumbnail from a user's library.
        if (type === "graphic" && !/d20\.io\/images\/.*\/thumb\.\w+\?\d+$/.test(properties.imgsrc)) return undefined;
        if (![drawing, "text", "graphic"].includes(type)) throw new Error(`A ${type} cannot be made here.`);
        if (!this.things.has(properties._pageid ?? properties.pageid)) throw new Error("The object has no page.");
        this.created++;
        const thing = this.add(type, properties);
        this.#stack(thing, !this.habits.stacksUnder);
        return this.#facadeOf(thing);
      },
      toFront: (thing) => this.#stack(thing, true),
      playerIsGM: (id) => this.gms.has(id),
      randomInteger: (sides) => {
        if (this.rollDie) return this.rollDie(sides);
        if (sides !== 20 || this.dice.length === 0) throw new Error(`The test did not expect a d${sides}.`);
        return this.dice.shift();
      },
      sendChat: (...given) => this.#send(...given),
      log: (text) => this.faults.push(`Logged: ${text}`),
      setTimeout: (callback, delay) => {
        const timer = { callback, due: this.#now + delay };
        this.#timers.add(timer);
        return timer;
      },
      clearTimeout: (timer) => this.#timers.delete(timer),
    };
    for (const [name, answer] of Object.entries(globals))
      if (name in this.calls) globals[name] = (...given) => this.serve(name, () => answer(...given));
    return globals;
  }

  /** Adds records to those that outlast a fight, as if they had been stored earlier. */
  store(records) {
    Object.assign(this.#state.BattleZones.game, records);
  }

  /** Starts the script afresh. Only objects and `state` survive, the latter as JSON. */
  restart(state = this.#state) {
    this.#handlers = [];
    this.#timers = new Set();
    this.#state = startScript(this.#globals(), state);
    this.fire("ready");
  }

  get globalNames() {
    return globalsAfterScript({ ...this.#globals(), on() {} });
  }

  fire(name, ...given) {
    for (const { event, handler } of [...this.#handlers]) if (event === name) handler(...given);
  }

  /** A person's change, which fires its event once. */
  change(thing, changes) {
    const before = { ...thing.values };
    thing.set(changes);
    const type = thing.get("_type");
    this.fire(type === "campaign" ? "change:campaign:turnorder" : `change:${type}`, thing.facade, before);
  }

  destroy(thing) {
    thing.remove();
    this.fire(`destroy:${thing.get("_type")}`, thing.facade);
  }

  wait(milliseconds = 1000) {
    this.#now += milliseconds;
    for (const timer of [...this.#timers]) if (timer.due <= this.#now && this.#timers.delete(timer)) timer.callback();
  }
}
