import * as v from "valibot";
import type { HitPointsLeft } from "../../authority/health";
import type { Ledger } from "../../authority/ledger";
import { standingEntriesBackwards } from "../../authority/log";
import type { Rolled } from "../../authority/npc-orders";
import { isBudgeted, orderFor } from "../../authority/order-routines";
import type { Participant } from "../../authority/permission";
import { findUnit, isPresent, isSeating, type Unit } from "../../engine/battle";
import { paysOnceForAttacks } from "../../engine/budget";
import type { Hit } from "../../engine/npc-orders";
import { handOverOf } from "../../presentation/action-menu";
import { itemCommandFor, partingTarget, type ItemCommand } from "../../presentation/item-commands";
import { aimOf, COVER_PENALTY, hitWith, rolledStrike, wordSum, type DamagePart } from "../../presentation/strikes";
import type { AnyCommand, Choice, Command } from "../../rules";
import type { Fight, FightView } from "../fight";
import { after } from "../guarded";
import type { Session } from "../session";
import { amountIn, tokenOn } from "../sync/tokens";
import { t } from "../text";
import { characterOf, tempHpOf, type Attack, type Character } from "./characters";
import { armourClass, damageTaken, hasMagicWeapons } from "./dnd-2014";

// Tells which attack a roll in the chat is, and whether a click has paid for it already.

/** How long a paid roll is waited for: one that a button has started, and one that its player has yet to make. */
const BUTTON_TIME = 10_000;
const PLAYER_TIME = 60_000;

/** The 2024 sheet sends HTML. The 2014 sheet's name may be a link to the damage, and is not always in braces. */
const TITLE = /\{\{rname=(?:\[(.*?)\]\(~|(.*?)\}\})|class="header__title[^>]*>([^<]*)/;
const ROLLER = /\{\{(?:char)?name=(.*?)\}\}|\bcharname=([^{]*)/;
const ATTACK_TEMPLATE = /^(atk|atkdmg|npcatk|npcfullatk|npcaction)$/;

/** Token Action Maker writes "Longsword-One-Handed" for "Longsword (One-Handed)". */
const lettersOf = (name: string): string => name.toLowerCase().replace(/&#?\w+;|[^\p{L}\p{N}]/gu, "");

/** The next attack that the unit's character rolls is then not charged. */
export function expectRoll(session: Session, fight: Fight, unitId: string, isUnderWay: boolean): void {
  const roll = { character: characterOf(fight, unitId)?.id };
  if (!roll.character) return;
  session.paidRolls.add(roll);
  after(isUnderWay ? BUTTON_TIME : PLAYER_TIME, () => session.paidRolls.delete(roll));
}

/** A roll of damage alone is an attack only if nothing is rolled to hit. A token action counts once it has a reach. */
function isRollOf({ isOn2014Sheet }: Character, { uses, rollsToHit }: Attack, template: string): boolean {
  if (!isOn2014Sheet) return !!uses?.length && !/^(npc)?dmg$|damage/.test(template);
  return !!uses && (ATTACK_TEMPLATE.test(template) || (template === "dmg" && !rollsToHit));
}

/** The attack that a message rolls, unless it is paid for. Of a character's tokens, the one that is due to act made it. */
export function unpaidRoll(
  session: Session,
  fight: Fight,
  sender: Participant,
  message: Roll20.Message,
): ItemCommand | undefined {
  const { battle } = fight;
  const { content, rolltemplate = "", rolledByCharacterId } = message;
  const read = (pattern: RegExp): string => lettersOf(pattern.exec(content)?.slice(1).join("") ?? "");
  const [title, roller] = [read(TITLE), read(ROLLER)];
  if (!title || isSeating(battle)) return undefined;
  const isRoller = ({ id, attributes }: Character): boolean => {
    if (rolledByCharacterId) return id === rolledByCharacterId;
    const names = [getObj("character", id)?.get("name"), attributes.get("npc_name")?.value];
    return !roller || names.some((name) => lettersOf(name ?? "") === roller);
  };
  const found = battle.units.flatMap((unit) => {
    const character = sender.owns(unit.id) && characterOf(fight, unit.id);
    if (!character || !isRoller(character)) return [];
    const attack = character.attacks.find(({ name }) => lettersOf(name) === title);
    return attack && isRollOf(character, attack, rolltemplate) ? { unit, character, attack } : [];
  });
  const paid = [...session.paidRolls].find(({ character }) => found.some((each) => each.character.id === character));
  if (paid) return void session.paidRolls.delete(paid);

  const isSelected = ({ id }: Unit): boolean => id === session.selections.get(sender.isGM ? "gm" : sender.id);
  const rank = (unit: Unit): number =>
    partingTarget(battle, unit) ? 0 : (unit.acting ? 1 : 3) + Number(!unit.acting || !isSelected(unit));
  const rolls = found
    .filter(({ unit }) => isPresent(unit))
    .map(({ unit, attack }) => ({
      rank: rank(unit),
      ...itemCommandFor(battle, unit, attack.name, attack.uses ?? [], []),
    }));
  return rolls.sort((a, b) => a.rank - b.rank || Number(b.verdict.ok) - Number(a.verdict.ok))[0];
}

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

const MAX_ENTRIES_SEARCHED = 50;

function attacksThisTurn(ledger: Ledger, id: string): number {
  let count = 0;
  for (const { command, events } of standingEntriesBackwards(ledger, MAX_ENTRIES_SEARCHED)) {
    if (events.some(({ type }) => type === "turnStarted" || type === "phaseStarted")) break;
    if (command?.type === "attack" && command.unit === id) count++;
  }
  return count;
}

/**
 * The End turn that follows an NPC's last attack, unless the GM must say who is next. A Move that is left does not keep
 * the turn open, since stepping the tracker back brings it again. Orders end their own turns.
 */
export function endAfterAttack({ fight, view }: FightView, { type, unit: id = "" }: AnyCommand): Command | undefined {
  const { battle } = view;
  if (type !== "attack" || !isBudgeted(battle) || !view.isNpc(id) || orderFor(battle, id)) return undefined;
  const [unit, arms] = [findUnit(battle, id), view.armsOf?.(id)];
  if (!unit?.acting || unit.budget.actions > 0) return undefined;
  // Where further attacks are free, only a sheet that lists them can say which is the last.
  if (battle.options.repeatAttacks && !arms?.isRolled) return undefined;
  const counts = arms?.routines.map((routine) => routine.reduce((sum, { count }) => sum + count, 0)) ?? [];
  if (paysOnceForAttacks(battle.options) && attacksThisTurn(fight.ledger, id) < Math.max(...counts)) return undefined;
  return handOverOf(view, unit) ? undefined : { type: "endTurn", unit: id };
}
