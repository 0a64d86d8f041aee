import * as v from "valibot";
import { intentEntries } from "./intent";
import { flagSchema, idSchema, idsSchema, listOf, textSchema, wholeNumber } from "./schemas";

export const MOST_ATTACKS = 9;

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
  attacks: v.optional(wholeNumber(1, MOST_ATTACKS)),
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
