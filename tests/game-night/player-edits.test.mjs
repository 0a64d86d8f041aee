import { describe, expect, test } from "vitest";
import { idOf } from "../support/headless.mjs";
import { ambush, end, enlist, fight, host, readyFor, SCENE, setupFlags, unit } from "./night.mjs";

// All that Foundry lets Bob change of Pip, whose turn it is.

const PIP = unit("Pip");
const HP = "system.attributes.hp.value";
const ROW = { sceneId: SCENE, tokenId: PIP, initiative: 19 };
const GM_ONLY = /Only the GM can do that/;

const setHp = (seat, value) => seat.token("Pip").actor.update({ [HP]: value });
const markDead = (seat, active) => seat.token("Pip").actor.toggleStatusEffect("dead", { active });
const skull = (seat, defeated) => seat.combatant("Pip").update({ defeated });
const addRow = (seat, row = ROW) => seat.combat.createEmbeddedDocuments("Combatant", [row]);
const updateToken = (changes) => (seat) => seat.token("Pip").update(changes);

/** The battle and Foundry's own picture of Pip. */
function stateOf(night) {
  const { gm } = night;
  const { status, at, hidden, aloft = false, side, name, initiative, budget, alsoActsAt = [] } = gm.unit("Pip");
  const rows = gm.combat.combatants.filter(({ tokenId }) => tokenId === PIP);
  const token = gm.token("Pip")._source;
  return {
    ...{ status, at, hidden, aloft, side, name, initiative, actions: budget.actions, turns: 1 + alsoActsAt.length },
    rows: rows.map((row) => row.initiative),
    shown: [token.hidden, token.elevation > 0, rows.some((row) => row.hidden), rows.some((row) => row.isDefeated)],
    line: night.lineUnder("Pip"),
    tracker: night.tracker,
    awaited: gm.awaited,
  };
}

/**
 * `refused` is the reason that Bob is given, and the edit is then taken back. `stands` is what changes otherwise. An edit
 * that has both is refused under Block alone. `logged` is the event that is logged in Bob's name.
 */
const EDITS = {
  "puts the skull on": { edit: (bob) => skull(bob, true), refused: GM_ONLY },
  "gives it the dead status": { edit: (bob) => markDead(bob, true), refused: GM_ONLY },
  "takes the GM's skull off": { before: (gm) => skull(gm, true), edit: (bob) => skull(bob, false), refused: GM_ONLY },
  "takes the GM's dead status off": {
    before: (gm) => gm.api.submit({ type: "setTurn", unit: PIP }).then(() => markDead(gm, true)),
    edit: (bob) => markDead(bob, false),
    refused: GM_ONLY,
  },
  "takes the skull off after it has left": {
    before: (gm) => gm.api.submit({ type: "remove", unit: PIP }).then(() => skull(gm, true)),
    edit: (bob) => skull(bob, false),
    refused: GM_ONLY,
    // It stays out of the fight, and needs no skull for that.
    remains: { shown: [false, false, false, false] },
  },
  "hides its token": { edit: updateToken({ hidden: true }), refused: GM_ONLY },
  "shows its hidden token": {
    before: updateToken({ hidden: true }),
    edit: updateToken({ hidden: false }),
    refused: GM_ONLY,
  },
  "gives it a second row": { edit: addRow, refused: GM_ONLY },
  "deletes its row": { edit: (bob) => bob.combatant("Pip").delete(), refused: GM_ONLY },
  "gives it a row after the GM has deleted its last": {
    before: (gm) => gm.combatant("Pip").delete(),
    edit: addRow,
    refused: /Pip is out of the fight/,
  },
  "changes its initiative": {
    edit: (bob) => bob.combatant("Pip").update({ initiative: 30 }),
    refused: /only the GM can change an initiative/,
    stands: { initiative: 30, rows: [30] },
  },
  "rolls the initiative that the GM has cleared": {
    before: (gm) =>
      gm
        .combatant("Pip")
        .update({ initiative: null })
        .then(() => gm.combat.update({ turn: 0 })),
    edit: (bob) => bob.combatant("Pip").update({ initiative: 1 }),
    stands: { initiative: 1, rows: [1] },
  },
  "ends its turn": {
    edit: (bob) => bob.combat.nextTurn(),
    stands: { tracker: "1 Goblin 1", awaited: ["Goblin 1"] },
    logged: "turnStarted",
  },
  "skips the goblin's turn": { edit: (bob) => bob.combat.update({ turn: 2 }), refused: /only end their own turn/ },
  "opens the next round": { edit: (bob) => bob.combat.nextRound(), refused: /only end their own turn/ },
  "goes back to before the fight": { edit: (bob) => bob.combat.previousTurn(), refused: /only end their own turn/ },
  "raises it, though it cannot fly": {
    edit: updateToken({ elevation: 30 }),
    refused: /Pip cannot fly/,
    stands: { aloft: true, actions: 0, shown: [false, true, false, false] },
    logged: "tookOff",
  },
  "raises it once it flies, which costs its Move": {
    before: (gm) => gm.api.submit({ type: "setFlight", units: [PIP], flies: true }),
    edit: updateToken({ elevation: 30 }),
    stands: { aloft: true, actions: 0, shown: [false, true, false, false] },
    logged: "tookOff",
  },
  ...Object.fromEntries(
    [{ method: "paste" }, { method: "undo" }, { noHook: true }].map((options) => [
      `moves it to the front line with ${JSON.stringify(options)}`,
      {
        edit: (bob) => bob.token("Pip").move({ x: 1600, y: 1200 }, options),
        stands: { at: "front", actions: 0, line: "allies front" },
        logged: "moved",
      },
    ]),
  ),
  "resizes it while moving it": { edit: updateToken({ x: 1600, width: 2, height: 2 }), stands: {} },
  "makes it hostile": { edit: updateToken({ disposition: -1 }), stands: {} },
  "renames it": {
    edit: updateToken({ name: "Pippin" }),
    stands: { name: "Pippin", tracker: "1 Pippin", awaited: ["Pippin"] },
  },
  "sets its HP to 0, and the game system marks it": {
    edit: (bob) => setHp(bob, 0).then(() => markDead(bob, true)),
    stands: { status: "down", shown: [false, false, false, true] },
    logged: "fell",
  },
  "heals it, and the game system takes the mark off": {
    before: (gm) => setHp(gm, 0).then(() => markDead(gm, true)),
    edit: (bob) => setHp(bob, 5).then(() => markDead(bob, false)),
    stands: { status: "active", shown: [false, false, false, false] },
    logged: "rose",
  },
};

async function doAs(night, seat, act) {
  await night.table.run(act(seat));
  await night.table.settle();
}

const toldTo = ({ game, client }) => [
  ...game.messages.filter(({ whisper }) => whisper.includes(game.user.id)).map(({ content }) => content),
  ...client.notifications.map(({ message }) => message),
];

describe.each(["block", "warn", "off"])("under %s, Pip's player", (enforcement) => {
  test.each(Object.keys(EDITS))("%s", async (name) => {
    const { before, edit, refused, stands, remains, logged } = EDITS[name];
    const night = await fight({ encounter: ambush({ enforcement }) });
    const { gm, bob } = night;
    if (before) await doAs(night, gm, before);
    const [state, from, told] = [stateOf(night), night.log.length, toldTo(bob).length];
    await doAs(night, bob, edit);

    const isRefused = !stands || (!!refused && enforcement === "block");
    const entries = night.log.slice(from);
    expect(stateOf(night)).toEqual({ ...state, ...(isRefused ? remains : stands) });
    expect(toldTo(bob).slice(told)).toEqual(isRefused ? [expect.stringMatching(refused)] : []);
    if (isRefused) expect(entries).toEqual([]);
    expect(entries.map(({ by }) => by)).not.toContain(gm.game.user.id);
    const entry = entries.find(({ events }) => events.some(({ type }) => type === logged));
    if (logged && !isRefused) expect(entry).toMatchObject({ by: bob.game.user.id, senderName: "Bob" });
  });
});

test.each([
  ["hide a row", (bob) => bob.combatant("Pip").update({ hidden: true })],
  ["point a row at another token", (bob) => bob.combatant("Pip").update({ tokenId: unit("Goblin 1") })],
  ["mark an enemy", (bob) => bob.combatant("Goblin 1").update({ defeated: true })],
  ["delete a token", (bob) => bob.token("Pip").delete()],
  ["paste a copy of a token", (bob) => bob.scene.createEmbeddedDocuments("Token", [bob.token("Pip").toObject()])],
])("Foundry itself does not let a player %s", async (_what, edit) => {
  const { table, bob } = await fight();
  await expect(table.run(edit(bob))).rejects.toThrow(/permission/);
});

test("a player's token that joins late does so in the player's name, and may roll its initiative", async () => {
  const encounter = ambush();
  enlist(encounter, "Wolf", { actorId: idOf("Pip") });
  encounter.combats[0].combatants.pop();
  const night = await fight({ encounter });
  const { gm, bob } = night;
  await doAs(night, bob, (seat) => addRow(seat, { sceneId: SCENE, tokenId: unit("Wolf") }));
  expect(night.log.findLast(({ events }) => events[0]?.type === "joined").senderName).toBe("Bob");
  await doAs(night, bob, (seat) => seat.combatant("Wolf").update({ initiative: 2 }));
  expect([gm.unit("Wolf").initiative, toldTo(bob)]).toEqual([2, []]);
});

test("players who end their turns faster than the GM's tab follows both count", async () => {
  const night = await fight();
  const { table, gm, alice, bob } = night;
  await doAs(night, gm, (seat) => seat.combatant("Goblin 1").update({ initiative: 1 }));
  alice.client.Hooks.once("updateCombat", () => void alice.combat.nextTurn());
  await table.run(bob.combat.nextTurn());
  await table.settle();
  expect([night.tracker, gm.awaited]).toEqual(["1 Goblin 2", ["Goblin 2"]]);
});

describe("the skull of a destroyed unit", () => {
  async function wrecked(enforcement) {
    const encounter = readyFor("ground");
    const flags = encounter.scenes[0].flags["battle-zones"];
    flags.setup = JSON.stringify({ ...JSON.parse(flags.setup), enforcement });
    const night = await host({ encounter });
    const { table, gm } = night;
    await table.run(gm.combat.startCombat());
    const places = gm.battle.units.map(({ id }) => ({ unit: id, at: [3, 3] }));
    await gm.play({ type: "deploy", places }, { type: "approve" }, { type: "remove", unit: unit("Kestrel") });
    night.alice = await night.join("Alice");
    return night;
  }
  const takeOff = (seat) => seat.combatant("Kestrel").update({ defeated: false });
  const outcomeOf = (night) => [night.gm.unit("Kestrel").status, night.cards.at(-1).content];

  test("is the GM's to take off", async () => {
    const night = await wrecked("block");
    await doAs(night, night.gm, takeOff);
    expect(outcomeOf(night)).toEqual(["active", expect.stringContaining("The GM places Kestrel")]);
  });

  test.each(["block", "warn"])("is put back under %s, if its player took it off with no GM online", async (mode) => {
    const night = await wrecked(mode);
    night.gm.client.close();
    await night.table.settle();
    await doAs(night, night.alice, takeOff);
    night.alice.client.close();
    night.gm = await night.join("Gamemaster");
    await night.table.settle();
    expect(outcomeOf(night)).toEqual(["gone", expect.stringContaining("The change to Kestrel does not count")]);
    expect(night.gm.combatant("Kestrel").defeated).toBe(true);
  });
});

describe("a GM's edit of a player's unit stands", () => {
  const CORRECTIONS = {
    "a skull": [(gm) => skull(gm, true), { status: "down" }],
    hiding: [updateToken({ hidden: true }), { hidden: true }],
    "an initiative": [(gm) => gm.combatant("Pip").update({ initiative: 30 }), { initiative: 30 }],
    "a second row": [addRow, { turns: 2 }],
    "a deleted row": [(gm) => gm.combatant("Pip").delete(), { status: "gone", rows: [] }],
    "a height": [updateToken({ elevation: 30 }), { aloft: true, actions: 1 }],
  };
  const enable = (seat, enabled) => seat.scene.update({ flags: setupFlags({ enabled }) });

  async function reload(night) {
    night.gm.client.close();
    night.gm = await night.join("Gamemaster");
    await night.table.settle();
  }

  describe.each(Object.keys(CORRECTIONS))("%s", (name) => {
    const [edit, expected] = CORRECTIONS[name];

    test("made just before a reload, though its player was refused the same", async () => {
      const night = await fight();
      await doAs(night, night.bob, edit);
      const told = toldTo(night.bob);
      void edit(night.gm);
      night.gm.client.Hooks.on("preUpdateCombat", () => false);
      await night.table.advance(100);
      await reload(night);
      expect(stateOf(night)).toMatchObject(expected);
      expect(toldTo(night.bob).filter((text) => /does not count/.test(text))).toEqual(told);
    });

    test("made while the scene was disabled, in an earlier sitting", async () => {
      const night = await fight();
      await doAs(night, night.gm, (gm) => enable(gm, false));
      await doAs(night, night.gm, edit);
      await reload(night);
      await doAs(night, night.gm, (gm) => enable(gm, true));
      expect(stateOf(night)).toMatchObject(expected);
    });

    test("made by an assistant", async () => {
      const night = await fight();
      await doAs(night, await night.join("Helper"), edit);
      expect(stateOf(night)).toMatchObject(expected);
    });
  });
});

test.each([
  ["the player's tab", "bob"],
  ["the GM's tab", "gm"],
])("an initiative that the game system draws anew on %s, as a player ends the round, stands", async (_, who) => {
  const night = await fight();
  const { gm, bob } = night;
  await doAs(night, gm, (seat) => seat.combatant("Pip").update({ initiative: -5 }));
  await doAs(night, gm, (seat) => seat.combat.update({ round: 2, turn: seat.combat.turns.length - 1 }));
  expect(gm.awaited).toEqual(["Pip"]);
  night[who].client.Hooks.once("updateCombat", () => void night[who].combatant("Pip").update({ initiative: 2 }));
  await doAs(night, bob, (seat) => seat.combat.nextTurn());
  expect([gm.unit("Pip").initiative, night.tracker, gm.awaited]).toEqual([2, "3 Goblin 1", ["Goblin 1"]]);
  expect(toldTo(bob).filter((text) => /only/.test(text))).toEqual([]);
});

test("a turn that a player ends with no GM online stands", async () => {
  const night = await fight();
  await night.bob.play(end("Pip"));
  await night.gm.play(end("Goblin 1"));
  night.gm.client.close();
  await doAs(night, night.alice, (seat) => seat.combat.nextTurn());
  night.gm = await night.join("Gamemaster");
  await night.table.settle();
  expect([night.gm.awaited, night.log.at(-1).by]).toEqual([["Goblin 2"], ""]);
});
