import { buffer as bytesOf } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { idOf, readyEncounter, startBrowserTable } from "../support/browser.mjs";
import { expectText, snapshot } from "../support/panel.mjs";
import { giveWounds, ITEMS, OTHER_SYSTEM } from "../systems/other-world.mjs";

function otherWorld() {
  const encounter = { ...readyEncounter("systems"), system: OTHER_SYSTEM };
  giveWounds(encounter);
  for (const actor of encounter.actors)
    actor.items = (ITEMS[actor.name] ?? []).map((item) => ({ _id: idOf(item.name), ...item }));
  return encounter;
}

test("from the scene setup, the GM describes a system by picking, renames a line, and moves it all by file", async () => {
  const table = await startBrowserTable({ encounter: otherWorld() });
  onTestFinished(() => table.close());
  const gm = await table.join("Gamemaster");
  const { page } = gm;
  const form = page.locator("#battle-zones-system");
  const preview = form.getByRole("region", { name: "Preview" });
  const weapons = form.locator(".bz-card", { hasText: /^\s*weapon/ });
  const labels = () =>
    gm.evaluate(() => {
      const labelsIn = (part) => {
        if (!part.visible) return [];
        return part.text === undefined ? part.children.flatMap(labelsIn) : [part];
      };
      const leftToRight = (a, b) => a.getGlobalPosition().x - b.getGlobalPosition().x;
      return labelsIn(canvas.interface)
        .sort(leftToRight)
        .map(({ text }) => text);
    });

  await page.getByRole("button", { name: "Battle Zones: set up this scene" }).click();
  await page.getByRole("button", { name: "Describe the system, or rename ranges" }).click();
  await form.getByLabel("Where HP is kept").selectOption({ label: "wounds (0 / 6)" });
  await expectText(preview, "Down: 6.");
  await form.getByLabel("It counts up").check();
  await expectText(preview, "Down: 0.");
  await snapshot(gm, "any-system-hp");
  await form.locator("[data-key='item weapon']").check();
  await weapons.getByRole("combobox", { name: /^engaged/ }).selectOption({ label: "Melee" });
  await weapons.getByLabel("Any other value").selectOption({ label: "Ranged" });
  await expectText(preview, "Sling ranged");
  await snapshot(gm, "any-system-items");

  await form.getByText("Export or import").click();
  await form.getByLabel("Front", { exact: true }).fill("<b>Van</b>");
  const download = page.waitForEvent("download");
  await form.getByRole("button", { name: "Export to a file" }).click();
  const buffer = await bytesOf(await (await download).createReadStream());
  await snapshot(gm, "any-system-words");
  expect(await gm.violations("#battle-zones-system")).toEqual([]);
  const { y, height } = await form.boundingBox();
  expect(y + height).toBeLessThanOrEqual(768);

  await form.getByRole("button", { name: "Drop the changes" }).click();
  await expectText(preview, "None of its items gets a button.");
  await form.getByLabel("Import a file").setInputFiles({ name: "starfall.json", mimeType: "application/json", buffer });
  await expectText(preview, "Axe melee");
  await form.getByLabel("Rear", { exact: true }).fill("Main");
  await form.getByRole("button", { name: "Save" }).click();
  const nameplates = await gm.evaluate(() => canvas.scene.tokens.map(({ name }) => name));
  const headings = ["ALLIES", "ENEMIES"].flatMap((side) => [side, "<b>Van</b>", side, "Main", side, "Far"]);
  await expect.poll(async () => (await labels()).sort()).toEqual([...headings, ...nameplates].sort());
  const lines = (await labels()).filter((label) => ![...nameplates, "ALLIES", "ENEMIES"].includes(label));
  expect(lines).toEqual(["Far", "Main", "<b>Van</b>", "<b>Van</b>", "Main", "Far"]);
  expect(table.errors).toEqual([]);
});
