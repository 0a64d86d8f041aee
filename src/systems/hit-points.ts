import type { HpSource } from "./adapter";
import { read, readNumber } from "./read";

export interface HitPoints {
  /** As the system's own sheet shows it. */
  readonly value: number;
  readonly max: number | null;
  /** The path of the stored field, for updates. */
  readonly path: string;
  /** Temporary HP, which the built-in systems keep beside the value. */
  readonly temp?: number;
  /** The value is the harm taken. */
  readonly countsUp?: true;
  /** The stored field holds the maximum less the value. */
  readonly storesLoss?: true;
}

const inSystem = (path: string): string => `system.${path.trim().replace(/^system\./, "")}`;

/** `hpPath` leads to a number, to `{value, max}`, or to that `value`. A path may leave out the leading `system.`. */
export function hitPointsAt(actor: unknown, source: HpSource): HitPoints | undefined {
  const { hpPath, hpCountsUp, hpMaxPath, hpLostPath } = source;
  const pool = inSystem(hpPath).replace(/\.value$/, "");
  const valuePath = typeof read(actor, pool) === "number" ? pool : `${pool}.value`;
  const value = readNumber(actor, valuePath);
  const max = readNumber(actor, hpMaxPath ? inSystem(hpMaxPath) : `${pool}.max`);
  const temp = readNumber(actor, `${pool}.temp`);
  if (Number.isNaN(value) || (hpLostPath && Number.isNaN(max))) return undefined;
  return {
    value,
    max: Number.isNaN(max) ? null : max,
    path: hpLostPath ? inSystem(hpLostPath) : valuePath,
    ...(temp > 0 && { temp }),
    ...(hpCountsUp && { countsUp: true }),
    ...(hpLostPath && { storesLoss: true }),
  };
}

/** The HP left, whichever way the system counts. If it counts up with no maximum, this is 0 or less. */
export const hitPointsLeft = ({ value, max, countsUp }: HitPoints): number => (countsUp ? (max ?? 0) - value : value);

/** Whether the HP has run out. Never for a maximum of 0, as on a trap, or when damage counts up with no maximum. */
export function isExhausted(hp: HitPoints): boolean {
  const canRunOut = hp.countsUp ? Boolean(hp.max) : hp.max !== 0;
  return canRunOut && hitPointsLeft(hp) <= 0;
}

/** The actor's update that makes its sheet show `value`. */
export function hitPointsUpdate({ path, max, storesLoss }: HitPoints, value: number): Record<string, number> {
  return { [path]: storesLoss ? Math.max(0, (max ?? 0) - value) : value };
}

/** The actor's update that leaves it with this much HP, whichever way the system counts. */
export function restoringUpdate(now: HitPoints, left: number, temp: number = 0): Record<string, number> {
  const update = hitPointsUpdate(now, now.countsUp ? (now.max ?? 0) - left : left);
  return temp === (now.temp ?? 0) ? update : { ...update, [now.path.replace(/\w+$/, "temp")]: temp };
}
