/* global Item, Actor, ChatMessage, Roll, fromUuidSync */

// The hooks, methods and arguments of pf2e 7 and Shadowdark 4, in the order that the systems use them. Each function is
// sent to the clients as text. `spent` lists the slots and ammunition used, and `rolled` the rolls made.

function pf2e() {
  Object.assign(globalThis, { spent: [], rolled: [] });
  // eslint-disable-next-line @typescript-eslint/no-extraneous-class -- pf2e's own is such a class.
  class Check {
    static async roll(check, context, event, callback) {
      if (!(await confirmed(event, "showCheckDialogs"))) return null;
      globalThis.rolled.push([context.item.name, check.slug, ...(check.modifiers ?? [])].join(" "));
      await callback?.();
      if (!context.dc) return { total: 10 };
      const bonus = check.modifiers.reduce((sum, { modifier = 0 }) => sum + modifier, context.bonus);
      const roll = await new Roll(`1d20 + ${bonus}`, {}, { showBreakdown: context.actor.hasPlayerOwner }).evaluate();
      const byTotal = [-9, 0, 10].filter((margin) => roll.total >= context.dc + margin).length;
      const byFace = { 1: -1, 20: 1 }[roll.dice[0].total] ?? 0;
      roll.options.degreeOfSuccess = Math.max(0, Math.min(3, byTotal + byFace));
      if (context.createMessage) await roll.toMessage();
      return roll;
    }
  }

  // Shift reverses the user's setting, whichever way that is.
  const settings = { showCheckDialogs: true, showDamageDialogs: false };
  Hooks.once("ready", () => Object.defineProperty(game.user, "settings", { value: settings }));
  const confirmed = (event, setting) =>
    settings[setting] === Boolean(event?.shiftKey) ||
    foundry.applications.api.DialogV2.wait({ buttons: [{ action: "roll", label: "Roll" }] });

  async function rollDamage(item, multiplier, { event, createMessage = true }) {
    if (!(await confirmed(event, "showDamageDialogs"))) return null;
    const [{ damage, damageType: type }] = Object.values(item.system.damageRolls);
    const roll = await new Roll(damage, {}, { type }).evaluate();
    roll.total *= multiplier;
    if (createMessage) await roll.toMessage();
    return Object.assign(roll, { instances: [{ type, total: roll.total, persistent: false }] });
  }

  Object.assign(Actor.prototype, {
    getSelfRollOptions: (prefix = "self") => [`${prefix}:type:npc`],
    // Only a roll has a type to resist. The system always posts what was taken.
    async applyDamage({ damage, token, rollOptions = new Set() }) {
      const { hp, resistances = [] } = this.system.attributes;
      const holds = ({ type, exceptions = [] }) =>
        type === damage.options?.type && !exceptions.some((each) => rollOptions.has(`item:${each}`));
      const amount = Math.max(0, (damage.total ?? damage) - (resistances.find(holds)?.value ?? 0));
      const absorbed = Math.min(hp.temp ?? 0, amount);
      const left = { temp: (hp.temp ?? 0) - absorbed, value: Math.max(0, hp.value - amount + absorbed) };
      await this.update({ "system.attributes.hp": left });
      if (left.value === 0 && !this.hasPlayerOwner) await this.toggleStatusEffect("dead", { active: true });
      await ChatMessage.create({
        speaker: ChatMessage.getSpeaker({ token }),
        content: `${token.name} takes ${amount}`,
      });
    },
  });

  // The actor's own data holds what an entry would: `system.slots`, and `system.casting` for its kind.
  class SpellcastingEntry {
    constructor({ slots = {}, casting = "prepared" }) {
      this.system = { slots };
      this.isPrepared = casting === "prepared" || casting === "flexible";
      this.isFlexible = casting === "flexible";
      this.isSpontaneous = casting === "spontaneous";
      this.isInnate = casting === "innate";
    }
    async cast(spell, { rank = spell.rank, consume = true } = {}) {
      if (consume && !spell.isCantrip) {
        const slots = this.system.slots[`slot${rank}`];
        const holding = slots?.prepared?.filter(({ id }) => id === spell.id) ?? [];
        if (this.isPrepared && !this.isFlexible) {
          if (holding.length === 0) throw new Error("The spell is in no slot");
          if (holding.every(({ expended }) => expended)) return;
        } else if (!this.isInnate && !slots?.value) return;
        globalThis.spent.push(`rank ${rank} slot`);
      }
      await spell.toMessage();
    }
  }

  class Consumable {
    constructor(item, castsWithoutEntry) {
      this.actor = item.actor;
      this.name = item.name;
      this.embeddedSpell = item.clone({ ...item.system.spell, _id: "embeddedSpell000" }, { keepId: true });
      this.castsWithoutEntry = castsWithoutEntry;
    }
    // The cast is not awaited, and the item is used up whatever comes of it.
    async consume() {
      const spell = this.embeddedSpell;
      void (this.castsWithoutEntry ? spell.toMessage() : spell.spellcasting.cast(spell, { consume: false }));
      globalThis.spent.push(this.name);
    }
  }

  class Token {
    constructor(document) {
      this.document = document;
    }
    distanceTo({ document: { x, y } }) {
      return Math.round((Math.hypot(x - this.document.x, y - this.document.y) / 100) * 5);
    }
    canFlank(target, reach) {
      return this.document.disposition !== target.document.disposition && reach >= this.distanceTo(target);
    }
    // As with Gang Up, any second attacker in reach will do.
    isFlanking(target, reach) {
      const others = this.document.parent.tokens.filter((other) => other !== this.document);
      return this.canFlank(target, reach) && others.some((other) => new Token(other).canFlank(target, reach));
    }
  }

  const rollItemMacro = (uuid) => fromUuidSync(uuid).toMessage();
  class Modifier {
    constructor({ label, modifier }) {
      Object.assign(this, { label: game.i18n.localize(label), modifier });
    }
    toString() {
      return `${this.label} ${this.modifier}`;
    }
  }
  const checkOf = (slug, modifiers = []) => ({ slug, modifiers, push: (modifier) => modifiers.push(modifier) });
  Object.defineProperty(Actor.prototype, "conditions", {
    get() {
      const items = this.items.filter(({ type }) => type === "condition");
      return {
        active: items.map(({ name, img, system }) => ({ name, img, system, slug: system.slug, appliedBy: null })),
      };
    },
  });
  game.pf2e = { Check, Modifier, rollItemMacro };
  CONFIG.PF2E = {
    Item: { documentClasses: { spellcastingEntry: SpellcastingEntry, consumable: Consumable } },
    damageTypes: { slashing: "Slashing" },
  };
  CONFIG.Token.objectClass = Token;

  // The class is not exposed, and an aura asks for the distance and then for the squares that it covers.
  class TokenAura {
    constructor(token, radius) {
      Object.assign(this, { token, radius });
    }
    containsToken(token) {
      if (new Token(this.token).distanceTo(new Token(token)) > this.radius) return false;
      return Math.hypot(token.x - this.token.x, token.y - this.token.y) / 20 <= this.radius;
    }
  }
  CONFIG.Token.documentClass.prototype.auras = new Map();
  CONFIG.Token.documentClass.prototype.prepareData = function () {
    const radius = this.actor?.system.auraRadius;
    this.auras = new Map(radius ? [["aura", new TokenAura(this, radius)]] : []);
  };
  Object.defineProperty(CONFIG.Scene.documentClass.prototype, "checkAuras", {
    value() {
      const auras = this.tokens.contents.flatMap((token) => [...token.auras.values()]);
      const inside = this.tokens.filter((token) => auras.some((aura) => aura.containsToken(token)));
      globalThis.inAuras = inside.map(({ name }) => name);
    },
  });

  const getter = (get) => ({ get, configurable: true });
  Object.defineProperties(Item.prototype, {
    isRanged: getter(function () {
      return !!this._source.system.range;
    }),
    dealsDamage: getter(function () {
      return !!this.system.damageRolls;
    }),
    getRollOptions: {
      value(prefix) {
        return this.system.traits.value.map((trait) => `${prefix}:${trait}`);
      },
    },
    isCantrip: getter(function () {
      return this.system.traits.value.includes("cantrip");
    }),
    baseRank: getter(function () {
      return this.system.level.value;
    }),
    rank: getter(function () {
      return this.system.location?.heightenedLevel ?? this.baseRank;
    }),
    spellcasting: getter(function () {
      return new SpellcastingEntry(this.actor._source.system);
    }),
    original: getter(() => undefined),
    variantId: getter(() => null),
    loadVariant: {
      value({ overlayIds }) {
        return Object.create(this, { original: { value: this }, variantId: { value: overlayIds[0] } });
      },
    },
    toMessage: {
      async value(_event, { create = true } = {}) {
        const variant = this.variantId ? { variant: { overlays: ["3", this.variantId] } } : {};
        const data = { content: this.name, flags: { pf2e: { origin: { uuid: this.uuid, ...variant } } } };
        return create ? (globalThis.card = await ChatMessage.create(data)) : data;
      },
    },
    rollAttack: {
      value() {
        return Check.roll(checkOf("spell"), { type: "attack-roll", actor: this.actor, item: this });
      },
    },
  });

  /** What a variant's button on the last card does. */
  globalThis.chooseVariant = async (spell, id) =>
    globalThis.card.update(await spell.loadVariant({ overlayIds: [id] }).toMessage(null, { create: false }));

  /** What the tokens' positions do to a strike, or null if it is beyond the maximum range. */
  function modifiersOf(item, origin, target) {
    const { range, traits } = item.system;
    const traitFeet = (name) => Number(traits.value.find((trait) => trait.startsWith(`${name}-`))?.split("-")[1]);
    if (!item.isRanged) return origin.isFlanking(target, traitFeet("reach") || 5) ? ["flanking"] : [];
    const distance = origin.distanceTo(target);
    if (distance > range * 6) return null;
    const increment = Math.max(Math.ceil(distance / range), 1);
    const penalty = increment && increment !== 1 ? [`range -${(increment - 1) * 2}`] : [];
    return Number.isInteger(distance) && distance <= traitFeet("volley") ? [...penalty, "volley"] : penalty;
  }

  function strikeOf(item) {
    const variants = ["strike", "strike-map1", "strike-map2"].map((slug, mapIncreases) => ({
      async roll({ origin, target, event, options, modifiers: given = [], createMessage = true } = {}) {
        const modifiers = origin ? modifiersOf(item, new Token(origin), new Token(target)) : [];
        if (!modifiers) return void ui.notifications.warn("Out of range");
        const spendAmmunition = () => item.isRanged && globalThis.spent.push(item.name);
        const dc = !origin && target && (target.document.actor.system.attributes.ac?.value ?? 10);
        const bonus = (item.system.bonus?.value ?? 0) - 5 * mapIncreases;
        return Check.roll(
          checkOf(slug, [...modifiers, ...given]),
          { type: "attack-roll", actor: item.actor, item, options: new Set(options), dc, bonus, createMessage },
          event,
          spendAmmunition,
        );
      },
    }));
    const [damage, critical] = [1, 2].map((multiplier) => (params) => rollDamage(item, multiplier, params));
    const throwable = !item.isRanged && item.system.traits.value.includes("thrown-10");
    const altUsages = throwable ? [strikeOf(item.clone({ "system.range": 10 }, { keepId: true }))] : [];
    return { type: "strike", item, variants, altUsages, damage, critical };
  }
  Object.defineProperty(
    Actor.prototype,
    "system",
    getter(function () {
      return {
        ...this._source.system,
        actions: this.items.filter(({ type }) => ["weapon", "melee"].includes(type)).map(strikeOf),
      };
    }),
  );
}

function shadowdark() {
  Object.assign(globalThis, { spent: [], rolled: [] });
  async function roll(hook, config) {
    if (!(await foundry.applications.api.DialogV2.wait({ buttons: [{ action: "roll", label: "Roll" }] }))) return false;
    // The dialog has overwritten whatever was set before it opened.
    config.mainRoll = { advantage: globalThis.chosenAdvantage ?? 0 };
    if (!(await Hooks.call(hook, config))) return false;
    const dice = [" 2d20kl", "", " 2d20kh"][Math.sign(config.mainRoll.advantage) + 1];
    globalThis.rolled.push(`${fromUuidSync(config.itemUuid).name} ${config.attack?.type ?? "cast"}${dice}`);
    return false;
  }
  Item.prototype.displayCard = async function () {
    globalThis.rolled.push(`${this.name} card`);
  };
  async function rollDice({ formula, type, criticalHit, dc }) {
    const doubled = formula.replace(/^(\d*)d/, (_all, count) => `${(count || 1) * 2}d`);
    const roll = await new Roll(type === "damage" && criticalHit ? doubled : formula).evaluate();
    const face = roll.dice[0]?.total;
    // Success goes by the total alone, and is null without a DC.
    return Object.assign(roll, {
      criticalSuccess: face === 20,
      criticalFailure: face === 1,
      success: dc ? roll.total >= dc : null,
    });
  }
  Object.defineProperty(game.system, "dice", { value: { roll: rollDice } });
  async function configureAttack(config) {
    const { name, system } = fromUuidSync(config.itemUuid);
    const { bonuses, damage } = system;
    globalThis.rolled.push(`${name} ${config.attack.type}`);
    config.mainRoll = { formula: `d20 + ${bonuses?.attackBonus ?? 0}`, advantage: 0 };
    if (damage?.value) config.damageRoll = { formula: damage.value };
  }
  Object.assign(Actor.prototype, {
    getRollData: () => ({}),
    // It awaits nothing, and marks the fallen itself.
    async applyDamage(amount) {
      const value = Math.max(0, this.system.attributes.hp.value - parseInt(amount));
      void this.update({ "system.attributes.hp.value": value });
      for (const combatant of value === 0 ? game.combat.combatants.filter(({ actor }) => actor === this) : []) {
        void combatant.update({ defeated: true });
        for (const status of this.type === "npc" ? ["dead"] : ["prone", "unconscious"])
          void this.toggleStatusEffect(status, { active: true, overlay: true });
      }
    },
  });
  /** Clicks a spell's button on an NPC's sheet. Focusing makes the very same call as casting. */
  globalThis.clickNpcSpell = (spell, action) => {
    const sheet = document.createElement("form");
    const button = sheet.appendChild(document.createElement("a"));
    Object.assign(button.dataset, { action, itemUuid: spell.uuid });
    button.onclick = () => spell.actor.system.castSpell(spell.uuid);
    Hooks.callAll("renderActorSheet", {}, [sheet]);
    button.click();
  };
  Object.defineProperty(Actor.prototype, "system", {
    get() {
      const isNpc = this.type === "npc";
      const rollAttack = (name, { attack } = {}) => {
        const item = isNpc ? this.items.get(name) : fromUuidSync(name);
        const type = attack?.type ?? item.system.type ?? (item.system.ranges[0] === "close" ? "melee" : "ranged");
        return roll(isNpc ? "SD-NPC-Attack" : "SD-Player-Attack", {
          actorId: this.id,
          itemUuid: item.uuid,
          attack: { type },
        });
      };
      const castSpell = (spellUuid, { itemUuid = spellUuid, cast: { focus = false } = {} } = {}) => {
        const cast = { spellUuid, focus, range: fromUuidSync(spellUuid).system.range };
        return roll(isNpc ? "SD-NPC-Spell-Cast" : "SD-Player-Spell", { actorId: this.id, itemUuid, cast });
      };
      const attributes = { ac: { value: 10 }, ...this._source.system.attributes };
      return {
        ...this._source.system,
        attributes,
        rollAttack,
        castSpell,
        rollConfigGenerators: { attack: configureAttack },
      };
    },
  });
}

export const PF2E = { id: "pf2e", version: "7.10.1", script: `(${pf2e})()` };
export const SHADOWDARK = { id: "shadowdark", version: "4.0.4", script: `(${shadowdark})()` };
