import * as v from "valibot";
import type { Strike, StrikeAim, Use } from "../../../systems/adapter";
import { activityType, typeOf } from "../../../systems/dnd5e";
import { read, readList, readNumber, readText } from "../../../systems/read";
import { call, type OwnStriker } from "./integration";
import { COVER_PENALTY, hit, notRolled, sumOf } from "./strike";

// A strike rolls its activity without using it. That posts no card, and starts no workflow of Midi-QOL's, which then
// leaves both rolls to dnd5e and applies nothing.

const MARK = "battleZonesStrike";
const COVER_STATUSES = ["coverHalf", "coverThreeQuarters", "coverTotal"];

const damageSchema = v.array(v.object({ value: v.number(), type: v.string(), properties: v.array(v.string()) }));

/** Whether these rolls or roll configurations are an ordered attack's, which is already judged and charged. */
export const isStrike = (rolls: unknown): boolean => read(rolls, `0.options.${MARK}`) === true;

export const hasCoverStatus = (target: unknown): boolean =>
  readList(target, "statuses").some((id) => COVER_STATUSES.includes(String(id)));

/** The first attack mode that makes this kind of attack, trying `preferred` before the item's own. */
export function modeFor(item: unknown, kind: Use["kind"], preferred: string = ""): string | undefined {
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

export const dnd5eStriker: OwnStriker = {
  strike,
  applyDamage,
  canStrike: (item, use) => Boolean(freeAttackOf(item, use)),
};
