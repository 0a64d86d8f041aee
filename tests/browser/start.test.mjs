import { expect, onTestFinished, test } from "vitest";
import { idOf, readyEncounter, startBrowserTable } from "../support/browser.mjs";
import { buttonOf, expectText, snapshot } from "../support/panel.mjs";
import { blankWithTracker } from "../support/table.mjs";

async function open(encounter = "blank") {
  const table = await startBrowserTable({ encounter });
  onTestFinished(async () => {
    await table.close();
    expect(table.errors).toEqual([]);
  });
  const gm = await table.join("Gamemaster");
  const window = gm.page.locator(".battle-zones-start");
  return { table, gm, window, press: (name) => window.getByRole("button", { name, exact: true }).click() };
}

const battleOn = (tab) => tab.evaluate(() => game.modules.get("battle-zones").api.getBattle());
const begun = (tab) => expect.poll(() => battleOn(tab)).not.toBeNull();

/** Counts the clicks that reach a tab from now on. */
async function countClicks(tab) {
  await tab.evaluate(() => {
    globalThis.clicks = 0;
    document.addEventListener("pointerdown", () => globalThis.clicks++, true);
  });
  return () => tab.evaluate(() => globalThis.clicks);
}

const expectRoundOne = (tab) => expect.poll(async () => (await battleOn(tab))?.round).toBe(1);

test("the Battle-Grid reaches round 1 in at most 3 clicks, and one for each player", async () => {
  const encounter = readyEncounter("blank");
  const [scene] = encounter.scenes;
  scene.tokens = scene.tokens.filter(({ name }) => /Brenna|Pip|Goblin/.test(name));
  const { table, gm, window, press } = await open(encounter);
  const players = [await table.join("Alice"), await table.join("Bob")];
  const [byGm, ...byPlayers] = await Promise.all([gm, ...players].map(countClicks));
  await gm.page.getByRole("button", { name: "Battle Zones: start a fight" }).click();
  await press("Begin");
  await Promise.all(players.map((tab) => buttonOf(tab, /^Front( line)?$/).click()));
  await expectRoundOne(gm);
  expect((await battleOn(gm)).units).toHaveLength(10);
  expect(await byGm()).toBeLessThanOrEqual(3);
  for (const clicks of byPlayers) expect(await clicks()).toBe(1);
  await window.waitFor({ state: "detached" });
  for (const tab of players) expect(await tab.page.getByText(/Start a fight|Call it off/).count()).toBe(0);
});

test("three named zones reach round 1 in at most 5 clicks and the names, and the next scene offers zones", async () => {
  const { gm, window, press } = await open();
  const clicks = await countClicks(gm);
  await gm.page.getByRole("button", { name: "Start a fight", exact: true }).click();
  await press("Gridless");
  await press("Zones");
  await window.getByLabel("Zones in a row").click();
  await gm.page.keyboard.type("Corridor, Guardroom, Balcony");
  await press("Begin");
  await expectRoundOne(gm);
  expect(await clicks()).toBeLessThanOrEqual(5);
  const { zones, links } = (await battleOn(gm)).board;
  const ways = links.map(({ between }) => between.map((end) => zones.find(({ id }) => id === end).name).join("-"));
  expect(ways).toEqual(["Corridor-Guardroom", "Guardroom-Balcony"]);
  await snapshot(gm, "start-zones-begun");

  await buttonOf(gm, "Call it off").click();
  await expect.poll(async () => (await stateOn(gm)).combats).toEqual([]);
  await gm.evaluate(() => game.scenes.getName("Empty Field").view().then(Boolean));
  await gm.page.keyboard.press("Alt+KeyG");
  await window.getByLabel("Zones in a row").waitFor();
  await press("Begin");
  await expectText(window.getByRole("alert"), "There is nobody to fight");
});

/** The scene's setup, its tokens and the trackers. An emptied record counts as none. */
const stateOn = (tab) =>
  tab.evaluate(() => ({
    records: Object.entries(canvas.scene.flags["battle-zones"] ?? {}).filter(([, text]) => text !== ""),
    tokens: canvas.scene.tokens.map(({ _source: { x, y, hidden } }) => [x, y, hidden]),
    combats: game.combats.map(({ id, round, turns }) => [id, round, turns.map((row) => row.toObject())]),
  }));

test.each([
  ["an empty tracker", () => readyEncounter("blank")],
  ["a prepared combat", blankWithTracker],
])("a fight that was begun from %s is called off after a reload, and leaves no trace", async (_, encounterOf) => {
  const encounter = encounterOf();
  encounter.scenes[0].tokens.find(({ name }) => name === "Goblin 8").hidden = true;
  const { gm, window, press } = await open(encounter);
  const before = await stateOn(gm);
  await gm.page.keyboard.press("Alt+KeyG");
  await window.getByLabel("Goblin 1", { exact: true }).uncheck();
  await window.getByLabel("The enemies are surprised").check();
  await expectText(window, "Who is in (12)");
  await snapshot(gm, "start-lines");
  expect(await gm.violations(".battle-zones-start")).toEqual([]);
  await press("Begin");
  await begun(gm);

  const { units } = await battleOn(gm);
  const goblins = units.filter(({ side }) => side === "enemies");
  expect(goblins.map(({ at }) => at)).toEqual(Array(7).fill("front"));
  expect(units.filter(({ hidden }) => hidden).map(({ id }) => id)).toEqual([idOf("tGoblin 8")]);
  expect(units.filter(({ initiative }) => initiative === null)).toEqual([]);
  await expect.poll(async () => (await stateOn(gm)).tokens).not.toEqual(before.tokens);
  expect((await stateOn(gm)).combats).toHaveLength(1);

  await gm.reload();
  await snapshot(gm, "start-begun");
  await buttonOf(gm, "Call it off").click();
  await expect.poll(() => stateOn(gm)).toEqual(before);
  expect(await gm.evaluate(() => game.journal.size)).toBe(0);
  await gm.page.locator("#battle-zones-panel").waitFor({ state: "detached" });
});

test("a name twice is refused with the list kept, and a Begin that is vetoed halfway leaves nothing", async () => {
  const { gm, window, press } = await open();
  const before = await stateOn(gm);
  await gm.page.getByRole("button", { name: "Start a fight", exact: true }).click();
  await press("Gridless");
  await press("Zones");
  const names = window.getByLabel("Zones in a row");
  await names.fill("Corridor, Hall, corridor");
  await press("Begin");
  await expectText(window.getByRole("alert"), "corridor is in the list twice");
  expect(await names.inputValue()).toBe("Corridor, Hall, corridor");
  await snapshot(gm, "start-zones");

  await gm.evaluate(() => void Hooks.on("preUpdateCombat", (_combat, { round }) => round !== 1));
  await names.fill("Corridor, Hall");
  await names.press("Enter");
  await expectText(window.getByRole("alert"), "could not be started");
  expect(await stateOn(gm)).toEqual(before);
  expect(await names.inputValue()).toBe("Corridor, Hall");
});

test("the full setup takes over what was chosen and leads back, and a Ground Grid event is called off too", async () => {
  const { gm, window, press } = await open();
  await gm.page.keyboard.press("Alt+KeyG");
  await press("Intrepid Ground Grid");
  await press("Full setup…");
  const setup = gm.page.locator(".battle-zones-setup");
  await expect.poll(() => setup.locator('[name="rules"]').inputValue()).toBe("ground");
  await setup.getByRole("button", { name: "Start a fight" }).click();
  await setup.waitFor({ state: "detached" });
  const { tokens } = await stateOn(gm);
  await press("Begin");
  await window.waitFor({ state: "detached" });
  await buttonOf(gm, "Call it off").click();
  await expect.poll(() => stateOn(gm)).toMatchObject({ tokens, combats: [] });
  expect((await stateOn(gm)).records.map(([key]) => key)).not.toContain("aftermath");
});
