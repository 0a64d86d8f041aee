import { describe, expect, test } from "vitest";
import { pf2e, shadowdark } from "../../systems/fixtures.mjs";
import { startFight, unitId } from "./fight.mjs";
import { PF2E, SHADOWDARK } from "./stand-ins.mjs";

const done = ({ client: { window } }) => ({ rolled: [...window.rolled], spent: [...window.spent] });

describe("pf2e", () => {
  const overlays = {
    touch: { sort: 1, system: { range: { value: "touch" }, time: { value: "1" } } },
    reach: { sort: 2, name: "At range", system: { range: { value: "30 feet" } } },
  };
  const items = {
    Oswin: [
      pf2e.weapon("Mace", null),
      pf2e.weapon("Knife", null, ["thrown-10"]),
      pf2e.weapon("Bow", 60),
      pf2e.spell("Bolt", "60 feet", { traits: ["attack"] }),
      pf2e.spell("Mend", "varies", { overlays }),
    ],
  };
  const start = () => startFight({ system: PF2E, items, turn: "Oswin" });
  const strike = (item, actor) => actor.system.actions.find((action) => action.item === item).variants[0].roll();
  const cast = (spell) => spell.spellcasting.cast(spell);

  test("a strike from the sheet is refused from the wrong line, and allowed from the right one", async () => {
    const { alice, events, place } = await start();
    await alice.fromSheet("Oswin", "Mace", strike);
    expect(alice.refusal).toBe("Melee needs the front line. Move forward first.");
    await place("Oswin", "far");
    await alice.fromSheet("Oswin", "Bow", strike);
    expect([done(alice), events("attacked")]).toEqual([{ rolled: [], spent: [] }, []]);
    await place("Oswin", "front");
    await alice.fromSheet("Oswin", "Mace", strike, "Roll");
    expect([done(alice).rolled, events("attacked")]).toMatchObject([["Mace strike"], [{ item: "Mace" }]]);
  });

  test("a turn has three actions, a spell takes its own number, and a refused one keeps its slot", async () => {
    const { alice, unit } = await start();
    await alice.fromSheet("Oswin", "Bolt", cast);
    await alice.fromSheet("Oswin", "Bolt", (spell) => spell.rollAttack(), "Roll");
    expect(unit("Oswin").budget.actions).toBe(1);
    await alice.fromSheet("Oswin", "Bolt", cast);
    expect([alice.refusal !== "", done(alice)]).toEqual([true, { rolled: ["Bolt spell"], spent: ["rank 2 slot"] }]);
  });

  test("a cancelled strike, or a spell with no slot left, spends nothing", async () => {
    const { alice, events } = await start();
    await alice.use("Bow", "Goblin 1", null);
    alice.client.window.slots = 0;
    await alice.use("Bolt", "Goblin 1");
    expect(events("attacked")).toEqual([]);
  });

  test("buttons roll the thrown usage with the chosen penalty, and cast from the slot that holds the spell", async () => {
    const { alice, events } = await start();
    await alice.click(".bz-item .bz-action-button", "Knife");
    await alice.click(".bz-penalty label", "2nd");
    await alice.click(".bz-item .bz-options button", "Goblin 1");
    await alice.answer("Roll");
    await alice.use("Bolt", "Goblin 8");
    expect(done(alice)).toEqual({ rolled: ["Knife strike-map1"], spent: ["Knife", "rank 3 slot"] });
    expect(events("attacked")).toMatchObject([{ kind: "thrown" }, { targets: [unitId("Goblin 8")] }]);
  });

  test("each variant of a spell has its own button and cost", async () => {
    const { alice, unit } = await start();
    await alice.use("Mend: At range", "Brenna");
    expect(unit("Oswin").budget.actions).toBe(1);
  });

  test("a release without the methods that are wrapped gives one warning and the generic buttons", async () => {
    const system = { ...PF2E, script: `${PF2E.script}; game.pf2e = {};` };
    const { alice } = await startFight({ system, items, turn: "Oswin" });
    expect(alice.notices.filter((notice) => notice.includes("could not work"))).toHaveLength(1);
    expect([alice.all(".bz-item"), alice.texts(".bz-actions").join()]).toEqual([[], expect.stringContaining("Melee")]);
  });
});

describe("shadowdark", () => {
  const items = {
    Oswin: [
      shadowdark.weapon("Knife", "melee", "near"),
      shadowdark.spell("Spark", "far"),
      { name: "Wand", type: "Wand", system: {} },
    ],
    Goblin: [
      shadowdark.npcAttack("Club", ["close"]),
      shadowdark.npcAttack("Spear", ["close", "near"]),
      shadowdark.spell("Hex", "near"),
    ],
  };
  const start = (turn) => startFight({ system: SHADOWDARK, items, turn });
  const attack = (item, actor) => actor.system.rollAttack(actor.type === "npc" ? item.id : item.uuid);

  test("an attack from the sheet is refused from the wrong line, and allowed from the right one", async () => {
    const { alice, events, place } = await start("Oswin");
    await alice.fromSheet("Oswin", "Knife", attack, "Roll");
    expect([alice.refusal, done(alice).rolled]).toEqual(["Melee needs the front line. Move forward first.", []]);
    await place("Oswin", "front");
    await alice.fromSheet("Oswin", "Knife", attack, "Roll");
    expect([done(alice).rolled, events("attacked")]).toMatchObject([["Knife melee"], [{ kind: "melee" }]]);
  });

  test("an NPC's attack may use any of its ranges", async () => {
    const { gm, events } = await start("Goblin 3");
    await gm.fromSheet("Goblin 3", "Club", attack, "Roll");
    await gm.fromSheet("Goblin 3", "Spear", attack, "Roll");
    await gm.use("Hex", "Brenna", "Roll");
    expect(events("attacked")).toMatchObject([{ item: "Spear", kind: "thrown" }, { item: "Hex" }]);
  });

  test("a button rolls the system's attack, and a cancelled one spends nothing", async () => {
    const { alice, events } = await start("Oswin");
    await alice.use("Spark", "Goblin 1", null);
    await alice.use("Knife", "Goblin 1", "Roll");
    expect([done(alice).rolled, events("attacked")]).toMatchObject([["Knife ranged"], [{ item: "Knife" }]]);
  });

  test("a wand is judged by its spell", async () => {
    const { alice, events } = await start("Oswin");
    const cast = (wand, actor) => actor.system.castSpell(actor.items.getName("Spark").uuid, { itemUuid: wand.uuid });
    await alice.fromSheet("Oswin", "Wand", cast, "Roll");
    expect(events("attacked")).toMatchObject([{ item: "Wand", kind: "spell" }]);
  });
});

describe("the generic buttons", () => {
  test("stand in for a version that the adapter does not know, with one warning to the GM", async () => {
    const { alice, gm } = await startFight({ turn: "Oswin", change: ({ system }) => (system.version = "6.0.0") });
    const warnings = ({ notices }) => notices.filter((notice) => notice.includes("6.0.0")).length;
    expect([warnings(gm), warnings(alice), alice.all(".bz-item")]).toEqual([1, 0, []]);
    expect(alice.texts(".bz-actions").join()).toContain("Ranged or thrown");
    await alice.fromSheet("Oswin", "Mace", (item) => item.use(), "Attack");
    expect(alice.refusal).toBe("");
  });

  test("stay in any other system, beside the items that the GM classifies", async () => {
    const { gm, events } = await startFight({ system: { id: "other", version: "1" }, turn: "Brenna" });
    await gm.click("[data-action=openSheet]");
    await gm.change(gm.find(".bz-reclassify tr", "Javelin").querySelector("select"), { value: "thrown" });
    expect(gm.texts(".bz-actions").join()).toContain("Ranged or thrown");
    await gm.use("Javelin", "Goblin 3");
    expect(events("attacked")).toMatchObject([{ item: "Javelin", kind: "thrown" }]);
  });
});
