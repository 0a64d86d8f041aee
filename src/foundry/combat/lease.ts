import { asFlags, pause } from "../core/module";
import { within } from "../core/within";
import { leaseOf } from "./fence";
import { emit } from "./messages";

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
