import { expect, test } from "vitest";
import { FORMAT } from "../../src/authority/migrations";
import { MAX_SYSTEM_FILE_BYTES, readSettings, settingsRecords } from "../../src/presentation/system-settings";
import { defineSystemScreen } from "../../src/screens/game-system";
import { MAX_MEANINGS, MAX_TYPES } from "../../src/systems/description";
import { ITEMS } from "../systems/other-world.mjs";
import { player, Table } from "./table.mjs";

const actors = Object.entries(ITEMS).map(([name, items]) => ({
  id: name,
  name,
  items: { contents: items },
  type: "hero",
  system: { wounds: { value: 0, max: 6 }, level: 3 },
}));

function openForm(world = {}, table = new Table()) {
  const game = { id: "starfall", title: "Starfall", hasAdapter: false, needsHpPath: true, actors, items: [], ...world };
  return table.open(defineSystemScreen(() => ({ ...game, correctionOf: () => undefined }))());
}

const savedIn = ({ table }) => readSettings(table.world).value;
const meaningsIn = ({ parts }) =>
  parts
    .filter(({ key }) => key?.startsWith("meaning"))
    .map(({ label, options, value }) => `${label}: ${options.find((each) => each.value === value).label}`);

function describePowers() {
  const form = openForm();
  form.press("power", true);
  form.press("nearby", "Spell, Near");
  form.press("Far", "Long");
  return form;
}

function exported(form) {
  form.press("Export to a file");
  return form.file.text;
}

const FILE = exported(describePowers());

test("ticking a type suggests its group and range, unticking forgets nothing, and only Save stores it", () => {
  const form = describePowers();
  form.press("power", false);
  form.press("power", true);
  expect([form.table.world, form.text]).toEqual([{}, expect.stringContaining("Not saved yet.")]);
  form.press("Save");
  expect(savedIn(form)).toMatchObject({
    words: { far: "Long" },
    description: {
      items: [{ type: "power", group: "spells", rangePath: "system.reach", meanings: [{ text: "nearby" }] }],
    },
  });
  expect([form.isOpen, form.text.includes("Not saved yet.")]).toEqual([false, false]);
});

test("each value shows its meaning, or the one that it gets from a word or a larger number", () => {
  expect(meaningsIn(describePowers())).toEqual([
    "1d3 nearby enemies: Automatic: Spell, Near",
    "enemy: Not set",
    "nearby: Spell, Near",
    "one: Not set",
    "one far away enemy: Not set",
    "one nearby enemy: Automatic: Spell, Near",
    "you: Not set",
  ]);
  const guns = openForm();
  guns.press("gun", true);
  guns.press("30", "Thrown");
  guns.press("5", "Melee");
  guns.press("5", "Automatic: Thrown");
  expect(meaningsIn(guns)).toEqual(["5: Automatic: Thrown", "30: Thrown", "120: Not set"]);
});

test("of very many values the commonest are listed, and the rest counted", () => {
  const items = Array.from({ length: 100 }, (_, distance) => ({ type: "gun", system: { distance } }));
  const form = openForm({ actors: [], items });
  form.press("gun", true);
  expect([meaningsIn(form).length, form.text]).toEqual([30, expect.stringContaining("70 rarer values")]);
});

test("a typed word gets a row, and dropping the changes brings back what is stored", () => {
  const form = openForm();
  form.press("Actor", "Ysolde");
  form.press("power", true);
  form.press("Add a word or number", "Far Away");
  form.press("far away", "Spell, Far");
  expect(form.text).toContain("Comet far");
  form.press("Drop the changes");
  expect([form.text, form.control("power").value]).toEqual([expect.stringContaining("None of its items gets"), false]);
});

test("an HP path can be typed, and a type of actor can have its own", () => {
  const form = openForm();
  expect(form.control("Where HP is kept").value).toBe("system.attributes.hp");
  form.press("Or type its path", " level ");
  expect(form.text).toContain("HP 3 · Standing");
  form.press("hero", true);
  form.press("Or type its path", "wounds");
  expect(form.text).toContain("HP 3 · Standing");
  form.press("hero", false);
  expect(form.text).toContain("HP 0 / 6 · Down");
});

test("an adapter leaves only the names, and the HP path if it has none", () => {
  const has = (needsHpPath, label) => !!openForm({ hasAdapter: true, needsHpPath }).control(label);
  expect([
    has(false, "Far"),
    has(false, "Where HP is kept"),
    has(true, "Where HP is kept"),
    has(true, "power"),
  ]).toEqual([true, false, true, false]);
});

test("a name that is too long is refused, one that is used twice is warned of, and players have no form", () => {
  const form = openForm();
  expect(form.press("Near", "x".repeat(25))).toBe("A name has at most 24 characters.");
  form.press("Near", "close");
  expect(form.text).toContain('"close" is the name of two things');
  expect(new Table().open(form.opened, player("ann")).shown.error.code).toBe("gmOnly");
});

test("a file fills the form whole, with the HP path spelled out, and one of another system asks first", () => {
  const [source, form] = [describePowers(), openForm({ id: "moonrise" })];
  source.press("Save");
  form.agrees = false;
  form.press("Import a file", FILE);
  expect([form.question, form.control("power").value]).toEqual([expect.stringContaining("starfall"), false]);
  form.agrees = true;
  form.press("Import a file", `\uFEFF${FILE}`);
  form.press("Save");
  const { description, words } = savedIn(source);
  expect(savedIn(form)).toEqual({ words, description: { ...description, hpPath: "system.attributes.hp" } });
});

test("the fullest description makes a file that can be imported, and takes no more", () => {
  const long = (index) => String(index).padEnd(100, "界");
  const meanings = Array.from({ length: MAX_MEANINGS }, (_, index) => ({ text: long(index), reach: "meleeThrown" }));
  const { description } = JSON.parse(FILE);
  const items = Array.from({ length: MAX_TYPES }, (_, index) => ({
    ...description.items[0],
    type: long(index),
    // Only a type with a range lists its meanings, and one such list is enough here.
    rangePath: index === 0 ? "system.reach" : "",
    meanings,
  }));
  const table = Object.assign(new Table(), { world: settingsRecords({ description: { items }, words: {} }) });
  const form = openForm({}, table);
  expect(Buffer.byteLength(exported(form))).toBeLessThan(MAX_SYSTEM_FILE_BYTES);
  form.press("Add a word or number", "more");
  for (const edit of [
    ["gun", true],
    ["more", "Melee"],
  ])
    expect(form.press(...edit)).toContain("A description holds at most");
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
  expect(openForm().press("Import a file", text)).toContain(cause);
});
