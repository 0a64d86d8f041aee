import { commandSchema, wasApplied } from "../../authority/log";
import { parse, refuse, type Refusal, type Result } from "../../engine/result";
import { fightOf, storedProblem, type Fight } from "../fights";
import { inBackground } from "../module";
import { keepUp } from "../sync/schedule";
import { executeOrder } from "./executor";
import { sizeProblem } from "./guard";
import { executorOf, thisTab } from "./lease";
import { emit } from "./messages";

const RESEND_AFTER = 2500;
const ATTEMPTS = 6;

export type Answer = Result<object>;

interface Outstanding {
  readonly combat: Combat.Stored;
  refusal?: Refusal;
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

export function noteRefusal(id: string, refusal: Refusal | undefined): void {
  const order = outstanding.get(id);
  if (!order || !refusal) return;
  order.refusal = refusal;
  order.wake?.();
}

/** To be called when a combat or the GMs online have changed. */
export function reviewOutstanding(): void {
  for (const [id, { combat, sentTo, wake }] of outstanding) {
    if (isSaved(combat, id) || executorOf(combat) !== sentTo || !game.combats.has(combat.id)) wake?.();
  }
}

async function deliver(order: Outstanding, id: string, command: unknown): Promise<Answer> {
  const { combat } = order;
  for (let attempt = 0; attempt < ATTEMPTS && game.users.activeGM; attempt++) {
    const tab = executorOf(combat);
    const retry = attempt > 0 && tab === order.sentTo;
    order.sentTo = tab;
    await new Promise<void>((resume) => {
      const timer = setTimeout(resume, RESEND_AFTER);
      order.wake = () => resume(clearTimeout(timer));
      if (tab === thisTab())
        return inBackground(executeOrder(combat, id, game.user, command).then((refusal) => noteRefusal(id, refusal)));
      emit({ kind: "order", id, combat: combat.id, tab: tab ?? "vacant", retry: retry || !tab, command });
      keepUp(combat);
    });
    if (isSaved(combat, id)) return { ok: true };
    if (order.refusal) return order.refusal;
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
