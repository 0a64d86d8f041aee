import * as v from "valibot";
import {
  flagSchema,
  idSchema,
  idsSchema,
  listOf,
  placeIdSchema,
  textSchema,
  wholeNumber,
  type Fields,
} from "./schemas";
import { SPELL_RANGES, TARGETED_KINDS } from "./vocabulary";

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

export const MAX_ORDERED_ATTACKS = 9;

export const npcOrderSchema = v.object({
  units: idsSchema,
  ...intentEntries,
  /** Left out, each unit uses its own weapons. */
  kinds: v.optional(v.unwrap(intentEntries.kinds)),
  /** Whether the order lasts for every turn, and not only the next. */
  standing: flagSchema,
  /** On the lines and gridless: all go for one enemy, and do not share their attacks. */
  focus: v.optional(v.boolean()),
  /** How many each makes in a turn, in place of its own routine. */
  attacks: v.optional(wholeNumber(1, MAX_ORDERED_ATTACKS)),
});

export const npcOrdersSchema = v.object({
  /** A unit is in one at most. */
  groups: listOf(npcOrderSchema),
  /** The standing order that a side's NPCs take when they have no other, as late arrivals do. */
  sides: v.optional(listOf(v.object({ side: idSchema, order: npcOrderSchema }))),
  /**
   * The unit that attacked last: the weapons that it used in that turn, its last target, and whether it has attacks
   * left.
   */
  routine: v.optional(v.object({ unit: idSchema, used: listOf(textSchema), target: textSchema, goesOn: v.boolean() })),
  /** The first log entry of the undo step that the orders were last played in. */
  step: v.optional(wholeNumber(0)),
  /** The round in which that step began, if a click of the GM began it. */
  round: v.optional(wholeNumber(0)),
  /** Why the game system could not roll a unit's attack. */
  fault: v.optional(v.object({ unit: idSchema, reason: textSchema })),
});

/** A hit that was rolled for an order, and whose damage the game system has yet to apply. */
export const hitSchema = v.object({
  /** The log entry of its attack, which also tells it from other hits. */
  entry: wholeNumber(0),
  unit: idSchema,
  target: idSchema,
  item: textSchema,
  working: textSchema,
  /** In the game system's own terms. */
  damage: v.unknown(),
  /**
   * `amount` is the rolled damage. `fells` says that, with the earlier waiting hits, it would take all of the target's
   * HP.
   */
  amount: v.optional(v.number()),
  fells: v.optional(v.boolean()),
  /** Whether it waits for the GM's Apply. */
  waits: v.boolean(),
  /** The target's health just before the damage was sent. If that has changed after a reload, the damage did land. */
  sentAt: v.optional(textSchema),
});

export type Hit = v.InferOutput<typeof hitSchema>;
export type NpcOrder = v.InferOutput<typeof npcOrderSchema>;
export type NpcOrders = v.InferOutput<typeof npcOrdersSchema>;

/** Undefined once no unit and no side is left under orders. */
export function withoutUnits(
  orders: NpcOrders | undefined,
  isDone: (id: string, order: NpcOrder) => boolean,
): NpcOrders | undefined {
  const groups = (orders?.groups ?? [])
    .map((order) => ({ ...order, units: order.units.filter((id) => !isDone(id, order)) }))
    .filter(({ units }) => units.length > 0);
  return orders && (groups.length > 0 || orders.sides) ? { ...orders, groups } : undefined;
}
