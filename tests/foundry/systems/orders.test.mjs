import { expect, test } from "vitest";
import { startFight } from "./fight.mjs";

test("an ordered attack is the game system's own roll, and a cancelled roll spends nothing", async () => {
  const { gm, events, unit } = await startFight({ turn: "Goblin 1" });
  await gm.click("[data-do=openOrders]");
  await gm.click("[data-action=carryOut]");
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
