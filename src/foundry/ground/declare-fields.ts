import { masteryName } from "../../presentation/ground/words";
import type { GroundUnit } from "../../rules/ground/state";
import { MASTERIES, ranksIn } from "../../rules/ground/stats";
import { t } from "../core/module";
import type { Entries } from "./form-window";

// The declaration form's fields show what its units have in common, and only those that were edited are sent.

const SPARE_MASTERIES = [0, 1];

/** Undefined where the units differ, or there are none. */
function sharedBy<Value>(units: readonly GroundUnit[], read: (unit: GroundUnit) => Value): Value | undefined {
  const values = new Set(units.map(read));
  return values.size === 1 ? [...values][0] : undefined;
}

const sharedRanks = (units: readonly GroundUnit[], name: string): number | undefined =>
  sharedBy(units, (unit) => ranksIn(unit, name));
const isHpShared = (units: readonly GroundUnit[]): boolean =>
  sharedBy(units, ({ declaredHp }) => declaredHp) !== undefined;

export function declarationFields(units: readonly GroundUnit[]): object {
  const keys = ["type", "declaredHp", "countsAs", "loneRider", "consent"] as const;
  const names = new Set([...MASTERIES, ...units.flatMap(({ masteries }) => masteries.map(([name]) => name))]);
  return {
    shared: Object.fromEntries(keys.map((key) => [key, sharedBy(units, (unit) => unit[key])])),
    isHpShared: isHpShared(units),
    combatMastery: masteryName(t, sharedBy(units, ({ combatMastery }) => combatMastery) ?? ""),
    masteries: [...names].map((name) => {
      const ranks = sharedRanks(units, name);
      return { name, label: masteryName(t, name), ranks, isShared: ranks !== undefined };
    }),
    spares: SPARE_MASTERIES,
  };
}

function editedRanks(entries: Entries, edited: ReadonlySet<string>, units: readonly GroundUnit[]): [string, number][] {
  const rows = (names: string, ranks: string): [string, string][] =>
    entries.all(names).map((name, index) => [name, entries.all(ranks)[index] ?? ""]);
  const changed = rows("mastery", "ranks").filter(
    ([name, ranks]) => edited.has(`ranks-${name}`) && (ranks !== "" || sharedRanks(units, name) !== undefined),
  );
  const added = rows("newMastery", "newRanks").filter(([name]) => name.trim());
  return [...changed, ...added].map(([name, ranks]) => [name, Number(ranks)]);
}

/** `edited` has the `data-focus` of each field that was. An emptied one means what its placeholder says. */
export function editsIn(entries: Entries, edited: ReadonlySet<string>, units: readonly GroundUnit[]): object {
  const [unitType, hp, ranks] = [entries.text("unitType"), entries.number("hp"), editedRanks(entries, edited, units)];
  return {
    ...(edited.has("unitType") && unitType && { unitType, keepHp: true }),
    ...(edited.has("hp") && (hp !== null || isHpShared(units)) && { hp }),
    ...(ranks.length > 0 && { ranks: Object.fromEntries(ranks) }),
    ...(edited.has("combatMastery") && { combatMastery: entries.text("combatMastery") || null }),
    ...(edited.has("asInfantry") && { countsAs: entries.has("asInfantry") ? "infantry" : "vehicle" }),
    ...(edited.has("loneRider") && { loneRider: entries.has("loneRider") }),
  };
}
