import { expect, test } from "vitest";
import { dragCommand } from "../../../src/presentation/board-view";
import { centreOf } from "../../../src/presentation/shapes";
import { CIRCLES, fight, go, hero, orc } from "../../rules/gridless/fight.mjs";
import { tokensOf, viewOf } from "./board-frame.mjs";

const MAPS = [
  [2200, 1900, 100],
  [3600, 2000, 100],
  [2100, 1400, 70],
  [1400, 1000, 100],
];

/** What dragging the hero by some cells asks for. */
function dragged([width, height, cell], at, cells) {
  const boardFrame = { frame: { x: 0, y: 0, width, height }, cell, layout: CIRCLES };
  const table = fight(CIRCLES, [hero("h", at), orc("o", "center")]);
  const tokens = tokensOf(table, boardFrame);
  const { x, y } = centreOf(tokens.get("h"));
  const to = { x: x + cells.x * cell, y: y + cells.y * cell };
  return dragCommand(viewOf(table), boardFrame, table.unit("h"), [to], tokens).command;
}

const outwards = (sector, cells) => ({
  x: cells * Math.sin((sector * Math.PI) / 3),
  y: -cells * Math.cos((sector * Math.PI) / 3),
});

test.each(MAPS)("on a map of %i by %i, a key's stride or a short drag in the Far ring is one depth", (...map) => {
  for (let sector = 0; sector < 6; sector++) {
    for (const depth of [2, 5, 11]) {
      for (const cells of [-1.5, -1, -0.6, 0.6, 1, 1.5]) {
        const wanted = go("h", `ring:${depth + Math.sign(cells)}:${sector}`);
        expect(dragged(map, `ring:${depth}:${sector}`, outwards(sector, cells))).toEqual(wanted);
      }
    }
  }
});

test("a drag well into the Near ring means that ring", () => {
  expect(dragged(MAPS[0], "ring:3:0", outwards(0, -2.2))).toEqual(go("h", "ring:1:0"));
});
