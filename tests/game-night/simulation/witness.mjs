import { createRequire } from "node:module";
import { isDeepStrictEqual } from "node:util";
import { COMBAT } from "./crowd.mjs";

export const engine = createRequire(import.meta.url)("../../../dist/engine.js");

export const apiOf = (client) => client.game.modules.get("battle-zones").api;
export const battleIn = (client) => JSON.parse(JSON.stringify(apiOf(client).getBattle(COMBAT)));

/** Each GM tab rolls one face only, so that a saved roll can be tried again. */
export const FACES = [17, 5, 12];

/**
 * Sits in a tab that no fault disturbs, and checks that each save takes the battle exactly where its command leads
 * from the save before. Nothing can then have been half applied, or applied without an entry in the log.
 */
export class Witness {
  problems = [];
  /** By log entry, the battle that undoing or redoing it must bring back. */
  #other = [];

  constructor(client) {
    this.battle = battleIn(client);
    client.Hooks.on("battleZones.command", (command, events) => this.#see(command, events, battleIn(client)));
  }

  #see(command, events, after) {
    const number = this.#other.push(this.battle) - 1;
    // What follows from the tracker has no command to try again.
    if (
      command &&
      !this.#outcomes(JSON.parse(JSON.stringify(command)), events[0]).some((battle) => isDeepStrictEqual(battle, after))
    )
      this.problems.push(`Entry ${number} is not what ${JSON.stringify(command)} does.`);
    this.battle = after;
  }

  #outcomes(command, event) {
    if (command.type === "appeal" || command.type === "answerAppeal") return [this.battle];
    if (command.type === "undo" || command.type === "redo") return this.#other.splice(event.entry, 1, this.battle);
    const { dice = 0 } = engine.check(this.battle, command);
    return (dice ? FACES : [1]).map((face) => {
      const { battle = null } = engine.execute(this.battle, command, Array(dice).fill(face));
      return JSON.parse(JSON.stringify(battle));
    });
  }
}
