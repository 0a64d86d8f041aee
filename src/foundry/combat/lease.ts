import * as v from "valibot";
import { readOr, textAt, type Changes, type Records } from "../../authority/records";
import { within } from "../core/async";
import { asFlags, pause, recordsOf } from "../core/module";
import { emit } from "./messages";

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

// Several GM tabs can be open, and only one may execute a combat's commands. A tab claims that job by saving a random
// id, its term, in the combat's `lease` record. The server orders writes, so all tabs agree on whose term is current.

const PINGS = 2;
const PING_TIME = 1000;

export class Lease {
  private ownTerm: string | undefined;
  /** The term of the last tab that answered a ping. */
  private answeredTerm: string | undefined;
  private claim: Promise<boolean> | undefined;

  constructor(private readonly combat: Combat.Stored) {}

  /** The executing tab's term, if its GM is online. */
  get term(): string | undefined {
    const lease = leaseOf(this.combat);
    const user = game.users.get(lease?.user ?? "");
    return user?.active && user.isGM ? lease?.term : undefined;
  }

  /** Whether this tab is the executing one, and in the given term if there is one. */
  isHeld(term: string | undefined = this.term): boolean {
    return term !== undefined && term === this.ownTerm && term === this.term;
  }

  /** Gives up the lease. By the time this tab has claimed a new term, its pending writes have landed or are stale. */
  resign(): void {
    this.ownTerm = undefined;
  }

  notePong(term: string): void {
    if (term === this.term) this.answeredTerm = term;
  }

  /**
   * Resolves to whether this tab holds the lease. It takes over if the holder is offline or ignores pings, or always
   * with `force`. Rejects if the claim cannot be saved.
   */
  async secure(force: boolean = false): Promise<boolean> {
    while (this.claim) await this.claim;
    if (!game.user.isGM) return false;
    if (this.isHeld()) return true;
    this.claim = this.takeOver(force).finally(() => (this.claim = undefined));
    return this.claim;
  }

  private async takeOver(force: boolean): Promise<boolean> {
    const holderTerm = this.term;
    if (holderTerm && !force) {
      const isAlive = await this.answersPing(holderTerm);
      if (isAlive || this.term !== holderTerm) return false;
    }
    if (!game.combats.has(this.combat.id)) return false;
    const term = foundry.utils.randomID();
    this.ownTerm = term;
    await within<unknown>(this.combat.update(asFlags({ lease: JSON.stringify({ term, user: game.user.id }) })));
    return this.isHeld();
  }

  private async answersPing(term: string): Promise<boolean> {
    this.answeredTerm = undefined;
    for (let pings = 0; pings < PINGS && this.answeredTerm !== term; pings++) {
      emit({ kind: "ping", combat: this.combat.id, term });
      await pause(PING_TIME);
    }
    return this.answeredTerm === term;
  }
}
