import { describe, expect, test } from "vitest";
import { CIRCLES, closeWith, end, fell, fight, fix, go, hero, hit, orc, place, ROAD, RUINS, zones } from "./fight.mjs";

const rangeOn = (board, a, b) => fight(board, [hero("h", a), orc("o", b)]).range("h", "o");

describe("range", () => {
  test.each([
    ["center", "close"],
    ["ring:1:4", "near"],
    ["ring:2:4", "far"],
    ["ring:11:4", "far"],
    ["ring:12:4", "veryFar"],
    ["away", "away"],
  ])("from the center, %s is %s", (at, range) => expect(rangeOn(CIRCLES, "center", at)).toBe(range));
});

describe("places", () => {
  const crowd = () => fight(ROAD, [hero("h", "a"), hero("i", "a"), hero("j", "a"), hero("k", "a")], { actions: 5 });

  test.each([
    ["strangers in a place are Near", [], "h", "i", "near"],
    ["closing makes two Close", [closeWith("h", "i")], "h", "i", "close"],
    ["the rest of the place stays Near", [closeWith("h", "i")], "h", "j", "near"],
    ["joining one joins all", [closeWith("h", "i"), end("h"), end("i"), closeWith("j", "h")], "j", "i", "close"],
    ["two huddles are Near", [closeWith("h", "i"), end("h"), end("i"), closeWith("j", "k")], "j", "h", "near"],
    ["changing huddle leaves the first", [closeWith("h", "i"), closeWith("h", "j")], "i", "j", "near"],
    ["being placed leaves the huddle", [closeWith("h", "i"), place("h", "a")], "h", "i", "near"],
    ["the down stay Close", [closeWith("h", "i"), fell("i")], "h", "i", "close"],
    [
      "those left behind stay together",
      [closeWith("h", "i"), end("h"), end("i"), closeWith("j", "i"), place("i", "b")],
      "h",
      "j",
      "close",
    ],
  ])("%s", (_, commands, a, b, range) => {
    const table = crowd().play(...commands);
    expect(table.range(a, b)).toBe(range);
  });

  test.each([CIRCLES, RUINS, ROAD])("Away is cut off, even from itself, on $method", (board) => {
    const table = fight(board, [hero("h", "away"), orc("o", "away")]);
    expect(table.range("h", "o")).toBe("away");
    expect(table.answer(closeWith("h", "o"))).toBe("unitAway");
    expect(table.answer(hit("h", "touch", "h"))).toBe("ok");
  });
});

describe("circles", () => {
  test.each([
    ["ring:1:0", "ring:1:0", "near"],
    ["ring:1:0", "ring:1:5", "near"],
    ["ring:1:0", "ring:1:2", "far"],
    ["ring:11:0", "ring:12:0", "near"],
    ["ring:11:0", "ring:11:1", "far"],
    ["ring:12:0", "ring:12:1", "veryFar"],
    ["ring:5:0", "ring:6:3", "far"],
    ["ring:6:0", "ring:6:3", "veryFar"],
  ])("%s to %s is %s", (a, b, range) => expect(rangeOn(CIRCLES, a, b)).toBe(range));

  test("only allies with no position start in the center", () => {
    const table = fight(CIRCLES, [orc("o"), hero("h"), hero("scout", "ring:3:0"), { id: "n", side: "wolves" }]);
    expect(["o", "h", "scout", "n"].map((id) => table.unit(id).at)).toEqual([null, "center", "ring:3:0", null]);
    expect(table.summary.awaiting).toEqual(["n"]);
    expect(table.choices("n").filter(({ verdict }) => verdict.ok)).toHaveLength(1 + 6 * 12 + 1);
  });

  test("changing sides during seating joins or leaves the party", () => {
    const table = fight(CIRCLES, [orc("o"), hero("h"), orc("p")]);
    table.play({ type: "setSide", unit: "o", side: "allies" }, { type: "setSide", unit: "h", side: "enemies" });
    expect([table.unit("o").at, table.unit("h").at]).toEqual(["center", null]);
  });

  test("the party chooses like anyone else on other boards", () => {
    expect(fight(RUINS, [orc("o"), hero("h")]).summary.awaiting).toEqual(["h"]);
  });
});

describe("landmarks", () => {
  test.each([
    ["close:well", "close:well", "close"],
    ["close:well", "near:well", "near"],
    ["near:well", "near:well", "near"],
    ["near:well", "open", "near"],
    ["open", "open", "near"],
    ["close:well", "open", "far"],
    ["near:well", "near:arch", "far"],
  ])("%s to %s is %s", (a, b, range) => expect(rangeOn(RUINS, a, b)).toBe(range));
});

describe("zones", () => {
  test.each([
    [["a b"], "near", "ok", "ok"],
    [["a b barrier"], "near", "ok", "ok"],
    [["a b impassable"], "near", "noWayThere", "noWayThere"],
    [["a b oneWay"], "near", "ok", "noWayThere"],
    [["a b blocksSight"], "away", "ok", "ok"],
    [["a b blocksSight", "a c impassable", "b c oneWay"], "far", "ok", "ok"],
    [["a b impassable", "b a oneWay blocksSight"], "near", "noWayThere", "ok"],
  ])("%j: %s, there %s, back %s", (links, range, there, back) => {
    const board = zones(...links);
    expect([rangeOn(board, "a", "b"), rangeOn(board, "b", "a")]).toEqual([range, range]);
    expect(fight(board, [hero("h", "a")]).answer(go("h", "b"))).toBe(there);
    expect(fight(board, [hero("h", "b")]).answer(go("h", "a"))).toBe(back);
  });

  test.each([
    [0, "a", "ok"],
    [0, "b", "beyondMaxZones"],
    [2, "c", "ok"],
    [2, "d", "beyondMaxZones"],
  ])("maxZones %i, target in %s: %s", (maxZones, at, answer) => {
    const table = fight(ROAD, [hero("h", "a"), orc("o", at)], { maxZones });
    for (const kind of ["thrown", "ranged", "spell"]) expect(table.answer(hit("h", kind, "o"))).toBe(answer);
  });

  test.each([
    ["holds both ways", [], "veryFar"],
    ["is replaced by a later one", [fix("o", "h", "close")], "close"],
    ["can be cleared", [fix("o", "h", null)], "near"],
    ["outlasts another unit's move", [place("p", "e")], "veryFar"],
    ["ends when either moves", [go("h", "c")], "near"],
    ["ends when either is placed", [place("o", "c")], "far"],
  ])("a fixed range %s", (_, commands, range) => {
    const table = fight(ROAD, [hero("h", "a"), orc("o", "b"), orc("p", "b")]);
    table.play(fix("h", "o", "veryFar"), ...commands);
    expect([table.range("h", "o"), table.range("o", "h")]).toEqual([range, range]);
  });
});

describe("reach", () => {
  const SPOTS = ["center", "ring:1:0", "ring:2:0", "ring:12:0", "away"];

  test.each([
    ["melee", undefined, "ok needsClose needsClose needsClose outOfSight"],
    ["touch", "far", "ok needsClose needsClose needsClose outOfSight"],
    ["thrown", undefined, "ok ok extreme beyondThrowing outOfSight"],
    ["ranged", "close", "ok pointBlank ok extreme outOfSight"],
    ["spell", undefined, "ok ok ok beyondSpell outOfSight"],
    ["spell", "close", "ok beyondSpell beyondSpell beyondSpell outOfSight"],
    ["spell", "near", "ok ok beyondSpell beyondSpell outOfSight"],
    ["spell", "veryFar", "ok ok ok ok outOfSight"],
  ])("%s with range %s: %s", (kind, range, expected) => {
    const table = fight(CIRCLES, [hero("h"), ...SPOTS.map((at) => orc(at, at))]);
    const answers = SPOTS.map((id) => {
      const { error, extreme, pointBlank } = table.check(hit("h", kind, id, { range }));
      return error?.code ?? (extreme ? "extreme" : pointBlank ? "pointBlank" : "ok");
    });
    expect(answers.join(" ")).toBe(expected);
  });

  test("the event shows the range, and a reaction needs reach too", () => {
    const table = fight(CIRCLES, [hero("h"), orc("o", "ring:3:0")]).play(hit("h", "thrown", "o"));
    expect(table.events).toMatchObject([{ type: "attacked", range: "far", extreme: true }]);
    expect(table.answer(hit("o", "melee", "h", { reaction: true }))).toBe("needsClose");
    expect(table.answer(hit("o", "ranged", "h", { reaction: true }))).toBe("ok");
  });
});
