import type { Data } from "../shared/data";
import type {
  ActivitySource,
  ActorDocument,
  Ask,
  Choice,
  Host,
  ItemDocument,
  ItemFields,
  PreparedItem,
  Usage,
} from "./systems-host";

/** Gives actors and items a prepared `system`, which differs from their source where dnd5e's does. */
export function prepareDocuments({ Actor, Item, ChatMessage, CONFIG, foundry, game }: Host, ask: Ask): void {
  const { deepClone, escapeHTML } = foundry.utils;
  const OVERRIDE = 5;
  const isVersion6 = parseInt(game.system.version) >= 6;

  function enchanted({ _source }: ItemDocument): ItemFields {
    const system = deepClone(_source.system);
    const enchantments = (_source.effects ?? []).filter(({ type, disabled }) => type === "enchantment" && !disabled);
    for (const { key, mode, value } of enchantments.flatMap(({ changes }) => changes)) {
      const field = /^system\.(activation|range|target)$/.exec(key)?.[1];
      if (field && mode === OVERRIDE) system[field] = JSON.parse(value);
    }
    return system;
  }

  function attackModes({ type, _source: { system } }: ItemDocument): Choice[] {
    if (type !== "weapon") return [];
    const modes = [{ value: "oneHanded", label: "Attack" }];
    const outreaches = Number(system.range?.value) > (system.range?.reach ?? 5);
    if (system.properties?.includes("thr")) modes.push({ value: "thrown", label: "Throw" });
    else if (system.type?.value === "natural" && outreaches) modes.push({ value: "ranged", label: "Ranged" });
    return modes;
  }

  function prepareActivity(system: ItemFields, id: string, source: ActivitySource): ActivitySource {
    const data = { ...deepClone(source), id, name: source.name || source.type } as ActivitySource;
    for (const field of ["activation", "range", "target"] as const) {
      data[field] = { ...data[field], ...(!data[field]?.override && (system[field] as Data | undefined)) };
    }
    const range = data.range ?? {};
    range.value = range.long || Number(range.value) || range.reach || null;
    return data;
  }

  function prepareItem(item: ItemDocument): PreparedItem {
    const system = enchanted(item);
    if (item.type === "weapon" && !system.range?.value)
      system.range = { units: "ft", ...system.range, reach: system.range?.reach ?? 5 };
    const contents = Object.entries(item._source.system.activities ?? {}).flatMap(([id, source]) => {
      const known = CONFIG.DND5E.activityTypes[source.type];
      return known ? [new known.documentClass(item, prepareActivity(system, id, source))] : [];
    });
    return {
      ...system,
      properties: new Set(item._source.system.properties),
      activities: Object.assign(new Map(contents.map((activity) => [activity.id, activity])), { contents }),
      attackModes: attackModes(item),
      get linkedActivity() {
        const [, , itemId, , activityId = ""] = item.flags.dnd5e?.cachedFor?.split(".") ?? [];
        return item.actor.items.get(itemId)?.system.activities.get(activityId) ?? null;
      },
    };
  }

  // Prepared data lasts until the item changes, and so does whatever a module writes to it.
  const prepared = new WeakMap<ItemDocument, { from: string; system: PreparedItem }>();

  Object.defineProperties(Item.prototype, {
    system: {
      get(this: ItemDocument) {
        const from = JSON.stringify(this._source);
        if (prepared.get(this)?.from !== from) prepared.set(this, { from, system: prepareItem(this) });
        return prepared.get(this)?.system;
      },
    },
    use: {
      async value(this: ItemDocument, usage: Usage = {}, dialog: Data = {}, message: Data = {}) {
        const usable = this.system.activities.contents.filter(({ canUse }) => canUse);
        if (usable.length === 0) return ChatMessage.create({ content: escapeHTML(this.name) });
        const choices = usable.map(({ id, name = "" }) => ({ value: id, label: name }));
        const id = choices.length > 1 ? await ask(this.name, choices) : choices[0]?.value;
        return this.system.activities.get(id ?? "")?.use(usage, dialog, message);
      },
    },
  });

  /** What dnd5e would work out from classes and armour is given plain defaults: scores of 14, and 40 HP or more. */
  function prepareActor({ _source: { system } }: ActorDocument): Data {
    const { movement, hp, ac } = system.attributes ?? {};
    const modOf = (key: string): number => Math.floor((system.abilities?.[key]?.value ?? 14) / 2) - 5;
    const { units, hover, ...speeds } = movement ?? {};
    const attributes = {
      ...system.attributes,
      ...(movement && isVersion6 && { movement: { units, hover, speeds } }),
      ...(hp && { hp: { ...hp, max: hp.max ?? Math.max(40, hp.value ?? 0) } }),
      ac: { ...ac, value: ac?.flat ?? 10 + modOf("dex") },
      prof: 2 + Math.floor(Math.max(0, (system.details?.cr ?? 1) - 1) / 4),
    };
    const abilities = Object.fromEntries(["str", "dex"].map((key) => [key, { mod: modOf(key) }]));
    return { ...system, attributes, abilities };
  }

  Object.defineProperties(Actor.prototype, {
    system: {
      get(this: ActorDocument) {
        return prepareActor(this);
      },
    },
    // From version 6 an effect can hide items, as those of a shape-changer's other forms.
    hiddenItems: {
      get(this: ActorDocument) {
        const changes = this.effects.contents.flatMap((each) => (each.disabled ? [] : (each._source.changes ?? [])));
        const ids = changes.flatMap(({ key, value }) => (key === "items.hidden" ? value : []));
        return isVersion6 ? new Set(ids) : undefined;
      },
    },
  });
  CONFIG.specialStatusEffects.FLY = "flying";
  CONFIG.statusEffects = [
    { id: "sleeping", name: "Sleeping", img: "art/moon.svg", statuses: ["incapacitated", "unconscious"] },
    { id: "incapacitated", name: "Incapacitated", img: "art/spiral.svg" },
    { id: "unconscious", name: "Unconscious", img: "art/closed-eye.svg", statuses: ["incapacitated"] },
    { id: "grappled", name: "Grappled", img: "art/net.svg" },
    { id: "poisoned", name: "Poisoned", img: "art/drop.svg" },
  ];
}
