import * as v from "valibot";
import { migrateLineup } from "../../authority/migrations";
import { fromJson, textAt } from "../../authority/records";
import { wholeNumber } from "../../engine/schemas";
import type { Fight } from "../fight";
import { recordsOn, write } from "../store";
import { entriesOn, fightersIn, rotated, startingAt, type Entry } from "./entries";

/** The tracker, with what Roll20 does not keep: where a round begins, and which round it is. */
export interface Lineup {
  /** From the top. */
  readonly entries: readonly Entry[];
  /** The row with which a round begins. */
  readonly head: Entry | undefined;
  /** The row of the current turn, in `round`. */
  readonly shown: Entry | undefined;
  readonly round: number;
  /** Whether it has new initiatives that are not sorted yet. */
  readonly isRedealt: boolean;
  /** A temporary order for the rest of a round, if the tracker was re-sorted in mid-round. */
  readonly finishing?: { readonly round: number; readonly order: readonly Entry[] } | undefined;
}

/** The stored lineup, matched to the tracker's current rows. */
export interface Recalled {
  /** Without the rows that have gone since. */
  readonly before: Lineup;
  readonly now: readonly Entry[];
  /** The initiative that each row of `before` had then. */
  readonly values: ReadonlyMap<Entry, string>;
}

/** Numbers are indexes into `rows`. */
const storedSchema = v.object({
  rows: v.array(v.string()),
  round: v.number(),
  values: v.array(v.string()),
  head: v.number(),
  shown: v.number(),
  redealt: v.optional(v.boolean(), false),
  finishing: v.optional(v.object({ round: v.number(), order: v.array(wholeNumber(0)) })),
});

type Stored = v.InferOutput<typeof storedSchema>;

const NOTHING_SEEN: Stored = { rows: [], round: 0, values: [], head: -1, shown: -1, redealt: false };

/** `values` are for rows that have been rewritten since they were read. */
export function saveLineup(lineup: Lineup, values: readonly string[] = lineup.entries.map(({ value }) => value)): void {
  const { entries, head, shown, round, isRedealt, finishing } = lineup;
  const placeOf = (entry: Entry | undefined): number => (entry ? entries.indexOf(entry) : -1);
  const stored: Stored = {
    rows: entries.map(({ id }) => id),
    round,
    values: [...values],
    head: placeOf(head),
    shown: placeOf(shown),
    redealt: isRedealt,
    finishing: finishing && { round: finishing.round, order: finishing.order.map(placeOf) },
  };
  const tracker = JSON.stringify(stored);
  if (tracker !== textAt(recordsOn("battle"), "tracker")) write("battle", { tracker });
}

/** Matches stored rows to current entries. A rotation is tried first, since only that tells identical rows apart. */
function successors({ rows, values }: Stored, now: readonly Entry[]): (Entry | undefined)[] {
  const isLike = (entry: Entry | undefined, place: number): boolean =>
    entry?.id === rows[place] && (!entry?.fights || entry.value === values[place]);
  const isTurnedBy = (by: number): boolean => rows.every((_, place) => isLike(now[(place + by) % now.length], place));
  const turn = rows.length === now.length ? [0, rows.length - 1, ...rows.keys()].find(isTurnedBy) : undefined;
  if (turn !== undefined) return rotated(now, turn);

  const unclaimed = [...now];
  const claim = (test: (entry: Entry) => boolean): Entry | undefined => {
    const place = unclaimed.findIndex(test);
    return place < 0 ? undefined : unclaimed.splice(place, 1)[0];
  };
  const unchanged = rows.map((id, place) => claim((entry) => entry.id === id && entry.value === values[place]));
  return unchanged.map((found, place) => found ?? claim(({ id }) => id === rows[place]));
}

const surviving = (entries: readonly (Entry | undefined)[]): Entry[] => entries.flatMap((entry) => entry ?? []);

export function recall(fight: Fight): Recalled {
  const now = entriesOn(fight);
  const read = v.safeParse(storedSchema, migrateLineup(fromJson(recordsOn("battle").tracker), fight.battle, now));
  const stored = read.success ? read.output : NOTHING_SEEN;
  const { head, shown, round, redealt, finishing } = stored;
  const found = successors(stored, now);
  const before: Lineup = {
    entries: surviving(found),
    head: surviving(rotated(found, Math.max(0, head)))[0],
    shown: found[shown],
    round,
    isRedealt: redealt,
    finishing: finishing && { ...finishing, order: surviving(finishing.order.map((place) => found[place])) },
  };
  const values = found.flatMap((entry, place) =>
    entry ? [[entry, stored.values[place] ?? entry.value] as const] : [],
  );
  return { before, now, values: new Map(values) };
}

/** The rows of those who fight, in the order in which that round is played. */
export function orderIn({ entries, head, finishing }: Lineup, round: number): Entry[] {
  return fightersIn(finishing?.round === round ? finishing.order : startingAt(entries, head));
}
