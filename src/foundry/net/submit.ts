import { commandSchema, wasApplied } from "../../authority/log";
import { parse, refuse, type Problem, type Result } from "../../engine/result";
import { fightOf, storedProblem, type Fight } from "../fights";
import { inBackground } from "../module";
import { keepUp } from "../sync/schedule";
import { executeOrder } from "./executor";
import { sizeProblem } from "./guard";
import { isExecutor, termOf } from "./lease";
import { emit, type Order } from "./messages";

const RESEND_AFTER = 2500;
const ATTEMPTS = 6;

export type Answer = Result<object>;

interface Outstanding {
  readonly combat: Combat.Stored;
  problem?: Problem;
  sentTo?: string | undefined;
  wake?: () => void;
}

const outstanding = new Map<string, Outstanding>();
/** Ids of orders that got no answer. Sending the same command again in the same turn reuses its id. */
const unconfirmed = new Map<string, string>();

function isSaved(combat: Combat.Stored, id: string): boolean {
  const fight = fightOf(combat);
  return fight !== undefined && wasApplied(fight.ledger, id, game.user.id);
}

/** Only the term that was asked last may refuse: after an earlier one's refusal, it might yet apply the order. */
export function noteRefusal(id: string, term: string, problem: Problem | undefined): void {
  const order = outstanding.get(id);
  if (!problem || order?.sentTo !== term) return;
  order.problem = problem;
  order.wake?.();
}

/** To be called when a combat or the GMs online have changed. */
export function reviewOutstanding(): void {
  for (const [id, { combat, sentTo, wake }] of outstanding) {
    if (isSaved(combat, id) || termOf(combat) !== sentTo || !game.combats.has(combat.id)) wake?.();
  }
}

async function deliver(order: Outstanding, id: string, command: unknown): Promise<Answer> {
  const { combat } = order;
  for (let attempt = 0; attempt < ATTEMPTS && game.users.activeGM; attempt++) {
    const held = termOf(combat);
    const term = held ?? "vacant";
    const message: Order = {
      kind: "order",
      id,
      combat: combat.id,
      term,
      retry: held === order.sentTo || !held,
      command,
    };
    order.sentTo = held;
    await new Promise<void>((resume) => {
      const timer = setTimeout(resume, RESEND_AFTER);
      order.wake = () => resume(clearTimeout(timer));
      if (isExecutor(combat))
        return inBackground(executeOrder(combat, message, game.user).then((problem) => noteRefusal(id, term, problem)));
      emit(message);
      keepUp(combat);
    });
    if (isSaved(combat, id)) return { ok: true };
    if (order.problem) return refuse(order.problem);
    if (!game.combats.has(combat.id)) return refuse({ code: "noBattle" });
  }
  return refuse({ code: "unconfirmed" });
}

function asPlainJson(input: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(input));
  } catch {
    return undefined;
  }
}

const retryKey = ({ combat, battle }: Fight, command: unknown): string =>
  JSON.stringify([combat.id, battle.round, battle.turn, command]);

/** Sends a command to the executing GM tab. Resolves when this tab holds the saved result, or to the refusal. */
export async function submit(combat: Combat.Stored | undefined, input: unknown): Promise<Answer> {
  const fight = fightOf(combat);
  if (!combat || !fight) return refuse((combat && storedProblem(combat)) ?? { code: "noBattle" });
  const parsed = parse(commandSchema, asPlainJson(input), "command");
  if (!parsed.ok) return parsed;
  const command = parsed.value;
  const tooLarge = sizeProblem(command, game.user);
  if (tooLarge) return refuse(tooLarge);
  if (!game.users.activeGM) return refuse({ code: "noGm" });
  if (!Hooks.call("battleZones.preCommand", command, { combatId: combat.id, userId: game.user.id }))
    return refuse({ code: "cancelled" });

  const key = retryKey(fight, command);
  const id = unconfirmed.get(key) ?? foundry.utils.randomID();
  unconfirmed.delete(key);
  if (isSaved(combat, id)) return { ok: true };
  const order: Outstanding = { combat };
  outstanding.set(id, order);
  const answer = await deliver(order, id, command);
  outstanding.delete(id);
  if (!answer.ok && answer.error.code === "unconfirmed") unconfirmed.set(key, id);
  return answer;
}
