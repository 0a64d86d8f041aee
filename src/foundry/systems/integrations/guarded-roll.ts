import type { Attempt, RollGuard } from "../roll-guard";

/**
 * Runs a wrapped roll method: reserves the action while its dialog is open, and charges it if `proceed` returns a roll.
 * Resolves to null if the roll is refused.
 */
export async function guardedRoll(guard: RollGuard, attempt: Attempt, proceed: () => unknown): Promise<unknown> {
  if (!guard.beforeRoll(attempt)) return null;
  const held = guard.hold(attempt.item);
  try {
    const roll = await proceed();
    if (roll) guard.afterRoll(attempt.item, held);
    return roll;
  } finally {
    guard.charges.release(held);
  }
}
