import { expect, test } from "vitest";
import { createBattle } from "../../../src/public-engine";
import { CIRCLES, closeWith, end, fight, go, hero, hit, orc, ROAD, setBoard, setupOf, zones } from "./fight.mjs";

const altar = (at) => ({ id: "altar", object: true, at, initiative: null });

test.each(["initiative", "sides", "popcorn"])("an object has no turn under %s", (turnOrder) => {
  const table = fight(ROAD, [hero("h", "a"), altar("b"), orc("x", "c")], { turnOrder });
  const awaited = Array.from({ length: 4 }, () => table.play(end(table.summary.awaiting[0])).summary.awaiting);
  expect(awaited.flat()).toEqual(["x", "h", "x", "h"]);
  expect(table.choices("altar")).toEqual([]);
});

test("anyone may close with it and attack it, and it Engages nobody", () => {
  const table = fight(ROAD, [hero("h", "a"), orc("x", "a"), altar("a")], { actions: 2 });
  table.play(closeWith("h", "altar"), hit("h", "melee", "altar"));
  expect([table.range("h", "altar"), table.unit("h").engaged]).toEqual(["close", false]);
  expect(table.check(go("h", "b")).provokes).toEqual([]);
  expect(table.play(end("h")).answer(hit("x", "ranged", "altar"))).toBe("ok");
});

test("it bars no way through a tight place", () => {
  const across = (...others) =>
    fight(CIRCLES, [hero("h", "ring:1:0"), ...others], { actions: 5 }).check(go("h", "ring:1:3"));
  expect(across(altar("center"))).toEqual(across());
  expect(across(orc("x", "center"))).not.toEqual(across());
});

test("it cannot be given a turn, a side or a part in a chase", () => {
  const table = fight(ROAD, [hero("h", "a"), altar("b")]);
  const commands = [
    { type: "setTurn", unit: "altar" },
    { type: "setSide", unit: "altar", side: "allies" },
    { type: "chase", pursuers: ["h"], quarry: ["altar"] },
    { ...go("altar", "a"), override: true },
  ];
  expect(commands.map((command) => table.answer(command))).toEqual(Array(4).fill("onlyAnObject"));
});

test("it always has a place: it needs one to join, and is moved when its own is deleted during seating", () => {
  expect(createBattle(setupOf(ROAD, [altar(undefined)])).error.code).toBe("invalid");
  const table = fight(ROAD, [hero("h"), altar("c")]).play(setBoard(zones("a b")));
  expect([table.unit("altar").at, table.summary.awaiting]).toEqual(["b", ["h"]]);
});
