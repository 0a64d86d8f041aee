import { afterEach, expect, test } from "vitest";
import { blankWithTracker } from "../support/table.mjs";
import { idOf, readyEncounter, startBrowserTable } from "../support/browser.mjs";
import { closeWith, snapshot, openGmTools } from "../support/panel.mjs";

let table;

afterEach(async () => {
  const { errors } = table;
  await table.close();
  expect(errors).toEqual([]);
});

const PANEL = ":is(#battle-zones-panel, #battle-zones-board)";
const EDITOR = ".battle-zones-layout";

const within = (tab, selector) => ({
  root: tab.page.locator(selector),
  click: (name) => tab.page.locator(selector).getByRole("button", { name }).first().click(),
  answer: (name) => closeWith(tab.page.locator(selector).getByRole("button", { name }).first()),
  field: (name) => tab.page.locator(selector).getByLabel(name, { exact: true }),
  shows: (text) => expect.poll(() => tab.page.locator(selector).first().innerText()).toMatch(text),
});
const panelOf = (tab) => within(tab, PANEL);
const chatShows = (tab, text) =>
  expect
    .poll(async () => (await tab.page.locator(".battle-zones-card").allTextContents()).slice(-2).join(""))
    .toMatch(text);
const beginCombat = (gm) => gm.page.getByRole("button", { name: "Begin Combat" }).click();
const closeWindow = (tab, selector) => closeWith(tab.page.locator(`${selector} [data-action="close"]`));

/** Keeps only these units, so that a round is short. */
function withOnly(id, names) {
  const encounter = id === "blank" ? blankWithTracker() : readyEncounter(id);
  const ids = names.map((name) => idOf(`t${name}`));
  const [[scene], [combat]] = [encounter.scenes, encounter.combats];
  scene.tokens = scene.tokens.filter(({ _id }) => ids.includes(_id));
  combat.combatants = combat.combatants.filter(({ tokenId }) => ids.includes(tokenId));
  return encounter;
}

async function choose(tab, action, option) {
  const panel = panelOf(tab);
  await panel.root.locator(`.bz-action-button[data-key="${action}"]`).click();
  await panel.root.locator(".bz-options").getByRole("button", { name: option }).click();
}

async function endTurn(tab, name) {
  await panelOf(tab).shows(`${name}'s turn`);
  await panelOf(tab).click("End turn");
}

async function dragBy(tab, locator, x, y) {
  const box = await locator.boundingBox();
  const [fromX, fromY] = [box.x + box.width / 2, box.y + box.height / 2];
  await tab.page.mouse.move(fromX, fromY);
  await tab.page.mouse.down();
  await tab.page.mouse.move(fromX + x, fromY + y, { steps: 2 });
  await tab.page.mouse.up();
}

test("a GM builds a zone map, and the table fights on it", async () => {
  table = await startBrowserTable({ encounter: withOnly("blank", ["Pip", "Goblin 1", "Goblin 2"]) });
  const gm = await table.join("Gamemaster");
  const [setup, editor, gmPanel] = [within(gm, ".battle-zones-setup"), within(gm, EDITOR), panelOf(gm)];
  // Four quick boxes share the map two by two, and the Region is drawn beneath the last.
  const [bow, stern, waist] = [
    { x: 2400, y: 750 },
    { x: 1200, y: 1430 },
    { x: 2400, y: 1430 },
  ];
  const hold = { x: 2250, y: 1870 };

  await gm.page.getByRole("button", { name: "Region Controls" }).click();
  await gm.page.getByRole("button", { name: /Draw Rectangle/ }).click();
  await gm.drag({ x: 1950, y: 1765 }, { x: 2550, y: 1980 });
  await expect.poll(() => gm.evaluate(() => canvas.scene.regions.size)).toBe(1);
  await gm.click(hold);
  await gm.page.getByLabel("Name", { exact: true }).fill("Hold");
  await gm.page.keyboard.press("Enter");
  await gm.page.getByRole("button", { name: "Token Controls" }).click();

  await gm.page.getByRole("button", { name: "Battle Zones: set up this scene" }).click();
  await setup.root.locator('[name="enabled"]').check();
  await expect.poll(() => setup.root.locator(".bz-urgent").count()).toBe(1);
  await setup.root.locator('[name="rules"]').selectOption({ label: "Gridless" });
  await setup.root.locator('[name="method"]').selectOption("zones");
  await setup.shows("The layout has no zones");
  await setup.root.locator('[name="selfSeating"]').dispatchEvent("click");
  await editor.root.locator('[name="names"]').fill("<b>Cabin</b>, Bow, Stern, Waist");
  await gm.page.keyboard.press("Enter");
  await editor.shows("<b>Cabin</b> – Bow");
  await expect.poll(() => editor.root.locator('[name="names"]').inputValue()).toBe("");
  await editor.field("Name of <b>Cabin</b>").fill("Cabin");
  await gm.page.keyboard.press("Tab");
  await editor.shows("Cabin – Bow");
  const map = await editor.root.locator(".bz-map").boundingBox();
  await dragBy(gm, editor.root.locator("[data-box]", { hasText: "Cabin" }), map.width * 0.1, 0);
  await editor.click("Undo moving or resizing Cabin");
  await editor.shows("Cabin – Stern");
  await editor.click("Use them all as zones");
  await editor.shows("Waist – Hold");
  await editor.click("Link them all");
  await editor.click("Unlink Cabin and Bow");
  await editor.field("Barrier: Bow – Waist").click();
  await editor.field("One way: Waist – Hold").click();
  await editor.shows("Waist → Hold");
  await editor.field("Door: Cabin – Stern").click();
  await expect.poll(() => editor.field("Blocks sight: Cabin – Stern").isChecked()).toBe(true);
  expect(await gm.violations(EDITOR)).toEqual([]);
  await closeWindow(gm, EDITOR);
  await closeWindow(gm, ".battle-zones-setup");

  const bob = await table.join("Bob");
  const panel = panelOf(bob);
  await beginCombat(gm);
  await gmPanel.shows("Goblin 2 chooses");
  await gmPanel.root.locator(".bz-options").getByRole("button", { name: "Cabin" }).click();
  await gmPanel.shows("Goblin 1 chooses");
  await gm.drag("Goblin 1", waist);
  await panel.shows("Pip chooses");
  await bob.drag("Pip", stern);
  await panel.shows("Pip's turn");

  // The door opens, and what was Away is in sight.
  await panel.root.locator('.bz-action-button[data-key="ranged"]').click();
  await panel.shows(/Goblin 2 is Away/);
  await gmPanel.click("Open: Cabin – Stern");
  await panel.shows(/Goblin 2\s+\w+\s+Near · point blank/);
  await panel.root.locator('.bz-action-button[data-key="ranged"]').click();

  // Engaging by a drag, then backing off.
  await bob.drag("Pip", "Goblin 1");
  await panel.shows("Pip is Engaged");
  await bob.drag("Pip", stern);
  const dialog = within(bob, ".battle-zones.dialog");
  await dialog.shows("may draw attacks from Goblin 1");
  expect(await bob.violations(".battle-zones")).toEqual([]);
  await dialog.answer("Disengage");
  await chatShows(bob, "Pip disengages and backs off: Stern");
  await endTurn(bob, "Pip");

  // The goblin closes again and turns tail. Its prompt outlasts Bob's reload.
  await gmPanel.shows("Goblin 1's turn");
  await choose(gm, "closeWith", /^Pip/);
  await gmPanel.shows("Goblin 1 is Engaged");
  await choose(gm, "move", /^Waist/);
  await within(gm, ".battle-zones.dialog").answer("Turn tail");
  await panel.shows("Pip may strike Goblin 1");
  await bob.reload();
  await panel.click(/^\W*Attack$/);
  await gmPanel.click("Finish the move");
  await chatShows(gm, "Goblin 1 moves to Waist");
  await endTurn(gm, "Goblin 1");
  await endTurn(gm, "Goblin 2");

  // Pip has given his action away, so he cannot go two zones.
  await panel.shows("Pip's turn");
  await bob.drag("Pip", hold);
  await expect.poll(() => panel.root.getByRole("alert").innerText()).toMatch("That takes an action");
  await endTurn(bob, "Pip");

  // The barrier takes the Move and the action.
  await gmPanel.shows("Goblin 1's turn");
  await gm.drag("Goblin 1", bow);
  await chatShows(gm, "Goblin 1 moves to Bow");
  await gmPanel.shows("Goblin 1 has no actions left");

  // A chase, by click and by roll.
  await openGmTools(gm);
  await gmPanel.click("Start a chase");
  const parties = within(gm, "#battle-zones-chase");
  await parties.root.getByRole("group", { name: "Pursuers" }).getByLabel("Pip").check();
  await gm.page.keyboard.press("Escape");
  await parties.root.getByRole("group", { name: "Quarry" }).getByLabel("Goblin 1").check();
  expect(await gm.violations("#battle-zones-chase")).toEqual([]);
  await parties.click("Start a chase");
  await gmPanel.click("Pursuers win");
  await expect.poll(() => panel.root.locator('[aria-current="step"]').innerText()).toBe("+1");
  await gmPanel.root.locator('[name="formula pursuers"]').fill("1d20 + 5");
  await gm.queueDice(8, 11);
  await gmPanel.click("Roll the contest");
  await chatShows(bob, "The pursuers roll 13 (1d20 + 5), and the quarry 11 (1d20)");
  await panel.shows("the lead is +2");
  expect(await gm.violations(PANEL)).toEqual([]);
  await gmPanel.click("Pursuers win");
  await chatShows(bob, "Goblin 1 is caught");
  await expect.poll(async () => (await bob.position("Pip")).x).toBeGreaterThan(1800);
});

test("on the circles, the GM seats by dragging, edits a depth and fixes a range", async () => {
  table = await startBrowserTable({ encounter: withOnly("circles", ["Pip", "Goblin 1", "Goblin 2"]) });
  const gm = await table.join("Gamemaster", { theme: "light" });
  const panel = panelOf(gm);
  await beginCombat(gm);
  await panel.shows("Goblin 2 chooses");
  await gm.drag("Goblin 2", { x: 1700, y: 790 });
  await panel.shows("Far ring, north, 2 steps out");
  await panel.root.getByRole("combobox", { name: /^Steps out/ }).selectOption({ label: "12" });
  await panel.shows("Very Far ring, north");
  await panel.click("Goblin 1 is Fast");
  await chatShows(gm, "now has a speed of 2");
  expect(await gm.violations(PANEL)).toEqual([]);
  await panel.root.locator(".bz-card select").selectOption({ label: "Near ring, south" });

  await panel.shows("Pip's turn");
  await choose(gm, "ranged", /Goblin 2/);
  await chatShows(gm, "Very Far · extreme range: disadvantage");
  await panel.click("Unit sheet");
  const sheet = within(gm, ".bz-sheet");
  await sheet.shows(/Goblin 1\s+Near\s+Thrown/);
  await sheet.root.getByRole("combobox", { name: /^Fix as Close/ }).selectOption({ label: "Goblin 1" });
  await snapshot(gm, "gridless-sheet");
  await sheet.shows(/Engaged with\s+Goblin 1/);
  expect(await gm.violations(".battle-zones")).toEqual([]);
});

test("with no canvas, the GM adds, pictures, moves and deletes a landmark in mid-fight", async () => {
  table = await startBrowserTable({ encounter: withOnly("landmarks", ["Goblin 1"]) });
  const gm = await table.join("Gamemaster", { canvas: false, theme: "light" });
  const [panel, editor] = [panelOf(gm), within(gm, EDITOR)];
  await beginCombat(gm);
  await panel.root.locator(".bz-options").getByRole("button", { name: "The well (Close)" }).click();
  await panel.shows("Goblin 1's turn");
  await openGmTools(gm);
  await panel.click("Edit the layout");
  await editor.root.locator('[name="names"]').fill("Shrine");
  // What is being typed outlasts the fight going on.
  await gm.evaluate(() => game.combat.nextTurn().then(() => {}));
  await panel.shows(/Round 2/i);
  await editor.click("Add");
  await editor.click("Choose a picture for Shrine");
  await gm.page.getByLabel("File path").fill("art/oak.svg");
  await gm.page.keyboard.press("Enter");
  const card = editor.root.locator("[data-box]", { hasText: "Shrine" });
  await expect.poll(() => card.locator("img").count()).toBe(1);
  const percent = (side) => card.evaluate((box, side) => parseFloat(box.style[side]), side);
  const [top, width] = [await percent("top"), await percent("width")];
  await card.focus();
  await gm.page.keyboard.press("ArrowDown");
  await expect.poll(() => percent("top")).toBe(top + 1);
  await gm.page.keyboard.press("Shift+ArrowLeft");
  await expect.poll(() => percent("width")).toBe(width - 1);
  expect(await gm.violations(EDITOR)).toEqual([]);

  await editor.click("Delete The well");
  await panel.shows(/Goblin 1\s+Sheet\s+Open ground/);
  await closeWindow(gm, EDITOR);
  await choose(gm, "move", /^Shrine \(Close\)/);
  await chatShows(gm, /Goblin 1 moves to Shrine \(Close\)/);
});
