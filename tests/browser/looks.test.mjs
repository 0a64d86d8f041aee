/* global PIXI */
import { expect, onTestFinished, test } from "vitest";
import { idOf, readyEncounter, startBrowserTable } from "../support/browser.mjs";
import { begin, crowdedGround, PHONE, submit, unitsOf } from "../support/fights.mjs";
import { buttonOf, expectText, panelOf, snapshot } from "../support/panel.mjs";

const unit = (name) => idOf(`t${name}`);
const ranks = ({ name }) => (/Brenna|Goblin [1-4]/.test(name) ? "front" : "rear");

async function fight(encounter, seatOf) {
  const table = await startBrowserTable({ encounter });
  onTestFinished(async () => {
    await table.close();
    expect(table.errors).toEqual([]);
  });
  const gm = await table.join("Gamemaster", { canvas: false });
  await begin(gm, seatOf);
  return { table, gm };
}

/** Every text that is drawn, with its bounds as measured, less the outline and the leading round its letters. */
const canvasLabels = (tab) =>
  tab.evaluate(() => {
    const textsIn = (object) =>
      !object.visible || !object.renderable
        ? []
        : object instanceof PIXI.Text
          ? [object]
          : (object.children ?? []).flatMap(textsIn);
    return textsIn(canvas.stage).map((text) => {
      const { x, y, width, height } = text.getBounds();
      return {
        text: text.text,
        x: x + height * 0.1,
        y: y + height * 0.15,
        width: width - height * 0.2,
        height: height * 0.7,
      };
    });
  });

const windowLabels = (tab) =>
  tab.page.locator(".bz-board text").evaluateAll((texts) =>
    texts.map((text) => {
      const { x, y, width, height } = text.getBoundingClientRect();
      return { text: text.textContent, x, y: y + height * 0.1, width, height: height * 0.8 };
    }),
  );

const overlapsIn = (labels) =>
  labels.flatMap((a, index) =>
    labels
      .slice(index + 1)
      .filter((b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height)
      .map((b) => `${a.text} / ${b.text}`),
  );

test.each([
  ["one zone", () => "zones", () => idOf("Waist"), ["Waist", "Cabin", "Stacked crates"]],
  ["the center", () => "circles", () => "center", ["Close", "Far", "NORTH"]],
  ["a landmark", () => "landmarks", () => "close:well", ["The well", "The cart", "Open ground"]],
  ["the front lines", () => "lines", () => "front", ["ALLIES", "Front", "Rear", "Far"]],
  ["a Ground Grid of 70", crowdedGround, undefined, ["A", "12"]],
])("no label covers another with everyone in %s", async (name, encounter, seatOf, headings) => {
  const { table, gm } = await fight(encounter(), seatOf);
  const alice = await table.join("Alice", { paints: true });
  await panelOf(alice).waitFor();
  for (const labelsOf of [() => canvasLabels(alice), () => windowLabels(gm)]) {
    await expect.poll(async () => overlapsIn(await labelsOf())).toEqual([]);
    const texts = (await labelsOf()).map(({ text }) => text);
    expect(texts).toEqual(expect.arrayContaining(headings));
    expect(texts.length).toBeGreaterThan(headings.length + 5);
  }
  await snapshot(alice, `crowd ${name}`);
  await snapshot(gm, `crowd ${name} window`);
});

test("a name that has no room, or is set to show on hover, shows while its token is pointed at", async () => {
  const { table, gm } = await fight("circles", () => "center");
  const alice = await table.join("Alice");
  await alice.locate("Pip");
  const names = (await unitsOf(gm)).map(({ name }) => name);
  const missing = async () => {
    const shown = (await canvasLabels(alice)).map(({ text }) => text);
    return names.filter((name) => !shown.includes(name));
  };
  const [name] = await missing();
  await alice.hover(name);
  await expect.poll(missing).not.toContain(name);
  expect(overlapsIn(await canvasLabels(alice))).toEqual([]);

  const showName = (displayName) =>
    gm.evaluate(
      ([name, displayName]) =>
        game.scenes.active.tokens
          .getName(name)
          .update({ displayName })
          .then(() => {}),
      [name, displayName],
    );
  await alice.page.mouse.move(0, 0);
  await showName(30);
  await expect.poll(missing).toContain(name);
  await alice.hover(name);
  await expect.poll(missing).not.toContain(name);
  await showName(50);
  await gm.evaluate(() => game.combat.delete().then(() => {}));
  await expect.poll(missing).toEqual([]);
});

test.each([
  ["lines", ranks, "Bob", /^Shortbow/],
  ["zones", () => idOf("Waist"), "Bob", /^Shortbow/],
  ["ground", undefined, "Alice", /^Move/],
])("a player's turn on %s fits the screen, and its buttons stay where they are", async (id, seatOf, user, action) => {
  const { table } = await fight(readyEncounter(id, { withGame: true }), seatOf);
  const player = await table.join(user);
  const buttons = panelOf(player).locator(".bz-action-button, .bz-end-turn");
  const places = () => buttons.evaluateAll((all) => all.map((button) => button.getBoundingClientRect().toJSON()));
  const overflow = () =>
    panelOf(player)
      .locator(".bz-body")
      .evaluate((body) => body.scrollHeight - body.clientHeight);
  await buttonOf(player, "End turn").waitFor();
  const before = await places();
  expect(await overflow()).toBe(0);

  await buttonOf(player, action).click();
  await panelOf(player).locator(".bz-options").waitFor();
  expect([await places(), await overflow()]).toEqual([before, 0]);
  await panelOf(player).locator(".bz-options .bz-legal").first().click();
  await expect.poll(() => buttonOf(player, action).getAttribute("aria-disabled")).toBe("true");
  expect((await places()).slice(0, 3)).toEqual(before.slice(0, 3));
});

test("a refused action gives its reason on hover or focus, and its refusal stays in view", async () => {
  const { table } = await fight(readyEncounter("lines", { withGame: true }), ranks);
  const bob = await table.join("Bob", { theme: "light" });
  const rapier = buttonOf(bob, /^Rapier/);
  const isShown = () => rapier.locator(".bz-tip").evaluate((tip) => getComputedStyle(tip).clipPath === "none");
  expect(await isShown()).toBe(false);
  await rapier.hover();
  expect(await isShown()).toBe(true);
  await bob.page.mouse.move(0, 0);
  await rapier.focus();
  expect(await isShown()).toBe(true);
  await expectText(rapier, "Melee needs the front line. Move forward first.");

  await bob.page.keyboard.press("Enter");
  await panelOf(bob).locator(".bz-options button:focus").press("Enter");
  const { y, height } = await buttonOf(bob, "Ask the GM").boundingBox();
  expect(y + height).toBeLessThan(768);
  await snapshot(bob, "refused");
  expect(await bob.violations("#battle-zones-panel")).toEqual([]);
});

test.each([
  ["no-preference", true],
  ["reduce", false],
])("with motion set to %s, an attack and a slip are animated: %s", async (reducedMotion, isAnimated) => {
  const { table, gm } = await fight("lines", ({ name }) => (/Pip|Goblin 1/.test(name) ? "front" : "rear"));
  const onCanvas = await table.join("Alice", { reducedMotion, paints: isAnimated });
  const inWindow = await table.join("Bob", { reducedMotion, canvas: false });
  await Promise.all([onCanvas.locate("Pip"), panelOf(inWindow).waitFor()]);
  await onCanvas.evaluate(() => {
    globalThis.played = 0;
    globalThis.stage = canvas.interface.children
      .find(({ zIndex }) => zIndex === 252)
      .on("childAdded", () => globalThis.played++);
  });
  await inWindow.evaluate(() => {
    globalThis.played = 0;
    globalThis.stage = document.querySelector(".bz-effects");
    const count = (changes) => (globalThis.played += changes.filter(({ addedNodes }) => addedNodes.length).length);
    new MutationObserver(count).observe(globalThis.stage, { childList: true });
  });
  for (const [command, text] of [
    [{ type: "attack", unit: unit("Pip"), kind: "melee", targets: [unit("Goblin 1")] }, "Pip uses"],
    [{ type: "setDown", units: [unit("Goblin 1")], down: true }, "slip one line"],
  ]) {
    await submit(gm, command);
    for (const tab of [onCanvas, inWindow]) {
      await expectText(tab.page.locator("#chat"), text);
      expect(await tab.evaluate(() => [globalThis.played > 0, (globalThis.played = 0)][0])).toBe(isAnimated);
      await expect.poll(() => tab.evaluate(() => globalThis.stage.children.length)).toBe(0);
    }
  }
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
  const showWhole = () => buttonOf(phone, "Show the whole board").tap().then(area);
  await expect.poll(async () => (await showWhole()).width, { interval: 700 }).toBeLessThanOrEqual(390);
  expect(await phone.violations("#battle-zones-board")).toEqual([]);

  await panelOf(phone).getByRole("button", { name: "Close Window" }).tap();
  await panelOf(phone).waitFor({ state: "detached" });
  await page.locator("#combat").getByRole("button", { name: "Battle Zones" }).tap();
  await buttonOf(phone, "End turn").waitFor();
});

test("a caster's long list of spells leaves room for their targets", async () => {
  const { table, gm } = await fight("systems", ranks);
  await submit(gm, { type: "setTurn", unit: unit("Ysolde") });
  const alice = await table.join("Alice");
  await buttonOf(alice, /^Ember/).click();
  await panelOf(alice).locator(".bz-options").waitFor();
  const body = panelOf(alice).locator(".bz-body");
  expect(await body.evaluate(({ scrollHeight, clientHeight }) => scrollHeight - clientHeight)).toBe(0);
});
