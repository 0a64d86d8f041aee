import { expect, test } from "vitest";
import { setupScreen } from "../../src/screens/setup";
import { player, Table } from "./table.mjs";

const UNITS = [
  { id: "ann", side: "allies", initiative: 2 },
  { id: "orc", side: "enemies", initiative: 1 },
];

test("only the GM sets a scene up", () => {
  expect(new Table().open(setupScreen(), player("ann")).shown.error).toEqual({ code: "gmOnly" });
});

test("each setting is saved at once, and leaves the others alone", () => {
  const table = new Table({ enabled: false });
  const setup = table.open(setupScreen());
  setup.press("Use Battle Zones on Forest Road", true);
  setup.press("Where the sides stand", "Allies at the bottom");
  setup.press("Illegal actions", "Allow, with a warning");
  setup.press("Width", 50);
  setup.press("Left edge", 40);
  setup.press("NPCs that are down lose their turn", false);
  setup.press("Chat shows results only", true);
  setup.press("Raised tokens are aloft", false);
  setup.press("Violet");
  expect(setup.press("Height", 4)).toContain("from 5 to 100");
  expect(table.setup).toMatchObject({
    enabled: true,
    direction: "down",
    enforcement: "warn",
    frame: { x: 40, y: 0, width: 50, height: 100 },
    skipDownNpcs: false,
    resultsOnly: true,
    followsElevation: false,
    sideColors: [{ side: "allies", color: "#7a63e8" }],
  });
  expect(setup.control("Violet").pressed).toBe(true);
});

test("options are checked, kept for each rule set, and copied into the battle", () => {
  const table = new Table();
  const setup = table.open(setupScreen());
  setup.press("Actions a turn", 2);
  setup.press("Rule set", "Gridless");
  expect([setup.control("Actions a turn").value, setup.control("Where the sides stand")]).toEqual([1, undefined]);
  expect(setup.press("Actions a turn", 0)).toContain("from 1 to 99");
  setup.press("Actions a turn", 3);
  setup.press("Further attacks are free", true);
  setup.press(/^Penalty/, "-2");
  setup.press(/^Longest shot/, 2);
  setup.press(/^Longest shot/, undefined);
  table.begin(UNITS);
  setup.press("Actions a turn", 5);
  expect(table.battle.options).toMatchObject({ actions: 3, repeatAttacks: true, extremePenalty: "-2", maxZones: null });
  expect(table.setup.options).toMatchObject({ lines: { actions: 2 }, gridless: { actions: 5 } });
  expect(setup.text).toContain("A battle keeps the rule set and options that it began with.");
});

test("a host that cannot hold a fight refuses to disable its scene", () => {
  const table = new Table().begin(UNITS);
  expect(table.open(setupScreen()).press(/^Use Battle Zones/, false)).toContain("A fight is running");
  expect(table.setup.enabled).toBe(true);
});

test("a setup that cannot be read can be exported, and is discarded only once the GM agrees", () => {
  const table = new Table();
  const seen = table.seenBy.bind(new Table());
  table.records = { setup: "{oops" };
  table.seenBy = (viewer) => ({ ...seen(viewer), scene: { ...seen(viewer).scene, records: table.records } });
  const setup = table.open(setupScreen());
  setup.press("Export the stored setup");
  expect(JSON.parse(setup.file.text).records).toEqual({ setup: "{oops" });
  setup.agrees = false;
  setup.press("Start afresh");
  expect([table.records.setup, setup.control("Rule set")]).toEqual(["{oops", undefined]);
  setup.agrees = true;
  setup.press("Start afresh");
  expect(setup.control("Rule set").value).toBe("lines");
});
