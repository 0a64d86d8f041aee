import { read, readText } from "../../../systems/read";
import { allow, charge } from "../gate";
import { call, unheard, type Link } from "./link";

/** A player's attack is named by its UUID, and an NPC's by its id. */
function rollAttack(item: unknown, type: string): unknown {
  const name = read(item, read(item, "type") === "Weapon" ? "uuid" : "id");
  return call(read(item, "actor.system"), "rollAttack", name, type ? { attack: { type } } : {});
}

const castSpell = (item: unknown, spellUuid: unknown): unknown =>
  call(read(item, "actor.system"), "castSpell", spellUuid, { itemUuid: read(item, "uuid") });

/** The hooks come after the roll's dialog and before anything is spent, and none follows the roll. */
function onRoll(config: unknown): boolean {
  const item: unknown = fromUuidSync(readText(config, "itemUuid"), { strict: false });
  const [type, cast] = [readText(config, "attack.type"), read(config, "cast")];
  // The sheet says whether a player's weapon is thrown. Of an NPC's attack it always gives the first range.
  const distant = read(item, "type") === "Weapon" ? type === "ranged" : undefined;
  const isAllowed = allow({
    item,
    distant,
    source: cast && read(item, "type") !== "Spell" ? { type: "Spell", system: cast } : undefined,
    again: () => (cast ? castSpell(item, read(cast, "spellUuid")) : rollAttack(item, type)),
  });
  if (isAllowed) charge(item);
  return isAllowed;
}

export const shadowdarkLink: Link = {
  listen(isLive) {
    for (const hook of ["SD-Player-Attack", "SD-Player-Spell", "SD-NPC-Attack", "SD-NPC-Spell-Cast"] as const) {
      Hooks.on(hook, (config) => !isLive() || onRoll(config));
    }
  },

  roll(item, { kind }) {
    const type = read(item, "type");
    if (type === "Spell") return castSpell(item, read(item, "uuid"));
    const isSpecialAttack = type === "NPC Special Attack" && read(item, "system.bonuses.attackBonus");
    if (type !== "Weapon" && type !== "NPC Attack" && !isSpecialAttack) return unheard(call(item, "displayCard"));
    return rollAttack(item, kind === "melee" ? "melee" : "ranged");
  },
};
