import { describe, expect, it } from "vitest";
import { idOf } from "../support/headless.mjs";
import { ambush, end, enlist, fight, host, MODULE, other, readyFor, RULE_SETS, SCENE, unit } from "./night.mjs";

const UNDO = { type: "undo" };
const CAST = ["Pip", "Goblin 1", "Brenna", "Goblin 2", "Tamsin"];
const CELLAR = idOf("Empty Field");

/** Five units, who act in the order of `CAST`. */
function skirmish(turnOrder = "initiative", setup = {}) {
  const encounter = ambush({ options: { lines: { turnOrder } }, ...setup });
  const [combat] = encounter.combats;
  combat.combatants = combat.combatants.filter(({ tokenId }) => CAST.map(unit).includes(tokenId));
  return encounter;
}

const begin = (encounter) => fight({ encounter });
const shown = ({ gm: { combat } }) => `${combat.round} ${combat.combatant?.name ?? "nobody"}`;
const acting = ({ gm: { battle } }) => `${battle.round} ${battle.units.find(({ acting }) => acting)?.name ?? "nobody"}`;
const expectTurn = (night, turn) => expect([shown(night), acting(night)]).toEqual([turn, turn]);
const actions = ({ gm }, name) => gm.unit(name).budget.actions;
const press = ({ table, gm }, button, seat = gm) => table.run(seat.combat[button]());

function makeCurrent({ table, gm }, name) {
  return table.run(gm.combat.update({ turn: name && gm.combat.turns.indexOf(gm.combatant(name)) }));
}

/** What the game system hears from now on. */
function hearTurns({ gm }) {
  const heard = [];
  Object.assign(gm.client.window.Combat.prototype, {
    _onStartTurn: async ({ name }) => heard.push(`+${name}`),
    _onEndTurn: async ({ name }) => heard.push(`-${name}`),
    _onStartRound: async ({ round }) => heard.push(`round ${round}`),
  });
  return heard;
}

describe("a boss with two rows", () => {
  it.each([
    [15.5, ["Pip", "Goblin 1", "Brenna", "Goblin 2", "Goblin 1", "Tamsin"]],
    [99, ["Goblin 1", "Pip", "Goblin 1", "Brenna", "Goblin 2", "Tamsin"]],
    [null, [...CAST, "Goblin 1"]],
  ])("has a fresh turn at each, with the other at %s", async (initiative, order) => {
    const encounter = skirmish();
    encounter.combats[0].combatants.push({ sceneId: SCENE, tokenId: unit("Goblin 1"), initiative });
    const night = await begin(encounter);
    for (const round of [1, 2]) {
      for (const [turn, name] of order.entries()) {
        expect([night.gm.combat.turn, acting(night)]).toEqual([turn, `${round} ${name}`]);
        await night.gm.play(other(name));
        await (round === 1 ? night.gm.play(end(name)) : press(night, "nextTurn"));
      }
    }
  });

  it("stays in the fight when one of them is deleted", async () => {
    const encounter = skirmish();
    encounter.combats[0].combatants.push({ sceneId: SCENE, tokenId: unit("Goblin 1"), initiative: -5 });
    const night = await begin(encounter);
    await night.table.run(night.gm.combatant("Goblin 1").delete());
    await night.gm.play(end("Pip"));
    expectTurn(night, "1 Brenna");
    await night.gm.play(end("Brenna"), end("Goblin 2"), end("Tamsin"), other("Goblin 1"), end("Goblin 1"));
    expectTurn(night, "2 Pip");
  });
});

describe.each(["initiative", "sides", "popcorn"])("under %s", (turnOrder) => {
  it("the tracker stays on nobody's turn, until a row is made current", async () => {
    const night = await begin(skirmish(turnOrder));
    await makeCurrent(night, null);
    await night.table.run(night.gm.combatant("Pip").update({ defeated: true }));
    expectTurn(night, "1 nobody");
    expect(await night.alice.send(other("Brenna"))).not.toBe("ok");
    await makeCurrent(night, "Goblin 1");
    expectTurn(night, "1 Goblin 1");
    await night.gm.play(UNDO);
    expectTurn(night, "1 nobody");
  });

  it("a round opened by mistake costs nothing", async () => {
    const night = await begin(skirmish(turnOrder));
    const { gm } = night;
    await gm.play(other("Pip"));
    while (gm.battle.round < 2) await gm.play(end(gm.awaited[0]));
    await press(night, "previousRound");
    expect([gm.combat.round, gm.battle.round, actions(night, "Pip")]).toEqual([1, 1, 0]);
    while (gm.battle.round < 2) await gm.play(end(gm.awaited[0]));
    expect([acting(night), actions(night, "Pip")]).toEqual(["2 Pip", 1]);
  });
});

describe("NPCs that are down", () => {
  it.each([
    [true, "1 Brenna"],
    [undefined, "1 Goblin 1"],
  ])("with the option %s, leave the turn at %s", async (skipDownNpcs, turn) => {
    const night = await begin(skirmish("initiative", { skipDownNpcs }));
    await night.gm.play({ type: "setDown", units: ["Goblin 1", "Brenna"].map(unit), down: true }, end("Pip"));
    expectTurn(night, turn);
    await night.gm.play(UNDO);
    expectTurn(night, "1 Pip");
  });

  it("are passed over however many lie in a row", async () => {
    const encounter = skirmish("initiative", { skipDownNpcs: true });
    const mob = Array.from({ length: 30 }, (_, number) => `Rat ${number}`);
    for (const name of mob) enlist(encounter, name, {}, { initiative: -1 });
    const night = await begin(encounter);
    await night.gm.play({ type: "setDown", units: mob.map(unit), down: true }, ...CAST.map(end));
    expectTurn(night, "2 Pip");
    expect(night.log.length).toBeLessThan(15);
  });
});

describe("popcorn in the tracker", () => {
  const handTo = (name, next) => ({ ...end(name), next: unit(next) });

  it("shows each turn, and tells the game system of no row between them", async () => {
    const night = await begin(skirmish("popcorn"));
    const heard = hearTurns(night);
    const order = ["Pip", "Tamsin", "Goblin 1", "Goblin 2", "Brenna", "Goblin 2"];
    for (const [index, next] of order.slice(1).entries()) {
      await night.gm.play(handTo(order[index], next));
      expectTurn(night, `${index < 4 ? 1 : 2} ${next}`);
    }
    await night.gm.play(UNDO);
    expectTurn(night, "1 Brenna");
    expect(heard.join(" ")).toBe(
      "-Pip +Tamsin -Tamsin +Goblin 1 -Goblin 1 +Goblin 2 -Goblin 2 +Brenna -Brenna round 2 +Goblin 2",
    );
  });

  it("gives everybody one turn by Next Turn, wherever the turn has jumped", async () => {
    const night = await begin(skirmish("popcorn"));
    await makeCurrent(night, "Brenna");
    await makeCurrent(night, "Tamsin");
    await press(night, "nextTurn", night.bob);
    expectTurn(night, "1 Goblin 1");
    await press(night, "nextTurn");
    expectTurn(night, "1 Goblin 2");
    await press(night, "nextTurn");
    expectTurn(night, "2 Pip");
    await press(night, "nextTurn");
    expectTurn(night, "2 Goblin 1");
    await press(night, "nextRound");
    expectTurn(night, "3 Pip");
  });
});

describe("free turns in the tracker", () => {
  const take = (name) => ({ type: "takeTurn", unit: unit(name) });

  it("show nobody between turns, with no initiative", async () => {
    const encounter = skirmish("free");
    for (const row of encounter.combats[0].combatants) row.initiative = null;
    const night = await begin(encounter);
    const heard = hearTurns(night);
    expectTurn(night, "1 nobody");
    await night.bob.play(take("Tamsin"));
    expectTurn(night, "1 Tamsin");
    await night.bob.play(end("Tamsin"));
    expectTurn(night, "1 nobody");
    await night.gm.play({ type: "nextRound" });
    expectTurn(night, "2 nobody");
    expect(heard).toEqual(["+Tamsin", "-Tamsin", "round 2"]);
  });

  it("follow the tracker's rows and buttons", async () => {
    const night = await begin(skirmish("free"));
    await makeCurrent(night, "Brenna");
    await night.alice.play(other("Brenna"));
    await press(night, "nextTurn", night.alice);
    expectTurn(night, "1 nobody");
    await makeCurrent(night, "Brenna");
    expect(actions(night, "Brenna")).toBe(1);
    await press(night, "nextTurn");
    expectTurn(night, "1 Goblin 2");
    await press(night, "nextRound");
    expectTurn(night, "2 nobody");
    await press(night, "previousRound");
    expectTurn(night, "1 nobody");
  });
});

it("a game system that sorts its rows as a round opens gives the turn to the first that is not skipped", async () => {
  const night = await begin(skirmish("initiative", { skipDownNpcs: true }));
  const { gm } = night;
  const { prototype } = gm.client.window.Combat;
  const { nextRound } = prototype;
  prototype.nextRound = async function () {
    await this.setInitiative(gm.combatant("Brenna").id, 50);
    await this.setInitiative(gm.combatant("Goblin 2").id, 60);
    return nextRound.call(this);
  };
  await gm.play(other("Pip"), { type: "setDown", units: [unit("Goblin 2")], down: true });
  await gm.play(...["Pip", "Goblin 1", "Brenna", "Tamsin"].map(end));
  expectTurn(night, "2 Brenna");
  await gm.play(end("Brenna"), other("Pip"));
});

describe.each(RULE_SETS)("under the rules %s", (rules) => {
  async function underWay() {
    const encounter = readyFor(rules);
    const [first, second] = encounter.scenes;
    encounter.scenes[1] = { ...first, _id: CELLAR, name: second?.name ?? "Cellar", active: false, tokens: [] };
    const night = await host({ encounter });
    await night.improvise(6);
    return night;
  }
  const essence = ({ id, formerIds, ...rest }) => rest;

  it("a row that is pointed at another token keeps its unit as it is, through an undo", async () => {
    const { table, gm } = await underWay();
    const before = gm.battle;
    const old = before.units.find(({ acting }) => acting);
    const token = gm.scene.tokens.get(old.id);
    const { x, y } = token;
    const bear = { ...token.toObject(), _id: unit("Bear"), x: 300, y: 300 };
    await table.run(gm.scene.createEmbeddedDocuments("Token", [bear], { keepId: true }));
    const row = gm.combat.combatants.find(({ tokenId }) => tokenId === old.id);
    await table.run(row.update({ tokenId: bear._id }));
    expect(gm.battle.units.map(essence)).toEqual(before.units.map(essence));
    expect([gm.unit("Bear").acting, gm.token("Bear").x, gm.token("Bear").y]).toEqual([true, x, y]);

    await gm.play(UNDO);
    expect([gm.unit("Bear").status, gm.battle.units.length]).toEqual(["active", before.units.length]);
    await gm.play({ type: "redo" });
    await table.run(row.update({ tokenId: old.id }));
    expect(gm.battle.units.map(({ id, at }) => [id, at])).toEqual(before.units.map(({ id, at }) => [id, at]));
  });

  it.each([true, false])("a fight goes on where its tokens go, keeping their ids: %s", async (keepId) => {
    const { table, gm } = await underWay();
    const before = gm.battle;
    const cellar = gm.game.scenes.get(CELLAR);
    const rows = gm.combat.turns;
    const copies = rows.map(({ token }) => ({ ...token.toObject(), x: 300, y: 300 }));
    const tokens = await table.run(cellar.createEmbeddedDocuments("Token", copies, { keepId }));
    const moved = rows.map(({ id }, index) => ({ _id: id, sceneId: CELLAR, tokenId: tokens[index].id }));
    await table.run(gm.combat.updateEmbeddedDocuments("Combatant", moved));
    expect(gm.battle.units.map(essence)).toEqual(before.units.map(essence));
    const { id } = gm.battle.units.find(({ acting }) => acting);
    const old = gm.scene.tokens.get(before.units.find(({ acting }) => acting).id);
    // A zone has room to spare, and a token takes the spot in it that is nearest to where it arrived.
    expect(Math.abs(cellar.tokens.get(id).x - old.x)).toBeLessThanOrEqual(rules === "gridless" ? 200 : 0);
    expect(JSON.parse(gm.combat.flags[MODULE][`seen_${id}`]).home).toEqual({ x: 300, y: 300, elevation: 0 });
  });
});

describe("a change of scene", () => {
  async function descend({ table, gm }, name) {
    const cellar = gm.game.scenes.get(CELLAR);
    await table.run(cellar.createEmbeddedDocuments("Token", [gm.token(name).toObject()], { keepId: true }));
    await table.run(gm.combatant(name).update({ sceneId: CELLAR }));
  }
  const present = ({ gm }) => gm.battle.units.filter(({ status }) => status !== "gone").map(({ name }) => name);

  it("waits for the last one standing, and those who went ahead keep what they have spent", async () => {
    const encounter = skirmish();
    encounter.scenes[1].flags = encounter.scenes[0].flags;
    const night = await begin(encounter);
    await night.gm.play(other("Pip"), { type: "setDown", units: [unit("Goblin 2")], down: true });
    for (const name of ["Pip", "Tamsin", "Brenna"]) await descend(night, name);
    expect(present(night)).toEqual(["Goblin 1", "Goblin 2"]);
    await descend(night, "Goblin 1");
    expect([present(night), actions(night, "Pip")]).toEqual([["Pip", "Goblin 1", "Brenna", "Tamsin"], 0]);
    expectTurn(night, "1 Goblin 1");
  });

  async function moveGridless(gridless) {
    const encounter = readyFor("gridless");
    const [first] = encounter.scenes;
    const setup = { ...JSON.parse(first.flags[MODULE].setup), layouts: { gridless } };
    const flags = { [MODULE]: { setup: JSON.stringify(setup) } };
    encounter.scenes[1] = { ...first, _id: CELLAR, active: false, regions: [], flags };
    const night = await host({ encounter });
    await night.improvise(2);
    const before = night.gm.battle;
    const moved = night.gm.combat.turns.map(({ id }) => ({ _id: id, sceneId: CELLAR }));
    await night.table.run(night.gm.combat.updateEmbeddedDocuments("Combatant", moved));
    expect(present(night)).toHaveLength(before.units.length);
    return night;
  }

  it("gives a Gridless battle the new scene's layout", async () => {
    const zones = [{ id: "vault", name: "Vault", x: 10, y: 10, width: 50, height: 50 }];
    const { gm } = await moveGridless({ method: "zones", zones });
    expect([gm.battle.round, new Set(gm.battle.units.map(({ at }) => at))]).toEqual([1, new Set(["vault"])]);
    expect(await gm.send(UNDO)).toBe("nothingToUndo");
  });

  it("seats the units anew where the scene has another method, and keeps the report on the old one", async () => {
    const { gm } = await moveGridless({ method: "circles" });
    expect([gm.battle.round, gm.battle.board.method]).toEqual([0, "circles"]);
    expect(JSON.parse(gm.scene.flags[MODULE].aftermath).ending.report.summary).toContain("round 1");
  });
});

it("a battle that was stored without its rows follows one that is pointed at another token", async () => {
  const encounter = skirmish();
  encounter.scenes[0].tokens.push({ _id: unit("Bear"), name: "Bear", x: 700, y: 500 });
  const { table, gm } = await begin(encounter);
  await gm.play(other("Pip"));
  const key = `seen_${unit("Pip")}`;
  const { row, ...older } = JSON.parse(gm.combat.flags[MODULE][key]);
  await table.run(gm.combat.setFlag(MODULE, key, JSON.stringify(older)));
  await table.run(gm.combat.combatants.get(row).update({ tokenId: unit("Bear") }));
  expect(gm.unit("Bear")).toMatchObject({ name: "Bear", at: "rear", acting: true, budget: { actions: 0 } });
});
