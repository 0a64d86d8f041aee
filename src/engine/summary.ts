import { isSeating, type Battle, type Unit } from "./battle";
import type { RuleSet } from "./rule-set";
import { awaitedUnits } from "./turns";

export interface Summary {
  readonly phase: "seating" | "fighting";
  readonly round: number;
  readonly awaiting: readonly string[];
  readonly units: Readonly<Record<string, Pick<Unit, "side" | "status" | "at">>>;
}

export function summaryOf(rules: RuleSet, battle: Battle): Summary {
  const units = battle.units.map((unit) => {
    const { id, side, status, at } = unit;
    return [id, { side, status, at, ...rules.summarizeUnit?.(battle, unit) }] as const;
  });
  return {
    phase: isSeating(battle) ? "seating" : "fighting",
    round: battle.round,
    awaiting: awaitedUnits(battle, rules),
    ...rules.summarizeBattle?.(battle),
    units: Object.fromEntries(units),
  };
}
