import * as v from "valibot";
import { findUnit, idsOf, isActive, type Battle } from "../engine/battle";
import { idSchema, wholeNumber } from "../engine/schemas";
import { rulesOf } from "../rules";
import { readOr, type Changes, type Records } from "./records";

// The game system keeps HP, so an undo cannot simply write it. The undo stores what is to be restored, the host then
// changes its actors, and the reconciler checks the result.

/** Whether the game system keeps HP, and the battle only hears who is down. */
export const systemKeepsHp = (battle: Battle): boolean => !rulesOf(battle).keepsHp;

const healthSchema = v.object({ hp: v.number(), temp: v.optional(v.number()) });
export const healthChangeSchema = v.object({ unit: idSchema, from: healthSchema, to: healthSchema });

/** The HP that is left, whichever way the game system counts, and any temporary HP. */
export type HitPointsLeft = v.InferOutput<typeof healthSchema>;
export type HealthChange = v.InferOutput<typeof healthChangeSchema>;

const restorationSchema = v.object({
  /** The log entry of the undo or redo. Absent once the reconciler has checked the result. */
  entry: v.optional(wholeNumber(0)),
  changes: v.array(healthChangeSchema),
  /**
   * Units whose status may not match their HP. A unit whose HP could not be restored stays listed, because other undo
   * steps still hold its old status.
   */
  doubtful: v.array(idSchema),
});

type Restoration = v.InferOutput<typeof restorationSchema>;

export const isSameHealth = (a: Partial<HitPointsLeft>, b: Partial<HitPointsLeft>): boolean =>
  a.hp === b.hp && (a.temp ?? 0) === (b.temp ?? 0);

/** Negative for a loss. */
export const gainOf = ({ from, to }: HealthChange): number => to.hp + (to.temp ?? 0) - from.hp - (from.temp ?? 0);

export const reversed = (changes: readonly HealthChange[]): HealthChange[] =>
  changes.map(({ unit, from, to }) => ({ unit, from: to, to: from }));

/** Combines two lists of changes, made in this order, into one change for each unit. */
export function chained(first: readonly HealthChange[], second: readonly HealthChange[]): HealthChange[] {
  const changes = new Map(first.map((change) => [change.unit, change]));
  for (const change of second) {
    const earlier = changes.get(change.unit);
    changes.set(change.unit, earlier && isSameHealth(earlier.to, change.from) ? { ...earlier, to: change.to } : change);
  }
  return [...changes.values()];
}

export const restorationIn = (records: Records): Restoration =>
  readOr(restorationSchema, records, "restoration", { changes: [], doubtful: [] });

export const restorationChanges = (restoration: Restoration): Changes => ({
  restoration: restoration.entry === undefined && restoration.doubtful.length === 0 ? "" : JSON.stringify(restoration),
});

/** The units that are down in `before` and active in `after`. */
export const risenBetween = (before: Battle, after: Battle): string[] =>
  idsOf(after.units.filter((unit) => isActive(unit) && findUnit(before, unit.id)?.status === "down"));

/** What an undo or redo stores for the host to act on, if anything. */
export function askToRestore(
  records: Records,
  entry: number,
  changes: readonly HealthChange[],
  risen: readonly string[],
): Changes {
  const waiting = restorationIn(records);
  const all = chained(waiting.changes, changes);
  const doubtful = [...new Set([...waiting.doubtful, ...risen])];
  return all.length + doubtful.length > 0 ? restorationChanges({ entry, changes: all, doubtful }) : {};
}

/** What the host is to write now. HP that has changed since the step is left alone. */
export function healthToRestore(
  records: Records,
  healthOf: (unitId: string) => Partial<HitPointsLeft>,
): HealthChange[] {
  return restorationIn(records).changes.filter(
    ({ unit, from, to }) => isSameHealth(healthOf(unit), from) && !isSameHealth(from, to),
  );
}
