import type { AttackKind } from "../engine/attacks";
import type { ProfileInput, SystemAdapter, UseInput, Way } from "./adapter";
import { isRecord, read, readEntries, readLevel, readList, readNumber, readText } from "./read";
import { reachAtRange, reachFromSelf, toFeet } from "./spell-reach";

const FAST_FEET = 35;

const hasTrait = (data: unknown, path: string, pattern: RegExp): boolean =>
  readList(data, path).some((trait) => typeof trait === "string" && pattern.test(trait));

function weaponKinds(system: unknown): AttackKind[] {
  const meleeKinds = (traits: string): AttackKind[] =>
    hasTrait(system, traits, /^thrown/) ? ["melee", "thrown"] : ["melee"];
  if (!read(system, "range")) return meleeKinds("traits.value");
  const thrown = hasTrait(system, "traits.value", /^thrown/) || readText(system, "reload.value") === "-";
  // A combination weapon is stored as its ranged half.
  return [thrown ? "thrown" : "ranged", ...(read(system, "meleeUsage") ? meleeKinds("meleeUsage.traits") : [])];
}

/** An NPC's attack has the item type `melee` even when it is ranged. */
function npcAttackWay(system: unknown): Way {
  const area = /-fire$/.test(readText(system, "action"));
  if (hasTrait(system, "traits.value", /^thrown/)) return { kind: "thrown", area };
  const ranged =
    area ||
    read(system, "range.increment") ||
    read(system, "range.max") ||
    hasTrait(system, "traits.value", /^range-(increment-)?\d/);
  return { kind: ranged ? "ranged" : "melee", area };
}

/** The first length in free text, or NaN. A bare number is in feet. */
function feetIn(text: string): number {
  const [, length = "", units = ""] = /(\d[\d.]*)[ -]?(mi|km|m\b|m(?=[eè]t))?/.exec(text) ?? [];
  return toFeet(parseFloat(length), units || "ft");
}

function spellWays(spell: unknown): Way[] {
  const text = readText(spell, "range.value")
    .toLowerCase()
    .replace(/,(?=\d{3})/g, "")
    .replace(/(\d),/, "$1.")
    .trim();
  const feet = feetIn(text);
  const areaFeet = readNumber(spell, "area.value") || undefined;
  const area = areaFeet !== undefined;
  if (/^(|self)$/.test(text) || feet === 0) {
    return [reachFromSelf(areaFeet, hasTrait(spell, "traits.value", /^attack$/) ? "melee" : undefined)];
  }
  if (feet > 0 && /cone|emanation/.test(text)) return [reachFromSelf(feet, undefined)];
  if (/planetary|unlimited/.test(text)) return [reachAtRange(Infinity, area)];
  return [...(text.includes("touch") ? [0] : []), ...(feet > 0 ? [feet] : [])].map((to) => reachAtRange(to, area));
}

function spellUses(spell: unknown, part: string, label: string): UseInput[] {
  const time = readText(spell, "time.value").toLowerCase();
  const timing = time === "reaction" ? "reaction" : time === "free" ? "anytime" : "action";
  // Of "1 to 3" actions, the least is charged.
  const cost = Number(/^[1-3](?=$| to| or)/.exec(time)?.[0] ?? 1);
  return spellWays(spell).map((way) => ({ ...way, timing, cost, part, label }));
}

function describeSpell(system: unknown): ProfileInput {
  const variants = readEntries(system, "overlays")
    .sort(([, a], [, b]) => readNumber(a, "sort") - readNumber(b, "sort"))
    .flatMap(([part, overlay]) => {
      const fields = ["range", "area", "time", "traits"].map((field) => {
        const own = read(overlay, `system.${field}`);
        return [field, own === undefined ? read(system, field) : own];
      });
      return spellUses(Object.fromEntries(fields), part, readText(overlay, "name"));
    });
  return {
    group: "spells",
    level: hasTrait(system, "traits.value", /^cantrip$/) ? 0 : readLevel(system, "level.value"),
    uses: variants.length > 0 ? variants : spellUses(system, "", ""),
  };
}

export const pf2e: SystemAdapter = {
  id: "pf2e",
  versions: [7, 8],
  hpPath: "system.attributes.hp",
  budget: { actions: 3, freeMoves: 0, repeatAttacks: false },
  describeItem(item) {
    const system = read(item, "system");
    switch (isRecord(system) && read(item, "type")) {
      case "weapon":
        return { group: "weapons", uses: weaponKinds(system).map((kind) => ({ kind })) };
      case "melee":
        return { group: "weapons", uses: [npcAttackWay(system)] };
      case "spell":
        return read(system, "ritual") ? undefined : describeSpell(system);
      default:
        return undefined;
    }
  },
  isFast(actor) {
    const speeds = read(actor, "system.movement.speeds");
    if (speeds) return readNumber(speeds, "land.value") >= FAST_FEET || readNumber(speeds, "fly.value") > 0;
    // Source data, and the first releases of version 7, keep speeds here.
    const speed = read(actor, "system.attributes.speed");
    const flies = readList(speed, "otherSpeeds").some((other) => read(other, "type") === "fly");
    return readNumber(speed, "value") >= FAST_FEET || flies;
  },
};
