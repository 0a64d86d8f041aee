import { accept, type Order } from "../../authority/orders";
import type { Problem } from "../../engine/problems";
import { perspectiveOf, type Fight } from "../combat/fight";
import type { CombatStore } from "../combat/store";
import { isForAll } from "./chat";
import { commit } from "./commit";

export const SAVE_FAILED: Problem = { code: "saveFailed" };
/** Foundry's limit for one dice term. */
const MOST_DICE_IN_A_TERM = 999;

interface JudgeOptions {
  /** Shows a roll that everybody may see, before its outcome is saved. */
  readonly show?: (roll: Roll) => Promise<void>;
  /** The lease term that must still hold after the dice are rolled. Without it, any term of this tab will do. */
  readonly term?: string;
}

function rollD20s(count: number): Promise<Roll> {
  const sizes = Array.from({ length: Math.ceil(count / MOST_DICE_IN_A_TERM) }, (_, term) =>
    Math.min(MOST_DICE_IN_A_TERM, count - term * MOST_DICE_IN_A_TERM),
  );
  return new Roll(sizes.map((size) => `${size}d20`).join(" + ")).evaluate({ allowInteractive: false });
}

/** Judges a command, rolls its dice and saves it. Resolves to the problem, if any. */
export async function judgeAndSave(
  store: CombatStore,
  fight: Fight,
  order: Order,
  { show, term }: JudgeOptions = {},
): Promise<Problem | undefined> {
  const accepted = accept(
    fight.ledger,
    { ...order, now: game.time.serverTime, facts: perspectiveOf(fight) },
    fight.setup.enforcement,
  );
  if (!accepted.ok) return accepted.error;
  const dice = accepted.dice > 0 ? await rollD20s(accepted.dice) : undefined;
  const save = accepted.complete(dice?.dice.flatMap(({ results }) => results.map(({ result }) => result)) ?? []);
  if (!save.ok) return save.error;
  // A dice pool includes unused dice, so the card shows only the working and no roll.
  const roll = accepted.pool ? undefined : dice;
  if (roll && isForAll({ ...fight, battle: save.battle }, save.entry)) await show?.(roll);
  return store.lease.isHeld(term) && (await commit(store, fight, save, { roll })) ? undefined : SAVE_FAILED;
}
