import type { BuiltInAdapter, ItemProfile, UseInput } from "./adapter";
import { reachOf } from "./daggerheart-reach";
import { read, readEntries, readText } from "./read";

const ACTION_ROLLS = ["attack", "spellcast", "trait"];

/** Action types that only track a countdown or offer a menu of other actions. */
const BOOKKEEPING = ["countdown", "grouped"];

/** Stored as an object, and prepared as a collection. */
export function actionsOf(item: unknown): unknown[] {
  const prepared = read(item, "system.actions.contents");
  const actions = Array.isArray(prepared) ? prepared : readEntries(item, "system.actions").map(([, action]) => action);
  const attack = read(item, "system.attack");
  return attack ? [attack, ...actions] : actions;
}

/**
 * The actions on which a unit spends the spotlight. Reactions are free and unlimited, and so are the further buttons of
 * an item, such as the damage that a burning target takes later.
 */
function deedsAmong(actions: readonly unknown[], form: unknown): unknown[] {
  if (form === "reaction") return [];
  const candidates = actions.filter(
    (action) => read(action, "actionType") !== "reaction" && !BOOKKEEPING.includes(readText(action, "type")),
  );
  const rolls = candidates.filter((action) => ACTION_ROLLS.includes(readText(action, "roll.type")));
  // Every feature of a character is filed as passive, even one that makes a roll.
  if (rolls.length > 0 || form === "passive") return rolls;
  const saves = candidates.filter((action) => read(action, "save.trait"));
  return (saves.length === 0 && form === "action" ? candidates : saves).slice(0, 1);
}

function usesOf(item: unknown, actions: readonly unknown[]): UseInput[] {
  // A weapon's description is flavour text, so it is not searched for a range.
  const description = read(item, "system.attack") ? "" : readText(item, "system.description");
  const deeds = deedsAmong(actions, read(item, "system.featureForm"));
  const reaches = actions.map((action) => reachOf(action, description, deeds.includes(action)));
  if (reaches.every((reach) => !reach)) return [];
  return actions.map((action, index) => ({
    ...(reaches[index] ?? { kind: "self" }),
    timing: deeds.includes(action) ? "action" : "anytime",
    part: readText(action, "_id"),
    label: readText(action, "name"),
  }));
}

function groupOf(item: unknown): ItemProfile["group"] {
  if (read(item, "system.attack")) return "weapons";
  return ["spell", "grimoire"].includes(readText(item, "system.type")) ? "spells" : "features";
}

export const daggerheart: BuiltInAdapter = {
  id: "daggerheart",
  versions: [1, 2],
  hpPath: "system.resources.hitPoints",
  hpCountsUp: true,
  // A companion has no Hit Points, and is out once its Stress is full.
  hpSourceOf: (actor) =>
    read(actor, "type") === "companion" ? { hpPath: "system.resources.stress", hpCountsUp: true } : undefined,
  turnOrder: "free",
  // A character who succeeds with Hope keeps the spotlight, and acts again.
  budget: { actions: 1, freeMoves: 1, repeatAttacks: true },
  // Effects, such as a beastform's, change an attack's range.
  currentData: (item) => item,
  describeItem(item) {
    const actions = actionsOf(item);
    return actions.length > 0 ? { group: groupOf(item), uses: usesOf(item, actions) } : undefined;
  },
};
