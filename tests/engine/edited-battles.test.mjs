import { describe, expect, test } from "vitest";
import { check, choices, createBattle, execute, rangeBetween, summarize } from "../../src/public-engine";
import { BATTLES } from "../authority/battles.mjs";

// A macro may edit a battle in place, or keep it and ask again. No earlier answer may outlive the edit.

const unit = (id, side, at, more) => ({ id, side, at, initiative: side === "allies" ? 9 : 1, ...more });
const troops = (id, side, at, type = "infantry") => unit(id, side, at, { type });

const LINES = { rules: "lines", units: [unit("a", "allies", "front"), unit("x", "enemies", "front")] };
const ZONES = {
  rules: "gridless",
  board: { method: "zones", zones: [{ id: "hall" }, { id: "yard" }], links: [{ between: ["hall", "yard"] }] },
  units: [unit("a", "allies", "hall"), unit("x", "enemies", "yard")],
};
const CIRCLES = {
  rules: "gridless",
  board: { method: "circles" },
  units: [unit("a", "allies", "center"), unit("x", "enemies", "center")],
};
const LANE = {
  rules: "ground",
  board: { width: 12, height: 1 },
  units: [troops("a", "allies", [0, 0], "artillery"), troops("x", "enemies", [4, 0])],
};

const codeOf = (command) => (battle) => check(battle, { unit: "a", ...command }).error?.code ?? "ok";
const melee = codeOf({ type: "attack", kind: "melee", targets: ["x"] });
const walk = codeOf({ type: "move", to: [2, 0] });
const shell = codeOf({ type: "attack", square: [4, 0] });
const range = (battle) => rangeBetween(battle, "a", "x");
const engaged = (battle) => summarize(battle).units.a.engaged;
const moves = (battle) => choices(battle, "a").filter(({ command }) => command.type === "move").length;

// prettier-ignore
const EDITS = [
  ["a unit's line",    LINES,   (battle) => (battle.units[1].at = "rear"),             melee,   "ok",   "behindTheFront"],
  ["a unit's id",      LINES,   (battle) => (battle.units[1].id = "y"),                melee,   "ok",   "invalid"],
  ["the order",        LINES,   (battle) => battle.units.reverse(),                    melee,   "ok",   "ok"],
  ["a link",           ZONES,   (battle) => (battle.board.links[0].blocksSight = true), range,  "near", "away"],
  ["a fixed range",    ZONES,   (battle) => battle.fixedRanges.push(["a", "x", "far"]), range,  "near", "far"],
  ["a foe's status",   CIRCLES, (battle) => (battle.units[1].status = "down"),         engaged, true,   false],
  ["a foe's square",   LANE,    (battle) => (battle.units[1].at = [1, 0]),             walk,    "ok",   "noWayThrough"],
  ["a wall",           LANE,    (battle) => battle.board.blocked.push([2, 0]),         moves,   2,      1],
  ["the gun's square", LANE,    (battle) => (battle.units[0].at = [11, 0]),            shell,   "ok",   "noSpotter"],
];

describe.each([
  ["that the engine made", (battle) => battle],
  ["from storage", (battle) => JSON.parse(JSON.stringify(battle))],
])("in a battle %s", (_, obtain) => {
  test.each(EDITS)("an edit to %s counts at once", (_name, setup, edit, ask, before, after) => {
    const battle = obtain(createBattle(setup).battle);
    expect(ask(battle)).toBe(before);
    edit(battle);
    expect(ask(battle)).toBe(after);
  });
});

test("a battle from storage that is spoiled after its first use is refused", () => {
  const battle = structuredClone(createBattle(LINES).battle);
  expect(melee(battle)).toBe("ok");
  battle.units[0].at = "sky";
  expect(summarize(battle).error).toEqual({ code: "invalid", cause: "badField", field: "battle.units.0.at" });
});

test.each(BATTLES)("under %s, a kept battle gives the same answers after the fight has gone on", (_, kept) => {
  const answers = (battle) => structuredClone([summarize(battle), battle.units.map(({ id }) => choices(battle, id))]);
  const expected = answers(structuredClone(kept));
  let battle = kept;
  for (let count = 0; count < 12; count++) {
    const { command } = choices(battle, summarize(battle).awaiting[0]).find(({ verdict }) => verdict.ok);
    ({ battle } = execute(battle, command, [20, 20]));
  }
  expect(battle).not.toEqual(kept);
  expect(answers(kept)).toEqual(expected);
});

test.each([
  ["route", LANE, { type: "move", to: [2, 0] }, "path"],
  ["list of attackers", CIRCLES, { type: "move", to: "ring:1:0" }, "provokes"],
])("emptying a verdict's %s changes no later verdict", (_, setup, command, field) => {
  const { battle } = createBattle(setup);
  const ask = () => check(battle, { unit: "a", ...command })[field];
  ask().length = 0;
  expect(ask()).not.toEqual([]);
});
