import { emailIn, fold, isBlank } from "./roster-cells";
import type { RosterUnit, Sheet } from "./roster-row";
import type { Row } from "./roster-table";

// Works out who sent each response of a sign-up form. Email addresses only tell senders apart, and are never stored.

const TIME_HEADING = /time ?stamp|(start|completion) time|submi/i;
const DATE_AND_TIME = /^\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\D{1,2}\d\d?:\d\d/;

export interface Response {
  readonly row: Row;
  readonly unit: RosterUnit;
}

/** A signer's other response. `isReplaced` if that is a later one for the same character. */
export interface Repeat {
  readonly row: number;
  readonly isReplaced: boolean;
}

export interface Signed {
  readonly units: RosterUnit[];
  /** By unit id. */
  readonly repeats: ReadonlyMap<string, Repeat>;
}

const plain = (name: string): string => fold(name) || name;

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
export function sign(sheet: Sheet, responses: readonly Response[]): Signed {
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
