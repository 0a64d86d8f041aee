import * as v from "valibot";
import { LayoutHistory } from "../authority/layout-history";
import { FORMAT, readVersioned, refuseNewer } from "../authority/migrations";
import { fromJson, hasRecord, type Changes, type Records } from "../authority/records";
import { changeSetup, setupSchema } from "../authority/scene-setup";
import type { Battle } from "../engine/battle";
import { parse, refuse, type Result } from "../engine/result";
import { MAX_TEXT_LENGTH, textSchema, wholeNumber } from "../engine/schemas";
import { isMethodBarred } from "../presentation/gridless/layout";
import { presenterOf } from "../presentation/presenters";
import type { Rect } from "../presentation/shapes";
import { isGridless } from "../rules/rule-sets";

// The GM's saved layouts, in the record `library`, and their export files.

export const MAX_LAYOUT_KILOBYTES = 200;
export const MAX_LAYOUT_BYTES = MAX_LAYOUT_KILOBYTES * 1024;
const MAX_ENTRIES = 100;
const MAX_CHARACTERS = 1_000_000;
const KIND = "battle-zones/layout";

const entrySchema = v.object({
  name: v.pipe(textSchema, v.trim(), v.nonEmpty()),
  rules: v.unwrap(setupSchema.entries.rules),
  layout: v.looseObject({}),
});
const librarySchema = v.object({ entries: v.array(entrySchema) });
const headingSchema = v.object({ kind: v.literal(KIND) });
const fileSchema = v.object({ format: wholeNumber(1), ...entrySchema.entries });

export type SavedLayout = Omit<v.InferOutput<typeof entrySchema>, "layout"> & { readonly layout: object };

export const libraryText = (entries: readonly SavedLayout[]): string => JSON.stringify({ format: FORMAT, entries });

export function readLibrary(records: Records): Result<{ entries: SavedLayout[] }> {
  if (!hasRecord(records, "library")) return { ok: true, entries: [] };
  const stored = readVersioned(librarySchema, records, "library");
  return stored.ok ? { ok: true, entries: stored.value.entries } : stored;
}

const spell = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** One line of JSON, with every character that chat would interpret escaped, so that it can be pasted into Roll20. */
export function exportLayout(entry: SavedLayout): string {
  return JSON.stringify({ kind: KIND, format: FORMAT, ...entry }).replace(
    /"(?:[^"\\]|\\.)*"|([{}[\]])(?=\1)/g,
    (token) => (token.length === 1 ? `${token} ` : token.replace(/[[\]{}@%?#&|*`<>]|(?<= ) /g, spell)),
  );
}

/** `frame` is where the layout lies on its map. */
export function entryOf(given: string, rules: string, layout: unknown, frame?: Rect): Result<{ entry: SavedLayout }> {
  // HTML alters control characters, so a button that carries the name would not find its entry.
  const name = given.replace(/\p{Cc}+/gu, " ").trim();
  if (name === "") return refuse({ code: "layoutNeedsName" });
  const portable = presenterOf({ rules }).portableLayout(layout, frame);
  if (!portable.ok) return portable;
  const entry = { name: name.slice(0, MAX_TEXT_LENGTH), rules, layout: portable.value };
  // Anything saved must be small enough to import again. A character takes up to three bytes.
  const isTooLarge = exportLayout(entry).length * 3 > MAX_LAYOUT_BYTES;
  return isTooLarge ? refuse({ code: "layoutTooLarge", limit: MAX_LAYOUT_KILOBYTES }) : { ok: true, entry };
}

export function importLayout(text: string): Result<{ entry: SavedLayout }> {
  if (text.length > MAX_LAYOUT_BYTES) return refuse({ code: "layoutTooLarge", limit: MAX_LAYOUT_KILOBYTES });
  const json = fromJson(text.trim());
  if (json === undefined) return refuse({ code: "fileNotJson" });
  if (!v.is(headingSchema, json)) return refuse({ code: "fileNotLayout" });
  const read = refuseNewer(json) ?? parse(fileSchema, json, "file");
  const made = read.ok ? entryOf(read.value.name, read.value.rules, read.value.layout) : read;
  return !made.ok && made.error.cause === "badField" ? refuse({ code: "fileDamaged", field: made.error.field }) : made;
}

const isSameLayout = (a: SavedLayout, b: SavedLayout): boolean =>
  a.rules === b.rules && JSON.stringify(a.layout) === JSON.stringify(b.layout);

/** Adds an entry without overwriting: if the name is taken, it gets a number, as in "Crypt (2)". */
export function withEntry(
  entries: readonly SavedLayout[],
  entry: SavedLayout,
): Result<{ entries: SavedLayout[]; name: string }> {
  let { name } = entry;
  const holderOf = (wanted: string): SavedLayout | undefined => entries.find((each) => each.name === wanted);
  for (let number = 2, holder = holderOf(name); holder; number++, holder = holderOf(name)) {
    if (isSameLayout(holder, entry)) return { ok: true, entries: [...entries], name };
    name = `${entry.name.slice(0, MAX_TEXT_LENGTH - 6)} (${number})`;
  }
  const all = [...entries, { ...entry, name }];
  const isFull = all.length > MAX_ENTRIES || libraryText(all).length > MAX_CHARACTERS;
  return isFull ? refuse({ code: "libraryFull" }) : { ok: true, entries: all, name };
}

/** Only a Gridless fight can change its board, and after seating only to one of the same method. */
const canTake = (battle: Battle, { rules, layout }: SavedLayout): boolean =>
  rules === "gridless" && isGridless(battle) && !isMethodBarred(battle, layout);

/** The records that enable a scene and give it a layout, as one edit that can be undone. */
export function sceneWith(
  entry: SavedLayout,
  records: Records,
  battles: readonly Battle[],
): Result<{ changes: Changes }> {
  if (!battles.every((battle) => canTake(battle, entry))) return refuse({ code: "layoutInFight" });
  const { name, rules, layout } = entry;
  const enabled = changeSetup(records, { enabled: true, rules });
  if (!enabled.ok) return enabled;
  const opened = LayoutHistory.open({ ...records, ...enabled.changes }, rules);
  if (!opened.ok) return opened;
  return { ok: true, changes: { ...enabled.changes, ...opened.history.record(layout, { kind: "library", name }) } };
}
