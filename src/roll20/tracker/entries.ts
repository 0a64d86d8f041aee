import type { PageContext } from "../pages";
import { nameOfToken, tokenOn } from "../sync/tokens";
import { sortDirectionOf } from "./initiative";
import { leftOutOn } from "./left-out";
import { fieldsOf, readRows } from "./rows";

/** A row of the tracker. Compare entries by identity, since two rows can have equal fields. */
export interface Entry {
  readonly row: unknown;
  readonly id: string;
  /** The initiative as typed. For a turn marker it is the token's name, which holds the round. */
  readonly value: string;
  /** Whether the row is a token of this page that takes part in the fight. */
  readonly fights: boolean;
}

export function entriesOn(context: PageContext, rows: readonly unknown[] = readRows()): Entry[] {
  const leftOut = leftOutOn(context);
  return rows.map((row) => {
    const { id, pr } = fieldsOf(row);
    const token = tokenOn(context, id);
    const fights = !!token && !leftOut.has(id);
    return { row, id, value: token && !fights ? nameOfToken(token) : pr, fights };
  });
}

export const fightersIn = (entries: readonly Entry[]): Entry[] => entries.filter(({ fights }) => fights);
export const rowsOf = (entries: readonly Entry[]): unknown[] => entries.map(({ row }) => row);
export const sortDirectionIn = (entries: readonly Entry[]): number | undefined =>
  sortDirectionOf(fightersIn(entries).map(({ value }) => value));

export const rotated = <Item>(items: readonly Item[], by: number): Item[] => [
  ...items.slice(by),
  ...items.slice(0, by),
];

/** The entries rotated to start at `first`. */
export const startingAt = (entries: readonly Entry[], first: Entry | undefined): Entry[] =>
  rotated(entries, first ? Math.max(0, entries.indexOf(first)) : 0);

export const areSame = (a: readonly Entry[], b: readonly Entry[]): boolean =>
  a.length === b.length && a.every((entry, index) => entry === b[index]);
