import { expect, test } from "vitest";
import { withNewAreas } from "../../../src/presentation/gridless/drafting";
import { AWAY_BOX } from "../../../src/presentation/gridless/plots";

const named = (count, from = 0) =>
  Array.from({ length: count }, (_, index) => ({ id: `a${from + index}`, name: `Area ${from + index}` }));
const sizeOf = ({ width, height }) => width * height;
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const overlapsIn = (boxes) => boxes.flatMap((a, index) => boxes.slice(0, index).filter((b) => overlap(a, b)));

test.each([1, 2, 3, 4, 5, 7, 12, 30])("%i new zones fill the map above Away, in boxes of about one size", (count) => {
  const zones = withNewAreas("zones", [], named(count));
  const sizes = zones.map(sizeOf);
  expect(overlapsIn([...zones, AWAY_BOX])).toEqual([]);
  expect(sizes.reduce((sum, size) => sum + size)).toBe(98 * (AWAY_BOX.y - 3));
  expect(Math.max(...sizes) / Math.min(...sizes)).toBeLessThan(1.6);
});

test.each([
  ["zones", 12],
  ["landmarks", 5],
])("%s that are added one by one end up as if added together", (kind, count) => {
  const oneByOne = named(count).reduce((areas, area) => withNewAreas(kind, areas, [area]), []);
  expect(oneByOne).toEqual(withNewAreas(kind, [], named(count)));
  expect(overlapsIn(oneByOne)).toEqual([]);
});

test("a box that the GM has placed stays, and new ones take the space that is left", () => {
  const placed = { id: "hall", name: "Hall", image: "", x: 1, y: 2, width: 40, height: 70 };
  const zones = withNewAreas("zones", [placed], named(2));
  expect(zones[0]).toEqual(placed);
  expect(overlapsIn(zones)).toEqual([]);
  expect(sizeOf(zones[1]) + sizeOf(zones[2])).toBeGreaterThan(3000);
});

test("a new box keeps clear of a zone that was drawn on the map", () => {
  const drawn = { x: 0, y: 0, width: 50, height: 80 };
  expect(overlapsIn([drawn, ...withNewAreas("zones", [], named(1), [drawn])])).toEqual([]);
});

test("on a full map a new box lies in the middle, where the GM will see it", () => {
  const whole = { id: "all", name: "All", image: "", x: 0, y: 0, width: 100, height: 100 };
  expect(withNewAreas("zones", [whole], named(1))[1]).toMatchObject({ x: 30, y: 26, width: 40, height: 36 });
});

test("a map that is linked stays as it is, and new zones go beside Away", () => {
  const linked = withNewAreas("zones", [], named(4));
  const zones = named(3, 4).reduce((areas, area) => withNewAreas("zones", areas, [area], [], true), linked);
  expect([zones.slice(0, 4), overlapsIn([...zones, AWAY_BOX])]).toEqual([linked, []]);
});

test("a name that is taken gets a number that is not", () => {
  const added = ["Hall", "hall", "Hall (2)"].map((name, index) => ({ id: `a${index}`, name }));
  expect(withNewAreas("landmarks", [], added).map(({ name }) => name)).toEqual(["Hall", "hall (3)", "Hall (2)"]);
});
