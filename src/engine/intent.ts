import * as v from "valibot";
import { SPELL_RANGES, TARGETED_KINDS } from "./attack-kinds";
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

/** One way for a unit to attack. `item` is the name of its weapon or spell, where the game system has one. */
export interface Weapon {
  readonly kind: (typeof TARGETED_KINDS)[number];
  readonly range?: (typeof SPELL_RANGES)[number];
  readonly item?: string;
}

/** The goals that steer a unit's automatic play. */
export interface Intent extends Readonly<Fields<typeof intentEntries>> {
  /** What its next attack may be made with. Left out, it uses its `kinds`, and makes no attack that is free. */
  readonly weapons?: readonly Weapon[];
  /** Spreads a group's attacks: the enemy with the lowest rank comes first. Without it, all attack the same enemy. */
  readonly rankOf?: (enemyId: string) => number;
}
