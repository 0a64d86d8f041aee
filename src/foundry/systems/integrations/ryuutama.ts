import { isRecord, read } from "../../../systems/read";
import { call, innateAttack, wrapRoll, type Integration } from "./integration";

const CREATURE = "ryuutama.data.actor.templates.CreatureData";

const isSpell = (item: unknown): boolean => read(item, "type") === "spell";

/** An attack names no weapon. A traveler uses the equipped one, unless it is broken, and a monster has none. */
function weaponOf(actor: unknown): unknown {
  if (read(actor, "type") === "monster") return innateAttack(actor, "monsterAttack");
  const weapon = read(actor, "system.equipped.weapon");
  return read(weapon, "system.isUsable") ? weapon : innateAttack(actor, "unarmed");
}

function itemOfCheck(actor: unknown, check: unknown): unknown {
  const type = read(check, "type");
  if (type === "accuracy") return weaponOf(actor);
  return type === "magic" ? call(read(actor, "items"), "get", read(check, "magic.item")) : undefined;
}

function use(item: unknown, ...configs: unknown[]): unknown {
  const creature = read(item, "actor.system");
  return isSpell(item) ? call(creature, "castSpell", item, ...configs) : call(creature, "rollAttack", ...configs);
}

export const ryuutamaIntegration: Integration = {
  listen(guard) {
    wrapRoll(guard, `${CREATURE}.prototype.rollCheck`, ({ self, args, proceed, again }) => {
      const [check, dialog, message] = args;
      const item = itemOfCheck(read(self, "parent"), check);
      if (!item) return proceed();
      // An attack or spell posts the check's card itself, so a retry must repeat the whole use to show the roll.
      const isPartOfUse = isRecord(message) && message.create === false;
      const useAgain = (): unknown => use(item, check, dialog, {});
      return guard.aroundRoll({ item, again: isPartOfUse ? useAgain : again }, proceed);
    });
  },

  // A party is an actor too, but makes no checks.
  itemsOf: (actor) => (read(actor, "system.rollCheck") ? [weaponOf(actor), ...actor.items.filter(isSpell)] : []),

  roll: (item) => use(item),
};
