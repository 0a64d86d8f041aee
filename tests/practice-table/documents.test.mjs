import { describe, expect, it } from "vitest";
import { blankWithTracker } from "../support/table.mjs";
import { probeTable, tokenOf } from "./probe-table.mjs";

describe.each([13, 14])("documents in version %i", (generation) => {
  it("merges flags, expands dots, and saves nothing for an empty diff", async () => {
    const { table, gm, alice } = await probeTable({ generation });
    const { combat } = gm.game;
    await table.run(combat.setFlag("probe", "a", { one: 1, list: [{ "x.y": 1 }] }));
    await table.run(combat.setFlag("probe", "a", { two: 2 }));
    expect(alice.game.combat.flags).toEqual({ probe: { a: { one: 1, two: 2, list: [{ x: { y: 1 } }] } } });
    expect(await table.run(combat.setFlag("probe", "a", { two: 2 }))).toBeUndefined();
    expect(table.saves).toHaveLength(2);
    await table.run(combat.unsetFlag("probe", "a.list"));
    expect(alice.game.combat.getFlag("probe", "a")).toEqual({ one: 1, two: 2 });
    expect(() => combat.getFlag("stranger", "a")).toThrow(/scope "stranger"/);
  });

  it("reports a deletion key only where it is deprecated", async () => {
    const { table, gm } = await probeTable({ generation });
    await table.run(gm.game.combat.update({ "flags.-=probe": null }));
    expect(table.errors.splice(0)).toHaveLength(generation === 14 ? 1 : 0);
  });

  it("splits a path at its checkpoints", async () => {
    const { table, gm, alice } = await probeTable({ generation });
    const path = [{ x: 1600, y: 1100, checkpoint: true }, { y: 900 }];
    expect(await table.run(tokenOf(alice, "Brenna").move(path))).toBe(true);
    expect(gm.window.probe.moves).toEqual([
      { name: "Brenna", method: "api", x: 1600, y: 1100, more: true },
      { name: "Brenna", method: "api", x: 1600, y: 900, more: false },
    ]);
    expect(typeof gm.game.scenes.active.moveTokens).toBe(generation === 14 ? "function" : "undefined");
  });
});

it.each([
  ["a Combat's flags", (alice) => alice.game.combat.setFlag("probe", "a", 1)],
  ["a Scene's flags", (alice) => alice.game.scenes.active.setFlag("probe", "a", 1)],
  ["another player's token", (alice) => tokenOf(alice, "Pip").update({ x: 0 })],
  ["a goblin's actor", (alice) => tokenOf(alice, "Goblin 1").actor.update({ "system.a": 1 })],
  ["another's turn", (alice) => alice.game.combat.nextTurn()],
  ["a world setting", (alice) => alice.game.settings.set("probe", "loud", true)],
])("does not let a player change %s", async (_, change) => {
  const { table, alice } = await probeTable();
  await expect(table.run(change(alice))).rejects.toThrow(/Alice lacks permission/);
  expect(table.saves).toEqual([]);
});

it("throws on members and fields that it does not offer", async () => {
  const { table, gm } = await probeTable();
  expect(() => gm.game.playlists).toThrow("The practice table does not offer game.playlists.");
  expect(() => gm.game.combat.data).toThrow(/does not offer/);
  expect(gm.game.dice3d).toBeUndefined();
  await expect(table.run(gm.game.combat.update({ rounds: 2 }))).rejects.toThrow(/field "rounds"/);
  await expect(table.run(tokenOf(gm, "Pip").update({ x: NaN }))).rejects.toThrow(/finite number/);
});

it("refuses a token's level before version 14", async () => {
  const { table, gm } = await probeTable({ generation: 13 });
  await expect(table.run(tokenOf(gm, "Pip").update({ level: "practiceLevel000" }))).rejects.toThrow(/no levels/);
});

it("gives each unlinked token its own actor, which follows the shared one", async () => {
  const { table, gm, alice } = await probeTable();
  await table.run(tokenOf(gm, "Goblin 1").actor.update({ "system.attributes.hp.value": 2 }));
  await table.run(tokenOf(gm, "Goblin 2").actor.toggleStatusEffect("dead"));
  await table.run(gm.game.actors.getName("Goblin").update({ "system.attributes.hp.max": 9 }));
  const late = await table.join("Bob");
  for (const client of [gm, alice, late]) {
    const goblins = ["Goblin 1", "Goblin 2"].map((name) => tokenOf(client, name));
    expect(goblins.map(({ actor, combatant }) => [actor.system.attributes.hp, combatant.isDefeated])).toEqual([
      [{ value: 2, max: 9 }, false],
      [{ value: 7, max: 9 }, true],
    ]);
    expect(client.window.fromUuidSync(goblins[0].actor.uuid) === goblins[0].actor).toBe(true);
  }
});

it("lets coordinates lag, and only the mover veto", async () => {
  const { table, gm, alice } = await probeTable();
  let seen;
  gm.Hooks.on("updateToken", (token, _, options) => (seen = [token.x, token._source.x, options.custom]));
  gm.window.probe.refuseMoves = true;
  await table.run(tokenOf(alice, "Brenna").update({ x: 1500 }, { custom: "kept" }));
  expect(seen).toEqual([1400, 1500, "kept"]);
  expect(await table.run(tokenOf(gm, "Brenna").move({ x: 0 }))).toBe(false);
  expect(tokenOf(gm, "Brenna").x).toBe(1500);
});

it("moves many tokens in one save", async () => {
  const { table, gm, alice } = await probeTable();
  const ids = ["Pip", "Oswin"].map((name) => tokenOf(gm, name).id);
  const movement = Object.fromEntries(ids.map((id) => [id, { waypoints: [{ x: 700, action: "displace" }] }]));
  await table.run(
    gm.game.scenes.active.updateEmbeddedDocuments(
      "Token",
      ids.map((_id) => ({ _id })),
      { movement },
    ),
  );
  expect([tokenOf(alice, "Pip").x, tokenOf(alice, "Oswin").x, table.saves.length]).toEqual([700, 700, 1]);
});

it("runs a combat with Foundry's hooks", async () => {
  const { table, gm, alice } = await probeTable({ encounter: blankWithTracker() });
  const { combat } = gm.game;
  expect([combat.scene, combat.turn, combat.turns.at(-1).initiative]).toEqual([null, null, null]);
  for (const client of [gm, alice]) client.window.probe.hooks.length = 0;
  await table.run(combat.startCombat());
  expect(gm.window.probe.hooks).toEqual(["combatStart", "preUpdateCombat", "updateCombat", "combatTurnChange"]);
  expect(alice.window.probe.hooks).toEqual(["updateCombat", "combatTurnChange"]);

  gm.queueDice(1, 19, 2);
  await table.run(combat.nextTurn());
  await table.run(combat.rollAll());
  expect([alice.game.combat.combatant.name, alice.game.combat.turn]).toEqual(["Goblin 1", 2]);
  await table.run(tokenOf(gm, "Goblin 1").delete());
  expect(alice.game.combat.combatant.name).toBe("Brenna");
  await table.run(alice.game.combat.nextTurn());
  expect(combat.combatant.name).toBe("Goblin 2");
  gm.answerDialogs(true);
  await table.run(combat.endCombat());
  expect(alice.game.combat).toBeNull();
});

it("measures scenes with their padding, and tests regions", async () => {
  const { table, gm } = await probeTable();
  const scene = await table.run(gm.game.scenes.active.clone({ name: "Copy", active: false }, { save: true }));
  expect([scene.dimensions.sceneX, scene.dimensions.sceneY, scene.tokens.size]).toEqual([600, 400, 13]);
  expect(scene.grid.getOffset({ x: 250, y: 120 })).toEqual({ i: 1, j: 2 });
  const shapes = [
    { type: "rectangle", x: 0, y: 0, width: 100, height: 100 },
    { type: "circle", x: 50, y: 50, radius: 10, hole: true },
  ];
  const [region] = await table.run(scene.createEmbeddedDocuments("Region", [{ name: "Hall", shapes }]));
  expect([20, 50, 120].map((x) => region.testPoint({ x, y: 50, elevation: 0 }))).toEqual([true, false, false]);
});

it("rolls queued dice once, and posts them in the creator's mode", async () => {
  const { table, gm, alice } = await probeTable({ generation: 13 });
  gm.queueDice(3, 5, 2);
  const roll = await new gm.window.Roll("2d6 - d4 + -1").evaluate();
  await expect(roll.evaluate()).rejects.toThrow(/already/);
  await gm.game.settings.set("core", "rollMode", "gmroll");
  await table.run(gm.window.ChatMessage.create({ rolls: [roll] }));
  await table.run(gm.window.ChatMessage.create({ rolls: [roll] }, { rollMode: "publicroll" }));
  expect(alice.game.messages.map((message) => [message.rolls[0].total, message.isContentVisible])).toEqual([
    [5, false],
    [5, true],
  ]);
});
