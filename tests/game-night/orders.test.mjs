import { expect, it } from "vitest";
import { end, fight, gather, host, readyFor, RULE_SETS, unit } from "./night.mjs";

const GOBLINS = ["Goblin 1", "Goblin 2"];
const ORDERS = "#battle-zones-orders";

it("on the lines, where the game system cannot roll by itself, each ordered attack is one click, and nobody clicks End turn", async () => {
  const night = await fight({ windows: ["gm"] });
  const { gm, alice, bob } = night;
  await gm.play({ type: "giveOrders", orders: [{ units: GOBLINS.map(unit), kinds: ["melee"] }] });
  expect(gm.awaited).toEqual(["Pip"]);
  await bob.play(end("Pip"));
  expect(gm.text()).toContain("Goblin 1 attacks Brenna");
  await gm.click("Roll it");
  expect(gm.awaited).toEqual(["Brenna"]);
  await alice.play(end("Brenna"));
  await gm.click("Roll it");
  expect(night.events("attacked").map((event) => event.unit)).toEqual(GOBLINS.map(unit));
  expect([gm.unit("Goblin 2").acting, gm.battle.orders]).toEqual([false, undefined]);
});

it.each(RULE_SETS)("under the rules %s, the window seats or deploys every NPC", async (rules) => {
  const { gm, table } = await host({ encounter: readyFor(rules), windows: true });
  await table.run(gm.combat.startCombat());
  const unseated = () => gm.battle.units.filter(({ at }) => at === null).length;
  const before = unseated();
  await gm.click("Orders");
  await gm.click("Carry it out", ORDERS);
  expect(unseated()).toBeLessThan(before);
  expect(gm.client.document.querySelector(ORDERS)).toBeNull();
});

it("a timer counts down for everyone, and goes with the turn", async () => {
  const { gm, bob, table } = await fight({ windows: ["bob"] });
  // Not `play`, which would let the clock run until it had stopped ticking.
  gm.post({ type: "setTimer", minutes: 1 });
  await table.advance(20_000);
  expect(bob.text("[role=timer]")).toMatch(/^0:4[01] left$/);
  await table.advance(45_000);
  expect(bob.text("[role=timer]")).toBe("Time is up");
  await bob.play(end("Pip"));
  expect(bob.text("[role=timer]")).toBe("");
});

it("the GM sees who is offline, nudges them, and hands their unit to the orders", async () => {
  const night = await host({ windows: true });
  await night.start();
  const { gm } = night;
  expect(gm.text()).toContain("Waiting for: Bob (offline)");
  await gm.click("Nudge");
  const { content, whisper } = night.cards.at(-1);
  expect([content, whisper]).toEqual([expect.stringContaining("waiting for you"), [gm.game.users.getName("Bob").id]]);
  await gm.click("Put the absent under orders");
  if (gm.button("Roll it")) await gm.click("Roll it");
  expect(gm.awaited).toEqual(["Goblin 1"]);
});

it("the report is copied as Markdown, without what was hidden or undone", async () => {
  const night = await fight({ windows: ["gm"] });
  const { gm, table } = night;
  const fell = (name) => ({ type: "setDown", units: [unit(name)], down: true });
  await table.run(gm.token("Goblin 5").update({ hidden: true }));
  await table.run(gm.token("Goblin 3").update({ name: "**Grik** @everyone" }));
  await gm.play(fell("Goblin 5"), fell("Goblin 3"), fell("Goblin 4"), { type: "undo" });
  await table.run(gm.combat.delete());
  let copied;
  gm.game.clipboard.copyPlainText = async (text) => void (copied = text);
  for (const button of ["Success", "After-action report", "Copy as Markdown"]) await gm.click(button);

  expect(gm.text(".battle-zones-report")).toContain("Goblin 5 is down.");
  expect(copied).toMatch(/^# After-action report: Forest Road\n\n\*\*It ends in success\.\*\*/);
  expect(copied).toContain("Enemies: 1 of 8 down or out (\\*\\*Grik\\*\\* @\u200beveryone).");
  expect(copied.slice(copied.indexOf("## Round 1"))).not.toMatch(/Goblin [45]/);
});

it("the odds can be asked for before anyone has deployed", async () => {
  const { gm, table } = await host({ encounter: readyFor("ground"), windows: true });
  await table.run(gm.combat.startCombat());
  await gm.click("Odds");
  expect(gm.text("#battle-zones-odds")).toMatch(
    /Allies \d+% ± \d+ Enemies \d+% ± \d+.*\b(\d+) of \1 fights.*Count again/,
  );
  expect(gm.battle.round).toBe(0);
});

it("a player names the mastery that counts as Combat in the form", async () => {
  const night = await gather({ encounter: readyFor("ground"), windows: ["bob"] });
  const { gm, bob, table } = night;
  await table.run(gm.combat.startCombat());
  await bob.click("Declare Doc Imre");
  const field = Object.assign(bob.client.document.querySelector("[name=combatMastery]"), { value: "medicine" });
  field.dispatchEvent(new bob.client.window.Event("change", { bubbles: true }));
  await bob.click("Send to the GM");
  expect(gm.api.engine.summarize(gm.battle).units[unit("Doc Imre")].attack).toBe(2);
  expect(bob.text()).toContain("Medicine counts as Combat");
});
