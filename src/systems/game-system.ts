import * as v from "valibot";
import {
  profileSchema,
  routineSchema,
  type BudgetSuggestion,
  type BuiltInAdapter,
  type HpSource,
  type ItemProfile,
  type Odds,
  type Routine,
  type SystemAdapter,
  type Use,
} from "./adapter";
import { hitPointsAt, isExhausted, type HitPoints } from "./hit-points";
import { isRecord, read, readList } from "./read";

export type AdapterFault =
  { readonly cause: "unknownVersion" | "newerVersion" } | { readonly cause: "failed"; readonly error: unknown };

/** Foundry's own statuses, and dnd5e's. */
const INCAPACITATING = [
  ...["sleep", "stun", "paralysis", "unconscious"],
  ...["incapacitated", "sleeping", "stunned", "paralyzed", "petrified"],
];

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

  /** The defaults of a scene's options. */
  get suggestedOptions(): BudgetSuggestion & Pick<SystemAdapter, "turnOrder"> {
    const { turnOrder } = this.current;
    return { ...this.budget, ...(turnOrder && { turnOrder }) };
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
  hitPoints(actor: unknown, generic: string | HpSource): HitPoints | undefined {
    return this.attempt((adapter) => {
      const { hpPath } = adapter;
      const fallback = typeof generic === "string" ? { hpPath: generic } : generic;
      const usual = hpPath === undefined ? fallback : { ...adapter, hpPath };
      return hitPointsAt(actor, adapter.hpSourceOf?.(actor) ?? usual);
    });
  }

  isDown(actor: unknown, generic: string | HpSource): boolean {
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

  /** pf2e keeps its conditions as items, and sums them up in `canAct`. */
  cannotAct(actor: unknown): boolean {
    const statuses = readList(actor, "statuses");
    const isBarred = isRecord(actor) && "canAct" in actor && actor.canAct === false;
    return isBarred || INCAPACITATING.some((status) => statuses.includes(status));
  }

  isFast(actor: unknown): boolean {
    return Boolean(this.attempt((adapter) => adapter.isFast?.(actor)));
  }
}
