import type * as v from "valibot";
import { FORMAT, readVersioned } from "../../authority/format";
import { hasRecord } from "../../authority/records";
import { wordBareProblem } from "../../presentation/wording";
import { recordsOf, t, type Flagged } from "./module";
import type { Warnings } from "./warnings";

// What is stored beside battles and scene setups: declarations, corrected items, and what an ended fight left.

export const flagText = (value: object): string => JSON.stringify({ format: FORMAT, ...value });

export interface Flag<Value> {
  readonly value?: Value;
  /** Damaged or newer. It must be left as it is. */
  readonly unreadable?: boolean;
}

/** The GM hears once of each reason why a flag cannot be read. */
export function readFlag<Value>(
  schema: v.GenericSchema<unknown, Value>,
  document: Flagged | null,
  key: string,
  warnings: Warnings,
): Flag<Value> {
  const records = document ? recordsOf(document) : {};
  if (!hasRecord(records, key)) return {};
  const read = readVersioned(schema, records, key);
  if (read.ok) return { value: read.value };
  const reason = wordBareProblem(t, read.error);
  if (game.user.isGM) warnings.warnOnce(reason, t("notice.unreadable", { name: document?.name, reason }));
  return { unreadable: true };
}
