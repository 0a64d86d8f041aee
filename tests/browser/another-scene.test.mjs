import { expect, onTestFinished, test } from "vitest";
import { startBrowserTable } from "../support/browser.mjs";
import { expectStatus, lineUnder, panelOf, pointOn } from "../support/panel.mjs";

test("a player's drag works while the GM is looking at another scene, where the module shows nothing", async () => {
  const table = await startBrowserTable({ encounter: "lines", generation: 14 });
  onTestFinished(() => table.close());
  const [gm, alice] = [await table.join("Gamemaster"), await table.join("Alice")];
  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await panelOf(gm)
    .locator(".bz-card", { hasText: "Seat the waiting NPCs" })
    .getByRole("combobox")
    .selectOption({ label: "Front" });
  await expectStatus(alice, "Oswin chooses");

  await gm.page.getByRole("button", { name: "Empty Field", exact: true }).click();
  await panelOf(gm).waitFor({ state: "detached" });
  await alice.drag("Oswin", pointOn("allies", "far"));
  await expectStatus(alice, "Ysolde chooses");
  await expect.poll(() => lineUnder(alice, "Oswin")).toBe("allies far");
  // Only the table's own layers are left: regions and tokens.
  const shown = await gm.evaluate(() => [
    canvas.scene.name,
    canvas.interface.children.map(({ zIndex }) => zIndex).sort(),
  ]);
  expect([shown, await panelOf(gm).count(), table.errors]).toEqual([["Empty Field", [100, 200]], 0, []]);
});
