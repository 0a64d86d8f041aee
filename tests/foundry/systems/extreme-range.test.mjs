import { beforeEach, expect, test } from "vitest";
import { shadowdark } from "../../systems/fixtures.mjs";
import { drawFor, startFight } from "./fight.mjs";
import { SHADOWDARK } from "./stand-ins.mjs";

/** Goblin 1 is Near the party, and the others are Far: extreme range for a throw. */
function start({ extremePenalty = "", ...options } = {}) {
  const gridless = { extremePenalty };
  const setup = { rules: "gridless", layouts: { gridless: { method: "circles" } }, options: { gridless } };
  return startFight({
    setup,
    turn: "Brenna",
    seated: (name) => (name === "Goblin 1" ? "ring:1:0" : "ring:3:0"),
    ...options,
  });
}
const modes = (seat) => seat.cards.flatMap(({ flavor }) => /attack roll ?(.*)/.exec(flavor)?.[1] ?? []);

beforeEach(() => drawFor("Alice"));

test("dnd5e rolls with disadvantage at extreme range, and only there", async () => {
  const { alice } = await start();
  await alice.click(".bz-item .bz-action-button", "Javelin");
  expect(alice.find(".bz-options button", "Goblin 2").textContent).toContain("extreme range: disadvantage");
  await alice.click(".bz-options button", "Goblin 2");
  await alice.answer(null);
  for (const name of ["Goblin 1", "Goblin 2", "Goblin 1"]) await alice.use("Javelin", name, "Throw");
  expect(modes(alice)).toEqual(["", "with disadvantage", ""]);
});

test("a roll from dnd5e's sheet has it too, and advantage cancels it", async () => {
  const { alice } = await start();
  for (const advantage of [false, true]) {
    // Without a canvas, a cancelled roll from the button stands in for targeting the token.
    await alice.use("Javelin", "Goblin 2", null);
    const attack = (item) => item.system.activities.contents[0].rollAttack({ advantage });
    await alice.fromSheet("Brenna", "Javelin", attack, "Throw");
  }
  expect(modes(alice)).toEqual(["with disadvantage", ""]);
});

test("a penalty in the GM's own words is not applied", async () => {
  const { alice } = await start({ extremePenalty: "-4" });
  await alice.use("Javelin", "Goblin 2", "Throw");
  expect(modes(alice)).toEqual([""]);
});

test("Shadowdark adds the disadvantage to what its dialog chose", async () => {
  const spear = shadowdark.weapon("Spear", "melee", "near");
  const items = { Brenna: [{ ...spear, system: { ...spear.system, equipped: true } }] };
  const { alice } = await start({ system: SHADOWDARK, items });
  for (const name of ["Goblin 2", "Goblin 1"]) await alice.use("Spear", name, "Roll");
  alice.client.window.chosenAdvantage = 1;
  await alice.use("Spear", "Goblin 2", "Roll");
  expect([...alice.client.window.rolled]).toEqual(["Spear ranged 2d20kl", "Spear ranged", "Spear ranged"]);
});
