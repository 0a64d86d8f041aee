import { afterAll, beforeAll, expect, test } from "vitest";
import { tokenActionHud } from "../neighbours/token-action-hud.mjs";
import { idOf, readyEncounter, startBrowserTable } from "../support/browser.mjs";
import { buttonOf, expectStatus, lineUnder, panelOf, pointOn, snapshot } from "../support/panel.mjs";

// The habits of Foundry's that need a canvas or a screen. The tests go on from one another.

const unit = (name) => idOf(`t${name}`);
let table, gm, bob;

const submit = (command) => gm.evaluate((command) => game.modules.get("battle-zones").api.submit(command), command);

beforeAll(async () => {
  const encounter = { ...readyEncounter("lines"), modules: [tokenActionHud()] };
  table = await startBrowserTable({ encounter, generation: 14 });
  [gm, bob] = [await table.join("Gamemaster"), await table.join("Bob")];
  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await panelOf(gm).getByRole("heading", { name: "Goblin 8 chooses" }).waitFor();
  const units = encounter.scenes[0].tokens.map(({ _id }) => _id);
  await submit({ type: "presetSeat", units: [unit("Brenna"), unit("Goblin 1")], at: "front" });
  await submit({ type: "presetSeat", units: units.filter((id) => !/Brenna|Goblin1/.test(id)), at: "rear" });
  await panelOf(bob).getByText("Pip's turn").first().waitFor();
});
afterAll(async () => {
  await table?.close();
  expect(table.errors).toEqual([]);
});

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

test("the panel keeps clear of the scene list and Token Action HUD, and stays where its user puts it", async () => {
  const usual = await panelOf(bob).boundingBox();
  for (const selector of ["#scene-navigation", "#token-action-hud", "#sidebar"])
    expect(overlap(usual, await bob.page.locator(selector).boundingBox()), selector).toBe(false);
  await snapshot(bob, "habits-panel");

  const { mouse } = bob.page;
  await mouse.move(usual.x + 150, usual.y + 12);
  await mouse.down();
  await mouse.move(usual.x + 160, usual.y + 2);
  await mouse.up();
  await bob.reload();
  await expectStatus(bob, "Pip's turn");
  expect(await panelOf(bob).boundingBox()).toMatchObject({ x: usual.x + 10, y: usual.y - 10 });
  expect(await panelOf(gm).boundingBox()).toMatchObject({ x: usual.x, y: usual.y });
});

test("dnd5e's attack dialog is sent to open beside the panel", async () => {
  const left = await gm.evaluate(() => {
    const position = { left: globalThis.innerWidth - 710 };
    Hooks.call("dnd5e.preRoll", {}, { options: { position } }, {});
    return position.left;
  });
  expect(left + 400).toBe((await panelOf(gm).boundingBox()).x);
});

test("a minimised panel shows only its title", async () => {
  const header = panelOf(gm).locator(".window-title");
  await header.dblclick();
  expect(await panelOf(gm).locator(".window-content").isVisible()).toBe(false);
  await header.dblclick();
  expect(await panelOf(gm).locator(".window-content").isVisible()).toBe(true);
});

test("a click on a lit line moves the selected unit, though the press would release it", async () => {
  await gm.click("Pip");
  await buttonOf(gm, "Move").click();
  const { x, y } = await gm.locate(pointOn("allies", "far"));
  await gm.page.mouse.click(x, y, { delay: 250 });
  await expect.poll(() => lineUnder(gm, "Pip")).toBe("allies far");
  await submit({ type: "undo" });
});

test("the overlay marks no token that the player cannot see", async () => {
  const marksOn = (name) =>
    bob.evaluate((name) => {
      const { center } = canvas.tokens.placeables.find((token) => token.name === name);
      const [paths] = canvas.interface.children.find(({ zIndex }) => zIndex === 250).children;
      const points = paths.children.flatMap(({ geometry }) => geometry.graphicsData.map(({ shape }) => shape.points));
      return points.filter(([x, y]) => Math.hypot(x - center.x, y - center.y) < 85).length;
    }, name);
  const vanishings = {
    wall: () => canvas.scene.createEmbeddedDocuments("Wall", [{ c: [2005, 0, 2005, 2400] }]).then(() => {}),
    invisibility: () =>
      canvas.scene.tokens
        .getName("Goblin 2")
        .actor.toggleStatusEffect("invisible")
        .then(() => {}),
    async level() {
      const [{ id }] = await canvas.scene.createEmbeddedDocuments("Level", [{ name: "Cellar" }]);
      await canvas.scene.tokens.getName("Goblin 2").update({ level: id });
    },
  };
  expect(await marksOn("Goblin 2"), "only its number, before an action is open").toBe(1);
  await buttonOf(bob, "Ranged or thrown").click();
  await gm.evaluate(() => canvas.scene.update({ tokenVision: true }).then(() => {}));
  for (const [way, vanish] of Object.entries(vanishings)) {
    await expect.poll(() => marksOn("Goblin 2"), { message: `before ${way}` }).toBeGreaterThan(1);
    await gm.evaluate(vanish);
    await expect.poll(() => marksOn("Goblin 2"), { message: way }).toBe(0);
    expect(await marksOn("Goblin 1")).toBeGreaterThan(1);
    await snapshot(bob, `habits-${way}`);
    await gm.evaluate(async () => {
      const token = canvas.scene.tokens.getName("Goblin 2");
      await canvas.scene.walls.contents[0]?.delete();
      await token.actor.toggleStatusEffect("invisible", { active: false });
      await token.update({ level: null });
    });
  }
  await buttonOf(bob, "Ranged or thrown").click();
});

test("an arrow key means the next line that way, however Foundry snaps the token", async () => {
  await submit({ type: "setBudget", unit: unit("Pip"), actions: 5 });
  for (const [key, line] of [
    ["ArrowLeft", "allies far"],
    ["ArrowRight", "allies rear"],
    ["ArrowRight", "allies front"],
    ["ArrowLeft", "allies rear"],
  ]) {
    await bob.click("Pip");
    await bob.page.keyboard.press(key);
    await expect.poll(() => lineUnder(bob, "Pip")).toBe(line);
  }
});

test("the GM's pause button disables the player's Move", async () => {
  await gm.page.getByRole("button", { name: "Pause the Game" }).click();
  await expect.poll(() => buttonOf(bob, /^Move The game is paused/).isDisabled()).toBe(true);
  await snapshot(bob, "habits-paused");
  await snapshot(gm, "habits-gm");
});
