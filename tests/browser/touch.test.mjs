/* global PracticeTable */
import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../ship/commands.mjs";
import { openBrowser } from "../support/launch-browser.mjs";
import { serve } from "../support/served.mjs";
import { idOf, openTab } from "../support/browser.mjs";
import { PHONE, submit, TABLET, unitsOf } from "../support/fights.mjs";
import { buttonOf, expectStatus, openGmTools, panelOf, snapshot } from "../support/panel.mjs";
import { fight } from "./fight.mjs";

const DEVICES = { phone: PHONE, tablet: TABLET };

/** Whether a finger that is put on the middle of the element, with no scrolling, meets it. */
const isInReach = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

test.each([
  ["phone", false],
  ["phone", true],
  ["tablet", false],
  ["tablet", true],
])("on a %s with canvas=%s, the GM and a player have End turn and the board in reach", async (device, canvas) => {
  const { table, gm } = await fight("systems", ({ name }) => (/Brenna|Goblin [1-4]/.test(name) ? "front" : "rear"));
  await submit(gm, { type: "setTurn", unit: idOf("tYsolde") });
  for (const user of ["Alice", "Gamemaster"]) {
    const tab = await table.join(user, { ...DEVICES[device], canvas, theme: canvas ? "light" : "dark" });
    await buttonOf(tab, /^Ember/).tap();
    await panelOf(tab).locator(".bz-options").waitFor();
    await snapshot(tab, `touch-${device}-${canvas}-${user}`);
    if (user === "Gamemaster") await openGmTools(tab);
    expect(await isInReach(buttonOf(tab, "End turn"))).toBe(true);
    if (canvas && device === "tablet") await tab.locate("Ysolde");
    else expect(await isInReach(tab.page.locator(".bz-board-view"))).toBe(true);
    if (device === "phone") {
      const [zoom, view] = await Promise.all(
        [".bz-zoom", ".bz-board-view"].map((part) => tab.page.locator(part).boundingBox()),
      );
      expect(zoom.y + zoom.height).toBeLessThanOrEqual(view.y + 1);
      expect(await isInReach(buttonOf(tab, "Zoom in"))).toBe(true);
    }
    expect([...(await tab.overhanging()), ...(await tab.strayControls())]).toEqual([]);
    await tab.close();
  }
});

test.each(["phone", "tablet"])("Play a fight now is played to its end by taps on a %s", async (device) => {
  const [{ url }, browser] = await Promise.all([serve(temporaryFolder()), openBrowser()]);
  onTestFinished(() => browser.close());
  const errors = [];
  const { canvas: _canvas, ...contextOptions } = DEVICES[device];
  const gm = await openTab(browser, url, { report: (text) => errors.push(text), contextOptions });
  await gm.page.getByRole("button", { name: "Play a fight now" }).tap();
  await expectStatus(gm, "Ysolde's turn");
  expect(await isInReach(gm.page.locator("#hints p"))).toBe(true);
  await snapshot(gm, `first-fight-${device}`);

  // Each hero in turn strikes a goblin, and the dice are kind only to the heroes, so that the fight is short.
  const WEAPONS = { Ysolde: /^Force Dart/, Brenna: /^Longsword/, Tamsin: /^\w+bow/ };
  const endFight = panelOf(gm).locator(".bz-alerts").getByRole("button", { name: "End the fight" });
  const standing = async () =>
    (await unitsOf(gm)).filter(({ side, status }) => side === "enemies" && status === "active");
  const heroToAct = async () => (await unitsOf(gm)).find(({ acting, name }) => acting && name in WEAPONS)?.name;
  const loadDice = (face) =>
    gm.evaluate((face) => void PracticeTable.bench.dice.splice(0, Infinity, ...Array(40).fill(face)), face);
  for (let left = (await standing()).length; left > 0; left = (await standing()).length) {
    await expect.poll(heroToAct).toBeDefined();
    const hero = await heroToAct();
    await expectStatus(gm, `${hero}'s turn`);
    await loadDice(20);
    await buttonOf(gm, WEAPONS[hero]).tap();
    await panelOf(gm).locator(".bz-options .bz-legal").first().tap();
    await expect.poll(async () => (await standing()).length).toBe(left - 1);
    if (left === 1) break;
    await loadDice(1);
    expect(await isInReach(buttonOf(gm, "End turn"))).toBe(true);
    await buttonOf(gm, "End turn").tap();
    await expect.poll(heroToAct).not.toBe(hero);
  }
  await snapshot(gm, `first-fight-won-${device}`);
  // A tap just after another at the same spot is the rest of a double tap, which is ignored.
  const question = gm.page.locator("dialog");
  await expect.poll(async () => (await question.count()) || (await endFight.tap(), 0), { interval: 500 }).toBe(1);
  await gm.page.locator("dialog").getByRole("button", { name: "Yes" }).tap();
  await expectStatus(gm, "The fight is over");
  expect([await gm.strayControls(), errors]).toEqual([[], []]);
});
