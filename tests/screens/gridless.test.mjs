import { seatingScreen } from "../../src/screens/waiting";
import { describe, expect, test } from "vitest";
import { layoutScreen } from "../../src/screens/gridless/layout";
import { chaseScreen } from "../../src/screens/gridless/chase";
import { gridlessToolsScreen } from "../../src/screens/gridless/tools";
import { setupScreen } from "../../src/screens/setup";
import { GM, Table } from "./table.mjs";

const box = (name, x) => ({ id: name.toLowerCase(), name, x, y: 0, width: 30, height: 60 });
const SHIP = { method: "zones", zones: [box("Bow", 0), box("Waist", 30), box("Stern", 60)] };
const LINKED = { ...SHIP, links: [{ between: ["bow", "waist"] }, { between: ["waist", "stern"] }] };
const GLADE = { method: "landmarks", landmarks: [box("Oak", 0), { ...box("Well", 40), image: "well.svg" }] };
const CENTRES = { ann: 100, orc: 900, rat: 1500, altar: 1500 };
const UNITS = ["ann", "orc", "rat"].map((id, index) => ({
  id,
  side: index ? "enemies" : "allies",
  initiative: -index,
}));

class GridlessTable extends Table {
  constructor(layout) {
    super({ rules: "gridless", layouts: { gridless: layout } });
  }

  seenBy(viewer) {
    const seen = super.seenBy(viewer);
    const tokenOf = (id) => CENTRES[id] && { id, name: id, hidden: false, centre: { x: CENTRES[id], y: 300 } };
    return { ...seen, scene: { ...seen.scene, tokenOf, targeted: this.targeted } };
  }

  /** Round 1, with each unit where its token stands. */
  fight() {
    this.begin(UNITS).open(seatingScreen()).press("Accept tokens where they stand");
    return this;
  }
}

function editing(layout) {
  const table = new GridlessTable(layout);
  return { table, editor: table.open(layoutScreen()) };
}

describe("the layout editor", () => {
  test("a deleted card comes back, and the GM is told what was undone", () => {
    const { table, editor } = editing(GLADE);
    expect(editor.control("Undo").disabled).toBe(true);
    editor.press("Delete Well");
    editor.press("Undo deleting Well");
    expect([table.layout, editor.news]).toEqual([GLADE, ["Undone: deleting Well."]]);
    editor.press("Redo deleting Well");
    expect(table.layout.landmarks.map(({ name }) => name)).toEqual(["Oak"]);
  });

  test("a deleted zone takes its links with it, and brings them back", () => {
    const { table, editor } = editing(LINKED);
    editor.press("Delete Waist");
    expect(table.layout.links).toEqual([]);
    editor.press("Undo deleting Waist");
    expect(table.layout).toEqual(LINKED);
  });

  test("a zone cannot be given another's name, or none", () => {
    const { table, editor } = editing(SHIP);
    editor.press("Name of Waist", " bow ");
    editor.press("Name of Stern", " ");
    expect(table.layout.zones.map(({ name }) => name)).toEqual(["Bow", "bow (2)", "Stern"]);
  });

  test("zones that touch are offered as links, singly or all at once", () => {
    const { table, editor } = editing(SHIP);
    expect(editor.text).toContain("No zones are linked yet.");
    editor.press("Bow – Waist");
    expect(table.layout.links).toMatchObject([{ between: ["bow", "waist"] }]);
    editor.press("Link them all");
    expect([table.layout.links.length, editor.control("Link them all")]).toEqual([2, undefined]);
  });

  test("a chosen zone shows its own links, and offers those that it lacks", () => {
    const { table, editor } = editing(LINKED);
    editor.press("Links of", "Bow");
    expect([editor.control("Link to Waist"), editor.control("Door: Waist – Stern")]).toEqual([undefined, undefined]);
    editor.press("Link to Stern");
    expect(editor.control(/^Reverse/)).toBeUndefined();
    editor.press("One way: Bow – Stern", true);
    editor.press(/^Reverse Bow to Stern/);
    editor.press(/^Unlink Bow and Waist/);
    expect(table.layout.links).toMatchObject([{ oneWay: false }, { between: ["stern", "bow"], oneWay: true }]);
    expect(editor.text).toContain("Stern → Bow");
  });

  test("unticking Door takes away what made it one", () => {
    const { table, editor } = editing(LINKED);
    for (const on of [true, false]) {
      editor.press("Door: Bow – Waist", on);
      expect(table.layout.links[0]).toMatchObject({ door: on, barrier: on, blocksSight: on });
    }
  });

  test("starting an unreadable layout afresh can be undone", () => {
    const { table, editor } = editing({ zones: "precious" });
    editor.press("Start the layout afresh");
    expect([editor.question, table.layout]).toEqual(["Discard this scene's Gridless layout?", undefined]);
    editor.press("Undo starting the layout afresh");
    expect(table.layout).toEqual({ zones: "precious" });
  });

  test("once round 1 has begun, neither the menu nor Undo changes the method", () => {
    const { table, editor } = editing({ ...GLADE, ...SHIP });
    editor.press("Method", "Landmarks");
    expect(table.begin(UNITS).open(layoutScreen()).control("Method").disabled).toBe(false);
    table.fight();
    expect(editor.control("Method")).toMatchObject({ disabled: true, hint: expect.stringContaining("cannot change") });
    expect(editor.press("Undo changing the method")).toContain("cannot change");
    expect(table.layout.method).toBe("landmarks");
  });

  test("opens from the setup as a method with no zones is chosen, and says what is missing", () => {
    const table = new GridlessTable(GLADE);
    const screen = table.open(setupScreen());
    screen.press("Method", "Circles");
    expect(screen.control("Edit the layout")).toBeUndefined();
    screen.press("Method", "Landmarks");
    expect(screen.opened.screen).toBe("setup");
    screen.press("Method", "Zones");
    expect(screen.opened.screen).toBe("layout");
    for (const { text } of [screen, table.open(setupScreen())]) expect(text).toContain("The layout has no zones.");
  });
});

test("accepting tokens seats each unit where its token stands, and is then no longer offered", () => {
  const table = new GridlessTable(LINKED).fight();
  expect(table.battle.units.map(({ at }) => at)).toEqual(["bow", "waist", "stern"]);
  expect(table.open(seatingScreen()).control("Accept tokens where they stand")).toBeUndefined();
});

test("objects are kept for each fight between fights, and join the running one", () => {
  const table = new GridlessTable(LINKED);
  const setup = table.open(setupScreen());
  expect(setup.press("Make objects")).toContain("Select one or more tokens");
  table.selected = ["altar", "a drawing"];
  setup.press("Make objects");
  expect(setup.text).toContain("Objects in each fight here: altar.");
  setup.press("Make objects");
  table.fight().open(gridlessToolsScreen()).press("Make objects");
  expect([table.setup.objects, table.battle.units.find(({ object }) => object)]).toMatchObject([[], { at: "stern" }]);
});

describe("starting a chase", () => {
  function opened(selected, targeted) {
    const table = Object.assign(new GridlessTable(LINKED).fight(), { selected, targeted });
    const screen = table.open(gridlessToolsScreen());
    screen.press("Start a chase");
    return { table, screen };
  }

  test("is not offered during seating", () => {
    expect(new GridlessTable(LINKED).begin(UNITS).open(gridlessToolsScreen()).control(/chase/)).toBeUndefined();
  });

  test("offers the selected as pursuers and the targeted as quarry, and nobody is both", () => {
    const { table, screen } = opened(["ann", "orc", "rat"], ["rat"]);
    table.selected = [];
    screen.press("Quarry", "orc");
    screen.press("Start a chase");
    expect(table.battle.chase).toMatchObject({ pursuers: ["ann"], quarry: ["orc", "rat"] });
    expect([table.open(chaseScreen(), GM).shown, table.open(gridlessToolsScreen()).control(/chase/)]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("on a host without targets, takes the next selection as the quarry", () => {
    const { table, screen } = opened(["ann"], undefined);
    expect(screen.press("Start a chase")).toBe("A chase needs at least one pursuer and one quarry.");
    table.selected = ["orc", "rat"];
    screen.press("Start a chase");
    expect(table.battle.chase).toMatchObject({ pursuers: ["ann"], quarry: ["orc", "rat"] });
  });
});
