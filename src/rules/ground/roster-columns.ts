import {
  consentIn,
  fold,
  isBlank,
  masteriesIn,
  masteriesNamedIn,
  rankIn,
  wordsIn,
  type Mastery,
  type Table,
} from "./roster-cells";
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

const isNotes = ({ gist }: Heading): boolean => NOTES.test(gist);

export function suggests(heading: Heading, [field, pattern]: (typeof FIELD_HEADINGS)[number]): boolean {
  if (!pattern.test(heading.gist) || isNotes(heading)) return false;
  return field !== "consent" || !OTHER_CONSENT.test(heading.gist);
}

const speaksOfRanks = ({ words }: Heading): boolean => words.some((word) => RANK_WORDS.has(word));
const speaksOfMasteries = ({ words }: Heading): boolean => words.some((word) => /^(master(y|ies)|skills?)$/.test(word));

/** Whether the column is no mastery even if it holds numbers, such as "Age" or "Timestamp". */
function isNoMastery(heading: Heading): boolean {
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
function ownMasteryOf(text: string): string {
  const name = text.length <= MAX_LETTERS_READ && ROUND_A_NAME.exec(text)?.slice(1).find(Boolean);
  return masteryKey(name || text);
}

// Decides how each column is read, by its heading and its cells.

/** `ownMastery` is the one that the heading names, `masteries` is a list of them in each cell, and `combatMastery` names one. */
export const READINGS = [...FIELDS, ...MASTERIES, "ownMastery", "masteries", "combatMastery", "ignored"] as const;
export type Reading = (typeof READINGS)[number];

export interface Column {
  readonly index: number;
  readonly heading: string;
  readonly reading: Reading;
}

/** The GM's choice of how to read a column, if there is one. */
export type Chooser = (column: Omit<Column, "reading">) => Reading | undefined;

interface Candidate extends Heading {
  readonly index: number;
  /** Its cells that are not blank. */
  readonly cells: string[];
  /** Set by the GM, or by the first rule that claims the column. */
  reading?: Reading;
}

const isRank = (cell: string): boolean => rankIn(cell) !== undefined;
const isNumber = (cell: string): boolean => rankIn(cell, Infinity) !== undefined;

/** Undefined for a column that holds no single mastery. */
export function masteryOf({ heading, reading }: Column): string | undefined {
  return reading === "ownMastery" ? ownMasteryOf(heading) : MASTERIES.find((name) => name === reading);
}

function candidatesIn({ header, rows }: Table, choose: Chooser): Candidate[] {
  const named = new Map<number, Candidate>();
  for (const [index, text] of header.cells.entries())
    if (text) named.set(index, { ...readHeading(text), index, cells: [], reading: choose({ index, heading: text }) });
  for (const { cells } of rows) {
    for (const [index, cell] of cells.entries()) if (!isBlank(cell)) named.get(index)?.cells.push(cell);
  }
  return [...named.values()];
}

/** Unless the heading is exactly the field's name, the cells must fit the field. A column of ranks stays a mastery. */
function fits({ text, cells }: Candidate, field: Field): boolean {
  if (fold(text) === field) return true;
  if (cells.length === 0) return false;
  if (field === "side" || field === "hp" || !cells.every(isRank)) return true;
  return field === "consent" && cells.every((cell) => consentIn(cell) !== undefined);
}

/** Each field goes to its likeliest column, and to any with the same heading, which are then refused as twins. */
function claimFields(candidates: readonly Candidate[]): void {
  const taken = new Set(candidates.map(({ reading }) => reading));
  const isSpare = ({ cells }: Candidate, field: Field): boolean => cells.length === 0 && field !== "side";
  for (const accepts of [fits, isSpare]) {
    for (const rule of FIELD_HEADINGS) {
      const [field] = rule;
      if (taken.has(field)) continue;
      const free = candidates.filter((each) => !each.reading && suggests(each, rule) && accepts(each, field));
      const best = free.find(({ text }) => fold(text) === field) ?? free[0];
      if (!best) continue;
      const spelling = fold(best.text);
      for (const each of free) if (fold(each.text) === spelling) each.reading = field;
      taken.add(field);
    }
  }
}

/** Of "Combat (melee)" and "Combat (ranged)" neither is taken for Combat. */
function claimMasteries(candidates: readonly Candidate[]): void {
  const taken = new Set(candidates.map(({ reading }) => reading));
  const claims = candidates.flatMap((candidate) => {
    const known = !candidate.reading && knownMasteryOf(candidate);
    return known && (known.match !== "mention" || candidate.cells.some(isNumber)) ? [{ ...known, candidate }] : [];
  });
  for (const mastery of MASTERIES.filter((name) => !taken.has(name))) {
    const rivals = claims.filter((claim) => claim.mastery === mastery);
    const closest = ["exact", "plain", "mention"].find((match) => rivals.some((claim) => claim.match === match));
    const best = rivals.filter(({ match }) => match === closest);
    for (const { candidate, match } of best) {
      // A rival column with text in it is claimed too, so that a mistyped rank is reported and not ignored.
      if (best.length === 1 || match === "exact" || !candidate.cells.every(isRank)) candidate.reading = mastery;
    }
  }
}

/** "Combat mastery" may head ranks, good or bad, so its cells must name masteries that the sheet has elsewhere. */
function claimCombatMastery(candidates: readonly Candidate[]): void {
  if (candidates.some(({ reading }) => reading === "combatMastery")) return;
  const isNamedElsewhere = (own: Candidate, cell: string): boolean =>
    rankIn(cell) === undefined &&
    (masteriesNamedIn(wordsIn(cell)).length > 0 ||
      candidates.some(
        (other) =>
          other !== own && [other.text, ...other.cells].some((text) => fold(cell) && fold(text).includes(fold(cell))),
      ));
  const column = candidates.find((each) => {
    const { words, cells } = each;
    if (each.reading || !words.includes("combat") || cells.some((cell) => /\d/.test(cell))) return false;
    if (words.includes("designated") || words.includes("counts")) return true;
    return speaksOfMasteries(each) && cells.length > 0 && isNamedElsewhere(each, cells[0] ?? "");
  });
  if (column) column.reading = "combatMastery";
}

function holdsLists(candidate: Candidate): boolean {
  const { cells, words } = candidate;
  const namesKnown = (cell: string): boolean => masteriesNamedIn(wordsIn(cell)).length > 0;
  const isList = (cell: string): boolean => (masteriesIn(cell)?.length ?? 0) > 0;
  if (isNotes(candidate)) return false;
  if (words.includes("masteries")) return cells.length === 0 || cells.some((cell) => !/\d/.test(cell) || !isRank(cell));
  if (speaksOfMasteries(candidate)) return cells.some((cell) => isList(cell) || namesKnown(cell));
  return (
    (speaksOfRanks(candidate) || !isNoMastery(candidate)) && cells.some((cell) => namesKnown(cell) && isList(cell))
  );
}

/** A column with one bad rank still counts as ranks, so that the bad cell is reported and the column is not ignored. */
function holdsRanks(candidate: Candidate): boolean {
  const { cells } = candidate;
  const figures = cells.filter((cell) => /\d/.test(cell.normalize("NFKC")));
  return speaksOfRanks(candidate) ? figures.some(isNumber) : figures.some(isRank) && cells.every(isNumber);
}

function leftoverReading(candidate: Candidate): Reading {
  const { cells, words } = candidate;
  if (holdsLists(candidate)) return "masteries";
  if (isNoMastery(candidate)) return "ignored";
  if (cells.length > 0) return holdsRanks(candidate) ? "ownMastery" : "ignored";
  // With no cells to go by, only a short heading that means nothing else can be a mastery's name.
  return words.length > 3 || FIELD_HEADINGS.some((rule) => suggests(candidate, rule)) ? "ignored" : "ownMastery";
}

/** How each named column is read. */
export function readColumns(table: Table, choose: Chooser): Column[] {
  const candidates = candidatesIn(table, choose);
  claimCombatMastery(candidates);
  claimMasteries(candidates);
  claimFields(candidates);
  return candidates.map((each) => ({
    index: each.index,
    heading: each.text,
    reading: each.reading ?? leftoverReading(each),
  }));
}
