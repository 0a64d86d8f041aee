import { beforeEach, expect, test } from "vitest";
import { usesLeft } from "../../../src/systems/dnd5e";
import { activity, dnd5e, WYRM } from "../../systems/fixtures.mjs";
import { drawFor, startFight, unitId } from "./fight.mjs";

beforeEach(() => drawFor("Alice"));

const NEW_SETUP = { format: 3 };
const bonus = { activation: { type: "bonus" } };
const withSystem = (item, system) => ({ ...item, system: { ...item.system, ...system } });
const Brenna = [
  dnd5e.weapon("Sword", "martialM"),
  dnd5e.feat("Butt End", dnd5e.attack("melee", "weapon", bonus)),
  dnd5e.feat("Quick Feet", activity("utility", { name: "Dash", ...bonus })),
  dnd5e.spell("Glow", { units: "self" }, { level: 0, activities: [activity("utility")] }),
  withSystem(dnd5e.feat("Extra Attack"), { identifier: "extra-attack" }),
];

async function start(setup = NEW_SETUP, items = { Brenna }, turn = "Brenna") {
  const fight = await startFight({ turn, items, setup });
  await fight.place("Pip", "front");
  const marks = (type = "attacked") => fight.events(type).map(({ extra = false }) => extra);
  return { ...fight, marks, swing: () => fight.alice.use("Sword", "Goblin 1", "Attack") };
}

const pips = (seat) => seat.texts(".bz-stat").filter((text) => /^(Attacks|Bonus)/.test(text));
const move = (to) => ({ type: "move", unit: unitId("Brenna"), to });

test("a third attack of two is an extra, and the pips follow undo and reach a new tab", async () => {
  const { alice, marks, order, swing, table } = await start();
  expect(pips(alice)).toEqual(["Attacks 2 of 2", "Bonus action 1 of 1"]);
  for (let attack = 0; attack < 3; attack++) await swing();
  expect([marks(), alice.refusal, pips(alice)[0]]).toEqual([[false, false, true], "", "Attacks 0 of 2"]);
  expect(alice.client.game.messages.map(({ content }) => content).join()).toContain("Extra");
  await order({ type: "undo" });
  await order({ type: "undo" });
  expect(pips(alice)[0]).toBe("Attacks 1 of 2");
  const { document } = await table.join("Alice", { windows: true });
  expect(document.body.textContent).toMatch(/Attacks\s+1 of 2/);
});

test("a bonus action is no extra and takes no attack, but a second one is", async () => {
  const { alice, marks } = await start();
  await alice.use("Butt End", "Goblin 1", "Attack");
  expect(pips(alice)).toEqual(["Attacks 2 of 2", "Bonus action 0 of 1"]);
  await alice.use("Butt End", "Goblin 1", "Attack");
  expect(marks()).toEqual([false, true]);
});

test("an attack with the off hand is the bonus action", async () => {
  const { alice, marks, swing } = await start();
  await swing();
  await swing();
  const offhand = (item) =>
    item.system.activities.get("act0").rollAttack({ attackMode: "offhand" }, { configure: false });
  await alice.fromSheet("Brenna", "Sword", offhand);
  expect([marks(), pips(alice)[1]]).toEqual([[false, false, false], "Bonus action 0 of 1"]);
});

test("a spell takes the whole action, so an attack after it is an extra", async () => {
  const { alice, marks, swing } = await start();
  await alice.use("Glow");
  await swing();
  expect(marks()).toEqual([false, true]);
});

test("Multiattack and what it names take none of its attacks", async () => {
  drawFor("Gamemaster");
  const description = { value: "<p>It can use its Ash Breath. It then makes two Maul attacks.</p>" };
  const Goblin = [...WYRM, withSystem(dnd5e.feat("Multiattack", activity("utility")), { description })];
  const { gm, marks } = await start(NEW_SETUP, { Goblin }, "Goblin 1");
  await gm.onSheet("Goblin 1", "Multiattack");
  await gm.onSheet("Goblin 1", "Ash Breath");
  for (let attack = 0; attack < 3; attack++) await gm.onSheet("Goblin 1", "Maul", "Attack");
  expect(marks()).toEqual([false, false, false, false, true]);
});

test("a Dash gives a Move, and a Move beyond that is the player's to call an extra", async () => {
  const { alice, marks, swing, table, unit } = await start();
  await alice.use("Quick Feet");
  for (const to of ["rear", "front"]) await table.run(alice.api.submit(move(to)));
  await swing();
  await alice.click(".bz-action-button", "Move");
  await alice.click(".bz-options button", "Rear");
  await alice.click(".bz-refusal button", "An ability allows it");
  expect([marks(), marks("moved"), unit("Brenna").at]).toEqual([[false, false], [false, false, true], "rear"]);
});

test("a second reaction is an extra, but no extra reaches further or takes another's turn", async () => {
  const { alice, marks, place } = await start(NEW_SETUP, { Brenna }, "Goblin 1");
  await alice.onSheet("Brenna", "Sword", "Attack");
  await alice.onSheet("Brenna", "Sword", "Attack");
  await alice.onSheet("Brenna", "Glow");
  expect(alice.refusal).toContain("turn");
  await place("Brenna", "far");
  await alice.onSheet("Brenna", "Sword");
  expect(alice.refusal).toContain("front line");
  expect([marks(), alice.texts(".bz-refusal button")]).toEqual([
    [false, true],
    ["Ask the GM", "Dismiss"],
  ]);
});

test.each([
  ["was stored before there were extras", { format: 2 }],
  ["has them turned off", { ...NEW_SETUP, options: { lines: { extras: false } } }],
])("a setup that %s marks nothing, and refuses what lacks an action", async (_how, setup) => {
  const { alice, marks, swing, table } = await start(setup);
  for (let attack = 0; attack < 3; attack++) await swing();
  await table.run(alice.api.submit(move("rear")));
  await alice.click(".bz-action-button", "Move");
  await alice.click(".bz-options button", "Front");
  expect([marks(), alice.texts(".bz-refusal button")]).toEqual([
    [false, false, false],
    ["Ask the GM", "Dismiss"],
  ]);
});

const slots = (level, value) => ({ level, value, max: 3 });
const actor = { system: { spells: { spell1: slots(1, 3), spell2: slots(2, 1), pact: slots(3, 2) } } };
const spends = { consumption: { targets: [{ type: "itemUses", target: "" }] } };
const uses = { max: 3, value: 0 };

test.each([
  ["the slots of its level and above", { level: 2 }, 3],
  ["nothing for a cantrip", { level: 0 }, undefined],
  ["nothing when cast at will", { level: 1, method: "atwill" }, undefined],
  ["its own uses", { level: 1, uses, activities: { contents: [spends] } }, 0],
  ["the uses of the activity that casts it", { level: 1, linkedActivity: { uses: { max: 2, value: 1 } } }, 1],
  ["the uses of the wand that casts it", { level: 1, linkedActivity: { ...spends, item: { system: { uses } } } }, 0],
  ["no slots if a feature casts it", { level: 1, linkedActivity: {} }, undefined],
])("a dnd5e spell shows %s", (_what, system, left) => {
  expect(usesLeft({ type: "spell", actor, system })).toBe(left);
});
