import { invalid, type Problem } from "../../engine/result";
import { emailIn, isBlank, MAX_CELL_LENGTH, type Row } from "./roster-cells";
import { masteryOf, readColumns, type Chooser, type Column } from "./roster-columns";
import { plain, readRow, type RosterUnit, type Sheet } from "./roster-row";
import { readTable, saysNothing } from "./roster-table";
import { BUILT_IN_TYPES, type UnitType } from "./unit-types";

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

interface Signed {
  readonly units: RosterUnit[];
  /** By unit id. */
  readonly repeats: ReadonlyMap<string, Repeat>;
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
function sign(sheet: Sheet, responses: readonly Response[]): Signed {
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
export interface Roster extends Signed {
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
