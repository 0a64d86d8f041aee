import { expect, test } from "vitest";
import { addInRow, addLink, removeArea, removeLink, setTrait } from "../../../src/presentation/gridless/drafting";
import { editBetween } from "../../../src/presentation/gridless/drafting";
import { boardOf, layoutOf } from "../../../src/presentation/gridless/layout";
import { wordEdit } from "../../../src/presentation/gridless/words";
import { beatenNotice } from "../../../src/presentation/status-view";
import { LINK_TRAITS } from "../../../src/rules/gridless/board";
import { fell, fight, hero, orc, place, ROAD } from "../../rules/gridless/fight.mjs";
import { area, boardFrameOf, t, viewOf } from "./board-frame.mjs";

const house = () =>
  layoutOf({ method: "zones", zones: [..."abc"].map((id) => area(id, 0, 0, 9, 9)), links: [{ between: ["a", "b"] }] });

test.each([
  ["+door", "barrier blocksSight door"],
  ["+door -door", ""],
  ["+exposes +door -door", "exposes"],
  ["+barrier +door -door", "barrier"],
  ["+barrier +blocksSight +door -door", "barrier blocksSight"],
  ["+door +impassable -door", "impassable"],
  ["+door -barrier +barrier -door", "barrier"],
])("ticking %s leaves '%s'", (ticks, traits) => {
  let layout = house();
  for (const tick of ticks.split(" ")) {
    setTrait(layout.links[0], tick.slice(1), tick[0] === "+");
    layout = layoutOf(JSON.parse(JSON.stringify(layout)));
  }
  const [link] = boardOf(layout).links;
  expect(LINK_TRAITS.filter((trait) => link[trait]).join(" ")).toBe(traits);
  expect(link).not.toHaveProperty("byDoor");
});

test.each([
  ["changing the method", (layout) => (layout.method = "circles")],
  ["adding D, E", ({ zones }) => zones.push(area("d"), area("e"))],
  ["deleting A", (layout) => removeArea(layout, "a")],
  ["renaming B to Den", ({ zones }) => (zones[1].name = "Den")],
  ["changing the picture of C", ({ zones }) => (zones[2].image = "c.png")],
  ["moving or resizing B", ({ zones }) => zones[1].x++],
  ["linking C and A", (layout) => addLink(layout, ["c", "a"])],
  ["unlinking A and B", (layout) => removeLink(layout, ["a", "b"])],
  ["reversing the link from A to B", ({ links }) => links[0].between.reverse()],
  ["ticking Door between A and B", ({ links }) => setTrait(links[0], "door", true)],
])("an edit is told as %s", (words, edit) => {
  const after = house();
  edit(after);
  expect(wordEdit(t, editBetween(house(), after))).toBe(words);
});

test("a new zone does not take the id of a deleted one, whose units would be sent to it", () => {
  const layout = layoutOf({ method: "zones" });
  addInRow(layout, boardFrameOf(layout), "Hall, Hall, Cellar");
  const ids = layout.zones.map(({ id }) => id);
  expect(layout.links.map(({ between }) => between)).toEqual([ids.slice(0, 2), ids.slice(1)]);
  removeArea(layout, ids[2]);
  addInRow(layout, boardFrameOf(layout), "Roof");
  expect(new Set([...ids, layout.zones[2].id]).size).toBe(4);
});

test("the GM is offered the end once every enemy left standing has escaped", () => {
  const table = fight(ROAD, [hero("h", "a"), orc("o", "b"), orc("p", "b"), orc("q", "b")]);
  expect(beatenNotice(viewOf(table.play(place("o", "away"), fell("q"))))).toBeUndefined();
  table.play(
    { type: "chase", pursuers: ["h"], quarry: ["p"] },
    ...Array(3).fill({ type: "contest", winner: "quarry" }),
  );
  expect(beatenNotice(viewOf(table))).toBe("All of the Enemies who still stand have got away.");
  expect(beatenNotice(viewOf(table, ["h"]))).toBeUndefined();
});
