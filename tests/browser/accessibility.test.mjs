import { afterEach, expect, test } from "vitest";
import { startBrowserTable } from "../support/browser.mjs";
import { buttonOf, expectStatus, expectText, lineUnder, panelOf, seatEveryone, snapshot } from "../support/panel.mjs";

let table;
afterEach(async () => {
  await table.close();
  expect(table.errors).toEqual([]);
});

async function expectAccessible(tab, name) {
  await snapshot(tab, name);
  expect(await tab.violations(".battle-zones"), name).toEqual([]);
  expect(await tab.overhanging(), name).toEqual([]);
}

async function seatAll(gm) {
  await expectStatus(gm, "Goblin 8 chooses");
  await seatEveryone(gm, "front");
  await expectStatus(gm, "Pip's turn");
}

test("the windows of a fight fit 1366x768 and pass axe-core in both themes", async () => {
  table = await startBrowserTable({ generation: 14 });
  const gm = await table.join("Gamemaster");
  const visit = async (button, selector, name) => {
    await button.click();
    await gm.page.locator(selector).waitFor();
    for (const fold of await gm.page.locator(`${selector} details:not([open]) > summary`).elementHandles())
      await fold.click();
    await expectAccessible(gm, name);
    await gm.page.locator(`${selector} .window-header [data-action="close"]`).click();
    await gm.page.locator(selector).waitFor({ state: "detached" });
  };

  await visit(gm.page.getByRole("button", { name: "Battle Zones: set up this scene" }), ".battle-zones-setup", "setup");
  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await expectStatus(gm, "Goblin 8 chooses");
  await expectAccessible(gm, "gm-seating");
  await seatAll(gm);
  await buttonOf(gm, /^Flee/).click({ force: true });
  await expectText(panelOf(gm).getByRole("alert"), "Fleeing needs the far line.");
  await panelOf(gm).getByText("GM tools").click();
  await expectAccessible(gm, "gm-refusal");
  await visit(buttonOf(gm, "Unit sheet"), ".battle-zones-sheet", "sheet");
  await visit(buttonOf(gm, "Log"), "#battle-zones-log", "log");
  await visit(buttonOf(gm, "Rules"), "#battle-zones-rules", "rules");
  await buttonOf(gm, "Board window").click();
  await gm.page.locator("#battle-zones-panel").waitFor({ state: "detached" });
  await buttonOf(gm, "Ranged spell").click();
  await panelOf(gm).locator(".bz-options").waitFor();
  await expectAccessible(gm, "gm-board");
  await buttonOf(gm, "Back to the panel").click();
  await gm.page.getByRole("button", { name: "End Combat" }).click();
  await gm.page.getByRole("button", { name: "Yes" }).click();
  await expectStatus(gm, "The fight is over");
  await expectAccessible(gm, "post-combat");
});

/** Tabs to the control whose name matches, and presses Enter after any other `keys`. */
async function press({ page }, name, ...keys) {
  const focusedName = () =>
    page.evaluate(() => {
      const { ariaLabel, labels, innerText } = document.activeElement;
      return ariaLabel ?? labels?.[0]?.innerText ?? innerText;
    });
  await page.keyboard.press("Alt+KeyA");
  await page.locator(".battle-zones :focus").waitFor();
  for (let stops = 0; !name.test(await focusedName()); stops++) {
    expect(stops, `Tab reaches ${name}`).toBeLessThan(120);
    await page.keyboard.press("Tab");
  }
  for (const key of [...keys, "Enter"]) await page.keyboard.press(key);
}

test("a fight is played by keyboard alone, with no canvas, and is announced", async () => {
  table = await startBrowserTable();
  const gm = await table.join("Gamemaster", { canvas: false });
  const bob = await table.join("Bob", { canvas: false });
  await gm.page.getByRole("button", { name: "Begin Combat" }).press("Enter");
  await expectStatus(gm, "Goblin 8 chooses");
  await press(gm, /^Position/, "ArrowDown");
  for (const name of ["Oswin", "Ysolde", "Tamsin", "Brenna", "Pip"]) {
    const tab = ["Tamsin", "Pip"].includes(name) ? bob : gm;
    await expectStatus(tab, `${name} chooses`);
    await press(tab, /^Front line/);
  }
  await expectStatus(bob, "Pip's turn");

  await press(bob, /^Melee/);
  await panelOf(bob).locator(".bz-options").waitFor();
  await snapshot(bob, "no-canvas");
  await press(bob, /^Goblin 2\s/);
  await expect
    .poll(() => panelOf(gm).getByRole("status").textContent())
    .toContain("Pip uses a melee attack on Goblin 2.");
  await gm.page.keyboard.press("Alt+KeyZ");
  await expect.poll(() => buttonOf(bob, "Move").isEnabled()).toBe(true);
  await press(bob, /^Move/);
  await panelOf(bob).locator(".bz-options").waitFor();
  await press(bob, /^Rear line/);
  await expect.poll(() => lineUnder(gm, "Pip")).toBe("allies rear");
  await bob.page.keyboard.press("Alt+KeyN");
  await expect.poll(() => panelOf(bob).getByRole("status").textContent()).toBe("Goblin 1's turn");

  await bob.page.keyboard.press("Alt+KeyU");
  await expectText(bob.page.locator(".battle-zones-sheet"), "In reach of");
  await bob.page.locator(".battle-zones-sheet :focus").waitFor();

  await gm.page.locator("#battle-zones-board").getByRole("button", { name: "Close Window" }).press("Enter");
  await gm.page.locator("#battle-zones-board").waitFor({ state: "detached" });
  await gm.page.locator("#battle-zones-panel").waitFor();
  await gm.page.keyboard.press("Alt+KeyB");
  await gm.page.locator("#battle-zones-board").waitFor();
});

test.each([13, 14])(
  "on Foundry %i, tokens glide, except for a viewer who prefers reduced motion",
  async (generation) => {
    table = await startBrowserTable({ generation });
    const gm = await table.join("Gamemaster");
    const alice = await table.join("Alice", { reducedMotion: "reduce" });
    for (const tab of [gm, alice]) {
      await tab.evaluate(() => {
        const note = (token) => (globalThis.glided = token.x !== token._source.x);
        // After all listeners, since the module's may be added later than this one.
        Hooks.on("moveToken", (token) => queueMicrotask(() => note(token)));
      });
    }
    await gm.page.getByRole("button", { name: "Begin Combat" }).click();
    await buttonOf(gm, "Front line").click();
    await expect
      .poll(() => Promise.all([gm, alice].map((tab) => tab.evaluate(() => globalThis.glided))))
      .toEqual([true, false]);
  },
);

test("a lit target is chosen by clicking it in the board window", async () => {
  table = await startBrowserTable();
  const gm = await table.join("Gamemaster", { canvas: false });
  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await seatAll(gm);
  await buttonOf(gm, "Ranged or thrown").click();
  await panelOf(gm).locator(".bz-options").waitFor();
  await buttonOf(gm, "Goblin 4, Enemies, Front line").click();
  await expectText(gm.page.locator(".battle-zones-card"), "Pip uses a ranged attack on Goblin 4.");
});
