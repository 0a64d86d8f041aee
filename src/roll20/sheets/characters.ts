import * as v from "valibot";
import { systemKeepsHp } from "../../authority/health";
import type { Arms } from "../../authority/order-routines";
import { keyFor, readOr } from "../../authority/records";
import { findUnit, type Battle } from "../../engine/battle";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { orderedWeapon, routinesWith } from "../../presentation/strikes";
import { profileSchema, type BudgetSuggestion, type Use } from "../../systems/adapter";
import { reachSchema, withCorrection, type Reach } from "../../systems/reaches";
import { abilitiesByCharacter, attributesNamed, attributesOf } from "../lookups";
import { recordsOn } from "../store";
import { readSheet, type Attributes, type Sheet, type SheetAttack } from "./dnd-2014";

// A unit's own attacks: those of its D&D 2014 sheet, or else its character's token actions.

export interface Attack extends SheetAttack {
  readonly uses: readonly Use[] | undefined;
  /** The reach that the GM has given it. */
  readonly reach: Reach | undefined;
}

export interface Character extends Sheet {
  readonly id: string;
  readonly attacks: readonly Attack[];
  readonly isOn2014Sheet: boolean;
}

/** A battle, with the characters that have been read since it was opened. */
export interface Cast {
  readonly battle: Battle;
  readonly characters: Map<string, Character>;
}

export const reachKey = (characterId: string, name: string): string => keyFor("reach", `${characterId} ${name}`);

function tokenActionsOf(id: string): SheetAttack[] {
  return (abilitiesByCharacter().get(id) ?? [])
    .filter((ability) => ability.get("istokenaction") && !/^\s*!bz\b/i.test(ability.get("action")))
    .map((ability) => ({ name: String(ability.get("name")), ability: String(ability.get("name")), uses: [] }));
}

function readCharacter(id: string): Character {
  const attributes: Attributes = new Map(
    attributesOf(id).map((attribute) => {
      const name = String(attribute.get("name"));
      return [name.toLowerCase(), { name, value: String(attribute.get("current")).trim() }];
    }),
  );
  const sheet = readSheet(attributes);
  const names = new Set<string>();
  const attacks = (sheet?.attacks ?? tokenActionsOf(id)).map((attack, index): Attack => {
    // Commands know an attack by its name alone.
    const short = attack.name.slice(0, MAX_TEXT_LENGTH);
    const name = names.has(short) ? `${short.slice(0, MAX_TEXT_LENGTH / 2)} (${index + 1})` : short;
    names.add(name);
    const reach = readOr(reachSchema, recordsOn("game"), reachKey(id, name), undefined);
    const profile = attack.uses && v.parse(profileSchema, { uses: attack.uses });
    return { ...attack, name, reach, uses: withCorrection(profile, reach && { reach })?.uses };
  });
  return { id, attributes, attacks, routine: sheet?.routine ?? [], isOn2014Sheet: !!sheet };
}

/** Undefined under rules that roll their own attacks. */
export function characterOf(fight: Cast, unitId: string): Character | undefined {
  const id = systemKeepsHp(fight.battle) && getObj("graphic", unitId)?.get("represents");
  if (!id) return undefined;
  const known = fight.characters;
  if (!known.has(id)) known.set(id, readCharacter(id));
  return known.get(id);
}

/** An NPC of the 2014 sheet is rolled by the script, and leaves its spells and its attacks with few uses to the GM. */
export function armsOf(fight: Cast, unitId: string): Arms | undefined {
  const { attacks = [], routine = [] } = characterOf(fight, unitId) ?? {};
  const isRolled = attacks.some(({ row }) => row);
  const usable = attacks.filter(({ row, name }) => !isRolled || (row && !/recharge|\/day/i.test(name)));
  const weapons = usable.flatMap(({ name, uses = [] }) => uses.flatMap((use) => orderedWeapon(name, use) ?? []));
  const named = weapons.map((weapon) => ({ id: weapon.item ?? "", weapon }));
  return weapons.length > 0 ? { weapons, routines: routinesWith(routine, named), isRolled } : undefined;
}

/**
 * The chat line that rolls an attack. Nothing can be escaped inside the braces, so a token action whose name has other
 * signs than these is not called.
 */
export function rollLine(fight: Cast, unitId: string, name: unknown): string | undefined {
  const character = typeof name === "string" ? characterOf(fight, unitId) : undefined;
  const ability = character?.attacks.find((attack) => attack.name === name)?.ability ?? "";
  if (!character || !/^[\p{L}\p{N} _.,'()+-]+$/u.test(ability)) return undefined;
  // The sheet's card would give a hidden unit away.
  return `${findUnit(fight.battle, unitId)?.hidden ? "/w gm " : ""}%{${character.id}|${ability}}`;
}

/** Temporary HP is the character's, so it counts only for a token whose HP bar is linked. */
export function tempHpOf(token: Roll20.Graphic, bar: Roll20.Bar): Roll20.Thing<"attribute"> | undefined {
  if (!token.get(`bar${bar}_link`)) return undefined;
  return attributesNamed("hp_temp").get(token.get("represents"));
}

/** The defaults of a page's options: a turn of D&D, in a game that has an NPC or a hero of the 2014 sheet. */
export function defaultOptions(): BudgetSuggestion {
  const is2014 = ["npc_challenge", "pbd_safe"].some((name) => attributesNamed(name).size > 0);
  return is2014 ? { freeMoves: 1, repeatAttacks: true } : {};
}
