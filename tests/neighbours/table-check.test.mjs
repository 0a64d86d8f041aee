import { describe, expect, it } from "vitest";
import { ambush, GENERATIONS, readyFor, RULE_SETS } from "../game-night/night.mjs";
import { idOf } from "../support/headless.mjs";
import { monksCombatDetails } from "./monks-combat-details.mjs";
import { monksTokenBar } from "./monks-tokenbar.mjs";
import { neighbour } from "./neighbour.mjs";
import { notYourTurn } from "./not-your-turn.mjs";
import { ALL_CLEAR, among, atSetup, conflictsOf, mend, setSetting } from "./table.mjs";

// The map runs from 600, 400 to 3000, 2000.
const ACROSS = [1800, 600, 1800, 1800];
const ONE_WALL = "One wall on the board blocks movement, so a drag across it is cut short.";
const wall = (name, c, more) => ({ _id: idOf(name), c, ...more });
const buildWalls = ({ table, scene }, ...walls) => table.run(scene.createEmbeddedDocuments("Wall", walls));

describe.each(GENERATIONS)("the table check, on Foundry %i", (generation) => {
  const open = (scene, modules = [], encounter = ambush()) => atSetup(among(modules, scene, encounter), generation);

  it("reports every conflict and saves nothing unasked", async () => {
    const { gm, table } = await open({ tokenVision: true, walls: [wall("A", ACROSS)] }, [
      monksTokenBar(),
      notYourTurn(),
    ]);
    expect(conflictsOf(gm)).toHaveLength(4);
    expect(table.saves).toEqual([]);
  });

  it("is not upset by a version of a module that lacks the settings", async () => {
    const bare = ["monks-tokenbar", "NotYourTurn", "monks-combat-details"].map((id) =>
      neighbour(id, id, "99", () => {}),
    );
    const { gm } = await open({}, bare);
    expect(gm.text(".bz-table-check p")).toBe(ALL_CLEAR);
  });

  it("counts only walls that would stop a token on the board", async () => {
    const { gm, table } = await open();
    const cases = [
      ["inside", { c: ACROSS }, true],
      ["right through, with both ends outside", { c: [0, 1200, 3600, 1200] }, true],
      ["a closed door", { c: ACROSS, door: 1, ds: 0 }, true],
      ["a locked secret door", { c: ACROSS, door: 2, ds: 2 }, true],
      ["once an open door", { c: ACROSS, door: 0, ds: 1 }, true],
      ["an open door", { c: ACROSS, door: 1, ds: 1 }, false],
      ["only in the way of sight", { c: ACROSS, move: 0 }, false],
      ["along the map's edge", { c: [600, 400, 3000, 400] }, false],
      ["pointing at the board", { c: [0, 1200, 500, 1200] }, false],
      ["slanting past a corner", { c: [0, 900, 1000, 0] }, false],
    ];
    for (const [name, data, counts] of cases) {
      const [built] = await buildWalls(gm, data);
      expect(conflictsOf(gm), name).toEqual(counts ? [ONE_WALL] : []);
      await table.run(built.delete());
      expect(conflictsOf(gm), name).toEqual([]);
    }
  });

  it.each(RULE_SETS)("finds a wall under the tokens of the %s board, and none beside the map", async (rules) => {
    const night = await open({}, [], readyFor(rules));
    const { gm } = night;
    await night.improvise(1);
    const { x, y } = gm.scene.tokens.get(gm.battle.units[0].id).getCenterPoint();
    await buildWalls(gm, { c: [x, y, x + 10, y] }, { c: [0, 0, 0, 5000] });
    expect(conflictsOf(gm)).toEqual([ONE_WALL]);
  });

  it("follows a door that opens, and a board that is fitted clear of a wall", async () => {
    const walls = [wall("Door", [2500, 600, 2500, 900], { door: 1 }), wall("West", [900, 600, 900, 1800])];
    const { gm, table } = await open({ walls });
    expect(conflictsOf(gm)).toEqual([expect.stringMatching(/^2 walls/)]);
    await table.run(gm.scene.walls.get(idOf("Door")).update({ ds: 1 }));
    expect(conflictsOf(gm)).toEqual([ONE_WALL]);
    for (const name of ["width", "x"])
      await gm.change(gm.client.document.querySelector(`.battle-zones-setup [name="${name}"]`), "50");
    expect(conflictsOf(gm)).toEqual([]);
  });

  it("asks once before it opens walls, and then changes only the movement of those it asked about", async () => {
    const walls = [wall("A", ACROSS), wall("B", ACROSS), wall("Outside", [0, 0, 100, 0])];
    const night = await open({ walls });
    const { gm, table } = night;
    await mend(gm, /Let tokens pass/);
    await mend(gm, /Let tokens pass/);
    expect(gm.text(".dialog p")).toMatch(/^Stop 2 walls from blocking movement[^\n]*$/);
    expect(await night.savesOf(() => gm.click("No", ".dialog"))).toEqual([]);

    await mend(gm, /Let tokens pass/);
    await table.run(gm.scene.walls.get(idOf("B")).delete());
    await buildWalls(gm, { c: ACROSS });
    await gm.click("Yes", ".dialog");
    expect(gm.scene.walls.map(({ move, sight }) => `${move} ${sight}`)).toEqual(["0 20", "20 20", "20 20"]);
    expect(conflictsOf(gm)).toEqual([ONE_WALL]);
  });

  it("asks before it turns off token vision, which shows players the map", async () => {
    const { gm, table } = await open();
    await table.run(gm.scene.update({ tokenVision: true }));
    await mend(gm, /token vision/);
    expect(gm.text(".dialog p")).toContain("Players will see the whole map");
    expect(gm.scene.tokenVision).toBe(true);
    await gm.click("Yes", ".dialog");
    expect([gm.scene.tokenVision, conflictsOf(gm)]).toEqual([false, []]);
  });

  it("reports that the panel names enemies whom Monk's Combat Details keeps out of the tracker", async () => {
    const { gm, alice, table } = await atSetup(among([monksCombatDetails()]), generation, ["alice"]);
    expect(conflictsOf(gm)).toEqual([]);
    await setSetting(gm, "monks-combat-details", "hide-until-turn", true);
    await table.run(gm.combat.startCombat());
    expect(alice.combatant("Goblin 8").visible).toBe(false);
    expect(alice.text()).toContain("Goblin 8");
    expect(conflictsOf(gm)).toEqual([expect.stringContaining("Monk's Combat Details")]);
  });
});

it.each([
  [{ optionalRules: { coverCalculation: "none", checkFlanking: "off" }, optionalRulesEnabled: true }, []],
  [{ optionalRules: { coverCalculation: "simbuls-cover-calculator" } }, ["works out cover"]],
  [{ optionalRules: { checkFlanking: "ceadv" }, optionalRulesEnabled: false }, []],
  [{ optionalRules: { checkFlanking: "ceadv" }, optionalRulesEnabled: true }, ["flanking rule"]],
])("reports the rules of Midi-QOL that go by token positions: %j", async (config, words) => {
  const register = (config) =>
    Hooks.once("init", () =>
      game.settings.register("midi-qol", "ConfigSettings", { scope: "world", type: Object, default: config }),
    );
  const { gm } = await atSetup(among([neighbour("midi-qol", "Midi QOL", "13.0.0", register, config)]), 14);
  expect(conflictsOf(gm)).toEqual(words.map((text) => expect.stringContaining(text)));
});

it("reports a second level on Foundry 14, with no button", async () => {
  const { gm, table } = await atSetup(among([]), 14);
  expect(conflictsOf(gm)).toEqual([]);
  const [cellar] = await table.run(gm.scene.createEmbeddedDocuments("Level", [{ name: "Cellar" }]));
  expect(conflictsOf(gm)).toEqual([expect.stringContaining("has 2 levels")]);
  expect(gm.button(/./, ".bz-table-check")).toBeUndefined();
  await table.run(cellar.delete());
  expect(conflictsOf(gm)).toEqual([]);
});
