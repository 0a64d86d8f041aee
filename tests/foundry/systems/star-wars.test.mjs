import { beforeEach, describe, expect, test } from "vitest";
import { idOf } from "../../support/headless.mjs";
import { starWars } from "../../systems/daggerheart-star-wars-fixtures.mjs";
import { drawFor, startFight, unitId } from "./fight.mjs";
import { LIB_WRAPPER } from "./lib-wrapper.mjs";
import { starWarsSystem } from "./star-wars-stand-in.mjs";

beforeEach(() => drawFor("Gamemaster"));

const { weapon } = starWars;

const items = {
  Oswin: [
    weapon("Vibroknife", "Melee", "Engaged"),
    weapon("Pistol", "Ranged: Light", "Medium"),
    { name: "Shove", type: "forcepower", system: {} },
    { name: "Grit", type: "talent", system: {} },
  ],
  Pip: [{ ...weapon("Cannon", "Gunnery", "Close"), type: "shipweapon" }],
  Goblin: [weapon("Rifle", "Ranged: Heavy", "Long")],
};

/** The round's slots begin friendly, hostile, friendly. The third is an extra one, with no token. */
const start = ({ modules = [], usesSlots = true, ...options } = {}) =>
  startFight({
    system: starWarsSystem(usesSlots),
    items,
    ...options,
    change(encounter) {
      encounter.modules = modules;
      const { combatants } = encounter.combats[0];
      for (const row of combatants) row.initiative = { [idOf("cPip")]: 9, [idOf("cGoblin 8")]: 8 }[row._id] ?? 1;
      const flags = { starwarsffg: { fake: true, disposition: 1 } };
      combatants.push({ _id: idOf("extra"), name: "__GENERIC_SLOT__", initiative: 7, flags });
      for (const actor of encounter.actors) {
        actor.type = actor.name === "Goblin" ? "minion" : "character";
        actor.system = { stats: { wounds: { value: 0, max: 12 }, forcePool: { value: 1, max: 3 } } };
      }
    },
  });

const rolled = ({ client }) => [...client.window.rolled];

describe.each([
  ["patched by hand", []],
  ["through libWrapper", [LIB_WRAPPER]],
])("rolls, %s", (_how, modules) => {
  test("one from the sheet is refused out of reach, and charged only once it is made", async () => {
    const { gm, unit } = await start({ modules, turn: "Oswin" });
    const open = (item) => gm.client.game.ffg.DiceHelpers.displayRollDialog({}, {}, "", "", item);
    await gm.fromSheet("Oswin", "Vibroknife", open);
    expect([gm.all("dialog"), gm.refusal]).toEqual([[], expect.stringContaining("needs the front line")]);
    await gm.fromSheet("Oswin", "Pistol", open, null);
    await gm.fromSheet("Oswin", "", () => open({}), "Roll");
    expect(unit("Oswin").budget.actions).toBe(1);
    await gm.fromSheet("Oswin", "Pistol", open, "Roll");
    expect([rolled(gm), unit("Oswin").budget.actions]).toEqual([["", "Pistol"], 0]);
  });
});

test("a button rolls an unlinked token's own weapon", async () => {
  const { table, gm, order, events } = await start();
  await table.run(gm.client.game.combat.nextTurn());
  await order({ type: "setTurn", unit: unitId("Goblin 2") });
  await gm.use("Rifle", "Oswin", "Roll");
  expect(rolled(gm)).toEqual(["Rifle: Ranged: Heavy"]);
  expect(events("attacked")).toMatchObject([{ unit: unitId("Goblin 2"), kind: "ranged", targets: [unitId("Oswin")] }]);
});

test("a Force power rolls the dice that are not committed, and takes the action", async () => {
  const { gm, unit } = await start({ turn: "Oswin" });
  expect(gm.texts(".bz-item-name")).toEqual(["Pistol", "Vibroknife", "Shove"]);
  await gm.use("Shove", null, "Roll");
  expect([rolled(gm), unit("Oswin").budget.actions]).toEqual([["Shove: 2 Force dice"], 0]);
});

test("a ship's weapon is rolled by its gunner", async () => {
  const { table, gm } = await start({ turn: "Pip" });
  const roles = [
    { role_name: "Pilot", role_skill: "Piloting: Space" },
    { role_name: "Gunner", role_skill: "Gunnery" },
  ];
  gm.client.game.settings.register("starwarsffg", "arrayCrewRoles", { scope: "world", type: Object, default: roles });
  const crew = [
    { actor_id: idOf("Brenna"), role: "Pilot" },
    { actor_id: idOf("Tamsin"), role: "Gunner" },
  ];
  await table.run(gm.actorOf("Pip").setFlag("starwarsffg", "crew", crew));
  await gm.use("Cannon", "Goblin 1", "Roll");
  expect(rolled(gm)).toEqual(["Cannon: Tamsin's Gunnery"]);
});

test("wounds are corrected on the unit sheet, and down a unit only past its threshold", async () => {
  drawFor("Gamemaster", "Alice");
  const { gm, alice, unit } = await start({ turn: "Brenna" });
  await gm.click("[data-action=openSheet]");
  await gm.change(gm.find(".bz-health input"), { value: "12" });
  expect([alice.texts(".bz-health"), unit("Brenna").status]).toEqual([["Harm 12 / 12"], "active"]);
  await gm.change(gm.find(".bz-health input"), { value: "13" });
  expect(unit("Brenna").status).toBe("down");
});

describe("slots", () => {
  const acting = ({ api }) => [...api.getBattle().units].filter((unit) => unit.acting).map(({ name }) => name);
  const state = (gm) => {
    const { turn, flags } = gm.client.game.combat;
    return [acting(gm), turn, { ...flags.starwarsffg?.combatClaims[1] }];
  };

  test("the turn is the claimant's, and nobody's while the slot is unclaimed", async () => {
    drawFor("Gamemaster", "Alice");
    const { table, gm } = await start();
    const { combat } = gm.client.game;
    const claim = (name) => () => combat.claimSlot(combat.round, combat.combatant.id, idOf(`c${name}`));
    const [next, nextRound] = [() => combat.nextTurn(), () => combat.nextRound()];
    const holders = [acting(gm).join()];
    for (const step of [claim("Oswin"), next, claim("Goblin 1"), next, claim("Pip"), nextRound]) {
      await table.run(step());
      holders.push(acting(gm).join());
    }
    expect([holders, gm.api.getBattle().round]).toEqual([["", "Oswin", "", "Goblin 1", "", "Pip", ""], 2]);
  });

  test("taking the turn claims the slot, ending it opens the next, and Undo takes each back", async () => {
    drawFor("Gamemaster", "Alice");
    const { table, gm, alice, order } = await start();
    const claims = { [idOf("cPip")]: idOf("cBrenna") };
    const states = [];
    for (const type of ["takeTurn", "endTurn"]) {
      await table.run(alice.api.submit({ type, unit: unitId("Brenna") }));
      states.push(state(gm));
    }
    for (let count = 0; count < 2; count++) {
      await order({ type: "undo" });
      states.push(state(gm));
    }
    expect(states).toEqual([
      [["Brenna"], 0, claims],
      [[], 1, claims],
      [["Brenna"], 0, claims],
      [[], 0, {}],
    ]);
  });

  test("another side's slot cannot be taken", async () => {
    drawFor("Alice");
    const { table, gm, alice } = await start();
    await table.run(gm.client.game.combat.nextTurn());
    await alice.click("[data-command*=takeTurn]", "Brenna");
    expect(alice.notices).toEqual(["This initiative slot belongs to another side."]);
    await table.run(alice.api.submit({ type: "takeTurn", unit: unitId("Brenna") }));
    expect(state(gm)).toEqual([[], 1, {}]);
  });

  test("a unit that claims two slots running has a fresh turn in each", async () => {
    drawFor("Gamemaster", "Alice");
    const { table, gm, unit, order } = await start({ turn: "Brenna" });
    const { combat } = gm.client.game;
    await order({ type: "attack", unit: unitId("Brenna"), kind: "melee", targets: [unitId("Goblin 1")] });
    await table.run(combat.claimSlot(1, idOf("extra"), idOf("cBrenna")));
    expect(unit("Brenna").budget.actions).toBe(0);
    await table.run(combat.update({ turn: 2 }));
    expect([acting(gm), unit("Brenna").budget.actions]).toEqual([["Brenna"], 1]);
  });

  test("ending the turn in the last slot opens the next round, unclaimed", async () => {
    drawFor("Gamemaster", "Alice");
    const { table, gm, order } = await start();
    const { combat } = gm.client.game;
    await table.run(combat.update({ turn: combat.turns.length - 1 }));
    for (const type of ["takeTurn", "endTurn"]) await order({ type, unit: unitId("Brenna") });
    expect([acting(gm), combat.turn, combat.round, gm.api.getBattle().round]).toEqual([[], 0, 2, 2]);
  });

  test("with the system's slots turned off, turns go by initiative", async () => {
    drawFor("Gamemaster", "Alice");
    const { gm } = await start({ usesSlots: false });
    expect([gm.api.getBattle().options.turnOrder, acting(gm)]).toEqual(["initiative", ["Pip"]]);
  });
});
