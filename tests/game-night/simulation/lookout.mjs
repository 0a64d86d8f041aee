import { idOf } from "../../support/headless.mjs";
import { COMBAT } from "./crowd.mjs";
import { apiOf, stampIn } from "./witness.mjs";

/** The ids of the units that a text names, by name or by id. */
export const unitsIn = (text) => [...new Set(text.match(/Unit ?\d+/g))].map(idOf);

/** What tells of earlier steps, and so may name a unit that was in sight then. */
const HISTORY = "#battle-zones-log, .bz-blows, .bz-announcer, .bz-refusal";

/**
 * Notes each unit that a player's tab is shown, as `{ player, where, units, from, to }`. What is shown tells of the time
 * between the saves `from` and `to`, which are stamps. With no `from`, that is the whole fight so far.
 */
export class Lookout {
  sightings = [];

  constructor(count) {
    this.count = count;
  }

  #note({ client }, where, text, from) {
    this.count(`${where} searched`);
    const units = unitsIn(text);
    if (units.length > 0) this.sightings.push({ player: client.name, where, units, from, to: stampIn(client) });
  }

  watch(tab) {
    if (tab.isGm) return;
    const { client } = tab;
    let [stamp, read] = [stampIn(client), 0];
    client.Hooks.on("battleZones.command", (...values) =>
      this.#note(tab, "API answers", JSON.stringify(values), stamp),
    );
    tab.readNotifications = () => {
      const { notifications } = client.window.PracticeTable.bench;
      for (const { message } of notifications.slice(read)) this.#note(tab, "notifications", message, stamp);
      read = notifications.length;
    };
    client.Hooks.on("updateCombat", () => {
      tab.readNotifications();
      stamp = stampIn(client);
    });
  }

  /** Wraps `submit`. An answer may repeat what its command named. */
  async readAnswer(tab, command, answering) {
    const from = stampIn(tab.client);
    const answer = await answering;
    const named = unitsIn(JSON.stringify(command));
    const others = unitsIn(JSON.stringify(answer)).filter((id) => !named.includes(id));
    if (!tab.isGm && tab.ready) this.#note(tab, "API answers", others.join(), from);
    return answer;
  }

  readBattle(tab) {
    if (!tab.isGm)
      this.#note(tab, "API answers", JSON.stringify(apiOf(tab.client).getBattle(COMBAT)), stampIn(tab.client));
  }

  /** To be called when the windows are up to date. */
  readWindows(tab) {
    if (tab.isGm) return;
    const { api, instances } = tab.client.window.foundry.applications;
    for (const window of tab.client.document.querySelectorAll(".application.battle-zones")) {
      // A window that is fading out keeps what it showed when it was closed.
      const isClosing = instances.get(window.id)?.state === api.ApplicationV2.RENDER_STATES.CLOSING;
      const history = (isClosing || window.matches(HISTORY) ? [window] : [...window.querySelectorAll(HISTORY)]).map(
        (part) => part.outerHTML,
      );
      const present = history.reduce((html, part) => html.replace(part, ""), window.outerHTML);
      this.#note(tab, "windows", present, stampIn(tab.client));
      this.#note(tab, "windows", history.join());
    }
  }

  /** The tracker and chat as they are drawn. */
  readPage(tab) {
    if (!tab.isGm) this.#note(tab, "windows", tab.client.document.body.outerHTML);
  }
}

/**
 * Every version of every message, as a sighting by each player who may read it, timed by the length of the log. A card
 * tells of its own steps, and any other message of the moment when it was written.
 */
export function chatSightings(saves, players, loggedAt) {
  const messages = new Map();
  return saves.flatMap(({ kind, entries: [changes] }) => {
    if (kind !== "ChatMessage") return [];
    const message = { ...messages.get(changes._id), ...changes };
    messages.set(changes._id, message);
    if (!changes.content) return [];
    const { author, content, speaker, whisper = [], rolls = [], flags } = message;
    const steps = JSON.parse(flags["battle-zones"]?.steps ?? "[]");
    const written = loggedAt(flags.simulation?.stamp);
    const [from, to] = steps.length > 0 ? [steps[0], steps.at(-1) + 1] : [written - 1, written];
    return players.flatMap((player) => {
      const mayRead = whisper.length === 0 || [author, ...whisper].includes(idOf(player));
      // Everybody is told who has made a whispered roll, unless the module conceals the message.
      const isTold = mayRead || (rolls.length > 0 && !flags["battle-zones"]?.hiddenSpeaker);
      return isTold
        ? { player, where: "chat", units: unitsIn(`${speaker?.alias} ${mayRead && content}`), from, to }
        : [];
    });
  });
}

/** `hiddenAt` has the set of hidden units for each length of the log. A player may see their own. */
export function leaks(sightings, hiddenAt, owners) {
  const problems = sightings.flatMap(({ player, where, units, from, to }) => {
    const isSecret = (id) =>
      hiddenAt[to].has(id) &&
      owners.get(id) !== player &&
      hiddenAt.slice(Math.max(0, from), to).every((hidden) => hidden.has(id));
    return units.filter(isSecret).map((id) => `${player} was shown the hidden ${id} in ${where}, after ${to} entries.`);
  });
  return [...new Set(problems)];
}
