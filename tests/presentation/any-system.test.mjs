import { expect, test } from "vitest";
import { FORMAT } from "../../src/authority/format";
import { withEdit } from "../../src/presentation/any-system/edits";
import { descriptionForm } from "../../src/presentation/any-system/form";
import {
  exportSettings,
  importSettings,
  MAX_SYSTEM_FILE_BYTES,
  readSettings,
  settingsRecords,
} from "../../src/presentation/any-system/settings";
import { wordBareProblem } from "../../src/presentation/wording";
import { MAX_MEANINGS, MAX_TYPES } from "../../src/systems/description";
import { t } from "../support/words.mjs";
import { ITEMS } from "../systems/other-world.mjs";

const WORLD = { actors: [], items: Object.values(ITEMS).flat(), hpPathSetting: "system.vigor" };
const EMPTY = readSettings({}).value;

const edited = (start, ...edits) => edits.reduce((now, [at, value]) => withEdit(now, at, value, WORLD).value, start);
const tick = (itemType, on = true) => [{ field: "attacks", itemType }, on];
const mean = (itemType, text, reach) => [{ field: "meaning", itemType, text }, reach];
const SETTINGS = edited(EMPTY, tick("power"), mean("power", "nearby", "near"), [
  { field: "word", term: "far" },
  "Long",
]);
const FILE = exportSettings(SETTINGS, "starfall", "system.vigor");

function rowsOf({ description }, type, world = WORLD) {
  const form = descriptionForm(t, description, world, new Map()).itemTypes.find((each) => each.type === type);
  const rows = form.meanings.map(({ label, entries }) => `${label}: ${entries.find(({ selected }) => selected).label}`);
  return { rows, unlisted: form.unlisted };
}

test("ticking a type suggests its group and range, and unticking it forgets nothing", () => {
  expect(SETTINGS.description.items).toMatchObject([{ type: "power", group: "spells", rangePath: "system.reach" }]);
  expect(edited(SETTINGS, tick("power", false), tick("power"))).toEqual(SETTINGS);
});

test("each value shows its meaning, or the one that it gets from a word or a larger number", () => {
  expect(rowsOf(SETTINGS, "power").rows).toEqual([
    "1d3 nearby enemies: Automatic: Spell, Near",
    "enemy: Not set",
    "nearby: Spell, Near",
    "one: Not set",
    "one far away enemy: Not set",
    "one nearby enemy: Automatic: Spell, Near",
    "you: Not set",
  ]);
  const guns = edited(
    EMPTY,
    tick("gun"),
    mean("gun", "30", "thrown"),
    mean("gun", "5", "melee"),
    mean("gun", "5", null),
  );
  expect(rowsOf(guns, "gun").rows).toEqual(["5: Automatic: Thrown", "30: Thrown", "120: Not set"]);
});

test("of very many values the commonest are listed, and the rest counted", () => {
  const items = Array.from({ length: 100 }, (_, distance) => ({ type: "gun", system: { distance } }));
  const { rows, unlisted } = rowsOf(edited(EMPTY, tick("gun")), "gun", { ...WORLD, items });
  expect([rows.length, unlisted]).toEqual([30, 70]);
});

test("the settings come back whole from storage, and from a file with the HP path spelled out", () => {
  expect(readSettings(settingsRecords(SETTINGS)).value).toEqual(SETTINGS);
  expect(importSettings(`\uFEFF${FILE}`)).toEqual({
    ok: true,
    system: "starfall",
    settings: { words: { far: "Long" }, description: { ...SETTINGS.description, hpPath: "system.vigor" } },
  });
});

test("the fullest description makes a file that can be imported, and takes no more", () => {
  const long = (index) => String(index).padEnd(100, "界");
  const meanings = Array.from({ length: MAX_MEANINGS }, (_, index) => ({ text: long(index), reach: "meleeThrown" }));
  const [type] = SETTINGS.description.items;
  const items = Array.from({ length: MAX_TYPES }, (_, index) => ({ ...type, type: long(index), meanings }));
  const full = { ...EMPTY, description: { ...EMPTY.description, items } };
  expect(Buffer.byteLength(exportSettings(full, "a", ""))).toBeLessThan(MAX_SYSTEM_FILE_BYTES);
  for (const edit of [tick("gun"), mean(long(0), "more", "melee")])
    expect(withEdit(full, ...edit, WORLD).error.code).toBe("descriptionFull");
});

test.each([
  ["cut short", FILE.slice(0, -9), "not whole JSON"],
  ["of a battle", '{"kind":"battle-zones/battle","records":{}}', "not a game system's description"],
  ["of nothing", "null", "not a game system's description"],
  ["newer", JSON.stringify({ kind: "battle-zones/system", format: FORMAT + 1 }), "newer Battle Zones"],
  ["oversized", FILE.padEnd(MAX_SYSTEM_FILE_BYTES + 1), "larger than 1 MB"],
  ["with an unknown reach", FILE.replace('"near"', '"toString"'), "file.description.items.0.meanings.0.reach"],
  ["with an overlong word", FILE.replace("Long", "L".repeat(25)), "file.words.far"],
])("a file that is %s is refused with the cause", (_, text, cause) => {
  expect(wordBareProblem(t, importSettings(text).error)).toContain(cause);
});
