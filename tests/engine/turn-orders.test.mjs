import { describe, expect, test } from "vitest";
import { findUnitByAnyId } from "../../src/engine/battle";
import { matchesRows, turnOrderOfRows } from "../../src/engine/turn-orders";
import { turnKey } from "../../src/engine/turns";
import { choices, createBattle, execute } from "../../src/public-engine";
import { ally, attack, awaited, codeOf, end, enemy, linesBattle, play } from "../rules/lines/fight.mjs";

const four = (options, boss) =>
  linesBattle([ally("a", "front"), enemy("x", "front", boss), ally("b", "front"), enemy("y", "front")], options);
const pass = (unit, next) => ({ type: "endTurn", unit, next });
const take = (unit) => ({ type: "takeTurn", unit });
const give = (unit, more) => ({ type: "setTurn", unit, ...more });
const strike = (unit) => attack(unit, "melee", "ab".includes(unit) ? "x" : "a");
const where = (battle) => [battle.round, ...awaited(battle)];
const unitIn = (battle, id) => battle.units.find((unit) => unit.id === id);
const [CLEAR, GO_ON, NEXT_ROUND] = [{ type: "clearTurn" }, { type: "endPhase" }, { type: "nextRound" }];

/** Who has a turn in the rest of the round. Each strikes, so each turn must be fresh. */
function restOfRound(start) {
  const turns = [];
  for (let battle = start; battle.round === start.round;) {
    const [unit] = awaited(battle);
    turns.push(unit);
    battle = play(battle, strike(unit), end(unit));
  }
  return turns.join(" ");
}

test.each([
  ["initiative", "invalid"],
  ["sides", "invalid"],
  ["popcorn", undefined],
  ["free", undefined],
])("under %s, a missing initiative is refused with %s", (turnOrder, code) => {
  expect(createBattle({ rules: "lines", options: { turnOrder }, units: [ally("a", "front")] }).error?.code).toBe(code);
});

describe("popcorn", () => {
  const start = () => four({ turnOrder: "popcorn" });

  test("whoever is passed over still acts", () => expect(restOfRound(play(start(), pass("a", "y")))).toBe("y x b"));

  test.each([
    ["a", "alreadyActed"],
    ["y", "alreadyActed"],
    ["b", "noSuchTarget"],
    ["nobody", "invalid"],
    ["x", "ok"],
  ])("naming %s is %s", (next, code) => {
    expect(codeOf(play(start(), pass("a", "y"), { type: "remove", unit: "b" }), pass("y", next))).toBe(code);
  });

  test("the last to act may open the next round itself", () => {
    const opened = play(start(), end("a"), end("x"), end("b"), strike("y"), pass("y", "y"));
    expect([opened.round, restOfRound(opened)]).toEqual([2, "y a x b"]);
  });

  test("no hidden unit is offered as the next", () => {
    const offered = choices(four({ turnOrder: "popcorn" }, { hidden: true }), "a");
    expect(offered.flatMap(({ command }) => command.next ?? [])).toEqual(["b", "y"]);
  });

  test("a unit from which the GM takes an unused turn has yet to act", () => {
    expect(restOfRound(play(start(), give("b")))).toBe("b a x y");
    expect(restOfRound(play(start(), strike("a"), give("b")))).toBe("b x y");
  });

  test("the other orders ignore who is named", () => expect(where(play(four(), pass("a", "y")))).toEqual([1, "x"]));
});

describe("free turns", () => {
  const start = () => four({ turnOrder: "free" });

  test("one unit holds the turn at a time, and each turn is fresh and has a key of its own", () => {
    const first = play(start(), take("b"), strike("b"));
    expect([codeOf(first, take("a")), codeOf(first, { ...take("b"), override: true })]).toEqual([
      "turnTaken",
      "turnTaken",
    ]);
    const second = play(first, end("b"), take("b"));
    expect([where(second), codeOf(second, strike("b"))]).toEqual([[1, "b"], "ok"]);
    expect(turnKey(second)).not.toBe(turnKey(first));
  });

  test("the next round ends the turn, and begins with nobody", () => {
    expect([where(start()), where(play(start(), take("b"), NEXT_ROUND))]).toEqual([[1], [2]]);
  });

  test.each([take("b"), NEXT_ROUND])("%j is refused under initiative", (command) => {
    expect(codeOf(four(), command)).toBe("turnsNotFree");
  });
});

describe("several turns", () => {
  test.each([
    [[48], "a x b x y"],
    [[99, 1], "x a x b y x"],
    [[49], "a x x b y"],
  ])("also acting at %j gives the round %s", (alsoActsAt, round) => {
    expect(restOfRound(four({}, { alsoActsAt }))).toBe(round);
  });

  test("the GM can name either turn, and neither is refreshed twice", () => {
    const start = four({}, { alsoActsAt: [48] });
    expect(restOfRound(play(start, give("x", { slot: 1 })))).toBe("x y");
    const again = play(start, give("x"), strike("x"), give("x", { slot: 1 }), strike("x"), give("x", { slot: 0 }));
    expect([codeOf(again, strike("x")), codeOf(again, give("x", { slot: 2 }))]).toEqual(["noActionsLeft", "invalid"]);
  });

  test("a tracker's rows give turns exactly where they stand, whatever their numbers", () => {
    const rows = [..."axybyx"].map((unit, index) => ({ unit, initiative: index % 2 ? null : index }));
    const ordered = play(four(), { type: "setOrder", order: turnOrderOfRows(rows) });
    expect([matchesRows(four(), rows), matchesRows(ordered, rows), restOfRound(ordered)]).toEqual([
      false,
      true,
      "a x y b y x",
    ]);
    expect(restOfRound(play(ordered, { type: "setOrder", order: turnOrderOfRows(rows.slice(0, 4)) }))).toBe("a x y b");
  });
});

describe.each(["initiative", "sides", "popcorn"])("under %s", (turnOrder) => {
  const start = () => four({ turnOrder });

  test.each([2, 5])("rounds opened by mistake up to %i give nothing back and cost nothing", (last) => {
    const mistakes = Array.from({ length: last - 1 }, (_, index) => give("a", { round: index + 2 }));
    const back = play(start(), strike("a"), ...mistakes, give("a", { round: 1 }));
    expect(codeOf(back, strike("a"))).toBe("noActionsLeft");
    let battle = back;
    while (battle.round === 1) battle = play(battle, GO_ON);
    expect(restOfRound(battle)).toHaveLength("a x b y".length);
  });

  test("a turn that was opened and taken back still comes", () => {
    const back = play(start(), GO_ON, give("a"), GO_ON);
    expect([back.round, awaited(back)[0]]).toEqual([1, "x"]);
  });

  test("the turn stays with nobody until the order goes on", () => {
    const waiting = play(start(), CLEAR, { type: "remove", unit: "y" });
    expect([where(waiting), where(play(waiting, GO_ON))]).toEqual([[1], [1, "x"]]);
    expect(where(play(waiting, { ...CLEAR, round: 2 }, GO_ON)).slice(0, 2)).toEqual([2, "a"]);
  });
});

test("a side that a reroll puts second has not had the phase that it did not use", () => {
  const order = [..."xyab"].map((unit, index) => ({ unit, initiative: 9 - index }));
  expect(restOfRound(play(four({ turnOrder: "sides" }), { type: "setOrder", order }, give("x")))).toBe("x y a b");
});

test("a forgotten turn takes back the reaction that it restored, and still owes its action", () => {
  const reaction = { ...strike("x"), reaction: true };
  const back = play(four({ reactionCostsAction: true }), reaction, end("a"), give("a"));
  expect([codeOf(back, reaction), codeOf(play(back, end("a")), strike("x"))]).toEqual([
    "reactionSpent",
    "noActionsLeft",
  ]);
});

describe("on the Ground Grid, a round opened by mistake", () => {
  const units = [
    { id: "a", side: "allies", initiative: 2, type: "infantry", at: [0, 0], player: "p" },
    { id: "x", side: "enemies", initiative: 1, type: "infantry", at: [1, 0] },
  ];
  const start = () => createBattle({ rules: "ground", board: { width: 3, height: 3 }, units }).battle;
  const special = (battle, effect) =>
    execute(battle, { type: "special", unit: "a", dc: 0, effect, override: true }, [20]).battle;
  const MISTAKE = [give("a", { round: 3 }), give("x", { round: 1 })];

  test("ends no effect", () => {
    const boosted = special(start(), { type: "buff", targets: ["a"], stat: "move", amount: 1, rounds: 1 });
    expect(unitIn(play(boosted, MISTAKE[0]), "a").effects).toEqual([]);
    expect(unitIn(play(boosted, ...MISTAKE), "a").effects).toEqual([{ stat: "move", amount: 1, until: 2 }]);
  });

  test("is not the turn that a unit must miss", () => {
    const down = play(start(), end("a"), { type: "correct", unit: "a", hp: 0 });
    expect(unitIn(play(down, MISTAKE[0]), "a").owes).toBeNull();
    expect(unitIn(play(down, ...MISTAKE), "a")).toMatchObject({ status: "down", owes: "missTurn" });
  });
});

describe("a new id", () => {
  const setId = (unit, id) => ({ type: "setId", unit, id });

  test("keeps the unit's turn, place and spending, and its name in the log", () => {
    const renamed = play(four(), strike("a"), setId("a", "ab"));
    expect([where(renamed), codeOf(renamed, strike("ab"))]).toEqual([[1, "ab"], "noActionsLeft"]);
    expect([where(play(renamed, end("ab"))), findUnitByAnyId(renamed, "a").id]).toEqual([[1, "x"], "ab"]);
  });

  test("can be that of a unit which is gone, and of no other", () => {
    expect(codeOf(four(), setId("a", "b"))).toBe("invalid");
    expect(play(four(), { type: "remove", unit: "b" }, setId("a", "b")).units.map(({ id }) => id)).toEqual([..."bxy"]);
  });
});
