import { wasApplied } from "../../authority/log";
import { accept } from "../../authority/orders";
import type { Problem } from "../../engine/result";
import { fightOf, participantOf, storedProblem } from "../fights";
import { MODULE_ID } from "../module";
import { throwDice } from "../neighbours/dice-so-nice";
import { catchUp } from "../sync/catch-up";
import { isForAll } from "../sync/chat";
import { commit } from "../sync/commit";
import { isExecutor } from "./lease";
import type { Order } from "./messages";
import { enqueue } from "./queue";

const REMEMBERED_ORDERS = 2000;
const SAVE_FAILED = { code: "saveFailed" };

/** A repeated message must get the first answer, even if the command has become legal since. */
const answers = new Map<string, Promise<Problem | undefined>>();
const ordersUnderWay = new Set<string>();

async function judgeAndSave(combat: Combat.Stored, order: Order, user: User.Stored): Promise<Problem | undefined> {
  const { id, term, command } = order;
  if (!isExecutor(combat, term)) return undefined;
  const isInStep = await catchUp(combat, true);
  const fight = fightOf(combat);
  if (!fight) return storedProblem(combat) ?? { code: "noBattle" };
  if (wasApplied(fight.ledger, id, user.id)) return undefined;
  if (!isInStep) return SAVE_FAILED;

  const sender = participantOf(user, fight.scene);
  const accepted = accept(fight.ledger, { id, sender, command }, fight.setup.enforcement);
  if (!accepted.ok) return accepted.error;
  const roll =
    accepted.dice > 0 ? await new Roll(`${accepted.dice}d20`).evaluate({ allowInteractive: false }) : undefined;
  const save = accepted.complete(roll?.dice.flatMap(({ results }) => results.map(({ result }) => result)) ?? []);
  if (!save.ok) return save.error;
  // The save shows the outcome, so it waits for the dice, though not while that would keep another command waiting.
  if (roll && isForAll({ ...fight, battle: save.battle }, save.entry))
    await throwDice(roll, () => ordersUnderWay.size > 1);
  return isExecutor(combat, term) && (await commit(fight, save, { roll })) ? undefined : SAVE_FAILED;
}

/**
 * Applies an order once, unless there is an `objection` to it already. Resolves to nothing when it is saved, and also
 * when its term is over: the sender then turns to the next.
 */
export async function executeOrder(
  combat: Combat.Stored,
  order: Order,
  user: User.Stored,
  objection?: Problem,
): Promise<Problem | undefined> {
  const key = `${user.id} ${order.term} ${order.id}`;
  const answer =
    answers.get(key) ??
    (objection ? Promise.resolve(objection) : enqueue(combat, () => judgeAndSave(combat, order, user))).catch(
      (error: unknown) => {
        console.error(`${MODULE_ID} |`, error);
        return SAVE_FAILED;
      },
    );
  answers.set(key, answer);
  if (answers.size > REMEMBERED_ORDERS) answers.delete(answers.keys().next().value ?? "");
  ordersUnderWay.add(key);
  const problem = await answer;
  ordersUnderWay.delete(key);
  return isExecutor(combat, order.term) ? problem : undefined;
}
