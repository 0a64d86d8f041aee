import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { idOf, readyEncounter, startHeadless } from "../../support/headless.mjs";
import { daggerheart } from "../../systems/daggerheart-star-wars-fixtures.mjs";
import { DAGGERHEART } from "./daggerheart-stand-in.mjs";
import { drawFor, startFight, unitId } from "./fight.mjs";
import { LIB_WRAPPER } from "./lib-wrapper.mjs";

beforeEach(() => drawFor("Gamemaster"));

const { action, attack, cast, weapon, card, feature } = daggerheart;

const items = {
  Oswin: [
    weapon("Mace", "melee"),
    weapon("Bow", "far"),
    weapon("Spare Axe", "melee", { equipped: false }),
    card("Bolt", [cast("far")]),
    card("Vaulted", [cast("far")], { inVault: true }),
    feature("Steady", "passive", [action("Spend Hope")]),
    feature("Mastery", "passive", [cast("far")], { unearned: true }),
  ],
  Goblin: [weapon("Loot", "far"), feature("Howl", "action", [action("Spend Fear", { range: "far" })])],
};

const start = ({ modules = [], ...options } = {}) =>
  startFight({
    system: { ...DAGGERHEART },
    items,
    ...options,
    change(encounter) {
      encounter.modules = modules;
      for (const row of encounter.combats[0].combatants) row.initiative = null;
      for (const actor of encounter.actors) {
        const isGoblin = actor.name === "Goblin";
        actor.type = isGoblin ? "adversary" : "character";
        const resources = { hitPoints: { value: 0, max: 6 } };
        actor.system = { resources, attack: attack("melee", isGoblin ? "Claws" : "Fists") };
      }
    },
  });

const rolled = ({ client }) => [...client.window.rolled];
const use = (item) => item.use({});

describe.each([
  ["patched by hand", []],
  ["through libWrapper", [LIB_WRAPPER]],
])("rolls, %s", (_how, modules) => {
  test("one from the sheet is refused out of reach, and is made when the GM overrides", async () => {
    const { gm, unit } = await start({ modules, turn: "Oswin" });
    await gm.fromSheet("Oswin", "Mace", use);
    expect([gm.all("dialog"), gm.refusal]).toEqual([[], expect.stringContaining("needs the front line")]);
    await gm.click(".bz-refusal button", "Override");
    await gm.answer("Hope");
    expect([rolled(gm), unit("Oswin").budget.actions]).toEqual([["Mace Attack"], 0]);
  });
});

test("only what the sheet offers has a button, and fists only with no weapon in hand", async () => {
  const { gm, order } = await start({ turn: "Oswin" });
  const names = [gm.texts(".bz-item-name")];
  for (const name of ["Brenna", "Goblin 1"]) {
    await order({ type: "setTurn", unit: unitId(name) });
    names.push(gm.texts(".bz-item-name"));
  }
  expect(names).toEqual([["Bow", "Mace", "Bolt", "Steady"], ["Fists"], ["Claws", "Howl"]]);
});

test.each(["1.9.0", "2.7.4"])("in %s a cancelled roll and a rider spend nothing, and a cast does", async (version) => {
  const { gm, unit, events } = await start({ version, turn: "Oswin" });
  await gm.use("Bolt", "Goblin 8", null);
  await gm.use("Steady");
  expect([rolled(gm), unit("Oswin").budget.actions]).toEqual([["Steady Spend Hope"], 1]);
  await gm.use("Bolt", "Goblin 8", "Hope");
  expect(events("attacked")).toMatchObject([{ item: "Bolt", kind: "spell", targets: [unitId("Goblin 8")] }]);
});

test("an adversary's own attack is judged and charged, and so is an action with no roll", async () => {
  const { gm, events } = await start({ turn: "Goblin 1" });
  await gm.fromSheet("Goblin 8", "", (_item, actor) => actor.system.attack.use({}));
  expect([gm.all("dialog"), gm.notices.at(-1)]).toEqual([[], expect.stringMatching(/^Claws: /)]);
  await gm.use("Claws", "Brenna", "Hope");
  await gm.use("Howl", "Oswin");
  expect(events("attacked").map(({ item }) => item)).toEqual(["Claws", "Howl"]);
});

test("a roll with Fear is recorded before it loses the spotlight", async () => {
  const { gm, unit, events } = await start({ turn: "Oswin" });
  await gm.use("Bow", "Goblin 1", "Fear");
  expect([unit("Oswin").acting, gm.refusal, events("attacked").length]).toEqual([false, "", 1]);
});

test("a Tag Team partner's roll is checked for reach alone", async () => {
  const { gm, events } = await start({ turn: "Brenna" });
  const tagTeam = (item) => item.system.actions.contents[0].use({}, { skips: { createMessage: true } });
  await gm.fromSheet("Oswin", "Bolt", tagTeam, "Hope");
  expect([rolled(gm), events("attacked")]).toEqual([["Bolt Cast"], []]);
});

test("marked Hit Points are shown and corrected as harm, and the last one downs the unit", async () => {
  drawFor("Gamemaster", "Alice");
  const { gm, alice, unit } = await start({ turn: "Brenna" });
  expect([alice.texts(".bz-health"), unit("Brenna").status]).toEqual([["Harm 0 / 6"], "active"]);
  await gm.click("[data-action=openSheet]");
  const statuses = [];
  for (const value of ["5", "6", "5"]) {
    await gm.change(gm.find(".bz-health input"), { value });
    statuses.push(unit("Brenna").status);
  }
  expect(statuses).toEqual(["active", "down", "active"]);
});

describe("the spotlight", () => {
  const acting = ({ api }) => [...api.getBattle().units].filter((unit) => unit.acting).map(({ name }) => name);
  const state = (gm) => {
    const { combatant, round } = gm.client.game.combat;
    return [acting(gm), combatant?.name, round, gm.api.getBattle().round, gm.client.window.countdowns];
  };

  test("is followed as the tracker gives, moves and clears it", async () => {
    drawFor("Gamemaster", "Alice");
    const { table, gm } = await start();
    const states = [state(gm)];
    for (const name of ["Pip", "Goblin 2", "Goblin 2"]) {
      await table.run(gm.client.ui.combat.setCombatantSpotlight(idOf(`c${name}`)));
      states.push(state(gm));
    }
    expect(states).toEqual([
      [[], undefined, 1, 1, 0],
      [["Pip"], "Pip", 2, 2, 1],
      [["Goblin 2"], "Goblin 2", 3, 3, 2],
      [[], undefined, 4, 4, 2],
    ]);
  });

  test("is moved through the tracker when a player takes and ends the turn, and starts one turn", async () => {
    drawFor("Gamemaster", "Alice");
    const { table, gm, alice, events } = await start();
    await table.run(alice.api.submit({ type: "takeTurn", unit: unitId("Brenna") }));
    expect([state(gm), events("turnStarted").length]).toEqual([[["Brenna"], "Brenna", 1, 1, 1], 1]);
    await table.run(alice.api.submit({ type: "endTurn", unit: unitId("Brenna") }));
    expect(state(gm)).toEqual([[], undefined, 2, 2, 1]);
  });

  test("holds the turn on a Ground Grid that is set to free turns", async () => {
    const encounter = { ...readyEncounter("ground"), system: DAGGERHEART };
    const flags = encounter.scenes[0].flags["battle-zones"];
    flags.setup = JSON.stringify({ ...JSON.parse(flags.setup), options: { ground: { turnOrder: "free" } } });
    const table = startHeadless({ encounter });
    onTestFinished(() => table.close());
    const client = await table.join("Gamemaster", { windows: true });
    const gm = { client, api: client.game.modules.get("battle-zones").api };
    await table.run(client.game.combat.startCombat());
    for (const label of ["Approve all", "Accept tokens"]) {
      [...client.document.querySelectorAll("button")]
        .findLast(({ textContent }) => textContent.includes(label))
        .click();
      await table.settle();
    }
    await table.run(gm.api.submit({ type: "takeTurn", unit: unitId("Kestrel") }));
    expect([state(gm), table.errors]).toEqual([[["Kestrel"], "Kestrel", 1, 1, 1], []]);
  });

  test("is put back by Undo, with no countdown advanced", async () => {
    drawFor("Gamemaster", "Alice");
    const { gm, order } = await start({ turn: "Brenna" });
    const before = state(gm);
    await order({ type: "endTurn", unit: unitId("Brenna") });
    await order({ type: "undo" });
    expect(state(gm)).toEqual(before);
  });
});
