import * as v from "valibot";
import { useSchema, type ItemProfile } from "../../systems/adapter";

const { area, timing } = useSchema.entries;

/** The reaches that a GM can give an item. With `ignored` it has no button and its rolls are never judged. */
export const REACHES = {
  melee: [{ kind: "melee" }],
  meleeThrown: [{ kind: "melee" }, { kind: "thrown" }],
  thrown: [{ kind: "thrown" }],
  ranged: [{ kind: "ranged" }],
  touch: [{ kind: "touch" }],
  near: [{ kind: "spell", range: "near" }],
  far: [{ kind: "spell", range: "far" }],
  veryFar: [{ kind: "spell", range: "veryFar" }],
  self: [{ kind: "self" }],
  ignored: [],
} as const;

const isReach = (name: unknown): boolean => typeof name === "string" && Object.hasOwn(REACHES, name);
export const correctionSchema = v.object({ reach: v.custom<keyof typeof REACHES>(isReach), area, timing });

export type Correction = v.InferOutput<typeof correctionSchema>;

export const correctionKey = (itemId: string): string => `item_${itemId}`;

export function corrected(
  profile: ItemProfile | undefined,
  correction: Correction | undefined,
): ItemProfile | undefined {
  if (!correction) return profile;
  if (correction.reach === "ignored") return undefined;
  const { reach, ...marks } = correction;
  // Each part keeps its cost, and a part that was no deed of its own does not become one.
  const parts = profile?.uses.length ? new Map(profile.uses.map((use) => [use.part, use])).values() : [undefined];
  const uses = [...parts].flatMap((use) =>
    REACHES[reach].map((way) => v.parse(useSchema, { ...use, range: undefined, ...way, ...marks })),
  );
  return { group: "features", ...profile, uses };
}
