import type { BuiltInAdapter, UseInput } from "./adapter";
import { read, readList, readNumber, readText } from "./read";

const MELEE_SKILLS = /^(brawl|melee|lightsaber)/i;

/** By type of actor, the tracks that put it out of the fight. Minions and rivals suffer strain as wounds. */
const TRACKS = new Map([
  ["character", ["wounds", "strain"]],
  ["nemesis", ["wounds", "strain"]],
  ["vehicle", ["hullTrauma", "systemStrain"]],
]);

const hasBlast = (system: unknown): boolean =>
  /\bblast\b/i.test(
    [readText(system, "special.value"), ...readList(system, "itemmodifier").map((one) => readText(one, "name"))].join(),
  );

function weaponUses(system: unknown): UseInput[] {
  const isMelee = MELEE_SKILLS.test(readText(system, "skill.value"));
  const area = hasBlast(system);
  const melee: UseInput[] = isMelee ? [{ kind: "melee" }] : [];
  const range = readText(system, "range.value").toLowerCase();
  if (range === "engaged") return [{ kind: "melee", area }];
  if (["close", "short"].includes(range)) return [...melee, { kind: "thrown", area }];
  return ["medium", "long", "extreme", "strategic"].includes(range) ? [...melee, { kind: "ranged", area }] : melee;
}

/** A threshold must be exceeded: a character who has only reached it still stands. */
function isOverThreshold(actor: unknown, track: string): boolean {
  const threshold = readNumber(actor, `system.stats.${track}.max`);
  return threshold > 0 && readNumber(actor, `system.stats.${track}.value`) > threshold;
}

export const starWars: BuiltInAdapter = {
  id: "starwarsffg",
  versions: [2],
  hpPath: "system.stats.wounds",
  hpCountsUp: true,
  hpSourceOf: (actor) =>
    read(actor, "type") === "vehicle" ? { hpPath: "system.stats.hullTrauma", hpCountsUp: true } : undefined,
  isDown: (actor) => (TRACKS.get(readText(actor, "type")) ?? ["wounds"]).some((track) => isOverThreshold(actor, track)),
  turnOrder: "free",
  budget: { actions: 1, freeMoves: 1, repeatAttacks: false },
  /** Attachments change the range. The stored `adjusted` is stale, so only a live item's is believed. */
  currentData(item) {
    const field = (name: string): unknown => read(item, `system.${name}`);
    const range = { value: field("range.adjusted") ?? field("range.value") };
    const system = { range, skill: field("skill"), special: field("special"), itemmodifier: field("itemmodifier") };
    return { type: read(item, "type"), system };
  },
  describeItem(item) {
    const type = read(item, "type");
    if (type === "weapon" || type === "shipweapon") return { group: "weapons", uses: weaponUses(read(item, "system")) };
    // A power's range depends on the upgrades bought and on the Force points spent after the roll.
    return type === "forcepower" ? { group: "features", uses: [] } : undefined;
  },
};
