import { describe, expect, test } from "vitest";
import { ambush, fight, gather, host, MODULE, other, unit, WITHOUT_BOARD } from "../../game-night/night.mjs";
import { playWithEdits } from "../../support/edit-laws.mjs";
import { idOf, readyEncounter } from "../../support/headless.mjs";

const [EDITOR, LIBRARY] = [".battle-zones-layout", ".battle-zones-library"];
const UNDO = { type: "undo" };
const layoutOf = (scene, rules = "gridless") => JSON.parse(scene.flags[MODULE].setup).layouts?.[rules];
const hazardAt = (name, hazard) => ({ type: "setTerrain", at: idOf(name), hazard });
const hazardsIn = ({ terrain }) => terrain.flatMap(({ hazard }) => hazard ?? []).sort();

/** The ready ship in round 1, with the editor open. */
async function aboard({ encounter = readyEncounter("zones"), ...options } = {}) {
  const night = await host({ encounter, windows: true, ...WITHOUT_BOARD, ...options });
  const { gm, table } = night;
  await gm.openSetup();
  await gm.click("Edit the layout");
  await table.drawingOnce(async () => {
    await table.run(gm.combat.startCombat());
    await gm.play({ type: "presetSeat", units: gm.battle.units.map(({ id }) => id), at: idOf("Waist") });
  });
  return night;
}

function tableOf({ gm, table }) {
  const find = (selector) => gm.client.document.querySelector(`${EDITOR} ${selector}`);
  return {
    get battle() {
      return gm.battle;
    },
    get layout() {
      return layoutOf(gm.scene);
    },
    setHazard: ({ id }, hazard) => gm.play({ type: "setTerrain", at: id, hazard }),
    remove: ({ id, name }) =>
      layoutOf(gm.scene).regions.includes(id)
        ? gm.change(find(`[name="region ${id}"]`), false)
        : gm.click(`Delete ${name}`),
    toggle: (link, trait) => gm.change(find(`[name="${trait} ${link.between.toSorted().join(" ")}"]`), !link[trait]),
    async useLibrary(name) {
      await gm.click("Library", EDITOR);
      await gm.click(new RegExp(`^Use.*${name}`), LIBRARY);
      await gm.click("Yes");
    },
    setDoor: ({ between, open }) => gm.play({ type: "setDoor", between, open: !open }),
    endTurn: () => gm.play({ type: "endTurn", unit: gm.battle.units.find(({ acting }) => acting).id }),
    stepEditor: (way) => gm.click(new RegExp(`^${way} .`), EDITOR),
    stepFight: (way) => gm.play({ type: way.toLowerCase() }),
    endFight: () => table.run(gm.combat.delete()),
  };
}

test.each([
  [4, 5],
  [5, 200],
])("each Undo takes back its own edit and nothing else, with seed %i at %i ms", async (seed, latency) => {
  const done = await playWithEdits(tableOf(await aboard({ latency: [latency, latency] })), seed, 25);
  expect(done).toEqual(expect.arrayContaining(["terrain", "editorUndo", "undo"]));
});

describe("on zones", () => {
  test("a deleted Region's terrain comes back with the fight's Undo, and stays with the scene", async () => {
    const { gm, table } = await aboard();
    const before = hazardsIn(gm.battle);
    const { at } = gm.battle.terrain.find(({ hazard }) => hazard === "1d6 fire");
    await gm.play({ type: "place", unit: unit("Pip"), at });
    await table.run(gm.scene.deleteEmbeddedDocuments("Region", [at]));
    await gm.play(UNDO);
    expect(hazardsIn(gm.battle)).toEqual(before);
    await table.run(gm.combat.delete());
    expect(hazardsIn(layoutOf(gm.scene))).toEqual(before);
  });

  test("a zone comes back with the hazard and the open door that the fight gave it", async () => {
    const night = await aboard();
    const { gm } = night;
    const door = gm.battle.board.links.find((link) => link.door);
    await gm.play({ type: "setDoor", between: door.between, open: true }, hazardAt("Cabin", "2d4 acid"));
    const { board, terrain } = gm.battle;
    await tableOf(night).remove({ id: idOf("Cabin") });
    await gm.click("Undo deleting Cabin");
    expect([gm.battle.board, gm.battle.terrain]).toEqual([board, terrain]);
    await gm.click("Undo changing the terrain of Cabin");
    expect([gm.battle.board, hazardsIn(gm.battle)]).toEqual([board, expect.not.arrayContaining(["2d4 acid"])]);
  });

  test("terrain that crosses an edit on its way to the scene is kept", async () => {
    const night = await aboard({ latency: [200, 200] });
    const { gm, table } = night;
    const box = gm.client.document.querySelector(`${EDITOR} [name="region ${idOf("Cabin")}"]`);
    gm.client.window.Hooks.once("battleZones.command", () => box.click());
    await gm.play(hazardAt("Waist", "2d4 acid"));
    await table.settle();
    expect(gm.battle.board.zones).toHaveLength(6);
    for (const holder of [gm.battle, layoutOf(gm.scene)]) expect(hazardsIn(holder)).toContain("2d4 acid");
  });

  test("the library moves nobody until the GM has agreed", async () => {
    const { gm } = await aboard();
    const before = gm.battle;
    await gm.click("Library", EDITOR);
    await gm.click(/^Use.*Tavern/, LIBRARY);
    expect(gm.text(".dialog")).toContain("Give the running fight");
    await gm.click("No");
    expect(gm.battle).toEqual(before);
  });

  test("Regions of one name are told apart", async () => {
    const { gm, table } = await aboard();
    await table.run(gm.scene.regions.get(idOf("Hold")).update({ name: "Cabin" }));
    expect(gm.battle.board.zones.map(({ name }) => name)).toEqual(expect.arrayContaining(["Cabin", "Cabin (2)"]));
  });
});

describe.each([
  ["lines", ambush, { type: "setTerrain", side: "allies", at: "far", hazard: "2d4 acid" }],
  ["gridless", () => readyEncounter("zones"), hazardAt("Cabin", "2d4 acid")],
])("a %s fight that goes to another scene", (rules, encounterOf, setAcid) => {
  test("leaves its terrain behind, and no Undo brings it along", async () => {
    const encounter = encounterOf();
    encounter.scenes[1] = { ...structuredClone(encounter.scenes[0]), _id: idOf("Cellar"), active: false };
    const night = await host({ encounter });
    const { gm, table } = night;
    await night.improvise(1);
    await gm.play(setAcid);
    const moved = gm.combat.turns.map(({ id }) => ({ _id: id, sceneId: idOf("Cellar") }));
    await table.run(gm.combat.updateEmbeddedDocuments("Combatant", moved));
    await gm.send(UNDO);
    await table.run(gm.combat.delete());
    const hasAcid = (scene) => JSON.stringify(layoutOf(scene, rules) ?? {}).includes("2d4 acid");
    expect([gm.scene, gm.game.scenes.get(idOf("Cellar"))].map(hasAcid)).toEqual([true, false]);
  });
});

test("a Ground Grid event that goes to another scene takes what was prepared there, and wipes none of it", async () => {
  const encounter = readyEncounter("ground");
  const field = { ...structuredClone(encounter.scenes[0]), _id: idOf("Field"), active: false };
  const mech = { id: "mech", name: "Mech", class: "vehicle", move: 2, hp: 5, range: [0, 2], attacks: 1, traits: [] };
  const ground = { blocked: [[2, 0]], cover: [[3, 0]], unitTypes: [mech], objectives: [{ name: "Gate", goal: 2 }] };
  field.flags[MODULE].setup = JSON.stringify({ ...JSON.parse(field.flags[MODULE].setup), layouts: { ground } });
  encounter.scenes[1] = field;
  const night = await host({ encounter });
  const { gm, table } = night;
  await night.improvise(1);
  await gm.play({ type: "setBlocked", squares: [[1, 0]], blocked: true });
  const moved = gm.combat.turns.map(({ id }) => ({ _id: id, sceneId: field._id }));
  await table.run(gm.combat.updateEmbeddedDocuments("Combatant", moved));
  expect(gm.battle.board).toMatchObject({ blocked: [[2, 0]], cover: [[3, 0]] });
  expect(layoutOf(gm.game.scenes.get(field._id), "ground")).toMatchObject({
    ...ground,
    objectives: expect.arrayContaining(ground.objectives),
  });
  expect(layoutOf(gm.scene, "ground").blocked).toContainEqual([1, 0]);
});

test("while a fight on the lines runs, the library offers no Undo of the terrain that it began with", async () => {
  const night = await gather({ windows: ["gm"] });
  const { gm } = night;
  await gm.openSetup();
  await gm.click("Terrain", ".battle-zones-setup");
  await gm.change(gm.client.document.querySelector('[aria-label="Cover: Allies, Rear line"]'), true);
  await gm.click("Library", ".battle-zones-setup");
  const offersUndo = () => gm.button(/^Undo changing/, LIBRARY) !== undefined;
  expect(offersUndo()).toBe(true);
  await night.start();
  expect(offersUndo()).toBe(false);
});

test.each([
  ["its scene is disabled", (gm) => gm.change(gm.client.document.querySelector('[name="enabled"]'), false)],
  ["its combat is reset", ({ table, combat }) => table.run(combat.update({ round: 0, turn: null }))],
])("a fight on the lines keeps its terrain if %s, and no edit is made behind its back", async (_name, hold) => {
  const { gm, table } = await fight({ windows: ["gm"] });
  const cover = { at: "front", side: "allies", cover: true };
  await gm.play({ type: "setTerrain", ...cover });
  await gm.openSetup();
  await gm.click("Terrain", ".battle-zones-setup");
  await hold(gm);
  expect([gm.text(".battle-zones-terrain"), gm.button("Library")]).toEqual(["", undefined]);
  expect(gm.text(".battle-zones-setup")).toContain("A fight is on hold here");
  await table.run(gm.combat.delete());
  expect([layoutOf(gm.scene, "lines").terrain, !!gm.button("Library")]).toEqual([[cover], true]);
});

test("a second fight on the lines does not take back the terrain that the first one left", async () => {
  const encounter = ambush();
  const [first] = encounter.combats;
  encounter.combats.push({ ...first, _id: idOf("Skirmish"), active: false, combatants: first.combatants.splice(-2) });
  const { gm, table } = await fight({ encounter });
  const second = gm.game.combats.get(idOf("Skirmish"));
  await table.run(second.startCombat());
  const cover = { at: "front", side: "allies", cover: true };
  await gm.play({ type: "setTerrain", ...cover });
  for (const combat of [gm.combat, second]) await table.run(combat.delete());
  expect(layoutOf(gm.scene, "lines").terrain).toEqual([cover]);
});

test("each Ground Grid event's changes are an edit of their own, and squares off the board are kept", async () => {
  const encounter = readyEncounter("ground");
  const flags = encounter.scenes[0].flags[MODULE];
  flags.setup = JSON.stringify({ ...JSON.parse(flags.setup), layouts: { ground: { blocked: [[90, 90]] } } });
  const night = await host({ encounter, windows: true });
  const { gm, table } = night;
  const blocked = () => layoutOf(gm.scene, "ground").blocked.join(" ");
  for (const x of [1, 2]) {
    await table.run(gm.combat.startCombat());
    await gm.play({ type: "setBlocked", squares: [[x, 0]], blocked: true });
    await table.run(gm.combat.delete());
    night.combatId = idOf(`Event ${x}`);
    await table.run(gm.client.window.Combat.create({ ...encounter.combats[0], _id: night.combatId }, { keepId: true }));
  }
  expect(blocked()).toBe("90,90 1,0 2,0");
  await gm.openSetup();
  await gm.click("Library", ".battle-zones-setup");
  await gm.click("Undo the changes made during an event", LIBRARY);
  expect(blocked()).toBe("90,90 1,0");
});

test("a hidden unit's hazard is rolled whole, for the GM alone", async () => {
  const night = await fight({ windows: ["gm"] });
  const { gm, table } = night;
  await table.run(gm.token("Goblin 1").update({ hidden: true }));
  const hazard = "2d1 fire + 3d1 smoke, for 4d1 rounds";
  await gm.play({ type: "setTerrain", side: "enemies", at: "front", hazard }, other("Pip"));
  await gm.play({ type: "endTurn", unit: unit("Pip") });
  const from = night.cards.length;
  await gm.click("Roll 2d1+3d1");
  await gm.click("Roll 4d1");
  const whisper = [idOf("Gamemaster"), idOf("Helper")];
  expect(night.cards.slice(from)).toMatchObject([
    { content: "2d1+3d1 rolls 5.", whisper, rolls: [] },
    { content: "4d1 rolls 4.", whisper, rolls: [] },
  ]);
});
