import { beforeEach, describe, expect, test } from "vitest";
import { idOf } from "../../support/headless.mjs";
import { pf2e, shadowdark } from "../../systems/fixtures.mjs";
import { drawFor, startFight, unitId } from "./fight.mjs";
import { LIB_WRAPPER } from "./lib-wrapper.mjs";
import { PF2E, SHADOWDARK } from "./stand-ins.mjs";

beforeEach(() => drawFor("Alice"));

const done = ({ client: { window } }) => ({ rolled: [...window.rolled], spent: [...window.spent] });

const withSystem = (item, system) => ({ ...item, system: { ...item.system, ...system } });
const buttonNames = (seat) => seat.texts(".bz-item-name");

describe.each([
  ["patched by hand", []],
  ["through libWrapper", [LIB_WRAPPER]],
])("pf2e, %s", (_how, modules) => {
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
      { name: "Scroll", type: "consumable", system: { spell: pf2e.spell("Shock", "touch") } },
    ],
  };
  const slots = {
    slot2: { prepared: [{ id: idOf("Bolt"), expended: true }, { id: idOf("Mend") }] },
    slot3: { prepared: [{ id: idOf("Bolt") }] },
  };
  const start = ({ caster = { slots }, ...options } = {}) =>
    startFight({
      system: PF2E,
      items,
      turn: "Oswin",
      ...options,
      change(encounter) {
        encounter.modules = modules;
        Object.assign(encounter.actors.find(({ name }) => name === "Oswin").system, caster);
        options.change?.(encounter);
      },
    });
  const strike = (item, actor) => actor.system.actions.find((action) => action.item === item).variants[0].roll();
  const cast = (spell) => spell.spellcasting.cast(spell, { rank: spell.name === "Bolt" ? 3 : 2 });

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
    expect([alice.refusal !== "", done(alice)]).toEqual([true, { rolled: ["Bolt spell"], spent: ["rank 3 slot"] }]);
  });

  test("a feat with an action cost has a button that spends it, and a passive feat has none", async () => {
    const feat = (name, type, actions) => ({
      name,
      type: "feat",
      system: { actionType: { value: type }, actions: { value: actions }, description: { value: "You brace." } },
    });
    const { alice, unit } = await start({ items: { Oswin: [feat("Brace", "action", 2), feat("Tough", "passive")] } });
    expect(buttonNames(alice)).toEqual(["Brace"]);
    await alice.use("Brace");
    expect(unit("Oswin").budget.actions).toBe(1);
  });

  test("a spell of unknown reach is allowed with a notice, and takes its own number of actions", async () => {
    const { alice, unit } = await start({ items: { Oswin: [pf2e.spell("Bolt", "varies", { time: "2" })] } });
    await alice.use("Bolt");
    expect([unit("Oswin").budget.actions, alice.notices]).toEqual([1, [expect.stringContaining("Bolt")]]);
  });

  test("an aura holds the lines within its radius, wherever the tokens are, and never a hidden token", async () => {
    const { table, gm, place } = await start({ caster: { auraRadius: 10 } });
    const { tokens } = gm.client.game.scenes.active;
    const inside = () => ["Brenna", "Goblin 1", "Goblin 3"].filter((name) => gm.client.window.inAuras.includes(name));
    tokens.get(unitId("Oswin")).prepareData();
    await place("Oswin", "front");
    expect(inside()).toEqual(["Brenna", "Goblin 1"]);
    await place("Oswin", "rear");
    expect(inside()).toEqual(["Brenna"]);
    await table.run(tokens.get(unitId("Brenna")).update({ hidden: true }));
    await place("Oswin", "front");
    expect(inside()).toEqual(["Goblin 1"]);
  });

  test("a cancelled strike, or a spell with no slot left, spends nothing", async () => {
    const { alice, events } = await start();
    await alice.use("Bow", "Goblin 1", null);
    await alice.fromSheet("Oswin", "Bolt", (spell) => spell.spellcasting.cast(spell, { rank: 2 }));
    await alice.fromSheet("Oswin", "Bolt", (spell) => spell.toMessage());
    expect(events("attacked")).toEqual([]);
  });

  test("buttons roll the thrown usage with the chosen penalty, and cast from the slot that holds the spell", async () => {
    const { alice, events } = await start();
    await alice.click(".bz-item .bz-action-button", "Knife");
    await alice.click(".bz-penalty label", "2nd");
    await alice.click(".bz-options button", "Goblin 1");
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

  test("a variant that is chosen on the card is judged and charged then, and once", async () => {
    const { alice, unit, events } = await start();
    const { window } = alice.client;
    const choose = (id) => alice.fromSheet("Oswin", "Mend", (spell) => window.chooseVariant(spell, id));
    const chosen = () => window.card.flags.pf2e.origin.variant?.overlays[1];
    await alice.fromSheet("Oswin", "Mend", cast);
    expect([done(alice).spent, events("attacked")]).toEqual([["rank 2 slot"], []]);
    await alice.use("Bow", "Goblin 1", "Roll");
    await alice.use("Bow", "Goblin 1", "Roll");
    await choose("reach");
    expect([alice.refusal !== "", chosen()]).toEqual([true, undefined]);
    await choose("touch");
    expect([chosen(), unit("Oswin").budget.actions]).toEqual(["touch", 0]);
    await choose("reach");
    expect(events("attacked").slice(2)).toMatchObject([{ item: "Mend", kind: "touch" }]);
  });

  test.each([
    ["a spellcasting entry", false],
    ["an item-only caster", true],
  ])("a scroll is kept if its spell is refused, and charged if cast by %s", async (_by, withoutEntry) => {
    drawFor("Gamemaster", "Alice");
    const { alice, events, order } = await start({ turn: "Brenna" });
    const Consumable = alice.client.window.CONFIG.PF2E.Item.documentClasses.consumable;
    const consume = (item) => new Consumable(item, withoutEntry).consume();
    await alice.fromSheet("Oswin", "Scroll", consume);
    expect([alice.notices.join(), done(alice).spent]).toEqual([expect.stringContaining("Shock: "), []]);
    await order({ type: "setTurn", unit: unitId("Oswin") });
    await alice.fromSheet("Oswin", "Scroll", consume);
    expect([done(alice).spent, events("attacked")]).toMatchObject([["Scroll"], [{ item: "Shock", kind: "touch" }]]);
  });

  test("the GM's override rolls a refused strike, long after its wrapper has returned", async () => {
    drawFor("Gamemaster");
    const { gm, events } = await start();
    await gm.fromSheet("Oswin", "Mace", strike);
    await gm.click(".bz-refusal button", "Override");
    await gm.answer("Roll");
    expect([done(gm).rolled, events("attacked")]).toMatchObject([["Mace strike"], [{ item: "Mace" }]]);
  });

  test("methods are registered with libWrapper only if it is active", async () => {
    drawFor("Gamemaster", "Alice");
    const { alice } = await start();
    const registered = [...(alice.client.window.wrappers ?? [])].map(({ target }) => target.split(".").pop());
    expect(registered).toEqual(modules.length > 0 ? ["distanceTo", "prepareData", "roll", "cast", "consume"] : []);
  });

  describe("token positions", () => {
    const weapons = [
      pf2e.weapon("Dart", 10, ["thrown"]),
      pf2e.weapon("Pebble", 1, ["thrown"]),
      pf2e.weapon("Longbow", 500, ["volley-300"]),
      pf2e.weapon("Pike", null, ["reach-300"]),
    ];
    const strikeWithEach = async ({ gm }, target) => {
      const { tokens } = gm.client.game.scenes.active;
      const aim = { origin: tokens.get(unitId("Oswin")), target: tokens.get(unitId(target)) };
      for (const { name } of weapons) {
        await gm.fromSheet("Oswin", name, (item, actor) =>
          actor.system.actions.find((action) => action.item === item).variants[0].roll(aim),
        );
        if (gm.all("dialog[open] .form-footer").length > 0) await gm.answer("Roll");
      }
      return done(gm).rolled;
    };
    const options = { items: { Oswin: weapons }, setup: { enforcement: "off" } };
    const MEASURED = [expect.stringMatching(/^Dart strike range -\d/), "Longbow strike volley", "Pike strike flanking"];

    test("give no penalty, refusal or flanking between two units of a fight", async () => {
      drawFor("Gamemaster");
      expect(await strikeWithEach(await start(options), "Goblin 1")).toEqual(
        weapons.map(({ name }) => `${name} strike`),
      );
    });

    test("count as ever against a token outside the fight", async () => {
      drawFor("Gamemaster");
      const change = ({ scenes: [{ tokens }] }) => {
        const goblin = tokens.find(({ _id }) => _id === unitId("Goblin 1"));
        tokens.push({ ...goblin, _id: unitId("Bystander") });
      };
      const fight = await start({ ...options, change });
      const { tokens } = fight.gm.client.game.scenes.active;
      const { x, y } = tokens.get(unitId("Oswin"));
      await fight.table.run(tokens.get(unitId("Bystander")).update({ x: x + 500, y }));
      expect(await strikeWithEach(fight, "Bystander")).toEqual(MEASURED);
    });

    test("count as ever once the scene is not enabled", async () => {
      drawFor("Gamemaster");
      const fight = await start(options);
      const scene = fight.gm.client.game.scenes.active;
      const setup = JSON.stringify({ ...JSON.parse(scene.flags["battle-zones"].setup), enabled: false });
      await fight.table.run(scene.update({ "flags.battle-zones.setup": setup }));
      expect(await strikeWithEach(fight, "Goblin 1")).toEqual(MEASURED);
    });

    test("are not labelled over a unit", async () => {
      drawFor("Gamemaster");
      const { client } = (await start()).gm;
      const label = Object.assign(client.document.createElement("div"), { id: "token-hover-distance" });
      client.document.body.append(label);
      const hover = (document) => {
        client.Hooks.callAll("hoverToken", { document }, true);
        return label.style.visibility;
      };
      const scene = client.game.scenes.active;
      expect([hover(scene.tokens.get(unitId("Oswin"))), hover({ id: "other", parent: scene })]).toEqual(["hidden", ""]);
    });
  });

  describe("buttons", () => {
    const spell = (name, system, traits) => withSystem(pf2e.spell(name, "30 feet", { traits }), system);
    const signature = { location: { signature: true } };
    const counted = { slot2: { value: 0 }, slot3: { value: 1 } };
    const holding = (name, expended) => ({ id: idOf(name), expended });

    test.each([
      [
        "prepared",
        {
          slots: {
            slot0: { prepared: [holding("Yes 0")] },
            slot3: { prepared: [holding("No 1", true), holding("Yes 1")] },
          },
        },
        [spell("Yes 0", {}, ["cantrip"]), spell("No 0", {}, ["cantrip"]), spell("Yes 1"), spell("No 1"), spell("No 2")],
        "rank 3 slot",
      ],
      [
        "spontaneous",
        { slots: counted },
        [
          spell("Yes 0", {}, ["cantrip"]),
          spell("Yes 1", signature),
          spell("No 1"),
          spell("Yes 2", { level: { value: 3 } }),
        ],
        "rank 3 slot",
      ],
      [
        "flexible",
        { slots: counted },
        [spell("Yes 1", signature), spell("No 1", { level: { value: 3 } })],
        "rank 3 slot",
      ],
      [
        "innate",
        { resources: { focus: { value: 1 } } },
        [
          spell("Yes 1", { location: { uses: { value: 1 } } }),
          spell("No 1", { location: { uses: { value: 0 } } }),
          spell("Yes 2", { cast: { focusPoints: 1 } }),
          spell("No 2", { cast: { focusPoints: 2 } }),
        ],
        "rank 2 slot",
      ],
    ])("of a %s caster are the spells that can be cast now", async (casting, caster, spells, paidWith) => {
      const { alice } = await start({ items: { Oswin: spells }, caster: { ...caster, casting } });
      expect(buttonNames(alice)).toEqual(spells.map(({ name }) => name).filter((name) => name.startsWith("Yes")));
      expect(alice.find(".bz-item", "Yes 1").querySelector(".bz-left").textContent).toBe("1");
      await alice.use("Yes 1", "Goblin 1");
      expect(done(alice).spent).toEqual([paidWith]);
    });

    const action = (name, cost, text, rest) => ({
      name,
      type: "action",
      system: { actionType: { value: "action" }, actions: { value: cost }, description: { value: text }, ...rest },
    });
    const Goblin = [
      pf2e.npcAttack("Claw", null),
      action("Smoke", 2, "<p>It fills a @Template[type:cone|distance:30].</p>"),
      action("Flurry", 1, "<p>The goblin makes two claw Strikes.</p>"),
      action("Howl", 1, "", { frequency: { value: 0, max: 1 } }),
      action("Keen nose", null, "", { actionType: { value: "passive" } }),
    ];

    test("of a monster include its actions, with their cost and area", async () => {
      drawFor("Gamemaster");
      const { gm, unit, events } = await start({ items: { Goblin }, turn: "Goblin 1" });
      expect(buttonNames(gm)).toEqual(["Claw", "Flurry", "Smoke"]);
      await gm.use("Smoke", "Rear line, Allies: 3 of 4");
      expect([gm.client.window.card.content, unit("Goblin 1").budget.actions]).toEqual(["Smoke", 1]);
      expect(events("attacked")).toMatchObject([{ item: "Smoke", targets: ["Pip", "Tamsin", "Ysolde"].map(unitId) }]);
    });

    test.each([
      ["quickened", null, 4],
      ["slowed", 1, 2],
    ])("come with the actions of a monster that is %s", async (slug, value, actions) => {
      drawFor("Gamemaster");
      const { gm, order, table } = await start({ items: { Goblin }, turn: "Brenna" });
      const actor = gm.actorOf("Goblin 1");
      const active = [{ slug, name: slug, system: { value: { value } } }];
      Object.defineProperty(actor, "conditions", { value: { active } });
      await table.run(actor.update({ "system.attributes.hp.temp": 1 }));
      await order({ type: "setTurn", unit: unitId("Goblin 1") });
      expect(gm.texts(".bz-stat")).toContain(`Actions ${actions} of ${actions}`);
    });

    test("for the Strikes of an action go ahead as extras once the actions are spent", async () => {
      drawFor("Gamemaster");
      const { gm, events } = await start({ items: { Goblin }, turn: "Goblin 1", setup: { format: 3 } });
      await gm.use("Flurry");
      for (let strikes = 0; strikes < 3; strikes++) await gm.fromSheet("Goblin 1", "Claw", strike, "Roll");
      expect(events("attacked").map(({ extra = false }) => extra)).toEqual([false, false, false, true]);
    });
  });

  test("a release without the methods that are wrapped gives one warning and the generic buttons", async () => {
    const system = { ...PF2E, script: `${PF2E.script}; game.pf2e = {};` };
    const { alice } = await start({ system });
    expect(alice.notices.filter((notice) => notice.includes("could not work"))).toHaveLength(1);
    expect([alice.all(".bz-item"), alice.texts(".bz-actions").join()]).toEqual([[], expect.stringContaining("Melee")]);
  });
});

describe("shadowdark", () => {
  const items = {
    Oswin: [
      withSystem(shadowdark.weapon("Knife", "melee", "near"), { equipped: true }),
      withSystem(shadowdark.weapon("Spare axe", "melee", "close"), { equipped: false }),
      withSystem(shadowdark.spell("Lost spell", "far"), { lost: true }),
      shadowdark.spell("Spark", "far"),
      { name: "Wand", type: "Wand", system: {} },
    ],
    Goblin: [
      shadowdark.npcAttack("Club", ["close"]),
      shadowdark.npcAttack("Spear", ["close", "near"]),
      shadowdark.spell("Hex", "near"),
      withSystem(shadowdark.npcAttack("Wail", [], "NPC Special Attack"), { description: "All in near must flee." }),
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
    drawFor("Gamemaster");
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

  test("an unequipped weapon and a lost spell have no button", async () => {
    expect(buttonNames((await start("Oswin")).alice)).toEqual(["Knife", "Spark"]);
  });

  test("a special attack with no ranges shows its card, and takes the action", async () => {
    drawFor("Gamemaster");
    const { gm, events } = await start("Goblin 3");
    await gm.use("Wail", "Brenna");
    expect([done(gm).rolled, events("attacked")]).toMatchObject([["Wail card"], [{ kind: "spell" }]]);
  });

  test.each(["Oswin", "Brenna"])("a player's focus check in %s's turn is free", async (turn) => {
    const { alice, events } = await start(turn);
    const focus = (spell, actor) => actor.system.castSpell(spell.uuid, { cast: { focus: true } });
    await alice.fromSheet("Oswin", "Spark", focus, "Roll");
    expect([done(alice).rolled, events("attacked")]).toEqual([["Spark cast"], []]);
  });

  test("an NPC's focus check is free, and its next casting is not, even after a cancelled check", async () => {
    drawFor("Gamemaster");
    const { gm, events, order } = await start("Oswin");
    const click = (action, answer) =>
      gm.fromSheet("Goblin 3", "Hex", (spell) => gm.client.window.clickNpcSpell(spell, action), answer);
    await click("focus-npc-spell", "Roll");
    await click("cast-npc-spell", "Roll");
    expect([done(gm).rolled, events("attacked")]).toEqual([["Hex cast"], []]);
    await order({ type: "setTurn", unit: unitId("Goblin 3") });
    await click("focus-npc-spell", null);
    await gm.use("Hex", "Brenna", "Roll");
    expect(events("attacked")).toMatchObject([{ item: "Hex" }]);
  });

  test("a wand is judged by its spell", async () => {
    const { alice, events } = await start("Oswin");
    const cast = (wand, actor) => actor.system.castSpell(actor.items.getName("Spark").uuid, { itemUuid: wand.uuid });
    await alice.fromSheet("Oswin", "Wand", cast, "Roll");
    expect(events("attacked")).toMatchObject([{ item: "Wand", kind: "spell" }]);
  });
});

describe("the generic buttons", () => {
  const [melee, missile, touch, spell] = ["Melee", "Ranged or thrown", "Touch spell", "Ranged spell"];
  const equipped = (...fields) => withSystem(shadowdark.weapon(...fields), { equipped: true });
  test.each([
    ["a spell on itself", [shadowdark.spell("Ward", "self")], [melee, missile, touch, spell]],
    ["an item of unknown reach", [shadowdark.spell("Riddle", "elsewhere")], [melee, missile, touch, spell]],
    ["a healing touch", [shadowdark.spell("Mend", "touch")], [melee, missile]],
    ["a bow", [equipped("Bow", "ranged", "far")], [melee]],
    ["a sword", [equipped("Sword", "melee", "close")], [missile]],
    ["a knife", [equipped("Knife", "melee", "near")], []],
  ])("that %s does not replace stay", async (_what, Oswin, kept) => {
    const { alice } = await startFight({ system: SHADOWDARK, items: { Oswin }, turn: "Oswin" });
    const shown = alice.texts(".bz-actions").join();
    expect([melee, missile, touch, spell].filter((label) => shown.includes(label))).toEqual(kept);
  });

  test("stay for a unit whose only known attack is a reaction", async () => {
    const Oswin = [
      withSystem(pf2e.spell("Rebuke", "30 feet", { time: "reaction" }), { location: { uses: { value: 1 } } }),
    ];
    const change = ({ actors }) => (actors.find(({ name }) => name === "Oswin").system.casting = "innate");
    const { alice } = await startFight({ system: PF2E, items: { Oswin }, turn: "Oswin", change });
    expect([buttonNames(alice), alice.texts(".bz-actions").join()]).toEqual([
      ["Rebuke"],
      expect.stringContaining(spell),
    ]);
  });

  test("stand in for a version that the adapter does not know, with one warning to the GM", async () => {
    const { alice, gm } = await startFight({ turn: "Oswin", change: ({ system }) => (system.version = "4.4.4") });
    const warnings = ({ notices }) => notices.filter((notice) => notice.includes("4.4.4")).length;
    expect([warnings(gm), warnings(alice), alice.all(".bz-item")]).toEqual([1, 0, []]);
    expect(alice.texts(".bz-actions").join()).toContain("Ranged or thrown");
    await alice.fromSheet("Oswin", "Mace", (item) => item.use(), "Attack");
    expect(alice.refusal).toBe("");
  });

  test("stay in any other system, beside the items that the GM classifies", async () => {
    drawFor("Gamemaster");
    const { gm, events } = await startFight({ system: { id: "other", version: "1" }, turn: "Brenna" });
    await gm.click("[data-action=openSheet]");
    await gm.change(gm.find(".bz-reclassify tr", "Javelin").querySelector("select"), { value: "thrown" });
    expect(gm.texts(".bz-actions").join()).toContain("Ranged or thrown");
    await gm.use("Javelin", "Goblin 3");
    expect(events("attacked")).toMatchObject([{ item: "Javelin", kind: "thrown" }]);
  });
});
