import { afterEach, expect, test } from "vitest";
import { monksTokenBar } from "../neighbours/monks-tokenbar.mjs";
import { notYourTurn } from "../neighbours/not-your-turn.mjs";
import { startBrowserTable } from "../support/browser.mjs";
import { answer, expectText, snapshot } from "../support/panel.mjs";
import { readyEncounter } from "../support/table.mjs";

let table, gm, check;

async function openSetup(generation) {
  const encounter = { ...readyEncounter("lines"), modules: [monksTokenBar(), notYourTurn()] };
  Object.assign(encounter.scenes[0], { tokenVision: true, walls: [{ c: [1800, 600, 1800, 1800] }] });
  table = await startBrowserTable({ encounter, generation });
  gm = await table.join("Gamemaster");
  await gm.page.getByRole("button", { name: "Battle Zones: set up this scene" }).click();
  check = gm.page.getByRole("region", { name: "Table check" });
  await expectRows(4);
}

afterEach(async () => {
  await table.close();
  expect(table.errors).toEqual([]);
});

const expectRows = (count) => expect.poll(() => check.locator(".bz-card").count()).toBe(count);
const button = (name) => check.getByRole("button", { name });

test.each([13, 14])("on Foundry %i the GM mends each conflict", async (generation) => {
  await openSetup(generation);
  await snapshot(gm, "table-check");
  expect(await gm.violations(".battle-zones-setup")).toEqual([]);
  await button(/Combat Turn/).click();
  await expectRows(3);
  await button(/Block Combat Movement/).click();
  await expectRows(2);
  await button(/Let tokens pass/).click();
  await expectText(gm.page.locator(".dialog"), "Stop one wall");
  await snapshot(gm, "table-check-question");
  await answer(gm, "Yes");
  await expectRows(1);
  await button(/token vision/).click();
  await answer(gm, "Yes");
  await expectText(check, "Nothing was found");
  await snapshot(gm, "table-check-clear");
});

test("a double click, or a key pressed twice, does not reach what takes the mended row's place", async () => {
  await openSetup();
  await button(/Combat Turn/).click();
  await expectRows(3);
  // The second click of a double click, placed so that it is sure to hit.
  await button(/Block Combat Movement/).hover();
  await gm.page.mouse.down({ clickCount: 2 });
  await gm.page.mouse.up({ clickCount: 2 });
  await gm.page.waitForTimeout(500);
  expect(await gm.evaluate(() => game.settings.get("NotYourTurn", "enable"))).toBe(true);

  await button(/Block Combat Movement/).press("Space");
  await expectRows(2);
  expect(await check.evaluate((section) => section === document.activeElement)).toBe(true);
  await gm.page.keyboard.press("Space");
  expect(await gm.page.getByLabel("Use Battle Zones on").isChecked()).toBe(true);
});
