import * as v from "valibot";
import { checksum } from "../../engine/checksum";
import { idSchema, listOf } from "../../engine/schemas";
import type { GroundUnit } from "./state";

// A player may declare again while the GM has a form or card open. So the GM's command carries a stamp of each
// declaration that it showed.

export const seenSchema = v.optional(listOf(idSchema));

/** A hash, since thirty of them must fit in one chat button. */
function stampOf({ id, type, masteries, declaredHp, countsAs, loneRider, combatMastery }: GroundUnit): string {
  return checksum([id, type, masteries, declaredHp, countsAs, loneRider, ...(combatMastery ? [combatMastery] : [])]);
}

/** The `seen` field for a GM who is being shown these units. */
export const stampsOf = (units: readonly GroundUnit[]): string[] =>
  units.filter(({ approved }) => !approved).map(stampOf);

/** A command without `seen` is about the declaration as it stands. */
export const hasSeen = (seen: readonly string[] | undefined, unit: GroundUnit): boolean =>
  seen?.includes(stampOf(unit)) ?? true;
