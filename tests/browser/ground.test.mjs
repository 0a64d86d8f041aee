import { afterEach, beforeEach, expect, test } from "vitest";
import { startBrowserTable } from "../support/browser.mjs";
import { answer, buttonOf, choose, closeWith, expectStatus, expectText, panelOf, snapshot } from "../support/panel.mjs";

let table;
beforeEach(async () => (table = await startBrowserTable({ encounter: "ground" })));
afterEach(async () => {
  await table.close();
  expect(table.errors).toEqual([]);
});

const centreOf = (square) => ({ x: 450 + (square.charCodeAt(0) - 65) * 100, y: 250 + Number(square.slice(1)) * 100 });
const chatOf = (tab) => tab.page.locator(".battle-zones-card");
const formOf = (tab) => tab.page.locator(".battle-zones:has(.bz-foot)").last();
const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
const pick = (tab, label) => panelOf(tab).locator("select[data-change=pick]").selectOption({ label });
const submit = (tab, name) => closeWith(formOf(tab).getByRole("button", { name, exact: true }));

async function expectSquare(tab, name, square) {
  const squareOf = ({ x, y }) => String.fromCharCode(65 + Math.floor((x - 350) / 100)) + Math.floor((y - 150) / 100);
  await expect.poll(async () => squareOf(await tab.position(name))).toBe(square);
}

async function expectAccessible(tab, name) {
  await snapshot(tab, `ground-${name}`);
  expect(await tab.violations(".battle-zones"), name).toEqual([]);
  const { y, height } = await tab.page.locator(".battle-zones").last().boundingBox();
  expect(y + height, name).toBeLessThanOrEqual(768);
}

test("a GM and two players declare, deploy, ride, shell, eject, improvise and counterattack", async () => {
  const [gm, alice, bob] = [
    await table.join("Gamemaster"),
    await table.join("Alice"),
    await table.join("Bob", { theme: "light" }),
  ];
  await gm.page.getByRole("button", { name: "Begin Combat" }).click();

  // What Alice is typing survives the GM's changes.
  await buttonOf(alice, "Declare Kestrel").click();
  await formOf(alice).getByRole("spinbutton", { name: "Combat", exact: true }).fill("5");
  await expectText(formOf(alice), "+3, Combat 5");
  await buttonOf(gm, "Units").click();
  for (const name of [/^Squad 1/, /^Squad 2/]) await formOf(gm).getByRole("checkbox", { name }).check();
  await formOf(gm).getByRole("spinbutton", { name: "HP" }).fill("1");
  await expectAccessible(gm, "units");
  await submit(gm, "Set the ticked units");
  await expectText(chatOf(alice), "Squad 2 is declared: Infantry, 1 HP");
  await formOf(alice).getByLabel("I consent").check();
  await expectAccessible(alice, "declare");
  await submit(alice, "Send to the GM");
  await expectText(chatOf(bob), "Kestrel is declared: Heavy Weapons Infantry, 4 HP, Combat 5.");

  await expectStatus(bob, "Bastion chooses");
  await expectAccessible(gm, "seating");
  await gm.drag("Bastion", centreOf("M8"));
  await expectStatus(bob, "Outrider chooses");
  await buttonOf(gm, /Accept tokens where they stand/).click();
  await expectText(panelOf(gm).locator("h2"), "Waiting for Kestrel");
  await buttonOf(gm, "Approve all").click();
  await expectStatus(alice, "Allies to act");
  await expectSquare(alice, "Bastion", "M8");

  await bob.click("Doc Imre");
  // Together, since a busy tab could take longer between two keys than the move waits.
  await Promise.all(["ArrowUp", "ArrowLeft"].map((key) => bob.page.keyboard.press(key)));
  await snapshot(bob, "ground-arrow-keys");
  await expectSquare(alice, "Doc Imre", "F5");
  await buttonOf(gm, "Undo").click();
  await expectSquare(alice, "Doc Imre", "G6");

  await choose(alice, "Embark", /Mule/);
  await expectText(chatOf(alice), "Kestrel embarks on Mule.");
  await alice.drag("Mule", centreOf("G7"));
  await expectText(panelOf(alice).getByRole("alert"), "That is 4 squares, and Mule moves 3.");
  await alice.drag("Mule", centreOf("E7"));
  await expectSquare(bob, "Kestrel", "E7");

  await pick(bob, "Wisp");
  await expectText(panelOf(bob), "Groundspeeder");
  await expectAccessible(bob, "moves");
  await buttonOf(bob, "Move").click();
  await panelOf(bob).locator(".bz-options").waitFor();
  await bob.click({ x: centreOf("J7").x + 30, y: centreOf("J7").y - 30 });
  await expectSquare(gm, "Wisp", "J7");

  await pick(bob, "Longbow");
  await expectText(panelOf(bob), "Artillery");
  await gm.queueDice(9);
  await buttonOf(bob, "Shell a square").click();
  await expectText(panelOf(bob), "spotted by");
  await expectAccessible(bob, "barrage");
  await buttonOf(bob, /^J7/).click();
  await expectText(bob.page.locator("dialog"), "This blast would also hit Wisp.");
  await answer(bob, "Yes");
  await expectText(chatOf(alice), "Longbow hits Wisp: d20 (9) + 1 = 10 against DC 10.");
  await expectText(chatOf(alice), "Wisp ejects in J7");
  await expectText(chatOf(alice), "Squad 1 is out of the event.");
  expect(await alice.evaluate(() => game.messages.contents.at(-1).rolls.map(({ total }) => total))).toEqual([9]);

  await pick(bob, "Doc Imre");
  await expectText(panelOf(bob), "Infantry");
  await buttonOf(bob, "Special action").click();
  await formOf(bob).getByLabel("What do you try?").fill("Pop smoke over the track");
  await expectAccessible(bob, "request");
  await submit(bob, "Ask the GM");
  await buttonOf(gm, "Set the terms for Doc Imre").click();
  await formOf(gm).getByRole("combobox", { name: "Mastery" }).selectOption({ label: "Medicine 4" });
  await formOf(gm).getByRole("combobox", { name: "Effect" }).selectOption({ label: "Raise or lower a figure" });
  await formOf(gm).getByRole("combobox", { name: "Figure" }).selectOption({ label: "Defense" });
  await formOf(gm).getByRole("checkbox", { name: /^Mule/ }).check();
  await expectText(formOf(gm), "75%: d20 +4 against DC 10");
  await expectAccessible(gm, "ruling");
  await gm.queueDice(6);
  await submit(gm, "Roll");
  await expectText(chatOf(bob), "succeeds: d20 (6) + 4 (Medicine) = 10 against DC 10.");
  await pick(alice, "Mule");
  await expectText(panelOf(alice), "+1 defense");
  await panelOf(alice).locator("[data-action=openSheet]").first().click();
  await expectText(alice.page.locator(".battle-zones-sheet"), "+1, Engineering 2");
  await expectAccessible(alice, "sheet");

  await panelOf(gm).locator("[data-focus=endPhase]").click();
  await expectStatus(bob, "Enemies to act");
  await gm.drag("Colossus", centreOf("F6"));
  await expectText(panelOf(gm), "Doc Imre may counterattack Colossus");
  await bob.reload();
  await gm.queueDice(8);
  await expectSquare(bob, "Colossus", "G6");
  await expectText(panelOf(bob), "Doc Imre may counterattack Colossus");
  await expectAccessible(bob, "counterattack");
  await buttonOf(bob, "Counterattack").click();
  await expectText(chatOf(gm), "Colossus is down to 3 HP.");
  await expectSquare(bob, "Colossus", "F6");
});

test("the GM prepares an event and imports a roster", async () => {
  const gm = await table.join("Gamemaster");
  await gm.page.getByRole("button", { name: "Begin Combat" }).click();
  await buttonOf(gm, "Event").click();
  await formOf(gm).getByLabel("Objective", { exact: true }).fill("Save the convoy");
  await press(formOf(gm), "Add");
  await expectText(panelOf(gm), "Objective: Save the convoy");
  await formOf(gm)
    .locator(".bz-map")
    .click({ position: { x: 5, y: 5 } });
  await expect.poll(() => formOf(gm).locator(".bz-map").getAttribute("aria-label")).toContain("A1");
  await expectAccessible(gm, "event");

  await press(formOf(gm), "New custom type");
  await formOf(gm).getByLabel("Name", { exact: true }).fill("Gunship");
  await formOf(gm).getByRole("combobox", { name: "Class" }).selectOption({ label: "Subcapital ship" });
  await expectAccessible(gm, "type");
  await submit(gm, "Save");
  await submit(gm, "Close Window");

  await buttonOf(gm, "Roster").click();
  await formOf(gm).getByLabel("Paste").fill("name,type\nZoë,Hovercraft");
  await expectText(formOf(gm), 'Row 2: "Hovercraft" is not a unit type.');
  const sheet = [
    "\ufeffTimestamp;Character name;Faction;Unit type;Player;Flying;Combat (ranks);Do you consent to fight other players?;Notes",
    "7/3/2026;Zoë;Allies;gunship;alice;3;1;Yes, I consent;May be late",
    "8/3/2026;Raider;Pirates;Speeder Bike;Cy;;2;No;",
  ].join("\r\n");
  const file = { name: "roster.csv", mimeType: "text/csv", buffer: Buffer.from(sheet) };
  await formOf(gm).getByLabel("Or choose").setInputFiles(file);
  await expectText(formOf(gm), "No user: Cy");
  await expectText(formOf(gm), "Flying 3 (no bonus)");
  await formOf(gm).getByRole("combobox", { name: "Flying" }).selectOption({ label: "Ranks in Piloting" });
  await expectText(formOf(gm), "Piloting 3, Combat 1 (no bonus)");
  await expectAccessible(gm, "roster");
  await submit(gm, "Create 2 units and their tokens");
  await expectText(panelOf(gm), "Gunship, 3 HP, Piloting 3");
  await expectSquare(gm, "Zoë", "A6");
});
