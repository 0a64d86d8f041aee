import type { Problem } from "../../engine/problems";
import { emit, listen, type CommandMessage } from "../combat/messages";
import { inBackground } from "../core/module";
import type { Combats } from "./combats";
import { RateLimiter, sizeProblem } from "./limits";
import type { Runner } from "./runner";

/** This many commands over the rate limit get a refusal. Any more are ignored. */
const ANSWERED_EXCESS = 5;

async function receiveCommand(
  runner: Runner,
  message: CommandMessage,
  sender: User.Stored,
  excess: number,
): Promise<void> {
  const { id, term, command, retry } = message;
  if (excess > ANSWERED_EXCESS) return;
  if (!runner.store.lease.isHeld(term)) {
    if (retry) runner.schedule.reconcileSoon();
    return;
  }
  const refusal: Problem | undefined = excess > 0 ? { code: "tooManyMessages" } : sizeProblem(command, sender);
  const error = await runner.executor.execute(message, sender, refusal);
  if (error) emit({ kind: "refusal", id, term, to: sender.id, error });
}

/** Passes each of the module's socket messages to the runner that it is for. */
export function listenToSocket(combats: Combats): void {
  const limiter = new RateLimiter();
  listen((message, sender) => {
    if (message.kind === "call") {
      emit({ kind: "echo", id: message.id });
    } else if (message.kind === "refusal" && message.to === game.user.id) {
      for (const { outbox } of combats.allRunners()) outbox.noteRefusal(message.id, message.term, message.error);
    } else if (message.kind === "pong") {
      for (const { store } of combats.allRunners()) store.lease.notePong(message.term);
    } else if (message.kind === "order" || message.kind === "ping") {
      const runner = game.user.isGM && combats.runnerById(message.combat);
      if (!runner) return;
      if (message.kind === "order") inBackground(receiveCommand(runner, message, sender, limiter.countCommand(sender)));
      else if (runner.store.lease.isHeld(message.term)) emit({ kind: "pong", term: message.term });
    }
  });
}
