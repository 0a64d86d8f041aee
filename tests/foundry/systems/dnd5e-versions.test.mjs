import { beforeEach, describe, expect, test } from "vitest";
import { activity, castBy, dnd5e, WYRM } from "../../systems/fixtures.mjs";
import { drawFor, startFight, unitId } from "./fight.mjs";

beforeEach(() => drawFor("Alice"));

const SELF = { units: "self" };
const buttons = (seat) => seat.texts(".bz-item-name");

describe.each([
  ["5.3.3", 13],
  ["6.0.6", 14],
])("dnd5e %s", (version, generation) => {
  const start = (turn, items, setup) => startFight({ version, generation, turn, items, setup });

  test("needs no notice, and charges a spell once", async () => {
    const { alice, events, gm } = await start("Ysolde");
    await alice.use("Firestorm", "Goblin 1", "Cast");
    expect([events("attacked").length, gm.notices.filter((notice) => notice.includes(version))]).toEqual([1, []]);
  });

  test("gives a feature's spell the timing of its enchantment, and names the feature", async () => {
    drawFor("Gamemaster");
    const { gm, order, unit } = await start("Brenna", { Goblin: WYRM });
    await gm.pick("Goblin 1");
    expect(buttons(gm)).toEqual(["Maul", "Sparks: Spark Storm", "Lunge"]);
    await gm.use("Sparks", "Oswin", "Attack");
    await gm.onSheet("Goblin 1", "Spark Storm", "Attack");
    expect([gm.cards.length, gm.refusal, unit("Goblin 1").budget.reaction]).toEqual([4, "", true]);
    await gm.onSheet("Goblin 1", "Old Magic");
    expect(gm.refusal).toContain("turn");
    await order({ type: "setTurn", unit: unitId("Goblin 1") });
    const levelOne = gm.all(".bz-tip[data-name$='Level 1 spells']").map(({ dataset }) => dataset.name);
    expect(levelOne.join()).toMatch(/: Spark Storm.*: Old Magic/);
  });

  test("charges a feature's spell as the bonus action or reaction that it is", async () => {
    const items = [
      ...castBy("Quick Step", "bonus", dnd5e.spell("Hop", SELF)),
      ...castBy("Reflex", "reaction", dnd5e.spell("Ward", SELF)),
    ];
    const { alice, events, order, unit } = await start("Brenna", { Brenna: items });
    await alice.onSheet("Brenna", "Quick Step");
    expect([events("attacked").length, unit("Brenna").budget.actions]).toEqual([1, 1]);
    await order({ type: "setTurn", unit: unitId("Goblin 1") });
    await alice.onSheet("Brenna", "Reflex");
    expect(events("attacked")[1]).toMatchObject({ item: "Ward", reaction: true });
  });

  test("takes no reaction for a legendary action's attack, until the legendary actions are regained", async () => {
    drawFor("Gamemaster");
    const { gm, events, table } = await start("Brenna", { Goblin: WYRM });
    await gm.pick("Goblin 1");
    await gm.onSheet("Goblin 1", "Maul", "Attack");
    expect(events("attacked")).toMatchObject([{ item: "Maul", reaction: true }]);

    await gm.use("Lunge");
    await gm.use("Maul", "Brenna", null);
    await gm.use("Maul", "Brenna", "Attack");
    expect([events("attacked").length, gm.cards.at(-1).flavor, gm.refusal]).toEqual([1, "Maul: attack roll", ""]);
    await table.run(gm.actorOf("Goblin 1").update({ "system.resources.legact.spent": 0 }));
    await gm.onSheet("Goblin 1", "Maul");
    expect(gm.refusal).toContain("reaction");
  });

  test("holds that attack to its reach and its unit, and lets no breath pass for it", async () => {
    drawFor("Gamemaster");
    const { gm, events } = await start("Brenna", { Goblin: WYRM });
    await gm.onSheet("Goblin 8", "Lunge");
    await gm.onSheet("Goblin 8", "Maul");
    expect(gm.refusal).toContain("front line");
    await gm.onSheet("Goblin 1", "Lunge");
    await gm.onSheet("Goblin 1", "Ash Breath");
    expect(gm.refusal).toContain("turn");
    await gm.onSheet("Goblin 2", "Maul", "Attack");
    await gm.onSheet("Goblin 1", "Maul", "Attack");
    expect(events("attacked")).toMatchObject([{ unit: unitId("Goblin 2") }]);
  });

  test("offers nothing that needs attunement until the item has it", async () => {
    const locked = { visibility: { requireAttunement: true } };
    const far = { value: "60", units: "ft", override: true };
    const items = [
      ...castBy("Wand", "action", dnd5e.spell("Darts", far), locked),
      dnd5e.feat("Boots", activity("utility", locked)),
      dnd5e.weapon("Rod", "simpleM", {
        activities: [dnd5e.attack("melee"), activity("save", { range: far, ...locked })],
      }),
    ];
    const { alice, table } = await start("Brenna", { Brenna: items });
    expect(buttons(alice)).toEqual(["Rod"]);
    for (const item of alice.actorOf("Brenna").items) await table.run(item.update({ "system.attuned": true }));
    expect(buttons(alice)).toEqual(["Rod", "Rod", "Darts", "Boots"]);
  });

  test("retries with the usage and the roll's options that were refused", async () => {
    drawFor("Gamemaster", "Alice");
    const forward = activity("forward", { name: "Free casting", activity: { id: "act0" } });
    const jolt = dnd5e.spell("Jolt", { value: "30", units: "ft" }, { activities: [activity("save"), forward] });
    const { alice, gm } = await start("Brenna", { Oswin: [jolt], Goblin: WYRM });
    await alice.onSheet("Oswin", "Jolt", "Free casting");
    await alice.click("[data-action=overrule]");
    await gm.click(".bz-card button", "Allow");
    expect(alice.cards.map(({ flags }) => flags.dnd5e.consumed.spellSlot)).toEqual([false]);

    await gm.fromSheet("Goblin 8", "Maul", (item) =>
      item.system.activities.get("act0").rollAttack({ advantage: true }),
    );
    await gm.click("[data-action=overrule]");
    await gm.answer("Attack");
    expect(gm.cards.at(-1).flavor).toBe("Maul: attack roll with advantage");
  });

  test("starts a flyer as Fast", async () => {
    drawFor("Gamemaster", "Alice");
    const change = ({ actors, scenes: [{ flags }] }) => {
      actors[0].system.attributes.movement = { walk: "30", fly: "60" };
      flags["battle-zones"].setup = JSON.stringify({ format: 1, enabled: true, rules: "gridless" });
    };
    const { unit } = await startFight({ version, generation, change, seated: false });
    expect([unit("Brenna").speed, unit("Oswin").speed]).toEqual([2, 1]);
  });
});

test("a teleport is not held to its feet, and where it lands is judged as a drag is", async () => {
  const blink = dnd5e.feat("Blink", activity("teleport", { teleport: { value: 5 } }));
  const { alice, place, table, unit } = await startFight({
    version: "6.0.6",
    generation: 14,
    turn: "Brenna",
    items: { Brenna: [blink] },
  });
  const token = alice.client.game.scenes.active.tokens.get(unitId("Brenna"));
  const teleport = (squares) => {
    const planned = {
      planMovement: async ({ maxDistance }) => (Math.abs(squares) * 5 <= maxDistance ? { id: "plan" } : null),
      document: Object.assign(token, {
        startMovement: () => token.move({ x: token._source.x + squares * 100, y: token._source.y, action: "blink" }),
      }),
    };
    return table.run(token.actor.items.getName("Blink").system.activities.get("act0").planTeleport([planned]));
  };
  await place("Pip", "front");
  await teleport(8);
  expect([unit("Brenna").at, alice.refusal === ""]).toEqual(["front", false]);
  await teleport(-2);
  expect([unit("Brenna").at, unit("Brenna").budget.freeMoves]).toEqual(["rear", 0]);
});

describe("a newer major version", () => {
  const about = ({ notices }) => notices.filter((notice) => notice.includes("7.0.0"));

  test("keeps its buttons and checks, with one notice to the GM", async () => {
    const { alice, events, gm } = await startFight({ version: "7.0.0", turn: "Oswin" });
    await alice.onSheet("Oswin", "Mace");
    expect(alice.refusal).toContain("front line");
    await alice.use("Searing Light", "Goblin 1");
    expect([events("attacked").length, about(gm), about(alice)]).toEqual([1, [expect.stringContaining("newer")], []]);
  });

  test("gets the generic buttons once its items can no longer be used as before", async () => {
    const change = ({ system }) =>
      (system.script += "\nCONFIG.DND5E.activityTypes.save.documentClass.prototype.use = null;");
    const { alice, events } = await startFight({ version: "7.0.0", turn: "Oswin", change });
    await alice.use("Searing Light", "Goblin 1");
    expect([events("attacked"), buttons(alice), about(alice)]).toEqual([
      [],
      [],
      [expect.stringContaining("could not work")],
    ]);
    expect(alice.texts(".bz-actions").join()).toContain("Ranged or thrown");
  });
});
