import { expect, test } from "vitest";
import { startFight } from "./systems/fight.mjs";

test("a player who takes off the status that holds her character asks the GM, who allows it with a click", async () => {
  const { table, gm, alice, unit } = await startFight({ turn: "Brenna" });
  async function toggle(status) {
    await table.run(alice.actorOf("Brenna").toggleStatusEffect(status));
    await table.advance(1000);
  }
  const textFor = ({ client }) => client.document.body.textContent;
  for (const status of ["poisoned", "poisoned", "paralyzed"]) await toggle(status);
  expect(unit("Brenna").incapacitated).toBe(true);
  expect(textFor(gm)).not.toContain("End a condition");

  await toggle("paralyzed");
  expect(unit("Brenna").incapacitated).toBe(true);
  expect(textFor(alice)).toContain("You have asked the GM. End a condition");
  expect(textFor(gm)).toContain("asks for Brenna. End a condition");
  await gm.click("button", "Allow");
  expect([unit("Brenna").incapacitated, unit("Brenna").immobile]).toEqual([undefined, undefined]);
});
