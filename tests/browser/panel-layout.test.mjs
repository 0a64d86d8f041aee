import { expect, test } from "vitest";
import { idOf, readyEncounter } from "../support/browser.mjs";
import { submit } from "../support/fights.mjs";
import { buttonOf, expectText, panelOf, snapshot } from "../support/panel.mjs";
import { fight } from "./fight.mjs";

const unit = (name) => idOf(`t${name}`);

const ranks = ({ name }) => (/Brenna|Goblin [1-4]/.test(name) ? "front" : "rear");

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

test("a wizard's eleven items show with their targets, and nothing scrolls but the targets", async () => {
  const { table, gm } = await fight("systems", ranks);
  await submit(gm, { type: "setTurn", unit: unit("Ysolde") });
  const alice = await table.join("Alice");
  await buttonOf(alice, /^Ember/).click();
  await panelOf(alice).locator(".bz-options").waitFor();
  await snapshot(alice, "wizard");
  expect(await panelOf(alice).locator(".bz-item:visible").count()).toBe(11);
  const scrolling = (all) =>
    all
      .filter((each) => getComputedStyle(each).overflowY === "auto" && each.scrollHeight > each.clientHeight)
      .map(({ className }) => className);
  expect(await panelOf(alice).locator(":not(.bz-options)").evaluateAll(scrolling)).toEqual([]);
  expect(await alice.strayControls()).toEqual([]);

  await buttonOf(alice, "Other").click();
  await panelOf(alice).locator("[data-note]:focus").fill("Bars the door");
  await snapshot(alice, "other");
  await alice.page.keyboard.press("Enter");
  await expectText(alice.page.locator(".battle-zones-card"), "Bars the door");
});
