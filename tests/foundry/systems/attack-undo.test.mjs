import { describe, expect, it } from "vitest";
import * as v from "valibot";
import { itemCommandFor } from "../../../src/presentation/item-commands";
import { createBattle } from "../../../src/public-engine";
import { useSchema } from "../../../src/systems/adapter";
import { seededRandom } from "../../support/virtual-clock.mjs";
import { startFight } from "./fight.mjs";
import { startPracticeFight, unitId } from "./practice-fight.mjs";

const KILL = [20, 8, 8];
/** Pip's rapier does 3 more than its die. */
const SCRATCH = [15, 1];
const OURS = "battle-zones-card";
const GAMES = "practice-card";
const UNDO = { type: "undo" };
const endTurn = (name) => ({ type: "endTurn", unit: unitId(name) });
const typesIn = (entry) => entry.events.map(({ type }) => type);

describe("an attack and its result", () => {
  it.each(["bob", "gm"])("are logged, undone and redone together, from the tab of %s", async (who) => {
    const fight = await startPracticeFight({ rear: ["Goblin 2", "Goblin 3"], gmWindows: who === "gm" });
    const state = () => [
      fight.unit("Pip").budget.actions,
      fight.hp("Goblin 1"),
      fight.unit("Goblin 1").status,
      fight.unit("Goblin 2").at,
    ];
    await fight.use("Rapier", "Goblin 1", KILL, fight[who]);
    const [attack, result] = fight.log().slice(-2);
    expect([typesIn(attack), typesIn(result)]).toEqual([["attacked"], ["hpLost", "fell", "slipped"]]);
    expect(result).toMatchObject({
      partOf: attack.number,
      credits: [{ unit: unitId("Goblin 1"), by: unitId("Pip"), entry: attack.number }],
    });
    expect(state()).toEqual([0, 0, "down", "front"]);

    await fight.send(UNDO);
    expect(state()).toEqual([1, 7, "active", "rear"]);
    await fight.send({ type: "redo" });
    expect(state()).toEqual([0, 0, "down", "front"]);
    await fight.send(UNDO);
    await fight.use("Rapier", "Goblin 1", KILL, fight[who]);
    expect(state()).toEqual([0, 0, "down", "front"]);
  });

  it("are told once in the chat, and in the panel", async () => {
    const fight = await startPracticeFight();
    const before = fight.cards(OURS).length;
    await fight.use("Rapier", "Goblin 1", [2]);
    expect(fight.cards(OURS)).toHaveLength(before);
    expect(fight.texts(".bz-blows")).toEqual(["Pip uses Rapier on Goblin 1. Misses Goblin 1."]);

    await fight.send(UNDO);
    expect(fight.texts(".bz-blows")).toEqual([]);
    await fight.use("Rapier", "Goblin 1", KILL);
    expect(fight.cards(OURS).at(-1)).toBe("Pip Round 1 Goblin 1 is down.");
    expect(fight.texts(".bz-blows")).toEqual([
      "Pip uses Rapier on Goblin 1. Critical hit on Goblin 1 for 19 damage. Goblin 1 loses 7 HP. Goblin 1 is down.",
    ]);
  });

  it("are two steps with one credit when another comes between, and part after the next turn", async () => {
    const fight = await startPracticeFight();
    await fight.use("Rapier", "Goblin 2", [2]);
    const attack = fight.log().at(-1);
    await fight.send(endTurn("Pip"));
    await fight.setHp("Goblin 2", 4);
    expect(fight.log().at(-1)).toMatchObject({ credits: [{ by: unitId("Pip"), entry: attack.number }] });
    await fight.send(UNDO);
    expect([fight.hp("Goblin 2"), fight.unit("Goblin 1").acting]).toEqual([7, true]);

    await fight.send(endTurn("Goblin 1"));
    await fight.setHp("Goblin 2", 5);
    expect(fight.log().at(-1).credits).toBeUndefined();
    await fight.send(UNDO);
    expect([fight.hp("Goblin 2"), fight.unit("Goblin 1").acting]).toEqual([5, true]);
  });

  it("keep their credit when the target reacts, and lose it to a hazard that it has met since", async () => {
    const fight = await startPracticeFight();
    await fight.send({ type: "setTerrain", at: "front", side: "enemies", hazard: "hot" });
    await fight.use("Rapier", "Goblin 1", [2]);
    await fight.send({ type: "attack", unit: unitId("Goblin 1"), kind: "self", item: "Parry", reaction: true });
    await fight.setHp("Goblin 1", 5);
    expect(fight.log().at(-1)).toMatchObject({ credits: [{ by: unitId("Pip") }] });
    await fight.send(endTurn("Pip"));
    await fight.setHp("Goblin 1", 1);
    expect([typesIn(fight.log().at(-1)), fight.log().at(-1).credits]).toEqual([["hpLost"], undefined]);
  });

  it("take in the other linked tokens of the target's actor", async () => {
    const change = ({ scenes }) => scenes[0].tokens.forEach((token) => (token.actorLink = true));
    const fight = await startPracticeFight({ change });
    const state = () => [fight.unit("Pip").budget.actions, fight.hp("Goblin 2"), fight.unit("Goblin 2").status];
    await fight.use("Rapier", "Goblin 1", KILL);
    for (const [type, expected] of Object.entries({ undo: [1, 7, "active"], redo: [0, 0, "down"] })) {
      await fight.send({ type });
      await fight.table.settle(3000);
      expect(state()).toEqual(expected);
    }
  });

  it("keep their credit while NPCs play their turns under orders", async () => {
    const fight = await startPracticeFight();
    await fight.send({ type: "giveOrders", orders: [{ units: [unitId("Goblin 1")], standing: true }] });
    await fight.use("Rapier", "Goblin 2", [2]);
    await fight.send(endTurn("Pip"));
    expect(fight.unit("Brenna").acting).toBe(true);
    await fight.setHp("Goblin 2", 4);
    expect(fight.log().at(-1).credits).toMatchObject([{ unit: unitId("Goblin 2"), by: unitId("Pip") }]);
  });

  it("restore temporary HP too", async () => {
    const fight = await startPracticeFight();
    const hp = () => fight.actorOf("Goblin 1").system.attributes.hp;
    await fight.table.run(fight.actorOf("Goblin 1").update({ "system.attributes.hp.temp": 3 }));
    await fight.table.settle(3000);
    await fight.use("Rapier", "Goblin 1", [2]);
    await fight.table.run(fight.actorOf("Goblin 1").update({ "system.attributes.hp": { temp: 0, value: 6 } }));
    await fight.table.settle(3000);
    expect(fight.log().at(-1).events).toEqual([{ type: "hpLost", unit: unitId("Goblin 1"), amount: 4 }]);
    await fight.send(UNDO);
    expect([hp().value, hp().temp]).toEqual([7, 3]);
  });
});

describe("HP that has changed since its step", () => {
  it("stays on a redo, and the unit's status follows it", async () => {
    const fight = await startPracticeFight();
    await fight.use("Rapier", "Goblin 1", KILL);
    await fight.send(endTurn("Pip"));
    for (let steps = 0; steps < 2; steps++) await fight.send(UNDO);
    await fight.setHp("Goblin 1", 5);
    await fight.send({ type: "redo" });
    expect([fight.hp("Goblin 1"), fight.unit("Goblin 1").status]).toEqual([5, "active"]);
    expect(fight.cards(OURS).at(-1)).toMatch(/redoes.*The HP of Goblin 1 is not as this step recorded it/);
    await fight.send({ type: "redo" });
    expect([fight.hp("Goblin 1"), fight.unit("Goblin 1").status]).toEqual([5, "active"]);
  });

  it("leaves nobody standing at 0 HP, however far back the GM goes", async () => {
    const fight = await startPracticeFight();
    await fight.use("Rapier", "Goblin 2", KILL);
    for (const name of ["Pip", "Goblin 1"]) await fight.send(endTurn(name));
    await fight.setHp("Goblin 2", -3);
    for (let steps = 0; steps < 4; steps++) {
      expect(await fight.send(UNDO)).toEqual({ ok: true });
      expect([fight.hp("Goblin 2"), fight.unit("Goblin 2").status]).toEqual([-3, "down"]);
    }
  });
});

describe("a roll is charged", () => {
  it.each([
    ["no GM is online", ({ gm }) => gm.close(), /GM/],
    ["the server is out of reach", ({ bob }) => bob.disconnect(), /nothing was rolled/],
  ])("or not made, while %s", async (_, mishap, reason) => {
    const fight = await startPracticeFight();
    await fight.open("Rapier");
    mishap(fight);
    await fight.table.settle();
    fight.button(".bz-options button", "Goblin 1").click();
    await fight.table.settle(3000);
    expect(fight.cards(GAMES)).toEqual([]);
    expect(fight.bob.window.PracticeTable.bench.dice).toHaveLength(0);
    expect(fight.texts(".bz-alerts").join()).toMatch(reason);
  });

  it("and the word that none could be made goes when the GM is back", async () => {
    const fight = await startPracticeFight();
    await fight.open("Rapier");
    fight.gm.close();
    await fight.table.settle();
    fight.button(".bz-options button", "Goblin 1").click();
    await fight.table.settle(3000);
    await fight.table.join("Gamemaster");
    await fight.table.settle(3000);
    expect(fight.texts(".bz-refusal")).toEqual([]);
  });

  it("ahead of its damage, though the GM left as it was made and its player left after", async () => {
    const fight = await startPracticeFight();
    const { table, gm, bob } = fight;
    await fight.open("Rapier");
    bob.queueDice(...KILL);
    gm.close();
    fight.button(".bz-options button", "Goblin 1").click();
    await table.settle(3000);
    expect(fight.cards(GAMES)).toHaveLength(1);

    await bob.reload();
    bob.close();
    await gm.reload();
    await table.settle(3000);
    expect(fight.log().slice(-2).map(typesIn)).toEqual([["attacked"], ["hpLost", "fell"]]);
    await fight.send(UNDO);
    expect([fight.unit("Pip").budget.actions, fight.hp("Goblin 1")]).toEqual([1, 7]);
  });

  it("when its first save fails", async () => {
    const fight = await startPracticeFight();
    fight.table.failNextSave(({ kind }) => kind === "Combat");
    await fight.use("Rapier", "Goblin 1", SCRATCH);
    expect(fight.log().slice(-2).map(typesIn)).toEqual([["attacked"], ["hpLost"]]);
    expect(fight.texts(".bz-refusal")).toEqual([]);
  });

  it.each([1, 2, 3])("once, and undoing everything restores every HP (seed %i)", async (seed) => {
    const random = seededRandom(seed);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const fight = await startPracticeFight({ seed, latency: [5, 400], gmWindows: true });
    const { table, gm, bob, cast } = fight;
    const start = cast.map((name) => fight.hp(name));
    const seatingSteps = fight.steps();
    table.onMessage = () => pick([{}, {}, { delay: 3000 }, { drop: true }, { repeat: 1 }]);

    for (let round = 0; round < 10; round++) {
      const acting = cast.find((name) => fight.unit(name).acting);
      const tab = ["Pip", "Tamsin"].includes(acting) ? bob : gm;
      const buttonsIn = (selector) => [...tab.document.querySelectorAll(selector)];
      pick(buttonsIn(".bz-item .bz-action-button"))?.click();
      await table.settle();
      pick(buttonsIn(".bz-options button.bz-legal"))?.click();
      await table.advance(random() * 1200);
      await pick([gm, bob, undefined])?.reload();
      await table.settle(10_000);
      const isRetracting = random() < 0.3 && fight.steps() > seatingSteps;
      for (const command of isRetracting ? pick([[UNDO], [UNDO, { type: "redo" }]]) : [endTurn(acting)])
        await fight.send(command);
    }

    const attacks = fight.log().filter((entry) => typesIn(entry).includes("attacked"));
    expect(attacks.length).toBeGreaterThan(3);
    expect(attacks).toHaveLength(fight.cards(GAMES).length);
    expect(fight.log().filter((entry) => typesIn(entry).includes("hpLost") && !entry.credits)).toEqual([]);
    await table.drawingOnce(async () => {
      while ((await fight.send(UNDO)).ok);
    });
    expect(cast.map((name) => fight.hp(name))).toEqual(start);
  });
});

describe("the list of targets", () => {
  const names = (fight, tab) =>
    fight.texts(".bz-options button", tab).map((text) => /Goblin \d|Pip|Brenna|Tamsin|Oswin/.exec(text)?.[0]);

  it("begins with a living enemy for harm, and with the friend who is worst off for healing", async () => {
    const fight = await startPracticeFight({ gmWindows: true });
    await fight.setHp("Goblin 1", 0);
    await fight.setHp("Pip", fight.hp("Pip") - 1);
    await fight.setHp("Brenna", 3);
    await fight.open("Rapier");
    expect(names(fight)).toEqual(["Goblin 2", "Goblin 3", "Goblin 1"]);
    await fight.send({ type: "setTurn", unit: unitId("Oswin") });
    await fight.open("Mending Hands", fight.gm);
    expect(names(fight, fight.gm).slice(0, 5)).toEqual(["Brenna", "Pip", "Tamsin", "Oswin", "Goblin 2"]);
  });
});

describe("a fight that was never ended", () => {
  it("has no say in rolls on another scene, and no claim on the HP lost there", async () => {
    const { table, gm, alice, events, order } = await startFight({ turn: "Goblin 1" });
    await order({ type: "attack", unit: unitId("Goblin 1"), kind: "melee", targets: [unitId("Brenna")] });
    const { id: actorId } = gm.actorOf("Brenna");
    const elsewhere = gm.client.game.scenes.find(({ active }) => !active);
    const [token] = await table.run(elsewhere.createEmbeddedDocuments("Token", [{ actorId, actorLink: true }]));
    await table.run(elsewhere.activate());
    await gm.client.evaluate(
      async (row) =>
        void (await (await game.combat.constructor.create({ active: true, combatants: [row] })).startCombat()),
      { tokenId: token.id, sceneId: elsewhere.id, actorId, initiative: 10 },
    );
    const brenna = alice.client.game.actors.get(actorId);
    void brenna.items.getName("Longsword").use();
    await table.settle();
    await alice.answer("Attack");
    expect([alice.cards.some(({ isRoll }) => isRoll), events("attacked").length]).toEqual([true, 1]);

    await table.run(brenna.update({ "system.attributes.hp.value": 2 }));
    await table.settle(3000);
    await table.run(gm.api.submit({ type: "undo" }, gm.client.game.combats.contents[0].id));
    expect([events("undone").length, brenna.system.attributes.hp.value]).toEqual([1, 2]);
  });
});

it("a weapon has one target, unless the GM overrides that", () => {
  const units = ["Pip", "Goblin 1", "Goblin 2"].map((id, index) => {
    return { id, side: index ? "enemies" : "allies", initiative: 9 - index, at: "front" };
  });
  const { battle } = createBattle({ rules: "lines", units });
  const aimed = (use) =>
    itemCommandFor(battle, battle.units[0], "Bow", [v.parse(useSchema, use)], ["Goblin 1", "Goblin 2"]);
  const { verdict, judge, command } = aimed({ kind: "ranged" });
  expect(verdict).toEqual({ ok: false, error: { code: "oneTarget" } });
  expect(judge(battle, { ...command, override: true }).ok).toBe(true);
  expect([aimed({ kind: "ranged", area: true }).verdict.ok, aimed({ kind: "spell" }).verdict.ok]).toEqual([true, true]);
});
