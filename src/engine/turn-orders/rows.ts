import * as v from "valibot";
import { extraRowsSchema, extraTurnsSchema, type Battle, type Unit } from "../battle";
import { idSchema, initiativeSchema, listOf } from "../schemas";
import { slotsOf } from "./slots";

// Converts a tracker's rows to a turn order. A unit's first row is its own turn, and each further row an extra turn.

export const orderSchema = listOf(
  v.object({
    unit: idSchema,
    initiative: initiativeSchema,
    alsoActsAt: v.optional(extraTurnsSchema),
    extraRows: v.optional(extraRowsSchema),
  }),
);

export type OrderEntry = v.InferOutput<typeof orderSchema>[number];

export interface Row {
  readonly unit: string;
  readonly initiative: number | null;
}

/** The `order` of a `setOrder` that gives each row a turn, exactly where it stands. */
export function orderOfRows(rows: readonly Row[]): OrderEntry[] {
  const entries = new Map<string, Required<OrderEntry>>();
  let after: string | null = null;
  for (const [number, { unit, initiative }] of rows.entries()) {
    const entry = entries.get(unit);
    if (!entry) {
      entries.set(unit, { unit, initiative, alsoActsAt: [], extraRows: [] });
      after = unit;
    } else if (v.is(extraTurnsSchema, [...entry.alsoActsAt, initiative])) {
      entry.alsoActsAt.push(initiative);
      entry.extraRows.push({ after, number });
    }
  }
  return [...entries.values()];
}

/** Whether the battle's order is already that of these rows, leaving aside the units that have none. */
export function isInOrderOf(battle: Battle, rows: readonly Row[]): boolean {
  const order = orderOfRows(rows);
  const ids = new Set(order.map(({ unit }) => unit));
  const slots = slotsOf(battle).filter(({ unit }) => ids.has(unit.id));
  const rowsKept = new Set(order.flatMap(({ extraRows = [] }) => extraRows.map(({ number }) => number)));
  const wanted = rows.filter(({ unit }, number) => ids.delete(unit) || rowsKept.has(number));
  return (
    slots.length === wanted.length &&
    slots.every(({ unit, slot }, place) => {
      const initiative = slot === 0 ? unit.initiative : unit.alsoActsAt?.[slot - 1];
      return unit.id === wanted[place]?.unit && initiative === wanted[place].initiative;
    })
  );
}

/** An entry without `alsoActsAt` leaves the unit its extra turns. */
export function withOrderEntry(unit: Unit, { initiative, alsoActsAt, extraRows }: OrderEntry): Unit {
  if (!alsoActsAt || (alsoActsAt.length === 0 && !unit.alsoActsAt)) return { ...unit, initiative };
  const { alsoActsAt: _numbers, extraRows: _rows, ...rest } = unit;
  return { ...rest, initiative, ...(alsoActsAt.length > 0 && { alsoActsAt, ...(extraRows && { extraRows }) }) };
}
