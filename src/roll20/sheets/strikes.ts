import * as v from "valibot";
import type { HitPointsLeft } from "../../authority/health";
import type { Rolled } from "../../authority/npc-orders";
import type { Hit } from "../../engine/npc-orders";
import { aimOf, COVER_PENALTY, hitWith, rolledStrike, wordSum, type DamagePart } from "../../presentation/strikes";
import type { Choice } from "../../rules/rule-sets";
import type { Fight, FightView } from "../fight";
import { amountIn, tokenOn } from "../sync/tokens";
import { t } from "../text";
import { characterOf, tempHpOf } from "./characters";
import { armourClass, damageTaken, hasMagicWeapons } from "./dnd-2014";

// Rolls an ordered NPC's attack from the numbers on its sheet. The sheet's own roll could stop at a question, which a
// script cannot answer.

export const D20 = 20;
const TERM = String.raw`(?:\d{0,2}d[1-9]\d{0,2}|\d{1,3})`;
const SUM = new RegExp(`^[+-]?${TERM}(?:[+-]${TERM}){0,9}$`);

const damageSchema = v.object({
  parts: v.array(v.object({ amount: v.number(), label: v.string() })),
  isMagical: v.boolean(),
});

/** Without its spaces and its labels, as in "1d6 + 2[DEX]". */
const plain = (formula: string): string =>
  formula
    .toLowerCase()
    .replace(/\s|\[[a-z ]*\]/g, "")
    .replace(/[\u2212\u2013]/g, "-");

/** A critical hit rolls each die twice. */
function rollSum(formula: string, isCritical: boolean = false): number {
  let sum = 0;
  for (const [, sign, count, sides] of formula.matchAll(/([+-]?)(?=[\dd])(\d*)(?:d(\d+))?/g)) {
    const dice = Array.from({ length: sides ? Number(count || 1) * (isCritical ? 2 : 1) : 0 }, () =>
      randomInteger(Number(sides)),
    );
    sum += (sign === "-" ? -1 : 1) * dice.reduce((all, face) => all + face, sides ? 0 : Number(count));
  }
  return sum;
}

/** Undefined if the HP bar is empty. */
export function healthOf(fight: Fight, unitId: string): HitPointsLeft | undefined {
  const token = tokenOn(fight, unitId);
  const hp = token ? amountIn(token, fight.bar) : NaN;
  if (!token || !Number.isFinite(hp)) return undefined;
  return { hp, temp: Math.max(0, Number(tempHpOf(token, fight.bar)?.get("current"))) || undefined };
}

export function setHealth(fight: Fight, unitId: string, { hp, temp = 0 }: HitPointsLeft): void {
  const token = tokenOn(fight, unitId);
  if (token && temp !== (healthOf(fight, unitId)?.temp ?? 0)) tempHpOf(token, fight.bar)?.set({ current: temp });
  token?.set({ [`bar${fight.bar}_value`]: hp });
}

/** What cannot be read is a fault, and the GM is then offered the sheet's own roll. */
export function strike({ fight, view }: FightView, choice: Choice): Rolled {
  const { unit = "", item } = choice.command;
  const { target, cover, extreme } = aimOf(fight.battle, choice);
  const attacker = characterOf(fight, unit);
  const row = attacker?.attacks.find(({ name }) => name === item)?.row;
  const armour = armourClass(characterOf(fight, target)?.attributes ?? new Map());
  const health = healthOf(fight, target);
  if (!row || !health || Number.isNaN(armour)) return { fault: { unit, reason: t("roll20.sheets.noDefence") } };
  const bonus = plain(row("attack_tohit")) || "0";
  const dealt = ["", "2"]
    .map((n) => ({ formula: plain(row(`attack_damage${n}`)), label: row(`attack_damagetype${n}`).toLowerCase() }))
    .filter(({ formula }) => formula);
  if (![bonus, ...dealt.map(({ formula }) => formula)].every((formula) => SUM.test(formula)))
    return { fault: { unit, reason: t("roll20.sheets.noDice") } };

  const die = Math.min(randomInteger(D20), extreme ? randomInteger(D20) : D20);
  const total = die + rollSum(bonus) + (cover ? COVER_PENALTY : 0);
  const [sum, isCritical] = [wordSum(die, total), die === D20];
  const landing = { target, waits: !view.isNpc(target), health };
  if (!isCritical && (die === 1 || total < armour))
    return rolledStrike(fight.battle, choice.command, { outcome: "miss", working: sum }, landing);
  const parts = dealt.map(({ formula, label }): DamagePart => ({
    amount: Math.max(0, rollSum(formula, isCritical)),
    label,
  }));
  const damage = { parts, isMagical: hasMagicWeapons(attacker.attributes) };
  return rolledStrike(fight.battle, choice.command, hitWith(t, isCritical, sum, parts, damage), landing);
}

/** Temporary HP goes first. Returns false if the target has no HP to take it from. */
export function dealDamage(fight: Fight, { target, damage }: Hit): boolean {
  const health = healthOf(fight, target);
  if (!health || !v.is(damageSchema, damage)) return false;
  const { hp, temp = 0 } = health;
  const amount = damageTaken(characterOf(fight, target)?.attributes ?? new Map(), damage.parts, damage.isMagical);
  const absorbed = Math.min(temp, amount);
  setHealth(fight, target, { hp: Math.max(Math.min(hp, 0), hp - amount + absorbed), temp: temp - absorbed });
  return true;
}
