import * as v from "valibot";
import { FORMAT, readVersioned } from "../authority/migrations";
import { fromJson, hasRecord, type Changes, type Records } from "../authority/records";
import { parse, refuse, type Result } from "../engine/result";
import { textSchema } from "../engine/schemas";
import {
  DEFAULT_HP_PATH,
  descriptionSchema,
  MAX_MEANINGS,
  MAX_TYPES,
  NO_DESCRIPTION,
  type Description,
} from "../systems/description";
import { ownWordsSchema, ownWordsText, readOwnWords, type OwnWords } from "./own-words";

declare module "../engine/result" {
  interface Problems {
    anySystem: { code: "fileNotSystem" } | { code: "descriptionFull"; types: number; meanings: number };
  }
}

/** All that the game system's form sets. */
export interface SystemSettings {
  readonly description: Description;
  readonly words: OwnWords;
}

export const MAX_SYSTEM_FILE_MEGABYTES = 1;
export const MAX_SYSTEM_FILE_BYTES = MAX_SYSTEM_FILE_MEGABYTES * 1024 * 1024;

const KIND = "battle-zones/system";

const storedSchema = v.object({ description: descriptionSchema });
const kindSchema = v.object({ kind: v.literal(KIND) });
export const settingsSchema = v.object({ description: descriptionSchema, words: ownWordsSchema });
const fileSchema = v.object({ ...settingsSchema.entries, system: textSchema });

/** From the record `systemDescription`. */
export function readDescription(records: Records): Result<{ value: Description }> {
  if (!hasRecord(records, "systemDescription")) return { ok: true, value: NO_DESCRIPTION };
  const stored = readVersioned(storedSchema, records, "systemDescription");
  return stored.ok ? { ok: true, value: stored.value.description } : stored;
}

export function readSettings(records: Records): Result<{ value: SystemSettings }> {
  const [description, words] = [readDescription(records), readOwnWords(records)];
  if (!description.ok) return description;
  return words.ok ? { ok: true, value: { description: description.value, words: words.value } } : words;
}

export function checkSettings(settings: SystemSettings): Result<{ value: SystemSettings }> {
  const checked = parse(settingsSchema, settings, "settings");
  const isFull = !checked.ok && /\.(actors|items|meanings)$/.test(String(checked.error.field));
  return isFull ? refuse({ code: "descriptionFull", types: MAX_TYPES, meanings: MAX_MEANINGS }) : checked;
}

export const descriptionText = (description: Description): string => JSON.stringify({ format: FORMAT, description });

export function settingsRecords({ description, words }: SystemSettings): Changes {
  return { systemDescription: descriptionText(description), ownWords: ownWordsText(words) };
}

/** `system` is the game system's id. The file spells out the HP path, so that it replaces another world's. */
export function exportSettings({ description, words }: SystemSettings, system: string): string {
  const whole = { ...description, hpPath: description.hpPath ?? DEFAULT_HP_PATH };
  return JSON.stringify({ kind: KIND, format: FORMAT, system, description: whole, words }, null, 1);
}

export function importSettings(text: string): Result<{ settings: SystemSettings; system: string }> {
  if (text.length > MAX_SYSTEM_FILE_BYTES) return refuse({ code: "fileTooLarge", limit: MAX_SYSTEM_FILE_MEGABYTES });
  const file = text.replace(/^\uFEFF/, "");
  const json = fromJson(file);
  if (json === undefined) return refuse({ code: "fileNotJson" });
  if (!parse(kindSchema, json, "file").ok) return refuse({ code: "fileNotSystem" });
  const read = readVersioned(fileSchema, { file }, "file");
  if (!read.ok) return read;
  const { system, ...settings } = read.value;
  return { ok: true, settings, system };
}
