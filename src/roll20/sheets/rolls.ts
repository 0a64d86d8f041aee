import type { Participant } from "../../authority/permission";
import { isPresent, isSeating, type Unit } from "../../engine/battle";
import { itemCommandFor, partingTarget, type ItemCommand } from "../../presentation/item-commands";
import type { Fight } from "../fight";
import { after } from "../guarded";
import type { Session } from "../session";
import { characterOf, type Attack, type Character } from "./characters";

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
