import type { DamagePart } from "../../presentation/strikes";
import type { Routine, UseInput } from "../../systems/adapter";
import { routineInMultiattack } from "../../systems/dnd5e-multiattack";
import { feetIn, reachAtRange, REACHES, reachFromSelf } from "../../systems/reaches";

// Roll20's D&D 2014 sheet. An attribute that still has its default value does not exist, and all else is free text.

/** By name, in lower case: the sheet refers to a row by its id in either case. */
export type Attributes = ReadonlyMap<string, { readonly name: string; readonly value: string }>;

/** Reads the fields of a row of a repeating section. */
export type Row = (field: string) => string;

export interface SheetAttack {
  readonly name: string;
  /** The roll button or ability that rolls it. */
  readonly ability: string;
  /** Empty if its reach is unknown. Undefined for what is no action, such as the extra damage of a Sneak Attack. */
  readonly uses: readonly UseInput[] | undefined;
  readonly rollsToHit?: boolean;
  /** Only an NPC's attack has its row, which holds all that is needed to roll it. */
  readonly row?: Row;
}

export interface Sheet {
  readonly attacks: readonly SheetAttack[];
  /** Its items are the attacks' names. */
  readonly routine: Routine;
  readonly attributes: Attributes;
}

const THROW_FEET = 30;
const LONGEST_ARM_FEET = 15;
const AREA = /(\d+)[- ]?(?:foot|feet|ft\.?)[- ](?:radius|cone|line|cube|square)/i;

const valueOf = (attributes: Attributes, name: string): string => attributes.get(name.toLowerCase())?.value ?? "";
const isTicked = (value: string): boolean => value !== "" && value !== "0";
const isNpc = (attributes: Attributes): boolean => valueOf(attributes, "npc") === "1";

/** The rows that have a `nameField`, by their prefixes. */
function rowsOf(attributes: Attributes, section: string, nameField: string): [string, Row][] {
  const pattern = new RegExp(`^(repeating_${section}_[-a-z\\d]+_)${nameField}$`, "i");
  return [...attributes.values()].flatMap(({ name, value }): [string, Row][] => {
    const [, prefix] = pattern.exec(name) ?? [];
    return prefix && value ? [[prefix, (field) => valueOf(attributes, prefix + field)]] : [];
  });
}

/** The sheet does not say what is thrown, so that is told by a short range and the name. */
function weaponUses(name: string, range: string, type: string = ""): readonly UseInput[] {
  const pair = /[\d.,]+ ?(ft\.?|m)? ?\/ ?\d.*/i.exec(range)?.[0];
  const feet = feetIn(pair ?? range);
  if (!pair && (type ? type === "Melee" : !(feet > LONGEST_ARM_FEET))) return REACHES.melee;
  const isShot = !(feet <= THROW_FEET) || /bow|sling|gun|pistol/i.test(name);
  if (type === "Melee") return [...REACHES.melee, ...REACHES[isShot ? "ranged" : "thrown"]];
  if (isShot) return REACHES.ranged;
  return type || /\b(dart|net)s?\b/i.test(name) ? REACHES.thrown : REACHES.meleeThrown;
}

/** `about` is the text that may name an area. */
function spellUses(range: string, about: string, rollsToHit: boolean): UseInput[] {
  const [, size] = AREA.exec(`${range} ${about}`) ?? [];
  if (/^self/i.test(range)) return [reachFromSelf(size ? Number(size) : undefined, rollsToHit ? "melee" : undefined)];
  const feet = /^touch/i.test(range) ? 0 : feetIn(range);
  return Number.isNaN(feet) ? [] : [reachAtRange(feet, !!size)];
}

/** A spell is among the attacks if its output is set to Attack. Its own row has the casting time. */
function heroAttack(attributes: Attributes, [prefix, row]: [string, Row]): SheetAttack {
  const [name, range, level] = [row("atkname"), row("atkrange"), row("spelllevel")];
  const rollsToHit = row("atkflag") !== "0";
  const attack = { name, ability: `${prefix}attack`, rollsToHit };
  const heals = /^healing/i.test(row("dmgtype"));
  if (!level && rollsToHit) return { ...attack, uses: weaponUses(name, range) };
  if (!level && !isTicked(row("saveflag")) && !range) return { ...attack, uses: undefined };
  const spell: Row = (field) => valueOf(attributes, `repeating_spell-${level}_${row("spellid")}_spell${field}`);
  const timing = (["bonus", "reaction"] as const).find((each) => spell("castingtime").toLowerCase().includes(each));
  const about = rollsToHit ? "" : `${spell("target")} ${spell("description")}`;
  return { ...attack, uses: spellUses(range, about, rollsToHit).map((use) => ({ ...use, timing, heals })) };
}

/** An action with no attack roll has its reach only in its description. */
function npcAction([prefix, row]: [string, Row], timing: UseInput["timing"]): SheetAttack {
  const [name, text] = [row("name"), row("description")];
  const rollsToHit = isTicked(row("attack_flag"));
  const range = /within (\d+ f)/i.exec(text)?.[1] ?? "self";
  const ways = rollsToHit
    ? weaponUses(name, row("attack_range"), /^ranged/i.test(row("attack_type")) ? "Ranged" : "Melee")
    : spellUses(range, /\beach creature\b/i.test(text) && range !== "self" ? `${range}t radius` : text, false);
  const uses = ways.map((way) => ({ ...way, timing }));
  return { name, ability: `${prefix}npc_action`, uses, rollsToHit, ...(rollsToHit && { row }) };
}

/** Undefined for a character of another sheet. A hero's rows stay behind when it is made an NPC, and hold its spells. */
export function readSheet(attributes: Attributes): Sheet | undefined {
  const own = rowsOf(attributes, "attack", "atkname").map((row) => heroAttack(attributes, row));
  const npcRows = (section: string): [string, Row][] => (isNpc(attributes) ? rowsOf(attributes, section, "name") : []);
  const rows = npcRows("npcaction");
  const multiattack = rows.find(([, row]) => /^multiattack/i.test(row("name")));
  const actions = rows.filter((row) => row !== multiattack).map((row) => npcAction(row, "action"));
  const attacks = [...actions, ...npcRows("npcbonusaction").map((row) => npcAction(row, "bonus")), ...own];
  const items = actions.flatMap(({ name, row, uses = [] }) => {
    const isMelee = uses.map(({ kind }) => kind === "melee");
    return row ? { id: name, name, melee: isMelee.includes(true), ranged: isMelee.includes(false) } : [];
  });
  const routine = routineInMultiattack(multiattack?.[1]("description") ?? "", items);
  return attacks.length > 0 ? { attacks, routine, attributes } : undefined;
}

/** NaN if the character has none. An NPC keeps the `ac` that it had as a hero. */
export const armourClass = (attributes: Attributes): number =>
  parseInt(valueOf(attributes, isNpc(attributes) ? "npc_ac" : "ac"));

export const hasMagicWeapons = (attributes: Attributes): boolean =>
  rowsOf(attributes, "npctrait", "name").some(([, row]) =>
    /weapon attacks are magical/i.test(row("description") + row("desc")),
  );

/** Only NPCs have these lists, such as "cold; bludgeoning, piercing, and slashing from nonmagical attacks". */
export function damageTaken(attributes: Attributes, parts: readonly DamagePart[], isMagical: boolean): number {
  const amounts = new Map<string, number>();
  for (const { label, amount } of parts) amounts.set(label, (amounts.get(label) ?? 0) + amount);
  const taken = [...amounts].map(([type, amount]) => {
    const isListedIn = (list: string): boolean =>
      valueOf(attributes, `npc_${list}`)
        .toLowerCase()
        .split(";")
        .some((clause) => {
          const isWaived = isMagical && /non-?magical/.test(clause) && /bludgeoning|piercing|slashing/.test(type);
          return type !== "" && clause.includes(type) && !isWaived;
        });
    if (isListedIn("immunities")) return 0;
    return Math.floor(amount / (isListedIn("resistances") ? 2 : 1)) * (isListedIn("vulnerabilities") ? 2 : 1);
  });
  return taken.reduce((sum, amount) => sum + amount, 0);
}
