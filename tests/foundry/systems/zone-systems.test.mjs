import { beforeEach, describe, expect, test } from "vitest";
import { forbiddenLands, ryuutama, thirteenthAge } from "../../systems/zone-fixtures.mjs";
import { drawFor, startFight, unitId } from "./fight.mjs";
import { LIB_WRAPPER } from "./lib-wrapper.mjs";
import { FORBIDDEN_LANDS, recast, RYUUTAMA, THIRTEENTH_AGE } from "./zone-stand-ins.mjs";

beforeEach(() => drawFor("Alice"));

const NEEDS_FRONT = "Melee needs the front line. Move forward first.";
const WRAPPINGS = [
  ["patched by hand", []],
  ["through libWrapper", [LIB_WRAPPER]],
];

const rolled = ({ client }) => [...client.window.rolled];
const spent = ({ client }) => [...client.window.spent];
const buttonNames = (seat) => seat.texts(".bz-item-name");

describe("13th Age", () => {
  const { power, action, attack } = thirteenthAge;
  const spell = (name, fields) =>
    power(name, { powerType: "spell", range: "Ranged spell", target: "One nearby enemy", ...fields });
  const items = {
    Oswin: [
      power("Melee attack", { target: "One enemy", attack: attack("m"), quantity: 1 }),
      spell("Spark", { powerUsage: "at-will", quantity: 0 }),
      spell("Storm", { powerUsage: "daily", quantity: 0 }),
      spell("Heal", { actionType: "quick", target: "You or one nearby ally" }),
      power("Tough", { actionType: "" }),
    ],
    Goblin: [action("Club"), action("R: Bow"), action("[Special trigger] C: Shriek")],
  };
  const start = (turn, modules = []) =>
    startFight({ system: THIRTEENTH_AGE, items, turn, change: (encounter) => (encounter.modules = modules) });
  const roll = (item) => item.roll();

  test.each(WRAPPINGS)("a power from the sheet keeps its use if it is refused, %s", async (_how, modules) => {
    const { alice, events, place } = await start("Oswin", modules);
    await alice.fromSheet("Oswin", "Melee attack", roll);
    expect([alice.refusal, rolled(alice), spent(alice)]).toEqual([NEEDS_FRONT, [], []]);
    await place("Oswin", "front");
    await alice.fromSheet("Oswin", "Melee attack", roll);
    expect([spent(alice), events("attacked")]).toMatchObject([["Melee attack"], [{ kind: "melee" }]]);
  });

  test("powers that can be used have buttons, and a quick one leaves the action", async () => {
    const { alice, unit, events } = await start("Oswin");
    expect(buttonNames(alice)).toEqual(["Melee attack", "Heal", "Spark"]);
    await alice.use("Heal", "Brenna");
    expect(unit("Oswin").budget.actions).toBe(1);
    await alice.use("Spark", "Goblin 1");
    expect([rolled(alice), unit("Oswin").budget.actions]).toEqual([["Heal", "Spark"], 0]);
    expect(events("attacked")).toMatchObject([{ item: "Heal" }, { item: "Spark", targets: [unitId("Goblin 1")] }]);
  });

  test("a spent power that is then declined costs nothing", async () => {
    const { alice, unit } = await start("Oswin");
    await alice.fromSheet("Oswin", "Storm", roll, null);
    expect(unit("Oswin").budget.actions).toBe(1);
  });

  test("off its turn a monster's triggered attack is free, and its club takes its reaction", async () => {
    drawFor("Gamemaster", "Alice");
    const { gm, unit } = await start("Oswin");
    await gm.fromSheet("Goblin 1", "[Special trigger] C: Shriek", roll);
    expect([rolled(gm).length, unit("Goblin 1").budget.reaction]).toEqual([1, true]);
    await gm.fromSheet("Goblin 1", "Club", roll);
    expect([rolled(gm).length, unit("Goblin 1").budget.reaction]).toEqual([2, false]);
  });

  test("a unit is down below 0 HP", async () => {
    drawFor("Gamemaster", "Alice");
    const { gm, table, unit } = await start("Oswin");
    await table.run(gm.actorOf("Goblin 1").update({ "system.attributes.hp.value": -3 }));
    expect([unit("Goblin 1").status, unit("Goblin 2").status]).toEqual(["down", "active"]);
  });
});

describe("Ryuutama", () => {
  const { weapon, spell } = ryuutama;
  const items = {
    Oswin: [
      weapon("Blade", "blade"),
      weapon("Bow", "bow"),
      weapon("Snapped bow", "bow", ["broken"]),
      spell("Star", "allAreas"),
      spell("Feast", "touch", "Food", "ritual"),
    ],
  };
  const start = (turn, equipped, modules = []) =>
    startFight({
      system: RYUUTAMA,
      items,
      turn,
      change(encounter) {
        encounter.modules = modules;
        recast(encounter, ["traveler", "monster"], () => ({
          weapon: equipped,
          resources: { stamina: { max: 12, spent: 2 } },
        }));
      },
    });
  const attack = (_item, actor) => actor.system.rollAttack({}, {}, {});

  test.each([
    ["Bow", "Bow"],
    ["Snapped bow", "Unarmed"],
    ["nothing", "Unarmed"],
  ])("a traveler who holds %s has the button %s", async (equipped, name) => {
    const { alice } = await start("Oswin", equipped);
    expect(buttonNames(alice)).toEqual([name, "Star"]);
  });

  test.each(WRAPPINGS)("the sheet's attack is judged by the equipped weapon, %s", async (_how, modules) => {
    const { alice, events, table } = await start("Oswin", "Blade", modules);
    await alice.fromSheet("Oswin", "", attack);
    expect([alice.refusal, rolled(alice)]).toEqual([NEEDS_FRONT, []]);
    await table.run(alice.actorOf("Oswin").update({ "system.weapon": "Bow" }));
    await alice.fromSheet("Oswin", "", attack, "Roll");
    expect([rolled(alice), events("attacked")]).toMatchObject([["Bow"], [{ item: "Bow", kind: "ranged" }]]);
  });

  test("a spell's button casts it, a cancelled one costs nothing, and a second keeps its MP", async () => {
    const { alice, events } = await start("Oswin", "Bow");
    await alice.use("Star", "Goblin 8", null);
    await alice.use("Star", "Goblin 8", "Roll");
    await alice.fromSheet("Oswin", "Star", (star, actor) => actor.system.castSpell(star));
    expect([alice.refusal !== "", spent(alice), events("attacked")]).toMatchObject([true, ["MP"], [{ item: "Star" }]]);
  });

  test("damage and other checks are not judged", async () => {
    const { alice, events } = await start("Brenna", "Blade");
    for (const type of ["damage", "condition", "magic"]) {
      await alice.fromSheet("Oswin", "", (_item, actor) => actor.system.rollCheck({ type }), "Roll");
    }
    expect([rolled(alice), events("attacked")]).toEqual([["damage", "condition", "magic"], []]);
  });

  test("a monster, which has no items, attacks by a button and keeps the plain ranged one", async () => {
    drawFor("Gamemaster");
    const { gm, events } = await start("Goblin 1");
    expect(gm.texts(".bz-actions").join()).toContain("Ranged or thrown");
    await gm.use("Attack", "Brenna", "Roll");
    expect([rolled(gm), events("attacked")]).toMatchObject([["accuracy"], [{ item: "Attack", kind: "melee" }]]);
  });

  test("the GM can make a monster's attack a ranged one", async () => {
    drawFor("Gamemaster");
    const { gm, events } = await start("Goblin 3");
    await gm.click("[data-action=openSheet]");
    await gm.change(gm.find(".bz-reclassify tr", "Attack").querySelector("select"), { value: "ranged" });
    await gm.fromSheet("Goblin 3", "", attack, "Roll");
    expect(events("attacked")).toMatchObject([{ item: "Attack", kind: "ranged" }]);
  });

  test("an attack that the GM overrides is rolled with its whole card", async () => {
    drawFor("Gamemaster");
    const { gm, events } = await start("Goblin 3");
    await gm.fromSheet("Goblin 3", "", attack);
    await gm.click(".bz-refusal button", "Override");
    await gm.answer("Roll");
    expect([gm.cards.map(({ content }) => content), events("attacked").length]).toEqual([["accuracy with damage"], 1]);
  });

  test("HP is what is left of stamina, and the GM's correction is stored as what is spent", async () => {
    drawFor("Gamemaster");
    const { gm, unit } = await start("Goblin 1");
    await gm.click("[data-action=openSheet]");
    const field = () => gm.find("[data-change=setHitPoints]");
    expect(field().value).toBe("10");
    await gm.change(field(), { value: "0" });
    expect([gm.actorOf("Goblin 1").system.resources.stamina.spent, unit("Goblin 1").status]).toEqual([12, "down"]);
  });
});

describe("Forbidden Lands", () => {
  const { weapon, monsterAttack, spell, attributes } = forbiddenLands;
  const items = {
    Oswin: [
      weapon("Sword", "melee", "arm"),
      weapon("Sling", "ranged", "short"),
      weapon("Spare axe", "melee", "arm", { state: "carried" }),
      weapon("Cracked club", "melee", "arm", { bonus: 0 }),
      spell("Bolt", "Short"),
      spell("Undo", "Short", "SPELL.POWER_WORD"),
    ],
    Goblin: [monsterAttack("Bite", "arm"), weapon("Bow", "ranged", "long"), spell("Hex", "Near")],
  };
  const start = (turn, modules = []) =>
    startFight({
      system: FORBIDDEN_LANDS,
      items,
      turn,
      change(encounter) {
        encounter.modules = modules;
        recast(encounter, ["character", "monster"], () => attributes());
      },
    });
  const by = (method) => (item, actor) => actor.sheet[method](item.id);
  const act = (action) => (item, actor) => actor.sheet.rollAction(action, item?.id ?? null);

  test.each(WRAPPINGS)("weapons and spells from the sheet are judged, %s", async (_how, modules) => {
    const { alice, events } = await start("Oswin", modules);
    await alice.fromSheet("Oswin", "Sword", by("rollGear"));
    expect(alice.refusal).toBe(NEEDS_FRONT);
    await alice.fromSheet("Oswin", "Sling", by("rollGear"), "Roll");
    await alice.fromSheet("Oswin", "Bolt", by("rollSpell"));
    await alice.fromSheet("Oswin", "Undo", by("rollSpell"), "Roll");
    expect([rolled(alice), events("attacked")]).toMatchObject([["Sling", "Undo"], [{ item: "Sling" }]]);
  });

  test("buttons are the equipped weapons that are whole, bare hands and spells", async () => {
    const { alice, events, place } = await start("Oswin");
    expect(buttonNames(alice)).toEqual(["Sling", "Sword", "Unarmed", "Bolt", "Undo"]);
    await place("Oswin", "front");
    await alice.use("Unarmed", "Goblin 1", "Roll");
    expect([rolled(alice), events("attacked")]).toMatchObject([["unarmed"], [{ item: "Unarmed", kind: "melee" }]]);
  });

  test("a closed dialog, which the system throws for, costs nothing and is no error", async () => {
    const { alice, events } = await start("Oswin");
    await alice.use("Bolt", "Goblin 1", null);
    await alice.use("Sling", "Goblin 1", "Roll");
    expect([alice.notices, events("attacked")]).toMatchObject([[], [{ item: "Sling" }]]);
  });

  test("a shove needs reach but no action, and a parry needs neither", async () => {
    const { alice, events, place } = await start("Oswin");
    await alice.fromSheet("Oswin", "Sword", act("parry"), "Roll");
    await alice.fromSheet("Oswin", "", act("shove"));
    expect(alice.refusal).toBe(NEEDS_FRONT);
    await place("Oswin", "front");
    await alice.fromSheet("Oswin", "", act("shove"), "Roll");
    expect([rolled(alice), events("attacked")]).toEqual([["parry", "shove"], []]);
  });

  test("a monster's attack is judged, and its weapon, which the sheet hands on, is charged once", async () => {
    drawFor("Gamemaster");
    const { gm, events } = await start("Goblin 3");
    await gm.fromSheet("Goblin 3", "Bite", by("rollSpecificAttack"));
    expect(gm.refusal).toBe(NEEDS_FRONT);
    await gm.fromSheet("Goblin 3", "Bow", by("rollSpecificAttack"), "Roll");
    expect([rolled(gm), events("attacked")]).toMatchObject([["Bow"], [{ item: "Bow" }]]);
  });

  test.each([
    ["Bite", "Bite"],
    ["Hex", "Hex card"],
  ])("a monster's button %s gives %s, and takes the action", async (name, made) => {
    drawFor("Gamemaster");
    const { gm, events } = await start("Goblin 1");
    await gm.use(name, "Brenna");
    expect([rolled(gm), events("attacked")]).toMatchObject([[made], [{ item: name }]]);
  });

  test("a creature is down when Wits break it, though it has Strength left", async () => {
    drawFor("Gamemaster", "Alice");
    const { gm, table, unit } = await start("Oswin");
    await table.run(gm.actorOf("Goblin 1").update({ "system.attribute.wits.value": 0 }));
    expect([unit("Goblin 1").status, unit("Goblin 2").status]).toEqual(["down", "active"]);
  });
});
