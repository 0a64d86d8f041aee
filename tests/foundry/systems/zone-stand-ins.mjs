/* global Item, Actor, Combat, ChatMessage */

// The methods and arguments of 13th Age 1.40, Ryuutama 2 and Forbidden Lands 14, in the order that the systems use them.
// Each function is sent to the clients as text. `rolled` lists the rolls made, and `spent` what they used up.

const ask = () => foundry.applications.api.DialogV2.wait({ buttons: [{ action: "roll", label: "Roll" }] });

function thirteenthAge(ask) {
  // Only a power with no uses left asks first. Its card is its roll.
  Item.prototype.roll = async function () {
    const uses = this.system.quantity?.value;
    if (uses === 0 && this.system.powerUsage?.value !== "at-will" && !(await ask())) return undefined;
    if (uses > 0) globalThis.spent.push(this.name);
    globalThis.rolled.push(this.name);
    return ChatMessage.create({ content: this.name });
  };
}

function ryuutama(ask) {
  class CreatureData {
    constructor(actor) {
      const { resources, weapon } = actor._source.system;
      const item = actor.items.getName(weapon);
      const isUsable = !item?.system.modifiers.includes("broken");
      const live = item && Object.create(item, { system: { value: { ...item.system, isUsable } } });
      // What is left is worked out, so a write to it is lost.
      const { max, spent } = resources.stamina;
      this.parent = actor;
      this.resources = { stamina: { max, spent, value: max - spent } };
      if (actor.type === "traveler") this.equipped = { weapon: live ?? null };
    }
    async rollCheck({ type, magic }, { configure = true } = {}, { create = true } = {}) {
      if (configure && !(await ask())) return null;
      const weapon = this.equipped?.weapon;
      const item = type === "accuracy" ? weapon?.system.isUsable && weapon : this.parent.items.get(magic?.item);
      if (magic) globalThis.spent.push("MP");
      globalThis.rolled.push(item ? item.name : type);
      return create ? ChatMessage.create({ content: type }) : { content: type };
    }
    // These two change the configs that they are given, and post the check's card themselves.
    async rollAttack(check = {}, dialog = {}, message = {}) {
      return this.#post(Object.assign(check, { type: "accuracy" }), dialog, message, "with damage");
    }
    async castSpell(spell, check = {}, dialog = {}, message = {}) {
      return this.#post({ ...check, type: "magic", magic: { item: spell.id } }, dialog, message, spell.name);
    }
    async #post(check, dialog, message, part) {
      const { create = true } = message;
      message.create = false;
      const data = await this.rollCheck(check, dialog, message);
      return data && create ? ChatMessage.create({ content: `${data.content} ${part}` }) : data;
    }
  }
  globalThis.ryuutama = { data: { actor: { templates: { CreatureData } } } };
  Object.defineProperty(Actor.prototype, "system", {
    get() {
      return new CreatureData(this);
    },
  });

  const { nextRound } = Combat.prototype;
  Combat.prototype.nextRound = async function () {
    const updates = this.combatants.map(({ id, flags }) => {
      const initiative = flags.ryuutama?.delayed;
      return { _id: id, ...(initiative && { initiative, "flags.ryuutama.delayed": 0 }) };
    });
    await this.updateEmbeddedDocuments("Combatant", updates, { render: false, turnEvents: false });
    return nextRound.call(this);
  };
}

function forbiddenLands(ask) {
  async function rollInDialog(name) {
    if (!(await ask())) throw new Error("Roll cancelled");
    globalThis.rolled.push(name);
    return { roll: {}, message: {} };
  }
  class ActorSheet {
    constructor(actor) {
      this.actor = actor;
    }
    rollGear(id) {
      const item = this.actor.items.get(id);
      if (item.isBroken) throw new Error("The item is broken");
      return rollInDialog(item.name);
    }
    rollAction(action) {
      return rollInDialog(action);
    }
    rollSpell(id) {
      if (this.actor.type === "monster") throw new TypeError("A monster has no Willpower to read");
      return rollInDialog(this.actor.items.get(id).name);
    }
  }
  class CharacterSheet extends ActorSheet {}
  class MonsterSheet extends ActorSheet {
    async rollSpecificAttack(id) {
      const { type, name } = this.actor.items.get(id);
      if (type !== "monsterAttack") return this.rollGear(id);
      globalThis.rolled.push(name);
      return {};
    }
  }
  CONFIG.Actor.sheetClasses = {
    character: { "another-module.Sheet": {}, "forbidden-lands.CharacterSheet": { cls: CharacterSheet } },
    monster: { "forbidden-lands.MonsterSheet": { cls: MonsterSheet } },
  };
  Object.defineProperty(Actor.prototype, "sheet", {
    get() {
      return this.type === "monster" ? new MonsterSheet(this) : new CharacterSheet(this);
    },
  });
  Object.defineProperties(Item.prototype, {
    state: {
      get() {
        return this.flags["forbidden-lands"]?.state ?? "";
      },
    },
    isBroken: {
      get() {
        return this.system.bonus?.value === 0;
      },
    },
    sendToChat: {
      async value() {
        globalThis.rolled.push(`${this.name} card`);
      },
    },
  });
}

/** Year Zero Combat 1.6, which Forbidden Lands requires. `decks` holds the cards of each draw, by token id. */
function yearZeroCombat() {
  const { _prepare, startCombat, nextRound } = Combat.prototype;
  Combat.prototype._prepare = function (...args) {
    _prepare.apply(this, args);
    this.turns = this.turns.toSorted((a, b) => a.initiative - b.initiative);
  };
  async function draw(combat) {
    const deck = globalThis.decks.shift();
    const cards = combat.combatants.map(({ id, tokenId }) => ({ _id: id, initiative: deck[tokenId].shift() }));
    await combat.updateEmbeddedDocuments("Combatant", cards);
    await combat.update({ turn: 0 }, { diff: false });
  }
  // A fast monster gets a row for each of its cards.
  Combat.prototype.startCombat = async function () {
    const copies = this.combatants.contents.flatMap(({ tokenId, sceneId }) =>
      globalThis.decks[0][tokenId].slice(1).map(() => ({ tokenId, sceneId })),
    );
    await this.createEmbeddedDocuments("Combatant", copies);
    await draw(this);
    return startCombat.call(this);
  };
  // A redraw takes the tracker to the top of the old round before the new one begins.
  Combat.prototype.nextRound = async function () {
    await this.update({ [`flags.yze-combat.history.${this.round}`]: this.combatants.map(({ id }) => id) });
    if (globalThis.decks.length > 0) {
      const blanks = this.combatants.map(({ id }) => ({ _id: id, initiative: null }));
      await this.updateEmbeddedDocuments("Combatant", blanks);
      await draw(this);
    }
    return nextRound.call(this);
  };
}

const scriptOf = (system) => `Object.assign(globalThis, { spent: [], rolled: [] }); (${system})(${ask});`;

export const THIRTEENTH_AGE = { id: "archmage", version: "1.40.1", script: scriptOf(thirteenthAge) };
export const RYUUTAMA = { id: "ryuutama", version: "2.0.0", script: scriptOf(ryuutama) };
export const FORBIDDEN_LANDS = { id: "forbidden-lands", version: "14.0.4", script: scriptOf(forbiddenLands) };

export const yearZeroCombatWith = (decks) => ({
  id: "yze-combat",
  version: "1.6.1",
  script: `globalThis.decks = ${JSON.stringify(decks)}; (${yearZeroCombat})();`,
});

/** Gives the ambush's actors a system's own types and data. */
export function recast({ actors }, [hero, foe], dataOf) {
  for (const actor of actors) Object.assign(actor, { type: actor.type === "npc" ? foe : hero, system: dataOf(actor) });
}
