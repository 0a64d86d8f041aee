import { beforeEach, describe, expect, test } from "vitest";
import { activity, dnd5e } from "../../systems/fixtures.mjs";
import { drawFor, startFight, unitId } from "./fight.mjs";

beforeEach(() => drawFor("Alice"));

const use = (item) => item.use();
const cardAttack = (item) => item.system.activities.values().next().value.rollAttack();
const systemCards = ({ client }) =>
  client.game.messages.filter(({ content }) => !content.includes("battle-zones-card")).length;
const GENERIC = "Ranged or thrown";
const ONE_ATTACK = { options: { lines: { repeatAttacks: false } } };

/** Enough items that the list is folded and can be searched. */
function addKnives(table, actor) {
  const { _id, ...dagger } = actor.items.getName("Dagger").toObject();
  const knives = [1, 2, 3, 4, 5, 6].map((number) => ({ ...dagger, name: `Knife ${number}` }));
  return table.run(actor.createEmbeddedDocuments("Item", knives));
}

describe("rolls from the sheet", () => {
  test("are refused from the wrong line before anything is spent, and charged once from the right one", async () => {
    const { alice, events, place, unit } = await startFight({ turn: "Oswin" });
    await alice.fromSheet("Oswin", "Mace", use);
    expect(alice.refusal).toBe("Melee needs the front line. Move forward first.");
    expect(alice.notices).toContain("Mace: Melee needs the front line. Move forward first.");
    await alice.fromSheet("Oswin", "Mace", cardAttack);
    expect([systemCards(alice), alice.all("dialog").length, events("attacked")]).toEqual([0, 0, []]);

    await place("Oswin", "front");
    await alice.fromSheet("Oswin", "Mace", use, "Attack");
    expect(events("attacked")).toMatchObject([{ unit: unitId("Oswin"), kind: "melee", item: "Mace", targets: [] }]);
    expect([unit("Oswin").budget.actions, alice.refusal]).toEqual([0, ""]);
  });

  test("of a dagger are judged by the mode chosen in the dialog", async () => {
    const { alice, events } = await startFight({ turn: "Ysolde" });
    await alice.fromSheet("Ysolde", "Dagger", use, "Attack");
    expect([alice.refusal, events("attacked")]).toEqual([expect.stringContaining("needs the front line"), []]);
    await alice.fromSheet("Ysolde", "Dagger", cardAttack, "Throw");
    expect(events("attacked")).toMatchObject([{ kind: "thrown" }]);
  });

  test.each([
    ["warn", 1],
    ["off", 0],
  ])("go ahead when the scene's enforcement is %s", async (enforcement, warnings) => {
    const { alice, events } = await startFight({ turn: "Oswin", setup: { enforcement } });
    await alice.fromSheet("Oswin", "Mace", use, "Attack");
    expect(events("attacked")).toHaveLength(1);
    expect(alice.notices.filter((notice) => notice.includes("front line"))).toHaveLength(warnings);
  });

  test("are left alone on a scene that is not enabled", async () => {
    const { alice, gm, table } = await startFight({ turn: "Brenna" });
    await table.run(gm.client.game.scenes.active.update({ "flags.battle-zones.setup": '{"format":1}' }));
    await alice.fromSheet("Oswin", "Mace", use, "Attack");
    expect([systemCards(alice), alice.notices.filter((notice) => notice.includes("Mace"))]).toEqual([2, []]);
  });

  test("of an unlinked token are that token's", async () => {
    drawFor("Gamemaster");
    const { gm, events } = await startFight({ turn: "Goblin 2" });
    await gm.fromSheet("Goblin 2", "Scimitar", use, "Attack");
    expect(events("attacked")).toMatchObject([{ unit: unitId("Goblin 2") }]);
  });

  test("can be overridden by the GM in one click, which rolls", async () => {
    drawFor("Gamemaster");
    const { gm, events } = await startFight({ turn: "Goblin 8" });
    await gm.fromSheet("Goblin 8", "Scimitar", use);
    await gm.click("[data-action=overrule]");
    expect(events("attacked")).toEqual([]);
    await gm.answer("Attack");
    expect(events("attacked")).toMatchObject([{ item: "Scimitar" }]);
    await gm.fromSheet("Goblin 8", "Scimitar", use);
    expect(gm.refusal).toContain("front line");
  });

  test("can be put to the GM, and roll by themselves once allowed, charged once", async () => {
    drawFor("Gamemaster", "Alice");
    const { alice, gm, events } = await startFight({ turn: "Oswin" });
    await alice.fromSheet("Oswin", "Mace", use);
    await alice.click("[data-action=overrule]");
    await gm.click(".bz-card button", "Allow");
    await alice.answer("Attack");
    expect([events("attacked").length, systemCards(alice), alice.refusal]).toEqual([1, 2, ""]);
  });
});

describe("the turn budget", () => {
  test("never refuses extra attacks or bonus actions, and leaves the move", async () => {
    const { alice, events, unit } = await startFight({ turn: "Brenna" });
    await alice.use("Deep Breath");
    expect(unit("Brenna").budget.actions).toBe(1);
    await alice.use("Longsword", "Goblin 1", "Attack");
    await alice.fromSheet("Brenna", "Longsword", cardAttack, "Attack");
    expect([events("attacked").length, unit("Brenna").budget]).toMatchObject([3, { actions: 0, freeMoves: 1 }]);
  });

  test.each([
    ["Dagger", "Goblin 1"],
    ["Ember", "Goblin 1"],
    ["Firestorm", "Goblin 1"],
  ])("is not spent when the roll of %s is cancelled", async (item, target) => {
    const { alice, events } = await startFight({ turn: "Ysolde" });
    await alice.use(item, target, null);
    expect(events("attacked")).toEqual([]);
  });

  test("is charged once for a spell with several attack rolls", async () => {
    const { alice, events } = await startFight({ turn: "Ysolde", setup: ONE_ATTACK });
    await alice.use("Three Rays", "Goblin 1", "Cast", "Attack");
    await alice.fromSheet("Ysolde", "Three Rays", cardAttack, "Attack");
    expect([events("attacked").length, systemCards(alice), alice.refusal]).toEqual([1, 3, ""]);
    await alice.fromSheet("Ysolde", "Three Rays", use);
    expect(alice.refusal).toContain("no action");
  });

  test("does not count the save that follows a hit, and judges a legendary action's reach alone", async () => {
    drawFor("Gamemaster");
    const fang = dnd5e.weapon("Fang", "natural", { activities: [dnd5e.attack("melee"), activity("save")] });
    const tail = dnd5e.feat("Tail", dnd5e.attack("melee", "weapon", { activation: { type: "legendary" } }));
    const { gm, events } = await startFight({ turn: "Brenna", items: { Goblin: [fang, tail] } });
    await gm.fromSheet("Goblin 8", "Fang", (item) => item.system.activities.get("act1").use());
    await gm.fromSheet("Goblin 1", "Tail", use, "Attack");
    expect([events("attacked"), systemCards(gm), gm.refusal]).toEqual([[], 3, ""]);
    await gm.fromSheet("Goblin 8", "Tail", use);
    expect(gm.refusal).toContain("front line");
  });
});

describe("reactions", () => {
  test("off its turn a unit is offered its weapons and reactions, and has one to spend", async () => {
    const { alice, events } = await startFight({ turn: "Goblin 1" });
    await alice.pick("Ysolde");
    expect(alice.texts(".bz-item-name")).toEqual(["Dagger", "Sudden Ward", "Unravel"]);
    await alice.fromSheet("Ysolde", "Firestorm", use);
    expect(alice.refusal).toContain("turn");
    await alice.use("Sudden Ward", undefined, "Cast");
    await alice.fromSheet("Ysolde", "Unravel", use);
    expect(events("attacked")).toMatchObject([{ item: "Sudden Ward", reaction: true }]);
    expect(alice.refusal).toContain("reaction");
  });

  test("are in view though their spell level was folded away during the unit's turn", async () => {
    const { alice, order, table } = await startFight({ turn: "Ysolde" });
    await addKnives(table, alice.actorOf("Ysolde"));
    expect(alice.texts("details:not([open]) .bz-item-name")).toContain("Sudden Ward");
    await order({ type: "setTurn", unit: unitId("Goblin 1") });
    await alice.pick("Ysolde");
    const inView = alice.texts(".bz-item-name:not(details:not([open]) *)").filter((name) => !/^Knife/.test(name));
    expect(inView).toEqual(["Dagger", "Sudden Ward", "Unravel"]);
  });

  test("in its own turn a reaction costs no action", async () => {
    const { alice, unit } = await startFight({ turn: "Ysolde" });
    await alice.use("Sudden Ward", undefined, "Cast");
    expect([systemCards(alice), unit("Ysolde").budget.actions]).toEqual([1, 1]);
  });
});

describe("buttons", () => {
  test("are the unit's items, grouped and searchable once they are many, in place of the generic ones", async () => {
    const { alice, table } = await startFight({ turn: "Ysolde" });
    expect([alice.all(".bz-item").length, alice.all(".bz-items :is(summary, input)").length]).toEqual([11, 0]);
    await addKnives(table, alice.actorOf("Ysolde"));
    expect(alice.texts(".bz-items summary")).toEqual([
      "Weapons (7)",
      "Cantrips (2)",
      "Level 1 spells (3)",
      "Level 2 spells (2)",
      "Level 3 spells (3)",
    ]);
    expect(alice.texts(".bz-actions").join()).not.toContain(GENERIC);
    const search = Object.assign(alice.find("[type=search]"), { value: " STORM" });
    search.dispatchEvent(new alice.client.window.Event("input"));
    await table.run(alice.actorOf("Ysolde").update({ "system.attributes.hp.value": 3 }));
    expect(alice.texts("details[open] .bz-item:not([hidden]) .bz-item-name")).toEqual(["Firestorm"]);
  });

  test("say why an item reaches nobody", async () => {
    const { alice } = await startFight({ turn: "Oswin" });
    expect(alice.texts(".bz-item .bz-action-button[aria-disabled]")).toEqual([
      "Mace melee Melee needs the front line. Move forward first.",
    ]);
  });

  test("throw a dagger that cannot stab, and name the target without a canvas", async () => {
    const { alice, events } = await startFight({ turn: "Ysolde" });
    await alice.use("Dagger", "Goblin 8");
    expect([alice.refusal, alice.all("dialog").length]).toEqual([expect.stringContaining("Goblin 8"), 0]);
    await alice.click(".bz-options button", "Goblin 3");
    expect(alice.texts("dialog button[autofocus]")).toEqual(["Throw"]);
    await alice.answer("Throw");
    expect(events("attacked")).toMatchObject([{ kind: "thrown", targets: [unitId("Goblin 3")] }]);
  });

  test("offer an area a whole line, and never a hidden unit", async () => {
    const { alice, events, order } = await startFight({ turn: "Ysolde" });
    await order({ type: "setHidden", units: [unitId("Goblin 4")], hidden: true });
    await alice.click(".bz-item .bz-action-button", "Firestorm");
    expect(alice.find(".bz-items").innerHTML).not.toMatch(/Goblin ?4/);
    await alice.click(".bz-options button", "Goblin 1, Goblin 2");
    await alice.answer("Cast");
    expect(events("attacked")).toMatchObject([{ targets: [unitId("Goblin 1"), unitId("Goblin 2")] }]);
  });

  test("keep an item's name as text", async () => {
    const name = '<img src=x onerror="alert(1)">';
    const { alice } = await startFight({ turn: "Brenna", items: { Brenna: [dnd5e.weapon(name, "simpleM")] } });
    expect([alice.texts(".bz-item-name"), alice.all("[onerror]")]).toEqual([[name], []]);
  });
});

describe("an item that cannot be classified", () => {
  test("is allowed with a note, even out of turn", async () => {
    const { alice, events, order } = await startFight({ turn: "Brenna" });
    await alice.fromSheet("Ysolde", "Far Whisper", use, "Cast");
    expect([systemCards(alice), alice.notices.at(-1)]).toEqual([1, expect.stringContaining("how far Far Whisper")]);
    await order({ type: "setTurn", unit: unitId("Ysolde") });
    await alice.use("Far Whisper", undefined, "Cast");
    expect(events("attacked")).toMatchObject([{ item: "Far Whisper" }]);
  });

  test("like any other can be reclassified by the GM, for every token of the actor and after a reload", async () => {
    drawFor("Gamemaster");
    const { gm, events } = await startFight({ turn: "Goblin 1" });
    const reclassify = (value) =>
      gm.change(gm.find(".bz-reclassify tr", "Scimitar").querySelector("select"), { value });
    await gm.click("[data-action=openSheet]");
    await reclassify("far");
    await gm.client.reload();
    await gm.pick("Goblin 8");
    await gm.fromSheet("Goblin 8", "Scimitar", use);
    expect(gm.refusal).toContain("turn");
    await gm.click("[data-action=openSheet]");
    await reclassify("ignored");
    await gm.fromSheet("Goblin 8", "Scimitar", use, "Attack");
    expect([systemCards(gm), events("attacked"), gm.texts(".bz-item-name")]).toEqual([2, [], ["Shortbow"]]);
    await reclassify("");
    expect(gm.texts(".bz-item .bz-tag")).toEqual(["melee", "ranged"]);
  });
});
