import { afterAll, beforeAll, expect, test } from "vitest";
import { midiStandIn } from "../foundry/systems/midi-stand-in.mjs";
import { idOf, readyEncounter, startBrowserTable } from "../support/browser.mjs";
import { answer, buttonOf, expectText, panelOf, snapshot } from "../support/panel.mjs";

let table, gm, alice;

const targetsOf = (tab) => tab.evaluate(() => [...game.user.targets].map(({ name }) => name).sort());

beforeAll(async () => {
  const encounter = readyEncounter("systems");
  encounter.system.version = "6.0.6";
  // Enough items that her list can be searched.
  const { items } = encounter.actors.find(({ name }) => name === "Ysolde");
  const dagger = items.find(({ name }) => name === "Dagger");
  items.push(
    ...[1, 2, 3, 4, 5, 6].map((number) => ({ ...dagger, _id: idOf(`Knife${number}`), name: `Knife ${number}` })),
  );
  encounter.modules = [midiStandIn(14)];
  table = await startBrowserTable({ encounter, generation: 14 });
  [gm, alice] = [await table.join("Gamemaster", { theme: "light" }), await table.join("Alice")];
  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await panelOf(gm).getByText("Goblin 8 chooses").first().waitFor();
  await gm.evaluate(async () => {
    const { getBattle, submit } = game.modules.get("battle-zones").api;
    const idsOf = (pattern) => getBattle().units.flatMap(({ id, name }) => (pattern.test(name) ? id : []));
    await submit({ type: "presetSeat", units: idsOf(/Brenna|Pip|[123]/), at: "front" });
    await submit({ type: "presetSeat", units: idsOf(/Tamsin|8/), at: "far" });
    await submit({ type: "presetSeat", units: idsOf(/Oswin|Ysolde|[4-7]/), at: "rear" });
    await submit({ type: "setTurn", unit: idsOf(/Ysolde/)[0] });
  });
  await panelOf(alice).getByRole("searchbox").waitFor();
});
afterAll(() => table.close());

test("a wizard finds a spell, aims it at a line, and is held to Foundry's targets when rolling from the sheet", async () => {
  await snapshot(alice, "systems-list");
  await panelOf(alice).getByRole("searchbox").pressSequentially("fi");
  await buttonOf(alice, /^Firestorm/).dblclick({ delay: 100 });
  await panelOf(alice).locator(".bz-options").waitFor();
  await snapshot(alice, "systems-area");
  expect(await alice.violations("#battle-zones-panel")).toEqual([]);
  await buttonOf(alice, /Goblin 1, Goblin 2, Goblin 3/).click();
  await expect.poll(() => targetsOf(alice)).toEqual(["Goblin 1", "Goblin 2", "Goblin 3"]);
  await answer(alice, "Cast");
  await expectText(panelOf(gm).locator(".bz-blows"), "Ysolde uses Firestorm on Goblin 1, Goblin 2, Goblin 3.");
  await expect.poll(() => targetsOf(alice)).toEqual([]);

  await alice.target("Goblin 8");
  await alice.click("Ysolde", { button: "right" });
  await alice.page.getByTitle("Open the sheet").click();
  const sheet = alice.page.locator(".stand-in-sheet");
  await sheet.getByRole("button", { name: "Dagger", exact: true }).click();
  await sheet.locator("[data-action=close]").click();
  await expectText(panelOf(alice).getByRole("alert"), "Goblin 8");

  await buttonOf(alice, /^Dagger/).click();
  await panelOf(alice).locator(".bz-options").waitFor();
  await alice.click("Goblin 4");
  await expect.poll(() => targetsOf(alice)).toEqual(["Goblin 4"]);
  await answer(alice, "Throw");
  await expectText(panelOf(gm).locator(".bz-blows"), "Ysolde uses Dagger on Goblin 4.");
  expect(await alice.evaluate(() => globalThis.MidiQOL.applied)).toMatchObject([
    { item: "Firestorm", targets: ["Goblin 1", "Goblin 2", "Goblin 3"] },
    { item: "Dagger", targets: ["Goblin 4"] },
  ]);
  expect(table.errors).toEqual([]);
});

test("the GM corrects HP and reclassifies an item on the unit sheet", async () => {
  await panelOf(gm).locator("[data-change=pick]").selectOption({ label: "Ysolde" });
  await panelOf(gm).locator("[data-action=openSheet]").click();
  const sheet = gm.page.locator(".battle-zones-sheet");
  await sheet.getByLabel("Correct the HP").fill("5");
  await gm.page.keyboard.press("Enter");
  await expectText(panelOf(alice).locator(".bz-health"), "5 / 14");

  await sheet.getByText("Reclassify items").click();
  await sheet.getByLabel("Reach: Dagger").selectOption({ label: "Spell, Near" });
  await sheet.getByLabel("Area: Dagger").check();
  await expectText(buttonOf(alice, /^Dagger/), "at range · area");
  await snapshot(gm, "systems-sheet");
  expect([await gm.violations(".battle-zones"), table.errors]).toEqual([[], []]);
});
