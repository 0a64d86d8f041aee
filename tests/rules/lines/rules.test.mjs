import { describe, expect, test } from "vitest";
import { execute, rangeBetween, summarize } from "../../../src/public-engine";
import {
  ally,
  attack,
  awaited,
  codeOf,
  enemy,
  join,
  linesBattle,
  move,
  places,
  play,
  seat,
  setDown,
} from "./fight.mjs";

const LINES = ["front", "rear", "far"];
const BOARD = [
  ...[...LINES].reverse().map((at) => ally(`own-${at}`, at)),
  ...LINES.map((at) => enemy(`foe-${at}`, at)),
];
const heroOn = (line) => linesBattle([ally("hero", line), ...BOARD]);

test("the surprised stand on the front before anyone chooses, and a setup's own position wins", () => {
  const battle = linesBattle([ally("a"), ally("s", null, { surprised: true }), enemy("x", "far", { surprised: true })]);
  expect([places(battle), awaited(battle)]).toEqual([{ a: null, s: "front", x: "far" }, ["a"]]);
  expect(awaited(play(battle, { type: "setSurprised", units: ["s"], surprised: false }))).toEqual(["s"]);
});

// One mark for each line, from one's own far line across to the enemy's.
test.each([
  ["front", "melee", "...x.."],
  ["front", "ranged", "...xx."],
  ["front", "thrown", "...xx."],
  ["front", "touch", ".xxx.."],
  ["front", "spell", "xxxxxx"],
  ["rear", "melee", "......"],
  ["rear", "ranged", "...xx."],
  ["rear", "thrown", "...xx."],
  ["rear", "touch", "xxx..."],
  ["rear", "spell", "xxxxxx"],
  ["far", "melee", "......"],
  ["far", "ranged", "......"],
  ["far", "thrown", "......"],
  ["far", "touch", "xx...."],
  ["far", "spell", "xxxxxx"],
])("from the %s, %s reaches %s", (line, kind, reached) => {
  expect(BOARD.map(({ id }) => (codeOf(heroOn(line), attack("hero", kind, id)) === "ok" ? "x" : ".")).join("")).toBe(
    reached,
  );
});

test.each([
  ["front", ["alreadyThere", "ok", "oneLineAtATime", "fleeNeedsFar", "ok"]],
  ["rear", ["ok", "alreadyThere", "ok", "fleeNeedsFar", "ok"]],
  ["far", ["oneLineAtATime", "ok", "alreadyThere", "ok", "ok"]],
])("moving, fleeing and other deeds from the %s", (line, codes) => {
  const commands = [
    ...LINES.map((to) => move("hero", to)),
    { type: "flee", unit: "hero" },
    { type: "other", unit: "hero" },
  ];
  expect(commands.map((command) => codeOf(heroOn(line), command))).toEqual(codes);
});

describe("slipping", () => {
  const hidden = { hidden: true };
  const against = (...enemies) => linesBattle([ally("a", "front"), enemy("x", "front"), ...enemies]);

  test.each([
    ["keeps the formation", [enemy("y", "rear"), enemy("z", "far")], setDown(["x"]), { y: "front", z: "rear" }],
    ["repeats", [enemy("z", "far")], { type: "remove", unit: "x" }, { z: "front" }],
    ["waits for the last holder", [enemy("w", "front"), enemy("y", "rear")], setDown(["x"]), { y: "rear" }],
    [
      "follows a whole effect",
      [enemy("y", "rear"), enemy("z", "far")],
      setDown(["x", "y"]),
      { y: "front", z: "front" },
    ],
    [
      "is not held off by the hidden",
      [enemy("y", "rear")],
      { type: "setHidden", units: ["x"], ...hidden },
      { y: "front" },
    ],
    ["takes the hidden along", [enemy("y", "rear"), enemy("z", "far", hidden)], setDown(["x"]), { z: "rear" }],
    ["needs somebody in sight", [enemy("z", "far", hidden)], setDown(["x"]), { z: "far" }],
  ])("%s", (_name, enemies, command, expected) => {
    expect(places(play(against(...enemies), command))).toMatchObject(expected);
  });

  test("is reported once, and nobody slips back", () => {
    const { battle, events } = execute(against(enemy("z", "far")), setDown(["x"]));
    expect(events).toEqual([
      { type: "fell", units: ["x"] },
      { type: "slipped", side: "enemies", lines: 2 },
    ]);
    expect(places(play(battle, setDown(["x"], false))).z).toBe("front");
  });
});

test("nobody slips before the last choice", () => {
  const seating = play(linesBattle([ally("a"), enemy("x")]), seat("x", "far"));
  expect([places(seating).x, places(play(seating, seat("a", "rear")))]).toEqual(["far", { a: "front", x: "front" }]);
});

describe("latecomers", () => {
  const running = () => linesBattle([ally("a", "front"), ally("b", "front"), enemy("x", "front")]);
  const late = (id, more) => enemy(id, "front", { initiative: 1, ...more });

  test("start on the far line, whatever they ask for", () => {
    expect(places(play(running(), join(late("n"), late("s", { surprised: true }))))).toMatchObject({
      n: "far",
      s: "far",
    });
  });

  test("slip as one group when nobody holds their front", () => {
    expect(places(play(running(), setDown(["x"]), join(late("n"), late("m"))))).toMatchObject({
      n: "front",
      m: "front",
    });
  });

  test("include a unit that changes sides", () => {
    expect(summarize(play(running(), { type: "setSide", unit: "b", side: "enemies" })).units.b).toMatchObject({
      side: "enemies",
      at: "far",
    });
  });

  test("may take the id of a gone unit only when they are returning", () => {
    const gone = play(running(), { type: "remove", unit: "x" });
    expect([codeOf(gone, join(late("x"))), codeOf(gone, { ...join(late("x")), returning: true })]).toEqual([
      "invalid",
      "ok",
    ]);
  });
});

test("a lone survivor cannot get away, so the GM withdraws the side and leaves its fallen", () => {
  const battle = play(
    linesBattle([enemy("x", "front"), enemy("y", "front"), ally("a", "front")]),
    setDown(["y"]),
    move("x", "rear"),
  );
  expect(places(battle).x).toBe("front");
  expect(summarize(play(battle, { type: "withdraw", side: "enemies" }))).toMatchObject({
    awaiting: ["y"],
    units: { x: { status: "gone" }, y: { status: "down" } },
  });
});

test("range counts lines", () => {
  expect(BOARD.map(({ id }) => rangeBetween(heroOn("rear"), "hero", id))).toEqual([1, 0, 1, 2, 3, 4]);
});
