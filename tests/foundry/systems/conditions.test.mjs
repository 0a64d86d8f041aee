import { expect, test } from "vitest";
import { drawFor, startFight, unitId } from "./fight.mjs";
import { PF2E } from "./stand-ins.mjs";

const iconsIn = (seat, selector) => seat.all(`${selector} .bz-conditions img`).map((icon) => icon.getAttribute("alt"));
async function change(table, work) {
  await table.run(work);
  await table.advance(1000);
}

test("a sleeper's roll from the sheet is refused by name, and the GM can override it", async () => {
  drawFor("Gamemaster");
  const { table, gm, events } = await startFight({ turn: "Goblin 1" });
  await change(table, gm.actorOf("Goblin 1").toggleStatusEffect("sleeping"));
  await gm.fromSheet("Goblin 1", "Scimitar", (item) => item.use());
  expect([gm.refusal, events("attacked")]).toEqual(["Goblin 1 cannot act: Sleeping.", []]);
  await gm.click(".bz-refusal button", "Override");
  await gm.answer("Attack");
  expect(events("attacked")).toMatchObject([{ item: "Scimitar" }]);
});

test("icons follow an effect as it is made and disabled, and a hidden unit's reach no player", async () => {
  drawFor("Alice");
  const { table, gm, alice, order, unit } = await startFight({ turn: "Brenna" });
  await order({ type: "setHidden", units: [unitId("Goblin 2")], hidden: true });
  await change(table, gm.actorOf("Goblin 2").toggleStatusEffect("grappled"));
  await change(table, gm.actorOf("Goblin 1").toggleStatusEffect("sleeping"));
  await change(table, gm.actorOf("Brenna").toggleStatusEffect("poisoned"));
  await alice.click(".bz-item .bz-action-button", "Longsword");
  expect(iconsIn(alice, ".bz-hero")).toEqual(["Poisoned"]);
  expect(iconsIn(alice, ".bz-options")).toEqual(["Sleeping", "Incapacitated", "Unconscious"]);
  await alice.click("[data-action=openSheet]");
  expect(iconsIn(alice, ".bz-sheet .bz-unit")).toEqual(["Poisoned"]);
  const cards = alice.client.game.messages.filter(({ visible }) => visible).map(({ content }) => content);
  expect(alice.client.document.body.innerHTML + cards.join()).not.toMatch(/Grappled|cannot move/);

  await change(table, gm.actorOf("Goblin 1").effects.contents[0].update({ disabled: true }));
  expect(unit("Goblin 1")).not.toHaveProperty("incapacitated");
  expect(iconsIn(alice, ".bz-options")).toEqual([]);
});

test("pf2e's Stunned 1 leaves the turn, and an unidentified effect is never named", async () => {
  drawFor();
  const { table, gm, unit } = await startFight({ system: PF2E, items: {}, turn: "Goblin 1" });
  const give = (name, system) =>
    change(table, gm.actorOf("Goblin 1").createEmbeddedDocuments("Item", [{ name, type: "condition", system }]));
  await give("Stunned 1", { slug: "stunned", value: { value: 1 } });
  expect(unit("Goblin 1").conditions).toMatchObject([{ name: "Stunned 1" }]);
  expect(unit("Goblin 1")).not.toHaveProperty("incapacitated");
  await give("Paralyzed", { slug: "paralyzed", value: { value: null }, unidentified: true });
  expect(unit("Goblin 1").incapacitated).toBe(true);
  expect(JSON.stringify(gm.client.game.combat._source)).not.toMatch(/paralyzed/i);
});

test("one Undo takes back a blow whose victim the game system has marked unconscious", async () => {
  drawFor();
  const { table, gm, order, unit } = await startFight({ turn: "Goblin 1" });
  await order({ type: "attack", unit: unitId("Goblin 1"), kind: "melee", targets: [unitId("Brenna")] });
  await table.run(gm.actorOf("Brenna").update({ "system.attributes.hp.value": 0 }));
  await change(table, gm.actorOf("Brenna").toggleStatusEffect("unconscious"));
  expect(unit("Brenna").status).toBe("down");
  await order({ type: "undo" });
  await table.advance(1000);
  expect([unit("Brenna").status, unit("Goblin 1").budget.actions]).toEqual(["active", 1]);
});

test("a player who escapes a grapple takes its status off, and moves without asking the GM", async () => {
  drawFor();
  const { table, alice, unit } = await startFight({ turn: "Brenna" });
  const move = () => table.run(alice.api.submit({ type: "move", unit: unitId("Brenna"), to: "rear" }));
  await change(table, alice.actorOf("Brenna").toggleStatusEffect("grappled"));
  expect(await move()).toMatchObject({ error: { code: "unitImmobile", condition: "Grappled" } });
  await table.run(alice.actorOf("Brenna").toggleStatusEffect("grappled"));
  expect(await move()).toEqual({ ok: true });
  expect(unit("Brenna").budget.freeMoves).toBe(0);
});
