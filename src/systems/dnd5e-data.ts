import { isRecord, read, readEntries, readList, readText } from "./read";

/** What an enchantment can change on an item, and its reach or timing depends on. */
const ENCHANTED_FIELDS = ["activation", "range", "target", "properties"];

export const typeOf = (data: unknown): string => readText(data, "type");

/** Midi-QOL can register its own kinds beside the system's: `midiAttack` is an `attack`. */
export const activityType = (activity: unknown): string => typeOf(activity).replace(/^midi/, "").toLowerCase();

/** An activity takes its activation, range and target from its item, unless it overrides them. */
export function inherited(item: unknown, activity: unknown, field: string): unknown {
  const own = read(activity, field);
  return read(own, "override") ? own : (read(item, `system.${field}`) ?? own);
}

const activitiesOf = (item: unknown): unknown[] => readList(item, "system.activities.contents");

/** False for what the system would refuse, such as the spell in a wand that is not attuned. */
export function canUse(item: unknown): boolean {
  // From version 6 an effect can hide items, as those of a shape-changer's other forms.
  if (readList(item, "actor.hiddenItems").includes(read(item, "id"))) return false;
  if (read(item, "system.linkedActivity.canUse") === false) return false;
  const activities = activitiesOf(item);
  return activities.length === 0 || activities.some((activity) => read(activity, "canUse") !== false);
}

const fieldsOf = (data: unknown): Record<string, unknown> => (isRecord(data) ? data : {});

/**
 * A live item's source, plus the fields that only its prepared data has. For example, a legendary action's spell gets
 * its timing from an enchantment. An activity's range and attack type stay as stored, since preparing swaps in the long
 * range and fills a blank type with "melee".
 */
export function currentData(item: unknown): unknown {
  const source = fieldsOf(read(item, "_source"));
  const system = { ...fieldsOf(source.system) };
  for (const field of ENCHANTED_FIELDS) {
    if (field in system) system[field] = read(item, `system.${field}`);
  }

  const prepared = new Map(activitiesOf(item).map((activity) => [readText(activity, "id"), activity]));
  const activities = readEntries(source, "system.activities").map(([id, stored]) => {
    const activity = prepared.get(id) ?? stored;
    return [id, { ...fieldsOf(stored), activation: read(activity, "activation"), canUse: read(activity, "canUse") }];
  });
  system.activities = Object.fromEntries(activities);
  return { ...source, system, castBy: readText(item, "system.linkedActivity.item.name") };
}
