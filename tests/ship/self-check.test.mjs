import { afterEach, expect, test } from "vitest";
import { readyEncounter, startHeadless } from "../support/headless.mjs";
import { reportIn } from "../support/self-check.mjs";

/* global ChatMessage, Combat, Combatant, CONST, Handlebars, JournalEntryPage, PracticeTable, Roll, Scene */

let table;
afterEach(() => table.close());

/** Each change runs in the tab after the module has loaded, and alters how the table behaves. */
async function openSelfCheck(changes = [], generation = 13) {
  table = startHeadless({ encounter: readyEncounter("lines"), generation });
  const gm = await table.join("Gamemaster", { windows: true });
  for (const change of [changes].flat()) await gm.evaluate(change);
  await gm.evaluate(async () => {
    await new (game.settings.menus.get("battle-zones.selfCheck").type)().render({ force: true });
  });
  return gm;
}

const startRun = (gm) => gm.document.querySelector("#battle-zones-self-check [data-key=run]").click();
const summaryOf = (gm) => gm.document.querySelector("#battle-zones-self-check .bz-scroll [role]").textContent;
const documents = () => JSON.stringify(table.world.documents);

async function run(gm) {
  startRun(gm);
  await table.advance(200_000);
  return reportIn(gm.document);
}

const NEED_A_CANVAS = [
  "view",
  "canvas",
  "vision",
  "glide",
  "keyMoves",
  "panel",
  "sceneListAndEscape",
  "leftClickRelease",
  "walls",
  "afterFightPanel",
  "viewRestored",
];

test.each([
  [13, ["detachedWindow", "levelColor"]],
  [14, []],
])("passes as Foundry %i, names the versions, and leaves the world as it was", async (generation, tooNew) => {
  const gm = await openSelfCheck(undefined, generation);
  const before = documents();
  const { report, passed, failed, differing, untried } = await run(gm);
  expect({ failed, differing }).toEqual({ failed: [], differing: [] });
  expect(untried.toSorted()).toEqual([...NEED_A_CANVAS, ...tooNew, "roundTrip", "systemAttack"].toSorted());
  expect(passed).toEqual(expect.arrayContaining(["fight", "seating", "turn", "afterFight"]));
  expect(report).toContain(`Foundry ${gm.game.version}`);
  expect(report).toContain(`battle-zones ${table.world.manifest.version}`);
  expect(report).not.toContain("BATTLEZONES");
  expect(before).toContain("Goblin");
  expect(documents()).toBe(before);
  expect([...table.errors, ...table.warnings]).toEqual([]);
});

test("disturbs neither a player nor a running fight, even with a talkative system", async () => {
  const gm = await openSelfCheck(() => {
    CONFIG.time.turnTime = 6;
    Hooks.on("combatTurnChange", ({ combatant }) => {
      if (combatant?.name.includes("self-check"))
        void ChatMessage.create({ content: "Your turn!", speaker: { actor: combatant.actorId } });
    });
  });
  const alice = await table.join("Alice", { windows: true });
  await alice.evaluate(() => {
    globalThis.drawn = [];
    Hooks.on("renderBattleWindow", ({ id }) => globalThis.drawn.push(id));
  });
  expect((await run(gm)).failed).toEqual([]);
  expect([...alice.window.drawn, ...alice.notifications]).toEqual([]);

  await table.run(gm.game.combat.startCombat());
  const before = documents();
  table.saves.length = 0;
  expect((await run(gm)).failed).toEqual([]);
  expect(documents()).toBe(before);
  expect(table.saves.filter(({ options }) => options.worldTime?.delta)).toEqual([]);
  const created = (wanted) =>
    table.saves.flatMap(({ kind, action, entries }) => (kind === wanted && action === "create" ? entries : []));
  expect(created("ChatMessage").map(({ whisper }) => whisper)).toEqual(Array(3).fill([gm.game.user.id]));
  expect(table.saves.filter(({ kind, entries }) => kind === "JournalEntry" && entries[0].ownership?.default)).toEqual(
    [],
  );
  expect([...created("Scene"), ...created("Combat")].filter(({ active }) => active)).toEqual([]);
  expect(table.errors).toEqual([]);
});

test("makes a round trip to a second user, and reports a lost one", async () => {
  const gm = await openSelfCheck();
  await table.join("Alice");
  expect((await run(gm)).passed).toContain("roundTrip");
  table.onMessage = ({ from }) => ({ drop: from === "Alice" });
  expect((await run(gm)).failed).toEqual(["roundTrip"]);
});

test("a GM who logs in meanwhile leaves the scratch documents alone", async () => {
  const gm = await openSelfCheck();
  await gm.evaluate(async () => void (await game.users.getName("Bob").update({ role: CONST.USER_ROLES.GAMEMASTER })));
  startRun(gm);
  await table.advance(1000);
  await table.join("Bob");
  expect((await run(gm)).failed).toEqual([]);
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

/** A fault, and the trials that it fails. */
const FAULTS = [
  ["the server has no socket for the module", () => void (game.modules.get("battle-zones").socket = false), ["socket"]],
  ["updateCombat is not announced", dropHook("updateCombat"), ["flags", "fight"]],
  ["deleteCombat is not announced", dropHook("deleteCombat"), ["ending"]],
  ["preMoveToken is not announced", dropHook("preMoveToken"), ["movement", "vetoedMove"]],
  ["a move cannot be vetoed", ignoreVetoes("preMoveToken"), ["vetoedMove"]],
  ["a save cannot be vetoed", ignoreVetoes("preUpdateCombat"), ["vetoedSave"]],
  [
    "tokens never move",
    () => void Hooks.on("preMoveToken", () => false),
    ["movement", "jump", "vetoedMove", "ownMoves", "batchMove", "seating", "raising"],
  ],
  [
    "combatants start with an initiative",
    () => void Hooks.on("preCreateCombatant", (combatant) => combatant.updateSource({ initiative: 0 })),
    ["tracker"],
  ],
  [
    "the round is not saved",
    () => void Hooks.on("preUpdateCombat", (_combat, changes) => void delete changes.round),
    ["round", "ending", "turnEvents", "fight"],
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
];

/** Packs rows into as few runs as it can, such that each trial's verdict in a run is owed to one row alone. */
function inRuns(rows, trialsOf, goesAlone) {
  const runs = [];
  for (const row of rows) {
    const isApart = (other) => !goesAlone(other) && !trialsOf(other).some((trial) => trialsOf(row).includes(trial));
    const run = !goesAlone(row) && runs.find((others) => others.every(isApart));
    if (run) run.push(row);
    else runs.push([row]);
  }
  return runs.map((run) => [run.map(([name]) => name).join(", "), run]);
}

const stopsOtherTrials = ([, , failures]) => failures.includes("scratch");

test.each(inRuns(FAULTS, ([, , failures]) => failures, stopsOtherTrials))(
  "reports it, and still clears up, when %s",
  async (_names, faults) => {
    const gm = await openSelfCheck(faults.map(([, change]) => change));
    const [before, failures] = [documents(), faults.flatMap(([, , failures]) => failures)];
    expect((await run(gm)).failed.toSorted()).toEqual(failures.toSorted());
    expect(documents()).toBe(before);
    expect(summaryOf(gm)).toContain(failures.length === 1 ? "One check failed." : `${failures.length} checks failed.`);
  },
);

const ignoreTurnEventsOption = () =>
  void Hooks.on("preUpdateCombat", (_c, _d, options) => void delete options.turnEvents);

/** A trial, its verdict, and the change of Foundry that brings that about. */
const CHANGES = [
  [
    "animatedClose",
    "failed",
    () => void (foundry.applications.api.ApplicationV2.prototype.close = async () => undefined),
  ],
  [
    "animatedClose",
    "differing",
    () => {
      const { prototype } = foundry.applications.api.ApplicationV2;
      const { close } = prototype;
      prototype.close = function () {
        return close.call(this, { animate: false });
      };
    },
  ],
  [
    "detachedWindow",
    "failed",
    () =>
      void Hooks.on("renderProbe", (_probe, element) => {
        element.addEventListener("change", (event) => event.stopPropagation(), { capture: true });
      }),
  ],
  ["turnEvents", "failed", ignoreTurnEventsOption],
  [
    "turnEvents",
    "differing",
    () => {
      const { update } = Combat.prototype;
      Combat.prototype.update = function (changes, options) {
        return update.call(this, changes, { ...options, ...(changes.round === 2 && { turnEvents: false }) });
      };
    },
  ],
  [
    "batchMove",
    "differing",
    () =>
      void (
        Object.defineProperty(Scene.prototype, "moveTokens", { value: undefined }),
        (PracticeTable.bench.habits.takesBatchMovement = false)
      ),
  ],
  ["updatedWhisper", "differing", () => void (PracticeTable.bench.habits.showsUpdatedWhisper = false)],
  ["updatedCard", "failed", dropHook("updateChatMessage")],
  ["groupInitiative", "failed", dropHook("updateCombatantGroup")],
  [
    "minimisedWindow",
    "failed",
    () => void (foundry.applications.api.ApplicationV2.prototype.minimize = async () => {}),
  ],
  ["restoredRegion", "failed", dropHook("deleteRegion")],
  ["sharedReport", "failed", () => void (JournalEntryPage.prototype.getUserLevel = () => 0)],
  ["raising", "failed", () => void Hooks.on("preUpdateToken", (_token, changes) => void delete changes.elevation)],
  ["pauseAndLock", "failed", () => void Object.defineProperty(game, "paused", { value: undefined })],
  ["pauseAndLock", "failed", () => void Hooks.on("preUpdateToken", (_token, changes) => void delete changes.locked)],
  [
    "alias",
    "failed",
    () =>
      void Object.defineProperty(Combatant.prototype, "name", {
        get() {
          return this.token?.name;
        },
      }),
  ],
  ["ownMoves", "failed", () => void (CONFIG.Token.movement.actions.displace.visualize = true)],
  ["ownMoves", "failed", () => void (CONFIG.Token.movement.actions.displace.teleport = false)],
  ["ownMoves", "differing", () => void Hooks.on("preCreateRegion", (region) => region.updateSource({ behaviors: [] }))],
  [
    "levelColor",
    "failed",
    () =>
      void Hooks.on("preCreateScene", (scene) => {
        for (const level of scene._source.levels) level.background = { ...level.background, color: "#999999" };
      }),
  ],
];

test.each(
  ["failed", "differing"].flatMap((outcome) => {
    const rows = CHANGES.filter((row) => row[1] === outcome);
    return inRuns(
      rows,
      ([trial]) => [trial],
      // One run has a single verdict, for the wording of that.
      (row) => outcome === "differing" && row === rows[0],
    ).map((run) => [outcome, ...run]);
  }),
)("names as %s the changed behaviours %s", async (outcome, _names, rows) => {
  const gm = await openSelfCheck(
    rows.map(([, , change]) => change),
    14,
  );
  const before = documents();
  const { failed, differing } = await run(gm);
  const trials = rows.map(([trial]) => trial).sort();
  expect({ failed: failed.sort(), differing: differing.sort() }).toEqual({
    failed: [],
    differing: [],
    [outcome]: trials,
  });
  const checks = rows.length === 1 ? "one check" : `${rows.length} checks`;
  expect(summaryOf(gm)).toContain(outcome === "failed" ? `${checks} failed.` : `what it expects in ${checks}.`);
  expect(documents()).toBe(before);
});

test("quotes an error as text", async () => {
  const gm = await openSelfCheck(() => void (Scene.create = () => Promise.reject(new Error("</li><b>No & never"))));
  const { report, failed, passed } = await run(gm);
  expect({ failed, passed }).toEqual({ failed: ["scratch"], passed: ["animatedClose", "minimisedWindow", "cleanUp"] });
  expect(report).toContain("(Error: </li><b>No & never)");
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

test.each([
  ["as it begins", ({ kind }) => kind === "Wall"],
  ["in the fight", ({ kind, entries }) => kind === "Combatant" && entries[0].name === "Masked stranger"],
  ["at the ready-made scene", ({ kind, entries }) => kind === "Scene" && entries[0].width === 2400],
])("a reload %s leaves nothing behind", async (_when, isMoment) => {
  const gm = await openSelfCheck(undefined, 14);
  const before = documents();
  startRun(gm);
  for (let steps = 0; steps < 6000 && !table.saves.some(isMoment); steps++) await table.advance(10);
  expect(table.saves.some(isMoment)).toBe(true);
  expect(documents()).not.toBe(before);
  await gm.reload();
  await table.advance(10_000);
  expect(documents()).toBe(before);
  expect(table.errors).toEqual([]);
});
