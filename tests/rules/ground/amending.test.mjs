import { expect, test } from "vitest";
import { check, createBattle, execute, summarize } from "../../../src/public-engine";
import { stampsOf } from "../../../src/rules/ground/commands/declarations";
import { blue, field, red } from "./script.mjs";

const after = (battle, command) => execute(battle, command).battle;
const waiting = () =>
  createBattle(
    field([
      blue("a", "tank", null, { player: "Ann", approved: false, hp: 6, masteries: { piloting: 2, medicine: 1 } }),
      red("x", "tank", null),
    ]),
  ).battle;

test.each([
  [
    { ranks: { Combat: 3, medicine: 0 } },
    {
      masteries: [
        ["piloting", 2],
        ["combat", 3],
      ],
    },
  ],
  [{ masteries: { combat: 3 } }, { masteries: [["combat", 3]] }],
  [
    { unitType: "walker", keepHp: true },
    { type: "walker", hp: 6 },
  ],
  [{ unitType: "walker" }, { type: "walker", hp: 2 }],
])("assigning %j gives %j, and approves", (fields, expected) => {
  expect(after(waiting(), { type: "assign", units: ["a"], ...fields }).units[0]).toMatchObject({
    ...expected,
    approved: true,
  });
});

test("ranks cannot add up to more masteries than a battle can hold", () => {
  const ranks = Object.fromEntries(Array.from({ length: 39 }, (_, index) => [`m${index}`, 1]));
  expect(check(waiting(), { type: "declare", unit: "a", ranks }).error.code).toBe("invalid");
  expect(check(waiting(), { type: "assign", units: ["a"], ranks }).error.code).toBe("invalid");
});

test("the GM approves only the declaration that they were shown", () => {
  const shown = waiting();
  const seen = stampsOf(shown.units);
  const [assign, approve] = [
    { type: "assign", units: ["a"], hp: 9, seen },
    { type: "approve", seen },
  ];
  expect([assign, approve].map((command) => after(shown, command).units[0].approved)).toEqual([true, true]);

  const changed = after(shown, { type: "declare", unit: "a", unitType: "heavyWalker" });
  expect(after(changed, assign).units[0]).toMatchObject({ type: "heavyWalker", hp: 9, approved: false });
  expect(check(changed, { ...approve, override: true }).error).toEqual({ code: "declarationChanged", unit: "a" });
});

test("consent withdrawn while a counterattack is awaited cancels it, and the walker goes on", () => {
  const players = [
    blue("w", "heavyWalker", [0, 0], { player: "Ann", consent: true, masteries: { piloting: 1 } }),
    red("x", "infantry", [1, 0], { player: "Bob", consent: true }),
  ];
  const asked = after(createBattle(field(players)).battle, {
    type: "move",
    unit: "w",
    path: [
      [1, 0],
      [2, 0],
    ],
  });
  expect(summarize(asked).awaiting).toEqual(["x"]);
  const withdrawn = after(asked, { type: "setConsent", unit: "w", consent: false });
  expect(summarize(withdrawn)).toMatchObject({ awaiting: ["w"], units: { w: { at: [2, 0], hp: 4 } } });
});

test("consent can be withdrawn while only an approval is awaited", () => {
  const { battle } = createBattle(
    field([blue("a", "tank", [0, 0], { player: "Ann", consent: true, approved: false })]),
  );
  expect(after(battle, { type: "setConsent", unit: "a", consent: false }).units[0].consent).toBe(false);
});
