import * as v from "valibot";
import type { HostSnapshot, Snapshots } from "../../authority/host-view";
import { keyFor, readOr, type Changes, type Records } from "../../authority/records";

export const homeEntries = {
  x: v.number(),
  y: v.number(),
  elevation: v.optional(v.number()),
  level: v.optional(v.string()),
};

const storedSchema = v.object({
  home: v.object(homeEntries),
  left: v.boolean(),
  row: v.optional(v.string()),
  defeated: v.boolean(),
  spent: v.boolean(),
  hp: v.optional(v.number()),
  temp: v.optional(v.number()),
  flies: v.optional(v.boolean()),
  raised: v.optional(v.boolean()),
  heights: v.optional(v.object({ floor: v.number(), trail: v.array(v.tuple([v.number(), v.number()])) })),
  hidden: v.boolean(),
  tokenHidden: v.boolean(),
});

/** The unit's token and row as they were when the battle last followed them. */
export function snapshotOf(records: Records, unitId: string): HostSnapshot | undefined {
  const stored = readOr(storedSchema, records, keyFor("seen", unitId), null);
  if (!stored) return undefined;
  const { left, ...facts } = stored;
  return { ...facts, listed: !left };
}

export function snapshotChanges(snapshots: Snapshots): Changes {
  const changes: Changes = {};
  for (const [unitId, snapshot] of snapshots) {
    const { home, listed, row, defeated, spent, hp, temp, hidden, tokenHidden, heights } = snapshot;
    const flight = { flies: snapshot.flies || undefined, raised: snapshot.raised || undefined, heights };
    const stored = { home, left: !listed, row, defeated, spent, hp, temp, hidden, tokenHidden, ...flight };
    changes[keyFor("seen", unitId)] = JSON.stringify(stored);
  }
  return changes;
}
