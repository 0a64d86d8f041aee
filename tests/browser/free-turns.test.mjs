import { expect, onTestFinished, test } from "vitest";
import { readyEncounter, startBrowserTable } from "../support/browser.mjs";
import { buttonOf, expectStatus, expectText, panelOf, seatEveryone, snapshot } from "../support/panel.mjs";

async function seatedFight(turnOrder) {
  const encounter = readyEncounter("lines");
  const flags = encounter.scenes[0].flags["battle-zones"];
  const setup = JSON.parse(flags.setup);
  flags.setup = JSON.stringify({ ...setup, options: { ...setup.options, lines: { turnOrder } } });
  encounter.combats[0].combatants.find(({ _id }) => _id.startsWith("cGoblin8")).hidden = true;
  const table = await startBrowserTable({ encounter });
  onTestFinished(() => table.close());
  const [gm, alice] = [await table.join("Gamemaster"), await table.join("Alice")];
  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await expectText(panelOf(gm), "chooses");
  await seatEveryone(gm, "front");
  return { table, gm, alice };
}

test("a player takes a free turn once by a double click, keeps it through a reload, and sees no hidden unit", async () => {
  const { table, gm, alice } = await seatedFight("free");
  await expectText(panelOf(alice), "Take the turn");
  await expectText(panelOf(gm), "Goblin 8");
  expect(await panelOf(alice).innerText()).not.toContain("Goblin 8");
  await snapshot(alice, "free-player");
  await snapshot(gm, "free-gm");
  expect(await alice.violations("#battle-zones-panel")).toEqual([]);

  await panelOf(alice).locator("[data-command*=takeTurn]", { hasText: "Oswin" }).dblclick();
  await expectStatus(gm, "Oswin's turn");
  await alice.reload();
  await expectStatus(alice, "Oswin's turn");
  await buttonOf(alice, "End turn").click();
  await expectText(panelOf(gm), "Next round");
  for (const step of ["Oswin's turn", "Nobody has the turn"]) {
    await buttonOf(gm, /^Undo/).click();
    await expectStatus(alice, step);
  }
  expect(table.errors).toEqual([]);
});

test("a double click on Give it the turn asks once who would be skipped", async () => {
  const { table, gm } = await seatedFight("initiative");
  await expectStatus(gm, "Pip's turn");
  await panelOf(gm).getByRole("combobox").first().selectOption({ label: "Brenna" });
  await buttonOf(gm, "Unit sheet").click();
  await gm.page.getByRole("button", { name: "Give it the turn" }).last().dblclick();
  const dialog = gm.page.locator("dialog");
  await expectText(dialog, "These would be skipped this round: Goblin 1.");
  await snapshot(gm, "skip-question");
  expect(await dialog.count()).toBe(1);
  await dialog.getByRole("button", { name: "Yes" }).click();
  await expectStatus(gm, "Brenna's turn");
  expect(table.errors).toEqual([]);
});
