import { expect, onTestFinished, test } from "vitest";
import { idOf, readyEncounter, startBrowserTable } from "../support/browser.mjs";
import { answer, buttonOf, expectStatus, expectText, panelOf, snapshot } from "../support/panel.mjs";
import { dnd5e } from "../systems/fixtures.mjs";

const unit = (name) => idOf(`t${name}`);
const goblins = (...numbers) => numbers.map((number) => `Goblin ${number}`);
const submit = (tab, command) =>
  tab.evaluate((command) => game.modules.get("battle-zones").api.submit(command), command);
const stateOf = (tab, name) =>
  tab.evaluate(
    (id) =>
      game.modules
        .get("battle-zones")
        .api.getBattle()
        .units.find((each) => each.id === id),
    unit(name),
  );
const iconsIn = (root) => root.locator(".bz-conditions").getByRole("img", { name: "Sleeping" });

function ambushInCircles() {
  const encounter = readyEncounter("systems");
  const flags = encounter.scenes[0].flags["battle-zones"];
  const circles = { rules: "gridless", layouts: { gridless: { method: "circles" } } };
  flags.setup = JSON.stringify({ ...JSON.parse(flags.setup), ...circles });
  const cone = dnd5e.spell("Cone", { units: "self" }, { template: { type: "cone", size: "15", units: "ft" } });
  encounter.actors.find(({ name }) => name === "Ysolde").items = [{ _id: idOf("Cone"), img: "art/flame.svg", ...cone }];
  return encounter;
}

test("two goblins are put to sleep, Brenna walks away from them unharmed, and a cone catches two of eight", async () => {
  const table = await startBrowserTable({ encounter: ambushInCircles() });
  onTestFinished(async () => {
    await table.close();
    expect(table.errors).toEqual([]);
  });
  const [gm, alice] = [await table.join("Gamemaster", { theme: "light" }), await table.join("Alice")];
  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await expectStatus(gm, "Goblin 8 chooses");
  const seat = (names, at) => submit(gm, { type: "presetSeat", units: names.map(unit), at });
  await seat(goblins(1, 2), "center");
  await seat(goblins(3, 4, 5, 6, 7, 8), "ring:2:3");
  const place = async (names, at) => {
    for (const name of names) await submit(gm, { type: "place", unit: unit(name), at });
  };
  await place(["Pip", "Tamsin", "Oswin", "Ysolde"], "ring:1:5");
  await submit(gm, { type: "setTurn", unit: unit("Brenna") });
  await expectStatus(alice, "Brenna's turn");
  const walkAway = panelOf(alice).locator(`.bz-options .bz-legal[data-command*='"ring:1:0"']`);
  // Only a unit that is Engaged can Disengage.
  await buttonOf(alice, /^Disengage/).click();
  await walkAway.waitFor();

  for (const name of goblins(1, 2)) {
    await gm.click(name, { button: "right" });
    await gm.page.locator("#token-hud").getByRole("button", { name: "Sleeping" }).click();
    await expect.poll(() => stateOf(alice, name), { timeout: 5000 }).toMatchObject({ incapacitated: true });
    // It may cover the next goblin.
    await gm.page.locator("#token-hud").evaluate((hud) => hud.remove());
  }
  await snapshot(gm, "conditions-hud");
  await alice.click("Brenna", { button: "right" });
  await alice.page.locator("#token-hud").getByRole("button", { name: "Poisoned" }).click();
  await panelOf(alice).getByRole("img", { name: "Poisoned" }).waitFor();
  await alice.reload();
  await buttonOf(alice, /^Longsword/).click();
  await expect.poll(() => iconsIn(panelOf(alice).locator(".bz-options")).count()).toBe(2);
  await snapshot(alice, "conditions-targets");
  expect(await alice.violations("#battle-zones-panel")).toEqual([]);

  await buttonOf(alice, /^Move/).click();
  await walkAway.click();
  await expect.poll(async () => (await stateOf(gm, "Brenna")).at).toBe("ring:1:0");
  expect(await gm.page.locator(".battle-zones-card").allInnerTexts()).not.toContainEqual(
    expect.stringMatching(/parting/i),
  );
  await expectText(panelOf(alice).locator(".bz-health"), "28 / 28");
  await gm.page.locator(".battle-zones-card").getByRole("img", { name: "Poisoned" }).first().waitFor();

  await place(["Pip"], "center");
  await submit(gm, { type: "setTurn", unit: unit("Goblin 1") });
  await expectText(panelOf(gm), "Goblin 1 cannot move: Sleeping.");
  await iconsIn(panelOf(gm).locator(".bz-hero")).waitFor();
  expect(await panelOf(gm).innerText()).not.toContain("turns tail");
  await panelOf(gm).locator("[data-action=openSheet]").click();
  const sheet = gm.page.locator(".battle-zones-sheet");
  await iconsIn(sheet.locator(".bz-unit")).waitFor();
  await snapshot(gm, "conditions-sheet");
  await submit(gm, { type: "giveOrders", orders: [{ units: [unit("Goblin 1")] }] });
  await expectText(alice.page.locator(".battle-zones-card"), "Goblin 1 is in no condition to act");

  await place(["Ysolde", ...goblins(3, 4, 5, 6, 7, 8)], "center");
  await submit(gm, { type: "setTurn", unit: unit("Ysolde") });
  await buttonOf(alice, /^Cone/).click();
  const area = panelOf(alice).locator(".bz-options button", { hasText: "2 of 10" });
  await area.waitFor();
  expect(
    await panelOf(alice)
      .locator(".bz-ticks")
      .first()
      .getByRole("checkbox", { name: /Goblin/ })
      .count(),
  ).toBe(8);
  await snapshot(alice, "conditions-cone");
  await area.click();
  await answer(alice, "Cast");
  await expect
    .poll(() => panelOf(gm).locator(".bz-blows").innerText())
    .toMatch(/^Ysolde uses Cone on Goblin \d, Goblin \d\./);
});
