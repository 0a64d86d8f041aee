import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { area, presenter, boardFrameOf, t, tokensOf, viewOf } from "./board-frame.mjs";
import { dragCommand } from "../../../src/presentation/board-view";
import { suggestedLinks } from "../../../src/presentation/gridless/drafting";
import { boardOf, followLayout } from "../../../src/presentation/gridless/layout";
import { placeAt, plotIdOf } from "../../../src/presentation/gridless/plots";
import { insideOf } from "../../../src/presentation/polygons";
import { centreOf, distanceBetween } from "../../../src/presentation/shapes";
import { LINK_TRAITS } from "../../../src/rules/gridless/board";
import { placesOf } from "../../../src/rules/gridless/places";
import { closeWith, fight, go, hero, orc, placeClose } from "../../rules/gridless/fight.mjs";

const points = (...numbers) => numbers.flatMap((x, index) => (index % 2 ? [] : { x, y: numbers[index + 1] }));
const ELL = { id: "ell", name: "Ell", points: points(0, 1200, 300, 1200, 300, 1700, 1000, 1700, 1000, 2000, 0, 2000) };
const RINGS = { method: "circles" };
const CARDS = {
  method: "landmarks",
  landmarks: [area("well", 0, 0, 35, 35), { ...area("oak", 50, 50, 35, 35), image: "oak.png" }],
};
const HOUSE = {
  method: "zones",
  zones: [
    area("hall", 0, 0, 40, 40),
    area("den", 40, 0, 20, 20),
    area("rug", 0, 0, 10, 10),
    area("yard", 70, 0, 30, 30),
    ELL,
  ],
  links: [{ between: ["hall", "den"], door: true, barrier: true }],
};

describe("where a point is", () => {
  test.each([
    [RINGS, 1000, 1000, "center"],
    [RINGS, 1000, 550, "ring:1:0"],
    [RINGS, 1600, 1350, "ring:2:2"],
    [RINGS, 1000, 1920, "ring:12:3"],
    [RINGS, 50, 50, "away"],
    [CARDS, 350, 300, "close:well"],
    [CARDS, 350, 650, "near:well"],
    [CARDS, 1500, 300, "open"],
    [CARDS, 1900, 1900, "away"],
    [HOUSE, 600, 600, "hall"],
    [HOUSE, 800, 200, "den"],
    [HOUSE, 100, 100, "rug"],
    [HOUSE, 1280, 200, "den"],
    [HOUSE, 1320, 200, "yard"],
    [HOUSE, 1650, 1900, "ell"],
  ])("case %#", (layout, x, y, at) => expect(placeAt(boardFrameOf(layout), layout.method, { x, y })).toBe(at));
});

describe("laying out tokens", () => {
  const APART = { ...HOUSE, zones: HOUSE.zones.filter(({ id }) => id !== "rug") };

  test.each([RINGS, CARDS, APART])("on $method, each is drawn in its place, however crowded", (layout) => {
    const [boardFrame, board] = [boardFrameOf(layout), boardOf(layout)];
    const places = [...placesOf(board).keys()].filter((at) => plotIdOf(board.method, at) === at);
    for (const at of places) {
      const table = fight(
        board,
        Array.from({ length: 40 }, (_, index) => orc(`u${index}`, at)),
      );
      if (at !== "away") table.play(placeClose("u1", "u2"), placeClose("u3", "u2"));
      const centres = [...tokensOf(table, boardFrame, { u0: 200 }).values()].map(centreOf);
      expect(new Set(centres.map((centre) => placeAt(boardFrame, board.method, centre)))).toEqual(new Set([at]));
      expect(new Set(centres.map(({ x, y }) => `${Math.round(x)} ${Math.round(y)}`)).size).toBe(40);
    }
  });

  test.each([0, 1, 2, 3, 4, 5])("three stand clear of each other in sector %i of the smallest Near ring", (sector) => {
    const boardFrame = { ...boardFrameOf(RINGS), frame: { x: 0, y: 0, width: 1350, height: 1350 } };
    const table = fight(
      RINGS,
      [..."abc"].map((id) => orc(id, `ring:1:${sector}`)),
    );
    const tokens = tokensOf(table, boardFrame);
    const [a, b, c] = tokens.values();
    expect(Math.min(distanceBetween(a, b), distanceBetween(b, c), distanceBetween(a, c))).toBeGreaterThan(100);
    const reversed = { ...table.battle, units: table.battle.units.toReversed() };
    const pieceOf = ({ id }) => ({ id, hidden: false, width: 100, height: 100, current: centreOf(tokens.get(id)) });
    for (const [id, centre] of presenter.arrange(reversed, boardFrame, pieceOf))
      expect(distanceBetween(centre, centreOf(tokens.get(id)))).toBeLessThan(0.01);
  });

  const party = (...more) => fight(boardOf(APART), [..."abcdef"].map((id) => hero(id, "hall")).concat(more));

  test("a huddle stands side by side, and laying out again moves nobody", () => {
    const [table, boardFrame] = [party().play(placeClose("a", "f")), boardFrameOf(APART)];
    const tokens = tokensOf(table, boardFrame);
    expect(distanceBetween(tokens.get("a"), tokens.get("f"))).toBe(125);
    const pieceOf = ({ id }) => ({ id, hidden: false, width: 100, height: 100, current: centreOf(tokens.get(id)) });
    for (const [id, centre] of presenter.arrange(table.battle, boardFrame, pieceOf)) {
      expect(distanceBetween(centre, centreOf(tokens.get(id)))).toBeLessThan(0.01);
    }
  });

  test("any mix of huddles and sizes comes to rest, so that tokens never shuffle for ever", () => {
    const member = fc.record({
      size: fc.constantFrom(50, 100, 100, 200, 300),
      huddle: fc.nat(4),
      hidden: fc.boolean(),
    });
    const property = fc.property(
      fc.array(member, { maxLength: 25 }),
      fc.constantFrom("hall", "den", "ell", "ring:1:0", "ring:2:3", "ring:12:5"),
      (members, at) => {
        const units = members.map((unit, index) => ({ ...unit, id: `u${index}`, at, status: "active" }));
        const layout = at.startsWith("ring") ? RINGS : APART;
        const layOut = (centres) =>
          presenter.arrange({ board: boardOf(layout), units }, boardFrameOf(layout), ({ id, hidden, size }) => {
            const centre = centres?.get(id);
            return {
              id,
              hidden,
              width: size,
              height: size,
              current: centre && { x: Math.round(centre.x), y: Math.round(centre.y) },
            };
          });
        const settled = layOut(layOut());
        for (const [id, centre] of layOut(settled)) expect(distanceBetween(centre, settled.get(id))).toBeLessThan(1);
      },
    );
    fc.assert(property, { seed: 4, numRuns: 300 });
  });

  test.each([1, 2, 3, 4])("a hidden unit does not lie under any of %i others in a narrow zone", (count) => {
    const layout = { method: "zones", zones: [area("tomb", 0, 0, 17, 42)] };
    const others = Array.from({ length: count }, (_, index) => orc(`o${index}`, "tomb"));
    const table = fight(boardOf(layout), [...others, orc("spy", "tomb", { hidden: true })]);
    const tokens = tokensOf(table, boardFrameOf(layout));
    for (const { id } of others) expect(distanceBetween(tokens.get(id), tokens.get("spy"))).toBeGreaterThanOrEqual(70);
  });

  test("a hidden unit in a huddle leaves no gap", () => {
    const haunted = tokensOf(
      party(orc("spy", "hall", { hidden: true })).play(placeClose("spy", "a")),
      boardFrameOf(APART),
    );
    haunted.delete("spy");
    expect(haunted).toEqual(tokensOf(party(), boardFrameOf(APART)));
  });
});

describe("dropping a token", () => {
  function dropped(table, layout, to) {
    const boardFrame = boardFrameOf(layout);
    const tokens = tokensOf(table, boardFrame);
    const own = centreOf(tokens.get("h") ?? { x: 0, y: 0, width: 0, height: 0 });
    const point = typeof to === "string" ? centreOf(tokens.get(to)) : typeof to === "function" ? to(own) : to;
    const request = dragCommand(viewOf(table), boardFrame, table.unit("h"), [point], tokens);
    return request.error?.code ?? request.command;
  }

  test.each([
    ["into the Far ring from within", "ring:1:0", { x: 1000, y: 300 }, go("h", "ring:2:0")],
    ["into it from without", "ring:12:0", { x: 1000, y: 300 }, go("h", "ring:11:0")],
    ["to its next sector", "ring:5:0", { x: 1600, y: 650 }, go("h", "ring:5:1")],
    ["outwards within it", "ring:5:0", ({ x, y }) => ({ x, y: y - 60 }), go("h", "ring:6:0")],
    ["inwards within it", "ring:5:0", ({ x, y }) => ({ x, y: y + 60 }), go("h", "ring:4:0")],
    ["a nudge", "ring:5:0", ({ x, y }) => ({ x: x + 20, y }), null],
    ["on another token", "center", "o", closeWith("h", "o")],
    ["far off the map", "center", { x: -900, y: 0 }, "offTheBoard"],
  ])("%s", (_, at, to, command) => {
    expect(dropped(fight(RINGS, [hero("h", at), orc("o", "ring:1:3")]), RINGS, to)).toEqual(command);
  });

  test("during seating, the Far ring means depth 2", () => {
    expect(dropped(fight(RINGS, [orc("h")]), RINGS, { x: 1000, y: 200 })).toEqual({
      type: "seat",
      unit: "h",
      at: "ring:2:0",
    });
  });

  test.each([
    ["on its foe", "o", null],
    ["beside it", ({ x, y }) => ({ x, y: y + 70 }), null],
    ["well clear", { x: 700, y: 750 }, go("h", "hall")],
  ])("from a huddle, %s", (_, to, command) => {
    const table = fight(boardOf(HOUSE), [hero("h", "hall"), orc("o", "hall")]).play(placeClose("h", "o"));
    expect(dropped(table, HOUSE, to)).toEqual(command);
  });
});

describe("layouts", () => {
  test.each([
    ["side by side", area("b", 20, 5, 20, 20), true],
    ["a hair apart", area("b", 21, 0, 20, 20), true],
    ["one within the other", area("b", 5, 5, 8, 8), true],
    ["corner to corner", area("b", 20, 20, 20, 20), false],
    ["a token apart", area("b", 25, 0, 20, 20), false],
  ])("whether zones %s are suggested as a link", (_, other, expected) => {
    const suggested = suggestedLinks(boardFrameOf({ zones: [area("a", 0, 0, 20, 20), other] }));
    expect(suggested).toEqual(expected ? [["a", "b"]] : []);
  });

  test("a battle follows its layout, but keeps its method and its open doors", () => {
    const table = fight(boardOf(HOUSE), [hero("h", "hall")]).play({
      type: "setDoor",
      between: ["hall", "den"],
      open: true,
    });
    for (const same of [HOUSE, RINGS, "damaged"]) expect(followLayout(table.battle, same)).toEqual([]);
    const smaller = { ...HOUSE, zones: HOUSE.zones.slice(0, 2) };
    table.play(...followLayout(table.battle, smaller));
    expect(table.battle.board).toMatchObject({ zones: { length: 2 }, links: [{ open: true }] });
    expect(followLayout(table.battle, smaller)).toEqual([]);
  });

  test("each kind of link is drawn differently, even without colour", () => {
    const drawings = [undefined, ...LINK_TRAITS].map((trait) => {
      const shapes = presenter.draw(
        boardFrameOf({ ...HOUSE, links: [{ between: ["hall", "den"], [trait]: true }] }),
        t,
        null,
      );
      return JSON.stringify(shapes.map((shape) => shape.points));
    });
    expect(new Set(drawings).size).toBe(LINK_TRAITS.length + 1);
  });

  test.each([
    [undefined, ["Near", "Far", "Very Far", "Close", "Away"]],
    [7, ["Near", "Away"]],
    [CARDS, ["WELL", "Close", "Near", "Open ground", "Away"]],
    [{ ...HOUSE, links: [{ between: ["hall", "gone"] }] }, ["HALL", "Ell", "Away"]],
  ])("layout %# is drawn with its labels", (layout, labels) => {
    expect(presenter.draw(boardFrameOf(layout), t, null).map(({ text }) => text)).toEqual(
      expect.arrayContaining(labels),
    );
  });
});

test.each([
  ["in its middle", area("dais", 30, 30, 20, 20)],
  ["too small for a token", area("dais", 39, 39, 2, 2)],
  ["across it", area("dais", 35, 0, 10, 90)],
  ["over its corner", area("dais", 0, 0, 45, 45)],
])("a zone's tokens, and what is lit for it, keep off a smaller zone %s", (_where, dais) => {
  const layout = { method: "zones", zones: [area("yard", 10, 10, 60, 60), dais] };
  const boardFrame = boardFrameOf(layout);
  const table = fight(
    boardOf(layout),
    Array.from({ length: 9 }, (_, index) => hero(`h${index}`, "yard")),
  );
  const centres = [...tokensOf(table, boardFrame).values()].map(centreOf);
  expect(centres.map((centre) => placeAt(boardFrame, "zones", centre))).toEqual(Array(9).fill("yard"));
  const lit = presenter.outline(table.battle, boardFrame, table.battle.units[0], "yard");
  expect(insideOf(lit)({ x: 800, y: 800 })).toBe(false);
});
