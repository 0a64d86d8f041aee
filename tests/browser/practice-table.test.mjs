/* global probe */
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { PROBE_ROOT } from "../practice-table/probe-table.mjs";
import { startBrowserTable } from "../support/browser.mjs";

let table, gm, alice;
const press = (tab, name) => tab.page.getByRole("button", { name, exact: true }).click();

describe.each([13, 14])("as Foundry %i, the practice table", (generation) => {
  beforeAll(async () => {
    table = await startBrowserTable({ moduleRoot: PROBE_ROOT, generation });
    gm = await table.join("Gamemaster");
    alice = await table.join("Alice", { theme: "light", paints: true });
  });
  afterEach(() => expect(table.errors.splice(0)).toEqual([]));
  afterAll(() => table?.close());

  it("moves a player's own token by dragging, by waypoints and by key", async () => {
    await alice.drag("Goblin 1", { x: 1750, y: 650 });
    await alice.drag("Brenna", { x: 1660, y: 940 }, { via: [{ x: 1640, y: 1160 }] });
    await expect.poll(() => alice.position("Brenna")).toEqual({ x: 1600, y: 900 });
    await alice.page.keyboard.press("ArrowUp");
    await expect
      .poll(() => gm.evaluate(() => probe.moves))
      .toEqual([
        { name: "Brenna", method: "dragging", x: 1600, y: 1100, more: true },
        { name: "Brenna", method: "dragging", x: 1600, y: 900, more: false },
        { name: "Brenna", method: "keyboard", x: 1600, y: 800, more: false },
      ]);
  });

  it("shares targets, and hides a hidden token from players", async () => {
    const targets = () => gm.evaluate(() => [...game.users.getName("Alice").targets].map(({ name }) => name));
    await alice.target("Goblin 2");
    await alice.target("Goblin 3", { add: true });
    await expect.poll(targets).toEqual(["Goblin 2", "Goblin 3"]);
    await gm.click("Goblin 3", { button: "right" });
    await press(gm, "Hide Token");
    await expect.poll(targets).toEqual(["Goblin 2"]);
    expect(await alice.evaluate(() => canvas.scene.tokens.getName("Goblin 3").object.visible)).toBe(false);
  });

  it("runs turns from the tracker, and chat", async () => {
    await press(gm, "Begin Combat");
    await press(gm, "Mark Goblin 1 defeated");
    await gm.page.locator(".combatant.defeated").waitFor();
    await gm.click("Goblin 1");
    await gm.page.keyboard.press("Delete");
    await alice.page.locator(".combatant", { hasText: "Goblin 1" }).waitFor({ state: "detached" });
    await press(gm, "Next Turn");
    await press(alice, "End Turn");
    await expect.poll(() => gm.page.locator(".combatant.active .name").textContent()).toBe("Goblin 2");
    await alice.queueDice(13);
    await alice.page.getByLabel("Chat message").fill("/roll 1d20 + 2");
    await alice.page.keyboard.press("Enter");
    expect(await gm.page.locator(".dice-total").textContent()).toBe("15");
  });

  it("opens a module's window with its styles, keys and focus", async () => {
    await press(alice, "Probe");
    await press(alice, "Press");
    await alice.page.getByText("Pressed 1 times").waitFor();
    await alice.page.keyboard.press("KeyP");
    const state = () => [
      document.activeElement.id,
      getComputedStyle(document.querySelector("output")).fontStyle,
      probe.keys,
    ];
    expect(await alice.evaluate(state)).toEqual(["probe-press", "italic", 1]);
    expect(await alice.violations()).toEqual([]);
  });

  it("lets the GM place an actor, draw a region, and change settings and the scene", async () => {
    await press(gm, "Place an Actor");
    await gm.page
      .locator("#actors")
      .getByRole("button", { name: "Goblin", exact: true })
      .dragTo(gm.page.locator("canvas"));
    await gm.evaluate(async () => void (await foundry.applications.instances.get("actors").close()));
    await press(gm, "Region Controls");
    await gm.drag({ x: 1800, y: 1600 }, { x: 2200, y: 1800 });
    await press(gm, "Game Settings");
    await gm.page.getByLabel("Be loud").check();
    await press(gm, "Save Changes");
    await gm.page.locator("#settings-config").waitFor({ state: "detached" });
    await press(gm, "Configure Forest Road");
    await gm.page.getByLabel("Scene Name").fill("Glade");
    expect(await gm.violations()).toEqual([]);
    await press(gm, "Save Changes");
    const state = () => {
      const { name, tokens, regions } = canvas.scene;
      return [
        name,
        !!tokens.getName("Goblin"),
        regions.map(({ shapes }) => shapes[0].width),
        game.settings.get("probe", "loud"),
      ];
    };
    await expect.poll(() => alice.evaluate(state)).toEqual(["Glade", true, [400], true]);
  });

  it("draws only when something has changed", async () => {
    const framesAfter = (change) =>
      alice.evaluate((change) => {
        canvas.app.draw();
        const before = canvas.app.frames;
        if (change) probe.overlay.beginFill(0xff0000).drawRect(0, 0, 9, 9);
        canvas.app.draw();
        return canvas.app.frames - before;
      }, change);
    expect([await framesAfter(false), await framesAfter(true)]).toEqual([0, 1]);
    await expect.poll(() => alice.evaluate(() => canvas.app.ticker.count)).toBe(0);
  });

  it("changes scene, plays without a canvas, and resets from the front page", async () => {
    await press(gm, "Empty Field");
    await expect.poll(() => alice.evaluate(() => game.users.activeGM.viewedScene === canvas.scene.id)).toBe(false);
    expect(await gm.evaluate(() => probe.overlay.destroyed === false && canvas.tokens.placeables.length)).toBe(0);
    const bob = await table.join("Bob", { canvas: false });
    expect(await bob.evaluate(() => [canvas.ready, canvas.scene, game.combat.round])).toEqual([false, null, 1]);
    const front = await table.openFrontPage();
    expect(await front.violations()).toEqual([]);
    await press(front, "Reset");
    await press(front, "Wipe it for good");
    await bob.page.getByText("Not Started").waitFor();
  });
});
