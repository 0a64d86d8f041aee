import { consentIn, fold, isBlank, masteriesIn, masteriesNamedIn, rankIn, wordsIn, type Mastery } from "./roster-cells";
import {
  FIELD_HEADINGS,
  FIELDS,
  isNoMastery,
  isNotes,
  knownMasteryOf,
  ownMasteryOf,
  readHeading,
  speaksOfMasteries,
  speaksOfRanks,
  suggests,
  type Field,
  type Heading,
} from "./roster-headings";
import type { Table } from "./roster-table";
import { MASTERIES } from "./stats";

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
}

const isRank = (cell: string): boolean => rankIn(cell) !== undefined;
const isNumber = (cell: string): boolean => rankIn(cell, Infinity) !== undefined;

/** Undefined for a column that holds no single mastery. */
export function masteryOf({ heading, reading }: Column): string | undefined {
  return reading === "ownMastery" ? ownMasteryOf(heading) : MASTERIES.find((name) => name === reading);
}

function candidatesIn({ header, rows }: Table): Candidate[] {
  const named = new Map<number, Candidate>();
  for (const [index, text] of header.cells.entries())
    if (text) named.set(index, { ...readHeading(text), index, cells: [] });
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
function claimFields(candidates: readonly Candidate[], readings: Map<Candidate, Reading>): void {
  const taken = new Set(readings.values());
  const isSpare = ({ cells }: Candidate, field: Field): boolean => cells.length === 0 && field !== "side";
  for (const accepts of [fits, isSpare]) {
    for (const rule of FIELD_HEADINGS) {
      const [field] = rule;
      if (taken.has(field)) continue;
      const free = candidates.filter((each) => !readings.has(each) && suggests(each, rule) && accepts(each, field));
      const best = free.find(({ text }) => fold(text) === field) ?? free[0];
      if (!best) continue;
      const spelling = fold(best.text);
      for (const each of free) if (fold(each.text) === spelling) readings.set(each, field);
      taken.add(field);
    }
  }
}

/** Of "Combat (melee)" and "Combat (ranged)" neither is taken for Combat. */
function claimMasteries(candidates: readonly Candidate[], readings: Map<Candidate, Reading>): void {
  const taken = new Set(readings.values());
  const claims = candidates.flatMap((candidate) => {
    const known = !readings.has(candidate) && knownMasteryOf(candidate);
    return known && (known.match !== "mention" || candidate.cells.some(isNumber)) ? [{ ...known, candidate }] : [];
  });
  const bestFor = (mastery: Mastery): typeof claims =>
    ["exact", "plain", "mention"]
      .map((match) => claims.filter((claim) => claim.mastery === mastery && claim.match === match))
      .find(({ length }) => length > 0) ?? [];
  for (const mastery of MASTERIES.filter((name) => !taken.has(name))) {
    const best = bestFor(mastery);
    for (const { candidate, match } of best) {
      // A rival column with text in it is claimed too, so that a mistyped rank is reported and not ignored.
      if (best.length === 1 || match === "exact" || !candidate.cells.every(isRank)) readings.set(candidate, mastery);
    }
  }
}

/** "Combat mastery" may head ranks, good or bad, so its cells must name masteries that the sheet has elsewhere. */
function claimCombatMastery(candidates: readonly Candidate[], readings: Map<Candidate, Reading>): void {
  if ([...readings.values()].includes("combatMastery")) return;
  const isNamedElsewhere = (own: Candidate, cell: string): boolean =>
    rankIn(cell) === undefined &&
    (masteriesNamedIn(wordsIn(cell)).length > 0 ||
      candidates.some(
        (other) =>
          other !== own && [other.text, ...other.cells].some((text) => fold(cell) && fold(text).includes(fold(cell))),
      ));
  const column = candidates.find((each) => {
    const { words, cells } = each;
    if (readings.has(each) || !words.includes("combat") || cells.some((cell) => /\d/.test(cell))) return false;
    if (words.includes("designated") || words.includes("counts")) return true;
    return speaksOfMasteries(each) && cells.length > 0 && isNamedElsewhere(each, cells[0] ?? "");
  });
  if (column) readings.set(column, "combatMastery");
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
  const candidates = candidatesIn(table);
  const readings = new Map<Candidate, Reading>();
  for (const candidate of candidates) {
    const chosen = choose({ index: candidate.index, heading: candidate.text });
    if (chosen) readings.set(candidate, chosen);
  }
  claimCombatMastery(candidates, readings);
  claimMasteries(candidates, readings);
  claimFields(candidates, readings);
  return candidates.map((candidate) => ({
    index: candidate.index,
    heading: candidate.text,
    reading: readings.get(candidate) ?? leftoverReading(candidate),
  }));
}
