import { expect, test } from "vitest";
import { idOf } from "../support/browser.mjs";
import { submit } from "../support/fights.mjs";
import { expectText, panelOf } from "../support/panel.mjs";
import { fight } from "./fight.mjs";

const unit = (name) => idOf(`t${name}`);

const seatOf = ({ name }) => (/Pip|Goblin 1/.test(name) ? "front" : "rear");

function countEffects() {
  globalThis.played = 0;
  if (canvas.ready) {
    globalThis.stage = canvas.interface.children.find(({ zIndex }) => zIndex === 252);
    return void globalThis.stage.on("childAdded", () => globalThis.played++);
  }
  globalThis.stage = document.querySelector(".bz-effects");
  const count = (changes) => (globalThis.played += changes.filter(({ addedNodes }) => addedNodes.length).length);
  new MutationObserver(count).observe(globalThis.stage, { childList: true });
}

test("an attack and a slip are animated on the canvas and in the board window, unless a viewer prefers reduced motion", async () => {
  const { table, gm } = await fight("lines", seatOf);
  const moving = [gm, await table.join("Alice", { paints: true })];
  const still = [
    await table.join("Alice", { reducedMotion: "reduce" }),
    await table.join("Bob", { reducedMotion: "reduce", canvas: false }),
  ];
  const tabs = [...moving, ...still];
  await moving[1].locate("Pip");
  for (const tab of tabs) {
    await panelOf(tab).waitFor();
    await tab.evaluate(countEffects);
  }
  for (const [command, text] of [
    [{ type: "attack", unit: unit("Pip"), kind: "melee", targets: [unit("Goblin 1")] }, "Pip uses"],
    [{ type: "setDown", units: [unit("Goblin 1")], down: true }, "slip one line"],
  ]) {
    await submit(gm, command);
    for (const tab of tabs) {
      await expectText(tab.page.locator("#chat"), text);
      expect(await tab.evaluate(() => [globalThis.played > 0, (globalThis.played = 0)][0])).toBe(moving.includes(tab));
      await expect.poll(() => tab.evaluate(() => globalThis.stage.children.length)).toBe(0);
    }
  }
});
