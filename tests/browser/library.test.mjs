import { buffer as bytesOf } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { blankWithTracker } from "../support/table.mjs";
import { idOf, startBrowserTable } from "../support/browser.mjs";
import { buttonOf, expectStatus, expectText, panelOf, snapshot, openGmTools } from "../support/panel.mjs";

const LIBRARY = ".battle-zones-library";
const TERRAIN = ".battle-zones-terrain";

const close = (tab, selector) => tab.page.locator(`${selector} [data-action="close"]`).click();
const layoutOn = (tab, scene) =>
  tab.evaluate((name) => JSON.parse(game.scenes.getName(name).flags["battle-zones"].setup).layouts.gridless, scene);

async function open(encounter) {
  const table = await startBrowserTable({ encounter, latency: 50 });
  onTestFinished(async () => {
    await table.close();
    expect(table.errors).toEqual([]);
  });
  return table;
}

function blankWith(...names) {
  const encounter = blankWithTracker();
  const ids = names.map((name) => idOf(`t${name}`));
  const [[scene], [combat]] = [encounter.scenes, encounter.combats];
  scene.tokens = scene.tokens.filter(({ _id }) => ids.includes(_id));
  combat.combatants = combat.combatants.filter(({ tokenId }) => ids.includes(tokenId));
  return encounter;
}

async function openLibrary(gm) {
  await gm.page.getByRole("button", { name: "Battle Zones: set up this scene" }).click();
  await gm.page.locator(".battle-zones-setup").getByRole("button", { name: "Library" }).click();
  return gm.page.locator(LIBRARY);
}

test("a layout from the library is fought through, exported, and imported on another scene", async () => {
  const table = await open(blankWith("Pip", "Goblin 1"));
  const [gm, bob] = [await table.join("Gamemaster"), await table.join("Bob")];
  const library = await openLibrary(gm);
  await library.getByRole("button", { name: "Use Tavern" }).dblclick();
  await expectText(library, "Forest Road now has the layout Tavern.");
  await snapshot(gm, "library");
  expect(await gm.violations(LIBRARY)).toEqual([]);
  await close(gm, LIBRARY);
  await gm.page.locator('.battle-zones-setup [name="selfSeating"]').uncheck();
  await close(gm, ".battle-zones-setup");

  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await buttonOf(gm, /^Gallery/).click();
  await buttonOf(bob, /^Behind the bar/).click();
  await expectStatus(bob, "Pip's turn");
  await buttonOf(bob, "Ranged").click();
  await expectText(panelOf(bob).getByRole("button", { name: /^Goblin 1/ }), "in cover");
  await buttonOf(bob, /^Move/).click();
  await expectText(panelOf(bob).getByRole("button", { name: /^Kitchen/ }), "through fire");
  await snapshot(bob, "tavern-player");
  await panelOf(bob)
    .getByRole("button", { name: /^Kitchen/ })
    .click();
  const card = bob.page.locator(".battle-zones-card", { hasText: "Pip meets a hazard (Kitchen): 1d6 fire" });
  await bob.queueDice(5);
  await card.getByRole("button", { name: "Roll 1d6" }).dblclick();
  await expect
    .poll(() => gm.evaluate(() => game.messages.contents.flatMap(({ rolls }) => rolls.map(({ total }) => total))))
    .toEqual([5]);

  await openGmTools(gm);
  await buttonOf(gm, "Terrain").click();
  const terrain = gm.page.locator(TERRAIN);
  await terrain.getByLabel("Hazard: Common room", { exact: true }).click();
  await terrain.getByLabel("Note for the GM alone: Cellar").fill("<b>Smugglers</b>");
  await gm.page.keyboard.press("Enter");
  await expectText(bob.page.locator(".battle-zones-card").last(), "The terrain changes (Common room): 1d6 fire");
  await snapshot(gm, "terrain-window");
  expect(await gm.violations(TERRAIN)).toEqual([]);
  await close(gm, TERRAIN);
  await snapshot(gm, "tavern-gm");
  await snapshot(bob, "hazard-card");
  expect(await bob.page.content()).not.toContain("Smugglers");

  await openLibrary(gm);
  await library.getByLabel("A name for this scene's layout").fill("The Burning Boar");
  await gm.page.keyboard.press("Enter");
  const download = gm.page.waitForEvent("download");
  await library.getByRole("button", { name: "Export The Burning Boar" }).click();
  const buffer = await bytesOf(await (await download).createReadStream());
  await library.getByRole("button", { name: "Delete The Burning Boar" }).click();
  await gm.page.getByRole("button", { name: "Yes" }).click();
  await library.getByRole("button", { name: "Use The Burning Boar" }).waitFor({ state: "detached" });
  await close(gm, LIBRARY);
  await close(gm, ".battle-zones-setup");

  await gm.page.getByRole("button", { name: "Empty Field", exact: true }).click();
  await panelOf(gm).waitFor({ state: "detached" });
  await openLibrary(gm);
  const upload = (bytes) =>
    library
      .getByLabel("Import a file")
      .setInputFiles({ name: "boar.json", mimeType: "application/json", buffer: bytes });
  await upload(buffer.subarray(0, 200));
  await expectText(library.locator(".bz-refusal"), "JSON");
  await upload(buffer);
  await library.getByRole("button", { name: "Use The Burning Boar" }).click();
  await expectText(library, "Empty Field now has the layout The Burning Boar.");
  await snapshot(gm, "library-saved");

  const [there, here] = [await layoutOn(gm, "Forest Road"), await layoutOn(gm, "Empty Field")];
  expect([here.zones, here.links]).toEqual([there.zones, there.links]);
  expect(here.terrain).toContainEqual({ at: "room", hazard: "1d6 fire" });
  expect(here.terrain).toContainEqual({ at: "cellar", dark: true, gmNote: "<b>Smugglers</b>" });
});

test("a box is dragged and resized on the canvas, and the edit is undone", async () => {
  const table = await open(blankWith("Pip"));
  const gm = await table.join("Gamemaster");
  const library = await openLibrary(gm);
  await library.getByRole("button", { name: "Use Night camp" }).click();
  await expectText(library, "now has the layout");
  await close(gm, LIBRARY);
  await close(gm, ".battle-zones-setup");
  await gm.page.locator(".battle-zones-setup").waitFor({ state: "detached" });

  const stream = async () => (await layoutOn(gm, "Forest Road")).landmarks.find(({ id }) => id === "stream");
  // A corner of a box, which is given in percent of the board, and a little way inside it.
  const corner = (x, y, down) => ({ x: 1125 + 13.5 * x - 25, y: 525 + 13.5 * y + (down ? -25 : 25) });
  await gm.drag(corner(31, 62), corner(41, 52));
  await expect.poll(stream).toMatchObject({ x: 12, y: 52, width: 29, height: 35 });
  await gm.drag(corner(41, 87, true), corner(33, 92, true));
  await expect.poll(stream).toMatchObject({ x: 12, y: 52, width: 21, height: 40 });
  await snapshot(gm, "camp");

  await openLibrary(gm);
  await library.getByRole("button", { name: /^Undo/ }).click();
  await expect.poll(stream).toMatchObject({ x: 12, y: 52, width: 29 });
});

test("the ready ship has terrain and a flyer, and its tokens can be accepted where they stand", async () => {
  const table = await open("zones");
  const [gm, bob] = [await table.join("Gamemaster"), await table.join("Bob")];
  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await buttonOf(gm, /^Accept tokens where they stand/).waitFor();
  await snapshot(gm, "ship-seating");
  await buttonOf(gm, /^Accept tokens where they stand/).click();
  await expectStatus(bob, "Pip's turn");
  await expectText(panelOf(bob), "Cover · Stacked crates");
  await buttonOf(bob, /^Close with/).click();
  await expectText(panelOf(bob).locator(".bz-options"), "Harpy is aloft");
  await gm.locate("Harpy");
  await snapshot(gm, "ship-gm");
  await snapshot(bob, "ship-player");
});
