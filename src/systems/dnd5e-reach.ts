import type { AttackKind } from "../engine/attacks";
import type { Way } from "./adapter";
import { activityType, inherited, typeOf } from "./dnd5e-data";
import { read, readList, readNumber, readText } from "./read";
import { reachAtRange, reachFromSelf, toFeet } from "./spell-reach";

const LONG_ARM_FEET = 10;
const TOSS_FEET = 20;
const THROW_FEET = 30;

const CREATURE_TARGETS = ["creature", "creatureOrObject", "ally", "enemy", "willing", "any"];
const HARMFUL_ACTIVITIES = ["save", "damage"];

function weaponKinds(item: unknown, activity: unknown): AttackKind[] {
  const category = typeOf(item) === "weapon" ? readText(item, "system.type.value") : "";
  const attack = readText(activity, "attack.type.value");
  const thrown = readList(item, "system.properties").includes("thr");
  if (/R$|siege/.test(category)) return [thrown ? "thrown" : attack === "melee" ? "melee" : "ranged"];
  const handheld = category.endsWith("M");
  if (thrown) return handheld || attack !== "ranged" ? ["melee", "thrown"] : ["thrown"];
  if (attack === "ranged") return [handheld || typeOf(item) === "consumable" ? "thrown" : "ranged"];

  const range = readNumber(item, "system.range.value");
  const outreaches = range > (readNumber(item, "system.range.reach") || 5);
  if (attack || handheld || !outreaches) return ["melee"];
  return ["melee", toFeet(range, readText(item, "system.range.units") || "ft") <= THROW_FEET ? "thrown" : "ranged"];
}

/** Whether the activity affects only its user. Its range is then how far the user leaps or teleports. */
function affectsOnlyUser(item: unknown, activity: unknown, affects: string, area: boolean): boolean {
  const type = activityType(activity);
  if (type === "attack" || (area && HARMFUL_ACTIVITIES.includes(type))) return false;
  // A spell cast on oneself may grant an activity that reaches others, and that one often sets only its range.
  const hasOwnRangeOnly = read(activity, "range.override") && !read(activity, "target.override");
  if (affects === "self") return !(hasOwnRangeOnly && typeOf(item) === "spell");
  const isMonsterMove = type === "utility" && readText(item, "system.type.value") === "monster";
  return (type === "teleport" || isMonsterMove) && !area && ["", "space"].includes(affects);
}

/** The kind for a short-range non-spell, such as a tail or a flask. As a `spell` it would reach any line. */
function closeKind(item: unknown, activity: unknown, feet: number): AttackKind | undefined {
  if (typeOf(item) === "spell") return undefined;
  if (feet <= LONG_ARM_FEET) return "touch";
  const isTossed = typeOf(item) !== "feat" && activityType(activity) === "save" && feet <= TOSS_FEET;
  return isTossed ? "thrown" : undefined;
}

export function waysOf(item: unknown, activity: unknown): Way[] {
  const isSpell = typeOf(item) === "spell";
  const attacks = activityType(activity) === "attack";
  const target = inherited(item, activity, "target");
  const template = read(target, "template");
  const area = typeOf(template) !== "";
  const spellAttack = isSpell || readText(activity, "attack.type.classification") === "spell";
  if (attacks && (typeOf(item) === "weapon" || !spellAttack)) {
    return weaponKinds(item, activity).map((kind) => ({ kind, area: area && kind !== "melee" }));
  }
  const affects = readText(target, "affects.type");
  if (affectsOnlyUser(item, activity, affects, area)) return [{ kind: "self", area: false }];

  const range = inherited(item, activity, "range");
  const units = readText(range, "units") || (isSpell ? "" : "self");
  if (units === "touch") return [reachAtRange(0, area)];
  if (units === "any") return [reachAtRange(Infinity, area)];

  const feet = toFeet(readNumber(range, "value"), units);
  const isLength = toFeet(1, units) > 0;
  const atCreature = !area && (attacks || CREATURE_TARGETS.includes(affects));
  // A formula such as "@scale.range" gives NaN, which counts as Far.
  if (feet > 0 || (isLength && readText(range, "value").includes("@"))) {
    const atSeveral = readNumber(target, "affects.count") > 1;
    const kind = atCreature && !atSeveral && closeKind(item, activity, feet);
    return [kind ? { kind, area } : reachAtRange(feet, area)];
  }

  if (units !== "self" && !isLength) return [];
  if (atCreature && activityType(activity) === "save") return [{ kind: "touch", area }];
  if (isLength && !area && !attacks) return [];
  const size = toFeet(readNumber(template, "size"), readText(template, "units") || "ft");
  const attack = readText(activity, "attack.type.value") === "ranged" ? "ranged" : "melee";
  return [reachFromSelf(area ? size : undefined, attacks ? attack : undefined)];
}
