import type { Data } from "../shared/data";

interface Source extends Data {
  type?: string;
  level?: number;
  properties?: string[];
  activities?: Record<string, Source>;
}

interface ItemDocument {
  name: string;
  type: string;
  actor: { name: string };
  _source: { system: Source };
}

/** The globals of a client that the stand-in uses. */
interface Host {
  Hooks: Record<"call" | "callAll", (hook: string, ...args: unknown[]) => boolean>;
  Item: { prototype: object };
  Roll: new (formula: string) => { evaluate(): Promise<unknown> };
  ChatMessage: { create(data: Data): Promise<unknown> };
  foundry: {
    utils: { escapeHTML(text: string): string };
    applications: { api: { DialogV2: { wait(config: Data): Promise<string | null> } } };
  };
}

/**
 * Plays dnd5e 5.3 as far as using an item goes: its hooks, their order and their arguments. It knows none of the
 * game's rules. It is sent to the clients as text, so it may use nothing from outside its own body.
 */
function standIn({ Hooks, Item, Roll, ChatMessage, foundry }: Host): void {
  const { DialogV2 } = foundry.applications.api;
  const { escapeHTML } = foundry.utils;
  const ask = (title: string, buttons: { value: string; label: string }[], preset?: string): Promise<string | null> =>
    DialogV2.wait({
      window: { title },
      content: "<p>The game system's own dialog would be here.</p>",
      buttons: buttons.map(({ value, label }) => ({ action: value, label, default: value === preset })),
    });

  function attackModes({ type, _source: { system } }: ItemDocument): { value: string; label: string }[] {
    const thrown = system.properties?.includes("thr") ? [{ value: "thrown", label: "Throw" }] : [];
    return type === "weapon" ? [{ value: "oneHanded", label: "Attack" }, ...thrown] : [];
  }

  function activityOf(item: ItemDocument, id: string, { type }: Source): { use(): Promise<unknown> } {
    const speaker = { alias: item.actor.name };
    const subject = {
      id,
      type,
      item,
      async use(): Promise<unknown> {
        if (!Hooks.call("dnd5e.preUseActivity", subject, {}, {}, {})) return undefined;
        const needsSlot = item.type === "spell" && item._source.system.level;
        if (needsSlot && !(await ask(item.name, [{ value: "cast", label: "Cast" }], "cast"))) return undefined;
        const results = { message: await ChatMessage.create({ speaker, content: escapeHTML(item.name) }) };
        Hooks.call("dnd5e.postUseActivity", subject, {}, results);
        if (type === "attack") void subject.rollAttack();
        return results;
      },
      async rollAttack({ attackMode = attackModes(item)[0]?.value } = {}): Promise<unknown> {
        const config = { subject, attackMode, rolls: [{ options: { attackMode } }] };
        if (!Hooks.call("dnd5e.preRollAttack", config, {}, {})) return null;
        const modes = attackModes(item);
        const buttons = modes.length > 0 ? modes : [{ value: "roll", label: "Attack" }];
        const answer = await ask(item.name, buttons, config.attackMode ?? "roll");
        const rolls = answer ? [{ options: { attackMode: answer === "roll" ? config.attackMode : answer } }] : [];
        if (!Hooks.call("dnd5e.postAttackRollConfiguration", rolls, config, {}, {}) || !answer) return null;
        const flavor = `${escapeHTML(item.name)}: attack roll`;
        await ChatMessage.create({ speaker, flavor, rolls: [await new Roll("1d20").evaluate()] });
        Hooks.callAll("dnd5e.rollAttack", rolls, { subject, ammoUpdate: null });
        return rolls;
      },
    };
    return subject;
  }

  const activitiesOf = (item: ItemDocument): Map<string, { use(): Promise<unknown> }> =>
    new Map(Object.entries(item._source.system.activities ?? {}).map(([id, data]) => [id, activityOf(item, id, data)]));

  Object.defineProperties(Item.prototype, {
    system: {
      get(this: ItemDocument) {
        return { ...this._source.system, activities: activitiesOf(this), attackModes: attackModes(this) };
      },
    },
    use: {
      async value(this: ItemDocument) {
        const [first] = activitiesOf(this).values();
        return first ? first.use() : ChatMessage.create({ content: escapeHTML(this.name) });
      },
    },
  });
}

export const DND5E_STAND_IN = {
  id: "dnd5e",
  version: "5.3.3",
  title: "Stand-in for dnd5e",
  script: `(${standIn})(globalThis);`,
};
