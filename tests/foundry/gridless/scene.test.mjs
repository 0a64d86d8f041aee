import { afterEach, describe, expect, test } from "vitest";
import { openLedger } from "../../../src/authority/ledger";
import { idOf, readyEncounter, startHeadless } from "../../support/headless.mjs";

let table, gm;

const battle = () => openLedger(JSON.parse(JSON.stringify(gm.game.combat.flags["battle-zones"]))).ledger.battle;
const unit = (name) => battle().units.find(({ id }) => id === idOf(`t${name}`));
const submit = (command) => gm.evaluate((command) => game.modules.get("battle-zones").api.submit(command), command);

const changeLayout = (changes) =>
  gm.evaluate(async (changes) => {
    const setup = JSON.parse(game.scenes.active.flags["battle-zones"].setup);
    Object.assign(setup.layouts.gridless, changes);
    await game.scenes.active.update({ flags: { "battle-zones": { setup: JSON.stringify(setup) } } });
  }, changes);

async function begin(encounter, seat, { generation, windows = false } = {}) {
  table = startHeadless({ encounter, generation });
  gm = await table.join("Gamemaster", { windows });
  await table.run(gm.game.combat.startCombat());
  if (seat) await submit({ type: "presetSeat", units: battle().units.map(({ id }) => id), at: seat });
}

afterEach(() => {
  expect(table.errors).toEqual([]);
  table.close();
});

describe.each([13, 14])("on Foundry %i", (generation) => {
  test("deleting an occupied Region loses no unit, and takes its links with it", async () => {
    await begin("zones", idOf("Rigging"), { generation });
    await gm.evaluate(
      (id) => game.scenes.active.deleteEmbeddedDocuments("Region", [id]).then(() => {}),
      idOf("Rigging"),
    );
    expect(new Set(battle().units.map(({ at }) => at))).toEqual(new Set([idOf("Waist")]));
    expect(battle().board.links).toHaveLength(5);
    expect(gm.notifications).toEqual([]);
  });

  test("a token on a Region's smaller part is in that zone, though another is nearer than its main part", async () => {
    const encounter = readyEncounter("zones");
    const [scene] = encounter.scenes;
    const corner = { x: 900, y: 600 };
    const part = { type: "rectangle", ...corner, width: 100, height: 100 };
    scene.regions.find(({ name }) => name === "Dock").shapes.push(part);
    Object.assign(
      scene.tokens.find(({ name }) => name === "Pip"),
      corner,
    );
    await begin(encounter, undefined, { generation, windows: true });
    [...gm.document.querySelectorAll("button")].find(({ textContent }) => /Accept tokens/.test(textContent)).click();
    await table.settle();
    expect(unit("Pip").at).toBe(idOf("Dock"));
  });

  test("a latecomer joins where its token stands", async () => {
    const encounter = readyEncounter("zones");
    const { combatants } = encounter.combats[0];
    const [late] = combatants.splice(
      combatants.findIndex(({ tokenId }) => tokenId === idOf("tGoblin 8")),
      1,
    );
    await begin(encounter, idOf("Hold"), { generation });
    await gm.evaluate((late) => game.combat.createEmbeddedDocuments("Combatant", [late]).then(() => {}), late);
    expect(unit("Goblin 8").at).toBe(idOf("Foredeck"));
  });
});

test("an open door outlasts an edit of the layout, and can be undone", async () => {
  await begin("zones", idOf("Waist"));
  const door = () => battle().board.links.find((link) => link.door);
  await submit({ type: "setDoor", between: door().between, open: true });
  await submit({ type: "undo" });
  expect(door().open).toBe(false);
  await submit({ type: "redo" });
  await changeLayout({ zones: [{ id: "boat", name: "Boat", width: 10, height: 10 }] });
  expect(battle().board.zones.map(({ name }) => name)).toContain("Boat");
  expect(door().open).toBe(true);
});

test("the method can change during seating, but not after it", async () => {
  await begin("circles");
  await changeLayout({ method: "landmarks" });
  expect([battle().board.method, unit("Pip").at]).toEqual(["landmarks", null]);
  await submit({ type: "presetSeat", units: battle().units.map(({ id }) => id), at: "open" });
  await changeLayout({ method: "circles" });
  expect([battle().board.method, unit("Pip").at]).toEqual(["landmarks", "open"]);
});

test.each([
  [{ links: [{ between: [idOf("Waist"), "moon"] }] }, 'the zone "moon", which does not exist'],
  [{ zones: [{ id: idOf("Waist"), name: "Twin" }] }, "Two zones or landmarks have the id"],
])("the layout %j is refused with its cause, in mid-fight and at the start", async (damage, cause) => {
  await begin("zones", idOf("Waist"));
  const before = battle();
  await changeLayout(damage);
  expect(battle()).toEqual(before);
  expect(JSON.stringify(gm.notifications).replaceAll("&quot;", '"')).toContain(cause);

  const encounter = readyEncounter("zones");
  encounter.scenes[0].flags = JSON.parse(JSON.stringify(gm.game.scenes.active.flags));
  table.close();
  await begin(encounter, undefined, { windows: true });
  expect(gm.document.querySelector(".battle-zones").textContent).toContain(cause);
});
