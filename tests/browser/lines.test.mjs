import { afterAll, beforeAll, expect, test } from "vitest";
import { blankWithTracker } from "../support/table.mjs";
import { startBrowserTable } from "../support/browser.mjs";
import {
  answer,
  buttonOf,
  choose,
  expectStatus,
  expectText,
  lineUnder,
  panelOf,
  pointOn,
  snapshot,
} from "../support/panel.mjs";

let table, gm, alice, bob;

beforeAll(async () => {
  table = await startBrowserTable({ encounter: blankWithTracker() });
  [gm, alice, bob] = [await table.join("Gamemaster"), await table.join("Alice"), await table.join("Bob")];
});
afterAll(() => table.close());

const chatOf = (tab) => tab.page.locator(".battle-zones-card");
const refusalOf = (tab) => panelOf(tab).getByRole("alert");
const expectLine = (tab, name, line) => expect.poll(() => lineUnder(tab, name)).toBe(line);

test("a GM and two players play a Battle-Grid fight from enabling the scene to the end of combat", async () => {
  const home = await gm.position("Brenna");

  await gm.page.getByRole("button", { name: "Configure" }).click();
  await gm.page.getByRole("button", { name: "Enable and set up…" }).click();
  const setup = gm.page.locator(".battle-zones-setup");
  await setup.getByLabel("Use Battle Zones on Forest Road").check();
  await setup.getByLabel("NPCs seat themselves").uncheck();
  await alice.page.getByRole("button", { name: "Battle Zones: actions and rules" }).waitFor();
  await snapshot(gm, "setup");
  await gm.page.keyboard.press("Escape");
  await setup.waitFor({ state: "detached" });

  // Seating follows the tracker, also when initiatives change under it.
  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await gm.queueDice(2, 2, 2);
  await buttonOf(gm, "Roll the rest").click();
  await buttonOf(gm, "Roll the rest").waitFor({ state: "detached" });
  await gm.evaluate(async () => {
    const order = ["Pip", "Goblin 1", "Brenna", "Tamsin", "Ysolde", "Oswin"];
    const rank = (name) => (order.includes(name) ? 30 - order.indexOf(name) : 10 - Number(name.at(-1)));
    const updates = game.combat.turns.map(({ id, name }) => ({ _id: id, initiative: rank(name) }));
    await game.combat.updateEmbeddedDocuments("Combatant", updates);
  });
  await expectStatus(alice, "Goblin 8 chooses");
  await buttonOf(gm, "Goblin 1 is surprised").click();
  await expectLine(alice, "Goblin 1", "enemies front");
  await panelOf(gm).getByLabel("Where Goblin 2 seats itself").selectOption({ label: "Far" });
  await expectText(panelOf(gm), "Seat the waiting NPCs (6)");
  await panelOf(gm)
    .locator(".bz-card", { hasText: "Seat the waiting NPCs" })
    .getByRole("combobox")
    .selectOption({ label: "Rear" });
  await expectStatus(bob, "Oswin chooses");
  await expectLine(bob, "Goblin 2", "enemies far");
  await snapshot(alice, "seating");

  await buttonOf(alice, "Rear line").click();
  await expectStatus(alice, "Ysolde chooses");
  await alice.drag("Ysolde", pointOn("allies", "far"));
  await expectLine(gm, "Ysolde", "allies far");
  await bob.reload();
  await expectStatus(bob, "Tamsin chooses");
  await buttonOf(bob, "Rear line").click();
  await expectStatus(gm, "Brenna chooses");
  await buttonOf(gm, "Front line").click();
  await expectStatus(bob, "Pip chooses");
  await buttonOf(bob, "Far line").click();
  await expectStatus(alice, "Pip's turn");

  // A refused drag moves nothing, and says why.
  await expectLine(bob, "Pip", "allies far");
  expect(await buttonOf(bob, /^Melee Melee needs the front line\. Move forward first\./).isDisabled()).toBe(true);
  const before = await bob.position("Pip");
  await bob.drag("Pip", pointOn("allies", "front"));
  await expectText(refusalOf(bob), "A Move goes one line.");
  await snapshot(bob, "refusal");
  expect(await gm.position("Pip")).toEqual(before);

  // A keyboard move is a move command, and spends the turn's action.
  await bob.click("Pip");
  await bob.page.keyboard.press("ArrowRight");
  await expectLine(gm, "Pip", "allies rear");
  await expectText(panelOf(bob), "Pip has no actions left. End the turn.");
  await buttonOf(bob, "End turn").click();

  await expectStatus(gm, "Goblin 1's turn");
  await choose(gm, "Melee", "Brenna");
  await expectText(chatOf(bob), "Goblin 1 uses a melee attack on Brenna.");
  await snapshot(gm, "gm");
  await gm.page.getByRole("button", { name: "Next Turn" }).click();

  await expectStatus(alice, "Brenna's turn");
  await alice.target("Goblin 1");
  await buttonOf(alice, "Melee").click();
  await snapshot(alice, "melee");
  await buttonOf(alice, /^Your targets: Goblin 1/).click();
  await expectText(chatOf(gm), "Brenna uses a melee attack on Goblin 1.");

  // The only goblin on the front falls, and its side slips.
  await gm.page.getByRole("button", { name: "Mark Goblin 1 defeated" }).click();
  await expectLine(alice, "Goblin 3", "enemies front");
  await expectLine(alice, "Goblin 2", "enemies rear");
  await expectText(chatOf(bob), "the Enemies slip one line forward");
  expect(JSON.stringify(await alice.notifications())).toContain("slip one line forward");

  await alice.reload();
  await expectText(panelOf(alice), "Brenna has no actions left.");
  await gm.reload();
  await buttonOf(gm, "Undo").click();
  await expectLine(alice, "Goblin 3", "enemies rear");
  await expectLine(alice, "Goblin 2", "enemies far");
  await expect.poll(() => alice.evaluate(() => game.combat.turns.some(({ defeated }) => defeated))).toBe(false);
  await expect
    .poll(() =>
      buttonOf(alice, /^Melee/)
        .first()
        .isEnabled(),
    )
    .toBe(true);
  await buttonOf(alice, "End turn").click();

  // A lit target is chosen by clicking it on the map.
  await expectStatus(bob, "Tamsin's turn");
  await buttonOf(bob, "Ranged or thrown").click();
  await panelOf(bob).locator(".bz-options").waitFor();
  await snapshot(bob, "fight");
  await bob.click("Goblin 5");
  await expectText(chatOf(gm), "Tamsin uses a ranged attack on Goblin 5.");

  await gm.page.getByRole("button", { name: "End Combat" }).click();
  await answer(gm, "Yes");
  await buttonOf(gm, "Put tokens back").click();
  await expect.poll(() => alice.position("Brenna")).toEqual(home);
  await buttonOf(gm, "Done").click();
  await answer(gm, "Yes");
  for (const tab of [gm, alice, bob]) await panelOf(tab).waitFor({ state: "detached" });
  expect(table.errors).toEqual([]);
});
