import type { BuiltInAdapter, ItemProfile, UseInput } from "./adapter";
import { reachOf } from "./daggerheart-reach";
import { read, readEntries, readText } from "./read";

const ACTION_ROLLS = ["attack", "spellcast", "trait"];

/** These only keep count, or ask which other action is meant. */
const BOOKKEEPING = ["countdown", "grouped"];

/** Stored as an object, and prepared as a collection. */
export function actionsOf(item: unknown): unknown[] {
  const prepared = read(item, "system.actions.contents");
  const actions = Array.isArray(prepared) ? prepared : readEntries(item, "system.actions").map(([, action]) => action);
  const attack = read(item, "system.attack");
  return attack ? [attack, ...actions] : actions;
}

/** Whether it is what a unit does with the spotlight. Reactions, and all that needs no roll, are free and unlimited. */
function isDeed(item: unknown, action: unknown): boolean {
  const form = read(item, "system.featureForm");
  if (form === "reaction" || read(action, "actionType") === "reaction") return false;
  if (BOOKKEEPING.includes(readText(action, "type"))) return false;
  if (ACTION_ROLLS.includes(readText(action, "roll.type"))) return true;
  // Every feature of a character is filed as passive, so that form counts for nothing until here.
  return form === "action" || (form !== "passive" && Boolean(read(action, "save.trait")));
}

function usesOf(item: unknown, actions: readonly unknown[]): UseInput[] {
  // A weapon's description is its lore.
  const description = read(item, "system.attack") ? "" : readText(item, "system.description");
  const reaches = actions.map((action) => reachOf(action, description, isDeed(item, action)));
  if (reaches.every((reach) => !reach)) return [];
  return actions.map((action, index) => ({
    ...(reaches[index] ?? { kind: "self" }),
    timing: isDeed(item, action) ? "action" : "anytime",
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
