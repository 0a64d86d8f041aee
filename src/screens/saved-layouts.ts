import * as v from "valibot";
import { LayoutHistory } from "../authority/layout-history";
import { FORMAT, readVersioned, refuseNewer } from "../authority/migrations";
import { fromJson, hasRecord, type Changes, type Records } from "../authority/records";
import { readSceneSetup, setupSchema } from "../authority/scene-setup";
import type { Battle } from "../engine/battle";
import { parse, refuse, type Result } from "../engine/result";
import { MAX_TEXT_LENGTH, textSchema, wholeNumber } from "../engine/schemas";
import { isMethodBarred } from "../presentation/gridless/layout";
import { withoutOverlaps } from "../presentation/labels";
import type { Translate } from "../presentation/perspective";
import type { BoardFrame } from "../presentation/presenter";
import { presenterOf } from "../presentation/presenters";
import type { Rect, Shape } from "../presentation/shapes";
import { withTerrainOf } from "../presentation/terrain";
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
const versionSchema = v.object({ format: wholeNumber(1) });

export interface SavedLayout {
  readonly name: string;
  readonly rules: string;
  readonly layout: object;
}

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
  const version = parse(versionSchema, json, "file");
  const read = refuseNewer(json) ?? (version.ok ? parse(entrySchema, json, "file") : version);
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

// Copies layouts between the library and a scene.

/** A library entry for the scene's layout. During a fight it has that fight's terrain. */
export function entryFrom(
  name: string,
  rules: string,
  { layout, frame }: BoardFrame,
  battle: Battle | undefined,
): Result<{ entry: SavedLayout }> {
  return entryOf(name, rules, battle ? withTerrainOf(battle, layout) : layout, frame);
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
  const read = readSceneSetup(records);
  if (!read.ok) return read;
  const setup = JSON.stringify({ ...read.value, enabled: true, rules: entry.rules });
  const opened = LayoutHistory.open({ ...records, setup }, entry.rules);
  if (!opened.ok) return opened;
  return {
    ok: true,
    changes: { setup, ...opened.history.record(entry.layout, { kind: "library", name: entry.name }) },
  };
}

export const THUMBNAIL: Rect = { x: 0, y: 0, width: 2400, height: 1600 };

/** Larger than usual, so that names are legible in a thumbnail. The Ground Grid keeps its usual squares. */
const cellFor = (rules: string): number => (rules === "ground" ? 100 : 200);

/** A layout as the board would show it. */
export function thumbnailOf(t: Translate, { rules, layout }: SavedLayout): Shape[] {
  const boardFrame = { frame: THUMBNAIL, cell: cellFor(rules), direction: "across", layout } as const;
  return withoutOverlaps([presenterOf({ rules }).draw(boardFrame, t, null)]).layers.flat();
}
