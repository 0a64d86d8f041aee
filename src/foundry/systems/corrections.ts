import * as v from "valibot";
import { attackGroupSchema, useSchema, type ItemProfile } from "../../systems/adapter";
import { REACHES, reachSchema } from "../../systems/reaches";

const { area, timing } = useSchema.entries;

export const correctionSchema = v.object({ reach: reachSchema, area, timing });

export type Correction = v.InferOutput<typeof correctionSchema>;

export const correctionKey = (itemId: string): string => `item_${itemId}`;

/** The attacks of a turn as the GM has set them. */
export const attacksSchema = v.object({ groups: v.array(attackGroupSchema) });
export const ATTACKS_KEY = "attacks";

export function corrected(
  profile: ItemProfile | undefined,
  correction: Correction | undefined,
): ItemProfile | undefined {
  if (!correction) return profile;
  if (correction.reach === "ignored") return undefined;
  const { reach, ...marks } = correction;
  // Each part keeps its cost. A part with no use, such as a save that follows a hit, gets none.
  const parts = profile?.uses.length ? new Map(profile.uses.map((use) => [use.part, use])).values() : [undefined];
  const uses = [...parts].flatMap((use) =>
    REACHES[reach].map((way) => v.parse(useSchema, { ...use, range: undefined, ...way, ...marks })),
  );
  return { group: "features", ...profile, uses };
}
