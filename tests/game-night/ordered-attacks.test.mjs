import { describe, expect, it } from "vitest";
import { idOf, readyEncounter } from "../support/headless.mjs";
import { end, enlist, fight, gather, MODULE, unit } from "./night.mjs";

const ORDERS = "#battle-zones-orders";
const GOBLINS = ["Goblin 1", "Goblin 2"];

/**
 * A game system whose every attack hits for 2, twice a turn, and in which players may react. `rig` in a tab can stand in
 * for its roll or its damage.
 */
const SYSTEM = {
  id: "two-hits",
  version: "1.0.0",
  title: "Two hits",
  script: `
    globalThis.rig = { rolled: 0 };
    Hooks.once("setup", () => game.modules.get("battle-zones").api.registerAdapter({
      id: "two-hits",
      hpPath: "system.attributes.hp",
      describeItem: ({ system }) => system.reach === "melee" ? { group: "weapons", uses: [{ kind: "melee" }] } : undefined,
      attackRoutine: () => [[{ count: 2 }]],
      roll: () => undefined,
      strike: async () => (rig.rolled++, await rig.onStrike?.(), { outcome: "hit", working: "2 cut", amount: 2, damage: 2 }),
      async applyDamage(actor, damage) {
        await rig.beforeDamage?.();
        await actor.update({ "system.attributes.hp.value": Math.max(0, actor.system.attributes.hp.value - damage) });
        await rig.afterDamage?.();
      },
    }));`,
};

const withGame = (id) => readyEncounter(id, { withGame: true });
const never = () => new Promise(() => {});
const hpOf = (seat, name) => seat.token(name).actor.system.attributes.hp.value;
const ordersFor = (names, more) => ({ type: "giveOrders", orders: [{ units: names.map(unit), ...more }] });
const creditsIn = (night) => night.log.flatMap(({ credits = [] }) => credits.map(({ by }) => by));

/** Goblins 1 and 2 act in a row after Pip, and Brenna is the only hero in their reach. */
async function goblinsNext({ windows = ["gm"], atOnce = false, change } = {}) {
  const encounter = { ...withGame("lines"), system: SYSTEM };
  encounter.users.push({ _id: idOf("Helper"), name: "Helper", role: 3 });
  const rows = encounter.combats[0].combatants;
  ["Pip", ...GOBLINS, "Brenna"].forEach((name, index) => {
    rows.find(({ tokenId }) => tokenId === unit(name)).initiative = 90 - index;
  });
  change?.(encounter);
  const night = await fight({ encounter, windows });
  if (atOnce) await night.table.run(night.gm.game.settings.set("battle-zones", "damageAtOnce", true));
  await night.gm.play(ordersFor(GOBLINS));
  return Object.assign(night, { full: hpOf(night.gm, "Brenna") });
}

describe("hits on a player's character", () => {
  it("wait for one Apply on the card, where a hit can be unticked, and one undo takes back the whole phase", async () => {
    const night = await goblinsNext({ windows: ["gm", "alice"] });
    const { gm, alice, bob, full } = night;
    await bob.play(end("Pip"));
    expect([gm.awaited, hpOf(gm, "Brenna")]).toEqual([["Brenna"], full]);
    const boxes = (seat) => [...seat.client.document.querySelectorAll(".battle-zones-card .bz-hits input")];
    expect([boxes(gm).length, boxes(alice).length]).toEqual([4, 0]);
    await gm.change(boxes(gm)[0], false);
    await gm.click("Apply", ".battle-zones-card");
    expect([hpOf(alice, "Brenna"), gm.battle.hits, boxes(gm)]).toEqual([full - 6, undefined, []]);
    expect(creditsIn(night)).toEqual(["Goblin 1", "Goblin 2", "Goblin 2"].map(unit));
    expect(night.cards.filter(({ content }) => content.includes("hits Brenna"))).toHaveLength(1);

    await gm.click("Undo");
    expect([gm.awaited, hpOf(alice, "Brenna"), gm.battle.hits]).toEqual([["Goblin 1"], full, undefined]);
    await gm.click("Go on");
    expect([gm.awaited, gm.battle.hits.length]).toEqual([["Brenna"], 4]);
  });

  it("are credited to their attackers however late they are applied, in one step that an undo sets waiting again", async () => {
    const night = await goblinsNext();
    const { gm, bob, full } = night;
    await bob.play(end("Pip"));
    for (let turns = 0; turns < 2; turns++) await gm.play(end(gm.awaited[0]));
    await gm.click("Apply", ".bz-urgent");
    expect(creditsIn(night)).toEqual(["Goblin 1", "Goblin 1", "Goblin 2", "Goblin 2"].map(unit));
    expect(hpOf(gm, "Brenna")).toBe(full - 8);
    await gm.play({ type: "undo" });
    expect([hpOf(gm, "Brenna"), gm.battle.hits.length]).toEqual([full, 4]);
  });

  it("are not a player's to apply, and are whispered to the GM if the fight ends first", async () => {
    const night = await goblinsNext({ windows: [] });
    const { gm, alice, bob, table } = night;
    await bob.play(end("Pip"));
    expect(await alice.send({ type: "applyHits" })).toBe("gmOnly");
    await table.run(gm.combat.delete());
    const { content, whisper } = night.cards.find((card) => card.content.includes("Apply by hand"));
    expect([content.match(/Scimitar from Goblin/g).length, whisper]).toEqual([4, [gm.game.user.id]]);
  });

  it("go to another hero once those that wait would fell the first, even under focused fire", async () => {
    const { gm, bob, table } = await goblinsNext({ windows: [] });
    await gm.play({ type: "place", unit: unit("Oswin"), at: "front" }, ordersFor(GOBLINS, { focus: true }));
    await table.run(gm.token("Brenna").actor.update({ "system.attributes.hp.value": 5 }));
    await bob.play(end("Pip"));
    expect(gm.battle.hits.map(({ target }) => target)).toEqual(["Brenna", "Brenna", "Brenna", "Oswin"].map(unit));
  });

  it("land at once if the GM likes, with no wait between the blows, and the next goes to whoever stands", async () => {
    const night = await goblinsNext({ windows: [], atOnce: true });
    const { gm, bob, table } = night;
    await table.run(gm.token("Brenna").actor.update({ "system.attributes.hp.value": 1 }));
    void bob.post(end("Pip"));
    await table.advance(4 * 800);
    const targets = night.events("attacked").map(({ targets }) => targets[0]);
    expect([targets.length, targets.lastIndexOf(unit("Brenna")), gm.unit("Brenna").status]).toEqual([4, 0, "down"]);
  });
});

describe.each(["onStrike", "beforeDamage", "afterDamage"])("when the GM's tab stops at %s", (point) => {
  it.each(["is reloaded", "gives way to a second GM"])("and %s, each hit lands once", async (way) => {
    const night = await goblinsNext({ windows: [], atOnce: true });
    const { gm, bob, table, full } = night;
    if (way !== "is reloaded") await night.join("Helper");
    const { rig } = gm.client.window;
    rig[point] = () => rig.rolled === 2 && never();
    void bob.post(end("Pip"));
    await table.advance(3000);
    expect(bob.awaited).toEqual(["Goblin 1"]);
    if (way === "is reloaded") await gm.client.reload();
    else gm.client.close();
    await table.settle(5000);
    expect([bob.awaited, night.events("attacked").length, hpOf(bob, "Brenna")]).toEqual([["Brenna"], 4, full - 8]);
    expect(creditsIn(night)).toEqual(["Goblin 1", "Goblin 1", "Goblin 2", "Goblin 2"].map(unit));
  });
});

it("a frozen GM's late save of a hit does not undo the hits that a second GM has dealt since", async () => {
  const night = await goblinsNext({ windows: [], atOnce: true });
  const { gm, bob, table, full } = night;
  await night.join("Helper");
  gm.client.window.rig.beforeDamage = () => night.stall(gm.client, 30_000);
  void bob.post(end("Pip"));
  await table.advance(25_000);
  expect([bob.awaited, hpOf(bob, "Brenna")]).toEqual([["Brenna"], full - 8]);
  await table.settle(20_000);
  expect([night.events("attacked").length, hpOf(bob, "Brenna"), bob.battle.hits]).toEqual([4, full - 8, undefined]);
});

it.each([
  ["throws", () => Promise.reject(new Error("No dice")), "No dice"],
  ["never answers", never, "could not roll"],
])("a roll that %s falls back to Roll it with the reason, and the orders then go on", async (_, fault, reason) => {
  const { gm, bob, table } = await goblinsNext();
  const { rig } = gm.client.window;
  rig.onStrike = () => rig.rolled === 1 && fault();
  await bob.play(end("Pip"));
  await table.advance(30_000);
  expect(gm.text()).toContain(reason);
  await gm.click("Roll it");
  expect([gm.awaited, gm.battle.hits.length]).toEqual([["Brenna"], 3]);
});

it("damage that cannot be applied waits for the GM, who is told why", async () => {
  const { gm, bob, full } = await goblinsNext({ atOnce: true });
  const { rig } = gm.client.window;
  rig.beforeDamage = () => rig.rolled === 1 && Promise.reject(new Error("Locked"));
  await bob.play(end("Pip"));
  expect([gm.awaited, hpOf(gm, "Brenna")]).toEqual([["Brenna"], full - 6]);
  expect(gm.client.notifications.at(-1).message).toContain("Locked");
});

it("players learn nothing of a hidden attacker", async () => {
  const change = ({ scenes }) => (scenes[0].tokens.find(({ name }) => name === "Goblin 2").hidden = true);
  const night = await goblinsNext({ windows: ["gm", "alice"], change });
  const { gm, alice, bob } = night;
  await bob.play(end("Pip"));
  expect([gm.battle.hits.length, JSON.stringify(alice.battle).includes(unit("Goblin 2"))]).toEqual([4, false]);
  await gm.change(gm.panel.querySelector(".bz-hits label:last-child input"), false);
  await gm.click("Apply", ".battle-zones-card");
  const open = night.cards.filter(({ whisper }) => whisper.length === 0).map(({ content }) => content);
  expect(open.join() + alice.text()).toContain("Goblin 1 hits Brenna");
  expect(open.join() + alice.text()).not.toContain("Goblin 2");
});

it("an ordered unit rolls its own parting attack", async () => {
  const night = await melee();
  const { gm, bob } = night;
  await gm.play(ordersFor(["Goblin 1"]));
  const full = hpOf(gm, "Pip");
  gm.client.queueDice(19, 3);
  await bob.play({ type: "move", unit: unit("Pip"), to: "ring:1:0" });
  expect(night.events("partingAttack")).toEqual([expect.objectContaining({ item: "Scimitar", outcome: "hit" })]);
  expect([hpOf(bob, "Pip"), night.cards.at(-1).content]).toEqual([full - 4, expect.stringContaining("hits Pip")]);
});

it("the panel sums up an ordered phase in a line for each target", async () => {
  const { gm, alice, bob } = await goblinsNext({ windows: ["alice"], atOnce: true });
  await gm.play({ type: "place", unit: unit("Oswin"), at: "front" });
  await bob.play(end("Pip"));
  expect(alice.text(".bz-blows span").split("\n")).toEqual(
    ["Brenna", "Oswin"].map((name) => `${name}: 2 of 2 attacks hit. 4 HP lost.`),
  );
});

/** In the circles, with Pip, whose turn it is, Engaged with Goblin 1, who is next. */
async function melee(system) {
  const encounter = { ...withGame("circles"), ...(system && { system }) };
  const flags = encounter.scenes[0].flags[MODULE];
  flags.setup = JSON.stringify({ ...JSON.parse(flags.setup), options: { gridless: { actions: 1, freeMoves: 1 } } });
  const night = await gather({ encounter });
  const { gm, table } = night;
  await table.run(gm.combat.startCombat());
  await gm.play({ type: "presetSeat", units: gm.battle.units.map(({ id }) => id), at: "ring:3:0" });
  for (const name of ["Pip", "Goblin 1"]) await gm.play({ type: "place", unit: unit(name), at: "center" });
  return night;
}

it.each(["sleep", "paralyzed"])("an ordered unit with the status %s neither attacks nor moves", async (status) => {
  const night = await melee();
  const { gm, bob, table } = night;
  await table.run(gm.token("Goblin 1").actor.toggleStatusEffect(status));
  await gm.play(ordersFor(["Goblin 1"], { standing: true }));
  await bob.play({ type: "move", unit: unit("Pip"), to: "ring:1:0" }, end("Pip"));
  const deeds = night.log.flatMap(({ events }) => events).filter((event) => event.unit === unit("Goblin 1"));
  expect(deeds.map(({ type }) => type).slice(-3)).toEqual(["turnStarted", "couldNotAct", "turnEnded"]);
  expect(deeds.filter(({ type }) => ["letGo", "partingAttack"].includes(type))).toEqual([]);
  expect(night.cards.at(-1).content).toContain("Goblin 1 is in no condition to act");
});

describe("an ordered move that draws a player's parting attack", () => {
  /** Goblin 1 leaves a fire, once it has attacked. */
  async function parting(system, dice) {
    const night = await melee(system);
    const { gm, bob } = night;
    for (const name of ["Brenna", "Tamsin", "Ysolde", "Oswin"])
      await gm.play({ type: "place", unit: unit(name), at: "ring:3:0" });
    await gm.play({ type: "setTerrain", at: "center", hazard: "hot" });
    await gm.play(ordersFor(["Goblin 1"]));
    await bob.play(end("Pip"));
    bob.client.queueDice(...dice);
    await bob.play({ type: "react", unit: unit("Pip"), take: true });
    await night.table.settle(3000);
    return night;
  }

  it.each([
    ["goes on by itself after a miss", [1], "active", false],
    ["lapses after a kill", [20, 8, 8], "down", true],
  ])("%s, where damage lands at once", async (_, dice, status, stays) => {
    const { gm } = await parting(undefined, dice);
    const goblin = gm.unit("Goblin 1");
    expect([goblin.status, goblin.at === "center", gm.awaited]).toEqual([status, stays, ["Brenna"]]);
  });

  it("otherwise waits for its damage, and one undo takes it all back", async () => {
    const { gm, table } = await parting(SYSTEM, []);
    expect(gm.awaited).toEqual(["Goblin 1"]);
    await table.run(gm.token("Goblin 1").actor.update({ "system.attributes.hp.value": 3 }));
    await table.settle(3000);
    expect(gm.awaited).toEqual(["Brenna"]);
    await gm.play({ type: "undo" });
    expect([gm.awaited, gm.unit("Goblin 1").at, hpOf(gm, "Goblin 1")]).toEqual([["Goblin 1"], "center", 7]);
  });
});

it("under a standing order, a round of five against nine takes no click of the GM and at most 15 messages", async () => {
  const encounter = withGame("lines");
  const count = (isEnemy) =>
    encounter.combats[0].combatants.filter(({ actorId }) => (actorId === idOf("Goblin")) === isEnemy).length;
  for (let number = 20; count(true) < 9; number++)
    enlist(encounter, `Goblin ${number}`, { disposition: -1 }, { actorId: idOf("Goblin") });
  const night = await fight({ encounter, windows: ["gm"], lines: { Oswin: "front" } });
  const { gm } = night;
  expect([count(false), count(true)]).toEqual([5, 9]);
  for (let turns = 0; turns < 4; turns++) await gm.play(end(gm.awaited[0]));
  await gm.click("Orders");
  await gm.change(gm.client.document.querySelector(`${ORDERS} [name=standing]`), true);
  await gm.click("Carry it out", ORDERS);
  while (gm.battle.round === 1) await gm.play(end(gm.awaited[0]));

  const [cards, attacks] = [night.cards.length, night.events("attacked").length];
  const heroes = [];
  while (gm.battle.round === 2) {
    const [name] = gm.awaited;
    heroes.push(name);
    const { command } = gm.api.engine
      .choices(gm.battle, unit(name))
      .find((each) => each.verdict.ok && each.command.targets?.length);
    gm.client.queueDice(1);
    await gm.play(command, end(name));
  }
  expect(heroes.sort()).toEqual(["Brenna", "Oswin", "Pip", "Tamsin", "Ysolde"]);
  const theirs = night
    .events("attacked")
    .slice(attacks)
    .filter(({ outcome }) => outcome);
  expect([theirs.length, new Set(theirs.map(({ targets }) => targets[0])).size > 2]).toEqual([9, true]);
  expect(night.cards.length - cards).toBeLessThanOrEqual(15);
});
