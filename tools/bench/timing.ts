const ROUNDS = { least: 7, most: 61 };
/** Microseconds after which a race starts no further round. */
const ALLOWANCE = 3_000_000;

/** Prepares a batch of calls. Only the calls are timed. */
export type Trial = () => readonly (() => unknown)[];

/** In microseconds. CPU time leaves out what other programs take, but Windows counts it in ticks of 15 ms. */
export function now(): number {
  if (process.platform === "win32") return performance.now() * 1000;
  const { user, system } = process.cpuUsage();
  return user + system;
}

function timeOf(trial: Trial): number {
  const calls = trial();
  const start = now();
  for (const call of calls) call();
  return (now() - start) / calls.length;
}

/** For each round, the microseconds of one call of each trial. Within a round the trials meet the same load. */
export function race(trials: readonly Trial[], allowance: number = ALLOWANCE): number[][] {
  const rounds: number[][] = [];
  const deadline = now() + allowance;
  while (rounds.length < (now() < deadline ? ROUNDS.most : ROUNDS.least)) rounds.push(trials.map(timeOf));
  return rounds;
}

export const median = (values: readonly number[]): number =>
  [...values].sort((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;

export const medians = (rounds: readonly (readonly number[])[]): number[] =>
  (rounds[0] ?? []).map((_, trial) => median(rounds.map((times) => times[trial] ?? NaN)));

/** The CPU milliseconds that this process spends on one piece of work. */
export async function cpuTimeOf(work: () => unknown): Promise<number> {
  const start = now();
  await work();
  return (now() - start) / 1000;
}
