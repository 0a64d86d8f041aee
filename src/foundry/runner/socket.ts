import type { Problem } from "../../engine/problems";
import { emit, listen, type Order } from "../combat/messages";
import { inBackground } from "../core/module";
import type { Combats } from "./combats";
import { FloodCounter, sizeProblem } from "./limits";
import type { Runner } from "./runner";

/** The first few orders over the limit are worth an answer; a flood is not. */
const ANSWERED_EXCESS = 5;

async function receiveOrder(runner: Runner, order: Order, sender: User.Stored, excess: number): Promise<void> {
  const { id, term, command, retry } = order;
  if (excess > ANSWERED_EXCESS) return;
  if (!runner.store.lease.isHeld(term)) {
    if (retry) runner.schedule.reconcileSoon();
    return;
  }
  const refusal: Problem | undefined = excess > 0 ? { code: "tooManyMessages" } : sizeProblem(command, sender);
  const error = await runner.executor.execute(order, sender, refusal);
  if (error) emit({ kind: "refusal", id, term, to: sender.id, error });
}

/** Passes each of the module's socket messages to the runner that it is for. */
export function listenToSocket(combats: Combats): void {
  const flood = new FloodCounter();
  listen((message, sender) => {
    if (message.kind === "call") {
      emit({ kind: "echo", id: message.id });
    } else if (message.kind === "refusal" && message.to === game.user.id) {
      for (const { outbox } of combats.allRunners()) outbox.noteRefusal(message.id, message.term, message.error);
    } else if (message.kind === "pong") {
      for (const { store } of combats.allRunners()) store.lease.notePong(message.term);
    } else if (message.kind === "order" || message.kind === "ping") {
      const combat = game.combats.get(message.combat);
      if (!combat || !game.user.isGM) return;
      const runner = combats.runnerOf(combat);
      if (message.kind === "order") inBackground(receiveOrder(runner, message, sender, flood.excessAfterOrder(sender)));
      else if (runner.store.lease.isHeld(message.term)) emit({ kind: "pong", term: message.term });
    }
  });
}
