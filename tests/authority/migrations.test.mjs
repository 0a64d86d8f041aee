import { expect, test } from "vitest";
import { migrateAftermath, migrateLineup, migratePlayerName } from "../../src/authority/migrations";
import { readSceneSetup } from "../../src/authority/scene-setup";
import { layoutOf } from "../../src/presentation/gridless/layout";
import { closeWith, fight, go, hero, orc, end, throughJson, zones } from "../rules/gridless/fight.mjs";
import { keeperOf } from "./keeper.mjs";

test.each([
  [{}, true],
  [{ setup: `{"format":1}` }, false],
  [{ setup: `{"format":2,"skipDownNpcs":true}` }, true],
])("with the records %j, skipping fallen NPCs is %s", (records, skips) => {
  expect(readSceneSetup(records).value.skipDownNpcs).toBe(skips);
});

test.each([
  [{ door: true, barrier: true, blocksSight: true }, ["barrier", "blocksSight"]],
  [{ door: true, barrier: true, blocksSight: true, byDoor: [] }, []],
  [{ door: true, barrier: true }, undefined],
  [{ barrier: true, blocksSight: true }, undefined],
])("the link %j owes its door %j", (traits, byDoor) => {
  expect(layoutOf({ links: [{ between: ["a", "b"], ...traits }] }).links[0].byDoor).toEqual(byDoor);
});

test("a pending move that was stored without its legs gets them, also when an undo brings it back", () => {
  const table = fight(zones("a b"), [orc("o", "a"), hero("h", "a")]).play(closeWith("o", "h"), end("o"), go("h", "b"));
  const battle = throughJson(table.battle);
  delete battle.waiting.legs;
  const kept = keeperOf(battle);
  expect(kept.battle.waiting.legs).toMatchObject([{ to: "b" }]);
  kept.send({ type: "waiveAttacks" });
  const step = JSON.parse(kept.records.step_0);
  delete step.values.field_waiting.legs;
  kept.records.step_0 = JSON.stringify(step);
  expect(kept.send({ type: "undo" }).battle.waiting.legs).toMatchObject([{ to: "b" }]);
});

test("Roll20's first copy of the tracker gets its values, the head of its round and the row shown", () => {
  const now = Object.entries({ a: "20", b: "10" }).map(([id, value]) => ({ id, value }));
  const battle = { units: [{ id: "a" }, { id: "b" }] };
  const lineup = migrateLineup({ rows: ["b", "gone", "a"], round: 2, unit: "b" }, battle, now);
  expect(lineup).toMatchObject({ round: 2, values: ["10", "", "20"], head: 2, shown: 0 });
  expect(migrateLineup(lineup, battle, [])).toBe(lineup);
});

test("a player who was stored as an email address goes by the unit's name", () => {
  const names = ["zoe@example.com", "Zoë <zoe@example.com>"].map((player) => migratePlayerName(player, "Tank"));
  expect(names).toEqual(["Tank", "Zoë"]);
});

test("a format-1 log becomes the story of the GM's report alone, after that of a later fight", () => {
  const wording = { title: "Log", summary: "Old.", markUndone: (step) => `Undone: ${step}` };
  const rounds = [{ title: "Round 1", items: [{ by: "Ann", lines: ["A.", "B."], waived: "C.", undone: true }] }];
  const lines = ["Undone: A. B. C. (Ann)"];
  const migrated = migrateAftermath({ homes: [], rounds }, wording);
  expect(migrated.ending).toMatchObject({ report: { story: [{ heading: "Round 1", lines }] }, shared: { story: [] } });
  expect(migrateAftermath(migrated, wording)).toBe(migrated);

  const ending = { report: { story: ["later"] }, shared: "as it was", isKept: true, keptId: "taken" };
  const story = ["later", { heading: "Log. Round 1", lines }];
  expect(migrateAftermath({ rounds, ending }, wording)).toEqual({
    ending: { report: { story }, shared: "as it was", isKept: false },
  });
  expect(migrateAftermath({ rounds: "damaged" }, wording)).toBeUndefined();
});
