import { expect, it } from "vitest";
import { gather, readyFor } from "./night.mjs";

it("a whole phase under orders on the Ground Grid is one save of the battle", async () => {
  const { gm, table } = await gather({ encounter: readyFor("ground") });
  await table.run(gm.combat.startCombat());
  const places = gm.battle.units.map(({ id }) => {
    const { x, y } = gm.scene.tokens.get(id);
    return { unit: id, at: [x / 100 - 4, y / 100 - 3] };
  });
  await gm.play({ type: "approve" }, { type: "deploy", places });
  const acting = gm.battle.units.filter((each) => each.acting).map(({ id }) => id);
  expect(acting.length).toBeGreaterThan(2);
  table.saves.length = 0;
  await gm.play({ type: "giveOrders", orders: [{ units: acting, stance: "fallBack" }] });
  const ofBattle = table.saves.filter(({ entries }) => JSON.stringify(entries).includes('"head":'));
  expect([ofBattle.length, gm.battle.orders]).toEqual([1, undefined]);
});
