import { describe, expect, test } from "vitest";
import {
  backOff,
  CIRCLES,
  closeWith,
  end,
  fell,
  fight,
  fix,
  go,
  hero,
  hide,
  hit,
  orc,
  placeClose,
  remove,
  ROAD,
  RUINS,
  zones,
} from "./fight.mjs";

describe("moving", () => {
  const DETOUR = ["a b barrier", "a c", "c b"];

  test.each([
    ["one step is the free Move", ROAD, "a", "b", 1, { moves: 1, actions: 0 }],
    ["a second step takes the action", ROAD, "a", "c", 1, { moves: 2, actions: 1 }],
    ["the Fast round up", ROAD, "a", "d", 2, { steps: 3, moves: 2 }],
    ["a barrier adds an action", zones("a b barrier"), "a", "b", 2, { moves: 1, barriers: 1, actions: 1 }],
    ["on a tie, fewest barriers", zones(...DETOUR), "a", "b", 1, { steps: 2, barriers: 0 }],
    ["a barrier beats a long way round", zones("a b barrier", "a c", "c d", "d b"), "a", "b", 1, { barriers: 1 }],
    ["but not for the Fast", zones("a b barrier", "a c", "c d", "d b"), "a", "b", 2, { steps: 3, barriers: 0 }],
    ["sectors cost their depth", CIRCLES, "ring:2:0", "ring:2:1", 1, { steps: 2 }],
    ["the empty center is a short cut", CIRCLES, "ring:1:0", "ring:1:3", 1, { steps: 2 }],
    ["card to card is four steps", RUINS, "close:well", "close:arch", 2, { steps: 4, moves: 2 }],
  ])("%s", (_, board, from, to, speed, cost) => {
    expect(fight(board, [hero("h", from, { speed })]).check(go("h", to))).toMatchObject({ ok: true, ...cost });
  });

  test("the best way to a midpoint need not be the best way through it", () => {
    const board = zones("a m barrier", "a x", "x y", "y z", "z m", "m n");
    const table = fight(board, [hero("h", "a", { speed: 2 })], { actions: 3 });
    expect(table.check(go("h", "m"))).toMatchObject({ steps: 4, barriers: 0 });
    expect(table.check(go("h", "n"))).toMatchObject({ steps: 2, barriers: 1 });
  });

  test.each([
    ["at equal cost, the route with fewer exposures", ["a x exposes", "x b", "a y", "y b"], []],
    ["then the one that nobody watches", ["a x exposes", "x b", "a y exposes", "y b"], []],
    ["never a dearer one", ["a x exposes", "x b", "a y", "y z", "z b"], ["o"]],
  ])("takes %s", (_, links, provokes) => {
    expect(fight(zones(...links), [hero("h", "a"), orc("o", "x")]).check(go("h", "b")).provokes).toEqual(provokes);
  });

  test.each([
    ["an active hostile bars it", orc("o", "center"), [], 3],
    ["a friend does not", hero("o", "center"), [], 2],
    ["nor a fallen hostile", orc("o", "center"), [fell("o")], 2],
    ["nor a hidden one", orc("o", "center"), [hide("o")], 2],
  ])("through the center: %s", (_, occupant, commands, steps) => {
    const table = fight(CIRCLES, [hero("h", "ring:1:0"), occupant], { actions: 2 }).play(...commands);
    expect(table.check(go("h", "ring:1:3")).steps).toBe(steps);
    expect(table.check(go("h", "center")).steps).toBe(1);
  });

  test.each([
    ["closing within a place", [], closeWith("h", "i"), 1],
    ["closing on arrival", [], closeWith("h", "o"), 1],
    ["leaving a huddle for the same place", [placeClose("h", "i")], go("h", "a"), 1],
  ])("%s costs one step", (_, commands, move, steps) => {
    const table = fight(ROAD, [hero("h", "a"), hero("i", "a"), orc("o", "b")]).play(...commands);
    expect(table.check(move)).toMatchObject({ steps, moves: steps });
  });

  test.each([
    ["too far to pay for at once", [], go("h", "d"), "tooFewActions"],
    ["to where it stands alone", [], go("h", "a"), "alreadyThere"],
    ["off the board", [], go("h", "away"), "noWayThere"],
    ["to no place", [], go("h", "moon"), "unknownPlace"],
    ["to nowhere", [], { type: "move", unit: "h" }, "toOrCloseTo"],
    ["two ways at once", [], { ...go("h", "b"), closeTo: "o" }, "toOrCloseTo"],
    ["to itself", [], closeWith("h", "h"), "alreadyClose"],
    ["to nobody", [], closeWith("h", "ghost"), "unknownUnit"],
    ["to the gone", [remove("o")], closeWith("h", "o"), "noSuchTarget"],
    ["while down", [fell("h")], go("h", "b"), "unitDown"],
    ["off its turn", [], go("o", "c"), "notItsTurn"],
  ])("refuses a move %s", (_, commands, move, answer) => {
    const table = fight(ROAD, [hero("h", "a"), orc("o", "b")]).play(...commands);
    expect(table.answer(move)).toBe(answer);
  });

  test.each([1, 2])("at speed %i, every legal move on the circles is offered, and no other", (speed) => {
    const table = fight(CIRCLES, [hero("h", "ring:3:0", { speed })]);
    const rings = Array.from({ length: 72 }, (_, index) => `ring:${1 + Math.floor(index / 6)}:${index % 6}`);
    const offered = table.choices("h").flatMap(({ command }) => command.to ?? []);
    expect(offered).toEqual(["center", ...rings].filter((to) => table.answer(go("h", to)) === "ok"));
  });

  test("the GM can allow a move with no route", () => {
    const table = fight(zones("a b impassable"), [hero("h", "a")]).play({ ...go("h", "b"), override: true });
    expect(table.unit("h")).toMatchObject({ at: "b", budget: { freeMoves: 0, actions: 1 } });
  });
});

describe("Engaged", () => {
  test.each([
    ["hostiles that are Close", [placeClose("h", "o")], true],
    ["hostiles Close through a friend", [placeClose("i", "o"), placeClose("h", "i")], true],
    ["hostiles fixed as Close", [fix("h", "o", "close")], true],
    ["hostiles that are Near", [], false],
    ["hostiles fixed as apart", [placeClose("h", "o"), fix("h", "o", "near")], false],
    ["friends", [placeClose("h", "o"), { type: "setSide", unit: "o", side: "allies" }], false],
    ["the fallen", [placeClose("h", "o"), fell("o")], false],
    ["the hidden", [placeClose("h", "o"), hide("o")], false],
  ])("%s", (_, commands, engaged) => {
    const table = fight(ROAD, [hero("h", "a"), hero("i", "a"), orc("o", "a")]).play(...commands);
    expect([table.unit("h").engaged, table.unit("o").engaged]).toEqual([engaged, engaged]);
  });
});

describe("Disengage", () => {
  const HALL = zones("a b", "b c", "a d barrier", "a e impassable", "f a oneWay", "a g exposes");
  const melee = (board, at, options, more = []) =>
    fight(board, [hero("h", at, { speed: 2 }), orc("o", at), ...more], options).play(placeClose("h", "o"));

  test.each([
    [HALL, "a", "a", "ok"],
    [HALL, "a", "b", "ok"],
    [HALL, "a", "c", "disengageOneStep"],
    [HALL, "a", "d", "disengageOverBarrier"],
    [HALL, "a", "e", "disengageOneStep"],
    [HALL, "a", "f", "disengageOneStep"],
    [HALL, "a", "moon", "unknownPlace"],
    [CIRCLES, "center", "center", "disengageIntoMelee"],
    [CIRCLES, "center", "ring:1:2", "ok"],
    [CIRCLES, "ring:1:0", "ring:1:1", "ok"],
    [CIRCLES, "ring:2:0", "ring:2:1", "disengageOneStep"],
  ])("case %#", (board, at, to, answer) => expect(melee(board, at).answer(backOff("h", to))).toBe(answer));

  test.each([
    [hero("x", "center"), "ok"],
    [orc("x", "center"), "disengageIntoMelee"],
    [orc("x", "center", { hidden: true }), "ok"],
  ])("into a tight place that holds %j: %s", (occupant, answer) => {
    expect(melee(CIRCLES, "ring:1:0", {}, [occupant]).answer(backOff("h", "center"))).toBe(answer);
  });

  test("needs an engagement and an action", () => {
    expect(fight(ROAD, [hero("h", "a")]).answer(backOff("h", "b"))).toBe("notEngaged");
    const table = melee(HALL, "a").play(hit("h", "melee", "o"));
    expect(table.answer(backOff("h", "b"))).toBe("noActionsLeft");
  });

  test("provokes nothing, uses up the turn, and protects nobody from being closed with", () => {
    const table = melee(HALL, "a", { actions: 3, repeatAttacks: true }).play(hit("h", "melee", "o"), backOff("h", "g"));
    expect(table.summary).toMatchObject({ awaiting: ["h"], units: { h: { at: "g", engaged: false } } });
    for (const deed of [go("h", "a"), hit("h", "ranged", "o")]) expect(table.answer(deed)).toBe("noActionsLeft");
    table.play(end("h"), placeClose("o", "h"));
    expect(table.unit("h").engaged).toBe(true);
  });
});

describe("hidden units", () => {
  test.each(["center", "ring:1:0", "ring:1:3"])("one in %s changes no offer or verdict", (at) => {
    const seen = [hero("h", "ring:1:0"), orc("o", "ring:2:0")];
    const haunted = fight(CIRCLES, [...seen, orc("spy", at, { hidden: true })]);
    if (at === "ring:1:0") haunted.play(placeClose("spy", "h"));
    expect(haunted.choices("h")).toEqual(fight(CIRCLES, seen).choices("h"));
    expect(haunted.check(closeWith("h", "spy")).error).toEqual({ code: "noSuchTarget" });
  });
});
