/** A save that the server never answers must not hold up every later command. */
const LONGEST_TASK = 30_000;

const tails = new WeakMap<Combat, Promise<unknown>>();

/** Runs a combat's tasks one at a time, since each reads what the one before saved. */
export function enqueue<Value>(combat: Combat, task: () => Promise<Value>): Promise<Value> {
  const turn = tails.get(combat) ?? Promise.resolve();
  const result = turn.then(task);
  const released = turn.then(
    () =>
      new Promise<void>((release) => {
        const timer = setTimeout(release, LONGEST_TASK);
        const finish = (): void => release(clearTimeout(timer));
        result.then(finish, finish);
      }),
  );
  tails.set(combat, released);
  return result;
}
