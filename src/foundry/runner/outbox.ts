import { knownCommand } from "../../authority/appeals";
import { wasApplied } from "../../authority/log";
import { receivedSchema } from "../../engine/command";
import { parse, refuse, type Problem, type Result } from "../../engine/result";
import type { AnyCommand } from "../../rules";
import type { Fight } from "../combat/fight";
import { emit, type CommandMessage } from "../combat/messages";
import type { CombatStore } from "../combat/store";
import { inBackground } from "../core/module";
import { sizeProblem, type Executor } from "./executor";
import type { Schedule } from "./schedule";

const RESEND_AFTER = 2500;
const ATTEMPTS = 6;

export type Answer = Result<object>;

/** Marks a command that pays for a roll that was already made. */
export interface MadeCharge {
  readonly id: string;
  readonly hasCard: boolean;
}

interface PendingCommand {
  problem?: Problem;
  /** The lease term to which it was last sent. */
  sentTo?: string | undefined;
  wake?: () => void;
}

/** Temporary failures, after which a charge is sent again. */
const TEMPORARY_PROBLEMS: readonly Problem["code"][] = ["unconfirmed", "saveFailed", "tooManyMessages"];

/** Lets other modules veto a command. A malformed one skips the hook, and the GM's tab refuses it. */
export function mayBeSent({ combat, battle }: Fight, command: AnyCommand): boolean {
  const parsed = parse(receivedSchema, command, "command");
  const known = parsed.ok ? knownCommand(battle, parsed.value) : parsed;
  return !known.ok || Hooks.call("battleZones.preCommand", known.value, { combatId: combat.id, userId: game.user.id });
}

function asPlainJson(input: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(input));
  } catch {
    return undefined;
  }
}

/** Sends this tab's commands for one combat to the executing GM tab, and waits for their answers. */
export class Outbox {
  private readonly pending = new Map<string, PendingCommand>();
  /** The ids of unanswered commands. Resending a command in the same turn reuses its id, so it cannot apply twice. */
  private readonly unconfirmed = new Map<string, string>();
  /** Charges that wait for a GM or the server to come back. */
  private readonly stalled: (() => void)[] = [];

  constructor(
    private readonly store: CombatStore,
    private readonly executor: Executor,
    private readonly schedule: Schedule,
  ) {}

  /** Resolves when this tab holds the saved result, or to the refusal. */
  async submit(input: unknown, charge?: MadeCharge): Promise<Answer> {
    const fight = this.store.fight();
    if (!fight) return refuse(this.store.problem() ?? { code: "noBattle" });
    const parsed = parse(receivedSchema, asPlainJson(input), "command");
    if (!parsed.ok) return parsed;
    const tooLarge = sizeProblem(parsed.value, game.user);
    if (tooLarge) return refuse(tooLarge);
    const known = knownCommand(fight.battle, parsed.value);
    const command = known.ok ? known.value : parsed.value;
    if (charge) return this.sendUntilSaved(charge, command);
    if (!game.users.activeGM) return refuse({ code: "noGm" });
    if (!mayBeSent(fight, command)) return refuse({ code: "cancelled" });

    const key = JSON.stringify([fight.battle.round, fight.battle.turn, command]);
    const id = this.unconfirmed.get(key) ?? foundry.utils.randomID();
    this.unconfirmed.delete(key);
    if (this.isSaved(id)) return { ok: true };
    const answer = await this.deliver(id, command);
    if (!answer.ok && answer.error.code === "unconfirmed") this.unconfirmed.set(key, id);
    return answer;
  }

  /** Accepts a refusal only from the term that was asked last, which could still apply what an earlier one refused. */
  noteRefusal(id: string, term: string, problem: Problem | undefined): void {
    const sent = this.pending.get(id);
    if (!problem || sent?.sentTo !== term) return;
    sent.problem = problem;
    sent.wake?.();
  }

  /** Rechecks the pending commands. Call it when the combat or the set of online GMs changes. */
  review(): void {
    for (const resume of this.stalled.splice(0)) resume();
    for (const [id, { sentTo, wake }] of this.pending) {
      if (this.isSaved(id) || this.store.lease.term !== sentTo || !this.store.exists) wake?.();
    }
  }

  private isSaved(id: string): boolean {
    const fight = this.store.fight();
    return fight !== undefined && wasApplied(fight.ledger, id, game.user.id);
  }

  /** A roll cannot be taken back, so its charge is sent until it is saved or a rule refuses it. */
  private async sendUntilSaved({ id, hasCard }: MadeCharge, command: unknown): Promise<Answer> {
    while (!this.isSaved(id)) {
      if (!this.store.exists) return refuse({ code: "noBattle" });
      const answer = await this.deliver(id, command, { hasCard });
      if (answer.ok || !TEMPORARY_PROBLEMS.includes(answer.error.code)) return answer;
      await new Promise<void>((resume) => this.stalled.push(resume));
    }
    return { ok: true };
  }

  private async deliver(id: string, command: unknown, charge?: CommandMessage["charge"]): Promise<Answer> {
    const { combat, lease } = this.store;
    const sent: PendingCommand = {};
    for (let attempt = 0; attempt < ATTEMPTS && game.users.activeGM; attempt++) {
      const { term } = lease;
      const retry = term === undefined || term === sent.sentTo;
      sent.sentTo = term;
      this.pending.set(id, sent);
      await new Promise<void>((resume) => {
        const timer = setTimeout(resume, RESEND_AFTER);
        sent.wake = () => {
          clearTimeout(timer);
          resume();
        };
        this.dispatch({ kind: "order", id, combat: combat.id, term: term ?? "vacant", retry, command, charge });
      });
      this.pending.delete(id);
      if (this.isSaved(id)) return { ok: true };
      if (sent.problem) return refuse(sent.problem);
      if (!this.store.exists) return refuse({ code: "noBattle" });
    }
    return refuse({ code: "unconfirmed" });
  }

  private dispatch(message: CommandMessage): void {
    if (this.store.lease.isHeld()) {
      const answer = this.executor.execute(message, game.user);
      inBackground(answer.then((problem) => this.noteRefusal(message.id, message.term, problem)));
    } else {
      emit(message);
      // On a GM's tab, this takes the lease over if its holder is silent.
      this.schedule.reconcileSoon();
    }
  }
}
