import type { BattleEvent } from "../engine/events";
import type { Translate } from "./perspective";

// A hazard is the GM's own words, such as "1d6 fire" or "Acid, 2d4 + 1".

export interface HazardRoll {
  readonly formula: string;
  readonly text: string;
}

const TIMES = String.raw`\s*[x\u00d7*]\s*`;
/** A distance, a time or a share is not added to the damage. */
const NO_UNIT = String.raw`(?!(?:\.|${TIMES})?\d|\s*(?:[%']|(?:ft|feet|foot|m|met(?:er|re)s?|squares?|rounds?|turns?)\b))`;
/** Such as "x 10" or "/2", but not the "/10 ft" of a fall. */
const FACTOR = String.raw`(?:${TIMES}[1-9]\d{0,3}(?![.,d]?\d)|\s*/\s*[1-9]\d?(?!d\d)${NO_UNIT})`;
const COUNT = String.raw`(?<!dc ?)[1-9]\d{0,2}`;
const KEPT = String.raw`(?:[kd][hl]\d{0,2}|k\d\d?)(?![a-wyz])`;
/** Such as "2d6", "2 D6", "d%", "4d6kh3" or "3d6 x 10". "2d6r1" means different things to the hosts, and is left as words. */
const DICE = String.raw`(?<!\w|\d\.)(?:${COUNT}${TIMES})?(?:${COUNT} ?)?d(?:[1-9]\d{0,2}|%)(?:${KEPT})?(?:${FACTOR}|(?!\d|[a-z]{1,2}\d))`;
const TERM = String.raw`(?:${DICE}|\b\d{1,3}(?:${FACTOR}|\b))`;
const PLUS = String.raw`(?:\+|\bplus\b)`;
const MINUS = String.raw`[\u2212\u2013-]`;
/** A kind of damage may be named on either side of a plus, as in "1d6 fire + 1d4 smoke" or "Fire 1d6 + smoke 1d4". */
const ADDED = String.raw`[^\d+,;.]*?${PLUS}(?:\s*${TERM}|[^\d+,;.]*?${DICE})`;
const TERMS = String.raw`(?:(?<!\w|dc ?)\d{1,3}\s*${PLUS}\s*)?${DICE}(?:(?:${ADDED}|\s*${MINUS}\s*${TERM})${NO_UNIT}){0,9}`;
/** Captures a bracketed sum and its factor, as in "(2d6 + 3) x 2". */
const SUM = new RegExp(String.raw`\((${TERMS})\)(${FACTOR})|${TERMS}`, "gi");
const SIGNED_TERM = new RegExp(String.raw`(${MINUS}\s*)?(${TERM})`, "gi");

const plain = (term: string): string =>
  term
    .toLowerCase()
    .replace(/\s/g, "")
    .replace(/[x\u00d7]/g, "*")
    .replace("%", "100")
    .replace(/(?<!\d)d/, "1d")
    .replace(/k(?=\d)/, "kh")
    .replace(/[hl](?!\d)/, "$&1");

function formulaOf([sum, bracketed = sum, factor]: RegExpMatchArray): string {
  const terms = [...bracketed.matchAll(SIGNED_TERM)].map(([, minus, term = ""]) => (minus ? "-" : "+") + plain(term));
  const formula = terms.join("").slice(1);
  return factor ? `(${formula})${plain(factor)}` : formula;
}

/**
 * The rolls in a hazard's words, in a form that every host can roll. Only a plus or a minus joins dice, so that
 * "1d6 fire for 1d4 rounds" is two rolls.
 */
export const formulasIn = (text: string): string[] => [...text.matchAll(SUM)].map(formulaOf);

/** The words between the terms of a sum, with commas for its pluses. */
function kindsIn(sum: string): string {
  const words = sum.replace(SIGNED_TERM, "").replace(new RegExp(PLUS, "gi"), ",");
  return words.replace(/^[\s,]+/, "");
}

/** A hazard's text without its dice: "1d6 fire" gives "fire". */
export function hazardName(t: Translate, text: string): string {
  const rest = text
    .replace(SUM, (sum, bracketed?: string) => ` ${kindsIn(bracketed ?? sum)} `)
    .replace(/\(\s*\)|\[[\s[\]]*\]/g, " ")
    .replace(/\s+/g, " ")
    .replace(/ ?,[ ,]*/g, ", ");
  return rest.replace(/^[\s,:;-]+|[\s,:;-]+$/g, "") || t("terrain.someHazard");
}

/** The rolls of the hazards among these events. */
export function hazardRolls(events: readonly BattleEvent[]): HazardRoll[] {
  const texts = new Set(events.flatMap((event) => (event.type === "hazard" ? [event.text] : [])));
  return [...texts].flatMap((text) => formulasIn(text).map((formula) => ({ formula, text })));
}
