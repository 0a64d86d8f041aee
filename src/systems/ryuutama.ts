import type { BuiltInAdapter, UseInput } from "./adapter";
import { read, readList, readText } from "./read";

const SPELL_REACHES = new Map<unknown, UseInput>([
  ["touch", { kind: "touch" }],
  ["closeArea", { kind: "spell", range: "near" }],
  ["allAreas", { kind: "spell", range: "far" }],
  ["any", { kind: "spell", range: "veryFar" }],
]);

/** A spell's target is free text, of which English is understood. */
function spellUses(spell: unknown): UseInput[] {
  const target = readText(spell, "target.custom").toLowerCase();
  const area = /\b(areas?|people|animals)\b/.test(target);
  const range = read(spell, "range.value");
  const isOnCaster = range === "caster" && !target.includes("all areas");
  if (isOnCaster) return [{ kind: target.includes("touched") ? "touch" : "self" }];
  const reach = SPELL_REACHES.get(range === "caster" ? "allAreas" : range);
  return reach ? [{ ...reach, area }] : [];
}

/** Only the category is stored. A live weapon also says whether its category, which may be a module's, is ranged. */
const isRanged = (weapon: unknown): boolean =>
  Boolean(read(weapon, "system.ranged") ?? read(weapon, "system.category.value") === "bow");

/** A monster has one attack, which is no item. Only its skills' words say if that goes far or strikes several. */
function monsterUses(monster: unknown): UseInput[] {
  const skills = readList(monster, "items.contents").map((skill) => readText(skill, "system.description.value"));
  const text = skills.join().toLowerCase();
  const area = /\b(all (areas|characters)|\d opponents|and one character|entire area)\b/.test(text);
  const goesFar = /\b(back area|all areas|(any|entire) area)\b/.test(text);
  return [{ kind: "melee", area }, ...(goesFar ? [{ kind: "ranged", area } as const] : [])];
}

export const ryuutama: BuiltInAdapter = {
  id: "ryuutama",
  versions: [1, 2],
  hpPath: "system.resources.stamina",
  hpLostPath: "system.resources.stamina.spent",
  currentData: (item) => (read(item, "type") === "weapon" || read(item, "id") === "monsterAttack" ? item : undefined),
  describeItem(item) {
    if (read(item, "id") === "monsterAttack") return { group: "weapons", uses: monsterUses(read(item, "actor")) };
    const [type, spell] = [read(item, "type"), read(item, "system.spell")];
    if (type === "weapon") return { group: "weapons", uses: [{ kind: isRanged(item) ? "ranged" : "melee" }] };
    // A ritual takes far longer than a fight.
    const isCastInFight = type === "spell" && read(spell, "activation.cast") !== "ritual";
    return isCastInFight ? { group: "spells", uses: spellUses(spell) } : undefined;
  },
};
