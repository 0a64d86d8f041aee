import { expect, test } from "vitest";
import { CIRCLES, closeWith, fell, fight, fix, go, hero, hit, orc, placeClose, react, ROAD, zones } from "./fight.mjs";

const FLYER = { flies: true };
const ALOFT = { flies: true, aloft: true };
const setAloft = (unit, aloft = true) => ({ type: "setAloft", unit, aloft });

test("a flyer is Near those below it, even where everyone is Close, and nothing makes it Close", () => {
  const table = fight(CIRCLES, [hero("hawk", "center", ALOFT), orc("x", "center")]);
  expect([table.range("hawk", "x"), table.unit("x").engaged]).toEqual(["near", false]);
  const attempts = [
    hit("hawk", "melee", "x"),
    closeWith("hawk", "x"),
    placeClose("hawk", "x"),
    fix("hawk", "x", "close"),
  ];
  expect(attempts.map((command) => table.answer(command))).toEqual(Array(4).fill("targetBelow"));
});

test("two flyers close and fight as walkers do", () => {
  const table = fight(ROAD, [hero("hawk", "a", ALOFT), orc("bat", "a", ALOFT)]).play(closeWith("hawk", "bat"));
  expect([table.unit("bat").engaged, table.answer(hit("hawk", "melee", "bat"))]).toEqual([true, "ok"]);
});

test("taking off while Engaged is turning tail", () => {
  const table = fight(ROAD, [hero("hawk", "a", FLYER), orc("x", "a")]).play(closeWith("hawk", "x"));
  expect(table.check(setAloft("hawk")).provokes).toEqual(["x"]);
  expect([table.play(setAloft("hawk")).unit("hawk").aloft, table.summary.awaiting]).toEqual([false, ["x"]]);
  expect(table.play(react("x", false)).unit("hawk")).toMatchObject({ aloft: true, engaged: false });
});

test.each(["barrier", "impassable", "oneWay", "exposes"])(
  "a flyer crosses a link with %s as one plain step",
  (trait) => {
    const table = fight(zones(`a b ${trait}`), [hero("hawk", "b", ALOFT), orc("x", "a")]);
    table.play({ type: "setTerrain", at: "a", difficult: true, hazard: "lava" });
    const verdict = table.check(go("hawk", "a"));
    expect(verdict).toMatchObject({ ok: true, steps: 1, barriers: 0, provokes: [] });
    expect(verdict).not.toHaveProperty("hazards");
  },
);

test("a wall stops a flyer too", () => {
  const table = fight(zones("a b impassable blocksSight"), [hero("hawk", "a", ALOFT)]);
  expect(table.answer(go("hawk", "b"))).toBe("noWayThere");
});

test("a flyer that goes down lands, and leaves its huddle", () => {
  const table = fight(ROAD, [hero("hawk", "a", ALOFT), orc("bat", "a", ALOFT)]).play(closeWith("hawk", "bat"));
  expect(table.play(fell("bat")).events).toContainEqual({ type: "landed", units: ["bat"] });
  expect([table.unit("bat").aloft, table.range("hawk", "bat")]).toEqual([false, "near"]);
});
