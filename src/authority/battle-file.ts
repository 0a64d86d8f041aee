import * as v from "valibot";
import { parse, refuse, type Result } from "../engine/result";
import { bytesIn } from "../engine/text";
import { discardOtherSteps, latestSteps, soundSteps } from "./history";
import { LEDGER_KEY, openLedger, wholeRecords, type Head, type Ledger } from "./ledger";
import { keptNumbers, logKey } from "./log";
import { damaged, emptied, fromJson, hasRecord, readOr, textAt, type Changes, type Records } from "./records";

export const MAX_FILE_MEGABYTES = 20;
export const MAX_FILE_BYTES = MAX_FILE_MEGABYTES * 1024 * 1024;

const KIND = "battle-zones/battle";
const fileSchema = v.object({ kind: v.literal(KIND), records: v.record(v.string(), v.unknown()) });
const numberedSchema = v.object({ number: v.number() });

const fileOf = (records: Records): string => JSON.stringify({ kind: KIND, records }, null, 1);

/** The keys of log entries that are in the wrong record. An unreadable entry is not listed, since the log skips it. */
function misplacedEntries(ledger: Ledger): string[] {
  return keptNumbers(ledger)
    .filter((number) => readOr(numberedSchema, ledger.records, logKey(ledger, number), { number }).number !== number)
    .map((number) => logKey(ledger, number));
}

function withSteps(ledger: Ledger, steps: Head["steps"]): Ledger {
  const head = { ...ledger.head, steps };
  return {
    ...ledger,
    head,
    records: { ...ledger.records, ...discardOtherSteps(ledger, steps), head: JSON.stringify(head) },
  };
}

/**
 * Unpacks the `phase` record, so that each unit can be edited, and drops the entries and steps that an import would
 * refuse.
 */
function readyToImport(ledger: Ledger): Ledger {
  const whole = hasRecord(ledger.records, "phase") ? { ...wholeRecords(ledger.battle), phase: "" } : {};
  const records = { ...ledger.records, ...whole, ...emptied(misplacedEntries(ledger)) };
  return withSteps({ ...ledger, records }, soundSteps(ledger).steps);
}

/** Without the oldest undo steps and, if that is not enough, the oldest log entries. */
function shortened(whole: Ledger): Records {
  const ledger = withSteps(whole, latestSteps(whole));
  let excess = bytesIn(fileOf(ledger.records)) - MAX_FILE_BYTES;
  const dropped: string[] = [];
  for (const number of keptNumbers(ledger).reverse()) {
    if (excess <= 0) break;
    const key = logKey(ledger, number);
    excess -= bytesIn(JSON.stringify(textAt(ledger.records, key)).slice(1, -1));
    dropped.push(key);
  }
  return { ...ledger.records, ...emptied(dropped) };
}

/**
 * A damaged or newer battle is exported unchanged, so that it can be rescued. Any other is made importable, and
 * `onShortened` is called if undo steps or log entries were dropped to fit the size limit.
 */
export function exportBattle(records: Records, onShortened?: () => void): string {
  const opened = openLedger(records);
  if (!opened.ok) return fileOf(records);
  const ledger = readyToImport(opened.ledger);
  const file = fileOf(ledger.records);
  if (bytesIn(file) <= MAX_FILE_BYTES) return file;
  onShortened?.();
  return fileOf(shortened(ledger));
}

export interface BattleFile {
  readonly ledger: Ledger;
  /** The battle with its log and undo steps. Appeals and the host's own records are not imported. */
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
  if (!opened.ok) return opened;
  const misfit = misplacedEntries(opened.ledger).pop() ?? soundSteps(opened.ledger).misfit;
  return misfit ? damaged(misfit) : { ...opened, changes, filed: file.value.records };
}
