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

  /** Stops this tab from writing until it has claimed a new term. By then its earlier writes have landed or are void. */
  resign(): void {
    this.ownTerm = undefined;
  }

  notePong(term: string): void {
    if (term === this.term) this.answeredTerm = term;
  }

  /**
   * Whether this tab is the executing one, having taken over if the holder is gone or silent, or if told to `insist`.
   * Rejects if the claim cannot be saved.
   */
  async secure(insist: boolean = false): Promise<boolean> {
    while (this.claim) await this.claim;
    if (!game.user.isGM) return false;
    if (this.isHeld()) return true;
    this.claim = this.takeOver(insist).finally(() => (this.claim = undefined));
    return this.claim;
  }

  private async takeOver(insist: boolean): Promise<boolean> {
    const rival = this.term;
    if (rival && !insist) {
      const isAlive = await this.answersPing(rival);
      if (isAlive || this.term !== rival) return false;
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
