import type { AttackKind } from "../engine/attacks";
import type { BuiltInAdapter, ProfileInput, Routine, Use, UseInput, Way } from "./adapter";
import { speedsAt } from "./conditions";
import { routineInMultiattack, type AttackItem } from "./dnd5e-multiattack";
import { catchOf, reachAtRange, reachFromSelf, toFeet, UNKNOWN_REACH } from "./reaches";
import { isRecord, read, readEntries, readLevel, readList, readNumber, readText } from "./read";

/** What an enchantment can change on an item, and its reach or timing depends on. */
const ENCHANTED_FIELDS = ["activation", "range", "target", "properties"];

export const typeOf = (data: unknown): string => readText(data, "type");

/** Midi-QOL can register its own kinds beside the system's: `midiAttack` is an `attack`. */
export const activityType = (activity: unknown): string => typeOf(activity).replace(/^midi/, "").toLowerCase();

/** An activity takes its activation, range and target from its item, unless it overrides them. */
function inherited(item: unknown, activity: unknown, field: string): unknown {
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
function currentData(item: unknown): unknown {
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

const LONG_ARM_FEET = 10;
const TOSS_FEET = 20;
const THROW_FEET = 30;

const CREATURE_TARGETS = ["creature", "creatureOrObject", "ally", "enemy", "willing", "any"];
const HARMFUL_ACTIVITIES = ["save", "damage"];

function weaponKinds(item: unknown, activity: unknown): AttackKind[] {
  const category = typeOf(item) === "weapon" ? readText(item, "system.type.value") : "";
  const attack = readText(activity, "attack.type.value");
  const thrown = readList(item, "system.properties").includes("thr");
  const range = readNumber(item, "system.range.value");
  const isFar = toFeet(range, readText(item, "system.range.units") || "ft") > THROW_FEET;
  if (/R$|siege/.test(category)) return [thrown && !isFar ? "thrown" : attack === "melee" ? "melee" : "ranged"];
  const handheld = category.endsWith("M");
  if (thrown) return handheld || attack !== "ranged" ? ["melee", "thrown"] : ["thrown"];
  if (attack === "ranged") return [handheld || typeOf(item) === "consumable" ? "thrown" : "ranged"];

  const outreaches = range > (readNumber(item, "system.range.reach") || 5);
  if (attack || handheld || !outreaches) return ["melee"];
  return ["melee", isFar ? "ranged" : "thrown"];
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

const sizeOf = (template: unknown): number => toFeet(readNumber(template, "size"), readText(template, "units") || "ft");

function waysOf(item: unknown, activity: unknown): Way[] {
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
  const attack = readText(activity, "attack.type.value") === "ranged" ? "ranged" : "melee";
  return [reachFromSelf(area ? sizeOf(template) : undefined, attacks ? attack : undefined)];
}

/** A spell may affect fewer than its area holds. */
function catchesOf(item: unknown, activity: unknown): { catches?: number } {
  const target = inherited(item, activity, "target");
  const template = read(target, "template");
  const { catches } = catchOf(typeOf(template), sizeOf(template), readLevel(template, "count") || 1);
  return catches ? { catches: Math.min(catches, readLevel(target, "affects.count") || catches) } : {};
}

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

/** Undefined for an activity that is not an action by itself: a passive feature, or the save that follows a hit. */
function timingOf(item: unknown, activity: unknown, itemAttacks: boolean): Use["timing"] | undefined {
  const type = activityType(activity);
  const activation = typeOf(inherited(item, activity, "activation"));
  const timing = TIMINGS.get(activation);
  const assumed = timing ?? (activation === "special" ? "anytime" : "action");
  if (type === "attack") return assumed;
  if (UNJUDGED_ACTIVITIES.includes(type)) return undefined;
  const followsHit = typeOf(item) === "weapon" || type === "save" || type === "damage";
  if (itemAttacks && followsHit && !read(activity, "range.override")) return undefined;
  return typeOf(item) === "spell" && !read(activity, "activation.override") ? assumed : timing;
}

const descriptionOf = (item: unknown): string => readText(item, "system.description.value");

/** The activity of an older Cunning Action has no name, and only the item's text says what it can be. */
function isDash(item: unknown, activity: unknown, timing: Use["timing"]): boolean {
  const itemText = `${readText(item, "name")} ${timing === "bonus" ? descriptionOf(item) : ""}`;
  return /\b(dash|step of the wind|aggressive)\b/i.test(readText(activity, "name") || itemText);
}

/** The uses of a live item, or of the feature that casts it. Otherwise, for a spell, the slots of its level and above. */
export function usesLeft(item: unknown, use: Use | undefined): number | undefined {
  const caster = read(item, "system.linkedActivity");
  const activity = caster ?? activitiesOf(item).find((each) => !use?.part || read(each, "id") === use.part);
  const spendsOwnUses = readList(activity, "consumption.targets").some(
    (target) => typeOf(target) === "itemUses" && !read(target, "target"),
  );
  const pools = [read(activity, "uses"), spendsOwnUses && read(caster ? read(caster, "item") : item, "system.uses")];
  const pool = pools.find((uses) => readNumber(uses, "max") > 0);
  if (pool) return readLevel(pool, "value");

  const level = typeOf(item) === "spell" ? readLevel(item, "system.level") : 0;
  const isSlotless = ["atwill", "innate", "ritual"].includes(readText(item, "system.method"));
  if (level === 0 || isSlotless || caster || read(activity, "consumption.spellSlot") === false) return undefined;
  const slots = readEntries(item, "actor.system.spells")
    .map(([, each]) => each)
    .filter((each) => readNumber(each, "level") >= level && readNumber(each, "max") > 0);
  return slots.length > 0 ? slots.reduce<number>((sum, each) => sum + readLevel(each, "value"), 0) : undefined;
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
      ...(way.area && catchesOf(item, activity)),
      part,
      timing,
      label: labelOf(activity),
      ...(activityType(activity) === "heal" && { heals: true }),
      ...(way.kind === "self" && isDash(item, activity, timing) && { dashes: true }),
    })),
  );
  if (uses.length === 0) uses.push(...deeds.map(({ part, timing }) => ({ ...UNKNOWN_REACH, part, timing })));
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

const isMultiattack = (item: unknown): boolean =>
  read(item, "system.identifier") === "multiattack" || /^multiattack/i.test(readText(item, "name"));

/** Multiattack itself, and what its text names beside the attacks, such as Frightful Presence or a spell. */
function joinsAttacks(item: unknown): boolean {
  const text = descriptionOf(readList(item, "actor.items.contents").find(isMultiattack)).toLowerCase();
  const names = ["id", "name"].map((path) => readText(item, path).toLowerCase());
  return isMultiattack(item) || names.some((name) => name !== "" && text.includes(name));
}

function attackRoutine(actor: unknown): Routine | undefined {
  const items = readList(actor, "items.contents").filter(canUse);
  const identified = (identifier: string): unknown =>
    items.find((item) => read(item, "system.identifier") === identifier);
  const multiattack = items.find(isMultiattack);
  const attackItems = multiattack ? items.flatMap((item) => attackItemOf(item) ?? []) : [];
  // A hydra makes "as many attacks as it has heads", and another of its features says how many that is.
  const heads = (): string => /has (\w+) heads/.exec(items.map(descriptionOf).join())?.[1] ?? "";
  const routine = routineInMultiattack(descriptionOf(multiattack).replace("as many", heads), attackItems);
  if (routine.length > 0) return routine;

  // Under the 2014 rules a fighter's one Extra Attack grows with its level.
  const fighterLevel = readLevel(identified("fighter"), "system.levels");
  if (identified("three-extra-attacks") || fighterLevel >= 20) return [[{ count: 4 }]];
  if (identified("two-extra-attacks") || fighterLevel >= 11) return [[{ count: 3 }]];
  return identified("extra-attack") ? [[{ count: 2 }]] : undefined;
}

function speedInFeet(actor: unknown, kind: "walk" | "fly"): number {
  const path = "system.attributes.movement";
  return toFeet(readNumber(speedsAt(actor, path), kind), readText(actor, `${path}.units`) || "ft");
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
  joinsAttacks,
  hasBonusAction: true,
  // A legendary action such as "makes one Rend attack" only spends a use, and the attack is rolled from its own item.
  actsOffTurn: (actor) => readNumber(actor, "system.resources.legact.spent") > 0,
  flies,
  isFast: (actor) => speedInFeet(actor, "walk") >= FAST_FEET || flies(actor),
};
