import type * as v from "valibot";
import { FORMAT, readVersioned } from "../../authority/migrations";
import { hasRecord } from "../../authority/records";
import { wordBareProblem } from "../../presentation/wording";
import { asFlags, MODULE_ID, recordsOf, t, type Flagged, type Warnings } from "./module";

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

interface Marked {
  readonly flags: object;
}

/** Marks a document as this user's self-check's. Foundry may change the data that it is given, so each gets its own. */
export const scratchMark = (): object => asFlags({ scratch: game.user.id });

/** The id of the user whose self-check made a document. */
export const makerOf = ({ flags }: Marked): unknown => foundry.utils.getProperty(flags, `${MODULE_ID}.scratch`);

export const isScratch = (document: Marked): boolean => !!makerOf(document);
