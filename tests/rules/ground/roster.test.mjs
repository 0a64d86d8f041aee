import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createBattle } from "../../../src/public-engine";
import { parseRoster, readRoster } from "../../../src/rules/ground/roster";

const SHEET = readFileSync("tests/fixtures/roster/sign-up.csv", "utf8");
const UNITS = [
  {
    name: "Zoë Varn",
    side: "Alliance",
    type: "heavyInfantry",
    player: "zoe",
    hp: 5,
    consent: true,
    masteries: { combat: 3, medicine: 1 },
  },
  { name: "Dax, the Elder", side: "Alliance", type: "apc", player: "dax", masteries: { piloting: 4 } },
  { name: "Patrol", side: "Dominion", type: "speederBike", masteries: { combat: 1, piloting: 2 } },
  { id: "Patrol 2", name: "Patrol", side: "Dominion", type: "heavyWalker", hp: 6, masteries: { piloting: 0 } },
].map((unit) => ({ id: unit.name, initiative: 0, consent: false, ...unit }));

const delimitedBy = (delimiter) => SHEET.replace(/,(?! the)/g, delimiter);
const setupOf = (units) => ({ rules: "ground", board: { width: 9, height: 9 }, units });

test.each([
  ["as it is", SHEET],
  ["a byte order mark and CRLF", `\ufeff${SHEET.replaceAll("\n", "\r\n")}`],
  ["mixed line ends", SHEET.replace("\n", "\r").replace("\n", "\r\n")],
  ["semicolons under Excel's hint", `sep=;\n${delimitedBy(";")}`],
  ["tabs under a title with commas", `Sign-ups, week 3, final\n\n${delimitedBy("\t")}`],
  ["spaces round the cells", delimitedBy(" , ")],
  ["empty rows and columns", SHEET.replaceAll("\n", ",,\n,,,\n\n")],
  ["row numbers under no heading", SHEET.replace(/^(?=.)/gm, (_match, at) => (at ? `${at},` : ","))],
  [
    "any letter case",
    SHEET.replace(/^.*/, (header) => header.toUpperCase())
      .replace("Armored APC", "armored apc")
      .replace("Dominion,Heavy", "DOMINION,heavy"),
  ],
  ["accents, composed or not", SHEET.replace("piloting", "Pilóting").replace("Walker", "Wälker").normalize("NFD")],
  ["numbers as a spreadsheet writes them", SHEET.replace("5,yes,3", '5.0,TRUE,"3,00"')],
  ["a repeated header", SHEET.replace("Patrol", `${SHEET.split("\n")[0]}\nPatrol`)],
])("reads a roster with %s", (_name, text) => {
  expect(parseRoster(text)).toEqual({ ok: true, units: UNITS });
});

test.each([
  [SHEET.replace("Armored APC", "Hovercraft"), { cause: "rosterType", row: 3, value: "Hovercraft" }],
  [`Title\n\n${SHEET.replace("speederBike", "constructor")}`, { cause: "rosterType", row: 6 }],
  ...["-1", "2.5", "three", "100", "1e1", '"1,000"'].map((rank) => [
    SHEET.replace("yes,3", `yes,${rank}`),
    { cause: "rosterRank", row: 2, column: "combat" },
  ]),
  [SHEET.replace("zoe,5", "zoe,0"), { cause: "rosterHp", row: 2 }],
  [SHEET.replace("yes", "maybe"), { cause: "rosterConsent", row: 2 }],
  [SHEET.replace("Dominion", ""), { cause: "rosterEmptyCell", row: 4, column: "side" }],
  [SHEET.replace("3,,1", "3,,1,7"), { cause: "rosterStrayCell", row: 2 }],
  [SHEET.replace("medicine", "Combat"), { cause: "rosterColumnTwice", row: 1 }],
  [SHEET.replace('Elder"', "Elder"), { cause: "rosterQuotes", row: 3 }],
  [SHEET.replace("zoe", "z".repeat(300)), { cause: "rosterLongCell", row: 2 }],
  ["name,type\n", { cause: "rosterEmpty" }],
  ["Zoë,tank", { cause: "rosterNoHeader" }],
  [`name,type\n${"a,tank\n".repeat(5001)}`, { cause: "rosterTooLong" }],
  [SHEET + "é".repeat(500_000), { cause: "rosterTooLarge" }],
  [null, { cause: "badField" }],
])("refuses bad roster %# with row and cause", (text, error) => {
  expect(parseRoster(text)).toMatchObject({ ok: false, error: { code: "invalid", ...error } });
});

test("5,000 namesakes make a battle", () => {
  const { units } = parseRoster(`name,type\n${"a,tank\n".repeat(5000)}`);
  expect(createBattle(setupOf(units)).battle.units).toHaveLength(5000);
});

test("any column is a mastery, and an event's own types are known by name", () => {
  const { units } = readRoster("name,type,__proto__\nA,war droid,2", [{ id: "t1", name: "War Droid" }]);
  expect(units[0].type).toBe("t1");
  expect(Object.entries(units[0].masteries)).toEqual([["__proto__", 2]]);
});

test("a damaged roster is refused or makes a battle, and never throws", () => {
  const damage = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom('"', ",", "\n", ";", "\t"));
  const property = fc.property(fc.nat(SHEET.length), fc.nat(9), damage, (at, cut, text) => {
    const roster = parseRoster(SHEET.slice(0, at) + text + SHEET.slice(at + cut));
    expect(roster.ok ? createBattle(setupOf(roster.units)).ok : roster.error.code === "invalid").toBe(true);
  });
  fc.assert(property, { seed: 7, numRuns: 1000 });
});
