import { afterEach, expect, test } from "vitest";
import { idOf, startBrowserTable } from "../support/browser.mjs";
import { buttonOf, expectStatus, expectText, panelOf, pointOn, snapshot, openGmTools } from "../support/panel.mjs";

// Each table is 200 ms away, and someone else acts while the GM types.

const MODULE = "battle-zones";
const unit = (name) => idOf(`t${name}`);
let table;

afterEach(async () => {
  await table.close();
  expect(table.errors).toEqual([]);
});

async function open(encounter, { canvas = false } = {}) {
  table = await startBrowserTable({ encounter, latency: 200 });
  const [gm, bob] = await Promise.all([table.join("Gamemaster", { canvas }), table.join("Bob", { canvas: false })]);
  const roundTrip = async () => {
    const start = performance.now();
    await globalThis.PracticeTable.bench.roundTrip();
    return performance.now() - start;
  };
  expect(await gm.evaluate(roundTrip), "the table's distance").toBeGreaterThan(190);
  await gm.evaluate(() => void game.combats.contents[0].startCombat());
  await panelOf(gm).locator("h2").waitFor();
  return { gm, bob };
}

async function send(tab, command) {
  const answer = await tab.evaluate((command) => game.modules.get("battle-zones").api.submit(command), command);
  expect(answer, command.type).toEqual({ ok: true });
}

const battleOn = (tab) => tab.evaluate(() => game.modules.get("battle-zones").api.getBattle());
const storedSetup = () => JSON.parse(table.world.documents.scenes[0].flags[MODULE].setup);
const logged = (type) =>
  Object.entries(table.world.documents.combats[0].flags[MODULE])
    .filter(([key]) => key.startsWith("log_"))
    .filter(([, text]) => JSON.parse(text).command?.type === type).length;

async function seatAll(gm, at) {
  await send(gm, { type: "presetSeat", units: (await battleOn(gm)).units.map(({ id }) => id), at });
}

let renamings = 0;

/** Bob renames his token, and waits until the GM's windows have been redrawn for it. */
async function interrupt(gm, bob, name = "Pip") {
  // No longer than the name, since a line that wraps would move what is scrolled.
  const alias = `${name.slice(0, 2)}${++renamings}`;
  await bob.evaluate(([id, name]) => void game.scenes.contents[0].tokens.get(id).update({ name }), [unit(name), alias]);
  await expect.poll(() => panelOf(gm).locator("[data-change=pick]").textContent()).toContain(alias);
}

async function openSetup(gm) {
  await panelOf(gm).getByText("GM tools").click();
  await panelOf(gm).locator("[data-action=openSetup]").click();
  return gm.page.locator(".battle-zones-setup");
}

test("on the Battle-Grid, what the GM types, browses and double-clicks is saved once and as meant", async () => {
  const { gm, bob } = await open("lines", { canvas: true });
  const { keyboard } = gm.page;
  const queue = () => panelOf(gm).locator(".bz-queue .bz-unit-text > span").allTextContents();

  const order = await queue();
  await buttonOf(gm, "Goblin 3 is surprised").dblclick();
  await expectText(panelOf(gm).locator(".bz-queue li", { hasText: "Goblin 3" }), "Front");
  expect(await queue()).toEqual(order);

  // Arrow keys browse a drop-down of commands, through a redraw, and Enter chooses.
  const presetOf = async (name) => (await battleOn(gm)).units.find(({ id }) => id === unit(name)).preset;
  await panelOf(gm).getByLabel("Where Goblin 1 seats itself").focus();
  await keyboard.press("ArrowDown");
  await interrupt(gm, bob);
  await keyboard.press("ArrowDown");
  expect(logged("presetSeat")).toBe(0);
  await keyboard.press("Enter");
  await expect.poll(() => presetOf("Goblin 1")).toBe("rear");
  const unchosen = panelOf(gm).getByLabel("Where Goblin 2 seats itself");
  await unchosen.focus();
  await keyboard.press("ArrowDown");
  await keyboard.press("Tab");
  expect(await unchosen.evaluate((menu) => menu.selectedIndex)).toBe(0);
  expect(logged("presetSeat")).toBe(1);

  // A lit line seats the unit, and only that one.
  const chooser = (await panelOf(gm).locator("h2").textContent()).replace(" chooses", "");
  const { side } = (await battleOn(gm)).units.find(({ name }) => name === chooser);
  const { x, y } = await gm.locate(pointOn(side, "rear"));
  await gm.page.mouse.dblclick(x, y);
  await expectText(panelOf(gm).locator(".bz-queue li", { hasText: chooser }), "Rear");
  await seatAll(gm, "rear");
  expect(logged("seat")).toBe(1);

  await panelOf(gm).locator("[data-change=pick]").selectOption({ label: "Goblin 2" });
  await buttonOf(gm, "Unit sheet").click();
  await gm.evaluate(() => {
    globalThis.savedHp = [];
    Hooks.on("updateActor", (actor) => globalThis.savedHp.push(actor.system.attributes.hp.value));
  });
  await gm.page.locator(".battle-zones-sheet [data-focus=hp]").selectText();
  await keyboard.type("1");
  await send(bob, { type: "other", unit: unit("Pip") });
  await interrupt(gm, bob);
  await keyboard.type("2");
  await keyboard.press("Tab");
  await expect.poll(() => gm.evaluate(() => globalThis.savedHp)).toEqual([12]);
  await gm.page.locator(".battle-zones-sheet [data-action=close]").click();

  // The second field is saved before the first one's answer is back.
  const setup = await openSetup(gm);
  await setup.locator("[name=freeMoves]").selectText();
  await keyboard.type("1");
  await interrupt(gm, bob);
  await setup.locator("[name=actions]").selectText();
  await keyboard.type("3");
  await keyboard.press("Tab");
  await expect.poll(() => storedSetup().options.lines).toEqual({ extras: false, freeMoves: 1, actions: 3 });
  await keyboard.type("999");
  await keyboard.press("Tab");
  await interrupt(gm, bob);
  expect([await setup.locator("[name=freeMoves]").inputValue(), storedSetup().options.lines.freeMoves]).toEqual([
    "999",
    1,
  ]);
  await snapshot(gm, "forms-setup");

  const scenes = table.world.documents.scenes.length;
  await setup.getByRole("button", { name: /ready-made/ }).dblclick();
  await gm.page.getByRole("button", { name: "Yes" }).click();
  await expect.poll(() => bob.evaluate(() => game.scenes.active.name)).toBe("Battle-Grid battle");
  expect(table.world.documents.scenes.length).toBe(scenes + 1);
});

test("the layout editor and the chase formula keep what is typed, and a double click acts once", async () => {
  const { gm, bob } = await open("landmarks");
  const { keyboard } = gm.page;
  const names = () => storedSetup().layouts.gridless.landmarks.map(({ name }) => name);
  const before = names();
  await seatAll(gm, `near:${storedSetup().layouts.gridless.landmarks[0].id}`);

  await openGmTools(gm);
  await panelOf(gm).locator("[data-key=openLayout]").click();
  const editor = gm.page.locator(".battle-zones-layout");
  await editor.getByLabel(`Name of ${before[0]}`).fill("Kitchen");
  await editor.getByLabel(`Name of ${before[1]}`).selectText();
  await Promise.all([keyboard.type("Wine cellar", { delay: 120 }), interrupt(gm, bob)]);
  await keyboard.press("Tab");
  await expect.poll(names).toEqual(["Kitchen", "Wine cellar", ...before.slice(2)]);

  await editor.locator("[name=names]").fill("Attic");
  await editor.getByRole("button", { name: "Add", exact: true }).dblclick();
  await editor.locator("[data-key^=remove]").nth(1).dblclick();
  await expect.poll(names).toEqual(["Kitchen", ...before.slice(2), "Attic"]);
  await editor.locator("[data-action=close]").click();

  await send(gm, { type: "chase", pursuers: [unit("Pip")], quarry: [unit("Goblin 1")] });
  const formula = panelOf(gm).locator('input[name="formula pursuers"]');
  await formula.selectText();
  await keyboard.type("1d20 +");
  await interrupt(gm, bob);
  await keyboard.type(" 5");
  expect(await formula.inputValue()).toBe("1d20 + 5");
  await buttonOf(gm, "Roll the contest").dblclick();
  await expect.poll(() => logged("contest")).toBeGreaterThan(0);
  await interrupt(gm, bob);
  expect(logged("contest")).toBe(1);
  expect(names()).toEqual(["Kitchen", ...before.slice(2), "Attic"]);
});

test("on the Ground Grid a list stays scrolled, a square that cannot be shelled says why, and a press outlasts a redraw", async () => {
  const { gm, bob } = await open("ground", { canvas: true });
  const list = panelOf(gm).locator(".bz-body");
  const scrolled = await list.evaluate((element) => {
    element.scrollTop = 1000;
    return element.scrollTop;
  });
  expect(scrolled).toBeGreaterThan(0);
  await interrupt(gm, bob, "Wisp");
  expect(await list.evaluate((element) => element.scrollTop)).toBe(scrolled);

  await send(gm, { type: "approve" });
  await buttonOf(gm, /Accept tokens where they stand/).click();
  await expect.poll(async () => (await battleOn(gm)).round).toBe(1);
  await expectStatus(bob, "Allies to act");
  await panelOf(bob).locator("[data-change=pick]").selectOption({ label: "Longbow" });
  await panelOf(bob).locator(".bz-unit", { hasText: "Artillery" }).waitFor();
  await buttonOf(bob, /^Shell/).click();
  const board = panelOf(bob).locator(".bz-board rect");
  const { width } = await board.boundingBox();
  await board.click({ position: { x: width - 5, y: 5 } });
  await expectText(panelOf(bob).locator(".bz-refusal"), "Nobody spots that square.");
  await snapshot(bob, "forms-unshellable");

  // A press on a lit square counts, though a friend's move changes the others before the mouse button comes up.
  const lit = panelOf(bob).locator(".bz-board polygon");
  const count = await lit.count();
  await lit.and(bob.page.locator('[data-command*="[0,2]"]')).hover();
  await bob.page.mouse.down();
  await send(gm, { type: "place", unit: unit("Militia"), at: [7, 0] });
  await expect.poll(() => lit.count()).not.toBe(count);
  await bob.page.mouse.up();
  await expect.poll(() => logged("attack")).toBe(1);
  for (const type of ["undo", "undo"]) await send(gm, { type });

  await panelOf(gm).locator("[data-change=pick]").selectOption({ label: "Longbow" });
  await buttonOf(gm, /^Shell/).click();
  await panelOf(gm).locator(".bz-options").waitFor();
  await gm.click("Bastion");
  await expectText(panelOf(gm).locator(".bz-refusal"), "Nobody spots that square.");
});
