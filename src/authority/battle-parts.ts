import * as v from "valibot";
import { idsOf, type Battle } from "../engine/battle";
import type { Result } from "../engine/result";
import { idSchema, listOf } from "../engine/schemas";
import { openBattle } from "../rules";
import { contradictionIn } from "./contradictions";
import { migrateBattle } from "./migrations";
import { damaged, keyFor } from "./records";

/** A battle taken apart: each unit and each other field under a key of its own, and the two lists that name them. */
export type Parts = Readonly<Record<string, unknown>>;

export const namesSchema = listOf(idSchema);

export function partsBesideUnits({ units, ...rest }: Battle): Parts {
  const fields = Object.entries<unknown>(rest).filter(([, value]) => value !== undefined);
  const parts: Record<string, unknown> = { fields: fields.map(([name]) => name).sort(), order: idsOf(units) };
  for (const [name, value] of fields) parts[keyFor("field", name)] = value;
  return parts;
}

export function partsOf(battle: Battle): Parts {
  const parts: Record<string, unknown> = partsBesideUnits(battle);
  for (const unit of battle.units) parts[keyFor("unit", unit.id)] = unit;
  return parts;
}

/** Puts a battle together, and checks it. */
export function assemble(parts: Parts): Result<{ battle: Battle }> {
  const { fields, order } = parts;
  if (!v.is(namesSchema, fields)) return damaged("fields");
  if (!v.is(namesSchema, order)) return damaged("order");
  const opened = openBattle({
    ...Object.fromEntries(fields.map((name) => [name, parts[keyFor("field", name)]])),
    units: order.map((id) => parts[keyFor("unit", id)]),
  });
  if (!opened.ok) return damaged(String(opened.error.field ?? "battle.rules"));
  const contradiction = contradictionIn(opened.battle, order);
  return contradiction ? damaged(contradiction) : { ok: true, battle: migrateBattle(opened.battle) };
}
