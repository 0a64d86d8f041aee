import { fold, masteriesNamedIn, wordsIn, type Mastery } from "./roster-cells";
import { MASTERIES, masteryKey } from "./stats";

// What the words of a heading suggest, before its cells or the other headings are looked at.

export const FIELDS = ["name", "side", "type", "player", "hp", "consent"] as const;
export type Field = (typeof FIELDS)[number];

const MAX_LETTERS_READ = 400;
const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** Filler words of a heading that is phrased as a question. They are dropped from its gist. */
const FILLER = setOf(`
  a an any are be bring bringing choose do does enter event field fielding for full has have how if in is join joining
  like list many much my of on one optional pick play playing please preferred required s select the this to use using
  want what whats which will with would you your`);
const RANK_WORDS = setOf("rank ranks mastery masteries skill skills level levels lvl points rating score number total");

/** Best first. Each is tried on a heading's gist. */
export const FIELD_HEADINGS: readonly (readonly [Field, RegExp])[] = [
  ["name", /^((character|char|pc) ?name|name character|character|character unit name)$/],
  ["name", /^(unit ?name|name unit)$/],
  ["name", /^name$/],
  ["type", /^(unit ?type|type unit|kind unit)$/],
  ["type", /^type$/],
  ["type", /^(?=.*\b(unit|vehicle|troop)\b).*\b(type|class)\b/],
  ["name", /^(?=.*\bcharacter\b).*\b(name|called)\b|^call ?sign$/],
  ["type", /^(unit|vehicle)$/],
  ["name", /^(unit|own name)$/],
  ["type", /^class$/],
  ["side", /^side$/],
  ["side", /^(faction|allegiance|affiliation|team|army|side)( (faction|team|side|name))?$/],
  ["side", /^(faction|side|team) (character|unit|fight|fighting)\b|^(character|unit) (faction|side|team)$/],
  ["player", /^player$/],
  ["player", /^(player ?name|name player|played by|(foundry|player) (user|user ?name|name))$/],
  ["player", /^(own name|real name|name)$/],
  ["player", /^(user ?name|(discord|roll|forum) (name|user ?name|handle))$/],
  ["hp", /^hp$/],
  ["hp", /^((max|maximum|starting|declared|unit|custom) )?(hp|hit ?points|health)$/],
  ["consent", /^consent$/],
  ["consent", /\bpvp\b|^(?=.*\b(consent|agree)).*\b(players?|fight|fighting)\b/],
  ["consent", /\bconsents?\b/],
];

/** A yes to one of these is no consent to fight. */
const OTHER_CONSENT =
  /\b(not|t|no|out|refuse|decline|record\w*|stream\w*|photo\w*|data|privacy|e ?mail\w*|contact\w*)\b/;
const NOTES = /\b(notes?|comments?|remarks?|describe|description|why)\b/;
const PAPERWORK =
  /^(|no|nr|row|id|age|score|total score|date)$|\b(time ?stamp|(start|completion|modified) time|e ?mail|phone|discord|time ?zone)\b/;

export interface Heading {
  readonly text: string;
  readonly words: readonly string[];
  /** Its words up to the end of the question, without asides in brackets or filler. */
  readonly gist: string;
}

export function readHeading(text: string): Heading {
  const start = text.slice(0, MAX_LETTERS_READ);
  const question = wordsIn(start.replace(/\([^)]*\)|\[[^\]]*\]|(\?|: | [-\u2013\u2014] ).*/g, " "));
  const words = wordsIn(start);
  const phrase = (question.length > 0 ? question : words).join(" ").replace(/\byour (full )?name$/, "own name");
  const gist =
    FIELDS.find((field) => field === fold(text)) ??
    phrase
      .split(" ")
      .filter((word) => !FILLER.has(word))
      .join(" ");
  return { text, words, gist };
}

export const isNotes = ({ gist }: Heading): boolean => NOTES.test(gist);

export function suggests(heading: Heading, [field, pattern]: (typeof FIELD_HEADINGS)[number]): boolean {
  if (!pattern.test(heading.gist) || isNotes(heading)) return false;
  return field !== "consent" || !OTHER_CONSENT.test(heading.gist);
}

export const speaksOfRanks = ({ words }: Heading): boolean => words.some((word) => RANK_WORDS.has(word));
export const speaksOfMasteries = ({ words }: Heading): boolean =>
  words.some((word) => /^(master(y|ies)|skills?)$/.test(word));

/** Whether the column is no mastery even if it holds numbers, such as "Age" or "Timestamp". */
export function isNoMastery(heading: Heading): boolean {
  const isQuestion = heading.text.includes("?") && heading.words.length > 1;
  return isNotes(heading) || PAPERWORK.test(heading.words.join(" ")) || (isQuestion && !speaksOfRanks(heading));
}

interface MasteryHeading {
  readonly mastery: Mastery;
  /** `exact` is the bare name, `plain` is as "Ranks in Piloting", and `mention` is within a sentence. */
  readonly match: "exact" | "plain" | "mention";
}

/** "Combat Medicine" is a mastery of its own, and so gives nothing here. */
export function knownMasteryOf(heading: Heading): MasteryHeading | undefined {
  const exact = MASTERIES.find((name) => name === fold(heading.text));
  if (exact) return { mastery: exact, match: "exact" };
  const [mastery, another] = masteriesNamedIn(heading.words);
  if (!mastery || another || isNotes(heading)) return undefined;
  const isBare = (words: readonly string[]): boolean =>
    words.filter((word) => !FILLER.has(word) && !RANK_WORDS.has(word)).join() === mastery;
  const gridRow = /\[([^\]]*)\]$/.exec(heading.text.slice(-MAX_LETTERS_READ))?.[1] ?? "";
  if ([heading.words, heading.gist.split(" "), wordsIn(gridRow)].some(isBare)) return { mastery, match: "plain" };
  return heading.words.length > 4 ? { mastery, match: "mention" } : undefined;
}

const ROUND_A_NAME =
  /^(?:.*\branks?(?: do you have)? in (.+?)\??|(.+?) (?:ranks?|\(ranks?\))|.*\b(?:ranks?|master(?:y|ies))\b.* \[(.+)\])$/i;

/** The mastery that a heading names, if it is one of the event's own. */
export function ownMasteryOf(text: string): string {
  const name = text.length <= MAX_LETTERS_READ && ROUND_A_NAME.exec(text)?.slice(1).find(Boolean);
  return masteryKey(name || text);
}
