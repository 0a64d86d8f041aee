import { afterAll, beforeAll, expect, test } from "vitest";
import { idOf, readyEncounter, startBrowserTable } from "../support/browser.mjs";
import { buttonOf, choose, expectStatus, expectText, panelOf, seatEveryone, snapshot } from "../support/panel.mjs";

const CAST = ["Brenna", "Goblin 1", "Goblin 2", "Oswin"];

let table, gm, alice;

beforeAll(async () => {
  const encounter = readyEncounter("lines");
  const [combat] = encounter.combats;
  combat.combatants = combat.combatants
    .filter(({ _id }) => CAST.some((name) => idOf(`c${name}`) === _id))
    .map((combatant) => ({ ...combatant, initiative: null }));
  table = await startBrowserTable({ encounter });
  [gm, alice] = [await table.join("Gamemaster"), await table.join("Alice")];
});
afterAll(() => table.close());

const expectYetToAct = (tab, names) =>
  expect.poll(() => panelOf(tab).locator(".bz-yet-to-act button").allTextContents()).toEqual(names);

test("a GM and a player play a popcorn round with no initiative", async () => {
  await gm.page.getByRole("button", { name: "Configure" }).click();
  await gm.page.getByRole("button", { name: "Enable and set up…" }).click();
  const setup = gm.page.locator(".battle-zones-setup");
  await setup.getByLabel("Turn order").selectOption({ label: "Popcorn: each names the next" });
  await gm.page.waitForFunction(() => canvas.scene.flags["battle-zones"].setup.includes("popcorn"));
  await gm.page.keyboard.press("Escape");
  await setup.waitFor({ state: "detached" });

  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await expectStatus(gm, "Oswin chooses");
  expect(await buttonOf(gm, "Roll the rest").count()).toBe(0);
  await seatEveryone(gm, "front");
  await expectStatus(alice, "Brenna's turn");
  await expectYetToAct(alice, ["Goblin 1", "Goblin 2", "Oswin"]);

  await buttonOf(alice, "End turn").click();
  await expectText(panelOf(alice), "Who is next?");
  await snapshot(alice, "popcorn-player");
  expect(await alice.violations("#battle-zones-panel")).toEqual([]);
  await alice.click("Goblin 2");
  await expectStatus(gm, "Goblin 2's turn");
  await expectYetToAct(gm, ["Goblin 1", "Oswin"]);

  await choose(gm, "End turn", "Oswin");
  await expectStatus(alice, "Oswin's turn");
  await choose(alice, "End turn", "Goblin 1");
  await expectStatus(gm, "Goblin 1's turn");
  await buttonOf(gm, "End turn").click();
  await expectText(panelOf(gm), "Who opens round 2?");
  await snapshot(gm, "popcorn-gm");
  await panelOf(gm).locator(".bz-options").getByRole("button", { name: "Oswin" }).click();

  await expectStatus(alice, "Oswin's turn");
  await expectYetToAct(alice, ["Brenna", "Goblin 1", "Goblin 2"]);
  const tracker = () => [game.combat.round, game.combat.combatant.name, game.combat.turns.map((row) => row.initiative)];
  await expect.poll(() => alice.evaluate(tracker)).toEqual([2, "Oswin", [null, null, null, null]]);
  expect(table.errors).toEqual([]);
});
