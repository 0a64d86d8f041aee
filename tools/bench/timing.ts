const ROUNDS = { least: 3, most: 40 };
/** Microseconds after which a race starts no further round. */
const ALLOWANCE = 4_000_000;

/** Prepares a batch of calls. Only the calls are timed. */
export type Trial = () => readonly (() => unknown)[];

/** In microseconds. CPU time leaves out what other programs take, but Windows counts it in ticks of 15 ms. */
function now(): number {
  if (process.platform === "win32") return performance.now() * 1000;
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** Microseconds for one call of each trial, from its best batch. The trials take turns, so they meet the same load. */
export function race(trials: readonly Trial[]): number[] {
  const best = trials.map(() => Infinity);
  const deadline = now() + ALLOWANCE;
  for (let round = 0; round < (now() < deadline ? ROUNDS.most : ROUNDS.least); round++) {
    for (const [index, trial] of trials.entries()) {
      const calls = trial();
      const start = now();
      for (const call of calls) call();
      best[index] = Math.min(best[index] ?? Infinity, (now() - start) / calls.length);
    }
  }
  return best;
}

export const median = (values: readonly number[]): number =>
  [...values].sort((a, b) => a - b)[values.length >> 1] ?? NaN;
