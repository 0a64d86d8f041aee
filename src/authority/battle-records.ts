import { idsOf, type Battle } from "../engine/battle";
import type { Result } from "../engine/result";
import { idSchema, listOf } from "../engine/schemas";
import { openBattle } from "../rules";
import { damaged, fromJson, keyFor, readRecord, textAt, type Changes, type Records } from "./records";

// A battle is stored as one record per unit and per other field, so that a click rewrites only what it changed.

const namesSchema = listOf(idSchema);

export function readBattle(records: Records): Result<{ battle: Battle }> {
  const fields = readRecord(namesSchema, records, "fields");
  if (!fields.ok) return fields;
  const order = readRecord(namesSchema, records, "order");
  if (!order.ok) return order;
  const part = (kind: string, name: string): unknown => fromJson(records[keyFor(kind, name)]);
  const opened = openBattle({
    ...Object.fromEntries(fields.value.map((name) => [name, part("field", name)])),
    units: order.value.map((id) => part("unit", id)),
  });
  return opened.ok ? opened : damaged(String(opened.error.field ?? "battle.rules"));
}

/** The records that must be written to turn `before`, which `records` hold, into `after`. */
export function battleChanges(records: Records, before: Battle | null, after: Battle): Changes {
  const changes: Changes = {};
  const write = (key: string, value: unknown): void => {
    const text = JSON.stringify(value);
    if (text !== textAt(records, key)) changes[key] = text;
  };
  const { units, ...rest } = after;
  const fields = Object.entries<unknown>(rest).filter(([, value]) => value !== undefined);
  const earlier = new Map(Object.entries(before ?? {}));

  write("fields", fields.map(([name]) => name).sort());
  write("order", idsOf(units));
  for (const [name, value] of fields) if (value !== earlier.get(name)) write(keyFor("field", name), value);
  const unchanged = new Set(before?.units);
  for (const unit of units) if (!unchanged.has(unit)) write(keyFor("unit", unit.id), unit);
  return changes;
}
