import type { Attempt, RollGuard } from "../roll-guard";

/**
 * Makes a wrapped method's roll, which gives nothing if it is cancelled. Its action is held while its dialog is open,
 * and charged once it is made. Gives null if it is refused.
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
