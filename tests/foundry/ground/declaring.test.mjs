import { readFileSync } from "node:fs";
import { afterEach, expect, test } from "vitest";
import { idOf, readyEncounter, startHeadless } from "../../support/headless.mjs";

let table;
afterEach(() => {
  table.close();
  expect(table.errors).toEqual([]);
});

async function begin() {
  table = startHeadless({ encounter: "ground" });
  const gm = await table.join("Gamemaster", { windows: true });
  await table.run(gm.game.combat.startCombat());
  return gm;
}

const formOf = (client) => [...client.document.querySelectorAll(".battle-zones-assign, .battle-zones-roster")].at(-1);
const wordsOf = (element) => element.textContent.replace(/\s+/g, " ").trim();
const unitOf = (client, name) =>
  client.game.modules
    .get("battle-zones")
    .api.getBattle()
    .units.find((unit) => unit.name === name);

async function send(client, command) {
  expect(await client.evaluate((command) => game.modules.get("battle-zones").api.submit(command), command)).toEqual({
    ok: true,
  });
}

async function press(client, name) {
  const buttons = [...client.document.querySelectorAll(".battle-zones button")];
  buttons
    .findLast((button) => (button.getAttribute("aria-label") ?? button.textContent).trim().startsWith(name))
    .click();
  await table.settle();
}

const fieldOf = (client, label) =>
  [...formOf(client).querySelectorAll("label")]
    .find((each) => wordsOf(each).startsWith(label))
    .querySelector("select, textarea, input:not([type=hidden])");

async function fill(client, values) {
  for (const [label, value] of Object.entries(values)) {
    const field = Object.assign(fieldOf(client, label), typeof value === "boolean" ? { checked: value } : { value });
    field.dispatchEvent(new client.window.Event("input", { bubbles: true }));
    field.dispatchEvent(new client.window.Event("change", { bubbles: true }));
    await table.settle();
  }
}

async function startRoundOne(gm) {
  await press(gm, "Approve all");
  await press(gm, "Accept tokens");
}

async function importRoster(gm, text, opener = "Roster") {
  await press(gm, opener);
  await fill(gm, { Paste: text });
  await press(gm, "Create ");
}

test("two tanks whose side alone is set keep their types and masteries, also on their tokens", async () => {
  const gm = await begin();
  await press(gm, "Units");
  await fill(gm, { Ram: true, Bastion: true, Side: "Pirates" });
  await press(gm, "Set the ticked units");
  expect(unitOf(gm, "Ram")).toMatchObject({ side: "Pirates", type: "tank", masteries: [["piloting", 2]] });
  expect(unitOf(gm, "Bastion")).toMatchObject({ side: "Pirates", type: "heavyTank", masteries: [["engineering", 3]] });
  const remembered = JSON.parse(gm.game.scenes.active.tokens.getName("Ram").flags["battle-zones"].ground);
  expect(remembered).toMatchObject({ side: "Pirates", type: "tank", masteries: { piloting: 2 } });
});

test("reinforcements enter on their own side's edge, though the sides have changed ends", async () => {
  const gm = await begin();
  await startRoundOne(gm);
  const { units, board } = gm.game.modules.get("battle-zones").api.getBattle();
  for (const { id, side } of units)
    await send(gm, { type: "place", unit: id, at: [side === "allies" ? board.width - 2 : 1, 5] });
  await importRoster(gm, "name,side,type\nRaider,Enemies,Tank\nHelper,Allies,Tank");
  expect([unitOf(gm, "Raider").at[0], unitOf(gm, "Helper").at[0]]).toEqual([board.width - 1, 0]);
});

test("before the combat begins, a second roster finds its sides as the first spelled and placed them", async () => {
  const encounter = { ...readyEncounter("ground"), combats: [] };
  encounter.scenes[0].tokens = [];
  table = startHeadless({ encounter });
  const gm = await table.join("Gamemaster", { windows: true });
  await gm.evaluate(() => ui.controls.controls.tokens.tools["battle-zones-setup"].onChange());
  await importRoster(gm, "name,side,type\nA1,Alliance,Tank\nD1,Dominion,Tank", "Import a roster");
  await importRoster(gm, "name,side,type\nD2,DOMINION,Tank\nA2,Alliance,Tank", "Import a roster");
  const [a1, d1, d2, a2] = gm.game.scenes.active.tokens.contents;
  expect([d2.x, d2.y - d1.y, a2.x, a2.y - a1.y]).toEqual([d1.x, 100, a1.x, 100]);
  await table.run(gm.game.combat.startCombat());
  expect(unitOf(gm, "D2").side).toBe("Dominion");
});

const FORM = readFileSync("tests/fixtures/roster/google-form.csv", "utf8");
const ownersOf = ({ game }, name) =>
  game.users
    .filter((user) => !user.isGM && game.scenes.active.tokens.getName(name).actor.testUserPermission(user, "OWNER"))
    .map((user) => user.name)
    .join();

async function pickFile(gm, bytes) {
  const input = formOf(gm).querySelector("[type=file]");
  const file = { size: bytes.length, arrayBuffer: async () => Uint8Array.from(bytes).buffer };
  Object.defineProperty(input, "files", { configurable: true, value: [file] });
  input.dispatchEvent(new gm.window.Event("change", { bubbles: true }));
  await table.settle();
}

test("a picked file is read in its own encoding, and one that is not text is refused", async () => {
  const gm = await begin();
  await press(gm, "Roster");
  const sentence = "I will be there for the start of the event and then have to leave at the end of the first round";
  const sheet = `Name,Type,Notes\r\nZoë,Tank,${sentence}\r\n`;
  for (const [text, encoding] of [
    [sheet, "utf8"],
    [`${sheet} `, "latin1"],
    [`\ufeff${sheet}`, "utf16le"],
  ]) {
    await pickFile(gm, Buffer.from(text, encoding));
    expect(fieldOf(gm, "Paste").value.trim(), encoding).toBe(sheet.replaceAll("\r", "").trim());
  }
  const long = sheet.replace("Zoë", `${" ".repeat(50_000)}Zoë`);
  await pickFile(gm, Buffer.from(long));
  expect(fieldOf(gm, "Paste").value.trim().slice(-200)).toContain(" Zoë,Tank");
  await pickFile(gm, Buffer.from("PK\x03\x04\x14\0\0\0\b\0[Content_Types].xml"));
  expect(wordsOf(formOf(gm))).toContain("is not text. Save the sheet as CSV");
});

test("a form's signers are matched by character or by menu, and a No binds one who has no user", async () => {
  const gm = await begin();
  await press(gm, "Roster");
  await fill(gm, { Paste: FORM.replace("Kestrel", "KESTREL") });
  const menus = () => [...formOf(gm).querySelectorAll("select[name^=player]")];
  Object.assign(menus()[0], { value: idOf("Bob") }).dispatchEvent(new gm.window.Event("change", { bubbles: true }));
  await table.settle();
  await press(gm, "Create 4 units");
  expect(["Zoë Varn", "KESTREL", "dax"].map((name) => ownersOf(gm, name))).toEqual(["Bob", "Alice", ""]);
  expect(unitOf(gm, "Zoë Varn")).toMatchObject({ player: idOf("Bob"), consent: true });
  expect(unitOf(gm, "dax")).toMatchObject({ player: "Dax", consent: false });
});

test("the GM gives a unit a player later, who then controls that token alone until it is undone", async () => {
  const gm = await begin();
  await importRoster(gm, "name,type,player,consent\nGuest,Tank,Cy,yes\nDrone,Tank,,");
  async function give(name, pick) {
    await press(gm, "Units");
    await fill(gm, { [name]: true, Player: pick });
    await press(gm, "Set the ticked units");
  }
  await give("Guest", idOf("Bob"));
  expect(unitOf(gm, "Guest")).toMatchObject({ player: idOf("Bob"), consent: true, approved: false });
  expect([ownersOf(gm, "Guest"), ownersOf(gm, "Drone")]).toEqual(["Bob", ""]);
  await give("Guest", idOf("Alice"));
  expect([ownersOf(gm, "Guest"), unitOf(gm, "Guest").consent]).toEqual(["Alice", false]);
  await send(gm, { type: "undo" });
  expect([ownersOf(gm, "Guest"), unitOf(gm, "Guest").consent]).toEqual(["Bob", true]);
  await give("Guest", "npc");
  expect([ownersOf(gm, "Guest"), unitOf(gm, "Guest").player]).toEqual(["", null]);
});

test("a number that is out of bounds stops the form from saving what was typed before it", async () => {
  const gm = await begin();
  await press(gm, "Units");
  await fill(gm, { Ram: true, HP: "100" });
  await fill(gm, { HP: "1000" });
  await press(gm, "Set the ticked units");
  expect([unitOf(gm, "Ram").hp, fieldOf(gm, "HP").value]).toEqual([3, "1000"]);
});

test("Escape closes a form only while nothing is typed in it", async () => {
  const gm = await begin();
  const escape = () => table.run(gm.document.dispatchEvent(new gm.window.KeyboardEvent("keydown", { key: "Escape" })));
  await press(gm, "Roster");
  await escape();
  expect(formOf(gm)).toBeUndefined();
  await press(gm, "Roster");
  await fill(gm, { Paste: "name,ty" });
  await escape();
  expect(fieldOf(gm, "Paste").value).toBe("name,ty");
});

test("a unit follows the owner that the GM gives its token by hand, until that is undone", async () => {
  const gm = await begin();
  await importRoster(gm, "name,type,player,consent\nGuest,Tank,Cy,yes\nDrone,Tank,,");
  const tokenOf = (name) => gm.game.scenes.active.tokens.getName(name);
  const own = await table.run(gm.window.Actor.create({ name: "Own", type: tokenOf("Drone").actor.type }));
  await table.run(tokenOf("Drone").update({ actorId: own.id, actorLink: true }));
  const actors = gm.game.actors.size;
  const stateOf = (name) => [ownersOf(gm, name), unitOf(gm, name).player, unitOf(gm, name).consent];
  await table.run(own.update({ ownership: { [idOf("Bob")]: 3 } }));
  expect(stateOf("Drone")).toEqual(["Bob", idOf("Bob"), false]);
  await table.run(tokenOf("Guest").update({ actorId: own.id }));
  expect([stateOf("Guest"), gm.game.actors.size]).toEqual([["Bob", idOf("Bob"), true], actors]);
  await table.run(tokenOf("Guest").delete());
  await table.run(own.update({ ownership: { [idOf("Bob")]: 0 } }));
  expect(stateOf("Drone")).toEqual(["", null, false]);
  await send(gm, { type: "undo" });
  expect(stateOf("Drone")).toEqual(["Bob", idOf("Bob"), false]);
});
