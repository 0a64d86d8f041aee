import * as v from "valibot";
import { readOr, textAt, type Changes, type Records } from "../../authority/records";
import { recordsOf } from "../module";

// Foundry has no compare-and-swap, so a tab that froze and lost the lease can still land a save on top of its
// successor's. Each save is stamped with its term. Every tab sees the same order of saves, and so disregards the same
// ones: it keeps its own copy of the records that count, until the executing tab has written those values back.

const leaseSchema = v.object({ term: v.string(), user: v.string() });
/** `after` is the id of the last stamp that the writer had seen. */
const stampSchema = v.object({ id: v.string(), after: v.string(), term: v.string(), keys: v.array(v.string()) });

interface Copy {
  readonly records: Record<string, unknown>;
  /** The keys that a void save has written over. */
  readonly spoiled: Set<string>;
  last: string;
}

const copies = new WeakMap<Combat, Copy>();

export const leaseOf = (combat: Combat): v.InferOutput<typeof leaseSchema> | null =>
  readOr(leaseSchema, recordsOf(combat), "lease", null);

/** A combat's records, without what void saves have written. */
export const savedRecords = (combat: Combat): Records => copies.get(combat)?.records ?? recordsOf(combat);

export const isSpoiled = (combat: Combat): boolean => !!copies.get(combat)?.spoiled.size;

/** To be called after every update of a combat. Says whether anyone but the module has changed a record. */
export function noteUpdate(combat: Combat): boolean {
  const flags = recordsOf(combat);
  const stamp = readOr(stampSchema, flags, "stamp", null);
  const copy: Copy = copies.get(combat) ?? { records: {}, spoiled: new Set(), last: stamp?.id ?? "" };
  const { records, spoiled, last } = copy;
  const take = (keys: Iterable<string>): void => {
    for (const key of keys) records[key] = flags[key];
  };
  copies.set(combat, copy);
  copy.last = stamp?.id ?? "";

  if (!stamp || stamp.id === last) {
    const changed = Object.keys({ ...records, ...flags }).filter(
      (key) => records[key] !== flags[key] && !spoiled.has(key) && key !== "stamp" && key !== "lease",
    );
    take(changed);
    return changed.length > 0;
  }
  if (stamp.term !== leaseOf(combat)?.term) for (const key of stamp.keys) spoiled.add(key);
  else {
    take(stamp.keys);
    // The writer had seen every void save, and has mended what it wanted mended.
    if (stamp.after === last) {
      take(spoiled);
      spoiled.clear();
    }
  }
  return false;
}

/** What the executing tab must write to save these changes. */
export function stamped(combat: Combat, changes: Changes): Changes {
  const [flags, records, copy] = [recordsOf(combat), savedRecords(combat), copies.get(combat)];
  const mends = [...(copy?.spoiled ?? [])].map((key) => [key, textAt(records, key)] as const);
  const written = Object.fromEntries(
    [...new Map([...mends, ...Object.entries(changes)])].filter(
      ([key, text]) => text !== flags[key] || text !== records[key],
    ),
  );
  const stamp = { id: foundry.utils.randomID(), after: copy?.last ?? "", term: leaseOf(combat)?.term };
  return { ...written, stamp: JSON.stringify({ ...stamp, keys: Object.keys(written) }) };
}
