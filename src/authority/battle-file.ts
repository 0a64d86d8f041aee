import * as v from "valibot";
import { parse, refuse, type Result } from "../engine/result";
import { openLedger, type Ledger } from "./ledger";
import { fromJson, type Changes, type Records } from "./records";

export const MAX_FILE_MEGABYTES = 20;
export const MAX_FILE_BYTES = MAX_FILE_MEGABYTES * 1024 * 1024;

const KIND = "battle-zones/battle";
const LEDGER_KEY = /^(head|fields|order|(field|unit|log|step)_\w+)$/;
const fileSchema = v.object({ kind: v.literal(KIND), records: v.record(v.string(), v.unknown()) });

/** Writes the records as they are, so that even a damaged or newer battle can be rescued. */
export function exportBattle(records: Records): string {
  return JSON.stringify({ kind: KIND, records }, null, 1);
}

export interface BattleFile {
  readonly ledger: Ledger;
  /** The battle with its log and history. Requests to the GM and the host's own records belong to another table. */
  readonly changes: Changes;
  /** All that the file holds, unchecked. */
  readonly filed: Records;
}

export function importBattle(text: unknown): Result<BattleFile> {
  if (typeof text === "string" && text.length > MAX_FILE_BYTES) {
    return refuse({ code: "fileTooLarge", limit: MAX_FILE_MEGABYTES });
  }
  const json = typeof text === "string" ? fromJson(text.replace(/^\uFEFF/, "")) : undefined;
  if (json === undefined) return refuse({ code: "fileNotJson" });
  const file = parse(fileSchema, json, "file");
  if (!file.ok) return refuse({ code: "fileForeign" });

  const changes: Changes = { appeals: "[]" };
  for (const [key, value] of Object.entries(file.value.records)) {
    if (LEDGER_KEY.test(key) && typeof value === "string") changes[key] = value;
  }
  const opened = openLedger(changes);
  return opened.ok ? { ...opened, changes, filed: file.value.records } : opened;
}
