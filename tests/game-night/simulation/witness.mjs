import { createRequire } from "node:module";
import { isDeepStrictEqual } from "node:util";
import { COMBAT } from "./crowd.mjs";

export const engine = createRequire(import.meta.url)("../../../dist/engine.js");

const plain = (value) => JSON.parse(JSON.stringify(value));
const recordsIn = (client) => client.game.combats.get(COMBAT).flags["battle-zones"] ?? {};

export const apiOf = (client) => client.game.modules.get("battle-zones").api;
export const battleIn = (client) => plain(apiOf(client).getBattle(COMBAT));
/** The id of the latest save that a tab has seen. */
export const stampIn = (client) => JSON.parse(recordsIn(client).stamp ?? "{}").id;

const idsWhere = ({ units }, test) => new Set(units.filter(test).map(({ id }) => id));
const without = (battle, ...fields) =>
  Object.fromEntries(Object.entries(battle).filter(([name]) => !fields.includes(name)));

/** A move that is replayed needs no more than the faces that its events tell of. */
function replayed(battle, command, events) {
  const { dice = 0 } = engine.check(battle, command);
  const faces = events.flatMap(({ die }) => die ?? []).slice(0, dice);
  return plain(engine.execute(battle, command, faces).battle ?? {});
}

/** Orders are played above the engine, so it is only checked that their events tell of each unit that they change. */
function isToldOf(before, after, events) {
  const told = JSON.stringify(events);
  const stateOf = ({ at, status, hp, hidden, aloft }) => [at, status, hp, hidden, aloft];
  const earlier = new Map(before.units.map((unit) => [unit.id, unit]));
  const isMovedWithOthers = ({ aboard, side }) =>
    aboard || events.some((event) => event.type === "slipped" && event.side === side);
  return after.units.every(
    (unit) =>
      isDeepStrictEqual(stateOf(unit), stateOf(earlier.get(unit.id))) ||
      told.includes(unit.id) ||
      isMovedWithOthers(unit),
  );
}

/** Whether a command, other than an undo or a redo, leads from one battle to the other. */
export function leadsTo(before, command, events, after) {
  const isAlikeBut = (battle, ...fields) => isDeepStrictEqual(without(battle, ...fields), without(after, ...fields));
  if (["giveOrders", "followOrders"].includes(command.type)) return isToldOf(before, after, events);
  if (["appeal", "answerAppeal"].includes(command.type)) return isAlikeBut(before);
  if (command.type === "cancelOrders") return isAlikeBut(before, "orders");
  if (command.type === "applyHits") return isAlikeBut(before, "hits");
  // The orders keep their own notes of what their units have done.
  return isAlikeBut(replayed(before, command, events), ...(before.orders ? ["orders", "aimedAt"] : []));
}

/**
 * Sits in a tab that no fault disturbs, and checks that each save takes the battle exactly where its command leads
 * from the save before. Nothing can then have been half applied, or applied without an entry in the log.
 */
export class Witness {
  problems = [];
  /** The hidden units and those that are not on the board, by the length of the log. */
  hiddenAt = [];
  absentAt = [];
  /** The items that were rolled. */
  rolls = [];
  /** By log entry, the units that it brought back, with the HP that the battle last saw on them. */
  returns = new Map();
  /** The ordered attacks whose damage has changed an actor's HP. */
  landings = [];
  /** The events of the latest entry that has any. */
  latest = [];
  /** The battle as it was first saved. */
  opening;
  #loggedByStamp = new Map();
  /** By log entry, the battle that undoing or redoing it must bring back. */
  #other = [];

  /** To be made before the fight starts. */
  constructor(client) {
    this.client = client;
    let entry;
    client.Hooks.on("battleZones.command", (command, events) => (entry = plain({ command, events })));
    client.Hooks.on("updateCombat", () => {
      const after = battleIn(client);
      if (after) this.#see(entry, after);
      this.#loggedByStamp.set(stampIn(client), this.#other.length);
      entry = undefined;
    });
    client.Hooks.on("createChatMessage", ({ _source: card }) => {
      const { isItemRoll, stamp } = card.flags.simulation;
      if (isItemRoll) this.rolls.push({ card: plain(card), seen: this.loggedAt(stamp), logged: this.#other.length });
    });
    const hpSeen = new Map();
    client.Hooks.on("updateActor", ({ uuid, system }, _changes, { strike }) => {
      const hp = system.attributes.hp.value;
      const [from, latest] = [hpSeen.get(uuid), this.landings.findLast((landing) => landing.uuid === uuid)];
      if (strike && from !== hp) this.landings.push({ strike, uuid, from, hp, logged: this.#other.length });
      else if (latest?.hp === from && latest?.from === hp) latest.isTakenBack = true;
      hpSeen.set(uuid, hp);
    });
  }

  /** The length of the log at a save, or 0 with no stamp. */
  loggedAt = (stamp) => this.#loggedByStamp.get(stamp) ?? 0;

  #see(entry, after) {
    const before = this.battle ?? (this.opening = after);
    this.battle = after;
    if (entry) this.#check(entry, before, after);
    else if (!isDeepStrictEqual(without(before, "hits"), without(after, "hits")))
      this.problems.push(`The battle changed after ${this.#other.length} entries, with none of its own.`);
    this.hiddenAt[this.#other.length] = idsWhere(after, ({ hidden }) => hidden);
    this.absentAt[this.#other.length] = idsWhere(after, ({ at }) => at === null);
  }

  #check({ command, events }, before, after) {
    const number = this.#other.push(before) - 1;
    if (events.length > 0) this.latest = events;
    const gone = idsWhere(before, ({ status }) => status === "gone");
    const back = after.units.filter(({ id, status }) => gone.has(id) && status !== "gone");
    this.returns.set(
      number,
      back.map(({ id, hp }) => [id, hp ?? JSON.parse(recordsIn(this.client)[`seen_${id}`]).hp]),
    );
    // What follows from the tracker has no command to try again.
    if (!command) return;
    const isRight = ["undo", "redo"].includes(command.type)
      ? isDeepStrictEqual(this.#other.splice(events[0].entry, 1, before)[0], after)
      : leadsTo(before, command, events, after);
    if (!isRight) this.problems.push(`Entry ${number} is not what ${JSON.stringify(command)} does.`);
  }
}
