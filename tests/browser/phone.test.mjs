import { expect, test } from "vitest";
import { idOf } from "../support/browser.mjs";
import { PHONE, submit, unitsOf } from "../support/fights.mjs";
import { buttonOf, panelOf, snapshot } from "../support/panel.mjs";
import { fight } from "./fight.mjs";

const unit = (name) => idOf(`t${name}`);

test("a phone opens a fight on the lines with both sides in view", async () => {
  const { table } = await fight("lines", ({ name }) => (/Brenna|Oswin|Goblin [1-4]/.test(name) ? "front" : "rear"));
  const phone = await table.join("Bob", PHONE);
  await buttonOf(phone, "End turn").waitFor();
  await snapshot(phone, "phone-lines");
  const seen = (pieces) =>
    pieces.filter((piece) => {
      const { x, y, width, height } = piece.getBoundingClientRect();
      return width >= 32 && piece.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }).length;
  await expect.poll(() => phone.page.locator(".bz-piece").evaluateAll(seen)).toBe(13);
});

test("a phone plays a Ground Grid turn by taps, and pans and zooms by touch", async () => {
  const { table, gm } = await fight("ground");
  await submit(gm, { type: "place", unit: unit("Squad 1"), at: [6, 7] });
  const phone = await table.join("Alice", PHONE);
  const { page } = phone;
  const unitNamed = async (name) => (await unitsOf(gm)).find((each) => each.name === name);
  await page.locator("[data-change=pick]").selectOption(unit("Mule"));
  const view = await page.locator(".bz-board-view").boundingBox();
  expect(view.width).toBeGreaterThanOrEqual(388);
  expect(view.y + view.height).toBeLessThanOrEqual((await buttonOf(phone, "End turn").boundingBox()).y);

  await buttonOf(phone, /^Move/).tap();
  const square = page.locator(`.bz-board polygon[data-command*="[5,7]"]`).last();
  await square.waitFor();
  const small = await panelOf(phone)
    .locator("button, select, input, polygon")
    .evaluateAll((all) =>
      all
        .filter((each) => Math.min(each.getBoundingClientRect().width, each.getBoundingClientRect().height) < 44)
        .map((each) => each.outerHTML),
    );
  expect(small).toEqual([]);
  await snapshot(phone, "phone");
  await square.tap();
  await expect.poll(async () => (await unitNamed("Mule")).at).toEqual([5, 7]);

  const { hp } = await unitNamed("Squad 1");
  await gm.queueDice(20);
  await buttonOf(phone, /^Attack/).tap();
  await page.locator(`.bz-lit[data-unit="${unit("Squad 1")}"]`).tap();
  await expect.poll(async () => (await unitNamed("Squad 1")).hp).toBe(hp - 1);
  await buttonOf(phone, "End turn").tap();
  await expect.poll(async () => (await unitNamed("Mule")).acting).toBe(false);

  const session = await page.context().newCDPSession(page);
  async function touch(pointsAt) {
    for (let step = 0; step <= 8; step++) {
      const touchPoints = pointsAt(step).map((x) => ({ x, y: 200 }));
      await session.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }
  const area = () => page.locator(".bz-board-area").boundingBox();
  const before = await area();
  await touch((step) => [150 - step * 6, 250 + step * 6]);
  await expect.poll(async () => (await area()).width).toBeGreaterThan(before.width * 1.5);
  const zoomed = await area();
  await touch((step) => [300 - step * 20]);
  await expect.poll(async () => (await area()).x).toBeLessThan(zoomed.x - 80);
  // A tap while the board still glides only stops it.
  const showWhole = () => buttonOf(phone, "Fit the whole board").tap().then(area);
  await expect.poll(async () => (await showWhole()).width, { interval: 700 }).toBeLessThanOrEqual(390);
  expect(await phone.violations("#battle-zones-board")).toEqual([]);

  await panelOf(phone).getByRole("button", { name: "Close Window" }).tap();
  await panelOf(phone).waitFor({ state: "detached" });
  await page.locator("#combat").getByRole("button", { name: "Battle Zones" }).tap();
  await buttonOf(phone, "End turn").waitFor();
});
