import { wasApplied } from "../../authority/log";
import type { Problem } from "../../engine/result";
import { participantOf } from "../combat/fight";
import type { CommandMessage } from "../combat/messages";
import type { CombatStore } from "../combat/store";
import { MODULE_ID } from "../core/module";
import { throwDice } from "../neighbours";
import { judgeAndSave, SAVE_FAILED } from "../sync/commit";
import { catchUp } from "../sync/made-rolls";

const MAX_PLAYER_COMMAND = 8000;
const MAX_GM_COMMAND = 2_000_000;
const RATE_WINDOW = 5000;
const RATE_LIMIT = 40;

export function sizeProblem(command: unknown, sender: User): Problem | undefined {
  const limit = sender.isGM ? MAX_GM_COMMAND : MAX_PLAYER_COMMAND;
  try {
    if ((JSON.stringify(command) ?? "").length <= limit) return undefined;
  } catch {
    // Nested too deeply to measure.
  }
  return { code: "messageTooLarge" };
}

/** Rate-limits each player's commands. */
export class RateLimiter {
  private readonly counts = new Map<string, { since: number; count: number }>();

  /** Counts a command, and returns how far over the limit its sender now is. */
  countCommand(sender: User.Stored): number {
    if (sender.isGM) return 0;
    const now = Date.now();
    const known = this.counts.get(sender.id);
    const { since, count } = known && now - known.since < RATE_WINDOW ? known : { since: now, count: 0 };
    this.counts.set(sender.id, { since, count: count + 1 });
    return Math.max(0, count + 1 - RATE_LIMIT);
  }
}

const MAX_REMEMBERED_ANSWERS = 2000;

/** Judges and saves one combat's commands, on the GM tab that holds its lease. */
export class Executor {
  /** Answers by message, so that a resent message gets the same answer even if the command is legal by now. */
  private readonly answers = new Map<string, Promise<Problem | undefined>>();
  private readonly underWay = new Set<string>();

  constructor(private readonly store: CombatStore) {}

  /**
   * Applies a command at most once, or answers with `refusal` if one is given. Resolves to undefined on success, and
   * also if this tab has lost the lease, in which case the sender retries with the new holder.
   */
  async execute(message: CommandMessage, user: User.Stored, refusal?: Problem): Promise<Problem | undefined> {
    const key = `${user.id} ${message.term} ${message.id}`;
    const answer = this.answers.get(key) ?? (refusal ? Promise.resolve(refusal) : this.enqueue(message, user));
    this.answers.set(key, answer);
    const [oldest = ""] = this.answers.keys();
    if (this.answers.size > MAX_REMEMBERED_ANSWERS) this.answers.delete(oldest);
    this.underWay.add(key);
    const problem = await answer;
    this.underWay.delete(key);
    if (message.charge && problem === SAVE_FAILED) this.answers.delete(key);
    return this.store.lease.isHeld(message.term) ? problem : undefined;
  }

  private async enqueue(message: CommandMessage, user: User.Stored): Promise<Problem | undefined> {
    try {
      return await this.store.enqueue(() => this.catchUpAndJudge(message, user));
    } catch (error) {
      console.error(`${MODULE_ID} |`, error);
      return SAVE_FAILED;
    }
  }

  private async catchUpAndJudge(
    { id, term, command, charge: roll }: CommandMessage,
    user: User.Stored,
  ): Promise<Problem | undefined> {
    const { store } = this;
    if (!store.lease.isHeld(term)) return undefined;
    // A roll's damage can arrive before its charge, so casualties wait until the charge is logged.
    const isInStep = await catchUp(store, { countsCasualties: !roll });
    const fight = store.fight();
    if (!fight) return store.problem() ?? { code: "noBattle" };
    if (wasApplied(fight.ledger, id, user.id)) return undefined;
    if (!isInStep) return SAVE_FAILED;

    const sender = participantOf(user, fight.scene);
    // Saving reveals the result, so wait for the 3D dice, unless another command is queued.
    const show = (dice: Roll): Promise<void> => throwDice(dice, () => this.underWay.size > 1);
    return judgeAndSave(store, fight, { id, sender, command, roll }, { show, term });
  }
}
