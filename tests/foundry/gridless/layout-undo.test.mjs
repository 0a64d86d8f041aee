import { describe, expect, test } from "vitest";
import { host, MODULE, other, plain, unit } from "../../game-night/night.mjs";
import { idOf, readyEncounter } from "../../support/headless.mjs";

const EDITOR = ".battle-zones-layout";

/** The GM with the editor open: before any fight, or with a `seat` in round 1, where everyone stands. */
async function editing(encounter, seat, options) {
  const night = await host({ encounter: readyEncounter(encounter), windows: true, ...options });
  const { gm } = night;
  if (seat) {
    await night.table.run(gm.combat.startCombat());
    await gm.play({ type: "presetSeat", units: gm.battle.units.map(({ id }) => id), at: seat });
  } else await gm.openSetup();
  await gm.click("Edit the layout");
  return night;
}

const layoutOf = ({ scene }) => JSON.parse(scene.flags[MODULE].setup).layouts.gridless;
const find = ({ client }, selector) => client.document.querySelector(`${EDITOR} ${selector}`);
const tickRegion = (gm, name, on) => gm.change(find(gm, `[name="region ${idOf(name)}"]`), on);
const linksShown = ({ client }) => client.document.querySelectorAll(`${EDITOR} tbody tr`).length;
const placesOf = ({ battle }) => [...new Set(battle.units.map(({ at }) => at))];
const [UNDO, REDO] = [{ type: "undo" }, { type: "redo" }];

describe("between fights", () => {
  test("a Region that is ticked again has its links again", async () => {
    const { gm } = await editing("zones");
    await tickRegion(gm, "Waist", false);
    expect(linksShown(gm)).toBe(2);
    await tickRegion(gm, "Hold", false);
    await tickRegion(gm, "Waist", true);
    expect(linksShown(gm)).toBe(5);
    await gm.click("Use them all as zones");
    expect([linksShown(gm), gm.text(`${EDITOR} [role="alert"]`)]).toEqual([6, ""]);
  });
});

describe("in a fight", () => {
  test("the ordinary Undo takes back a deletion and nothing else, and Redo repeats it", async () => {
    const night = await editing("zones", idOf("Rigging"));
    const { gm } = night;
    await gm.play(other("Pip"));
    const [before, layout] = [gm.battle, layoutOf(gm)];
    await tickRegion(gm, "Rigging", false);
    const after = gm.battle;
    expect(placesOf(gm)).toEqual([idOf("Waist")]);

    await gm.click("Undo", "#battle-zones-board");
    expect([gm.battle, layoutOf(gm), linksShown(gm)]).toEqual([before, layout, 6]);
    expect(night.cards.at(-1).content).toMatch(/undoes.*deleting Rigging/);
    expect(gm.token("Pip").y).toBeLessThan(840);
    await gm.play(REDO);
    expect([gm.battle, linksShown(gm)]).toEqual([after, 5]);
    await gm.play(UNDO, UNDO);
    expect([gm.unit("Pip").budget.actions, linksShown(gm)]).toEqual([1, 6]);
    expect(night.events("layoutEdited")).toMatchObject([{ kind: "delete", name: "Rigging" }]);
  });

  test("an Undo that is sent on the heels of the deletion takes it back too", async () => {
    const { gm, table } = await editing("landmarks", "close:well");
    gm.client.window.Hooks.once("updateScene", () => gm.post(UNDO));
    await gm.click("Delete The well");
    await table.settle();
    expect([placesOf(gm), layoutOf(gm).landmarks.length]).toEqual([["close:well"], 3]);
  });

  test("the editor's Undo brings a card back with its units, and leaves what has been played since", async () => {
    const { gm } = await editing("landmarks", "close:well");
    await gm.click("Delete The well");
    await gm.play(other("Pip"), { type: "place", unit: unit("Goblin 1"), at: "near:oak" });
    await gm.click("Undo deleting The well");
    expect([placesOf(gm), gm.unit("Pip").budget.actions]).toEqual([["close:well", "near:oak"], 0]);
    await gm.click("Delete The cart");
    const cards = () => layoutOf(gm).landmarks.map(({ id }) => id);
    await gm.play(UNDO, UNDO);
    expect([cards(), placesOf(gm)]).toEqual([
      ["oak", "cart"],
      ["open", "near:oak"],
    ]);
  });

  test("deleting the last zone leaves the board, and Undo takes back that edit", async () => {
    const { gm } = await editing("zones", idOf("Waist"));
    await gm.play(other("Pip"));
    for (const { name } of gm.scene.regions.contents.toReversed()) await tickRegion(gm, name, false);
    await gm.play(UNDO);
    expect([layoutOf(gm).regions, gm.unit("Pip").budget.actions]).toEqual([[idOf("Cabin")], 0]);
  });

  test.each([5, 200])("zones whose Regions were deleted in Foundry come back too, at %i ms", async (latency) => {
    const { gm, table } = await editing("zones", idOf("Rigging"), { latency: [latency, latency] });
    await gm.play(other("Pip"));
    const { board } = gm.battle;
    await table.run(gm.scene.deleteEmbeddedDocuments("Region", [idOf("Rigging"), idOf("Hold")]));
    expect(gm.battle.board.zones).toHaveLength(5);
    while (gm.battle.layoutVersion) await gm.play(UNDO);
    expect([gm.battle.board, placesOf(gm), gm.unit("Pip").budget.actions]).toEqual([board, [idOf("Rigging")], 0]);
  });

  test("a deleted Region that Foundry brings back is a zone again", async () => {
    const { gm, table } = await editing("zones", idOf("Rigging"));
    const data = plain(gm.scene.regions.get(idOf("Rigging")).toObject());
    await table.run(gm.scene.deleteEmbeddedDocuments("Region", [data._id]));
    await table.run(gm.scene.createEmbeddedDocuments("Region", [data], { keepId: true }));
    expect([placesOf(gm), linksShown(gm)]).toEqual([[idOf("Rigging")], 6]);
  });

  test("no second question about leaving a melee or starting a chase opens over the first", async () => {
    const { gm, table } = await editing("landmarks", "close:well");
    const dialogs = () => gm.client.document.querySelectorAll(".dialog, #battle-zones-chase").length;
    await gm.click(/^Move/, "#battle-zones-board");
    const moves = [...gm.panel.querySelectorAll("button[data-command]")].filter(
      ({ dataset, disabled }) => !disabled && JSON.parse(dataset.command).type === "move",
    );
    expect(moves.length).toBeGreaterThan(1);
    for (const button of moves) button.click();
    await table.settle();
    expect(dialogs()).toBe(1);
    await gm.click("Start a chase", "#battle-zones-board");
    await gm.click("Start a chase", "#battle-zones-board");
    expect(dialogs()).toBe(2);
  });
});
