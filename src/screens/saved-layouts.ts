import * as v from "valibot";
import { LayoutHistory } from "../authority/layout-history";
import { FORMAT, readVersioned, refuseNewer } from "../authority/migrations";
import { fromJson, hasRecord, type Changes, type Records } from "../authority/records";
import { changeSetup, setupSchema } from "../authority/scene-setup";
import type { Battle } from "../engine/battle";
import { parse, refuse, type Result } from "../engine/result";
import { MAX_TEXT_LENGTH, textSchema, wholeNumber } from "../engine/schemas";
import type { Traits } from "../engine/vocabulary";
import { isMethodBarred, layoutOf } from "../presentation/gridless/layout";
import type { Translate } from "../presentation/perspective";
import { presenterOf } from "../presentation/presenters";
import type { Rect } from "../presentation/shapes";
import { isGridless } from "../rules";
import type { Link } from "../rules/gridless/board";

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

// The layouts that come with the module. Boxes are in percent of the board, and keep clear of Away in its corner.

type Box = readonly [x: number, y: number, width: number, height: number];
type Place = readonly [name: string, box: Box, terrain?: Traits];
type Way<Id> = readonly [from: Id, to: Id, traits?: Partial<Link>];

const DOOR = { door: true, barrier: true, blocksSight: true };
const CLIMB = { barrier: true, exposes: true };
const GAP = { impassable: true };

const areasOf = (places: Readonly<Record<string, Place>>): object[] =>
  Object.entries(places).map(([id, [name, [x, y, width, height]]]) => ({ id, name, x, y, width, height }));

const terrainOf = (places: Readonly<Record<string, Place>>, prefix: string = ""): object[] =>
  Object.entries(places).flatMap(([id, [, , traits]]) => (traits ? [{ at: prefix + id, ...traits }] : []));

function zones<Id extends string>(
  name: string,
  places: Record<Id, Place>,
  ways: readonly Way<NoInfer<Id>>[],
): SavedLayout {
  const links = ways.map(([from, to, traits]) => ({ between: [from, to], ...traits }));
  const layout = { method: "zones", isMapless: true, zones: areasOf(places), links, terrain: terrainOf(places) };
  return { name, rules: "gridless", layout: layoutOf(layout) };
}

function landmarks(name: string, places: Record<string, Place>): SavedLayout {
  const layout = layoutOf({ method: "landmarks", landmarks: areasOf(places), terrain: terrainOf(places, "close:") });
  return { name, rules: "gridless", layout };
}

export const readyLayouts = (t: Translate): SavedLayout[] => [
  zones(
    t("library.tavern.name"),
    {
      street: [t("library.tavern.street"), [1, 2, 17, 82]],
      gallery: [t("library.tavern.gallery"), [18, 2, 54, 24], { cover: true, note: t("library.tavern.chandelier") }],
      room: [t("library.tavern.room"), [18, 26, 34, 58]],
      bar: [t("library.tavern.bar"), [52, 26, 20, 58], { cover: true }],
      kitchen: [t("library.tavern.kitchen"), [72, 2, 27, 46], { hazard: t("library.tavern.fire") }],
      cellar: [t("library.tavern.cellar"), [72, 48, 27, 36], { dark: true }],
    },
    [
      ["street", "room", DOOR],
      ["room", "gallery"],
      ["room", "bar", { barrier: true }],
      ["gallery", "bar", { oneWay: true }],
      ["bar", "kitchen"],
      ["kitchen", "cellar", DOOR],
    ],
  ),
  zones(
    t("library.ship.name"),
    {
      rigging: [t("library.ship.rigging"), [34, 2, 40, 23], { difficult: true }],
      cabin: [t("library.ship.cabin"), [1, 28, 17, 36]],
      aft: [t("library.ship.aft"), [18, 28, 22, 36], { cover: true }],
      waist: [t("library.ship.waist"), [40, 25, 32, 42]],
      fore: [t("library.ship.fore"), [72, 30, 27, 32]],
      hold: [t("library.ship.hold"), [22, 67, 36, 31], { dark: true, cover: true }],
      sea: [t("library.ship.sea"), [60, 67, 25, 31], { difficult: true, hazard: t("library.ship.cold") }],
    },
    [
      ["cabin", "aft", DOOR],
      ["aft", "waist"],
      ["waist", "fore"],
      ["waist", "rigging", CLIMB],
      ["waist", "hold"],
      ["waist", "sea", CLIMB],
      ["fore", "sea", { oneWay: true }],
    ],
  ),
  zones(
    t("library.crypt.name"),
    {
      stairs: [t("library.crypt.stairs"), [1, 33, 18, 30]],
      hall: [t("library.crypt.hall"), [19, 30, 32, 36], { cover: true }],
      bones: [t("library.crypt.bones"), [24, 2, 46, 28], { dark: true, difficult: true }],
      flooded: [t("library.crypt.flooded"), [24, 66, 46, 30], { difficult: true }],
      passage: [t("library.crypt.passage"), [51, 30, 22, 36], { hazard: t("library.crypt.darts") }],
      tomb: [t("library.crypt.tomb"), [73, 18, 26, 62], { dark: true, gmNote: t("library.crypt.lid") }],
    },
    [
      ["stairs", "hall"],
      ["hall", "bones", { obstructs: true }],
      ["hall", "flooded"],
      ["hall", "passage"],
      ["bones", "tomb", { barrier: true, blocksSight: true }],
      ["passage", "tomb", DOOR],
    ],
  ),
  zones(
    t("library.gorge.name"),
    {
      pines: [t("library.gorge.pines"), [1, 2, 29, 32], { cover: true }],
      west: [t("library.gorge.west"), [1, 34, 29, 46]],
      bridge: [t("library.gorge.bridge"), [30, 36, 40, 22], { note: t("library.gorge.ropes") }],
      rapids: [t("library.gorge.rapids"), [30, 64, 40, 33], { difficult: true, hazard: t("library.gorge.rocks") }],
      east: [t("library.gorge.east"), [70, 34, 29, 46]],
      tower: [t("library.gorge.tower"), [70, 2, 29, 32], { cover: true }],
    },
    [
      ["pines", "west"],
      ["west", "bridge", { exposes: true }],
      ["bridge", "east", { exposes: true }],
      ["bridge", "rapids", { oneWay: true }],
      ["west", "rapids", { barrier: true }],
      ["rapids", "east", { barrier: true }],
      ["east", "tower", { barrier: true }],
      ["pines", "tower", GAP],
    ],
  ),
  zones(
    t("library.gate.name"),
    {
      road: [t("library.gate.road"), [1, 2, 22, 82]],
      ditch: [t("library.gate.ditch"), [23, 2, 20, 42], { difficult: true }],
      ramp: [t("library.gate.ramp"), [23, 44, 20, 40]],
      wall: [t("library.gate.wall"), [43, 2, 24, 42], { cover: true }],
      arch: [t("library.gate.arch"), [43, 44, 24, 40], { hazard: t("library.gate.oil") }],
      yard: [t("library.gate.yard"), [67, 2, 32, 82]],
    },
    [
      ["road", "ditch"],
      ["road", "ramp"],
      ["ditch", "ramp"],
      ["ditch", "wall", CLIMB],
      ["ramp", "arch", { ...GAP, door: true }],
      ["arch", "yard"],
      ["wall", "yard"],
    ],
  ),
  landmarks(t("library.camp.name"), {
    wagon: [t("library.camp.wagon"), [2, 3, 29, 35], { cover: true }],
    fire: [t("library.camp.fire"), [35, 33, 29, 35], { hazard: t("library.camp.embers") }],
    thicket: [t("library.camp.thicket"), [68, 3, 29, 35], { dark: true, difficult: true }],
    stream: [t("library.camp.stream"), [2, 62, 29, 35], { difficult: true }],
  }),
];
