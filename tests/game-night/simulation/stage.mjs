import { idOf, readyEncounter } from "../../support/headless.mjs";
import { crowdedEncounter } from "./crowd.mjs";

export const FULL_HP = 24;

const itemOf = (name, reach, bonus, damage, heals = false) => ({
  _id: idOf(name),
  name,
  type: ["melee", "ranged"].includes(reach) ? "weapon" : "spell",
  system: { reach, bonus, damage, heals },
});
const [SWORD, BOW] = [itemOf("Sword", "melee", 5, "1d8+2"), itemOf("Bow", "ranged", 4, "1d6+1")];
const KITS = [
  [SWORD, BOW],
  [BOW, itemOf("Mending", "touch", null, "1d8", true)],
  [SWORD, itemOf("Firestorm", "area", 3, "1d6")],
];

/**
 * Runs in each tab before the practice game, and marks what the game rolls, so that the audit need not take the module's
 * word for it. A message says whether it is an item's card, and which save its tab had last seen. An ordered attack gets a number, in its working and on the save of its damage.
 */
function markRolls(damageLandsAtOnce) {
  const { Hooks, game } = globalThis;
  let isItemRolled = false;
  Hooks.on("preCreateChatMessage", (message) => {
    const isItemRoll = isItemRolled && !!message.flags["practice-game"];
    if (isItemRoll) isItemRolled = false;
    const { id: stamp } = JSON.parse(game.combat.flags["battle-zones"]?.stamp ?? "{}");
    message.updateSource({ flags: { simulation: { isItemRoll, stamp } } });
  });
  const marking = (adapter) => ({
    ...adapter,
    damageLandsAtOnce,
    roll(...values) {
      isItemRolled = true;
      return adapter.roll(...values);
    },
    async strike(...values) {
      const { working, damage, ...rest } = await adapter.strike(...values);
      const strike = `#${Math.floor(Math.random() * 2 ** 32)}`;
      return { ...rest, working: `${working} ${strike}`, ...(damage && { damage: { ...damage, strike } }) };
    },
    applyDamage: (actor, { strike, ...damage }) =>
      adapter.applyDamage({ system: actor.system, update: (changes) => actor.update(changes, { strike }) }, damage),
  });
  Hooks.once("setup", () => {
    const module = game.modules.get("battle-zones");
    const { api } = module;
    module.api = { ...api, registerAdapter: (adapter) => api.registerAdapter(marking(adapter)) };
  });
}

function actorOf(name, kit, flies, owner) {
  const system = { attributes: { hp: { value: FULL_HP, max: FULL_HP } }, defence: 12, flies };
  return { _id: idOf(name), name, system, items: KITS[kit], ...(owner && { ownership: { [idOf(owner)]: 3 } }) };
}

/** The crowded fight in the practice game. Each hero has a linked actor, and the monsters share a few unlinked ones. */
export function stageFight({ features, ...crowd }) {
  const has = (feature) => features.includes(feature);
  const encounter = crowdedEncounter(crowd);
  const [{ tokens, flags }] = encounter.scenes;
  const actors = new Map();
  for (const [index, token] of tokens.entries()) {
    const owner = encounter.owners.get(token._id);
    const [kit, flies] = [Math.floor(index / 4) % KITS.length, has("flyers") && index % 5 < 2];
    const actor = actorOf(owner ? `Hero ${index}` : `${flies ? "Harpy" : "Goblin"} ${kit}`, kit, flies, owner);
    actors.set(actor._id, actor);
    const shared = { actorId: actor._id, hidden: has("hiding") && index % 6 === 3 };
    Object.assign(token, shared, { actorLink: !!owner, elevation: flies && index % 2 ? 15 : 0 });
    Object.assign(encounter.combats[0].combatants[index], shared);
  }
  const setup = { ...JSON.parse(flags["battle-zones"].setup), selfSeating: has("selfSeating") };
  flags["battle-zones"].setup = JSON.stringify(setup);
  const { system } = readyEncounter("lines", { withGame: true });
  const script = `(${markRolls})(${!has("waitingHits")});\n${system.script}`;
  return { ...encounter, system: { ...system, script }, actors: [...actors.values()] };
}
