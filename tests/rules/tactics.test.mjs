import { describe, expect, test } from "vitest";
import { idsOf } from "../../src/engine/battle";
import { enemiesOf } from "../../src/engine/targeting";
import { createBattle, execute, suggest, summarize } from "../../src/public-engine";

/** Each link is written "a-b", or as `["a-b", traits]`. */
function zones(...ways) {
  const links = ways.map((way) => [way].flat()).map(([ends, traits]) => ({ between: ends.split("-"), ...traits }));
  const ids = new Set(links.flatMap(({ between }) => between));
  return { rules: "gridless", board: { method: "zones", zones: [...ids].map((id) => ({ id })), links } };
}

/** The orc follows `suggest` for some rounds, while everybody else stands still. */
function play({ orc, hero, others = [], fire = [], rounds = 1, wish, ...setup }) {
  const units = [
    { id: "orc", side: "enemies", initiative: 9, ...orc },
    { id: "hero", side: "allies", initiative: 1, ...hero },
    ...others,
  ];
  const terrain = fire.map((at) => ({ at, hazard: "6d6 fire", ...(setup.rules === "lines" && { side: "enemies" }) }));
  let { battle } = createBattle({ terrain, ...setup, units });
  const events = [];
  while (battle.round <= rounds) {
    const [unit] = summarize(battle).awaiting;
    const done = execute(battle, unit === "orc" ? suggest(battle, unit, wish) : { type: "endTurn", unit });
    events.push(...done.events.map((event) => ({ ...event, round: battle.round })));
    battle = done.battle;
  }
  const all = (type) => events.filter((event) => event.type === type && (event.unit ?? event.units[0]) === "orc");
  return { all, at: battle.units.find(({ id }) => id === "orc").at };
}

const ONE_ACTION = { actions: 1, freeMoves: 0 };
const MOVE_AND_ACTION = { actions: 1, freeMoves: 1 };
const BUDGETS = [MOVE_AND_ACTION, { actions: 2, freeMoves: 0 }, { actions: 3, freeMoves: 0 }];
const BOW = { kinds: ["ranged"] };
const GUARD = { id: "guard", side: "enemies", initiative: 5, at: "front" };
const ends = { orc: { at: "gate" }, hero: { at: "hall" } };

describe.each(BUDGETS)("with the budget %j", (options) => {
  test.each(["left", "right"])("of two equal ways a unit takes the one that is not burning (%s)", (lava) => {
    const board = zones("gate-left", "left-hall", "gate-right", "right-hall");
    const { all, at } = play({ ...board, ...ends, options, fire: [lava], rounds: 2 });
    expect([all("hazard"), at]).toEqual([[], "hall"]);
  });

  test("it makes a detour round a hazard", () => {
    const board = zones("gate-lava", "lava-hall", "gate-yard", "yard-stairs", "stairs-hall");
    const { all, at } = play({ ...board, ...ends, options, fire: ["lava"], rounds: 3 });
    expect([all("hazard"), at]).toEqual([[], "hall"]);
  });

  test("it crosses a hazard that is the only way", () => {
    const { all } = play({ ...zones("gate-lava", "lava-hall"), ...ends, options, fire: ["lava"], rounds: 3 });
    expect(all("attacked")).not.toEqual([]);
  });

  test("an archer steps out of the fire, and shoots from there", () => {
    const board = zones("gate-hall", "gate-yard", "yard-hall");
    const { all, at } = play({ ...board, ...ends, options, fire: ["gate"], wish: BOW, rounds: 2 });
    expect([at === "gate", all("attacked").length > 0, all("hazard")]).toEqual([false, true, []]);
  });

  test("a flyer flies over what lies between, and lands beside its enemy", () => {
    const board = zones(["gate-wall", { impassable: true }], "wall-yard", "yard-hall");
    const orc = { at: "gate", flies: true, aloft: true };
    const { all } = play({ ...board, ...ends, orc, options, rounds: 5 });
    expect([all("moved").at(-1).to, all("landed").length, all("attacked").length > 0]).toEqual(["yard", 1, true]);
  });
});

test.each([ONE_ACTION, ...BUDGETS])(
  "an archer leaves a burning line for one that it can shoot from, with %j",
  (options) => {
    const setup = { rules: "lines", orc: { at: "rear" }, hero: { at: "front" }, others: [GUARD] };
    const { all, at } = play({ ...setup, options, fire: ["rear"], wish: BOW, rounds: 2 });
    expect([at, all("attacked").length > 0]).toEqual(["front", true]);
  },
);

test("a flyer does not put off its attack to land in cover", () => {
  const orc = { at: "gate", flies: true, aloft: true };
  const board = zones(["gate-yard", { barrier: true }], "yard-hall");
  const { all } = play({ ...board, ...ends, orc, terrain: [{ at: "hall", cover: true }], rounds: 2 });
  expect(all("attacked").map(({ round }) => round)).toEqual([2]);
});

test("a flyer takes off where there is no way on foot", () => {
  const orc = { at: "gate", flies: true };
  const { all } = play({ ...zones(["gate-hall", { impassable: true }]), ...ends, orc, rounds: 3 });
  expect([all("tookOff").length, all("attacked").length > 0]).toEqual([1, true]);
});

test.each([
  ["a zone", { ...zones("gate-hall", "gate-yard", "yard-hall"), ...ends }, "gate"],
  ["a line", { rules: "lines", orc: { at: "far" }, hero: { at: "front" }, others: [GUARD] }, "far"],
])("a unit that is told to hold leaves %s only if it burns", (_, setup, start) => {
  const held = (fire) =>
    play({ ...setup, options: MOVE_AND_ACTION, fire, wish: { ...BOW, stance: "hold" }, rounds: 3 });
  expect([held([]).all("moved").length, held([start]).all("moved").length]).toEqual([0, 1]);
});

describe("a unit that is Engaged in a hazard", () => {
  /** The heroes close with the orc, which then plays its turn. */
  function turnOf(options, heroes) {
    const units = [...heroes, "orc"].map((id, index) => ({ id, side: id.slice(0, 3), initiative: -index, at: "pit" }));
    let { battle } = createBattle({ ...zones("pit-yard"), options, units, terrain: [{ at: "pit", hazard: "hot" }] });
    for (const unit of heroes)
      for (const deed of [{ type: "move", closeTo: "orc" }, { type: "endTurn" }])
        battle = execute(battle, { ...deed, unit }).battle;
    const deeds = [];
    while (summarize(battle).awaiting[0] === "orc") {
      deeds.push(suggest(battle, "orc"));
      battle = execute(battle, deeds.at(-1)).battle;
    }
    return deeds.map(({ type, to }) => (to ? `${type} ${to}` : type));
  }

  test.each([
    [BUDGETS[1], ["hero1", "hero2"], ["attack", "disengage yard", "endTurn"]],
    [BUDGETS[2], ["hero1"], ["attack", "attack", "disengage yard", "endTurn"]],
    [MOVE_AND_ACTION, ["hero1"], ["attack", "move yard"]],
    [MOVE_AND_ACTION, ["hero1", "hero2"], ["attack", "endTurn"]],
  ])("with %j against %j plays %j", (options, heroes, deeds) => expect(turnOf(options, heroes)).toEqual(deeds));
});

test("nobody is seated in a hazard", () => {
  const units = [
    { id: "orc", side: "enemies", initiative: 9 },
    { id: "hero", side: "allies", initiative: 1, at: "hall" },
  ];
  const { battle } = createBattle({
    ...zones("gate-lava", "lava-hall"),
    units,
    terrain: [{ at: "lava", hazard: "hot" }],
  });
  expect(suggest(battle, "orc").at).not.toBe("lava");
});

describe("among enemies in one place", () => {
  const crowd = (last) =>
    [{}, {}, last].map((more, index) => ({
      id: `hero${index}`,
      side: "allies",
      initiative: 3 - index,
      at: "hall",
      ...more,
    }));
  const battleOf = (last) =>
    createBattle({
      ...zones("gate-hall"),
      units: [{ id: "orc", side: "enemies", initiative: 9, at: "gate" }, ...crowd(last)],
    }).battle;

  test("a unit weighs only one of those that stand alike, which is the least attacked", () => {
    const battle = battleOf({});
    const rankOf = (id) => (id === "hero0" ? 1 : 0);
    expect(idsOf(enemiesOf(battle, battle.units[0], { rankOf }))).toEqual(["hero1"]);
    expect(idsOf(enemiesOf(battle, battle.units[0], { target: "hero2" }))).toEqual(["hero2", "hero0"]);
  });

  test("one at another height is weighed apart", () => {
    const battle = battleOf({ flies: true, aloft: true });
    expect(idsOf(enemiesOf(battle, battle.units[0], {}))).toEqual(["hero0", "hero2"]);
  });

  test("one at a range that the GM has fixed is weighed apart", () => {
    const battle = { ...battleOf({}), fixedRanges: [["orc", "hero2", "close"]] };
    expect(suggest(battle, "orc")).toMatchObject({ type: "attack", targets: ["hero2"] });
  });
});
