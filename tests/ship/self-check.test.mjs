import { afterEach, expect, test } from "vitest";
import { readyEncounter, startHeadless } from "../support/headless.mjs";

let table;
afterEach(() => table.close());

/** `change` runs in the tab after the module has loaded, and alters how the table behaves. */
async function openSelfCheck(change = () => {}) {
  table = startHeadless({ encounter: readyEncounter("lines") });
  const gm = await table.join("Gamemaster", { windows: true });
  await gm.evaluate(change);
  await gm.evaluate(async () => {
    await new (game.settings.menus.get("battle-zones.selfCheck").type)().render({ force: true });
  });
  return gm;
}

const startRun = (gm) => gm.document.querySelector("#battle-zones-self-check [data-action=run]").click();
const documents = () => JSON.stringify(table.world.documents);

async function run(gm) {
  startRun(gm);
  await table.advance(120_000);
  const report = gm.document.querySelector("#battle-zones-self-check textarea").value;
  const named = (outcome) =>
    [...report.matchAll(/^\[(.+?)] (\w+)/gm)].flatMap(([, o, name]) => (o === outcome ? name : []));
  return { report, passed: named("ok"), failed: named("FAILED"), untried: named("not tried") };
}

test("passes on the practice table, names the versions, and leaves the world as it was", async () => {
  const gm = await openSelfCheck();
  const before = documents();
  const { report, passed, failed, untried } = await run(gm);
  expect({ failed, untried }).toEqual({ failed: [], untried: ["canvas"] });
  expect(passed).toHaveLength(17);
  expect(report).toContain(`Foundry ${gm.game.version}`);
  expect(report).toContain(`battle-zones ${table.world.manifest.version}`);
  expect(report).not.toContain("BATTLEZONES");
  expect(before).toContain("Goblin");
  expect(documents()).toBe(before);
  expect(table.errors).toEqual([]);
});

const dropHook = (dropped) => `() => {
  for (const name of ["call", "callAll"]) {
    const original = Hooks[name];
    Hooks[name] = (hook, ...args) => hook === "${dropped}" || original(hook, ...args);
  }
}`;

const ignoreVetoes = (ignored) => `() => {
  const { call } = Hooks;
  Hooks.call = (hook, ...args) => call(hook, ...args) || hook === "${ignored}";
}`;

/* global Handlebars, Roll, Scene */
test.each([
  ["the server has no socket for the module", () => void (game.modules.get("battle-zones").socket = false), ["socket"]],
  ["updateCombat is not announced", dropHook("updateCombat"), ["flags"]],
  ["deleteCombat is not announced", dropHook("deleteCombat"), ["ending"]],
  ["preMoveToken is not announced", dropHook("preMoveToken"), ["movement", "vetoedMove"]],
  ["a move cannot be vetoed", ignoreVetoes("preMoveToken"), ["vetoedMove"]],
  ["a save cannot be vetoed", ignoreVetoes("preUpdateCombat"), ["vetoedSave"]],
  ["tokens never move", () => void Hooks.on("preMoveToken", () => false), ["movement", "jump", "vetoedMove"]],
  [
    "combatants start with an initiative",
    () => void Hooks.on("preCreateCombatant", (combatant) => combatant.updateSource({ initiative: 0 })),
    ["tracker"],
  ],
  [
    "the round is not saved",
    () => void Hooks.on("preUpdateCombat", (_combat, changes) => void delete changes.round),
    ["round", "ending"],
  ],
  [
    "padding is ignored",
    () => void Hooks.on("preCreateScene", (scene) => scene.updateSource({ padding: 0 })),
    ["geometry"],
  ],
  ["Regions cannot be made", () => void Hooks.on("preCreateRegion", () => false), ["regions"]],
  [
    "chat markup is stripped",
    () => void Hooks.on("preCreateChatMessage", (message) => message.updateSource({ content: "text" })),
    ["chat"],
  ],
  ["a system replaces a template helper", () => void Handlebars.registerHelper("ne", () => "yes"), ["templates"]],
  ["the scene configuration has no hook", dropHook("renderSceneConfig"), ["sceneConfig"]],
  ["dice wait for ever", () => void (Roll.prototype.evaluate = () => new Promise(() => {})), ["dice"]],
  ["combats cannot be made", () => void Hooks.on("preCreateCombat", () => false), ["scratch"]],
])("reports it, and still clears up, when %s", async (_name, change, failures) => {
  const gm = await openSelfCheck(change);
  const before = documents();
  expect((await run(gm)).failed).toEqual(failures);
  expect(documents()).toBe(before);
  expect(gm.document.querySelector("#battle-zones-self-check [role=alert]").textContent).toContain(
    `Failed checks: ${failures.length}.`,
  );
});

test("quotes an error as text", async () => {
  const gm = await openSelfCheck(
    () => void (Scene.create = () => Promise.reject(new Error("</textarea><b>No & never"))),
  );
  const { report, failed, passed } = await run(gm);
  expect({ failed, passed }).toEqual({ failed: ["scratch"], passed: ["cleanUp"] });
  expect(report).toContain("(Error: </textarea><b>No & never)");
});

test("says so when the scratch scene cannot be deleted", async () => {
  const gm = await openSelfCheck(() => void Hooks.on("preDeleteScene", () => false));
  expect((await run(gm)).failed).toEqual(["cleanUp"]);
});

test("a second click starts no second run", async () => {
  const gm = await openSelfCheck();
  startRun(gm);
  expect((await run(gm)).failed).toEqual([]);
  expect(table.saves.filter(({ kind, action }) => kind === "Scene" && action === "create")).toHaveLength(1);
});

test("a reload in mid-check leaves nothing behind", async () => {
  const gm = await openSelfCheck();
  const before = documents();
  startRun(gm);
  await table.advance(300);
  expect(documents()).not.toBe(before);
  await gm.reload();
  expect(documents()).toBe(before);
});
