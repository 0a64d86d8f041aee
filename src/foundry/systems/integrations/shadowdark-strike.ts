import type { Strike, StrikeAim, Striker, Use } from "../../../systems/adapter";
import { isRecord, read, readNumber, readText } from "../../../systems/read";
import { COVER_PENALTY } from "../cover";
import { call, methodOf } from "./integration";
import { hit, notRolled, sumOf } from "./strike";

/**
 * An NPC's `rollAttack` posts a card and returns nothing. So this builds the attack with the system's own config
 * generator and rolls it with the system's dice. No hook fires.
 */
async function strike(item: unknown, { kind }: Use, { targetActor, cover, extreme }: StrikeAim): Promise<Strike> {
  const actor = read(item, "actor");
  const attack = { type: kind === "melee" ? "melee" : "ranged" };
  const config: Record<string, unknown> = { actorId: read(actor, "id"), itemUuid: read(item, "uuid"), attack };
  await call(read(actor, "system.rollConfigGenerators"), "attack", config);
  const { mainRoll, damageRoll } = config;
  if (!isRecord(mainRoll) || !mainRoll.formula) throw notRolled();
  const roll = (own: object): unknown => call(read(game.system, "dice"), "roll", own, call(actor, "getRollData"));

  const check = await roll({
    ...mainRoll,
    formula: readText(mainRoll, "formula") + (cover ? ` ${COVER_PENALTY}` : ""),
    advantage: (readNumber(mainRoll, "advantage") || 0) - Number(extreme),
    dc: read(targetActor, "system.attributes.ac.value"),
  });
  const criticalHit = read(check, "criticalSuccess") === true;
  const isHit = criticalHit || (read(check, "success") && !read(check, "criticalFailure"));
  if (!isHit) return { outcome: "miss", working: sumOf(check) };

  const hasDamage = isRecord(damageRoll) && damageRoll.formula;
  const damage = hasDamage && (await roll({ ...damageRoll, type: "damage", criticalHit }));
  const amount = Math.max(0, readNumber(damage, "total"));
  return hit(criticalHit, sumOf(check), damage ? [{ amount, label: "" }] : [], amount);
}

/** The system's `applyDamage` does not await its update, so `update` is wrapped to capture the promise. */
async function applyDamage(target: unknown, damage: unknown): Promise<void> {
  if (!isRecord(target)) return;
  const save = methodOf(target, "update");
  const saves: unknown[] = [];
  const value = (...args: unknown[]): unknown => saves[saves.push(save.apply(target, args)) - 1];
  Object.defineProperty(target, "update", { value, configurable: true });
  try {
    saves.push(call(target, "applyDamage", damage));
  } finally {
    delete target.update;
  }
  await Promise.all(saves);
}

export const shadowdarkStriker: Striker = { strike, applyDamage };
