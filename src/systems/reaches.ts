import * as v from "valibot";
import { useSchema, type ItemProfile, type Use, type Way } from "./adapter";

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

export type Reach = keyof typeof REACHES;

export const REACH_NAMES = Object.keys(REACHES) as Reach[];
export const reachSchema = v.picklist(REACH_NAMES);

/** What the GM has said of an item, in place of its data. */
export const correctionSchema = v.object({ reach: reachSchema, ...v.pick(useSchema, ["area", "timing"]).entries });
export type Correction = v.InferInput<typeof correctionSchema>;

export function withCorrection(profile: ItemProfile | undefined, correction?: Correction): ItemProfile | undefined {
  if (!correction) return profile;
  if (correction.reach === "ignored") return undefined;
  const { reach, ...marks } = correction;
  // Each part keeps its cost. A part with no use, such as a save that follows a hit, gets none.
  const parts = profile?.uses.length ? new Map(profile.uses.map((use) => [use.part, use])).values() : [undefined];
  const uses = [...parts].flatMap((use) =>
    REACHES[reach].map((way) =>
      v.parse(useSchema, { ...use, range: undefined, unknownReach: undefined, ...way, ...marks }),
    ),
  );
  return { group: "features", ...profile, uses };
}

/** Stands in for the reach of a use whose data gives none, so that its timing and cost are kept. */
export const UNKNOWN_REACH = { kind: "self", area: false, unknownReach: true } as const;

export const withKnownReach = (uses: readonly Use[]): Use[] => uses.filter(({ unknownReach }) => !unknownReach);

const TOUCH_FEET = 5;
const TOUCH_AREA_FEET = 15;
const NEAR_FEET = 30;
const VERY_FAR_FEET = 360;

/** Rule books print 5 feet as 1.5 meters, so that is the rate, not the true one. */
const FEET_PER_UNIT = new Map([
  ["ft", 1],
  ["mi", 5280],
  ["m", 10 / 3],
  ["km", 10000 / 3],
]);

/** NaN if the units are not a length. */
export const toFeet = (length: number, units: string): number => Math.round(length * (FEET_PER_UNIT.get(units) ?? NaN));

/** A comma before three digits marks thousands. */
export const toNumber = (digits: string): number => parseFloat(digits.replace(/,(?=\d{3})/g, "").replace(",", "."));

/** The first length in free text such as "80/320 ft." or "9 m", or NaN. A bare number is in feet. */
export function feetIn(text: string): number {
  const length = /(\d[\d.,]*)(?: ?[/-] ?[\d.,]+)?[ -]?(mi|km|m\b|m(?=[eè]t))?/;
  const [, digits = "", units = "ft"] = length.exec(text.toLowerCase()) ?? [];
  return toFeet(toNumber(digits), units);
}

export function reachAtRange(feet: number, area: boolean): Way {
  if (feet <= TOUCH_FEET) return { kind: "touch", area };
  return { kind: "spell", area, range: feet <= NEAR_FEET ? "near" : feet >= VERY_FAR_FEET ? "veryFar" : "far" };
}

/** The reach of a spell that starts at its caster, from the size of its area or the kind of its attack. */
export function reachFromSelf(areaFeet: number | undefined, attack: "melee" | "ranged" | undefined): Way {
  if (areaFeet !== undefined) return reachAtRange(areaFeet <= TOUCH_AREA_FEET ? 0 : areaFeet, true);
  if (attack === "ranged") return { kind: "spell", area: false, range: "far" };
  return { kind: attack ? "touch" : "self", area: false };
}

/** The feet of size for each target, where it is not the 5 of a radius or a side. From the 2014 Dungeon Master's Guide. */
const FEET_PER_TARGET = new Map([
  ["cone", 10],
  ["line", 30],
  ["wall", 30],
]);

/** The `catches` of a use that has `count` areas of this shape, or nothing if their size is unknown. */
export function catchOf(shape: string, feet: number, count: number = 1): { catches?: number } {
  const catches = Math.ceil(feet / (FEET_PER_TARGET.get(shape) ?? 5)) * count;
  return Number.isSafeInteger(catches) && catches > 0 ? { catches } : {};
}
