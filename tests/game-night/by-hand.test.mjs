import { describe, expect, it } from "vitest";
import { idOf } from "../support/headless.mjs";
import { end, fight, gather, GENERATIONS, move, readyFor, unit } from "./night.mjs";

// What people do with Foundry's own controls must not be lost or silently reversed.

const UNDO = { type: "undo" };
const setHp = ({ table, gm }, name, hp) => table.run(gm.token(name).actor.update({ "system.attributes.hp.value": hp }));
const setSkull = ({ table, gm }, name, defeated) => table.run(gm.combatant(name).update({ defeated }));
const lastNotice = (seat) => seat.client.notifications.at(-1)?.message;

/** Pip, who is Bob's, has moved away from Goblin 1. */
async function atPartingAttack(options) {
  const night = await gather({ encounter: readyFor("gridless"), ...options });
  const { table, gm, bob } = night;
  await table.run(gm.combat.startCombat());
  await gm.play({ type: "presetSeat", units: gm.battle.units.map(({ id }) => id), at: idOf("Waist") });
  await gm.play({ type: "placeClose", unit: unit("Pip"), closeTo: unit("Goblin 1") });
  await bob.play(move("Pip", idOf("Foredeck")));
  return night;
}

/** Round 1 of the ready event, with the sides acting together. */
async function onTheRidge(encounter = readyFor("ground")) {
  const night = await gather({ encounter });
  const { table, gm } = night;
  await table.run(gm.combat.startCombat());
  const squareOf = ({ id }) => [gm.scene.tokens.get(id).x / 100 - 4, gm.scene.tokens.get(id).y / 100 - 3];
  const places = gm.battle.units.map((each) => ({ unit: each.id, at: squareOf(each) }));
  await gm.play({ type: "approve" }, { type: "deploy", places });
  return night;
}

describe.each(GENERATIONS)("while a paid move waits on Foundry %i", (generation) => {
  it("the player's End Turn is refused, the attacker is still asked, and then the turn can end", async () => {
    const night = await atPartingAttack({ generation });
    const { table, gm, bob } = night;
    expect(await night.savesOf(() => table.run(bob.combat.nextTurn()))).toEqual([]);
    expect([night.tracker, gm.awaited]).toEqual(["1 Pip", ["Goblin 1"]]);
    expect(lastNotice(bob)).toContain("waiting for an answer");
    await gm.play({ type: "react", unit: unit("Goblin 1"), take: false });
    await table.run(bob.combat.nextTurn());
    expect([gm.unit("Pip").at, night.tracker]).toEqual([idOf("Foredeck"), "1 Goblin 1"]);
  });

  it("the GM's Next Turn is taken back with the reason, each time", async () => {
    const night = await atPartingAttack({ generation });
    const { table, gm } = night;
    const before = gm.battle;
    await table.run(gm.combat.nextTurn());
    await table.run(gm.combat.nextRound());
    expect([night.tracker, gm.battle]).toEqual(["1 Pip", before]);
    expect(gm.client.notifications.filter(({ message }) => message.includes("waiting for an answer"))).toHaveLength(2);
  });
});

it.each(["initiative", "sides"])("a walker's move outlasts Next Turn under the turn order %s", async (turnOrder) => {
  const encounter = readyFor("ground");
  const flags = encounter.scenes[0].flags["battle-zones"];
  flags.setup = flags.setup.replace('"sides"', `"${turnOrder}"`);
  const night = await onTheRidge(encounter);
  const { table, gm } = night;
  const path = [
    [6, 5],
    [5, 5],
  ];
  await gm.play({ type: "setTurn", unit: unit("Colossus") });
  await gm.play({ type: "move", unit: unit("Colossus"), path, override: true });
  await table.run(gm.combat.nextTurn());
  expect([night.tracker, gm.awaited, night.events("marchLapsed")]).toEqual(["1 Colossus", ["Doc Imre"], []]);
});

it.each([true, false])("the fled get a flag and no skull, and no turn with skipDefeated %s", async (skipDefeated) => {
  const night = await fight({ lines: { Pip: "far" }, windows: ["gm"] });
  const { table, gm, bob } = night;
  const flagged = () =>
    [...gm.client.document.querySelectorAll(".battle-zones-fled")].map((flag) => [
      flag.parentElement.textContent,
      flag.title,
    ]);
  await table.run(gm.game.settings.set("core", "combatTrackerConfig", { skipDefeated }));
  await bob.play({ type: "flee", unit: unit("Pip") });
  await table.settle(2000);
  expect([gm.combatant("Pip").isDefeated, flagged()]).toEqual([false, [["Pip", "Out of the fight"]]]);
  await gm.play({ type: "setTurn", unit: unit("Goblin 8") });
  await table.run(gm.combat.nextTurn());
  expect([night.tracker, gm.awaited]).toEqual(["2 Goblin 1", ["Goblin 1"]]);
  await table.run(gm.combat.previousTurn());
  expect([night.tracker, gm.awaited]).toEqual(["1 Goblin 8", ["Goblin 8"]]);
  await gm.play({ type: "place", unit: unit("Pip"), at: "far", override: true });
  expect([gm.unit("Pip").status, flagged()]).toEqual(["active", []]);
});

describe("taking the skull off", () => {
  it("brings back a unit that has fled and was given one, and that can be undone", async () => {
    const night = await fight({ lines: { Pip: "far" } });
    const { gm, bob } = night;
    await bob.play({ type: "flee", unit: unit("Pip") });
    await night.table.settle(2000);
    await setSkull(night, "Pip", true);
    await night.table.settle(2000);
    expect([gm.unit("Pip").status, gm.combatant("Pip").defeated]).toEqual(["gone", true]);
    await setSkull(night, "Pip", false);
    await night.table.settle(2000);
    expect([gm.unit("Pip").status, night.lineUnder("Pip"), gm.combatant("Pip").defeated]).toEqual([
      "active",
      "allies far",
      false,
    ]);
    await gm.play(UNDO);
    await night.table.settle(2000);
    expect([gm.unit("Pip").status, gm.combatant("Pip").defeated]).toEqual(["gone", false]);
  });

  it.each([
    ["a destroyed unit", "Ram", "gone", [8, 3]],
    ["a soldier who is knocked down", "Doc Imre", "down", [6, 5]],
  ])("stands %s up in its square with 1 HP", async (_, name, status, at) => {
    const night = await onTheRidge();
    const { table, gm } = night;
    await gm.play({ type: "correct", unit: unit(name), hp: 0 });
    await table.settle(2000);
    expect([gm.unit(name).status, gm.combatant(name).defeated]).toEqual([status, true]);
    await setSkull(night, name, false);
    await table.settle(2000);
    expect(gm.unit(name)).toMatchObject({ status: "active", hp: 1, at });
    expect(gm.combatant(name).defeated).toBe(false);
  });

  it("stands up a unit at 0 HP, until it is damaged again", async () => {
    const night = await fight();
    const statusAfter = async (change) => {
      await change;
      await night.table.settle(2000);
      return night.gm.unit("Brenna").status;
    };
    expect(await statusAfter(setHp(night, "Brenna", 0))).toBe("down");
    expect(await statusAfter(setSkull(night, "Brenna", true))).toBe("down");
    expect(await statusAfter(setSkull(night, "Brenna", false))).toBe("active");
    expect(await statusAfter(setHp(night, "Brenna", -1))).toBe("down");
  });
});

it("a unit whose fall at 0 HP was undone falls at the next damage", async () => {
  const night = await fight();
  const { table, gm, bob } = night;
  await setHp(night, "Brenna", 0);
  await table.settle(2000);
  await gm.play(UNDO);
  await bob.play(end("Pip"));
  expect(gm.unit("Brenna").status).toBe("active");
  await setHp(night, "Brenna", -3);
  await table.settle(2000);
  expect(gm.unit("Brenna").status).toBe("down");
});
