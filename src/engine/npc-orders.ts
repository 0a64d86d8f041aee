import * as v from "valibot";
import { intentEntries } from "./intent";
import { flagSchema, idsSchema, listOf, wholeNumber } from "./schemas";

export const MOST_ATTACKS = 9;

export const npcOrderSchema = v.object({
  units: idsSchema,
  ...intentEntries,
  /** It holds turn after turn, and not only for the next. */
  standing: flagSchema,
  /** How many each makes in a turn, where further attacks are free. */
  attacks: v.optional(wholeNumber(1, MOST_ATTACKS), 1),
});

export const npcOrdersSchema = v.object({
  /** A unit is in one at most. */
  groups: listOf(npcOrderSchema),
  /** By the unit whose turn is being played. */
  attacksMade: wholeNumber(0),
});

export type NpcOrder = v.InferOutput<typeof npcOrderSchema>;
export type NpcOrders = v.InferOutput<typeof npcOrdersSchema>;

/** Undefined once nobody is left under orders. */
export function withoutUnits(
  orders: NpcOrders | undefined,
  isDone: (id: string, order: NpcOrder) => boolean,
): NpcOrders | undefined {
  const groups = (orders?.groups ?? [])
    .map((order) => ({ ...order, units: order.units.filter((id) => !isDone(id, order)) }))
    .filter(({ units }) => units.length > 0);
  return orders && groups.length > 0 ? { ...orders, groups } : undefined;
}
