import { expect, it } from "vitest";
import { end, fight } from "./night.mjs";

it("the board window replaces only the shapes that changed, and keeps their order", async () => {
  const { gm } = await fight({ windows: ["gm"] });
  const shapes = () => [...gm.panel.querySelectorAll(".bz-shapes > *")];
  const markup = () => shapes().map(({ outerHTML }) => outerHTML);
  const [first, firstMarkup] = [shapes(), markup()];

  await gm.play(end("Pip"));
  expect(markup()).not.toEqual(firstMarkup);
  expect(shapes().filter((shape) => first.includes(shape)).length).toBeGreaterThan(first.length / 2);

  await gm.play({ type: "undo" });
  expect(markup()).toEqual(firstMarkup);
});
