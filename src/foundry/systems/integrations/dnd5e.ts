import * as v from "valibot";
import { COVER_PENALTY } from "../../../presentation/strikes";
import type { Strike, StrikeAim, Use } from "../../../systems/adapter";
import { activityType, canUse, typeOf, usesLeft } from "../../../systems/dnd5e";
import { isRecord, read, readList, readNumber, readText } from "../../../systems/read";
import { isModuleActive } from "../../neighbours";
import type { Combats } from "../../runner/combats";
import { sceneInView } from "../../scene/setup";
import { SYSTEM_RULES } from "../active-system";
import { targetedIn, type Attempt, type RollGuard } from "../roll-guard";
import { call, hit, notRolled, sumOf, withoutHook, type Integration } from "./integration";

// A strike rolls its activity without using it. That posts no card, and starts no workflow of Midi-QOL's, which then
// leaves both rolls to dnd5e and applies nothing.

const MARK = "battleZonesStrike";
const COVER_STATUSES = ["coverHalf", "coverThreeQuarters", "coverTotal"];

const damageSchema = v.array(v.object({ value: v.number(), type: v.string(), properties: v.array(v.string()) }));

/** Whether these rolls or roll configurations are an ordered attack's, which is already judged and charged. */
const isStrike = (rolls: unknown): boolean => read(rolls, `0.options.${MARK}`) === true;

const hasCoverStatus = (target: unknown): boolean =>
  readList(target, "statuses").some((id) => COVER_STATUSES.includes(String(id)));

/** The first attack mode that makes this kind of attack, trying `preferred` before the item's own. */
function modeFor(item: unknown, kind: Use["kind"], preferred: string = ""): string | undefined {
  const modes = readList(item, "system.attackModes").map((mode) => readText(mode, "value"));
  return [preferred, ...modes].find((mode) => mode !== "" && /thrown|ranged/.test(mode) === (kind !== "melee"));
}

/** As the system's own damage card does, parts of one kind are summed before a resistance halves them. */
function damageOf(rolls: unknown): v.InferOutput<typeof damageSchema> {
  const summed = call(read(game.system, "dice"), "aggregateDamageRolls", rolls ?? [], { respectProperties: true });
  return v.parse(v.array(v.unknown()), summed).map((roll) => ({
    value: Math.max(0, readNumber(roll, "total")),
    type: readText(roll, "options.type"),
    properties: readList(roll, "options.properties").map(String),
  }));
}

/** The use's attack activity, unless it spends a use or a slot, which needs the system's card and the GM's choice. */
function freeAttackOf(item: unknown, { part }: Use): unknown {
  const activity = call(read(item, "system.activities"), "get", part);
  const isLimited =
    readList(activity, "consumption.targets").length > 0 ||
    (typeOf(item) === "spell" && readNumber(item, "system.level") > 0);
  return activityType(activity) === "attack" && !isLimited ? activity : undefined;
}

async function strike(item: unknown, use: Use, { targetActor, cover, extreme }: StrikeAim): Promise<Strike> {
  const activity = freeAttackOf(item, use);
  if (!activity) throw notRolled();

  const rollQuietly = (method: string, config: object): unknown =>
    call(activity, method, config, { configure: false }, { create: false });
  const isOutOfSight = readList(targetActor, "statuses").includes("coverTotal");
  const attackRolls = await rollQuietly("rollAttack", {
    target: isOutOfSight ? null : read(targetActor, "system.attributes.ac.value"),
    attackMode: modeFor(item, use.kind),
    disadvantage: extreme,
    rolls: [{ parts: cover && !hasCoverStatus(targetActor) ? [String(COVER_PENALTY)] : [], options: { [MARK]: true } }],
  });
  const roll = read(attackRolls, "0");
  if (!roll) throw notRolled();
  const isCritical = read(roll, "isCritical") === true;
  const isHit = isCritical || (read(roll, "isSuccess") && !read(roll, "isFumble"));
  if (!isHit) return { outcome: "miss", working: sumOf(roll) };

  const ammunition = call(read(item, "actor.items"), "get", read(roll, "options.ammunition"));
  const attackMode = read(roll, "options.attackMode");
  const damage = damageOf(await rollQuietly("rollDamage", { isCritical, attackMode, ammunition }));
  const parts = damage.map(({ value, type }) => ({
    amount: value,
    label: readText(CONFIG, `DND5E.damageTypes.${type}.label`),
  }));
  return hit(isCritical, sumOf(roll), parts, damage);
}

async function applyDamage(target: unknown, damage: unknown): Promise<void> {
  // A bare number would bypass resistances.
  const parts = v.parse(damageSchema, damage).map((part) => ({ ...part, properties: new Set(part.properties) }));
  await call(target, "applyDamage", parts, { isDelta: true });
}

/** How long a roll's action stays reserved after its last dialog. Another module can cancel it, with no hook. */
const ROLL_TIMEOUT = 5000;

function attemptOf(activity: unknown, again: () => unknown): Attempt {
  return { item: read(activity, "item"), part: readText(activity, "id"), again };
}

const without = (config: unknown, ...fields: string[]): object =>
  Object.fromEntries(Object.entries(isRecord(config) ? config : {}).filter(([field]) => !fields.includes(field)));

function afterUse(guard: RollGuard, activity: unknown): void {
  // An attack is charged as it is rolled, since its dialog comes after this and can still be cancelled.
  if (activityType(activity) !== "attack") guard.afterRoll(read(activity, "item"));
}

function attackAttempt(config: unknown, message?: unknown, attackMode?: string): Attempt {
  const activity = read(config, "subject");
  // Drop the fields that dnd5e rebuilds. The rest holds advantage, ammunition and any waiting Midi-QOL workflow.
  const retried = { ...without(config, "subject", "rolls", "hookNames", "mastery"), ...(attackMode && { attackMode }) };
  const attempt = attemptOf(activity, () => call(activity, "rollAttack", retried, {}, message));
  const timing = attackMode?.endsWith("offhand") ? "bonus" : undefined;
  return { ...attempt, timing, distant: attackMode ? /thrown|ranged/.test(attackMode) : undefined };
}

/** Presets the roll dialog to the button's attack mode. dnd5e would repeat the last one. */
function presetMode(guard: RollGuard, config: unknown): void {
  const item = read(config, "subject.item");
  const kind = guard.aimedUse(item)?.kind;
  if (!kind || !isRecord(config)) return;
  const attackMode = modeFor(item, kind, readText(config, "attackMode"));
  if (attackMode)
    for (const options of [config, read(config, "rolls.0.options")]) Object.assign(options ?? {}, { attackMode });
}

/** dnd5e then cancels it against any advantage. It is set on the roll, since a retry keeps the rest of `config`. */
function presetDisadvantage(guard: RollGuard, config: unknown): void {
  const options = read(config, "rolls.0.options");
  if (isRecord(options) && guard.penaltiesOf(attackAttempt(config)).disadvantage) options.disadvantage = true;
}

/** Where a message's configuration lists its targets, in version 5 and in version 6. */
const TARGET_PATHS = ["data.flags.dnd5e.targets", "data.system.targets"];

/**
 * A damage card applies to the user's current targets, but a button's targets are released before damage is rolled. So
 * the card gets the targets of the item's last use or attack in this turn.
 */
function keepTargetsForDamage(guard: RollGuard): void {
  let last = { occasion: "", targets: [] as unknown[] };
  const note = (item: unknown, message: unknown): true => {
    const targets = TARGET_PATHS.flatMap((path) => readList(message, path));
    if (targets.length > 0 && guard.holderOf(item)) last = { occasion: guard.occasionOf(item), targets };
    return true;
  };
  Hooks.on("dnd5e.preUseActivity", (activity, _usage, _dialog, message) => note(read(activity, "item"), message));
  Hooks.on("dnd5e.preRollAttack", (config, _dialog, message) => note(read(config, "subject.item"), message));
  Hooks.on("dnd5e.preRollDamage", (config, _dialog, message) => {
    const targets = TARGET_PATHS.map((path) => read(message, path)).find(Array.isArray);
    const isSameItem = last.occasion === guard.occasionOf(read(config, "subject.item"));
    if (targets?.length === 0 && isSameItem) targets.push(...last.targets);
    return true;
  });
}

function guardRolls(guard: RollGuard): void {
  // The spell whose first attack has been charged. Its other rays belong to the same casting.
  let casting = "";
  // The uses in progress, by message configuration. A click on a card's Consume button has no entry.
  const uses = new WeakMap<object, Attempt>();
  const allowAttack = (attempt: Attempt): boolean =>
    guard.beforeRoll({ ...attempt, paid: casting !== "" && casting === guard.occasionOf(attempt.item) });

  Hooks.on("dnd5e.preUseActivity", (activity, usage, dialog, message) => {
    casting = "";
    // A retry keeps `usage`, which says what is consumed, but not Midi-QOL's workflow, which the refusal ended.
    const attempt = attemptOf(activity, () => call(activity, "use", without(usage, "workflow"), dialog, message));
    if (isRecord(message)) uses.set(message, attempt);
    return !guard.system.isBuiltIn || guard.beforeRoll(attempt);
  });
  // Another roll may have taken the action while this one's dialog was open.
  Hooks.on("dnd5e.activityConsumption", (activity, _usage, message) => {
    const attempt = isRecord(message) && uses.get(message);
    if (!attempt || !guard.system.isBuiltIn) return true;
    if (!guard.beforeRoll(attempt)) return false;
    if (activityType(activity) !== "attack") guard.charges.hold(attempt.item, ROLL_TIMEOUT);
    return true;
  });
  // Version 6 may fire only one of these. If both fire, the second finds nothing to charge.
  Hooks.on("dnd5e.postCreateUsageMessage", (activity) => afterUse(guard, activity));
  Hooks.on("dnd5e.postUseActivity", (activity) => afterUse(guard, activity));
  // The chat card's Attack button starts here.
  Hooks.on("dnd5e.preRollAttack", (config, _dialog, message) => {
    if (isStrike(read(config, "rolls"))) return true;
    presetMode(guard, config);
    if (!guard.system.isBuiltIn) return true;
    presetDisadvantage(guard, config);
    return allowAttack(attackAttempt(config, message));
  });
  // dnd5e rebuilds the roll from a copy at each change in the dialog, so the penalty never stacks.
  Hooks.on("dnd5e.postBuildAttackRollConfig", (config, roll) => {
    const attempt = attackAttempt(config, undefined, readText(roll, "options.attackMode"));
    const isOurs = guard.system.isBuiltIn && isRecord(roll) && !isStrike([roll]);
    if (isOurs && guard.penaltiesOf(attempt, hasCoverStatus).cover)
      roll.parts = [...readList(roll, "parts"), String(COVER_PENALTY)];
  });
  // Only now is it known whether a dagger is thrown. There are no rolls if the dialog was cancelled.
  Hooks.on("dnd5e.postAttackRollConfiguration", (rolls, config, _dialog, message) => {
    const attackMode = readText(rolls, "0.options.attackMode");
    if (!read(rolls, "0") || isStrike(rolls) || !guard.system.isBuiltIn) return true;
    const attempt = attackAttempt(config, message, attackMode);
    if (!allowAttack(attempt)) return false;
    guard.charges.hold(attempt.item, ROLL_TIMEOUT);
    return true;
  });
  Hooks.on("dnd5e.rollAttack", (rolls, data) => {
    if (isStrike(rolls)) return;
    const item = read(data, "subject.item");
    casting = read(item, "type") === "spell" ? guard.occasionOf(item) : "";
    guard.afterRoll(item);
  });
}

export const dnd5eIntegration: Integration = {
  strike,
  applyDamage,
  canStrike: (item, use) => Boolean(freeAttackOf(item, use)),

  usesLeft,
  listen(guard) {
    guardRolls(guard);
    keepTargetsForDamage(guard);
  },

  itemsOf: (actor) => actor.items.filter(canUse),

  roll(item, { part }) {
    const activities = read(item, "system.activities");
    // An item without activities only posts its card, and fires no hook.
    if (!read(activities, "size")) return withoutHook(call(item, "use"));
    // The targets are chosen, and a template means nothing on a board that is not to scale.
    return call((part && call(activities, "get", part)) || item, "use", { create: { measuredTemplate: false } });
  },
};

/** Turns off dnd5e's own blocking and teleport range in a battle, where the rule set decides both. */
export function unblockMoves(combats: Combats): void {
  // dnd5e ends a drag on the square before an enemy.
  Hooks.on("dnd5e.determineOccupiedGridSpaceBlocking", (_space, token, _options, found) => {
    if (found.size > 0 && combats.fightWith(token.document)) found.clear();
  });
  // The teleport's destination is then judged like a drag.
  Hooks.on("dnd5e.preTeleport", (_activity, config) => {
    const isSchematic = ({ document }: Token): boolean =>
      SYSTEM_RULES.includes(combats.fightWith(document)?.battle.rules ?? "");
    if (config.tokens.every(isSchematic)) config.maxDistance = Infinity;
  });
}

// Midi-QOL checks range between tokens, with no option to skip that for one roll. It skips activities that have no
// range, so its copy of the activity gets this one until its checks are over.

const NO_RANGE = { value: null, long: null, reach: null, units: "any" };

/** Whether the activity's user is in a battle on the scene that Midi-QOL would measure. */
function isInBattle(guard: RollGuard, activity: unknown): boolean {
  const holder = guard.holderOf(read(activity, "item"));
  return holder !== undefined && holder.fight.scene === sceneInView();
}

/** Whether an area's targets are already chosen, so that it needs no template. */
function isAimedArea(guard: RollGuard, activity: unknown): boolean {
  const item = read(activity, "item");
  const fight = guard.holderOf(item)?.fight;
  if (!fight || !readText(activity, "target.template.type")) return false;
  return guard.aimedUse(item) !== undefined || targetedIn(fight).length > 0;
}

function skipTemplate(usage: unknown): void {
  const workflow = read(usage, "workflow");
  if (!isRecord(usage) || !isRecord(workflow)) return;
  if (usage.create !== false) usage.create = { ...(isRecord(usage.create) && usage.create), measuredTemplate: false };
  workflow.expectedTemplateCount = 0;
  // Older releases keep this flag instead. In newer ones it is read-only, and `Reflect.set` does not throw.
  Reflect.set(workflow, "needTemplate", false);
}

export function workWithMidi(guard: RollGuard): void {
  if (!isModuleActive("midi-qol")) return;
  const ranges = new WeakMap<object, unknown>();

  function hideRange(activity: unknown): void {
    if (!isRecord(activity) || !isRecord(activity.range) || ranges.has(activity) || !isInBattle(guard, activity))
      return;
    // A range of self is what makes Midi-QOL place an aura's template, and target whoever stands in it.
    if (activity.range.units === "self" && !isAimedArea(guard, activity)) return;
    ranges.set(activity, activity.range);
    activity.range = { ...activity.range, ...NO_RANGE };
  }

  function restoreRange(activity: unknown): void {
    if (!isRecord(activity) || !ranges.has(activity)) return;
    activity.range = ranges.get(activity);
    ranges.delete(activity);
  }

  // The activity is copied anew by Midi-QOL, by dnd5e and by upcasting, and releases differ in which copy they check.
  Hooks.on("midi-qol.preTargeting", (use) => {
    const activity = read(use, "activity");
    hideRange(activity);
    if (isInBattle(guard, activity) && isAimedArea(guard, activity)) skipTemplate(read(use, "config"));
  });
  Hooks.on("dnd5e.activityConsumption", (activity, usage) => {
    if (read(usage, "workflow")) hideRange(activity);
    return true;
  });
  Hooks.on("midi-qol.preValidateRoll", (workflow) => hideRange(read(workflow, "activity")));
  Hooks.on("midi-qol.postValidateRoll", (workflow) => restoreRange(read(workflow, "activity")));
}
