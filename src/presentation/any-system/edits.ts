import * as v from "valibot";
import { parse, refuse, type Result } from "../../engine/result";
import { MAX_MEANINGS, MAX_TYPES, type Description } from "../../systems/description";
import { byType, likelyRangePath, rollMethodsOf } from "../../systems/survey";
import { TERMS } from "../own-words";
import { settingsSchema, type SystemSettings } from "./settings";

/** The world's live actors and items, and the released setting that the description falls back on. */
export interface World {
  readonly actors: readonly unknown[];
  readonly items: readonly unknown[];
  readonly hpPathSetting: string;
}

const name = v.string();

/** Which part of the settings a control of the form sets. */
export const addressSchema = v.variant("field", [
  v.object({ field: v.literal("word"), term: v.picklist(TERMS) }),
  v.object({ field: v.picklist(["hpPath", "hpCountsUp", "hpMaxPath"]), actorType: v.optional(name) }),
  v.object({ field: v.literal("ownHp"), actorType: name }),
  v.object({ field: v.picklist(["attacks", "group", "rangePath", "method", "otherwise"]), itemType: name }),
  v.object({ field: v.literal("meaning"), itemType: name, text: name }),
]);

export type Address = v.InferOutput<typeof addressSchema>;

/** Not yet checked. */
type Edited = Partial<Record<keyof Description, unknown>>;

/** What a type starts with when it is first ticked. */
function suggestedFor(type: string, world: World): object {
  const items = byType(world.items).get(type) ?? [];
  return {
    type,
    group: /spell|magic|power/i.test(type) ? "spells" : /weapon|attack/i.test(type) ? "weapons" : "features",
    rangePath: likelyRangePath(items),
    method: rollMethodsOf(items[0]).find((method) => /^(system\.)?(roll|use)$/.test(method)),
  };
}

function withChanges(list: readonly { type: string }[], type: string, changes: object): object[] {
  return list.map((entry) => (entry.type === type ? { ...entry, ...changes } : entry));
}

function changesOf(description: Description, address: Address, value: unknown, world: World): Edited {
  const { actors, items } = description;
  switch (address.field) {
    case "word":
      return {};
    case "hpPath":
    case "hpCountsUp":
    case "hpMaxPath": {
      const changes = { [address.field]: value };
      return address.actorType === undefined ? changes : { actors: withChanges(actors, address.actorType, changes) };
    }
    case "ownHp": {
      const others = actors.filter(({ type }) => type !== address.actorType);
      const { hpPath = world.hpPathSetting, hpCountsUp, hpMaxPath } = description;
      return { actors: value ? [...others, { type: address.actorType, hpPath, hpCountsUp, hpMaxPath }] : others };
    }
    case "meaning": {
      const { itemType, text } = address;
      const others = items.find(({ type }) => type === itemType)?.meanings.filter((each) => each.text !== text) ?? [];
      return {
        items: withChanges(items, itemType, { meanings: value ? [...others, { text, reach: value }] : others }),
      };
    }
    default: {
      const { itemType, field } = address;
      if (items.some(({ type }) => type === itemType))
        return { items: withChanges(items, itemType, { [field]: value }) };
      // An unticked type gives up its room to one that is wanted.
      const kept = items.length < MAX_TYPES ? items : items.filter(({ attacks }) => attacks);
      return { items: [...kept, { ...suggestedFor(itemType, world), [field]: value }] };
    }
  }
}

/** The settings after one control has changed. Null takes a choice back. */
export function withEdit(
  { description, words }: SystemSettings,
  address: Address,
  value: unknown,
  world: World,
): Result<{ value: SystemSettings }> {
  const next = {
    description: { ...description, ...changesOf(description, address, value ?? undefined, world) },
    words: address.field === "word" ? { ...words, [address.term]: value } : words,
  };
  const checked = parse(settingsSchema, next, "settings");
  const isFull = !checked.ok && /\.(actors|items|meanings)$/.test(String(checked.error.field));
  return isFull ? refuse({ code: "descriptionFull", types: MAX_TYPES, meanings: MAX_MEANINGS }) : checked;
}
