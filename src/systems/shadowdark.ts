import { MAX_ATTACKS, type BuiltInAdapter, type Routine, type UseInput } from "./adapter";
import { catchOf, reachAtRange } from "./reaches";
import { isRecord, read, readLevel, readList, readText } from "./read";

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

/** In feet, the longest first. */
const SPOKEN_RANGES: readonly (readonly [RegExp, number])[] = [
  [/\bmiles?\b/, Infinity],
  [/\b(far|(double|triple) near)\b/, 120],
  [/\bnear\b/, 30],
  [/\bclose\b/, 5],
];

/** The property of a whip, which the system files as a ranged weapon. */
const LASH = "Compendium.shadowdark.properties.Item.K5d1agm6gzaTLr1k";

/** The system has no field for an area, so the description is all there is to go by. */
const AREA_WORDS = /\b(sized (cube|area)|area of effect|(all|each) (creature|enem|all(y|ies)))/i;

const HEALING_WORDS = /\b(regains?|restores?|heals?)\b[^.]*\b(hit points|hp)\b/i;

/** Of a size such as "a near-sized cube". */
function catchIn(text: string): { catches?: number } {
  const [, double, size = ""] = /\b(double )?(close|near)[- ]sized\b/i.exec(text) ?? [];
  return catchOf("cube", (SPELL_FEET.get(size.toLowerCase()) ?? NaN) * (double ? 2 : 1));
}

function spellUses(system: unknown): UseInput[] {
  const range = readText(system, "range");
  if (range === "self") return [{ kind: "self" }];
  const feet = SPELL_FEET.get(range);
  if (feet === undefined) return [];
  const description = readText(system, "description");
  return [
    {
      ...reachAtRange(feet, AREA_WORDS.test(description)),
      ...catchIn(description),
      ...(HEALING_WORDS.test(description) && { heals: true }),
    },
  ];
}

/** The rules' `thrown` is the weapon that reaches Near, whatever it looks like. `ranged` would reach Very Far. */
function attackUses(ranges: readonly unknown[]): UseInput[] {
  const [close, near, far] = ["close", "near", "far"].map((range) => ranges.includes(range));
  // A monster's attack at near alone is most often a long tentacle or polearm.
  const uses: UseInput[] = close || (near && !far) ? [{ kind: "melee" }] : [];
  if (near || far) uses.push({ kind: far && !close ? "ranged" : "thrown" });
  if (ranges.includes("nearLine")) uses.push({ kind: "thrown", area: true });
  return uses;
}

function weaponUses(system: unknown): UseInput[] {
  const range = read(system, "range");
  const lashes = readList(system, "properties").includes(LASH);
  if (read(system, "type") !== "ranged" || lashes) return attackUses(["close", range]);
  return [{ kind: range === "far" ? "ranged" : "thrown", area: range === "nearLine" }];
}

/** Most special attacks have no `ranges`, and give their reach in the description. */
function specialAttackUses(system: unknown): UseInput[] {
  const ranges = readList(system, "ranges");
  if (ranges.length > 0) return attackUses(ranges);
  const text = readText(system, "description")
    .replace(/<[^>]*>/g, "")
    .toLowerCase();
  if (/^\s*(move|jump|fly|teleport)\b/.test(text)) return [{ kind: "self" }];

  const named = SPOKEN_RANGES.find(([words]) => words.test(text))?.[1];
  const area = AREA_WORDS.test(text) || /\b(all|enemies|line)\b/.test(text);
  if (named !== undefined) return [{ ...reachAtRange(named, area), ...catchIn(text) }];
  if (read(system, "bonuses.attackBonus")) return [{ kind: "melee" }];
  return /\[\[(check|request) /.test(text) ? [{ kind: "touch", area }] : [];
}

/**
 * Each attack has its number. Only the stat block in the notes says whether they add up, as in "ATK 2 claw +5 and 1 bite
 * +5 or 1 roar, MV near". An attack that it does not name is an alternative of its own.
 */
function attackRoutine(actor: unknown): Routine | undefined {
  const attacks = readList(actor, "items.contents").filter((item) => read(item, "type") === "NPC Attack");
  const notes = readText(actor, "system.notes").replace(/<[^>]*>/g, "");
  const phrases = (/\bATK\b(.*?)\bMV\b/s.exec(notes)?.[1] ?? "")
    .replace(/\([^)]*\)/g, "")
    .toLowerCase()
    .split(/\bor\b/);
  const named = phrases.map((phrase) =>
    attacks.filter((item) => phrase.includes(readText(item, "name").toLowerCase())),
  );
  const others = attacks.filter((item) => !named.flat().includes(item)).map((item) => [item]);
  const countOf = (item: unknown): number => Math.min(MAX_ATTACKS, Math.max(1, readLevel(item, "system.attack.num")));
  const routine = [...named, ...others]
    .filter((items) => items.length > 0)
    .map((items) => items.map((item) => ({ count: countOf(item), items: [readText(item, "id")] })));
  return routine.length > 0 ? routine : undefined;
}

const flies = (actor: unknown): boolean => /fly/i.test(readText(actor, "system.moveNote"));

export const shadowdark: BuiltInAdapter = {
  id: "shadowdark",
  versions: [4],
  hpPath: "system.attributes.hp",
  budget: { actions: 1, freeMoves: 1, repeatAttacks: true },
  describeItem(item) {
    const system = read(item, "system");
    switch (isRecord(system) && read(item, "type")) {
      case "Weapon":
        return { group: "weapons", uses: weaponUses(system) };
      case "NPC Attack":
        return { group: "weapons", uses: attackUses(readList(system, "ranges")) };
      case "NPC Special Attack":
        return { group: "features", uses: specialAttackUses(system) };
      case "Spell":
        return { group: "spells", level: readLevel(system, "tier") || undefined, uses: spellUses(system) };
      default:
        return undefined;
    }
  },
  attackRoutine,
  // A stat block lists these among the attacks, as in "2 claw and 1 poison" or "2 spell".
  joinsAttacks: (item) => read(item, "actor.type") === "NPC",
  flies,
  isFast: (actor) => ["doubleNear", "tripleNear", "far"].includes(readText(actor, "system.move")) || flies(actor),
};
