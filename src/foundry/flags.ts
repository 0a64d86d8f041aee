import type * as v from "valibot";
import { FORMAT, readVersioned } from "../authority/format";
import { hasRecord } from "../authority/records";
import type { Result } from "../engine/result";
import { wordBareProblem } from "../presentation/wording";
import { notify, recordsOf, t, type Flagged } from "./module";

// What is stored beside battles and scene setups: declarations, corrected items, and what an ended fight left.

const reported = new Set<string>();

export const flagText = (value: object): string => JSON.stringify({ format: FORMAT, ...value });

/** The value is undefined where nothing is stored. The GM hears once of a refused one, which must be left as it is. */
export function readFlag<Value>(
  schema: v.GenericSchema<unknown, Value>,
  document: Flagged | null,
  key: string,
): Result<{ value: Value | undefined }> {
  const records = document ? recordsOf(document) : {};
  if (!hasRecord(records, key)) return { ok: true, value: undefined };
  const read = readVersioned(schema, records, key);
  const notice = read.ok ? undefined : wordBareProblem(t, read.error);
  if (notice && game.user.isGM && !reported.has(notice)) {
    reported.add(notice);
    notify("warn", t("notice.unreadable", { name: document?.name, reason: notice }));
  }
  return read;
}
