import { expect, test } from "vitest";
import { builtInAdapter } from "../../src/systems";
import { dnd5e, pf2e, shadowdark } from "./fixtures.mjs";

const catches = (system, item) => builtInAdapter(system).describeItem(item).uses[0].catches;

test.each([
  [{ type: "cone", size: "15" }, 2],
  [{ type: "cone", size: "4.5", units: "m" }, 2],
  [{ type: "sphere", size: "20" }, 4],
  [{ type: "cube", size: "15" }, 3],
  [{ type: "line", size: "100" }, 4],
  [{ type: "sphere", size: "40", count: "4" }, 32],
  [{ type: "sphere", size: "@item.level * 20" }, undefined],
])("a dnd5e template of %j catches %s", (template, count) => {
  expect(catches("dnd5e", dnd5e.spell("Blast", { units: "self" }, { template }))).toBe(count);
});

test("a dnd5e spell catches no more than it may affect", () => {
  const target = { template: { type: "cube", size: "40" }, affects: { type: "creature", count: "6" } };
  expect(catches("dnd5e", dnd5e.spell("Drag", { value: "120", units: "ft" }, { target }))).toBe(6);
});

test("a pf2e area is sized by its data, or by the template in its text", () => {
  const action = (value) => ({ type: "action", system: { actionType: { value: "action" }, description: { value } } });
  const items = [
    pf2e.spell("Spray", "", { area: 30 }),
    action("It breathes in a @Template[type:line|distance:60]."),
    action("It roars in a @Template[emanation|distance:10]."),
  ];
  expect(items.map((item) => catches("pf2e", item))).toEqual([3, 2, 2]);
});

test("a Shadowdark area is sized by its words", () => {
  const texts = ["Fire fills a near-sized cube.", "Each creature sleeps."];
  expect(texts.map((text) => catches("shadowdark", shadowdark.spell("Blast", "far", text)))).toEqual([6, undefined]);
});
