import { afterAll, beforeAll, expect, test } from "vitest";
import { startBrowserTable } from "../support/browser.mjs";
import { expectText, snapshot } from "../support/panel.mjs";

const WINDOW = "#battle-zones-self-check";
let table;

beforeAll(async () => (table = await startBrowserTable()));
afterAll(() => table?.close());

test.each(["dark", "light"])("a GM runs the self-check from the settings and copies its report (%s)", async (theme) => {
  const gm = await table.join("Gamemaster", { theme, permissions: ["clipboard-read", "clipboard-write"] });
  const press = (name) => gm.page.getByRole("button", { name }).click();
  const alert = gm.page.locator(WINDOW).getByRole("alert");
  const copied = async () => {
    await press("Copy the report");
    return gm.evaluate(() => navigator.clipboard.readText());
  };
  const scenes = await gm.evaluate(() => game.scenes.size);

  await press("Game Settings");
  await press("Open the self-check");
  await press("Run the self-check");
  await expectText(alert, "Foundry behaves as Battle Zones expects.");
  await expect.poll(copied).toContain("[ok] canvas");
  expect(await copied()).not.toMatch(/FAILED|not tried/);

  await gm.evaluate(() => void (canvas.interface.sortableChildren = false));
  await press("Run the self-check");
  await expectText(alert, "Failed checks: 1.");
  await expect.poll(copied).toMatch(/\[FAILED] canvas: .*\(#2\)/);
  await snapshot(gm, `self-check-${theme}`);
  expect(await gm.violations(WINDOW)).toEqual([]);
  expect(await gm.evaluate(() => game.scenes.size)).toBe(scenes);
  expect(table.errors).toEqual([]);
  await gm.close();
});
