import { describe, expect, it } from "vitest";
import { idOf } from "../support/headless.mjs";
import { ambush, end, enlist, fight, gather, move, other, SCENE, unit } from "./night.mjs";

const UNDO = { type: "undo" };
const REDO = { type: "redo" };

/** As the tracker's skull does. */
async function markDefeated({ table, gm }, name) {
  await table.run(gm.combatant(name).update({ defeated: true }));
  await table.run(gm.token(name).actor.toggleStatusEffect("dead", { active: true }));
}

describe.each([13, 14])("the tracker of Foundry %i", (generation) => {
  it("follows the battle round the table, and the battle follows it", async () => {
    const night = await fight({ generation });
    const { table, gm, bob } = night;
    await table.run(bob.combat.nextTurn());
    expect(gm.awaited).toEqual(["Goblin 1"]);
    for (const { name } of gm.battle.units.slice(1)) {
      expect(night.tracker).toBe(`1 ${name}`);
      await gm.play(end(name));
    }
    expect([night.tracker, gm.battle.round]).toEqual(["2 Pip", 2]);
    await gm.play(UNDO);
    expect(night.tracker).toBe("1 Goblin 8");
  });

  it("fires the hooks of Foundry's own buttons once for each turn that a command ends", async () => {
    const { gm } = await fight({ generation });
    const fired = [];
    for (const hook of ["combatTurn", "combatRound"])
      gm.client.Hooks.on(hook, (_combat, { round, turn }, { direction }) => fired.push([hook, round, turn, direction]));
    await gm.play(other("Pip"), end("Pip"), { type: "setTurn", unit: unit("Goblin 8") }, end("Goblin 8"), UNDO);
    expect(fired).toEqual([
      ["combatTurn", 1, 1, 1],
      ["combatTurn", 1, 12, 1],
      ["combatRound", 2, 0, 1],
      ["combatRound", 1, 12, -1],
    ]);
  });

  it("brings a defeat to the battle, and loses its skull when that is undone", async () => {
    const night = await fight({ generation });
    const { gm } = night;
    const before = gm.battle;
    await markDefeated(night, "Brenna");
    expect([gm.unit("Brenna").status, night.lineUnder("Pip")]).toEqual(["down", "allies front"]);
    await gm.play(UNDO);
    expect([gm.battle, gm.combatant("Brenna").isDefeated]).toEqual([before, false]);
    await gm.play(REDO);
    expect([gm.unit("Brenna").status, gm.combatant("Brenna").defeated]).toEqual(["down", true]);
  });

  it("lets a deleted token leave, and come back as a late arrival", async () => {
    const night = await fight({ generation });
    const { table, gm } = night;
    const token = gm.token("Pip").toObject();
    await table.run(gm.token("Pip").delete());
    expect([gm.unit("Pip").status, night.tracker, gm.awaited]).toEqual(["gone", "1 Goblin 1", ["Goblin 1"]]);

    await table.run(gm.scene.createEmbeddedDocuments("Token", [token], { keepId: true }));
    await table.run(
      gm.combat.createEmbeddedDocuments("Combatant", [{ tokenId: token._id, sceneId: SCENE, initiative: 17.5 }]),
    );
    expect([gm.unit("Pip").status, night.lineUnder("Pip"), night.tracker]).toEqual([
      "active",
      "allies far",
      "1 Goblin 1",
    ]);
    await gm.play(end("Goblin 1"));
    expect(night.tracker).toBe("1 Pip");
  });
});

describe("the tracker", () => {
  it("stops at a lair action's row, and refreshes nothing when it goes on", async () => {
    const encounter = ambush();
    encounter.combats[0].combatants.push({ name: "Lair", initiative: 19 });
    const night = await fight({ encounter });
    const { table, gm } = night;
    await gm.play(end("Pip"));
    expect(night.tracker).toBe("1 Lair");
    await gm.play(other("Goblin 1"));
    await table.run(gm.combat.nextTurn());
    expect([night.tracker, gm.awaited, gm.unit("Goblin 1").budget.actions]).toEqual(["1 Goblin 1", ["Goblin 1"], 0]);
    await gm.play(UNDO, UNDO);
    expect(night.tracker).toBe("1 Pip");
  });

  it("starts on a lair action's row at the top of the order", async () => {
    const encounter = ambush();
    encounter.combats[0].combatants.push({ name: "Lair", initiative: 30 });
    const night = await fight({ encounter });
    expect([night.tracker, night.gm.awaited]).toEqual(["1 Lair", ["Pip"]]);
    await night.gm.play(end("Pip"));
    expect(night.tracker).toBe("1 Goblin 1");
  });

  it.each([
    [false, "Goblin 1"],
    [true, "Brenna"],
  ])("with skipDefeated %s, passes the turn to %s, and lets the GM go back", async (skipDefeated, next) => {
    const night = await fight();
    const { table, gm } = night;
    await table.run(gm.game.settings.set("core", "combatTrackerConfig", { skipDefeated }));
    await markDefeated(night, "Goblin 1");
    await gm.play(end("Pip"));
    expect([night.tracker, gm.awaited]).toEqual([`1 ${next}`, [next]]);
    await table.run(gm.combat.previousTurn());
    expect([night.tracker, gm.awaited]).toEqual(["1 Pip", ["Pip"]]);
    await gm.play(UNDO, UNDO);
    expect([night.tracker, gm.awaited]).toEqual(["1 Pip", ["Pip"]]);
  });

  it("skips a unit that has fled, in both directions", async () => {
    const night = await fight({ lines: { "Goblin 1": "far" } });
    const { table, gm } = night;
    await gm.play(end("Pip"), { type: "flee", unit: unit("Goblin 1") });
    expect([night.tracker, night.lineUnder("Goblin 1")]).toEqual(["1 Brenna", "enemies margin"]);
    await table.run(gm.combat.previousTurn());
    expect(night.tracker).toBe("1 Pip");
    await table.run(gm.combat.nextTurn());
    expect(night.tracker).toBe("1 Brenna");
  });

  it("keeps the turn when an initiative or a name changes, and walls off no undo step", async () => {
    const night = await fight();
    const { table, gm } = night;
    await gm.play(move("Pip", "far"));
    await table.run(gm.combat.setInitiative(gm.combatant("Goblin 8").id, 25));
    await table.run(gm.token("Goblin 8").update({ name: "Chief" }));
    expect([night.tracker, gm.awaited, gm.battle.units[0].name]).toEqual(["1 Pip", ["Pip"], "Chief"]);
    await gm.play(UNDO);
    expect([night.tracker, gm.unit("Pip").at, gm.battle.units[0].name]).toEqual(["1 Pip", "rear", "Chief"]);
    await gm.play(REDO);
    expect([gm.unit("Pip").at, gm.battle.units[0].name]).toEqual(["far", "Chief"]);
  });

  it("keeps its round when the scene is enabled in mid-combat, also after seating is undone", async () => {
    const encounter = ambush();
    Object.assign(encounter.combats[0], { round: 3, turn: 2 });
    const night = await gather({ encounter });
    const { gm } = night;
    const seatAll = { type: "presetSeat", units: gm.battle.units.map(({ id }) => id), at: "front" };
    for (const commands of [[seatAll], [UNDO, seatAll]]) {
      await gm.play(...commands);
      expect([night.tracker, gm.battle.round, gm.awaited]).toEqual(["3 Brenna", 3, ["Brenna"]]);
    }
  });

  it("ends one unit's turn with Next Turn when sides act together", async () => {
    const night = await fight({ encounter: ambush({ options: { lines: { turnOrder: "sides" } } }) });
    await night.table.run(night.gm.combat.nextTurn());
    expect([night.tracker, night.gm.awaited]).toEqual(["1 Brenna", ["Brenna", "Tamsin", "Ysolde", "Oswin"]]);
  });

  it("frees a token whose row is removed", async () => {
    const night = await fight();
    const { table, gm } = night;
    const { x } = gm.token("Goblin 3");
    await table.run(gm.combatant("Goblin 3").delete());
    expect([gm.unit("Goblin 3").status, gm.token("Goblin 3").x]).toEqual(["gone", x]);
    await table.run(gm.token("Goblin 3").move({ x: 700, y: 500 }));
    expect(gm.token("Goblin 3").x).toBe(700);
  });

  it("reveals a unit with its token, and hides both again on undo", async () => {
    const encounter = ambush();
    enlist(encounter, "Lurker", { hidden: true }, { hidden: true });
    const { table, gm } = await fight({ encounter });
    const hiding = () => [gm.unit("Lurker"), gm.token("Lurker"), gm.combatant("Lurker")].map(({ hidden }) => hidden);
    await table.run(gm.token("Lurker").update({ hidden: false }));
    expect(hiding()).toEqual([false, false, false]);
    await gm.play(UNDO);
    expect(hiding()).toEqual([true, true, true]);
  });

  it("leaves out a combatant from another scene", async () => {
    const encounter = ambush();
    encounter.scenes[1].tokens = [{ _id: unit("Scout"), name: "Scout", x: 700, y: 500 }];
    encounter.combats[0].combatants.push({ sceneId: idOf("Empty Field"), tokenId: unit("Scout"), initiative: 0 });
    const { gm } = await fight({ encounter });
    expect([gm.unit("Scout"), gm.game.scenes.get(idOf("Empty Field")).tokens.get(unit("Scout")).x]).toEqual([
      undefined,
      700,
    ]);
  });
});
