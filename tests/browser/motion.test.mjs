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

test("a wound shows in words even under reduced motion, and the GM's click on a lit token targets it", async () => {
  const { table, gm } = await fight("lines", seatOf);
  const [atCanvas, bob] = [
    await table.join("Gamemaster"),
    await table.join("Bob", { reducedMotion: "reduce", canvas: false }),
  ];
  await panelOf(atCanvas)
    .getByRole("button", { name: /^Melee/ })
    .click();
  await atCanvas.click("Goblin 1");
  await expectText(bob.page.locator("#chat"), "Pip uses");
  expect(await atCanvas.evaluate(() => canvas.tokens.controlled.map(({ name }) => name))).not.toContain("Goblin 1");

  const wound = (id) => game.scenes.active.tokens.get(id).actor.update({ "system.attributes.hp.value": 1 });
  await Promise.all([
    bob.page.locator(".bz-effects text", { hasText: "Hit" }).waitFor({ state: "attached" }),
    gm.page.evaluate(`(${wound})("${unit("Goblin 1")}").then(() => {})`),
  ]);
  await gm.page.locator(".bz-marks text", { hasText: "1/7" }).waitFor();
  expect(await bob.page.locator(".bz-board").textContent()).not.toMatch(/1\/7|Hurt/);
});
