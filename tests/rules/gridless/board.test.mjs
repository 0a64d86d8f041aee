import { describe, expect, test } from "vitest";
import { createBattle } from "../../../src/public-engine";
import { openBattle } from "../../../src/rules";
import {
  CIRCLES,
  closeWith,
  fight,
  fix,
  go,
  hero,
  orc,
  placeClose,
  ROAD,
  RUINS,
  setBoard,
  setupOf,
  throughJson,
  zones,
} from "./fight.mjs";

const withZones = (...ids) => ({ method: "zones", zones: ids.map((id) => ({ id })) });

describe("layouts", () => {
  test.each([
    [
      { ...withZones("a"), links: [{ between: ["a", "b"] }] },
      { cause: "linkToNowhere", id: "b" },
    ],
    [zones("a a"), { cause: "linkToItself", id: "a" }],
    [withZones("a", "a"), { cause: "duplicatePlace", id: "a" }],
    [
      { ...RUINS, landmarks: [{ id: "x" }, { id: "x" }] },
      { cause: "duplicatePlace", id: "x" },
    ],
    [withZones("a", "away"), { cause: "reservedPlace" }],
    [withZones(), { cause: "noZones" }],
    [{ ...withZones("a"), links: [{ between: ["a"] }] }, { cause: "badField" }],
    [{ method: "hexes" }, { cause: "badField" }],
    [undefined, { cause: "badField" }],
  ])("%j is refused with its cause, at setup and in mid-fight", (board, cause) => {
    expect(createBattle(setupOf(board, [])).error).toMatchObject({ code: "invalid", ...cause });
    expect(fight(CIRCLES, [hero("h")]).check(setBoard(board)).error).toMatchObject(cause);
  });

  test.each([
    [{ freeMoves: 0 }, "budgetTooSmall"],
    [{ freeMoves: 0, actions: 2 }, undefined],
  ])("a budget of %j: %s", (options, code) => expect(createBattle(setupOf(ROAD, [], options)).error?.code).toBe(code));

  test("a unit needs a real place, and in a running fight needs one at all", () => {
    expect(createBattle(setupOf(ROAD, [hero("h", "moon")])).error.cause).toBe("unknownPlace");
    const join = { type: "join", units: [orc("o", undefined, { initiative: 1 })] };
    expect(fight(ROAD, [hero("h", "a")]).answer(join)).toBe("joinerNeedsPlace");
  });

  test.each(["__proto__", "constructor", "a:b", "close:x", "x".repeat(200)])(
    "awkward id %# works for a unit, a side and a place",
    (id) => {
      const boards = [
        [zones(`${id} b`), id, "b"],
        [{ method: "landmarks", landmarks: [{ id }] }, `close:${id}`, `near:${id}`],
      ];
      for (const [board, at, next] of boards) {
        const table = fight(board, [hero("h", next), { id, side: id, at }]);
        table.play(fix("h", id, "far"), closeWith("h", id));
        expect(table.unit(id)).toMatchObject({ at, engaged: true });
      }
    },
  );
});

describe("changing the board in mid-fight", () => {
  test("a wall comes down", () => {
    const table = fight(zones("a b impassable blocksSight"), [hero("h", "a"), orc("o", "b")]);
    expect([table.range("h", "o"), table.answer(go("h", "b"))]).toEqual(["away", "noWayThere"]);
    table.play(setBoard(zones("a b")));
    expect([table.range("h", "o"), table.answer(go("h", "b"))]).toEqual(["near", "ok"]);
  });

  test("a link marked as a door opens and shuts, and keeps its other traits", () => {
    const table = fight(zones("a b door impassable blocksSight exposes", "b c"), [hero("h", "a"), orc("o", "b")]);
    const door = (between, open) => ({ type: "setDoor", between, open });
    expect(table.answer(door(["b", "c"], true))).toBe("noSuchDoor");
    table.play(door(["b", "a"], true));
    expect([table.range("h", "o"), table.check(go("h", "b")).provokes]).toEqual(["near", ["o"]]);
    table.play(door(["a", "b"], false));
    expect([table.range("h", "o"), table.answer(go("h", "b"))]).toEqual(["away", "noWayThere"]);
  });

  test("during seating, those who lose their place choose again", () => {
    const table = fight(CIRCLES, [orc("o"), hero("h")]).play(setBoard(ROAD));
    expect(table.summary).toMatchObject({ awaiting: ["h"], units: { h: { at: null } } });
  });

  test.each([
    ["to the nearest zone left", ROAD, "d", zones("a b"), "b"],
    ["to one in sight, if none can be walked to", zones("a b", "b c impassable"), "c", zones("a b"), "b"],
    ["to the first, if it stood alone", withZones("a", "b", "c"), "c", withZones("b", "a"), "b"],
    ["from a landmark to the open", RUINS, "close:arch", { ...RUINS, landmarks: [{ id: "well" }] }, "open"],
    ["to the center of new circles", ROAD, "a", CIRCLES, "center"],
  ])("units in a deleted place go together %s", (_, before, at, after, to) => {
    const table = fight(before, [hero("h", at), orc("o", at), orc("lost", "away")]);
    table.play(placeClose("h", "o"), setBoard(after));
    expect(table.events).toContainEqual({ type: "displaced", units: ["h", "o"], to });
    expect(table.summary.units).toMatchObject({ h: { at: to, engaged: true }, o: { at: to }, lost: { at: "away" } });
  });

  test("the GM sets who is Fast", () => {
    const table = fight(ROAD, [hero("h", "a")]).play({ type: "setSpeed", units: ["h"], speed: 2 });
    expect(table.answer(go("h", "e"))).toBe("ok");
  });
});

describe("stored battles", () => {
  const waiting = { unit: "h", to: "b", closeTo: null, exposedIn: [], answered: [], attacked: true };

  test.each([
    ["a unit in no place", { board: withZones("z") }],
    ["a broken layout", { board: { ...ROAD, links: [{ between: ["a", "z"] }] } }],
    ["a move by nobody", { waiting: { ...waiting, unit: "ghost" } }],
    ["a move to nowhere", { waiting: { ...waiting, to: "z" } }],
    ["a chase after nobody", { chase: { pursuers: ["h"], quarry: ["ghost"], lead: 0 } }],
    ["a chase with an empty party", { chase: { pursuers: ["h"], quarry: [], lead: 0 } }],
    ["a chase already won", { chase: { pursuers: ["h"], quarry: ["o"], lead: 3 } }],
  ])("one with %s is refused", (_, damage) => {
    const sound = throughJson({ ...fight(ROAD, [hero("h", "a"), orc("o", "a")]).battle, waiting });
    expect(openBattle(sound).ok).toBe(true);
    expect(openBattle({ ...sound, ...damage }).error.code).toBe("invalid");
  });
});
