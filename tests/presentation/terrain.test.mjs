import { describe, expect, test } from "vitest";
import { drawTerrain } from "../../src/presentation/terrain/drawing";
import { formulaIn, hazardName } from "../../src/presentation/terrain/hazards";
import { cornersOf } from "../../src/presentation/shapes";
import { t } from "./gridless/board-frame.mjs";

test.each([
  ["1d6 fire", "1d6", "fire"],
  ["Acid, 2D4 + 1", "2d4+1", "Acid"],
  ["falling rocks (d10)", "1d10", "falling rocks"],
  ["2d6\u22121 cold", "2d6-1", "cold"],
  ["1d6+d4", "1d6+1d4", "a hazard"],
  ["Thick smoke", undefined, "Thick smoke"],
  ["Room 3d is 9999d9999 deep", undefined, "Room 3d is 9999d9999 deep"],
])("the hazard %j rolls %s and is called %j", (text, formula, name) => {
  expect([formulaIn(text), hazardName(t, text)]).toEqual([formula, name]);
});

describe("on the board", () => {
  const floor = { x: 0, y: 0, width: 600, height: 400 };
  const draw = (traits, isGM) => drawTerrain(t, { at: "a", ...traits }, { points: cornersOf(floor), floor }, 100, isGM);
  const wordsOf = (shapes) => shapes.flatMap(({ text }) => text ?? []);

  test("each trait has an outline of its own, and is named", () => {
    const drawings = [{ cover: true }, { dark: true }, { difficult: true }, { hazard: "Lava" }].map((each) =>
      draw(each),
    );
    expect(new Set(drawings.map(([{ points }]) => JSON.stringify(points))).size).toBe(4);
    expect(drawings.flatMap(wordsOf)).toEqual(["Cover", "Dark", "Difficult", "Lava"]);
  });

  test("the GM's note is drawn for the GM alone", () => {
    expect([draw({ gmNote: "Trap" }, false), wordsOf(draw({ gmNote: "Trap" }, true))]).toEqual([[], ["GM: Trap"]]);
  });
});
