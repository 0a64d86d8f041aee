import type { AttackKind } from "../engine/attacks";
import type { ProfileInput, SystemAdapter, Use, UseInput, Way } from "./adapter";
import { read, readEntries, readLevel, readList, readNumber, readText } from "./read";
import { reachAtRange, reachFromSelf, toFeet } from "./spell-reach";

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

const typeOf = (data: unknown): string => readText(data, "type");

/** An activity takes its activation, range and target from its item, unless it overrides them. */
function inherited(item: unknown, activity: unknown, field: string): unknown {
  const own = read(activity, field);
  return read(own, "override") ? own : (read(item, `system.${field}`) ?? own);
}

function weaponKinds(item: unknown, activity: unknown): AttackKind[] {
  const category = typeOf(item) === "weapon" ? readText(item, "system.type.value") : "";
  const attack = readText(activity, "attack.type.value");
  const thrown = readList(item, "system.properties").includes("thr");
  if (/R$|siege/.test(category)) return [thrown ? "thrown" : attack === "melee" ? "melee" : "ranged"];
  const handheld = category.endsWith("M");
  if (thrown) return handheld || attack !== "ranged" ? ["melee", "thrown"] : ["thrown"];
  if (attack === "ranged") return [handheld || typeOf(item) === "consumable" ? "thrown" : "ranged"];
  const outreaches = readNumber(item, "system.range.value") > (readNumber(item, "system.range.reach") || 5);
  return !attack && !handheld && outreaches ? ["melee", "ranged"] : ["melee"];
}

function waysOf(item: unknown, activity: unknown): Way[] {
  const isSpell = typeOf(item) === "spell";
  const attacks = typeOf(activity) === "attack";
  const template = read(inherited(item, activity, "target"), "template");
  const area = typeOf(template) !== "";
  const spellAttack = isSpell || readText(activity, "attack.type.classification") === "spell";
  if (attacks && (typeOf(item) === "weapon" || !spellAttack)) {
    return weaponKinds(item, activity).map((kind) => ({ kind, area: area && kind !== "melee" }));
  }

  const range = inherited(item, activity, "range");
  const units = readText(range, "units") || (isSpell ? "" : "self");
  const feet = toFeet(readNumber(range, "value"), units);
  const isLength = toFeet(1, units) > 0;
  if (units === "touch") return [reachAtRange(0, area)];
  if (units === "any") return [reachAtRange(Infinity, area)];
  // A formula such as "@scale.range" gives NaN, which counts as Far.
  if (feet > 0 || (isLength && readText(range, "value").includes("@"))) return [reachAtRange(feet, area)];
  if (units !== "self" && !(isLength && (area || attacks))) return [];
  const size = toFeet(readNumber(template, "size"), readText(template, "units") || "ft");
  const attack = readText(activity, "attack.type.value") === "ranged" ? "ranged" : "melee";
  return [reachFromSelf(area ? size : undefined, attacks ? attack : undefined)];
}

/** Nothing for an activity that is no deed of its own: a passive feature, or the save that follows a hit. */
function timingOf(item: unknown, activity: unknown, itemAttacks: boolean): Use["timing"] | undefined {
  const type = typeOf(activity);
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
  if (readText(item, "system.method") === "spell") return read(item, "system.prepared") === 0;
  // Release 5.0 stores it differently.
  return readText(item, "system.preparation.mode") === "prepared" && !read(item, "system.preparation.prepared");
}

function describeItem(item: unknown): ProfileInput | undefined {
  const type = typeOf(item);
  // A rider is only lent to whatever the item enchants.
  const riders = readList(item, "flags.dnd5e.riders.activity");
  const listed = readEntries(item, "system.activities").filter(([id]) => !riders.includes(id));
  const itemAttacks = listed.some(([, activity]) => typeOf(activity) === "attack");
  const deeds = listed.flatMap(([part, activity]) => {
    const timing = timingOf(item, activity, itemAttacks);
    return timing ? { part, activity, timing } : [];
  });
  if (deeds.length === 0) {
    // A spell or weapon has a range of its own even when no activity is a deed.
    const isBareWeapon = type === "weapon" && listed.length === 0 && readText(item, "system.type.value") !== "";
    if (type !== "spell" && !isBareWeapon) return undefined;
    const activity = isBareWeapon ? { type: "attack" } : {};
    deeds.push({ part: "", activity, timing: timingOf(item, activity, false) ?? "action" });
  }
  const uses = deeds.flatMap(({ part, activity, timing }): UseInput[] =>
    waysOf(item, activity).map((way) => ({ ...way, part, timing, label: readText(activity, "name") })),
  );
  if (type !== "spell") return { group: type === "weapon" ? "weapons" : "features", uses };
  const level = readLevel(item, "system.level");
  return { group: level > 0 && isUnprepared(item) ? "unprepared" : "spells", level, uses };
}

export const dnd5e: SystemAdapter = {
  id: "dnd5e",
  versions: [5],
  hpPath: "system.attributes.hp",
  budget: { actions: 1, freeMoves: 1, repeatAttacks: true },
  describeItem,
  isFast(actor) {
    const movement = read(actor, "system.attributes.movement");
    const walk = toFeet(readNumber(movement, "walk"), readText(movement, "units") || "ft");
    return walk >= FAST_FEET || readNumber(movement, "fly") > 0;
  },
};
