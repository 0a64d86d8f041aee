import { wasApplied } from "../../authority/log";
import { accept } from "../../authority/orders";
import { refuse, type Problem, type Refusal } from "../../engine/result";
import { fightOf, participantOf, storedProblem } from "../fights";
import { inBackground } from "../module";
import { catchUp } from "../sync/catch-up";
import { commit } from "../sync/commit";
import { floodExcess, sizeProblem } from "./guard";
import { isExecutor, secureLease } from "./lease";
import { emit } from "./messages";
import { enqueue } from "./queue";

const REMEMBERED_REFUSALS = 2000;
const ANSWERED_EXCESS = 5;

/** A repeated message must get the first answer, even if the command has become legal since. */
const refusals = new Map<string, Refusal>();

async function judgeAndSave(
  combat: Combat.Stored,
  id: string,
  user: User.Stored,
  command: unknown,
): Promise<Refusal | undefined> {
  await catchUp(combat, true);
  const fight = fightOf(combat);
  if (!fight) return refuse(storedProblem(combat) ?? { code: "noBattle" });
  if (wasApplied(fight.ledger, id, user.id)) return undefined;

  const accepted = accept(
    fight.ledger,
    { id, sender: participantOf(user, fight.scene), command },
    fight.setup.enforcement,
  );
  if (!accepted.ok) return accepted;
  const roll =
    accepted.dice > 0 ? await new Roll(`${accepted.dice}d20`).evaluate({ allowInteractive: false }) : undefined;
  const save = accepted.complete(roll?.dice.flatMap(({ results }) => results.map(({ result }) => result)) ?? []);
  if (!save.ok) return save;
  return (await commit(fight, save, { roll })) || !isExecutor(combat) ? undefined : refuse({ code: "saveFailed" });
}

/**
 * Applies an order once. Resolves to nothing when it is saved, and also when this tab no longer executes for the
 * combat: the sender then finds the tab that does.
 */
export function executeOrder(
  combat: Combat.Stored,
  id: string,
  user: User.Stored,
  command: unknown,
): Promise<Refusal | undefined> {
  return enqueue(combat, async () => {
    if (!(await secureLease(combat))) return undefined;
    const key = `${user.id} ${id}`;
    const refusal = refusals.get(key) ?? (await judgeAndSave(combat, id, user, command));
    if (refusal) refusals.set(key, refusal);
    if (refusals.size > REMEMBERED_REFUSALS) refusals.delete(refusals.keys().next().value ?? "");
    return refusal;
  });
}

export function receiveOrder(combat: Combat.Stored, id: string, sender: User.Stored, command: unknown): void {
  const answer = (error: Problem | undefined): void => error && emit({ kind: "refusal", id, error });
  const excess = floodExcess(sender);
  if (excess > ANSWERED_EXCESS) return;
  const problem = excess > 0 ? { code: "tooManyMessages" } : sizeProblem(command, sender);
  if (problem) return answer(problem);
  inBackground(executeOrder(combat, id, sender, command).then((refusal) => answer(refusal?.error)));
}
