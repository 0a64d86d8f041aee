import type { BuiltInAdapter, ItemProfile, UseInput, Way } from "./adapter";
import { reachAtRange } from "./reaches";
import { read, readEntries, readLevel, readList, readNumber, readText } from "./read";

/** Very Close is a polearm's reach, which our rules treat as melee. */
const BAND_FEET = new Map([
  ["melee", 0],
  ["veryclose", 0],
  ["close", 30],
  ["far", 100],
  ["veryfar", Infinity],
]);

/** A range that is measured from somebody else, as in "within Close range of the target", is not the user's reach. */
const SPOKEN_RANGE = /\b(?:within|up to) (melee|(?:very )?(?:close|far)) range(?! of (?!you\b|the @Lookup))/i;
const AREA_WORDS = /\b(all|each) (other )?(targets?|adversar|creatures?|PCs?|all(y|ies))/i;

const SELF: Way = { kind: "self", area: false };

const feetOf = (band: string): number | undefined => BAND_FEET.get(band.toLowerCase().replace(" ", ""));

/** A weapon reaches anything up to its range. */
function weaponReach(feet: number, area: boolean): Way {
  return { kind: feet === 0 ? "melee" : feet <= 30 ? "thrown" : "ranged", area };
}

/** The range band implied by an action's other fields or text, since most actions leave `range` blank. */
function impliedBand(action: unknown, text: string): string {
  const groupAttack = readText(action, "damage.main.groupAttack") || readText(action, "damage.groupAttack");
  const ownArea = / range of /.test(text) ? "" : readText(action, "areas.0.size");
  return groupAttack || (SPOKEN_RANGE.exec(text)?.[1] ?? ownArea);
}

/** A summons, a roll for how many, or a roll against a fixed number. */
const aimsAtNobody = (action: unknown): boolean =>
  read(action, "type") === "summon" ||
  read(action, "roll.type") === "diceSet" ||
  Boolean(read(action, "roll.difficulty"));

/**
 * An action's reach, or undefined if its data gives none. The description is read only for a main action (`isDeed`).
 * Any other action follows up an earlier roll, and the range in its text belongs to that roll.
 */
function reachOf(action: unknown, itemDescription: string, isDeed: boolean): Way | undefined {
  const range = readText(action, "range");
  const hasArea = readList(action, "areas").length > 0;
  if (read(action, "target.type") === "self" || (range === "self" && !hasArea)) return SELF;

  const text = (readText(action, "description") || itemDescription).replace(/<[^>]*>/g, "");
  const feet = feetOf(range) ?? (isDeed ? feetOf(impliedBand(action, text)) : undefined);
  if (feet === undefined) return !isDeed || aimsAtNobody(action) ? SELF : undefined;

  const area = hasArea || readNumber(action, "target.amount") > 1 || AREA_WORDS.test(text);
  return read(action, "roll.type") === "attack" ? weaponReach(feet, area) : reachAtRange(feet, area);
}

const ACTION_ROLLS = ["attack", "spellcast", "trait"];

/** Action types that only track a countdown or offer a menu of other actions. */
const BOOKKEEPING = ["countdown", "grouped"];

/** Stored as an object, and prepared as a collection. */
export function actionsOf(item: unknown): unknown[] {
  const prepared = read(item, "system.actions.contents");
  const actions = Array.isArray(prepared) ? prepared : readEntries(item, "system.actions").map(([, action]) => action);
  const attack = read(item, "system.attack");
  return attack ? [attack, ...actions] : actions;
}

/**
 * The actions on which a unit spends the spotlight. Reactions are free and unlimited, and so are the further buttons of
 * an item, such as the damage that a burning target takes later.
 */
function deedsAmong(actions: readonly unknown[], form: unknown): unknown[] {
  if (form === "reaction") return [];
  const candidates = actions.filter(
    (action) => read(action, "actionType") !== "reaction" && !BOOKKEEPING.includes(readText(action, "type")),
  );
  const rolls = candidates.filter((action) => ACTION_ROLLS.includes(readText(action, "roll.type")));
  // Every feature of a character is filed as passive, even one that makes a roll.
  if (rolls.length > 0 || form === "passive") return rolls;
  const saves = candidates.filter((action) => read(action, "save.trait"));
  return (saves.length === 0 && form === "action" ? candidates : saves).slice(0, 1);
}

/** Some adversaries have a feature that lets their standard attack, which is no item, strike everyone in range. */
const sweeps = (item: unknown): boolean =>
  !read(item, "type") &&
  readList(item, "actor.items.contents").some((feature) =>
    /their standard attack against all/.test(readText(feature, "system.description")),
  );

function usesOf(item: unknown, actions: readonly unknown[]): UseInput[] {
  // A weapon's description is flavour text, so it is not searched for a range.
  const description = read(item, "system.attack") ? "" : readText(item, "system.description");
  const deeds = deedsAmong(actions, read(item, "system.featureForm"));
  const reaches = actions.map((action) => reachOf(action, description, deeds.includes(action)));
  if (reaches.every((reach) => !reach)) return [];
  return actions.map((action, index) => ({
    ...(reaches[index] ?? { kind: "self" }),
    ...(sweeps(item) && { area: true }),
    timing: deeds.includes(action) ? "action" : "anytime",
    ...(readLevel(action, "target.amount") > 1 && { catches: readLevel(action, "target.amount") }),
    part: readText(action, "_id"),
    label: readText(action, "name"),
  }));
}

function groupOf(item: unknown): ItemProfile["group"] {
  if (read(item, "system.attack")) return "weapons";
  return ["spell", "grimoire"].includes(readText(item, "system.type")) ? "spells" : "features";
}

const FLIGHT = /^(flight|flying)\b|\b(while flying|is flying|(you|and) can fly|allow you to fly)\b/i;

/** No field holds flight. It is in the words of a feature or card, or else among an adversary's tactics. */
function flies(actor: unknown): boolean {
  const grantsFlight = (item: unknown): boolean =>
    !read(item, "system.inVault") && FLIGHT.test(`${readText(item, "name")} ${readText(item, "system.description")}`);
  const tactics = readText(actor, "system.motivesAndTactics");
  return /\b(fly|swoop)\b/i.test(tactics) || readList(actor, "items.contents").some(grantsFlight);
}

export const daggerheart: BuiltInAdapter = {
  id: "daggerheart",
  versions: [1, 2],
  hpPath: "system.resources.hitPoints",
  hpCountsUp: true,
  // A companion has no Hit Points, and is out once its Stress is full.
  hpSourceOf: (actor) =>
    read(actor, "type") === "companion" ? { hpPath: "system.resources.stress", hpCountsUp: true } : undefined,
  turnOrder: "free",
  // A character who succeeds with Hope keeps the spotlight, and acts again.
  budget: { actions: 1, freeMoves: 1, repeatAttacks: true },
  flies,
  // Effects, such as a beastform's, change an attack's range.
  currentData: (item) => item,
  describeItem(item) {
    const actions = actionsOf(item);
    return actions.length > 0 ? { group: groupOf(item), uses: usesOf(item, actions) } : undefined;
  },
};
