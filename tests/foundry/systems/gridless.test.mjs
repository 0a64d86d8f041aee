import { beforeEach, describe, expect, test } from "vitest";
import { drawFor, startFight, unitId } from "./fight.mjs";

const CIRCLES = { rules: "gridless", layouts: { gridless: { method: "circles" } } };
const SEATS = { "Goblin 1": "center", "Goblin 2": "ring:1:0", "Goblin 3": "ring:1:0" };
const start = (options) => startFight({ setup: CIRCLES, seated: (name) => SEATS[name] ?? "ring:12:0", ...options });
const use = (item) => item.use();

async function goblinTurnsTail() {
  const fight = await start({ turn: "Goblin 1" });
  for (const name of ["Pip", "Tamsin", "Ysolde", "Oswin"]) await fight.place(name, "ring:3:3");
  await fight.order({ type: "move", unit: unitId("Goblin 1"), to: "ring:1:0" });
  return fight;
}

beforeEach(() => drawFor("Alice"));

test("a fast actor starts as Fast", async () => {
  const change = ({ actors }) => (actors[0].system.attributes.movement = { walk: 40, units: "ft" });
  const { unit } = await start({ change });
  expect([unit("Brenna").speed, unit("Oswin").speed]).toEqual([2, 1]);
});

test("a spell reaches as far as its own range, and an area offers a whole place", async () => {
  const { alice, events } = await start({ turn: "Ysolde" });
  await alice.use("Firestorm", "Goblin 8");
  expect([alice.refusal, events("attacked")]).toEqual([expect.stringContaining("Goblin 8"), []]);
  await alice.click(".bz-options button", "Goblin 2, Goblin 3");
  await alice.answer("Cast");
  expect(events("attacked")).toMatchObject([{ targets: [unitId("Goblin 2"), unitId("Goblin 3")] }]);
});

test("a parting attack is made with a real item, and a cancelled roll leaves the question open", async () => {
  const { alice, events, unit } = await goblinTurnsTail();
  expect(alice.texts(".bz-items h3")).toEqual(["Parting attack on Goblin 1"]);
  expect(alice.texts(".bz-item-name")).toEqual(["Javelin", "Longsword"]);
  await alice.use("Longsword", undefined, null);
  expect(events("partingAttack")).toEqual([]);
  await alice.use("Longsword", undefined, "Attack");
  expect(events("partingAttack")).toMatchObject([{ item: "Longsword", target: unitId("Goblin 1") }]);
  expect(unit("Brenna").budget).toMatchObject({ reaction: true, owed: 1 });
});

test("a roll from the sheet is the parting attack", async () => {
  const { alice, events } = await goblinTurnsTail();
  await alice.fromSheet("Brenna", "Javelin", use, "Attack");
  expect(events("partingAttack")).toMatchObject([{ item: "Javelin", kind: "melee" }]);
});

test("a parting attack taken with the plain button can then be rolled from the sheet", async () => {
  const { alice, events } = await goblinTurnsTail();
  await alice.click(".bz-urgent .bz-primary");
  await alice.fromSheet("Brenna", "Longsword", use, "Attack");
  expect([events("partingAttack").length, events("attacked"), alice.refusal]).toEqual([1, [], ""]);
});

test("a unit can be dropped on an enemy, where dnd5e would end the drag before it", async () => {
  const { alice, table, events, place } = await start({ turn: "Brenna" });
  await place("Goblin 1", "ring:3:3");
  const { tokens } = alice.client.game.scenes.active;
  const { x, y } = tokens.get(unitId("Goblin 2"))._source;
  await table.run(tokens.get(unitId("Brenna")).move({ x, y }, { method: "dragging" }));
  expect(events("closedWith")).toMatchObject([{ target: unitId("Goblin 2") }]);
});

describe("closing to strike", () => {
  async function nearTheGoblin({ engaged = false } = {}) {
    const fight = await start({ turn: "Brenna" });
    if (!engaged) await fight.place("Goblin 1", "ring:3:3");
    const rolls = () => fight.alice.cards.length;
    return { ...fight, rolls, before: rolls() };
  }

  test("is two clicks and one undo step, also if the first roll is cancelled", async () => {
    const { alice, events, unit, order } = await nearTheGoblin();
    await alice.use("Longsword");
    expect(alice.find(".bz-options button", "Goblin 2").textContent).toContain("Moves in first: Free Move");
    await alice.click(".bz-options button", "Goblin 2");
    await alice.answer(null);
    expect([unit("Brenna").at, unit("Brenna").budget.actions, events("attacked")]).toEqual(["ring:1:0", 1, []]);
    await alice.use("Longsword", "Goblin 2", "Attack");
    expect(events("attacked")).toMatchObject([{ item: "Longsword", targets: [unitId("Goblin 2")] }]);
    await order({ type: "undo" });
    expect(unit("Brenna")).toMatchObject({ at: "center", budget: { actions: 1, freeMoves: 1 } });
  });

  test("rolls only once a move that drew a parting attack has arrived", async () => {
    const { alice, events, order, rolls, before } = await nearTheGoblin({ engaged: true });
    await alice.use("Longsword", "Goblin 2");
    await order({ type: "react", unit: unitId("Goblin 1"), take: true });
    expect([alice.all("dialog"), rolls()]).toEqual([[], before]);
    await alice.click(".bz-urgent .bz-primary");
    await alice.answer("Attack");
    expect(events("attacked")).toMatchObject([{ item: "Longsword", targets: [unitId("Goblin 2")] }]);
  });

  test("rolls nothing after an undo, when the unit then only closes", async () => {
    const { alice, order, rolls, before, unit } = await nearTheGoblin({ engaged: true });
    await alice.use("Longsword", "Goblin 2");
    await order({ type: "undo" });
    await order({ type: "move", unit: unitId("Brenna"), closeTo: unitId("Goblin 2") });
    await order({ type: "waiveAttacks" });
    expect([unit("Brenna").at, alice.all("dialog"), rolls()]).toEqual(["ring:1:0", [], before]);
  });

  test("rolls nothing after a hazard", async () => {
    const { alice, order, rolls, before, events } = await nearTheGoblin();
    await order({ type: "setTerrain", at: "ring:1:0", hazard: "1d6 fire" });
    await alice.use("Longsword", "Goblin 2");
    expect([events("hazard").length, alice.all("dialog"), rolls()]).toEqual([1, [], before]);
  });
});
