import { describe, expect, test } from "vitest";
import { drawTerrain } from "../../src/presentation/terrain";
import { formulasIn, hazardName } from "../../src/presentation/terrain";
import { cornersOf } from "../../src/presentation/shapes";
import { t } from "./gridless/board-frame.mjs";

test.each([
  ["1d6 fire", "1d6", "fire"],
  ["Acid, 2D4 + 1", "2d4+1", "Acid"],
  ["falling rocks (d10)", "1d10", "falling rocks"],
  ["2d6\u22121 cold", "2d6-1", "cold"],
  ["2d6 \u2013 1 cold", "2d6-1", "cold"],
  ["1d6+d4", "1d6+1d4", "a hazard"],
  ["1d6 fire + 1d4 smoke", "1d6+1d4", "fire, smoke"],
  ["1d6 fire plus 1d4 smoke", "1d6+1d4", "fire, smoke"],
  ["1d6 (fire) + 1d4 (smoke) + 2", "1d6+1d4+2", "(fire), (smoke)"],
  ["1d6fire+1d4smoke", "1d6+1d4", "fire, smoke"],
  ["Fire 1d6 + smoke 1d4", "1d6+1d4", "Fire smoke"],
  ["1d8 + 2 piercing + 3 cold", "1d8+2+3", "piercing, cold"],
  ["5 + 1d6 acid", "5+1d6", "acid"],
  ["2 d6 fire", "2d6", "fire"],
  ["DC 13 d6 acid", "1d6", "DC 13 acid"],
  ["[[2d6]] fire", "2d6", "fire"],
  ["d% wild magic", "1d100", "wild magic"],
  ["120d6 lava", "120d6", "lava"],
  ["Spikes.2d6", "2d6", "Spikes."],
  ["DC 13 Dex or 2d6 fire", "2d6", "DC 13 Dex or fire"],
  ["7 (2d6) fire", "2d6", "7 fire"],
  ["1d6 fire + 10 ft push", "1d6", "fire + 10 ft push"],
  ["Pit, 2d6 - 20 feet deep", "2d6", "Pit, - 20 feet deep"],
  ["1d6 fire and 1d4 smoke", "1d6 1d4", "fire and smoke"],
  ["1d6 fire and 1d6 smoke", "1d6 1d6", "fire and smoke"],
  ["2d6 fire, 1d4 poison", "2d6 1d4", "fire, poison"],
  ["1d6 fire for 1d4 rounds", "1d6 1d4", "fire for rounds"],
  ["1d6 fire + 1d4 rounds prone", "1d6 1d4", "fire + rounds prone"],
  ["Thick smoke", "", "Thick smoke"],
  ["1.5d6", "", "1.5d6"],
  ["4d6kh3", "4d6kh3", "a hazard"],
  ["2d20KL + 4d6k3 + 4d6dl1 psychic", "2d20kl1+4d6kh3+4d6dl1", "psychic"],
  ["2d6r1", "", "2d6r1"],
  ["3d6 x 10", "3d6*10", "a hazard"],
  ["3d6x10 fire + 2 × d4 smoke", "3d6*10+2*1d4", "fire, smoke"],
  ["(2d6 + 3) x 2 fire", "(2d6+3)*2", "fire"],
  ["1d6 cold + 1d4 x 10 ft push", "1d6 1d4*10", "cold + ft push"],
  ["2d6/2 acid", "2d6/2", "acid"],
  ["Fall, 1d6/10 ft", "1d6", "Fall, /10 ft"],
  ["1d6/1d8", "1d6 1d8", "/"],
  ["Room 3d is 9999d9999 deep", "", "Room 3d is 9999d9999 deep"],
])("the hazard %j rolls %j and is called %j", (text, formulas, name) => {
  expect([formulasIn(text).join(" "), hazardName(t, text)]).toEqual([formulas, name]);
  // A button's formula is read again before it is rolled.
  expect(formulasIn(text).flatMap(formulasIn)).toEqual(formulasIn(text));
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
