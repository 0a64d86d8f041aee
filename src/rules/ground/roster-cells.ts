import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { MAX_RANKS } from "./state";
import { MASTERIES, masteryKey } from "./stats";

// What people write in the cells of a sign-up sheet.

/** Leaves room for the number that tells namesakes' ids apart. */
export const MAX_CELL_LENGTH = MAX_TEXT_LENGTH - 10;
const MAX_LIST_LENGTH = 2000;

const BLANK = /^([-\u2013\u2014]|n\/a)?$/i;
const TICKED = /^(y|true|x|1|wahr|vrai|\[x\]|[\u2713\u2714\u2611\u2612\u2705]\ufe0f?)$/i;
const UNTICKED = /^(n|no|false|0|falsch|faux|\[ ?\]|[\u2610\u274c\u2b1c]\ufe0f?)$/i;
const AGREES =
  /^(yes|yeah|yep|sure|ok|okay|ja|oui|si|(i )?(hereby |do )?(give (my )?)?(consent|agree|accept)(s|ed|d)?|i do$)\b/;
const DECLINES =
  /^(no|nope|nein|non|(i )?(decline|refuse|opt out)|(i )?(do not|don t|dont)( give( my)?)?( consent| agree|$))\b/;
/** An answer with a condition or a second thought is for the GM to read. */
const HEDGES = /\b(but|only|if|unless|except|maybe|perhaps|depends|provided|as long as)\b/;
const DENIES = /\b(no|not|never|nope|t|dont|withheld|withdrawn|denied|refused|declined)\b/;
const AFFIRMS = /\b(yes|problems?|objections?|worries|preference|idea|opinion)\b/;

const EMAIL = /[^\s@<>()[\],;:]+@[^\s@<>()[\],;.]+\.[^\s@<>()[\],;]+/g;

export interface Row {
  /** As a spreadsheet counts them. */
  readonly row: number;
  readonly cells: readonly string[];
  readonly hasOpenQuote: boolean;
}

export interface Table {
  readonly header: Row;
  readonly rows: readonly Row[];
}

export type Mastery = (typeof MASTERIES)[number];

/** Normalises text for comparing: drops case, accents, spaces and punctuation. */
export const fold = (text: string): string =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_]/gu, "");

/** In lower case, and without accents or numbers. */
export const wordsIn = (text: string): string[] =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/\p{L}+/gu) ?? [];

export const isBlank = (cell: string): boolean => BLANK.test(cell);
export const isUnticked = (cell: string): boolean => UNTICKED.test(cell);
export const emailIn = (cell: string): string | undefined =>
  cell.length <= MAX_CELL_LENGTH ? cell.match(EMAIL)?.[0].toLowerCase() : undefined;
/** "Zoë <zoe@example.com>" is Zoë. */
export const withoutEmail = (cell: string): string =>
  emailIn(cell) ? cell.replace(EMAIL, "").replace(/^[ ,;:/-]+|[ ,;:/-]*(<>|\(\)|\[\])?$/g, "") : cell;
export const masteriesNamedIn = (words: readonly string[]): Mastery[] =>
  MASTERIES.filter((name) => words.includes(name));

/** Undefined for an answer that is not plainly yes or no. */
export function consentIn(cell: string): boolean | undefined {
  if (TICKED.test(cell) || isUnticked(cell)) return !isUnticked(cell);
  const answer = wordsIn(cell).join(" ");
  if (HEDGES.test(answer) || cell.includes("?")) return undefined;
  if (DECLINES.test(answer)) return AFFIRMS.test(answer) ? undefined : false;
  return AGREES.test(answer) && !DENIES.test(answer) ? true : undefined;
}

/** A spreadsheet may write 3 as 3.0 or 3,00. */
export function wholeNumberIn(cell: string, least: number, most: number): number | undefined {
  const value = Number(/^\+?(\d+)(?:[.,]00?)?$/.exec(cell.normalize("NFKC"))?.[1]);
  return value >= least && value <= most ? value : undefined;
}

/** As "3", "3 ranks" or "Rank 3". */
export const rankIn = (cell: string, most: number = MAX_RANKS): number | undefined =>
  /^(none|no ranks?)$/i.test(cell)
    ? 0
    : wholeNumberIn(cell.replace(/^(ranks?|level|lvl)[.:]? ?| ?(ranks?|levels?)$/i, ""), 0, most);

function listedName(text: string): string | undefined {
  const name = /\p{L}(.*[\p{L}\p{M})])?/u.exec(text.replace(/^\P{L}*(and|x) | x ?$/giu, ""))?.[0];
  if (!name || name.length > MAX_CELL_LENGTH) return undefined;
  // Two names in a row mean that the first has no rank.
  if (masteriesNamedIn(wordsIn(name)).length > 1) return undefined;
  return (
    MASTERIES.find((known) => [known, `${known}mastery`, `${known}skill`].includes(fold(name))) ?? masteryKey(name)
  );
}

/** Names and numbers by turns, with either first: "Combat 3 Piloting 2", or "3 Combat". */
function pairsIn(item: string): [name: string | undefined, ranks: number | undefined][] {
  const texts = item.split(/\d+/);
  const numbers = item.match(/\d+/g) ?? [];
  const names = texts.filter((text) => /\p{L}/u.test(text));
  if (names.length !== numbers.length) return [[undefined, undefined]];
  return names.map((name, index) => [listedName(name), rankIn(numbers[index] ?? "")]);
}

/** Reads "Combat 3, Piloting: 2; 1 rank in Medicine". Undefined unless each name has one rank. */
export function masteriesIn(cell: string): [string, number][] | undefined {
  if (/^(none|nothing|no|0)\.?$/i.test(cell)) return [];
  if (cell.length > MAX_LIST_LENGTH || /[ :=(][-\u2212]\d/.test(cell)) return undefined;
  const plain = cell
    .normalize("NFKC")
    .replace(/\b(ranks?|levels?|lvl)\b( in\b| of\b)?/gi, "")
    .replace(/[([] *(\d+) *[)\]]/g, " $1 ");
  const masteries: [string, number][] = [];
  for (const [name, ranks] of plain.split(/[,;]/).flatMap(pairsIn)) {
    if (name === undefined || ranks === undefined) return undefined;
    masteries.push([name, ranks]);
  }
  return masteries;
}
