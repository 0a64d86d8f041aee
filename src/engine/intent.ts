import * as v from "valibot";
import { TARGETED_KINDS } from "./attack-kinds";
import { idSchema, placeIdSchema, type Fields } from "./schemas";

export const STANCES = ["advance", "hold", "fallBack"] as const;

export const intentEntries = {
  stance: v.optional(v.picklist(STANCES), "advance"),
  /** Its ways to attack on the lines and gridless, the favourite first. */
  kinds: v.optional(v.pipe(v.array(v.picklist(TARGETED_KINDS)), v.maxLength(TARGETED_KINDS.length)), () => [
    "melee" as const,
  ]),
  /** The enemy to go for before any other. */
  target: v.optional(idSchema),
  /** The place to make for, or to be seated in. */
  at: v.optional(v.union([placeIdSchema, v.strictTuple([v.number(), v.number()])])),
};

/** What a unit that nobody plays is to do. */
export interface Intent extends Readonly<Fields<typeof intentEntries>> {
  /** Where further attacks are free, it makes one only if told to. */
  readonly attacksAgain?: boolean;
}

export type Stance = Intent["stance"];
