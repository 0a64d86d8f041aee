import type { BuiltInAdapter, ProfileInput, Routine, Use, UseInput } from "./adapter";
import { activityType, canUse, currentData, inherited, typeOf } from "./dnd5e-data";
import { routineInMultiattack, type AttackItem } from "./dnd5e-multiattack";
import { waysOf } from "./dnd5e-reach";
import { read, readEntries, readLevel, readList, readNumber, readText } from "./read";
import { toFeet } from "./spell-reach";

const FAST_FEET = 40;

/** `cast` and `forward` hand over to another activity, which is judged in their place. */
const UNJUDGED_ACTIVITIES = ["cast", "forward", "check", "order"];

const TIMINGS = new Map<string, Use["timing"]>([
  ["action", "action"],
  ["crew", "action"],
  ["bonus", "bonus"],
  ["reaction", "reaction"],
  ["legendary", "anytime"],
  ["mythic", "anytime"],
  ["lair", "anytime"],
]);

/** A legendary action such as "makes one bite attack" only spends its use. The attack is then rolled from its own item. */
export const paysForAttack = (activity: unknown): boolean =>
  activityType(activity) === "utility" && TIMINGS.get(readText(activity, "activation.type")) === "anytime";

/** Undefined for an activity that is not an action by itself: a passive feature, or the save that follows a hit. */
function timingOf(item: unknown, activity: unknown, itemAttacks: boolean): Use["timing"] | undefined {
  const type = activityType(activity);
  const activation = typeOf(inherited(item, activity, "activation"));
  const timing = TIMINGS.get(activation);
  if (type === "attack") return timing ?? (activation === "special" ? "anytime" : "action");
  if (UNJUDGED_ACTIVITIES.includes(type)) return undefined;
  const followsHit = typeOf(item) === "weapon" || type === "save" || type === "damage";
  if (itemAttacks && followsHit && !read(activity, "range.override")) return undefined;
  if (typeOf(item) !== "spell" || read(activity, "activation.override")) return timing;
  return timing ?? (activation === "special" ? "anytime" : "action");
}

function isUnprepared(item: unknown): boolean {
  // A spell that a feature or a wand casts needs no preparing, whatever it says.
  if (read(item, "flags.dnd5e.cachedFor")) return false;
  if (readText(item, "system.method") === "spell") return read(item, "system.prepared") === 0;
  // Release 5.0 stores it differently.
  return readText(item, "system.preparation.mode") === "prepared" && !read(item, "system.preparation.prepared");
}

function describeItem(item: unknown): ProfileInput | undefined {
  const type = typeOf(item);
  // A rider activity belongs to whatever the item enchants, not to the item.
  const riders = readList(item, "flags.dnd5e.riders.activity");
  const listed = readEntries(item, "system.activities").filter(([id]) => !riders.includes(id));
  const itemAttacks = listed.some(([, activity]) => activityType(activity) === "attack");
  const usable = listed.filter(([, activity]) => read(activity, "canUse") !== false);
  if (usable.length === 0 && listed.length > 0) return undefined;
  const deeds = usable.flatMap(([part, activity]) => {
    const timing = timingOf(item, activity, itemAttacks);
    return timing ? { part, activity, timing } : [];
  });
  if (deeds.length === 0) {
    // A spell or weapon has a range of its own even if no activity is an action.
    const isBareWeapon = type === "weapon" && listed.length === 0 && readText(item, "system.type.value") !== "";
    if (type !== "spell" && !isBareWeapon) return undefined;
    const activity = isBareWeapon ? { type: "attack" } : {};
    deeds.push({ part: "", activity, timing: timingOf(item, activity, false) ?? "action" });
  }
  const labelOf = (activity: unknown): string =>
    (deeds.length === 1 && readText(item, "castBy")) || readText(activity, "name");
  const uses = deeds.flatMap(({ part, activity, timing }): UseInput[] =>
    waysOf(item, activity).map((way) => ({
      ...way,
      part,
      timing,
      label: labelOf(activity),
      ...(activityType(activity) === "heal" && { heals: true }),
    })),
  );
  if (type !== "spell") return { group: type === "weapon" ? "weapons" : "features", uses };
  const level = readLevel(item, "system.level");
  return { group: level > 0 && isUnprepared(item) ? "unprepared" : "spells", level, uses };
}

function attackItemOf(item: unknown): AttackItem | undefined {
  const data = currentData(item);
  const attacks = readEntries(data, "system.activities").filter(([, activity]) => activityType(activity) === "attack");
  const kinds =
    typeOf(item) === "spell" ? [] : attacks.flatMap(([, activity]) => waysOf(data, activity).map(({ kind }) => kind));
  if (attacks.length === 0) return undefined;
  const isClose = (kind: string): boolean => kind === "melee" || kind === "touch";
  return {
    id: readText(item, "id"),
    name: readText(item, "name"),
    melee: kinds.some(isClose),
    ranged: !kinds.every(isClose),
  };
}

function attackRoutine(actor: unknown): Routine | undefined {
  const items = readList(actor, "items.contents").filter(canUse);
  const identified = (identifier: string): unknown =>
    items.find((item) => read(item, "system.identifier") === identifier);
  const multiattack = identified("multiattack") ?? items.find((item) => /^multiattack/i.test(readText(item, "name")));
  const attackItems = multiattack ? items.flatMap((item) => attackItemOf(item) ?? []) : [];
  const textOf = (item: unknown): string => readText(item, "system.description.value");
  // A hydra makes "as many attacks as it has heads", and another of its features says how many that is.
  const heads = (): string => /has (\w+) heads/.exec(items.map(textOf).join())?.[1] ?? "";
  const routine = routineInMultiattack(textOf(multiattack).replace("as many", heads), attackItems);
  if (routine.length > 0) return routine;

  // Under the 2014 rules a fighter's one Extra Attack grows with its level.
  const fighterLevel = readLevel(identified("fighter"), "system.levels");
  if (identified("three-extra-attacks") || fighterLevel >= 20) return [[{ count: 4 }]];
  if (identified("two-extra-attacks") || fighterLevel >= 11) return [[{ count: 3 }]];
  return identified("extra-attack") ? [[{ count: 2 }]] : undefined;
}

function speedInFeet(actor: unknown, kind: "walk" | "fly"): number {
  const movement = read(actor, "system.attributes.movement");
  // Version 6 keeps them one level down.
  const speeds = read(movement, "speeds") ?? movement;
  return toFeet(readNumber(speeds, kind), readText(movement, "units") || "ft");
}

const flies = (actor: unknown): boolean => speedInFeet(actor, "fly") > 0;

export const dnd5e: BuiltInAdapter = {
  id: "dnd5e",
  versions: [5, 6],
  hpPath: "system.attributes.hp",
  budget: { actions: 1, freeMoves: 1, repeatAttacks: true },
  currentData,
  describeItem,
  attackRoutine,
  flies,
  isFast: (actor) => speedInFeet(actor, "walk") >= FAST_FEET || flies(actor),
};
