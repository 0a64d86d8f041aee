import { inBackground } from "../module";
import { keepUp } from "../sync/schedule";
import { executeOrder } from "./executor";
import { floodExcess, sizeProblem } from "./guard";
import { isExecutor, notePong } from "./lease";
import { emit, listen, type Order } from "./messages";
import { noteRefusal, reviewOutstanding } from "./submit";

/** The first few orders over the limit are worth an answer; a flood is not. */
const ANSWERED_EXCESS = 5;

async function receiveOrder(combat: Combat.Stored, order: Order, sender: User.Stored): Promise<void> {
  const { id, term, command, retry } = order;
  const excess = floodExcess(sender);
  if (excess > ANSWERED_EXCESS) return;
  if (!isExecutor(combat, term)) return retry ? keepUp(combat) : undefined;
  const objection = excess > 0 ? { code: "tooManyMessages" } : sizeProblem(command, sender);
  const error = await executeOrder(combat, order, sender, objection);
  if (error) emit({ kind: "refusal", id, term, to: sender.id, error });
}

export function connect(): void {
  listen((message, sender) => {
    if (message.kind === "call") return emit({ kind: "echo", id: message.id });
    if (message.kind === "echo") return;
    const { kind, term } = message;
    if (kind === "refusal") return message.to === game.user.id && noteRefusal(message.id, term, message.error);
    if (!game.user.isGM) return;
    if (kind === "pong") return notePong(term);
    const combat = game.combats.get(message.combat);
    if (combat && kind === "order") inBackground(receiveOrder(combat, message, sender));
    else if (combat && isExecutor(combat, term)) emit({ kind: "pong", term });
  });
  Hooks.on("deleteCombat", reviewOutstanding);
  Hooks.on("userConnected", reviewOutstanding);
}
