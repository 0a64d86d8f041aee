import { expect, test } from "vitest";
import { idOf } from "../support/headless.mjs";
import { drawFor, startFight, unitId } from "./systems/fight.mjs";

const sceneOf = ({ client }) => client.game.scenes.active;
const tokenIds = (seat) => [...sceneOf(seat).tokens.keys()];
const unitOf = (seat, id) => seat.api.getBattle().units.find((unit) => unit.id === id);
const goblin = (more) => ({ actorId: idOf("Goblin"), initiative: 2, ...more });

async function addRows({ table, gm }, ...rows) {
  const added = await table.run(gm.client.game.combat.createEmbeddedDocuments("Combatant", rows));
  return [...added].map(({ id }) => id);
}

test.each([13, 14])("in version %i a tracker of actors alone fights on the active scene", async (generation) => {
  drawFor();
  const { gm } = await startFight({
    generation,
    seated: false,
    change({ scenes: [scene], combats: [combat] }) {
      scene.tokens = scene.tokens.filter(({ name }) => name === "Pip");
      const heroes = ["Pip", "Brenna"].map((name) => ({ actorId: idOf(name), initiative: 9 }));
      combat.combatants = [...heroes, goblin(), goblin({ name: "Snaggle" }), { name: "Lair", initiative: 1 }];
    },
  });
  const units = [...gm.api.getBattle().units].map(({ name, side }) => `${name} ${side}`);
  expect(units.sort()).toEqual(["Brenna allies", "Goblin enemies", "Pip allies", "Snaggle enemies"]);
  expect(tokenIds(gm)).toHaveLength(4);
  expect(unitOf(gm, unitId("Pip"))).toBeDefined();
  expect(new Set(sceneOf(gm).tokens.map(({ x, y }) => `${x} ${y}`)).size).toBe(4);
});

test("a late row joins with a token, hidden if the row is, and gets no second after an undo or a reload", async () => {
  drawFor("Alice");
  const fight = await startFight({ turn: "Pip" });
  const { gm, alice, order, table } = fight;
  const [id] = await addRows(fight, goblin({ hidden: true, name: "Sneak" }));
  expect(unitOf(gm, id)).toMatchObject({ name: "Sneak", hidden: true, initiative: 2 });
  expect(sceneOf(gm).tokens.get(id).hidden).toBe(true);
  expect(alice.texts("#battle-zones-panel, #battle-zones-board").join()).not.toContain("Sneak");
  const all = tokenIds(gm);
  await order({ type: "undo" });
  await gm.client.reload();
  expect(tokenIds(gm)).toEqual(all);

  await table.run(sceneOf(gm).tokens.get(id).delete());
  expect(tokenIds(gm)).not.toContain(id);
});

test("a further row for a linked actor stays a reminder", async () => {
  drawFor();
  const fight = await startFight({ turn: "Pip" });
  const before = tokenIds(fight.gm);
  const [id] = await addRows(fight, { actorId: idOf("Pip"), name: "Pip's trap", initiative: 1 });
  expect(tokenIds(fight.gm)).toEqual(before);
  expect(fight.gm.client.game.combat.combatants.get(id).tokenId).toBeNull();
});

test.each(["preCreateToken", "preUpdateCombatant"])("a veto in %s is told once, and leaves nothing", async (hook) => {
  drawFor();
  const fight = await startFight({ turn: "Pip" });
  const { gm, order } = fight;
  const before = tokenIds(gm);
  gm.client.Hooks.on(hook, () => false);
  await addRows(fight, goblin());
  await order({ type: "endTurn", unit: unitId("Pip") });
  expect(tokenIds(gm)).toEqual(before);
  expect(gm.notices.filter((text) => text.includes("No token could be made for Goblin."))).toHaveLength(1);
});

test("afterwards the GM may delete the made tokens, but no copy of one, and the report stays", async () => {
  drawFor("Gamemaster");
  const fight = await startFight({ turn: "Pip" });
  const { gm, table } = fight;
  const before = tokenIds(gm);
  const [id] = await addRows(fight, goblin({ name: "Snaggle" }), goblin());
  const [copy] = await table.run(sceneOf(gm).createEmbeddedDocuments("Token", [sceneOf(gm).tokens.get(id).toObject()]));
  await table.run(gm.client.game.combat.delete());
  await gm.client.reload();
  await gm.click("button", "Delete the 2 tokens made for the fight");
  expect(tokenIds(gm)).toEqual([...before, copy.id]);
  expect(gm.all("[data-action=removeTokens]")).toEqual([]);
  await gm.click("[data-action=openReport]");
  expect(gm.texts(".battle-zones-report").join()).toContain("Snaggle");
});

test("tokens that the GM keeps are not offered again after the next fight", async () => {
  drawFor("Gamemaster");
  const fight = await startFight({ turn: "Pip" });
  const { gm, table } = fight;
  const [id] = await addRows(fight, goblin());
  await table.run(gm.client.game.combat.delete());
  await gm.click("[data-action=dismissPostCombat]");
  await gm.answer("Yes");
  const combatants = ["Pip", "Goblin 1"].map((name) => ({ sceneId: sceneOf(gm).id, tokenId: unitId(name) }));
  const combat = await table.run(gm.client.window.Combat.create({ active: true, combatants }));
  await table.run(combat.startCombat());
  await table.run(combat.delete());
  expect(gm.all("[data-action=dismissPostCombat]")).toHaveLength(1);
  expect(gm.all("[data-action=removeTokens]")).toEqual([]);
  expect(tokenIds(gm)).toContain(id);
});
