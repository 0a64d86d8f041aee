import { expect, onTestFinished, test } from "vitest";
import { readyEncounter, startBrowserTable } from "../support/browser.mjs";
import { unitsOf } from "../support/fights.mjs";
import { buttonOf, expectText, panelOf, snapshot } from "../support/panel.mjs";

async function begun(id) {
  const encounter = readyEncounter(id);
  const flags = encounter.scenes[0].flags["battle-zones"];
  flags.setup = JSON.stringify({ ...JSON.parse(flags.setup), selfSeating: true });
  const table = await startBrowserTable({ encounter });
  onTestFinished(async () => {
    await table.close();
    expect(table.errors).toEqual([]);
  });
  const gm = await table.join("Gamemaster");
  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  return { table, gm };
}
const roundOn = (tab) => tab.evaluate(() => game.modules.get("battle-zones").api.getBattle()?.round);

test("a player chooses ahead of her slot, and her choice outlasts a reload", async () => {
  const { table, gm } = await begun("systems");
  const alice = await table.join("Alice", { canvas: false });
  await expectText(panelOf(alice), "Choose ahead for Brenna");
  await panelOf(alice).locator("[data-command*=chooseAhead]", { hasText: "Rear" }).first().click();
  const pressed = panelOf(alice).locator("[data-command*=chooseAhead][aria-pressed=true]");
  await expectText(pressed, "Rear");
  await alice.reload();
  await expectText(pressed, "Rear");
  expect(await alice.violations("#battle-zones-board")).toEqual([]);
  await snapshot(alice, "seating-ahead");
  await snapshot(gm, "seating-gm");
});

test("zones reach round 1 with no choosing, and after Undo the GM accepts the tokens", async () => {
  const { gm } = await begun("zones");
  await expect.poll(() => roundOn(gm)).toBe(1);
  const places = async () => (await unitsOf(gm)).map(({ side, at }) => `${side} ${at}`);
  const ends = await places();
  await snapshot(gm, "seating-ends");
  await buttonOf(gm, /^Undo/).click();
  await expectText(panelOf(gm), "After Undo this waits for you");
  await snapshot(gm, "seating-undone");
  await buttonOf(gm, "Accept tokens where they stand").click();
  await expect.poll(() => roundOn(gm)).toBe(1);
  expect(await places()).toEqual(ends);
});
