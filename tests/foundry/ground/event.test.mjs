import { afterEach, expect, test } from "vitest";
import { idOf, readyEncounter, startHeadless } from "../../support/headless.mjs";
import { DEFAULT_GENERATION } from "../../support/table.mjs";

let table;
afterEach(() => {
  table.close();
  expect(table.errors).toEqual([]);
});

async function begin(encounter = "ground", generation = DEFAULT_GENERATION) {
  table = startHeadless({ encounter, generation });
  const gm = await table.join("Gamemaster", { windows: true });
  await table.run(gm.game.combat.startCombat());
  return gm;
}

const textOf = (client, selector = ".battle-zones") =>
  [...client.document.querySelectorAll(selector)].map(({ textContent }) => textContent).join();
const unitsOf = (client) => client.game.modules.get("battle-zones").api.getBattle().units;
const unitOf = (client, name) => unitsOf(client).find((unit) => unit.name === name);

async function send(client, command) {
  const answer = await client.evaluate((command) => game.modules.get("battle-zones").api.submit(command), command);
  expect(answer).toEqual({ ok: true });
}

async function press(client, name) {
  const buttons = [...client.document.querySelectorAll(".battle-zones button")];
  buttons
    .findLast((button) => (button.getAttribute("aria-label") ?? button.textContent).trim().startsWith(name))
    .click();
  await table.settle();
}

async function fill(client, values) {
  for (const [name, value] of Object.entries(values)) {
    const input = [...client.document.querySelectorAll("div:has(> .bz-foot)")].at(-1).querySelector(`[name=${name}]`);
    Object.assign(input, typeof value === "boolean" ? { checked: value } : { value });
    input.dispatchEvent(new client.window.Event("change", { bubbles: true }));
  }
  await table.settle();
}

async function startRoundOne(gm) {
  await press(gm, "Approve all");
  await press(gm, "Accept tokens");
}

/** Ends the combat and starts another with the same tokens. */
const nextEvent = (gm) =>
  gm.evaluate(async () => {
    const combatants = game.scenes.active.tokens.map(({ id, parent }) => ({ tokenId: id, sceneId: parent.id }));
    await game.combat.delete();
    await (await foundry.documents.Combat.create({ active: true, combatants })).startCombat();
  });

test.each([
  ["hex", 2],
  ["gridless", 0],
])("a %s scene says what it needs", async (_name, type) => {
  const encounter = readyEncounter("ground");
  encounter.scenes[0].grid.type = type;
  expect(textOf(await begin(encounter))).toContain("The Ground Grid needs a square grid.");
});

test("declarations are remembered for the next event, with consent as last given and without the ejection", async () => {
  const gm = await begin();
  const alice = await table.join("Alice", { windows: true });
  await press(alice, "Declare Kestrel");
  await fill(alice, { unitType: "walker", hp: "5", consent: true });
  await press(alice, "Send to the GM");
  await startRoundOne(gm);
  const token = () => gm.game.scenes.active.tokens.get(idOf("tKestrel"));
  expect(token().texture.src).toMatch(/walker\.svg$/);

  await send(gm, { type: "correct", unit: token().id, hp: 0 });
  await send(alice, { type: "setConsent", unit: token().id, consent: false });
  expect(token().texture.src).toMatch(/solo\.svg$/);

  const remembered = { type: "walker", hp: 5, consent: false, approved: false, player: idOf("Alice") };
  await nextEvent(gm);
  expect(unitOf(gm, "Kestrel")).toMatchObject(remembered);

  await gm.evaluate(async () => {
    const scene = game.scenes.active;
    const { actorId } = await scene.tokens.getName("Kestrel").delete();
    await scene.createEmbeddedDocuments("Token", [{ name: "Kestrel", actorId, actorLink: true }]);
  });
  await nextEvent(gm);
  expect(unitOf(gm, "Kestrel")).toMatchObject(remembered);
});

test.each([
  ["damaged", '{"format":1,"hp":"lots"}', "damaged"],
  ["newer", '{"format":99,"type":"tank"}', "newer Battle Zones"],
])("a %s declaration is reported once, and left as it is", async (_name, ground, cause) => {
  const encounter = readyEncounter("ground");
  const kestrels = ({ actors, scenes }) =>
    [actors, scenes[0].tokens].map((all) => all.find(({ name }) => name === "Kestrel"));
  for (const document of kestrels(encounter)) document.flags = { "battle-zones": { ground } };
  const gm = await begin(encounter);
  await send(gm, { type: "assign", units: [idOf("tKestrel")], unitType: "walker" });
  await startRoundOne(gm);
  expect(unitOf(gm, "Kestrel")).toMatchObject({ type: "walker", approved: true });
  expect(kestrels(table.world.documents).map(({ flags }) => flags["battle-zones"].ground)).toEqual([ground, ground]);
  expect(gm.notifications.map(({ message }) => message)).toEqual([expect.stringMatching(`Kestrel.*${cause}`)]);
});

test.each([
  [13, null],
  [14, "defaultLevel0000"],
])("on Foundry %i a roster's tokens get the level %s", async (generation, level) => {
  const gm = await begin("ground", generation);
  await press(gm, "Roster");
  await fill(gm, { roster: "name,type\nDrone,Tank" });
  await press(gm, "Create ");
  expect(table.world.documents.scenes[0].tokens.at(-1)).toMatchObject({ name: "Drone", level });
});

test.each([
  ["add up to one move", ["down", "down"], [0, 2]],
  ["take a step back", ["down", "down", "up", "left"], [-1, 1]],
  ["can return to the start and spend nothing", ["down", "up"], [0, 0]],
  ["stop where the move runs out", ["left", "left", "left", "left", "left"], [-2, 0]],
])("arrow keys %s", async (_name, keys, [across, down]) => {
  const gm = await begin();
  await startRoundOne(gm);
  const bob = await table.join("Bob");
  const token = bob.game.scenes.active.tokens.getName("Doc Imre");
  await send(gm, { type: "setTurn", unit: token.id });
  const [x, y] = unitOf(gm, "Doc Imre").at;
  for (const key of keys) {
    const [right, lower] = { up: [0, -100], down: [0, 100], left: [-100, 0] }[key];
    void token.move({ x: token.x + right, y: token.y + lower }, { method: "keyboard" });
    await table.advance(300);
  }
  await table.settle(2000);
  expect(unitOf(gm, "Doc Imre")).toMatchObject({ at: [x + across, y + down], moves: across || down ? 0 : 1 });
});

test("variants, objectives and blocked squares stay with the scene", async () => {
  const gm = await begin();
  await press(gm, "Event");
  await fill(gm, { squares: "a1-b1" });
  await press(gm, "Block");
  await press(gm, "Remove Hold the relay");
  await press(gm, "Tank:");
  await fill(gm, { hp: "9" });
  await press(gm, "Save");
  await nextEvent(gm);
  expect(unitOf(gm, "Ram").hp).toBe(9);
  expect(textOf(gm)).not.toContain("Hold the relay");
  expect(gm.document.querySelector(".bz-map").getAttribute("aria-label")).toMatch(/A1 B1/);
});

test("a latecomer on a blocked square enters beside it", async () => {
  const gm = await begin();
  await startRoundOne(gm);
  await gm.evaluate(async () => {
    const [{ id, parent }] = await game.scenes.active.createEmbeddedDocuments("Token", [
      { name: "Late", x: 600, y: 400 },
    ]);
    await game.combat.createEmbeddedDocuments("Combatant", [{ tokenId: id, sceneId: parent.id }]);
  });
  expect(unitOf(gm, "Late")).toMatchObject({ at: [1, 0], approved: true });
});

test.each(["Actor", "Token", "Combatant"])(
  "a roster whose %s documents cannot be saved leaves nothing behind",
  async (kind) => {
    const gm = await begin();
    const counts = () => [gm.game.actors.size, gm.game.scenes.active.tokens.size, gm.game.combat.combatants.size];
    const before = counts();
    await press(gm, "Roster");
    await fill(gm, { roster: "name,type,player\nNew,Tank,Bob\nDrone,Tank," });
    table.failNextSave((operation) => operation.kind === kind);
    await press(gm, "Create ");
    expect(textOf(gm, "[role=alert]")).toContain("none was kept");
    expect(counts()).toEqual(before);
  },
);

test("a roster of 200 units and 30 players makes an event in which all thirty move at once", async () => {
  const encounter = readyEncounter("ground");
  const names = Array.from({ length: 30 }, (_, index) => `Player ${index}`);
  encounter.users.push(...names.map((name) => ({ _id: idOf(name), name })));
  Object.assign(encounter.scenes[0], { width: 4000, height: 3000, tokens: [] });
  encounter.combats = [];
  table = startHeadless({ encounter });
  const gm = await table.join("Gamemaster", { windows: true });
  await gm.evaluate(() => ui.controls.controls.tokens.tools["battle-zones-setup"].onChange());
  await press(gm, "Import a roster");
  const rows = Array.from(
    { length: 200 },
    (_, index) => `Unit ${index},${index < 100 ? "Blue" : "Red"},Tank,${names[index] ?? ""}`,
  );
  await fill(gm, { roster: ["name,side,type,player", ...rows].join("\n") });
  // Its window is closed at once, since jsdom would redraw 200 menus for each kind of document that is made.
  for (const control of ["[data-key=import]", "[data-action=close]"])
    gm.document.querySelector(`.battle-zones-roster ${control}`).click();
  await table.settle();
  gm.close();

  // Drawing windows in jsdom would take most of the time.
  const host = await table.join("Gamemaster");
  const rolls = host.game.combat.combatants.map(({ id, name }) => ({ _id: id, initiative: -name.slice(5) }));
  await host.evaluate((rolls) => void game.combat.updateEmbeddedDocuments("Combatant", rolls), rolls);
  await table.run(host.game.combat.startCombat());
  const { tokens, dimensions } = host.game.scenes.active;
  const places = tokens.map(({ id, x, y }) => ({
    unit: id,
    at: [(x - dimensions.sceneX) / 100, (y - dimensions.sceneY) / 100],
  }));
  await send(host, { type: "deploy", places });
  await send(host, { type: "approve" });
  expect(unitsOf(host).filter(({ acting }) => acting)).toHaveLength(100);

  const players = [];
  for (const name of names) players.push(await table.join(name));
  const own = names.map((_, index) => unitOf(host, `Unit ${index}`));
  const saved = table.saves.length;
  const moves = players.map((client, index) =>
    client.game.modules
      .get("battle-zones")
      .api.submit({ type: "move", unit: own[index].id, to: [1, own[index].at[1]] }),
  );
  expect((await table.run(Promise.all(moves))).filter(({ ok }) => ok)).toHaveLength(30);
  expect(own.map(({ name }) => unitOf(players[0], name).at[0])).toEqual(Array(30).fill(1));
  const sizes = table.saves.slice(saved).map(({ entries }) => JSON.stringify(entries).length);
  expect(Math.max(...sizes)).toBeLessThan(4096);
});
