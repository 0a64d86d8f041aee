import { describe, expect, test } from "vitest";
import { startFight, unitId } from "./fight.mjs";

const setHp = (seat, name, value) => seat.actorOf(name).update({ "system.attributes.hp.value": value });
const actorNamed = ({ actors }, name) => actors.find((actor) => actor.name === name);

describe.each([13, 14])("on Foundry %i", (generation) => {
  test("a unit is down at 0 HP and up when healed, and unlinked tokens fall apart from one another", async () => {
    const { table, gm, unit } = await startFight({ generation, windows: [] });
    await table.run(setHp(gm, "Goblin 3", 0));
    expect([unit("Goblin 3").status, unit("Goblin 4").status]).toEqual(["down", "active"]);
    await table.run(setHp(gm, "Goblin 3", 2));
    expect(unit("Goblin 3").status).toBe("active");
  });

  test("a side slips once, after the last victim of an area is damaged", async () => {
    const { table, gm, events, unit } = await startFight({ generation, windows: [] });
    for (const number of [1, 2, 3, 4, 5, 6, 7]) {
      void setHp(gm, `Goblin ${number}`, 0);
      await table.advance(400);
    }
    await table.settle();
    expect([events("fell").length, events("slipped").length, unit("Goblin 8").at]).toEqual([1, 1, "front"]);
  });

  test("the GM corrects HP on the unit sheet, and a player sees only that of actors they may observe", async () => {
    const { gm, alice } = await startFight({ generation, turn: "Brenna" });
    await gm.click("[data-action=openSheet]");
    await gm.change(gm.find(".bz-health input"), { value: "9" });
    await gm.change(gm.find(".bz-health input"), { value: "" });
    expect([alice.texts(".bz-health"), gm.find(".bz-health input").value]).toEqual([["HP 9 / 28"], "9"]);

    const opener = alice.find("[data-action=openSheet]");
    opener.dataset.unit = unitId("Goblin 1");
    await alice.click("[data-action=openSheet]");
    expect(alice.texts(".bz-sheet h2")).toEqual(["Goblin 1"]);
    expect(alice.all(".bz-sheet :is(.bz-health, .bz-reclassify)")).toEqual([]);
  });
});

test("the HP path that an older world has as a setting is carried into its description, once", async () => {
  const change = (encounter) => {
    actorNamed(encounter, "Brenna").system = { vigor: { value: 4, max: 6 }, level: 3 };
    encounter.settings = [...(encounter.settings ?? []), { key: "battle-zones.hpPath", value: '"system.vigor"' }];
  };
  const system = { id: "other", version: "1" };
  const { table, gm, alice, unit } = await startFight({ system, turn: "Brenna", change, windows: ["Alice"] });
  const { settings } = gm.client.game;
  const stored = JSON.parse(settings.get("battle-zones", "systemDescription"));
  expect([stored.description.hpPath, alice.texts(".bz-health")]).toEqual(["system.vigor", ["HP 4 / 6"]]);
  await table.run(gm.actorOf("Brenna").update({ "system.vigor.value": 0 }));
  expect(unit("Brenna").status).toBe("down");

  const chosen = JSON.stringify({ ...stored, description: { hpPath: "system.level" } });
  await table.run(settings.set("battle-zones", "systemDescription", chosen));
  await gm.client.reload();
  expect(gm.client.game.settings.get("battle-zones", "systemDescription")).toBe(chosen);
});

test("an actor with the surprised status is seated on the front", async () => {
  const change = (encounter) =>
    (actorNamed(encounter, "Ysolde").effects = [{ name: "Surprised", statuses: ["surprised"] }]);
  const { unit } = await startFight({ change, seated: false, windows: [] });
  expect([unit("Ysolde").at, unit("Oswin").at]).toEqual(["front", null]);
});

test("a token with no actor keeps the generic buttons", async () => {
  const change = ({ scenes }) => (scenes[0].tokens.find(({ name }) => name === "Goblin 1").actorId = null);
  const { gm } = await startFight({ change, turn: "Goblin 1", windows: ["Gamemaster"] });
  expect([gm.all(".bz-health, .bz-item"), gm.texts(".bz-actions").join()]).toEqual([
    [],
    expect.stringContaining("Melee"),
  ]);
});

test("an item's reclassification opens as it was first stored", async () => {
  const change = (encounter) => {
    const goblin = actorNamed(encounter, "Goblin");
    const { _id } = goblin.items.find(({ name }) => name === "Scimitar");
    goblin.flags = {
      "battle-zones": { [`item_${_id}`]: '{"format":1,"reach":"thrown","timing":"action","area":false}' },
    };
  };
  const { gm } = await startFight({ change, turn: "Goblin 1", windows: ["Gamemaster"] });
  expect(gm.texts(".bz-item .bz-tag")).toEqual(["thrown", "ranged"]);
});
