import { expect, test } from "vitest";
import { host, MODULE } from "../../game-night/night.mjs";
import { readyEncounter } from "../../support/headless.mjs";

test("between events, blocked squares and objectives can be taken back", async () => {
  const { gm } = await host({ encounter: readyEncounter("ground"), windows: true });
  const layout = () => JSON.parse(gm.scene.flags[MODULE].setup).layouts.ground;
  const type = (name, value) => (gm.client.document.querySelector(`.bz-event [name="${name}"]`).value = value);
  await gm.openSetup();
  await gm.click(/^Event/);
  type("name", "Hold the pass");
  await gm.click("Add", ".bz-event");
  const before = layout();
  type("squares", "A1-B1");
  await gm.click("Block", ".bz-event");
  await gm.click(/Hold the pass/, ".bz-objective");
  expect(layout()).not.toEqual(before);
  await gm.click("Undo deleting Hold the pass");
  await gm.click("Undo blocking A1, B1");
  expect(layout()).toEqual(before);
  await gm.click("Redo blocking A1, B1");
  expect(layout().blocked).toContainEqual([1, 0]);
});
