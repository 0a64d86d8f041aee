import { beforeEach, expect, test } from "vitest";
import { pf2e } from "../../systems/fixtures.mjs";
import { drawFor, startFight } from "./fight.mjs";
import { PF2E } from "./stand-ins.mjs";

const COVER = { type: "setTerrain", side: "enemies", at: "front", cover: true };
const MANY_ACTIONS = { options: { lines: { actions: 5, repeatAttacks: true } } };
const formulas = ({ cards }) => cards.flatMap(({ rolls }) => rolls.map(({ formula }) => formula));

beforeEach(() => drawFor("Alice"));

test.each(["5.1.0", "6.0.0"])("dnd5e %s takes 2 off the one roll that is against cover", async (version) => {
  const { alice, order } = await startFight({ version, turn: "Ysolde", setup: MANY_ACTIONS });
  await order(COVER);
  await alice.click(".bz-item .bz-action-button", "Ember");
  expect(alice.texts(".bz-options button").filter((text) => text.includes("in cover"))).toHaveLength(2);
  await alice.click(".bz-options button", "Goblin 1");
  await alice.answer("Attack");
  await alice.use("Ember", "Goblin 3", "Attack");
  expect(formulas(alice)).toEqual(["1d20 + 4 + -2", "1d20 + 4"]);
});

test("dnd5e counts no cover twice", async () => {
  const { alice, gm, table, order } = await startFight({ turn: "Ysolde" });
  await order(COVER);
  await table.run(gm.actorOf("Goblin 1").toggleStatusEffect("coverHalf"));
  await alice.use("Ember", "Goblin 1", "Attack");
  expect(formulas(alice)).toEqual(["1d20 + 4"]);
});

test("pf2e gets a modifier for a shot at cover, and none for a blow", async () => {
  const items = { Brenna: [pf2e.weapon("Sword", null), pf2e.weapon("Bow", 60)] };
  const { alice, order, place } = await startFight({ system: PF2E, items, turn: "Brenna", setup: MANY_ACTIONS });
  await order(COVER);
  await alice.use("Sword", "Goblin 1", "Roll");
  await place("Tamsin", "front");
  await place("Brenna", "rear");
  await alice.use("Bow", "Goblin 1", "Roll");
  expect([...alice.client.window.rolled]).toEqual(["Sword strike", expect.stringMatching(/^Bow \S+ Cover -2$/)]);
});
