import { knownCommand } from "../../authority/known-command";
import { wasApplied } from "../../authority/log";
import { receivedSchema } from "../../engine/command";
import type { Problem } from "../../engine/problems";
import { parse, refuse, type Result } from "../../engine/result";
import { emit, type Order } from "../combat/messages";
import type { CombatStore } from "../combat/store";
import { inBackground } from "../core/module";
import type { Executor } from "./executor";
import { sizeProblem } from "./limits";
import type { Schedule } from "./schedule";

const RESEND_AFTER = 2500;
const ATTEMPTS = 6;

export type Answer = Result<object>;

interface PendingOrder {
  problem?: Problem;
  /** The term that was asked last. */
  sentTo?: string | undefined;
  wake?: () => void;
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
  private readonly pending = new Map<string, PendingOrder>();
  /** Ids of orders that got no answer. Sending the same command again in the same turn reuses its id. */
  private readonly unconfirmed = new Map<string, string>();

  constructor(
    private readonly store: CombatStore,
    private readonly executor: Executor,
    private readonly schedule: Schedule,
  ) {}

  /** Resolves when this tab holds the saved result, or to the refusal. */
  async submit(input: unknown): Promise<Answer> {
    const fight = this.store.fight();
    if (!fight) return refuse(this.store.problem() ?? { code: "noBattle" });
    const parsed = parse(receivedSchema, asPlainJson(input), "command");
    if (!parsed.ok) return parsed;
    const tooLarge = sizeProblem(parsed.value, game.user);
    if (tooLarge) return refuse(tooLarge);
    const known = knownCommand(fight.battle, parsed.value);
    // A malformed command is for the GM's tab to refuse, and no hook hears of it.
    const command = known.ok ? known.value : parsed.value;
    if (!game.users.activeGM) return refuse({ code: "noGm" });
    if (known.ok && !Hooks.call("battleZones.preCommand", command, { combatId: fight.combat.id, userId: game.user.id }))
      return refuse({ code: "cancelled" });

    const key = JSON.stringify([fight.battle.round, fight.battle.turn, command]);
    const id = this.unconfirmed.get(key) ?? foundry.utils.randomID();
    this.unconfirmed.delete(key);
    if (this.isSaved(id)) return { ok: true };
    const order: PendingOrder = {};
    this.pending.set(id, order);
    const answer = await this.deliver(order, id, command);
    this.pending.delete(id);
    if (!answer.ok && answer.error.code === "unconfirmed") this.unconfirmed.set(key, id);
    return answer;
  }

  /** Only the term that was asked last may refuse: after an earlier one's refusal, it might yet apply the order. */
  noteRefusal(id: string, term: string, problem: Problem | undefined): void {
    const order = this.pending.get(id);
    if (!problem || order?.sentTo !== term) return;
    order.problem = problem;
    order.wake?.();
  }

  /** To be called when the combat or the GMs online have changed. */
  review(): void {
    for (const [id, { sentTo, wake }] of this.pending) {
      if (this.isSaved(id) || this.store.lease.term !== sentTo || !this.store.exists) wake?.();
    }
  }

  private isSaved(id: string): boolean {
    const fight = this.store.fight();
    return fight !== undefined && wasApplied(fight.ledger, id, game.user.id);
  }

  private async deliver(order: PendingOrder, id: string, command: unknown): Promise<Answer> {
    const { combat, lease } = this.store;
    for (let attempt = 0; attempt < ATTEMPTS && game.users.activeGM; attempt++) {
      const { term } = lease;
      const retry = term === undefined || term === order.sentTo;
      order.sentTo = term;
      await new Promise<void>((resume) => {
        const timer = setTimeout(resume, RESEND_AFTER);
        order.wake = () => {
          clearTimeout(timer);
          resume();
        };
        this.dispatch({ kind: "order", id, combat: combat.id, term: term ?? "vacant", retry, command });
      });
      if (this.isSaved(id)) return { ok: true };
      if (order.problem) return refuse(order.problem);
      if (!this.store.exists) return refuse({ code: "noBattle" });
    }
    return refuse({ code: "unconfirmed" });
  }

  private dispatch(order: Order): void {
    if (this.store.lease.isHeld()) {
      const answer = this.executor.execute(order, game.user);
      inBackground(answer.then((problem) => this.noteRefusal(order.id, order.term, problem)));
    } else {
      emit(order);
      // On a GM's tab, this takes the lease over if its holder is silent.
      this.schedule.reconcileSoon();
    }
  }
}
