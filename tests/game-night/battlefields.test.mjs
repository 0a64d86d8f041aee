import { describe, expect, it } from "vitest";
import { idOf } from "../support/headless.mjs";
import { ambush, end, fight, gather, GENERATIONS, MODULE, readyFor, unit } from "./night.mjs";

const UNDO = { type: "undo" };
const layoutOf = ({ gm }, rules) => JSON.parse(gm.scene.flags[MODULE].setup).layouts?.[rules];
const aloft = ({ gm }) => gm.battle.units.filter((each) => each.aloft).map(({ name }) => name);
const raise = ({ table, gm }, name, elevation) => table.run(gm.token(name).update({ elevation }));

/** The ready ship in round 1, with everyone where their tokens stood. */
async function aboard(options, change) {
  const encounter = readyFor("gridless");
  change?.(encounter);
  const night = await gather({ encounter, windows: ["gm"], ...options });
  await night.table.run(night.gm.combat.startCombat());
  await night.gm.click(/^Accept tokens where they stand/);
  expect(night.gm.battle.round).toBe(1);
  return night;
}

describe.each(GENERATIONS)("height, in Foundry %i", (generation) => {
  it("follows a token that is raised two grid spaces, and Undo lowers the token again", async () => {
    const night = await fight({ generation });
    await raise(night, "Goblin 1", 5);
    expect(aloft(night)).toEqual([]);
    await raise(night, "Goblin 1", 10);
    expect(aloft(night)).toEqual(["Goblin 1"]);
    await night.gm.play(UNDO);
    expect([aloft(night), night.gm.token("Goblin 1").elevation]).toEqual([[], 5]);
  });

  it("is measured from where a token began, and taking off raises a token from there", async () => {
    const encounter = ambush();
    for (const token of encounter.scenes[0].tokens) token.elevation = 30;
    const night = await fight({ encounter, generation });
    await night.gm.play({ type: "setFlight", units: [unit("Pip")], flies: true });
    await night.bob.play({ type: "setAloft", unit: unit("Pip"), aloft: true });
    expect([aloft(night), night.gm.token("Pip").elevation]).toEqual([["Pip"], 40]);
    await night.gm.play({ type: "setDown", units: [unit("Pip")], down: true });
    expect([aloft(night), night.gm.token("Pip").elevation]).toEqual([[], 30]);
  });
});

describe("height", () => {
  it("is left alone when the option is off", async () => {
    const night = await fight({ encounter: ambush({ followsElevation: false }) });
    await raise(night, "Goblin 1", 50);
    await night.gm.play({ type: "setFlight", units: [unit("Pip")], aloft: true });
    expect([aloft(night), night.gm.token("Pip").elevation]).toEqual([["Pip"], 0]);
  });

  it("of a hidden burrower lifts nobody", async () => {
    const night = await fight();
    await night.table.run(night.gm.token("Goblin 8").update({ hidden: true, elevation: -20 }));
    expect(aloft(night)).toEqual([]);
  });

  it("makes the ship's harpy a flyer, which lands by a click and is put back in the air after the fight", async () => {
    const night = await aboard();
    const { gm, table } = night;
    expect(gm.unit("Harpy")).toMatchObject({ flies: true, aloft: true, at: idOf("Rigging") });
    await gm.play({ type: "setTurn", unit: unit("Harpy") });
    await gm.click("Land");
    expect([aloft(night), gm.token("Harpy").elevation]).toEqual([[], 0]);
    await table.run(gm.combat.delete());
    await gm.click("Put tokens back");
    expect(gm.token("Harpy").elevation).toBe(15);
  });
});

describe("terrain", () => {
  const box = ({ client }, label) => client.document.querySelector(`.battle-zones-terrain [aria-label="${label}"]`);

  it("that is prepared begins the fight, and what the fight changes is left to the scene as one edit", async () => {
    const night = await gather({ windows: ["gm"] });
    const { gm, table } = night;
    await gm.openSetup();
    await gm.click("Terrain", ".battle-zones-setup");
    await gm.change(box(gm, "Cover: Allies, Rear line"), true);
    const prepared = [{ side: "allies", at: "rear", cover: true }];
    await night.start();
    expect(gm.battle.terrain).toEqual(prepared);

    await gm.change(box(gm, "Dark: Enemies, Front line"), true);
    expect(layoutOf(night, "lines").terrain).toEqual(prepared);
    await table.run(gm.combat.delete());
    expect(layoutOf(night, "lines").terrain).toEqual([...prepared, { side: "enemies", at: "front", dark: true }]);
    await gm.click(/^Undo the changes to the terrain/);
    expect(layoutOf(night, "lines").terrain).toEqual(prepared);
  });

  it("keeps both of two boxes that are ticked before the first is saved", async () => {
    const { gm, table } = await fight({ windows: ["gm"], latency: [200, 200] });
    await gm.click("Terrain");
    for (const trait of ["Cover", "Dark"]) box(gm, `${trait}: Allies, Far line`).click();
    await table.settle();
    expect(gm.battle.terrain).toEqual([{ side: "allies", at: "far", cover: true, dark: true }]);
  });

  it("tells only the GM of a hidden unit's hazard", async () => {
    const night = await fight();
    await night.table.run(night.gm.token("Goblin 1").update({ hidden: true }));
    await night.gm.play({ type: "setTerrain", side: "enemies", at: "front", hazard: "1d6 acid" }, end("Pip"));
    const cards = night.cards.filter(({ content }) => content.includes("Roll 1d6"));
    expect(cards.map(({ whisper }) => whisper.includes(idOf("Gamemaster")) && !whisper.includes(idOf("Bob")))).toEqual([
      true,
    ]);
  });
});

describe("an object", () => {
  const withAltar = ({ scenes: [scene] }) => {
    scene.tokens.push({ _id: unit("Altar"), name: "Altar", x: 1450, y: 1200 });
    const setup = { ...JSON.parse(scene.flags[MODULE].setup), objects: [unit("Altar")] };
    scene.flags[MODULE].setup = JSON.stringify(setup);
  };

  it("stands where its token does, has no row, hides with its token and leaves with it", async () => {
    const night = await aboard({}, withAltar);
    const { gm, table } = night;
    expect([gm.unit("Altar"), gm.combatant("Altar")]).toMatchObject([{ object: true, at: idOf("Waist") }, undefined]);
    await table.run(gm.token("Altar").update({ hidden: true }));
    expect(gm.unit("Altar").hidden).toBe(true);
    await table.run(gm.token("Altar").delete());
    expect(gm.unit("Altar").status).toBe("gone");
  });

  it("is placed anew by the GM's drag", async () => {
    const { gm, table } = await aboard({}, withAltar);
    await table.run(gm.token("Altar").move({ x: 1200, y: 1900 }, { method: "dragging" }));
    expect(gm.unit("Altar").at).toBe(idOf("Hold"));
  });
});

it("Other puts the player's words on its card, as text", async () => {
  const night = await fight({ windows: ["bob"] });
  const { bob } = night;
  expect(bob.panel.querySelector("[data-note]")).toBeNull();
  await bob.click("Other");
  bob.panel.querySelector("[data-note]").value = "Cuts the <b>rope</b>";
  await bob.click("Do it");
  expect(bob.text(".battle-zones-card")).toContain("Cuts the <b>rope</b>");
  expect(bob.panel.querySelector("[data-note]")).toBeNull();
});

it("a player rolls for their side of a chase, once a round, and the GM for the other", async () => {
  const night = await aboard({ windows: ["gm", "bob"] });
  const { gm, bob } = night;
  await gm.play({ type: "chase", pursuers: [unit("Pip")], quarry: [unit("Goblin 1")] });
  await bob.change(bob.panel.querySelector('[name="formula pursuers"]'), "1d1 + 30");
  expect(bob.button("Roll for the quarry")).toBeUndefined();
  await bob.click("Roll for the pursuers");
  expect(gm.text()).toContain("The quarry has yet to roll.");
  await gm.click("Roll for the quarry");
  expect([gm.battle.chase.lead, night.events("contestRolled")[0].pursuersTotal]).toEqual([1, 31]);
  expect(bob.button("Roll for the pursuers").disabled).toBe(true);
});
