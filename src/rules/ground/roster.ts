import { invalid, type Refusal, type Result } from "../../engine/result";
import { MAX_TEXT_LENGTH } from "../../engine/schemas";
import { MASTERIES, masteryKey } from "./stats";
import { fold, readTable, type Row } from "./roster-table";
import { MAX_MASTERIES, MAX_RANKS } from "./state";
import { BUILT_IN_TYPES, MAX_HP, type UnitType } from "./unit-types";

export interface RosterUnit {
  readonly id: string;
  readonly name: string;
  readonly side: string;
  readonly initiative: number;
  readonly type: string;
  readonly masteries: Readonly<Record<string, number>>;
  readonly consent: boolean;
  readonly player?: string;
  readonly hp?: number;
}

type CellCause = `roster${"StrayCell" | "LongCell" | "EmptyCell" | "Type" | "Hp" | "Consent" | "Rank" | "Masteries"}`;

const FIELDS = ["name", "side", "type", "player", "hp", "consent"];
const KNOWN_COLUMNS: readonly string[] = [...FIELDS, ...MASTERIES];
/** Leaves room for the number that tells namesakes' ids apart. */
const MAX_CELL_LENGTH = MAX_TEXT_LENGTH - 10;
const BLANK = /^([-\u2013\u2014]|n\/a)?$/i;
const YES = /^(y|yes|true|x|1|ok|ja|oui|s[i\u00ed]|wahr|vrai|[\u2713\u2714\u2611\u2705]\ufe0f?)$/i;
const NO = /^(n|no|false|0|nein|non|falsch|faux|\u2610)$/i;

/** The printed names that differ from the ids by more than spaces and case. */
const PRINTED_NAMES: readonly [string, string][] = [
  ["heavyweaponsinfantry", "heavyInfantry"],
  ["heavyweapons", "heavyInfantry"],
  ["armoredapc", "apc"],
  ["armouredapc", "apc"],
];

/** A spreadsheet may write 3 as 3.0 or 3,00. */
function wholeNumberIn(cell: string, least: number, most: number): number | undefined {
  const value = Number(/^\+?(\d+)(?:[.,]00?)?$/.exec(cell.normalize("NFKC"))?.[1]);
  return value >= least && value <= most ? value : undefined;
}

function readUnit(
  columns: readonly string[],
  { row, cells }: Row,
  types: ReadonlyMap<string, string>,
): Result<{ unit: RosterUnit }> {
  const refuseCell = (cause: CellCause, column: string, value: string = "", limit?: number): Refusal =>
    invalid(cause, { row, column, value: value.slice(0, MAX_CELL_LENGTH), ...(limit && { limit }) });
  const values = new Map<string, string>();
  for (const [index, cell] of cells.entries()) {
    const column = columns[index];
    if (BLANK.test(cell)) continue;
    // Unnamed columns before the table are row numbers. After its start they mean that cells have shifted.
    if (!column && index > columns.findIndex(Boolean)) return refuseCell("rosterStrayCell", "", cell);
    if (column && cell.length > MAX_CELL_LENGTH) return refuseCell("rosterLongCell", column, "", MAX_CELL_LENGTH);
    if (column) values.set(column, cell);
  }

  const name = values.get("name");
  const side = columns.includes("side") ? values.get("side") : "allies";
  const typeName = values.get("type");
  const player = values.get("player");
  const hpText = values.get("hp");
  const consent = values.get("consent") ?? "no";
  if (!name) return refuseCell("rosterEmptyCell", "name");
  if (!side) return refuseCell("rosterEmptyCell", "side");
  if (!typeName) return refuseCell("rosterEmptyCell", "type");
  const type = types.get(fold(typeName) || typeName);
  if (!type) return refuseCell("rosterType", "type", typeName);
  const hp = hpText ? wholeNumberIn(hpText, 1, MAX_HP) : undefined;
  if (hpText && !hp) return refuseCell("rosterHp", "hp", hpText, MAX_HP);
  if (!YES.test(consent) && !NO.test(consent)) return refuseCell("rosterConsent", "consent", consent);

  const masteries: [string, number][] = [];
  for (const [column, cell] of values) {
    if (FIELDS.includes(column)) continue;
    const ranks = wholeNumberIn(cell, 0, MAX_RANKS);
    if (ranks === undefined) return refuseCell("rosterRank", column, cell, MAX_RANKS);
    masteries.push([column, ranks]);
  }
  if (masteries.filter(([, ranks]) => ranks).length > MAX_MASTERIES)
    return refuseCell("rosterMasteries", "", "", MAX_MASTERIES);
  const unit = { id: name, name, side, initiative: 0, type, masteries: Object.fromEntries(masteries) };
  return { ok: true, unit: { ...unit, consent: YES.test(consent), ...(player && { player }), ...(hp && { hp }) } };
}

/** Reads a sign-up sheet that may also name an event's custom types. */
export function readRoster(text: string, customTypes: readonly UnitType[]): Result<{ units: RosterUnit[] }> {
  const table = readTable(text);
  if (!table.ok) return table;
  const { row, cells } = table.header;
  const columns = cells.map((cell) => (KNOWN_COLUMNS.includes(fold(cell)) ? fold(cell) : masteryKey(cell)));
  const seen = new Set<string>();
  for (const column of columns.filter(Boolean)) {
    if (column.length > MAX_CELL_LENGTH)
      return invalid("rosterLongCell", { row, column: column.slice(0, 20), limit: MAX_CELL_LENGTH });
    if (seen.has(column)) return invalid("rosterColumnTwice", { row, column });
    seen.add(column);
  }

  const types = new Map(PRINTED_NAMES);
  for (const { id, name = id } of [...customTypes, ...BUILT_IN_TYPES.values()]) {
    for (const spelling of [id, name]) types.set(fold(spelling) || spelling, id);
  }
  const sides = new Map<string, string>();
  const namesakes = new Map<string, number>();
  const units = new Map<string, RosterUnit>();
  for (const line of table.rows) {
    const read = readUnit(columns, line, types);
    if (!read.ok) return read;
    const { name, side } = read.unit;
    // However a side is typed, it is the side as first spelled.
    const sideKey = fold(side) || side;
    sides.set(sideKey, sides.get(sideKey) ?? side);
    let id = name;
    while (units.has(id)) {
      const number = (namesakes.get(name) ?? 1) + 1;
      namesakes.set(name, number);
      id = `${name} ${number}`;
    }
    units.set(id, { ...read.unit, id, side: sides.get(sideKey) ?? side });
  }
  return { ok: true, units: [...units.values()] };
}

export function parseRoster(text: unknown): Result<{ units: RosterUnit[] }> {
  return typeof text === "string" ? readRoster(text, []) : invalid("badField", { field: "text" });
}
