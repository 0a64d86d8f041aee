import { expect, onTestFinished } from "vitest";
import { idOf, readyEncounter, startHeadless } from "../../support/headless.mjs";

export const unitId = (name) => idOf(`t${name}`);
const plain = (value) => JSON.parse(JSON.stringify(value));
const tidy = (text) => text.replace(/\s+/g, " ").trim();

/** In the order of play. Pip and Tamsin are Bob's. */
const CAST = ["Pip", "Goblin 1", "Brenna", "Tamsin", "Goblin 2", "Goblin 3", "Oswin"];

/** The ambush in the practice game, with a small cast, all in front but for `rear`. Only Bob's tab has windows. */
export async function startPracticeFight({ rear = [], gmWindows = false, change, ...options } = {}) {
  const encounter = readyEncounter("lines", { withGame: true });
  const [combat] = encounter.combats;
  combat.combatants = CAST.map((name, index) => ({
    ...combat.combatants.find(({ tokenId }) => tokenId === unitId(name)),
    initiative: 20 - index,
  }));
  change?.(encounter);
  const table = startHeadless({ encounter, ...options });
  onTestFinished(() => {
    table.close();
    expect(table.errors).toEqual([]);
  });
  const gm = await table.join("Gamemaster", { windows: gmWindows });
  const apiOf = (tab) => tab.game.modules.get("battle-zones").api;
  const send = async (command, tab = gm) => plain(await table.run(apiOf(tab).submit(command, combat._id)));
  await table.drawingOnce(async () => {
    await table.run(gm.game.combat.startCombat());
    for (const [at, names] of Object.entries({ rear, front: CAST.filter((name) => !rear.includes(name)) }))
      if (names.length > 0) await send({ type: "presetSeat", at, units: names.map(unitId) });
  });
  const bob = await table.join("Bob", { windows: true });

  const actorOf = (name, tab = gm) => tab.game.scenes.active.tokens.get(unitId(name)).actor;
  const all = (selector, tab = bob) => [...tab.document.querySelectorAll(selector)];
  const button = (selector, text, tab) => all(selector, tab).find(({ textContent }) => textContent.includes(text));
  const records = () => table.world.documents.combats[0].flags["battle-zones"];
  return {
    ...{ table, gm, bob, send, actorOf, button, cast: CAST },
    unit: (name, tab = gm) => plain(apiOf(tab).getBattle(combat._id)).units.find(({ id }) => id === unitId(name)),
    hp: (name, tab) => actorOf(name, tab).system.attributes.hp.value,
    texts: (selector, tab) => all(selector, tab).map(({ textContent }) => tidy(textContent)),
    steps: () => JSON.parse(records().head).steps.next,
    log: () => Array.from({ length: JSON.parse(records().head).logged }, (_, n) => JSON.parse(records()[`log_${n}`])),
    cards: (mark) =>
      table.world.documents.messages
        .filter(({ content }) => content.includes(mark))
        .map(({ content }) => tidy(content.replace(/<\/?span>/g, "").replace(/<[^>]+>/g, " "))),
    async setHp(name, value) {
      await table.run(actorOf(name).update({ "system.attributes.hp.value": value }));
      await table.settle(3000);
    },
    async open(item, tab = bob) {
      button(".bz-item .bz-action-button", item, tab).click();
      await table.settle();
    },
    async use(item, target, dice, tab = bob) {
      tab.queueDice(...dice);
      await this.open(item, tab);
      button(".bz-options button", target, tab).click();
      await table.settle(3000);
    },
  };
}
