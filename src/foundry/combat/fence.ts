import * as v from "valibot";
import { readOr, textAt, type Changes, type Records } from "../../authority/records";
import { recordsOf } from "../core/module";

// Fencing. Foundry has no compare-and-swap, so a tab that froze and lost the lease can still overwrite a newer save.
// Each save is therefore stamped with its lease term, and one from an old term is stale. All tabs see saves in the same
// order, so all ignore the same ones: each keeps a copy of the valid records until the executing tab writes them back.

const leaseSchema = v.object({ term: v.string(), user: v.string() });
/** `after` is the id of the last stamp that the writer had seen. */
const stampSchema = v.object({ id: v.string(), after: v.string(), term: v.string(), keys: v.array(v.string()) });

export const leaseOf = (combat: Combat): v.InferOutput<typeof leaseSchema> | null =>
  readOr(leaseSchema, recordsOf(combat), "lease", null);

/** The id of the latest save. */
export const stampOf = (combat: Combat): string => readOr(stampSchema, recordsOf(combat), "stamp", null)?.id ?? "";

export class Fence {
  /** The valid records. Undefined until the first update. */
  private copy: Record<string, unknown> | undefined;
  /** The keys that a stale save has overwritten. */
  private readonly staleKeys = new Set<string>();
  private lastStamp = "";

  constructor(private readonly combat: Combat) {}

  /** The combat's records, ignoring stale saves. */
  get records(): Records {
    return this.copy ?? recordsOf(this.combat);
  }

  get hasStaleSave(): boolean {
    return this.staleKeys.size > 0;
  }

  /** To be called after every update of the combat. */
  noteUpdate(): void {
    const flags = recordsOf(this.combat);
    const stamp = readOr(stampSchema, flags, "stamp", null);
    const previousStamp = this.lastStamp;
    const isNewSave = this.copy !== undefined && stamp !== null && stamp.id !== previousStamp;
    const copy = (this.copy ??= {});
    const take = (keys: Iterable<string>): void => {
      for (const key of keys) copy[key] = flags[key];
    };
    this.lastStamp = stamp?.id ?? "";

    if (!isNewSave) {
      // No new stamp, so any change came from outside the module. Accept it.
      const keys = Object.keys({ ...copy, ...flags });
      take(keys.filter((key) => !this.staleKeys.has(key) && key !== "stamp" && key !== "lease"));
    } else if (stamp.term !== leaseOf(this.combat)?.term) {
      for (const key of stamp.keys) this.staleKeys.add(key);
    } else {
      take(stamp.keys);
      // The writer had seen every stale save, so its save includes the repairs.
      if (stamp.after === previousStamp) {
        take(this.staleKeys);
        this.staleKeys.clear();
      }
    }
  }

  /** The flags to write for these changes, with a stamp and with repairs of any stale save. */
  stamped(changes: Changes): Changes {
    const { records } = this;
    const flags = recordsOf(this.combat);
    const repairs = Object.fromEntries([...this.staleKeys].map((key) => [key, textAt(records, key)]));
    const written = Object.fromEntries(
      Object.entries({ ...repairs, ...changes }).filter(([key, text]) => text !== flags[key] || text !== records[key]),
    );
    const stamp = { id: foundry.utils.randomID(), after: this.lastStamp, term: leaseOf(this.combat)?.term };
    return { ...written, stamp: JSON.stringify({ ...stamp, keys: Object.keys(written) }) };
  }
}
