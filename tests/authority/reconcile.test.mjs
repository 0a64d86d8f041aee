import { keeperOf } from "./keeper.mjs";
import { describe, expect, test } from "vitest";
import { MAX_SYNC_STEPS, reconcile } from "../../src/authority/reconcile";
import { executeAll } from "../../src/authority/saves";
import { createBattle } from "../../src/public-engine";

const SEEN = { home: { x: 0, y: 0 }, listed: true, hidden: false, tokenHidden: false, defeated: false, spent: false };
const HIDDEN = { hidden: true, tokenHidden: true };

const UNITS = [
  { id: "a", side: "allies", initiative: 30, at: "front" },
  { id: "b", side: "allies", initiative: 20, at: "front" },
  { id: "x", side: "enemies", initiative: 10, at: "front" },
];
const LINES = { rules: "lines", units: UNITS };
const BY_SIDES = { ...LINES, options: { turnOrder: "sides" } };
const GROUND = {
  rules: "ground",
  board: { width: 3, height: 1 },
  units: UNITS.map((unit, index) => ({ ...unit, type: "tank", at: [index, 0] })),
};

/**
 * A host that agrees with a new battle but for what a case says: `played` are commands that the battle has had, `last`
 * and `now` change each unit's stored and present snapshot, and `rows` changes or adds rows. Null leaves one out.
 */
function tableOf({ setup = LINES, played = [], last = {}, now = {}, rows = {}, order, ...more }) {
  const known = new Map(UNITS.map(({ id, initiative, side }) => [id, { initiative, isAlly: side === "allies" }]));
  const stored = [...known.keys()].filter((id) => last[id] !== null).map((id) => [id, { ...SEEN, ...last[id] }]);
  const ids = order ?? [...new Set([...known.keys(), ...Object.keys(rows)])].filter((id) => rows[id] !== null);
  const rowOf = (id) => ({
    id,
    name: id,
    initiative: 1,
    ...known.get(id),
    snapshot: { ...SEEN, ...now[id] },
    ...rows[id],
  });
  return {
    battle: executeAll(createBattle(setup).battle, played).battle,
    snapshots: new Map(stored),
    host: { rows: ids.map(rowOf), boardCommands: [], countsCasualties: true, ...more },
  };
}

const reconcileAt = ({ battle, snapshots, host }) =>
  reconcile(keeperOf(battle).ledger, { ...host, lastSeen: (id) => snapshots.get(id) });

/** Does what a host does: saves each step and asks again, until there is none. */
function follow(given) {
  let { battle, snapshots, host } = tableOf(given);
  const steps = [];
  while (steps.length < MAX_SYNC_STEPS) {
    const { step, unfollowed } = reconcileAt({ battle, snapshots, host });
    if (!step) return { steps, commands: steps.flatMap(({ commands }) => commands), snapshots, unfollowed };
    steps.push(step);
    battle = executeAll(battle, step.commands).battle;
    snapshots = new Map([...snapshots, ...(step.snapshots ?? [])]);
    // These come from comparing the host with the battle, so a host stops reporting them once they are saved.
    if (step.followsTracker) host = { ...host, trackerMove: undefined };
    if (step.commands === host.boardCommands) host = { ...host, boardCommands: [] };
    if (step.commands === host.corrections) host = { ...host, corrections: [] };
  }
  throw new Error("The battle never came into step with the host.");
}

const recruit = (id, more) => ({ id, name: id, initiative: 1, side: "enemies", hidden: false, ...more });
const join = (...units) => ({ type: "join", units, returning: true });
const remove = (unit) => ({ type: "remove", unit });
const rename = (unit, name) => ({ type: "rename", unit, name });
const setDown = (units, down = true) => ({ type: "setDown", units, down });
const setHidden = (units, hidden = true) => ({ type: "setHidden", units, hidden });
const setTurn = (unit, round = 1) => ({ type: "setTurn", unit, round });
const endTurn = (unit) => ({ type: "endTurn", unit });
const setOrder = (initiatives) => ({
  type: "setOrder",
  order: Object.entries(initiatives).map(([unit, initiative]) => ({ unit, initiative })),
});
const tracker = (from, ahead, { forwards = true, round = 1 } = {}) => ({
  trackerMove: { from, forwards, ahead: ahead.map((unit) => ({ unit, round })) },
});

const UNLISTED = { listed: false };
const SKIPPED = { skippedWhenDown: true };
const UNDOABLE = true;
const MARKED = { defeated: true };
const atHp = (hp) => ({ spent: true, hp });
const place = (unit, at) => ({ type: "place", unit, at, override: true });

/** Each case: what it shows, the table, the commands that follow, and whether they can be undone. */
const CASES = {
  rows: [
    [
      "new rows join in one command, with their side, hiding and fields",
      { rows: { m: { isAlly: true, recruit: { surprised: true } }, n: {} }, now: { n: HIDDEN } },
      [join(recruit("m", { side: "allies", surprised: true }), recruit("n", { hidden: true }))],
    ],
    ["a token with no row in the tracker does not join", { rows: { n: {} }, now: { n: UNLISTED } }, []],
    ["a unit that has left stays out while its row remains", { played: [remove("x")] }, []],
    [
      "a unit that has left returns when it is listed again",
      { played: [remove("x")], last: { x: UNLISTED } },
      [join(recruit("x", { initiative: 10 }))],
    ],
    ["a unit that is in the battle and was never seen does not join twice", { last: { x: null } }, []],
    ["a deleted token leaves for good", { rows: { x: null } }, [remove("x")]],
    ["a deleted token that had already left needs nothing", { played: [remove("x")], rows: { x: null } }, []],
    ["a unit that a macro added needs no row", { rows: { x: null }, last: { x: null } }, []],
    ["a row taken out of the tracker leaves", { now: { x: UNLISTED } }, [remove("x")], UNDOABLE],
    ["undoing that is not overruled", { now: { x: UNLISTED }, last: { x: UNLISTED } }, []],
    ["clearing the whole tracker removes nobody", { now: { a: UNLISTED, b: UNLISTED, x: UNLISTED } }, []],
    ["a new order is taken over", { order: ["a", "x", "b"] }, [setOrder({ a: 30, x: 10, b: 20 })]],
    ["so is a new initiative", { rows: { x: { initiative: null } } }, [setOrder({ a: 30, b: 20, x: null })]],
    ["so is a new name", { rows: { b: { name: "Bea" } } }, [rename("b", "Bea")]],
  ],
  hiding: [
    ["hiding a token hides its unit", { now: { b: HIDDEN, x: HIDDEN } }, [setHidden(["b", "x"])], UNDOABLE],
    ["so does hiding only its row", { now: { x: { hidden: true } } }, [setHidden(["x"])], UNDOABLE],
    [
      "showing the token reveals it, though its row is still hidden",
      { played: [setHidden(["x"])], last: { x: HIDDEN }, now: { x: { hidden: true } } },
      [setHidden(["x"], false)],
      UNDOABLE,
    ],
    ["a unit that the GM has hidden in the battle stays so", { played: [setHidden(["x"])] }, []],
    [
      "a token that follows the battle into hiding needs nothing",
      { played: [setHidden(["x"])], now: { x: HIDDEN } },
      [],
    ],
  ],
  casualties: [
    [
      "all who fell fall in one command",
      { now: { b: { spent: true }, x: { defeated: true } } },
      [setDown(["b", "x"])],
      UNDOABLE,
    ],
    ["nobody falls while damage is still being dealt", { now: { x: { spent: true } }, countsCasualties: false }, []],
    [
      "the healed rise before the wounded fall",
      { played: [setDown(["x"])], last: { x: { spent: true } }, now: { b: { spent: true } } },
      [setDown(["x"], false), setDown(["b"])],
      UNDOABLE,
    ],
    [
      "taking off the mark outweighs 0 HP",
      { played: [setDown(["x"])], last: { x: { defeated: true, spent: true } }, now: { x: { spent: true } } },
      [setDown(["x"], false)],
      UNDOABLE,
    ],
    ["an undone fall is not repeated", { last: { x: { spent: true } }, now: { x: { spent: true } } }, []],
    ["until it is damaged again", { last: { x: atHp(0) }, now: { x: atHp(-3) } }, [setDown(["x"])], UNDOABLE],
    ["healing that leaves it below 0 does not fell it", { last: { x: atHp(-3) }, now: { x: atHp(-1) } }, []],
    ["nor raise it", { played: [setDown(["x"])], last: { x: atHp(-3) }, now: { x: atHp(-1) } }, []],
    ["nor does HP that was never noted", { last: { x: { spent: true } }, now: { x: atHp(-3) } }, []],
    [
      "taking the mark off a unit that has left brings it back where newcomers enter",
      { played: [remove("x")], last: { x: MARKED } },
      [place("x", "far")],
      UNDOABLE,
    ],
    ["healing it does not", { played: [remove("x")], last: { x: atHp(0) } }, []],
    [
      "on squares it comes back where its token is",
      {
        setup: GROUND,
        played: [remove("x")],
        last: { x: MARKED },
        rows: { x: { recruit: { type: "tank", at: [2, 0] } } },
      },
      [place("x", [2, 0])],
      UNDOABLE,
    ],
    [
      "during seating it joins the queue again, on the side that it had",
      {
        setup: { rules: "lines", units: UNITS.map(({ at, ...unit }) => unit) },
        played: [remove("x")],
        last: { x: MARKED },
        rows: { x: { isAlly: true } },
      },
      [join(recruit("x", { initiative: 10 }))],
      UNDOABLE,
    ],
    [
      "taking the mark off a soldier who is knocked down stands it up",
      {
        setup: { ...GROUND, units: GROUND.units.map((unit) => ({ ...unit, type: "infantry", player: "Ann" })) },
        played: [{ type: "correct", unit: "x", hp: 0 }],
        last: { x: MARKED },
      },
      [{ type: "correct", unit: "x", hp: 1 }],
      UNDOABLE,
    ],
    [
      "where the battle keeps HP, the defeated leave",
      { setup: GROUND, now: { x: { defeated: true } } },
      [remove("x")],
      UNDOABLE,
    ],
  ],
  tracker: [
    ["the turn goes where the tracker goes", tracker("a", ["b", "x"]), [setTurn("b")], UNDOABLE],
    ["and so does the round", tracker("a", ["a"], { round: 2 }), [setTurn("a", 2)], UNDOABLE],
    ["its first position cannot be undone", tracker(null, ["b"]), [setTurn("b")]],
    ["a tracker that has followed the battle needs nothing", tracker("x", ["a", "b"]), []],
    [
      "rows that are unknown or gone are passed over",
      { played: [remove("b")], ...tracker("a", ["stranger", "b", "x"]) },
      [setTurn("x")],
      UNDOABLE,
    ],
    ["the fallen get their turn", { played: [setDown(["b"])], ...tracker("a", ["b", "x"]) }, [setTurn("b")], UNDOABLE],
    [
      "unless the tracker skips them",
      { played: [setDown(["b"])], rows: { b: SKIPPED }, ...tracker("a", ["b", "x"]) },
      [setTurn("x")],
      UNDOABLE,
    ],
    ["a skipped unit's own turn is ended", { played: [setDown(["a"])], rows: { a: SKIPPED } }, [endTurn("a")]],
    [
      "leaving a skipped unit cannot be undone",
      { played: [setDown(["a"])], rows: { a: SKIPPED }, ...tracker("a", ["x"]) },
      [setTurn("x")],
    ],
    [
      "with everybody down nobody is skipped",
      { played: [setDown(["a", "b", "x"])], rows: { a: SKIPPED, b: SKIPPED, x: SKIPPED } },
      [],
    ],
    ["by sides, next turn ends the turn shown", { setup: BY_SIDES, ...tracker("b", ["x"]) }, [endTurn("b")], UNDOABLE],
    ["by sides, going back does nothing", { setup: BY_SIDES, ...tracker("b", ["a"], { forwards: false }) }, []],
    ["by sides, nor does leaving a unit that is not acting", { setup: BY_SIDES, ...tracker("x", ["a"]) }, []],
  ],
  "the host's own commands": [
    ["the board's cannot be undone", { boardCommands: [setDown(["x"])] }, [setDown(["x"])]],
    ["a correction can", { corrections: [setDown(["x"])] }, [setDown(["x"])], UNDOABLE],
  ],
};

describe.each(Object.entries(CASES))("%s", (_, cases) => {
  test.each(cases)("%s", (_name, given, expected, undoable = false) => {
    const { steps, commands, unfollowed } = follow(given);
    expect(commands).toEqual(expected);
    expect(unfollowed).toEqual([]);
    const saved = steps.filter((step) => step.commands.length > 0);
    expect(saved.map((step) => step.undoable ?? false)).toEqual(expected.length > 0 ? [undoable] : []);
  });
});

test("a host that agrees with the battle needs no save", () => {
  expect(follow({}).steps).toEqual([]);
});

test("many changes at once are followed roster first and turn last", () => {
  const { commands } = follow({
    rows: { b: null, x: { name: "Xan" }, n: {} },
    now: { a: HIDDEN, n: { spent: true } },
    ...tracker("a", ["n"]),
  });
  const expected = [
    join(recruit("n")),
    remove("b"),
    rename("x", "Xan"),
    setHidden(["a"]),
    setDown(["n"]),
    setTurn("n"),
  ];
  expect(commands).toEqual(expected);
});

test("a unit with no row cannot be brought back by its mark, and the GM is told", () => {
  const { steps } = follow({ played: [remove("x")], last: { x: { ...MARKED, ...UNLISTED } }, now: { x: UNLISTED } });
  expect(steps).toMatchObject([{ commands: [], declined: [{ code: "unitGone", unit: "x" }] }]);
});

describe.each(["initiative", "sides"])("under the turn order %s, the tracker is put back", (turnOrder) => {
  const gridless = {
    setup: { rules: "gridless", board: { method: "landmarks", landmarks: [{ id: "well" }] }, options: { turnOrder } },
    units: () => ({ at: "close:well" }),
    played: [{ type: "move", unit: "a", to: "open" }],
  };
  const ground = {
    setup: { rules: "ground", board: { width: 3, height: 1 }, options: { turnOrder } },
    units: (id) =>
      id === "a" ? { type: "heavyWalker", at: [0, 0] } : { type: "infantry", at: [id === "x" ? 1 : 0, 0] },
    played: [
      {
        type: "move",
        unit: "a",
        path: [
          [1, 0],
          [2, 0],
        ],
        override: true,
      },
    ],
  };
  test.each([
    ["a parting attack", gridless],
    ["a counterattack", ground],
  ])("while a move waits for %s", (_, { setup, units, played }) => {
    const given = { setup: { ...setup, units: UNITS.map((unit) => ({ ...unit, ...units(unit.id) })) }, played };
    const { steps } = follow({ ...given, ...tracker("a", ["b"]) });
    expect(steps).toEqual([
      { commands: [], followsTracker: true, holdsTurn: true, declined: [{ code: "answerAwaited" }] },
    ]);
  });
});

const MOVED = { home: { x: 5, y: 5 } };

test.each([
  ["a newcomer's home is where it stands", { rows: { n: {} }, now: { n: MOVED } }, "n", MOVED],
  ["one that returns keeps its home", { played: [remove("x")], last: { x: UNLISTED }, now: { x: MOVED } }, "x", {}],
  ["so does one that falls", { now: { x: { ...MOVED, spent: true } } }, "x", { spent: true }],
  ["a deleted token is no longer listed", { rows: { x: null } }, "x", UNLISTED],
  ["a row that is put back is listed again", { last: { x: UNLISTED } }, "x", {}],
])("in the stored snapshots, %s", (_, given, id, expected) => {
  expect(follow(given).snapshots.get(id)).toEqual({ ...SEEN, ...expected });
});

test.each([
  [
    "a row that cannot join",
    { rows: { m: {}, n: { name: "Nix", recruit: { at: "sky" } } } },
    [join(recruit("m"))],
    { name: "Nix", problem: { code: "invalid", cause: "badField", field: "units.0.at" } },
  ],
  [
    "a row beyond the host's limit",
    { rows: { m: {}, n: {} }, mostUnits: 4 },
    [join(recruit("m"))],
    { name: "n", problem: { code: "invalid", cause: "tooManyUnits", limit: 4 } },
  ],
  [
    "a step that is refused",
    { boardCommands: [endTurn("x")], now: { x: HIDDEN } },
    [setHidden(["x"])],
    { problem: { code: "notItsTurn", unit: "x" } },
  ],
])("%s is reported, and holds up nothing else", (_, given, commands, reported) => {
  expect(follow(given)).toMatchObject({ commands, unfollowed: [reported] });
});

test("a unit that is hidden and renamed at once is hidden first", () => {
  const change = { now: { x: HIDDEN }, rows: { x: { name: "Vampire" } } };
  const nextFor = (table) => reconcileAt(table).step.commands;
  const hide = { type: "setHidden", units: ["x"], hidden: true };
  expect(nextFor(tableOf(change))).toEqual([hide]);
  expect(nextFor(tableOf({ ...change, played: [hide], last: { x: HIDDEN } }))).toEqual([
    { type: "rename", unit: "x", name: "Vampire" },
  ]);
});
