/* global Item, Actor, ChatMessage, fromUuidSync */

// The hooks, methods and arguments of pf2e 7 and Shadowdark 4, in the order that the systems use them. Each function is
// sent to the clients as text. `spent` lists the slots and ammunition used, and `rolled` the rolls made.

function pf2e() {
  Object.assign(globalThis, { spent: [], rolled: [], slots: 9 });
  // eslint-disable-next-line @typescript-eslint/no-extraneous-class -- pf2e's own is such a class.
  class Check {
    static async roll(check, context, _event, callback) {
      if (!(await foundry.applications.api.DialogV2.wait({ buttons: [{ action: "roll", label: "Roll" }] })))
        return null;
      globalThis.rolled.push(`${context.item.name} ${check.slug}`);
      await callback?.();
      return { total: 10 };
    }
  }
  class SpellcastingEntry {
    system = {
      slots: {
        slot2: { prepared: [{ id: "Boltxxxxxxxxxxxx", expended: true }] },
        slot3: { prepared: [{ id: "Boltxxxxxxxxxxxx" }] },
      },
    };
    async cast(spell, { rank = 2 } = {}) {
      if (globalThis.slots-- <= 0) return;
      globalThis.spent.push(`rank ${rank} slot`);
      await ChatMessage.create({ content: spell.name });
    }
  }
  game.pf2e = { Check };
  CONFIG.PF2E = { Item: { documentClasses: { spellcastingEntry: SpellcastingEntry } } };
  const entry = new SpellcastingEntry();
  const getter = (get) => ({ get, configurable: true });
  Object.defineProperties(Item.prototype, {
    isRanged: getter(function () {
      return !!this._source.system.range;
    }),
    spellcasting: getter(() => entry),
    original: getter(() => undefined),
    variantId: getter(() => null),
    loadVariant: {
      value({ overlayIds }) {
        return Object.create(this, { original: { value: this }, variantId: { value: overlayIds[0] } });
      },
    },
    rollAttack: {
      value() {
        return Check.roll({ slug: "spell" }, { type: "attack-roll", actor: this.actor, item: this });
      },
    },
  });
  function strikeOf(item) {
    const variants = ["strike", "strike-map1", "strike-map2"].map((slug) => ({
      roll: () =>
        Check.roll(
          { slug },
          { type: "attack-roll", actor: item.actor, item },
          null,
          () => item.isRanged && globalThis.spent.push(item.name),
        ),
    }));
    const throwable = !item.isRanged && item.system.traits.value.includes("thrown-10");
    const altUsages = throwable ? [strikeOf(item.clone({ "system.range": 10 }, { keepId: true }))] : [];
    return { type: "strike", item, variants, altUsages };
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
    if (!(await Hooks.call(hook, config))) return false;
    globalThis.rolled.push(`${fromUuidSync(config.itemUuid).name} ${config.attack?.type ?? "cast"}`);
    return false;
  }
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
      const castSpell = (spellUuid, { itemUuid = spellUuid } = {}) => {
        const cast = { spellUuid, range: fromUuidSync(spellUuid).system.range };
        return roll(isNpc ? "SD-NPC-Spell-Cast" : "SD-Player-Spell", { actorId: this.id, itemUuid, cast });
      };
      return { ...this._source.system, rollAttack, castSpell };
    },
  });
}

export const PF2E = { id: "pf2e", version: "7.10.1", script: `(${pf2e})()` };
export const SHADOWDARK = { id: "shadowdark", version: "4.0.4", script: `(${shadowdark})()` };
