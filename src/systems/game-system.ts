import * as v from "valibot";
import { memoizeBy } from "../engine/memoize";
import {
  conditionSchema,
  profileSchema,
  routineSchema,
  type ActorCondition,
  type BudgetSuggestion,
  type BuiltInAdapter,
  type HpSource,
  type ItemProfile,
  type Odds,
  type Routine,
  type SystemAdapter,
  type Use,
} from "./adapter";
import { statusesOf } from "./conditions";
import { read, readList, readNumber } from "./read";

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

const poolOf = memoizeBy(String, (hpPath: string) => inSystem(hpPath).replace(/\.value$/, ""));

/** `hpPath` leads to a number, to `{value, max}`, or to that `value`. A path may leave out the leading `system.`. */
export function hitPointsAt(actor: unknown, source: HpSource): HitPoints | undefined {
  const { hpPath, hpCountsUp, hpMaxPath, hpLostPath } = source;
  const path = poolOf(hpPath);
  const pool = read(actor, path);
  const valuePath = typeof pool === "number" ? path : `${path}.value`;
  const value = typeof pool === "number" ? pool : readNumber(pool, "value");
  const max = hpMaxPath ? readNumber(actor, inSystem(hpMaxPath)) : readNumber(pool, "max");
  const temp = readNumber(pool, "temp");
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

export type AdapterFault =
  { readonly cause: "unknownVersion" | "newerVersion" } | { readonly cause: "failed"; readonly error: unknown };

export const GENERIC: SystemAdapter = { id: "generic" };

export function supportFor(
  { versions, triesNewerVersions }: BuiltInAdapter,
  version: string,
): "known" | "newer" | "none" {
  const major = parseInt(version);
  if (!versions || versions.includes(major)) return "known";
  return triesNewerVersions && major > Math.max(...versions) ? "newer" : "none";
}

/** Wraps an adapter's calls. On its first exception it is reported and replaced by the generic adapter. */
export class GameSystem {
  constructor(
    public adapter: BuiltInAdapter,
    version: string,
    private readonly report: (fault: AdapterFault) => void,
  ) {
    const support = supportFor(adapter, version);
    if (support === "none") this.abandon({ cause: "unknownVersion" });
    if (support === "newer") report({ cause: "newerVersion" });
  }

  /** The defaults of a scene's options. */
  get suggestedOptions(): BudgetSuggestion & Pick<SystemAdapter, "turnOrder"> {
    const { budget, turnOrder } = this.adapter;
    return { ...budget, ...(turnOrder && { turnOrder }) };
  }

  abandon(fault: AdapterFault): void {
    if (this.adapter === GENERIC) return;
    this.adapter = GENERIC;
    this.report(fault);
  }

  /** Gives undefined if `work` throws. */
  attempt<Value>(work: (adapter: BuiltInAdapter) => Value): Value | undefined {
    try {
      return work(this.adapter);
    } catch (error) {
      this.abandon({ cause: "failed", error });
      return undefined;
    }
  }

  /** What `describeItem` is to be given for a live item. */
  dataOf(item: unknown): unknown {
    return this.attempt((adapter) => adapter.currentData?.(item)) ?? read(item, "_source");
  }

  describeItem(item: unknown): ItemProfile | undefined {
    return this.attempt((adapter) => v.parse(v.nullish(profileSchema), adapter.describeItem?.(item)) ?? undefined);
  }

  chanceToHit(item: unknown, use: Use, odds: Odds): number | undefined {
    const chanceSchema = v.nullish(v.pipe(v.number(), v.minValue(0), v.maxValue(1)));
    return this.attempt((adapter) => v.parse(chanceSchema, adapter.chanceToHit?.(item, use, odds)) ?? undefined);
  }

  resultOf(message: unknown): string | undefined {
    return this.attempt((adapter) => v.parse(v.nullish(v.string()), adapter.resultOf?.(message)) ?? undefined);
  }

  attackRoutine(actor: unknown): Routine | undefined {
    return this.attempt((adapter) => v.parse(v.nullish(routineSchema), adapter.attackRoutine?.(actor)) ?? undefined);
  }

  /** `generic` comes from the GM's description, for a system whose adapter does not say where HP is. */
  hitPoints(actor: unknown, generic: HpSource): HitPoints | undefined {
    return this.attempt((adapter) => {
      const { hpPath } = adapter;
      const usual = hpPath === undefined ? generic : { ...adapter, hpPath };
      return hitPointsAt(actor, adapter.hpSourceOf?.(actor) ?? usual);
    });
  }

  isDown(actor: unknown, generic: HpSource): boolean {
    const hp = this.hitPoints(actor, generic);
    return Boolean(this.attempt((adapter) => adapter.isDown?.(actor)) ?? (hp && isExhausted(hp)));
  }

  isSurprised(actor: unknown): boolean {
    return Boolean(
      this.attempt((adapter) => adapter.isSurprised?.(actor)) ?? readList(actor, "statuses").includes("surprised"),
    );
  }

  /** `status` is the id of the Flying status, which a game system may change from Foundry's own. */
  flies(actor: unknown, status: string = "fly"): boolean {
    return Boolean(this.attempt((adapter) => adapter.flies?.(actor))) || readList(actor, "statuses").includes(status);
  }

  conditionsOf(actor: unknown): ActorCondition[] {
    const listSchema = v.nullish(v.array(conditionSchema));
    return this.attempt((adapter) => v.parse(listSchema, adapter.conditionsOf?.(actor))) ?? statusesOf(actor);
  }

  isFast(actor: unknown): boolean {
    return Boolean(this.attempt((adapter) => adapter.isFast?.(actor)));
  }
}
