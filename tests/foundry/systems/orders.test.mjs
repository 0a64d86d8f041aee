import { beforeEach, expect, test } from "vitest";
import { drawFor, startFight } from "./fight.mjs";

beforeEach(() => drawFor("Gamemaster"));

test("an ordered unit attacks with its own weapon, with no dialog and no card of the game system's", async () => {
  const { gm, events, unit, order } = await startFight({ turn: "Goblin 1" });
  const hp = () => gm.actorOf("Brenna").system.attributes.hp.value;
  const full = hp();
  gm.client.queueDice(19, 5);
  await order({ type: "giveOrders", orders: [{ units: [unit("Goblin 1").id] }] });
  expect(events("attacked")).toEqual([expect.objectContaining({ item: "Scimitar", outcome: "hit" })]);
  expect([gm.cards.length, unit("Goblin 1").acting, hp()]).toEqual([0, false, full]);
  await gm.click(".bz-hits button", "Apply");
  expect(full - hp()).toBe(Number(events("attacked")[0].working.match(/(\d+) slashing/)[1]));
});

test("where that roll is vetoed, Roll it starts the system's usual roll, and a cancelled one spends nothing", async () => {
  const { gm, events, unit } = await startFight({ turn: "Goblin 1" });
  gm.client.Hooks.once("dnd5e.preRollAttack", () => false);
  await gm.click('[data-focus="orders.open"]');
  await gm.click("[data-key=carryOut]");
  expect([gm.cards.length, events("attacked")]).toEqual([0, []]);

  await gm.click(".bz-urgent button", "Roll it");
  await gm.answer(null);
  expect([events("attacked"), unit("Goblin 1").acting]).toEqual([[], true]);

  await gm.click(".bz-urgent button", "Roll it");
  await gm.answer("Attack");
  expect(events("attacked")).toEqual([
    expect.objectContaining({ unit: unit("Goblin 1").id, item: expect.any(String) }),
  ]);
  expect(gm.cards.length).toBeGreaterThan(0);
  expect(unit("Goblin 1").acting).toBe(false);
});
