import { describe, expect, test } from "vitest";
import { libraryScreen } from "../../src/screens/library";
import { terrainScreen } from "../../src/screens/terrain";
import { player, Table } from "./table.mjs";

const UNITS = [
  { id: "pip", name: "Pip", side: "allies", initiative: 2, at: "front" },
  { id: "orc", name: "Orc", side: "enemies", initiative: 1, at: "front" },
];

describe("terrain", () => {
  test("between fights a change is an edit of the layout, which Undo names and takes back", () => {
    const table = new Table();
    const screen = table.open(terrainScreen());
    expect(screen.control("Undo").disabled).toBe(true);
    screen.press("Cover: Allies, Rear line", true);
    screen.press("Hazard: Allies, Rear line", true);
    expect(table.layout.terrain).toEqual([{ side: "allies", at: "rear", cover: true, hazard: "1d6 fire" }]);
    screen.press("Undo changing the terrain of Allies, Rear line");
    expect(table.layout.terrain).toEqual([{ side: "allies", at: "rear", cover: true }]);
    expect(screen.news).toEqual(["Undone: changing the terrain of Allies, Rear line."]);
  });

  test("in a fight a change is a command, and the layout has no Undo of its own", () => {
    const table = new Table().begin(UNITS);
    const screen = table.open(terrainScreen());
    screen.press("Note for the GM alone: Enemies, Far line", "A trap");
    expect([table.battle.terrain, table.layout]).toEqual([
      [{ side: "enemies", at: "far", gmNote: "A trap" }],
      undefined,
    ]);
    expect(screen.control(/^Undo/)).toBeUndefined();
  });

  test("is shown to no player, and under no rules that lack it", () => {
    expect(new Table().open(terrainScreen(), player("bob")).shown.error).toEqual({ code: "gmOnly" });
    expect(new Table({ rules: "ground" }).open(terrainScreen()).shown).toBeUndefined();
  });
});

describe("the library", () => {
  test("keeps a layout under a name, and deletes it only when the GM agrees", () => {
    const table = new Table();
    const screen = table.open(libraryScreen());
    screen.press("Use Tavern");
    expect(screen.press("Save")).toMatch(/name/);
    screen.press("A name for this scene's layout", "The Boar");
    screen.press("Save");
    expect(screen.control("A name for this scene's layout").value).toBe("");
    screen.agrees = false;
    expect([screen.press("Delete The Boar"), screen.control("Use The Boar")?.hint]).toEqual([undefined, "Gridless"]);
    screen.agrees = true;
    screen.press("Delete The Boar");
    expect(screen.control("Use The Boar")).toBeUndefined();
  });

  test("that cannot be read is not written over, and still offers the ready layouts", () => {
    const table = Object.assign(new Table(), { world: { library: "{" } });
    const screen = table.open(libraryScreen({ name: "Road" }));
    expect(screen.press("Save")).toMatch(/damaged/);
    expect([table.world, screen.press("Use Crypt"), table.setup.rules]).toEqual([
      { library: "{" },
      undefined,
      "gridless",
    ]);
  });

  test("refuses a layout that the running fight cannot take, without asking", () => {
    const screen = new Table().begin(UNITS).open(libraryScreen());
    expect([screen.press("Use Tavern"), screen.question]).toEqual([expect.stringMatching(/fight/), undefined]);
  });
});
