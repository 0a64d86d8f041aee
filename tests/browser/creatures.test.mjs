import { afterEach, expect, test } from "vitest";
import { idOf, readyEncounter, startBrowserTable } from "../support/browser.mjs";
import { buttonOf, expectText, snapshot } from "../support/panel.mjs";

let table, gm, start;

/** The blank world with no combat, and of its tokens only the party's. */
async function open({ generation, canvas = true, combats = [], change } = {}) {
  const encounter = readyEncounter("blank");
  const [scene] = encounter.scenes;
  scene.tokens = scene.tokens.filter(({ actorLink }) => actorLink);
  encounter.combats = combats;
  change?.(scene);
  table = await startBrowserTable({ encounter, generation });
  gm = await table.join("Gamemaster", { canvas });
  start = gm.page.locator(".battle-zones-start");
  await openWindow();
}
afterEach(async () => {
  await table.close();
  expect(table.errors).toEqual([]);
});

const openWindow = () => gm.page.locator(".battle-zones-open").click();
const begin = () => start.getByRole("button", { name: "Begin", exact: true }).click();
const nameField = (row) => start.getByLabel("Add a creature").nth(row);
const countField = (row) => start.getByLabel("How many").nth(row);
const count = (collection) => gm.evaluate((path) => foundry.utils.getProperty(game, path).size, collection);
const enemies = () =>
  gm.evaluate(() => {
    const units = game.modules.get("battle-zones").api.getBattle()?.units ?? [];
    return units.filter(({ side }) => side === "enemies").map(({ name }) => name);
  });

async function callOff() {
  await buttonOf(gm, /Call (it )?off/).click();
  await expect.poll(() => count("scenes.active.tokens")).toBe(5);
}

test("eight goblins that have no tokens take two more clicks, and go when the fight is called off", async () => {
  await open();
  await start.waitFor();
  await gm.evaluate(() => {
    globalThis.clicks = 0;
    addEventListener("pointerdown", () => globalThis.clicks++, true);
  });
  await nameField(0).click();
  await gm.page.keyboard.type("goblin");
  await countField(0).click();
  await gm.page.keyboard.type("8");
  expect(await gm.evaluate(() => globalThis.clicks)).toBe(2);
  await snapshot(gm, "creatures-typed");
  expect(await gm.violations(".battle-zones-start")).toEqual([]);
  await begin();
  await expect.poll(enemies).toEqual(Array(8).fill("Goblin"));
  expect([await count("scenes.active.tokens"), await count("actors")]).toEqual([13, 6]);
  await snapshot(gm, "creatures-begun");
  await gm.reload();
  await callOff();
});

test("a dropped compendium actor is imported once, and each token draws its own picture", async () => {
  await open({ generation: 14 });
  await gm.page.getByRole("button", { name: "Place an Actor" }).click();
  await gm.evaluate(() => void foundry.applications.instances.get("actors").setPosition({ left: 700 }));
  const bandit = gm.page.locator("#actors").getByRole("button", { name: "Bandit" });
  for (const expected of ["1", "2"]) {
    await bandit.dragTo(start.locator(".bz-foot"));
    await expect.poll(() => countField(0).inputValue()).toBe(expected);
  }
  await begin();
  await expect.poll(enemies).toEqual(["Bandit", "Bandit"]);
  const pictures = await gm.evaluate(() => canvas.scene.tokens.contents.slice(5).map(({ texture }) => texture.src));
  expect(pictures).toEqual(["art/rogue.svg", "art/ranger.svg"]);
  await callOff();

  await openWindow();
  await nameField(0).fill("Bandit (Bestiary)");
  await begin();
  await expect.poll(enemies).toEqual(["Bandit"]);
  expect(await count("actors")).toBe(7);
});

test("with no canvas or picture, a wrong name or count is explained and kept, and Enter does not begin", async () => {
  await open({ canvas: false, change: (scene) => Object.assign(scene, { tokens: [], background: {} }) });
  await nameField(0).fill("Pip");
  await nameField(1).fill("King");
  const suggested = () => nameField(1).evaluate(({ list }) => [...list.options].map(({ value }) => value));
  await expect.poll(suggested).toEqual(["Goblin King (Bestiary)"]);
  await gm.page.keyboard.press("Enter");
  await gm.page.keyboard.type("2");
  await begin();
  await expectText(start.locator(".bz-refusal"), "No actor is called King");
  await nameField(1).fill("Goblin King");
  await begin();
  await expectText(start.locator(".bz-refusal"), "Goblin King has a linked token");
  expect([await count("scenes.active.tokens"), await count("combats"), await count("actors")]).toEqual([0, 0, 6]);
  await countField(1).fill("1");
  await begin();
  await expect.poll(enemies).toEqual(["Goblin King"]);
  expect(await count("scenes.active.tokens")).toBe(2);
});

test("rows without tokens are listed, can be left out or surprised, and are as they were after calling off", async () => {
  const combatants = ["Snaggle", "Grub"].map((name) => ({ name, actorId: idOf("Goblin") }));
  await open({ combats: [{ active: true, combatants }] });
  await start.getByLabel("Grub").uncheck();
  await start.getByLabel(/enemies.*surprised/i).check();
  await begin();
  await expect.poll(enemies).toEqual(["Snaggle"]);
  const { units } = await gm.evaluate(() => game.modules.get("battle-zones").api.getBattle());
  expect(units.filter(({ surprised }) => surprised).map(({ name }) => name)).toEqual(["Snaggle"]);
  await callOff();
  const rows = await gm.evaluate(() => game.combat.combatants.map(({ name, tokenId }) => `${name} ${tokenId}`));
  expect(rows).toEqual(["Snaggle null", "Grub null"]);
});

test.each(["Gridless", "Ground Grid"])("creatures take part under %s too", async (rules) => {
  await open();
  await start.getByRole("button", { name: rules }).click();
  await nameField(0).fill("Bandit");
  await countField(0).fill("8");
  await begin();
  await expect.poll(enemies).toEqual(Array(8).fill("Bandit"));
  await snapshot(gm, `creatures-${rules}`);
  await callOff();
});
