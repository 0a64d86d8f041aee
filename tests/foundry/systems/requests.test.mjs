import { describe, expect, test } from "vitest";
import { pf2e } from "../../systems/fixtures.mjs";
import { drawFor, startFight, unitId } from "./fight.mjs";
import { PF2E } from "./stand-ins.mjs";

const attackRolls = (seat) => seat.cards.filter(({ flavor }) => flavor?.includes("attack roll")).length;
const ONE_ATTACK = { options: { lines: { repeatAttacks: false } } };

describe("an allowed weapon request", () => {
  /** Oswin is on the rear line, and asks to use his mace. */
  async function asked() {
    const fight = await startFight({ turn: "Oswin" });
    await fight.alice.click(".bz-item [aria-disabled]");
    await fight.alice.click(".bz-options button", "Goblin 1");
    await fight.alice.click("[data-action=overrule]");
    const allow = () => fight.gm.click(".bz-card button", "Allow");
    const tally = () => ({ rolls: attackRolls(fight.alice), charges: fight.events("attacked").length });
    return { ...fight, allow, tally };
  }

  test("names the weapon, and is charged only by its roll, which can be made again after a cancelled dialog", async () => {
    const { alice, gm, allow, tally, events, unit } = await asked();
    expect(gm.texts(".bz-urgent")[0]).toMatch(/Melee with Mace: Goblin 1.*front line.*Actions: 1 of 1 → 0 of 1/);
    await allow();
    await alice.answer(null);
    expect([tally(), unit("Oswin").budget.actions]).toEqual([{ rolls: 0, charges: 0 }, 1]);

    await alice.click(".bz-card button", "Roll it");
    await alice.answer("Attack");
    expect([tally(), unit("Oswin").budget.actions]).toEqual([{ rolls: 1, charges: 1 }, 0]);
    expect(events("attacked")).toMatchObject([{ item: "Mace", targets: [unitId("Goblin 1")] }]);
    await alice.fromSheet("Oswin", "Mace", (item) => item.use());
    expect([alice.refusal, alice.texts(".bz-card button")]).toEqual([
      expect.stringContaining("front line"),
      expect.not.arrayContaining(["Roll it"]),
    ]);
  });

  test("waits for a player who has reloaded", async () => {
    const { alice, table, allow, tally } = await asked();
    await alice.client.reload();
    await table.settle();
    await allow();
    expect(tally()).toEqual({ rolls: 0, charges: 0 });
    await alice.click(".bz-card button", "Roll it");
    await alice.answer("Attack");
    expect(tally()).toEqual({ rolls: 1, charges: 1 });
  });

  test("is rolled if the GM allows it after the turn has ended, having been told so", async () => {
    const { alice, gm, allow, tally, events } = await asked();
    await alice.click("button", "End turn");
    expect(gm.texts(".bz-urgent")[0]).toContain("It is not Oswin's turn");
    await allow();
    expect(tally()).toEqual({ rolls: 0, charges: 0 });
    await alice.answer("Attack");
    expect([tally(), events("attacked")[0].reaction]).toEqual([{ rolls: 1, charges: 1 }, undefined]);
  });

  test("covers no other target", async () => {
    const { alice, allow, tally } = await asked();
    await allow();
    await alice.answer(null);
    await alice.click(".bz-item [aria-disabled]");
    await alice.click(".bz-options button", "Goblin 2");
    expect([alice.refusal, tally()]).toEqual([expect.stringContaining("front line"), { rolls: 0, charges: 0 }]);
  });
});

describe("a second roll while the first is under way", () => {
  const confirmAll = async (seat, label) => {
    for (const button of seat.all("dialog .form-footer button")) if (button.textContent.includes(label)) button.click();
    await seat.table.settle();
  };
  const rollAttack = (item) => item.system.activities.values().next().value.rollAttack();

  test("is refused in dnd5e while the first one's charge is on its way to the GM", async () => {
    drawFor("Alice");
    const { alice, table, events } = await startFight({ turn: "Brenna", setup: ONE_ATTACK });
    table.onMessage = () => ({ delay: 2000 });
    // Otherwise the GM's tab would find the charge on the roll's card at once.
    alice.client.Hooks.on("preCreateChatMessage", () => false);
    const rolls = [];
    alice.client.Hooks.on("dnd5e.rollAttack", (roll) => void rolls.push(roll));
    const sword = alice.actorOf("Brenna").items.getName("Longsword");
    for (let strike = 0; strike < 2; strike++) {
      void rollAttack(sword);
      await table.advance(300);
      alice.all("dialog .form-footer button")[0]?.click();
      await table.advance(300);
    }
    expect(events("attacked")).toEqual([]);
    await table.settle(3000);
    expect([rolls.length, events("attacked").length]).toEqual([1, 1]);
    expect(alice.refusal).toContain("no actions");
  });

  test.each([
    ["an attack", "Brenna", "Longsword", rollAttack, "Attack"],
    ["a spell", "Ysolde", "Firestorm", (item) => item.use(), "Cast"],
  ])("is refused in dnd5e when both dialogs of %s were open", async (_what, name, item, start, label) => {
    drawFor("Alice");
    const { alice, events } = await startFight({ turn: name, setup: ONE_ATTACK });
    await alice.fromSheet(name, item, start);
    await alice.fromSheet(name, item, start);
    expect(alice.all("dialog")).toHaveLength(2);
    await confirmAll(alice, label);
    expect([alice.cards.length, events("attacked").length]).toEqual([1, 1]);
  });

  test.each([
    [1, 1],
    [3, 2],
  ])("takes an action of its own in pf2e: with %i left, %i of two strikes are rolled", async (actions, rolls) => {
    drawFor("Alice");
    const items = { Brenna: [pf2e.weapon("Mace", null)] };
    const { alice, order, unit } = await startFight({ system: PF2E, items, turn: "Brenna" });
    await order({ type: "setBudget", unit: unitId("Brenna"), actions });
    const strike = (_item, actor) => actor.system.actions[0].variants[0].roll();
    await alice.fromSheet("Brenna", "Mace", strike);
    await alice.fromSheet("Brenna", "Mace", strike);
    await confirmAll(alice, "Roll");
    expect([alice.client.window.rolled.length, unit("Brenna").budget.actions]).toEqual([rolls, actions - rolls]);
  });
});

test("both hooks get a command without its stray fields", async () => {
  drawFor();
  const { alice, table } = await startFight({ turn: "Brenna" });
  const heard = [];
  for (const hook of ["battleZones.preCommand", "battleZones.command"])
    alice.client.Hooks.on(hook, (command) => void heard.push(JSON.parse(JSON.stringify(command))));
  const command = { type: "other", unit: unitId("Brenna") };
  await table.run(alice.api.submit({ ...command, stray: "x".repeat(7000) }));
  expect(heard).toEqual([command, command]);
});
