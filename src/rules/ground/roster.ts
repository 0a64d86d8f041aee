import { invalid, type Problem } from "../../engine/result";
import {
  consentIn,
  emailIn,
  fold,
  isBlank,
  masteriesIn,
  MAX_CELL_LENGTH,
  rankIn,
  wholeNumberIn,
  withoutEmail,
  type Row,
} from "./roster-cells";
import { masteryOf, readColumns, type Chooser, type Column, type Reading } from "./roster-columns";
import { readTable, saysNothing } from "./roster-table";
import { MAX_MASTERIES, MAX_RANKS } from "./state";
import { BUILT_IN_TYPES, MAX_HP, type UnitType } from "./unit-types";

// Reads each row of a sign-up sheet as a unit.

export interface RosterUnit {
  readonly id: string;
  readonly name: string;
  readonly side: string;
  readonly initiative: number;
  readonly type: string;
  readonly masteries: Readonly<Record<string, number>>;
  readonly combatMastery?: string;
  readonly consent: boolean;
  readonly player?: string;
  readonly hp?: number;
}

interface Sheet {
  /** By index. */
  readonly columns: ReadonlyMap<number, Column>;
  readonly hasSides: boolean;
  /** Type ids, by their folded spellings. */
  readonly types: ReadonlyMap<string, string>;
}

type CellCause =
  `roster${"StrayCell" | "EmailName" | "LongCell" | "EmptyCell" | "Type" | "Hp" | "Consent" | "Rank" | "Masteries" | "MasteryList" | "CombatMastery"}`;
type Report = (cause: CellCause, column: string, value?: string, limit?: number) => void;
type Answer = readonly [Column, string];

const MAX_PROBLEMS_IN_A_ROW = 8;

function readMasteries(answers: readonly Answer[], report: Report): Record<string, number> {
  const masteries = new Map<string, number>();
  for (const [column, cell] of answers) {
    const mastery = masteryOf(column);
    if (mastery === undefined) continue;
    const ranks = rankIn(cell);
    if (ranks === undefined) report("rosterRank", mastery, cell, MAX_RANKS);
    else masteries.set(mastery, ranks);
  }
  for (const [{ heading }, cell] of answers.filter(([{ reading }]) => reading === "masteries")) {
    const listed = masteriesIn(cell);
    let isSound = listed !== undefined;
    for (const [name, ranks] of listed ?? []) {
      if ((masteries.get(name) || ranks) !== ranks) isSound = false;
      masteries.set(name, ranks);
    }
    if (!isSound) report("rosterMasteryList", heading, cell, MAX_RANKS);
  }
  if ([...masteries.values()].filter(Boolean).length > MAX_MASTERIES) report("rosterMasteries", "", "", MAX_MASTERIES);
  return Object.fromEntries(masteries);
}

/** A name for comparing. One that is all symbols stays as it is. */
export const plain = (name: string): string => fold(name) || name;

/** A form's answer may recall the type's figures, as in "Tank (move 2, 3 HP)". */
function typeIn(cell: string, types: Sheet["types"]): string | undefined {
  return types.get(plain(cell)) ?? types.get(fold(cell.replace(/(\(|: | [-\u2013\u2014] ).*\d.*/, "")));
}

/** The unit, or all that is wrong with the row. */
function readRow({ columns, hasSides, types }: Sheet, { row, cells, hasOpenQuote }: Row): RosterUnit | Problem[] {
  if (hasOpenQuote) return [invalid("rosterQuotes", { row }).error];
  const problems: Problem[] = [];
  const report: Report = (cause, column, value = "", limit) => {
    const values = { row, column: column.slice(0, MAX_CELL_LENGTH), value: value.slice(0, MAX_CELL_LENGTH) };
    if (problems.length < MAX_PROBLEMS_IN_A_ROW)
      problems.push(invalid(cause, { ...values, ...(limit && { limit }) }).error);
  };

  const answers: Answer[] = [];
  for (const [index, cell] of cells.entries()) {
    const column = columns.get(index);
    if (isBlank(cell) || column?.reading === "ignored") continue;
    const mayBeLong = column?.reading === "masteries" || column?.reading === "consent";
    // A cell under no heading means that cells have shifted, so the others would only mislead.
    if (!column) report("rosterStrayCell", "", cell);
    else if (cell.length > MAX_CELL_LENGTH && !mayBeLong)
      report("rosterLongCell", masteryOf(column) ?? column.reading, "", MAX_CELL_LENGTH);
    else answers.push([column, cell]);
    if (problems.length > 0) return problems;
  }

  const answer = (wanted: Reading): string => answers.find(([{ reading }]) => reading === wanted)?.[1] ?? "";
  const required = (field: Reading): string => {
    if (!answer(field)) report("rosterEmptyCell", field);
    return answer(field);
  };
  const name = withoutEmail(required("name"));
  if (answer("name") && !name) report("rosterEmailName", "name");
  const side = hasSides ? required("side") : "allies";
  const typeText = required("type");
  const type = typeIn(typeText, types);
  if (typeText && !type) report("rosterType", "type", typeText);
  const hp = wholeNumberIn(answer("hp").replace(/ ?hp$/i, ""), 1, MAX_HP);
  if (answer("hp") && !hp) report("rosterHp", "hp", answer("hp"), MAX_HP);
  const consent = consentIn(answer("consent") || "no");
  if (consent === undefined) report("rosterConsent", "consent", answer("consent"));
  const masteries = readMasteries(answers, report);
  const designated = answer("combatMastery");
  const combatMastery = Object.keys(masteries).find(
    (name) => designated && fold(name) === fold(designated) && masteries[name],
  );
  if (designated && !combatMastery && fold(designated) !== "combat")
    report("rosterCombatMastery", "combatMastery", designated);
  const player = withoutEmail(answer("player"));
  if (problems.length > 0 || !type || consent === undefined) return problems;
  return {
    id: name,
    name,
    side,
    initiative: 0,
    type,
    masteries,
    ...(combatMastery && { combatMastery }),
    consent,
    ...(player && { player }),
    ...(hp && { hp }),
  };
}

// Works out who sent each response of a sign-up form. Email addresses only tell senders apart, and are never stored.

const TIME_HEADING = /time ?stamp|(start|completion) time|submi/i;
const DATE_AND_TIME = /^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\D{1,2}\d\d?:\d\d/;

interface Response {
  readonly row: Row;
  readonly unit: RosterUnit;
}

/** A signer's other response. `isReplaced` if that is a later one for the same character. */
interface Repeat {
  readonly row: number;
  readonly isReplaced: boolean;
}

/** The signs that a row came from a sign-up form: an email address, a timestamp, or an answer about consent. */
function tracesIn({ columns }: Sheet, { cells }: Row): { email?: string; isSent: boolean; hasAnswered: boolean } {
  const filled = [...columns.values()].flatMap((column) => {
    const cell = cells[column.index] ?? "";
    return isBlank(cell) ? [] : [{ ...column, cell }];
  });
  const email = filled.map(({ cell, reading }) => (reading === "consent" ? undefined : emailIn(cell))).find(Boolean);
  const isDated = filled.some(({ heading, cell }) => TIME_HEADING.test(heading) || DATE_AND_TIME.test(cell));
  return { email, isSent: isDated || !!email, hasAnswered: filled.some(({ reading }) => reading === "consent") };
}

/**
 * Works out each row's player. With no player column, a row has a player if it came from a form or answers the consent
 * question. That player is named after their first character, as is one who gave only an email address.
 */
function sign(sheet: Sheet, responses: readonly Response[]): Pick<Roster, "units" | "repeats"> {
  const playerColumn = [...sheet.columns.values()].find(({ reading }) => reading === "player");
  const repeats = new Map<string, Repeat>();
  const signers = new Map<string, Map<string, Response>>();
  const units = responses.map(({ row, unit }) => {
    const { email, isSent, hasAnswered } = tracesIn(sheet, row);
    const isPlayer = playerColumn ? !isBlank(row.cells[playerColumn.index] ?? "") : isSent || hasAnswered;
    if (!isPlayer) return unit;
    if (!isSent) return { ...unit, player: unit.player ?? unit.id };
    const key = email ?? plain(unit.player ?? unit.name);
    const characters = signers.get(key) ?? new Map<string, Response>();
    const [[first], replaced] = [characters.values(), characters.get(plain(unit.name))];
    const signed = { ...unit, player: unit.player ?? first?.unit.player ?? unit.id };
    if (replaced) repeats.set(replaced.unit.id, { row: row.row, isReplaced: true });
    else if (first) repeats.set(unit.id, { row: first.row.row, isReplaced: false });
    signers.set(key, characters.set(plain(unit.name), { row, unit: signed }));
    return signed;
  });
  return { units, repeats };
}

/** What could be read of a sheet. It may be imported only if there are no problems. */
export interface Roster {
  readonly units: RosterUnit[];
  /** By unit id. */
  readonly repeats: ReadonlyMap<string, Repeat>;
  readonly columns: readonly Column[];
  readonly problems: Problem[];
}

type ParsedRoster =
  | { readonly ok: true; readonly units: RosterUnit[]; readonly ignored: string[] }
  | { readonly ok: false; readonly error: Problem & { readonly problems?: Problem[] } };

/** The printed names that differ from the ids by more than spaces and case. */
const PRINTED_NAMES: readonly [string, string][] = [
  ["heavyweaponsinfantry", "heavyInfantry"],
  ["heavyweapons", "heavyInfantry"],
  ["armoredapc", "apc"],
  ["armouredapc", "apc"],
];

function typesBySpelling(customTypes: readonly UnitType[]): Sheet["types"] {
  const types = new Map(PRINTED_NAMES);
  for (const { id, name = id } of [...customTypes, ...BUILT_IN_TYPES.values()]) {
    for (const spelling of [id, name]) types.set(plain(spelling), id);
  }
  return types;
}

function headerProblem({ row, hasOpenQuote }: Row, columns: readonly Column[]): Problem | undefined {
  const seen = new Set<string>();
  for (const each of columns.filter(({ reading }) => reading !== "ignored" && reading !== "masteries")) {
    const column = masteryOf(each) ?? each.reading;
    if (column.length > MAX_CELL_LENGTH)
      return invalid("rosterLongCell", { row, column: column.slice(0, 20), limit: MAX_CELL_LENGTH }).error;
    if (seen.has(column)) return invalid("rosterColumnTwice", { row, column }).error;
    seen.add(column);
  }
  if (hasOpenQuote) return invalid("rosterQuotes", { row }).error;
  const isComplete = ["name", "type"].every((field) => columns.some(({ reading }) => reading === field));
  return isComplete ? undefined : invalid("rosterNoHeader").error;
}

/** Gives units with the same name distinct ids, and spells each side as it was first written. */
function distinguish(read: readonly Response[]): Response[] {
  const sides = new Map<string, string>();
  const namesakes = new Map<string, number>();
  const units = new Map<string, Response>();
  for (const { row, unit } of read) {
    const { name, side } = unit;
    const spelling = sides.get(plain(side)) ?? side;
    sides.set(plain(side), spelling);
    let id = name;
    while (units.has(id)) {
      const number = (namesakes.get(name) ?? 1) + 1;
      namesakes.set(name, number);
      id = `${name} ${number}`;
    }
    units.set(id, { row, unit: { ...unit, id, side: spelling } });
  }
  return [...units.values()];
}

/** Whether all that the row holds is a running number and unticked boxes. */
function isUnused({ columns }: Sheet, { cells }: Row): boolean {
  const isRowNumber = (cell: string, index: number): boolean =>
    columns.get(index)?.reading === "ignored" && /^\d+$/.test(cell);
  return cells.every((cell, index) => saysNothing(cell) || isRowNumber(cell, index));
}

/** Reads a sign-up sheet that may also name an event's custom types. */
export function readRoster(text: string, customTypes: readonly UnitType[], choose: Chooser = () => undefined): Roster {
  const table = readTable(text);
  if (!table.ok) return { columns: [], units: [], repeats: new Map(), problems: [table.error] };
  const columns = readColumns(table, choose);
  const problem = headerProblem(table.header, columns);
  if (problem) return { columns, units: [], repeats: new Map(), problems: [problem] };

  const sheet: Sheet = {
    columns: new Map(columns.map((column) => [column.index, column])),
    hasSides: columns.some(({ reading }) => reading === "side"),
    types: typesBySpelling(customTypes),
  };
  const rows = table.rows.filter((row) => !isUnused(sheet, row)).map((row) => ({ row, read: readRow(sheet, row) }));
  const responses = rows.flatMap(({ row, read }) => (Array.isArray(read) ? [] : [{ row, unit: read }]));
  const problems = rows.flatMap(({ read }) => (Array.isArray(read) ? read : []));
  return {
    columns,
    ...sign(sheet, distinguish(responses)),
    problems: rows.length > 0 ? problems : [invalid("rosterEmpty").error],
  };
}

/** A refusal is the first problem, with all of them in `problems`. */
export function parseRoster(text: unknown): ParsedRoster {
  if (typeof text !== "string") return invalid("badField", { field: "text" });
  const { columns, units, repeats, problems } = readRoster(text, []);
  const [first] = problems;
  if (first) return { ok: false, error: { ...first, problems } };
  return {
    ok: true,
    units: units.filter(({ id }) => !repeats.get(id)?.isReplaced),
    ignored: columns.filter(({ reading }) => reading === "ignored").map(({ heading }) => heading),
  };
}
