import * as v from "valibot";
import {
  profileSchema,
  type BudgetSuggestion,
  type BuiltInAdapter,
  type ItemProfile,
  type SystemAdapter,
} from "./adapter";
import { read, readList, readNumber } from "./read";

export interface HitPoints {
  readonly value: number;
  readonly max: number | null;
  /** Of the value, for an update. */
  readonly path: string;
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

/** `path` leads to a number, to `{value, max}`, or to that `value`. It may leave out the leading `system.`. */
function hitPointsAt(actor: unknown, path: string): HitPoints | undefined {
  const pool = `system.${path.trim().replace(/^system\.|\.value$/g, "")}`;
  const valuePath = typeof read(actor, pool) === "number" ? pool : `${pool}.value`;
  const [value, max] = [readNumber(actor, valuePath), readNumber(actor, `${pool}.max`)];
  return Number.isNaN(value) ? undefined : { value, max: Number.isNaN(max) ? null : max, path: valuePath };
}

/** An adapter made safe to call. At its first failure it is reported and dropped, and the generic one takes over. */
export class GameSystem {
  private current: BuiltInAdapter;

  constructor(
    adapter: BuiltInAdapter,
    version: string,
    private readonly report: (fault: AdapterFault) => void,
  ) {
    this.current = adapter;
    const support = supportFor(adapter, version);
    if (support === "none") this.abandon({ cause: "unknownVersion" });
    if (support === "newer") report({ cause: "newerVersion" });
  }

  get adapter(): SystemAdapter {
    return this.current;
  }

  get budget(): BudgetSuggestion {
    return this.current.budget ?? {};
  }

  abandon(fault: AdapterFault): void {
    if (this.current === GENERIC) return;
    this.current = GENERIC;
    this.report(fault);
  }

  /** Gives undefined if `work` throws. */
  attempt<Value>(work: (adapter: BuiltInAdapter) => Value): Value | undefined {
    try {
      return work(this.current);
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

  /** `genericPath` is the GM's setting, for a system whose adapter does not say where HP is. */
  hitPoints(actor: unknown, genericPath: string): HitPoints | undefined {
    return this.attempt(({ hpPath = genericPath }) => hitPointsAt(actor, hpPath));
  }

  /** An actor with a maximum of 0, such as a trap or an unrolled monster, has no HP to lose. */
  isDown(actor: unknown, genericPath: string): boolean {
    const hp = this.hitPoints(actor, genericPath);
    return Boolean(this.attempt((adapter) => adapter.isDown?.(actor)) ?? (hp && hp.value <= 0 && hp.max !== 0));
  }

  isSurprised(actor: unknown): boolean {
    return Boolean(
      this.attempt((adapter) => adapter.isSurprised?.(actor)) ?? readList(actor, "statuses").includes("surprised"),
    );
  }

  isFast(actor: unknown): boolean {
    return Boolean(this.attempt((adapter) => adapter.isFast?.(actor)));
  }
}
