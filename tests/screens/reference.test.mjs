import { expect, test } from "vitest";
import { logScreen, rulesScreen, stepsScreen } from "../../src/screens/reference";
import { GM, player, Table } from "./table.mjs";

const UNITS = [
  { id: "ann", name: "Ann", side: "allies", initiative: 20 },
  { id: "orc", name: "Orc", side: "enemies", initiative: 10, hidden: true },
];

function seated() {
  const table = new Table({ rules: "lines" }).begin(UNITS);
  for (const unit of ["orc", "ann"]) table.keeper.send({ type: "seat", unit, at: "front" }, GM);
  return table;
}

test("anybody can read the rules before a fight, with the module's own decisions tagged", () => {
  const { text } = new Table({ rules: "gridless" }).open(rulesScreen(), player("ann"));
  expect(text).toMatch(/^Gridless/);
  expect(text).toMatch(/Near is 1/);
  expect(["Circles:", "Landmarks:", "Zones:"].filter((method) => text.includes(method))).toEqual(["Circles:"]);
  expect(new Table({ enabled: false }).open(rulesScreen()).parts).toHaveLength(1);
});

test("the log and a step's details leave a hidden unit out for players", () => {
  const table = seated();
  const sees = (opened, viewer) => table.open(opened, viewer).text.includes("Orc");
  for (const opened of [logScreen(), stepsScreen({ entry: 0 })])
    expect([sees(opened, GM), sees(opened, player("ann"))]).toEqual([true, false]);
});

test("a long log shows its earlier entries on request", () => {
  const table = seated();
  const log = table.open(logScreen());
  expect(log.control("Show earlier entries")).toBeUndefined();
  for (let step = 0; step < 300; step++)
    table.keeper.send({ type: "setDown", units: ["orc"], down: step % 2 === 0 }, GM);
  expect(log.text).not.toContain("Ann takes position");
  log.press("Show earlier entries");
  expect([log.text, log.control("Show earlier entries")]).toEqual([
    expect.stringContaining("Ann takes position"),
    undefined,
  ]);
});
