import fc from "fast-check";
import { expect, test } from "vitest";
import { bandOf } from "../../src/presentation/lines";
import { frameWithin } from "../../src/presentation/presenter";
import { presenterOf } from "../../src/presentation/presenters";
import { contains, distanceBetween } from "../../src/presentation/shapes";
import { ally, enemy, linesBattle, play } from "../rules/lines/fight.mjs";

const MAP = { x: 600, y: 400, width: 2400, height: 1600 };
const boardFrameOf = (direction, frame = MAP) => ({ frame, cell: 100, direction });
const horde = (count, more) => Array.from({ length: count }, (_, index) => enemy(`e${index}`, "front", more?.(index)));

function arrange(battle, boardFrame, { sizes = {}, current = new Map() } = {}) {
  const pieceOf = ({ id, hidden }) => ({
    id,
    hidden,
    width: sizes[id] ?? 100,
    height: sizes[id] ?? 100,
    current: current.get(id),
  });
  return presenterOf(battle).arrange(battle, boardFrame, pieceOf);
}

test("any crowd of tokens, large ones too, lies within its line, each with its centre uncovered, and then stays put", () => {
  const crowd = fc.tuple(fc.integer({ min: 1, max: 40 }), fc.array(fc.constantFrom(50, 200, 300), { maxLength: 2 }));
  const property = fc.property(crowd, fc.constantFrom("across", "down"), ([count, odd], direction) => {
    const sizes = Object.fromEntries(
      odd.map((size, index) => [`e${index}`, direction === "down" ? Math.min(size, 200) : size]),
    );
    const [battle, boardFrame] = [linesBattle(horde(count)), boardFrameOf(direction)];
    const spots = arrange(battle, boardFrame, { sizes });
    const boxes = [...spots].map(([id, { x, y }]) => {
      const size = sizes[id] ?? 100;
      return { x: x - size / 2, y: y - size / 2, width: size, height: size };
    });
    const { whole } = bandOf(boardFrame, "enemies", "front");
    expect(boxes).toHaveLength(count);
    expect(
      boxes.filter((box) => !contains(whole, box) || !contains(whole, { x: box.x + box.width, y: box.y + box.height })),
    ).toEqual([]);
    expect([...spots.values()].filter((centre) => boxes.filter((box) => contains(box, centre)).length > 1)).toEqual([]);
    expect(arrange(battle, boardFrame, { sizes, current: spots })).toEqual(spots);
  });
  fc.assert(property, { seed: 3, numRuns: 150 });
});

test.each([4, 9])("one of %i tokens leaving or arriving moves no other", (count) => {
  const [battle, boardFrame] = [linesBattle(horde(count)), boardFrameOf("across")];
  const current = arrange(battle, boardFrame);
  const after = arrange(play(battle, { type: "place", unit: "e0", at: "rear" }), boardFrame, { current });
  expect([...after].filter(([id, spot]) => distanceBetween(spot, current.get(id)) > 0).map(([id]) => id)).toEqual([
    "e0",
  ]);
});

test("a hidden unit leaves no gap among the others", () => {
  const boardFrame = boardFrameOf("across");
  const withHidden = arrange(linesBattle(horde(5, (index) => ({ hidden: index === 1 }))), boardFrame);
  withHidden.delete("e1");
  expect(withHidden).toEqual(arrange(linesBattle(horde(5).filter(({ id }) => id !== "e1")), boardFrame));
});

test.each([
  ["across", { x: 1700, y: 1200 }, { at: "front", stays: true }],
  ["across", { x: 800, y: 1200 }, { at: "far", stays: false }],
  ["across", { x: 1900, y: 1200 }, { error: { code: "otherSidesLines" } }],
  ["across", { x: 1700, y: 100 }, { error: { code: "offTheLines" } }],
  ["down", { x: 700, y: 1550 }, { at: "rear" }],
  ["down", { x: 700, y: 1100 }, { error: { code: "otherSidesLines" } }],
])("with lines running %s, an ally dropped at %j gives %j", (direction, point, drop) => {
  const battle = linesBattle([ally("a", "front")]);
  expect(presenterOf(battle).drop({ battle }, boardFrameOf(direction), battle.units[0], [point])).toMatchObject(drop);
});

test("a board fitted to part of the map never overhangs it", () => {
  expect(frameWithin(MAP, { x: 80, y: 25, width: 50, height: 50 })).toEqual({
    x: 1800,
    y: 800,
    width: 1200,
    height: 800,
  });
});
