import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { temporaryFolder } from "../ship/commands.mjs";
import { openTab, startBrowserTable } from "../support/browser.mjs";
import { openBrowser } from "../support/launch-browser.mjs";
import { answer, buttonOf, closeWith, expectStatus, expectText, panelOf, snapshot } from "../support/panel.mjs";
import { pngOf } from "../support/pictures.mjs";
import { serve } from "../support/served.mjs";
import { PROJECT_ROOT } from "../support/table.mjs";

const png = (name, buffer) => ({ name, mimeType: "image/png", buffer });
const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();

async function openFrontPage(url) {
  const browser = await openBrowser();
  onTestFinished(() => browser.close());
  const errors = [];
  const open = (address) => openTab(browser, address, { report: (text) => errors.push(text) });
  return { gm: await open(url), open, errors };
}

function installedFromTarball() {
  const folder = temporaryFolder();
  const npm = (...args) =>
    execFileSync("npm", [...args, "--ignore-scripts", "--silent"], { cwd: folder, encoding: "utf8" });
  // Some versions of npm build a package as they pack it whatever they are told, so they are handed a copy that cannot.
  const manifest = JSON.parse(readFileSync(join(PROJECT_ROOT, "package.json"), "utf8"));
  const source = temporaryFolder();
  for (const path of ["LICENSE", ...manifest.files.filter((path) => !path.startsWith("!"))]) {
    cpSync(join(PROJECT_ROOT, path), join(source, path), { recursive: true });
  }
  writeFileSync(join(source, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  writeFileSync(join(folder, "package.json"), "{}");
  npm("install", `./${npm("pack", source).trim()}`, "--prefer-offline", "--no-audit");
  return join(folder, "node_modules/battle-zones", manifest.bin["battle-zones"]);
}

async function makeWorld(gm, title) {
  await gm.page.getByLabel("Name").fill(title);
  await press(gm.page, "Make a world");
  await gm.page.locator("#prepare").waitFor();
  return gm.page.locator("#prepare");
}

async function fillCharacter({ page }, fields) {
  const form = page.locator(".character-form");
  for (const [label, value] of Object.entries(fields)) {
    if (label === "owner") await form.getByLabel("Played by").selectOption({ label: value });
    else if (label === "picture") await form.getByLabel("Or load your own").setInputFiles(value);
    else await form.getByLabel(label, { exact: true }).fill(value);
  }
  return form;
}

async function saveCharacter(gm, opener, fields) {
  await press(gm.page, opener);
  const form = await fillCharacter(gm, fields);
  await form.getByRole("button", { name: "Save" }).dblclick();
  await gm.page.locator(".character-form").waitFor({ state: "detached" });
}

const castOf = (tab) =>
  tab.evaluate(() =>
    game.scenes.active.tokens.map(({ name, actor }) => `${name}: ${actor.system.attributes.hp.value}`),
  );

async function strike(tab, item, target, dice) {
  await tab.queueDice(...dice);
  await buttonOf(tab, new RegExp(`^${item}`)).click();
  await panelOf(tab).locator(".bz-options .bz-legal", { hasText: target }).last().click();
}

test("with the command from a tarball, a GM's own fight outlasts a crash and ends", async () => {
  const [data, command, generation] = [temporaryFolder(), installedFromTarball(), 14];
  const { url, kill } = await serve(data, { command, generation });
  const { gm, open, errors } = await openFrontPage(url);
  const prepare = await makeWorld(gm, "The crypt");
  await prepare.getByLabel("Player's name").fill("Zoë");
  await press(prepare, "Add a player");
  // Her row moves the buttons below it, and a click on one that is moving is lost.
  await prepare.getByRole("link").waitFor();
  await prepare.getByLabel("Map picture").setInputFiles(png("crypt.png", pngOf(400, 300)));
  await gm.queueDice(20, 5, 3);
  const hero = { Name: "Ada", HP: "20", owner: "Zoë", picture: png("ada.png", pngOf(40, 40)) };
  await saveCharacter(gm, "Add a character", { ...hero, "Name of attack 1": "Axe", "Damage of attack 1": "1d8 + 2" });
  await saveCharacter(gm, "Add a character", { Name: "Rat x2", HP: "6", "Name of attack 1": "Bite" });
  expect(await castOf(gm)).toEqual(["Ada: 20", "Rat 1: 6", "Rat 2: 6"]);
  await snapshot(gm, "own-world");
  const zoe = await open(new URL(await prepare.getByRole("link").getAttribute("href"), gm.page.url()).href);
  await zoe.ready();
  await closeWith(prepare.getByRole("button", { name: "Close" }));

  await press(gm.page, "Begin Combat");
  for (const [tab, name] of [
    [gm, "Rat 2"],
    [gm, "Rat 1"],
    [zoe, "Ada"],
  ]) {
    await expectText(panelOf(tab).locator("h2"), name);
    await panelOf(tab).locator(".bz-options .bz-legal", { hasText: "Front" }).click();
  }
  await strike(zoe, "Axe", "Rat 1", [15, 6]);
  await buttonOf(zoe, "End turn").click();
  await expectStatus(gm, "Rat 2's turn");
  await strike(gm, "Bite", "Ada", [15, 3]);
  await expect.poll(() => castOf(zoe)).toEqual(["Ada: 15", "Rat 1: 0", "Rat 2: 6"]);
  await buttonOf(gm, "End turn").click();
  await expectStatus(zoe, "Ada's turn");
  expect(errors).toEqual([]);

  const stateOf = (tab) =>
    tab.evaluate(() => [
      game.modules.get("battle-zones").api.getBattle(),
      game.actors.map((actor) => actor.toObject()),
    ]);
  const before = await stateOf(gm);
  const reloads = [gm, zoe].map(({ page }) => page.waitForEvent("load"));
  await kill();
  await serve(data, { command, generation, port: new URL(url).port });
  await Promise.all(reloads);
  await Promise.all([gm.ready(), zoe.ready()]);
  // The tabs have been knocking at a closed port.
  expect(errors.splice(0).filter((text) => !text.includes("WebSocket"))).toEqual([]);
  expect(await stateOf(zoe)).toEqual(before);
  const pictures = await zoe.evaluate(async () => {
    const sources = [canvas.scene._backdrop.src, game.actors.getName("Ada").img];
    return Promise.all(sources.map(async (src) => (await foundry.canvas.loadTexture(src)).width));
  });
  expect(pictures).toEqual([400, 40]);

  await strike(zoe, "Axe", "Rat 2", [20, 2, 2]);
  await expect.poll(() => castOf(gm)).toEqual(["Ada: 15", "Rat 1: 0", "Rat 2: 0"]);
  await snapshot(gm, "own-last-blow");
  await panelOf(gm).locator(".bz-urgent").getByRole("button", { name: "End the fight" }).click();
  await answer(gm, "Yes");
  await gm.page.getByText("No Encounter").waitFor();

  await press(gm.page, "Prepare");
  await press(gm.page, "Heal everyone for a new fight");
  await expect.poll(() => gm.page.locator(".combatant").count()).toBe(3);
  expect([await castOf(gm), errors]).toEqual([["Ada: 20", "Rat 1: 6", "Rat 2: 6"], []]);
});

test("characters can be changed, and what cannot be used is refused with its cause", async () => {
  const table = await startBrowserTable();
  onTestFinished(() => table.close());
  const [gm, { errors }] = [await table.openFrontPage(), table];
  const prepare = await makeWorld(gm, "Test");
  const map = pngOf(600, 600);
  for (const [file, cause] of [
    [png("empty.png", Buffer.alloc(0)), "empty.png was not loaded. It is empty."],
    [png("cut.png", map.subarray(0, 200)), "cut.png was not loaded. It is damaged"],
    [{ name: "map.pdf", mimeType: "application/pdf", buffer: Buffer.from("%PDF-1.7") }, "It is not a PNG"],
    [png("wide.png", pngOf(9000, 2)), "It is 9000 by 2 pixels, and the limit is 8192"],
  ]) {
    await prepare.getByLabel("Map picture").setInputFiles(file);
    await expectText(prepare.getByRole("alert"), cause);
  }
  // Made in the tab, since Playwright takes seconds to send this much.
  await prepare.getByLabel("Map picture").evaluate((input) => {
    const chosen = new DataTransfer();
    chosen.items.add(new File([new Uint8Array(21e6)], "huge.png", { type: "image/png" }));
    input.files = chosen.files;
    for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, { bubbles: true }));
  });
  await expectText(prepare.getByRole("alert"), "It is 21 MB, and the limit is 20 MB.");
  // Version 13 keeps a map on the scene, and 14 on a level.
  await prepare.getByLabel("Map picture").setInputFiles(png("map.png", map));
  const mapWidth = async () => (await foundry.canvas.loadTexture(canvas.scene._backdrop.src))?.width;
  await gm.page.waitForFunction(() => canvas.scene._backdrop.src?.endsWith(".png"));
  expect(await gm.evaluate(mapWidth)).toBe(600);

  await saveCharacter(gm, "Add a character", { Name: "<b>Goblin</b> x8", HP: "7" });
  expect(await gm.page.locator(".combatant").count()).toBe(8);
  await press(gm.page, "Add a character");
  const form = await fillCharacter(gm, { Name: "Ogre", "Damage of attack 1": "lots" });
  await press(form, "Add an attack");
  await press(form, "Save");
  await expectText(form.getByRole("alert"), "Write the damage of Sword as 1d8+3");
  expect(await form.getByLabel("Name", { exact: true }).inputValue()).toBe("Ogre");
  expect([...(await gm.violations(".character-form")), ...(await gm.violations("#prepare"))]).toEqual([]);
  await snapshot(gm, "character-form");
  // Escape closes the other windows.
  await gm.page.keyboard.press("Escape");
  await prepare.waitFor({ state: "detached" });
  expect(await form.getByLabel("Name", { exact: true }).inputValue()).toBe("Ogre");
  await closeWith(form.getByRole("button", { name: "Close" }));
  await press(gm.page, "Prepare");

  await gm.evaluate(() =>
    game.scenes.active.tokens.contents[0].actor.update({ "system.attributes.hp.value": 4 }).then(() => {}),
  );
  await saveCharacter(gm, "Edit <b>Goblin</b>", { Name: "Orc x2", HP: "10" });
  expect(await castOf(gm)).toEqual(["Orc 1: 7", "Orc 2: 10"]);
  expect((await gm.page.locator(".combatant .name").allTextContents()).sort()).toEqual(["Orc 1", "Orc 2"]);
  await press(prepare, "Delete Orc");
  await answer(gm, "Yes");
  await expect.poll(() => gm.evaluate(() => game.actors.size + game.combat.combatants.size)).toBe(0);
  expect(errors).toEqual([]);
});

test("Prepare stays on a laptop's screen with its error line, however long its lists", async () => {
  const { gm } = await openFrontPage((await serve(temporaryFolder())).url);
  const prepare = await makeWorld(gm, "Crowded");
  for (const name of ["A", "B", "C", "D", "E", "F", "G", "H", "H"]) {
    await prepare.getByLabel("Player's name").fill(name);
    await press(prepare, "Add a player");
    await prepare.locator("li").getByText(name, { exact: true }).waitFor();
  }
  await expect.poll(() => prepare.getByRole("alert").innerText()).not.toBe("");
  const { y, height } = await prepare.boundingBox();
  expect(y + height).toBeLessThanOrEqual(768);
  expect(await gm.strayControls("#prepare")).toEqual([]);
});

test("a newcomer lands a blow within three clicks of the front page, and plays on alone", async () => {
  const { url } = await serve(temporaryFolder());
  const { gm, errors } = await openFrontPage(url);
  expect(await gm.violations()).toEqual([]);
  await snapshot(gm, "front-page");
  const hints = gm.page.locator("#hints");
  await press(gm.page, "Play a fight now");
  await expectText(hints, "Click Force Dart");
  await gm.queueDice(1);
  await buttonOf(gm, /^Force Dart/).click();
  await snapshot(gm, "first-fight");
  await gm.click("Goblin 1");
  await expect.poll(() => castOf(gm)).toContain("Goblin 1: 4");

  await expectText(hints, "Click End turn");
  await buttonOf(gm, "End turn").click();
  await expectText(hints, "roll by themselves");
  await expectStatus(gm, "Brenna's turn");
  await snapshot(gm, "first-fight-later");
  expect(await gm.violations("#hints")).toEqual([]);
  await press(hints, "Dismiss the hints");
  await gm.page.waitForFunction(() => game.user.getFlag("core", "hintsRead") === 4);

  await gm.page.goto(url);
  await press(gm.page, "Go on with the fight");
  await expectStatus(gm, "Brenna's turn");
  expect([await hints.isVisible(), errors]).toEqual([false, []]);
});
