import { resign } from "./lease";
import { within } from "./within";

const tails = new WeakMap<Combat, Promise<unknown>>();

/**
 * Runs a combat's tasks one at a time, since each reads what the one before saved. A save that the server never
 * answers must not hold up every later command, nor be written over if it does land.
 */
export function enqueue<Value>(combat: Combat, task: () => Promise<Value>): Promise<Value> {
  const result = (tails.get(combat) ?? Promise.resolve()).then(() => within(task(), () => resign(combat)));
  tails.set(
    combat,
    result.catch(() => undefined),
  );
  return result;
}
