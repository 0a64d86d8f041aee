import type { ProfileInput, SystemAdapter, Use, UseInput } from "./adapter";
import { read, readLevel, readList, readText } from "./read";

// Range and targets are free text, written the same way throughout the rule books. It is understood in English.

/** A move action is not charged, since an item cannot spend a Move. */
const TIMING_OF_ACTION = new Map<string, Use["timing"]>([
  ["standard", "action"],
  ["quick", "bonus"],
  ["move", "bonus"],
  ["free", "anytime"],
  ["interrupt", "reaction"],
]);

/** The distances that the words for a target can name, the longest first. */
const DISTANCES = [
  ["far", /\bfar[ -]?(away)?\b|\bin the battle\b/],
  ["near", /\bnearby\b|\bengaged with [^,;)]*\ball(y|ies)\b/],
  ["touch", /\b(engaged|touching|next to)\b/],
] as const;

const SEVERAL = /\b(each|every|all|enemies|allies|creatures|targets)\b/;
const ONLY_ONE = /^\W*(one|1|the|a|you or one)\b(?!\W*(or \W*(more|two|\d)|per\b))/;

/** A monster's attack says in its name, after any number or note, whether it is ranged or close-quarters. */
const ATTACK_MARK = /(?:^|[\]).]\s*)([rc]):/;
/** A monster attack's targets are in brackets, after the roll if there is one. */
const TARGETS_OF_ATTACK = /^(?:\[\[.*?\]\])?[^(]*\((.*)/;
const TRIGGERED = /^[[(][^\])]*trigger/;

type Distance = (typeof DISTANCES)[number][0];

const plain = (text: string): string =>
  text
    .replace(/<[^>]*>/g, " ")
    .trim()
    .toLowerCase();
const fieldOf = (item: unknown, name: string): string => plain(readText(item, `system.${name}.value`));
const distanceIn = (targets: string): Distance | undefined => DISTANCES.find(([, words]) => words.test(targets))?.[0];
const isArea = (targets: string): boolean => SEVERAL.test(targets) && !ONLY_ONE.test(targets);

function spellUse(distance: Distance, area: boolean): UseInput {
  return distance === "touch" ? { kind: "touch", area } : { kind: "spell", area, range: distance };
}

/** `thrown` is the missile that stops short of the longest range, whatever it looks like. */
function missileUse(targets: string): UseInput {
  return { kind: distanceIn(targets) === "near" ? "thrown" : "ranged", area: isArea(targets) };
}

/** Some melee attacks, such as the sweep of a tail, also strike enemies that are not engaged. */
function meleeUses(targets: string): UseInput[] {
  const melee: UseInput = { kind: "melee", area: isArea(targets) };
  const distance = distanceIn(targets);
  const goesFar = distance ? distance !== "touch" : targets.includes("in a group");
  return goesFar ? [melee, missileUse(targets)] : [melee];
}

/** A basic attack has no range text, so its kind is read from its name or its attack bonus. */
function weaponUses(item: unknown): UseInput[] | undefined {
  const [range, targets, attack] = [fieldOf(item, "range"), fieldOf(item, "target"), fieldOf(item, "attack")];
  if (/\bmelee\b/.test(range)) return meleeUses(targets);
  if (!attack || !targets || range.includes("close")) return undefined;
  if (/\bthrown\b/i.test(readText(item, "name"))) return [{ kind: "thrown" }];
  if (/\branged\b/.test(range) || /@atk\.r\b/.test(attack)) return [missileUse(targets)];
  return /@atk\.m\b/.test(attack) ? meleeUses(targets) : undefined;
}

function spellUses(item: unknown): UseInput[] {
  const targets = fieldOf(item, "target");
  if (/^you\W*$/.test(targets)) return [{ kind: "self" }];
  const [distance, area] = [distanceIn(targets), isArea(targets)];
  if (distance) return [spellUse(distance, area)];
  // With no distance given it may be anywhere in the fight. Many spells name their targets only in their effect.
  const attacks = fieldOf(item, "attack") !== "" && fieldOf(item, "actionType") !== "move";
  const isAimed = targets !== "" || attacks || /\branged\b/.test(fieldOf(item, "range"));
  return [isAimed ? spellUse("far", area) : { kind: "self" }];
}

function describePower(item: unknown): ProfileInput | undefined {
  const type = fieldOf(item, "powerType");
  const attacks = fieldOf(item, "attack") !== "";
  const timing = TIMING_OF_ACTION.get(fieldOf(item, "actionType")) ?? (attacks ? "action" : undefined);
  // A flexible attack is chosen after a basic attack has been rolled, and is part of it.
  if (!timing || (type === "flexible" && !attacks)) return undefined;
  const isSpell = type === "spell" || /\bspell\b/.test(fieldOf(item, "range"));
  const asWeapon = isSpell ? undefined : weaponUses(item);
  const uses = (asWeapon ?? spellUses(item)).map((use) => ({ ...use, timing }));
  if (isSpell) return { group: "spells", level: readLevel(item, "system.powerLevel.value") || undefined, uses };
  return { group: asWeapon ? "weapons" : "features", uses };
}

/** An entry with no attack roll is a heading or a note in the stat block. */
function describeMonsterAction(item: unknown): ProfileInput | undefined {
  const [name, attack] = [plain(readText(item, "name")), fieldOf(item, "attack")];
  if (!attack) return undefined;
  const targets = TARGETS_OF_ATTACK.exec(attack)?.[1] ?? "";
  const timing = TRIGGERED.test(name) && !name.includes("standard action") ? "anytime" : "action";
  const timed = (uses: UseInput[]): UseInput[] => uses.map((use) => ({ ...use, timing }));
  const mark = ATTACK_MARK.exec(name)?.[1];
  // A weapon cannot be aimed at an ally, as a blast that catches any creature must be.
  if (mark === "c" || (mark === "r" && /\b(ally|allies|creatures)\b/.test(targets))) {
    const distance = distanceIn(targets) ?? (mark === "c" ? "near" : "far");
    const use = spellUse(distance, isArea(targets));
    // One that names no targets may get them from a trait that sets it off in another's turn.
    const mayReact = timing === "action" && (targets === "" || TRIGGERED.test(name));
    const triggered: UseInput[] = mayReact ? [{ ...use, timing: "reaction" }] : [];
    return { group: "features", uses: [...timed([use]), ...triggered] };
  }
  const uses = mark === "r" ? [missileUse(targets)] : meleeUses(targets);
  return { group: "weapons", uses: timed(name.startsWith("m or r:") ? [...uses, missileUse(targets)] : uses) };
}

const FLIGHT_NAME = /(?<!not-quite-)\b(flight|fl[iy]er|fly-by|hovering|levitat\w+|on the wing)\b/;
const FLIGHT_TEXT = /\b(can fly|flies|while flying|through the air)\b/;

/** No field holds flight. A monster has a trait for it, and a character a power of that name. */
const grantsFlight = (item: unknown): boolean =>
  FLIGHT_NAME.test(plain(readText(item, "name"))) ||
  (read(item, "type") !== "power" && FLIGHT_TEXT.test(fieldOf(item, "description")));

export const thirteenthAge: SystemAdapter = {
  id: "archmage",
  versions: [1],
  hpPath: "system.attributes.hp",
  budget: { actions: 1, freeMoves: 1, repeatAttacks: true },
  // Dragons' stat blocks take their wings for granted.
  flies: (actor) =>
    readText(actor, "system.details.type.value") === "dragon" || readList(actor, "items.contents").some(grantsFlight),
  describeItem(item) {
    const type = read(item, "type");
    if (type === "power") return describePower(item);
    return type === "action" ? describeMonsterAction(item) : undefined;
  },
};
