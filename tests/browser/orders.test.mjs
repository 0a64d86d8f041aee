import { afterEach, expect, test } from "vitest";
import { startBrowserTable } from "../support/browser.mjs";
import { buttonOf, closeWith, expectStatus, expectText, panelOf, snapshot, openGmTools } from "../support/panel.mjs";
import { idOf, readyEncounter } from "../support/table.mjs";

const NPCS = 40;
const LURKER = "Lurker";

let table;
afterEach(async () => {
  await table.close();
  expect(table.errors).toEqual([]);
});

/** Relay Ridge with forty enemies, who act first. One is hidden, and too far off to fire. */
function swarm() {
  const encounter = readyEncounter("ground");
  const [[scene], [combat]] = [encounter.scenes, encounter.combats];
  const { blocked } = JSON.parse(scene.flags["battle-zones"].setup).layouts.ground;
  const squad = scene.tokens.find(({ name }) => name === "Squad 1");
  const squares = Array.from({ length: 72 }, (_, index) => [13 - Math.floor(index / 12), index % 12])
    .filter(([x, y]) => !blocked.some((rock) => rock[0] === x && rock[1] === y))
    .map(([x, y]) => ({ x: 400 + x * 100, y: 300 + y * 100 }))
    .filter(({ x, y }) => !scene.tokens.some((token) => token.x === x && token.y === y));
  const enemies = scene.tokens.filter(({ disposition }) => disposition < 0).length;
  squares.slice(0, NPCS - enemies).forEach((square, index) => {
    const name = index === 0 ? LURKER : `Trooper ${index}`;
    scene.tokens.push({ ...squad, ...square, _id: idOf(`t${index}x`), name, hidden: index === 0 });
    combat.combatants.push({
      _id: idOf(`c${index}x`),
      sceneId: scene._id,
      tokenId: idOf(`t${index}x`),
      initiative: 50,
    });
  });
  return encounter;
}

const battleOf = (tab) => tab.evaluate(() => game.modules.get("battle-zones").api.getBattle());
const placesOf = (tab) => tab.evaluate(() => canvas.scene.tokens.map(({ _source: { x, y } }) => [x, y]));
const cardsOf = (tab) => tab.page.locator(".battle-zones-card");
const press = (within, name) => within.getByRole("button", { name, exact: true }).click();

test("forty NPCs take their phase in two clicks and one card, Undo takes it back, and the report tells it", async () => {
  table = await startBrowserTable({ encounter: swarm() });
  const [gm, bob] = [await table.join("Gamemaster"), await table.join("Bob")];
  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await buttonOf(gm, "Post the opening notice").click();
  await expectText(cardsOf(bob), "Hold the relay");
  await snapshot(bob, "orders-notice");
  await buttonOf(gm, /Accept tokens where they stand/).click();
  await buttonOf(gm, "Approve all").click();
  await expectStatus(gm, "Enemies to act");
  const [before, places, cards] = [await battleOf(gm), await placesOf(gm), await cardsOf(gm).count()];
  expect(before.units.filter(({ acting }) => acting)).toHaveLength(NPCS);

  const orders = gm.page.locator("#battle-zones-orders");
  await gm.evaluate(() => document.addEventListener("click", () => (window.clicks = (window.clicks ?? 0) + 1), true));
  await buttonOf(gm, "Orders").click();
  await expectText(orders, `Units (${NPCS})`);
  await expectText(orders.getByRole("status").first(), "would move");
  await snapshot(gm, "orders-preview");
  expect(await gm.violations("#battle-zones-orders")).toEqual([]);
  await press(orders, "Carry it out");
  await expectStatus(bob, "Allies to act");
  expect(await gm.evaluate(() => window.clicks)).toBe(2);
  expect(await cardsOf(gm).count()).toBeLessThanOrEqual(cards + 2);
  await expect.poll(() => placesOf(bob)).not.toEqual(places);
  // The rear rank starts hemmed in, and waits for the others to make room.
  expect((await battleOf(gm)).units.find(({ name }) => name === "Trooper 10").at[0]).toBeLessThan(13);
  await cardsOf(bob).locator("summary").last().click();
  await expectText(cardsOf(bob).locator("details"), "Trooper 1 moves");
  expect((await cardsOf(bob).allTextContents()).join()).not.toContain(LURKER);
  await snapshot(bob, "orders-card");

  await buttonOf(gm, "Undo").click();
  await expectStatus(bob, "Enemies to act");
  await expectText(cardsOf(bob).last(), "All that was done under orders.");
  expect(await battleOf(gm)).toEqual(before);
  await expect.poll(() => placesOf(bob)).toEqual(places);
  await buttonOf(gm, "Redo").click();
  await expectStatus(gm, "Allies to act");
  await openGmTools(gm);
  await expectText(panelOf(gm), "Alice (offline)");

  await buttonOf(gm, "Odds").click();
  const odds = gm.page.locator("#battle-zones-odds");
  await expect.poll(() => odds.innerText()).toMatch(/Enemies\s+\d+% ± \d+/);
  await snapshot(gm, "orders-odds");
  expect(await gm.violations("#battle-zones-odds")).toEqual([]);
  await press(odds, "Cancel");
  await expectText(odds, "Count again");
  await closeWith(odds.locator("[data-action=close]"));

  await gm.page.getByRole("button", { name: "End Combat" }).click();
  await gm.page.getByRole("button", { name: "Yes" }).click();
  await buttonOf(gm, "Failure").click();
  await expectText(cardsOf(bob), "It ends in failure.");
  await buttonOf(gm, "After-action report").click();
  const report = gm.page.locator(".battle-zones-report");
  for (const text of ["It ends in failure.", "Hold the relay", "Casualties", "Alice", "Units standing", "Round 1"])
    await expectText(report, text);
  await snapshot(gm, "orders-report");
  expect(await gm.violations(".battle-zones-report")).toEqual([]);
  await report.getByRole("button", { name: "Share it with the players" }).dblclick();
  const shared = () => bob.evaluate(() => game.journal.map((entry) => JSON.stringify(entry.toObject())));
  await expect.poll(shared).toEqual([expect.stringContaining("Hold the relay")]);
  expect((await shared()).join()).not.toContain(LURKER);
});
