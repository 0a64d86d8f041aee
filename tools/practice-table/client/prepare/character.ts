import { DAMAGE, REACHES, type Attack } from "../../game/rules";
import type { Data } from "../../shared/data";

export const MAX_COPIES = 100;
export const MAX_NAME_LENGTH = 60;

export interface NamedAttack extends Attack {
  name: string;
}

/** What the GM says of a character. */
export interface Character {
  name: string;
  copies: number;
  img: string;
  hp: number;
  defence: number;
  flies: boolean;
  /** A player's id, or one of `GM_SIDES`. */
  owner: string;
  attacks: NamedAttack[];
}

export const GM_SIDES = { enemy: "The GM, as an enemy", ally: "The GM, as an ally" };

/** Full-width letters, dashes and no-break spaces, as keyboards and word processors give them. */
const plain = (text: unknown): string =>
  String(text ?? "")
    .normalize("NFKC")
    .replace(/[−–—]/g, "-")
    .replace(/\s/g, "");

/** "Goblin x8", "Goblin (×8)" and "8x Goblin" are eight goblins. "Lynx 8" is one lynx. */
function readName(typed: unknown): Pick<Character, "name" | "copies"> {
  const text = String(typed).replace(/\s+/g, " ").trim();
  const match =
    /^(?<name>.*?)(?: \(?[x×*]|[×*]) ?(?<count>\d+)\)?$/i.exec(text) ??
    /^(?<count>\d+) ?[x×*] (?<name>.*)$/i.exec(text);
  const { name = text, count = "1" } = match?.groups ?? {};
  const copies = Number(count);
  if (!name.trim()) throw new Error("The character needs a name.");
  if (copies < 1 || copies > MAX_COPIES) throw new Error(`There can be 1 to ${MAX_COPIES} of one character.`);
  return { name: name.trim(), copies };
}

function wholeNumber(typed: unknown, what: string, least: number, most: number): number {
  const number = /^[+-]?\d+$/.test(plain(typed)) ? Number(plain(typed)) : NaN;
  if (number >= least && number <= most) return number;
  throw new Error(`${what} must be a whole number from ${least} to ${most}.`);
}

function readAttack(row: Data): NamedAttack[] {
  const [name, damage] = [String(row.name ?? "").trim(), plain(row.damage).toLowerCase()];
  if (!name && !damage) return [];
  if (!name) throw new Error("Each attack needs a name.");
  if (!DAMAGE.test(damage)) throw new Error(`Write the damage of ${name} as 1d8+3, 2d6 or 4.`);
  const bonus = plain(row.bonus) ? wholeNumber(row.bonus, `The bonus of ${name}`, -20, 50) : null;
  const reach = REACHES.find((each) => each === row.reach) ?? "melee";
  return [{ name, reach, bonus, damage, heals: row.heals === true }];
}

/** Throws with the first thing that is wrong. */
export function readCharacter(fields: Data, attackRows: Data[]): Character {
  const attacks = attackRows.flatMap(readAttack);
  if (attacks.length === 0) throw new Error("The character needs an attack.");
  return {
    ...readName(fields.name),
    img: String(fields.img),
    hp: wholeNumber(fields.hp, "HP", 1, 9999),
    defence: wholeNumber(fields.defence, "Defence", 0, 99),
    flies: fields.flies === true,
    owner: String(fields.owner),
    attacks,
  };
}
