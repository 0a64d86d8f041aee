import type { SystemAdapter, UseInput } from "./adapter";
import { isRecord, read, readLevel, readList, readText } from "./read";
import { reachAtRange } from "./spell-reach";

const SPELL_FEET = new Map([
  ["touch", 0],
  ["close", 5],
  ["near", 30],
  ["doubleNear", 60],
  ["far", 120],
  ["oneMile", Infinity],
  ["samePlane", Infinity],
  ["unlimited", Infinity],
]);

/** The system has no field for an area, so the description is all there is to go by. */
const AREA_WORDS = /\b(sized (cube|area)|area of effect|(all|each) (creature|enem|all(y|ies)))/i;

function spellUses(system: unknown): UseInput[] {
  const range = readText(system, "range");
  if (range === "self") return [{ kind: "self" }];
  const feet = SPELL_FEET.get(range);
  return feet === undefined ? [] : [reachAtRange(feet, AREA_WORDS.test(readText(system, "description")))];
}

/** What strikes up close and also further off is thrown there. */
function attackUses(ranges: readonly unknown[]): UseInput[] {
  const close = ranges.includes("close");
  const uses: UseInput[] = close ? [{ kind: "melee" }] : [];
  if (ranges.includes("near") || ranges.includes("far")) uses.push({ kind: close ? "thrown" : "ranged" });
  if (ranges.includes("nearLine")) uses.push({ kind: close ? "thrown" : "ranged", area: true });
  return uses;
}

export const shadowdark: SystemAdapter = {
  id: "shadowdark",
  versions: [4],
  hpPath: "system.attributes.hp",
  budget: { actions: 1, freeMoves: 1, repeatAttacks: true },
  describeItem(item) {
    const system = read(item, "system");
    switch (isRecord(system) && read(item, "type")) {
      case "Weapon": {
        const range = read(system, "range");
        if (read(system, "type") !== "ranged") return { group: "weapons", uses: attackUses(["close", range]) };
        return { group: "weapons", uses: [{ kind: "ranged", area: range === "nearLine" }] };
      }
      case "NPC Attack":
        return { group: "weapons", uses: attackUses(readList(system, "ranges")) };
      case "NPC Special Attack":
        return { group: "features", uses: attackUses(readList(system, "ranges")) };
      case "Spell":
        return { group: "spells", level: readLevel(system, "tier") || undefined, uses: spellUses(system) };
      default:
        return undefined;
    }
  },
  isFast: (actor) =>
    ["doubleNear", "tripleNear", "far"].includes(readText(actor, "system.move")) ||
    /fly/i.test(readText(actor, "system.moveNote")),
};
