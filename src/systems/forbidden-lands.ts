import type { BuiltInAdapter, ProfileInput, UseInput } from "./adapter";
import { UNKNOWN_REACH } from "./reaches";
import { read, readEntries, readLevel, readNumber, readText } from "./read";

// The system's Near is the same zone, its Short the next one, and its Long up to four zones off.

/** A spell's range is free text, of which English is understood. The longest comes first. */
const SPELL_REACHES: readonly (readonly [RegExp, UseInput])[] = [
  [/\b(long|distant|unlimited)\b/i, { kind: "spell", range: "veryFar" }],
  [/\bshort\b/i, { kind: "spell", range: "far" }],
  [/\bnear\b/i, { kind: "spell", range: "near" }],
  [/\b(arm|arms|touch)\b/i, { kind: "touch" }],
  [/\b(personal|self)\b/i, { kind: "self" }],
];

/** `thrown` is the missile that reaches the next zone, whatever it looks like. */
const MISSILE_OF_RANGE = new Map<unknown, UseInput>([
  ["near", { kind: "thrown" }],
  ["short", { kind: "thrown" }],
  ["long", { kind: "ranged" }],
  ["distant", { kind: "ranged" }],
]);

function weaponUses(system: unknown): UseInput[] {
  const missile = MISSILE_OF_RANGE.get(read(system, "range"));
  // A new weapon starts at arm's length, whichever category it is then given.
  if (read(system, "category") === "ranged") return [missile ?? { kind: "ranged" }];
  return missile ? [{ kind: "melee" }, missile] : [{ kind: "melee" }];
}

function describeSpell(system: unknown): ProfileInput | undefined {
  const type = read(system, "spellType");
  if (type === "SPELL.RITUAL") return undefined;
  const reach = SPELL_REACHES.find(([words]) => words.test(readText(system, "range")))?.[1] ?? UNKNOWN_REACH;
  // A power word is a fast action, which the players track themselves, and is often cast in reaction.
  const timing = type === "SPELL.POWER_WORD" ? "anytime" : "action";
  return { group: "spells", level: readLevel(system, "rank") || undefined, uses: [{ ...reach, timing }] };
}

/** As the system has it: any attribute at 0 but Empathy stops a creature from acting. */
function isBroken(actor: unknown): boolean {
  return readEntries(actor, "system.attribute").some(
    ([name, attribute]) =>
      name !== "empathy" && readNumber(attribute, "max") > 0 && readNumber(attribute, "value") <= 0,
  );
}

export const forbiddenLands: BuiltInAdapter = {
  id: "forbidden-lands",
  versions: [13, 14],
  hpPath: "system.attribute.strength",
  // Health is an optional rule, and has no maximum in a world that does without it.
  hpSourceOf: (actor) =>
    readNumber(actor, "system.attribute.health.max") > 0 ? { hpPath: "system.attribute.health" } : undefined,
  budget: { actions: 1, freeMoves: 1 },
  isDown: isBroken,
  describeItem(item) {
    const system = read(item, "system");
    switch (read(item, "type")) {
      case "weapon":
        return { group: "weapons", uses: weaponUses(system) };
      case "monsterAttack":
        // It has no category, and may as well be made on an enemy at arm's length.
        return { group: "weapons", uses: readText(system, "range") ? weaponUses(system) : [] };
      case "spell":
        return describeSpell(system);
      default:
        return undefined;
    }
  },
};
