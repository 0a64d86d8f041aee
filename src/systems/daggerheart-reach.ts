import type { Way } from "./adapter";
import { read, readList, readNumber, readText } from "./read";
import { reachAtRange } from "./spell-reach";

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
export function reachOf(action: unknown, itemDescription: string, isDeed: boolean): Way | undefined {
  const range = readText(action, "range");
  const hasArea = readList(action, "areas").length > 0;
  if (read(action, "target.type") === "self" || (range === "self" && !hasArea)) return SELF;

  const text = (readText(action, "description") || itemDescription).replace(/<[^>]*>/g, "");
  const feet = feetOf(range) ?? (isDeed ? feetOf(impliedBand(action, text)) : undefined);
  if (feet === undefined) return !isDeed || aimsAtNobody(action) ? SELF : undefined;

  const area = hasArea || readNumber(action, "target.amount") > 1 || AREA_WORDS.test(text);
  return read(action, "roll.type") === "attack" ? weaponReach(feet, area) : reachAtRange(feet, area);
}
