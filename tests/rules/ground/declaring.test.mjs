import { describe, expect, test } from "vitest";
import { createBattle } from "../../../src/public-engine";
import {
  awaits,
  blue,
  embark,
  end,
  field,
  fire,
  forced,
  go,
  has,
  no,
  order,
  play,
  red,
  scripts,
  see,
  special,
  told,
  walk,
  yes,
} from "./script.mjs";

const ship = (unitClass, more) => ({ class: unitClass, move: 3, hp: 5, range: [0, 3], ...more });

describe("declarations", () => {
  const unseated = field([blue("a", "infantry", undefined, { player: "p" }), red("x", "tank")]);
  const declare = (more) => order("declare", "a", more);
  scripts([
    ["a plain setup starts at once", field([blue("a", "tank", [0, 0])]), see({ phase: "fighting", round: 1 })],
    [
      "a designated mastery counts as Combat, until Combat itself is chosen again",
      unseated,
      play(declare({ unitType: "infantry", masteries: { Blasters: 5, combat: 1 }, combatMastery: "blasters" })),
      has("a", { attack: 3 }),
      no(declare({ combatMastery: "blastres" }), "masteryNotHeld"),
      no({ type: "assign", units: ["a", "x"], combatMastery: "blasters" }, "masteryNotHeld"),
      play(declare({ unitType: "infantry", masteries: { Blasters: 5, combat: 1 }, combatMastery: null })),
      has("a", { attack: 1 }),
    ],
    [
      "deployment goes on, but round one waits for approval",
      unseated,
      play(declare({ unitType: "tank", masteries: { " Piloting ": 3 }, consent: true })),
      has("a", { type: "tank", hp: 3, move: 4, attack: 2, dc: 10 }),
      awaits("x"),
      no(order("seat", "a", { at: [0, 0] }), "notItsChoice"),
      play(order("seat", "x", { at: [9, 9] })),
      play(order("seat", "a", { at: [0, 0] })),
      see({ phase: "seating", awaiting: ["a"] }),
      play(declare({ hp: 6 })),
      play({ type: "approve" }),
      see({ round: 1 }),
      has("a", { type: "tank", hp: 6 }),
      no(declare({ unitType: "apc" }), "declarationsLocked"),
    ],
    [
      "preset squares do not start round one under an unapproved declaration",
      unseated,
      play(declare({})),
      play({ type: "presetSeat", units: ["a", "x"], at: [1, 1] }),
      see({ phase: "seating", awaiting: ["a"] }),
      play({ type: "approve", units: ["a"] }),
      see({ round: 1 }),
    ],
    [
      "the GM sets units by the handful and accepts them where they stand",
      unseated,
      play({ type: "assign", units: ["a", "x"], unitType: "walker", masteries: { engineering: 1 } }),
      no(
        {
          type: "deploy",
          places: [
            { unit: "a", at: [1, 1] },
            { unit: "x", at: [20, 0] },
          ],
        },
        "offBoard",
      ),
      play({
        type: "deploy",
        places: [
          { unit: "a", at: [1, 1] },
          { unit: "x", at: [2, 2] },
        ],
      }),
      see({ round: 1, units: { a: { at: [1, 1], hp: 2, dc: 9 }, x: { at: [2, 2], type: "walker" } } }),
    ],
    ["an unknown type is malformed", unseated, no(declare({ unitType: "constructor" }), "unknownType")],
    [
      "a variant changes the units of its type, and can be taken back",
      unseated,
      play({ type: "defineType", id: "tank", definition: { hp: 7 } }),
      has("x", { hp: 7, move: 2 }),
      play({ type: "defineType", id: "tank", definition: null }),
      has("x", { hp: 3 }),
    ],
    [
      "a corrected type keeps its wounds",
      field([blue("a", "tank", [0, 0]), red("x", "tank", [1, 0])]),
      play(fire("a", "x"), 8),
      play({ type: "assign", units: ["x"], unitType: "heavyTank" }),
      has("x", { hp: 3 }),
      no({ type: "defineType", id: "tank", definition: { hp: 7 } }, "declarationsLocked"),
    ],
    [
      "corrections give back attacks and moves, and cap HP",
      field([blue("h", "heavyInfantry", [0, 0]), red("x", "tank", [0, 0])]),
      play(fire("h", "x"), 8),
      play(order("correct", "h", { moves: 2 })),
      play(go("h", [1, 0])),
      play(go("h", [2, 0])),
      no(order("correct", "x", { hp: 4 }), "aboveFullHp"),
      play(forced(order("correct", "x", { hp: 4 }))),
      has("x", { hp: 4 }),
      play(order("correct", "x", { hp: 0 })),
      has("x", { status: "gone" }),
      play(forced(order("place", "x", { at: [5, 5] }))),
      has("x", { status: "active", hp: 1 }),
    ],
    [
      "a newcomer needs a square",
      field([blue("a", "tank", [0, 0])]),
      no({ type: "join", units: [red("x", "tank", undefined, { initiative: 1 })] }, "needsSquare"),
    ],
  ]);
});

describe("masteries", () => {
  const masteries = { combat: 9, piloting: 1, engineering: 6, smithery: 11, leadership: 3 };
  const unitTypes = Object.fromEntries(
    ["subcapital", "corvette", "frigate", "capital"].map((name) => [name, ship(name)]),
  );
  scripts(
    [
      ["infantry", { move: 2, attack: 5, dc: 14 }],
      ["solo", { move: 2, attack: 5, dc: 14 }],
      ["groundspeeder", { move: 4, attack: 1, dc: 11 }],
      ["speederBike", { move: 4, attack: 5, dc: 14 }],
      ["subcapital", { move: 4, attack: 1, dc: 11 }],
      ["corvette", { move: 5, attack: 2, dc: 11 }],
      ["frigate", { move: 5, attack: 2, dc: 11 }],
      ["capital", { move: 5, attack: 2, dc: 11 }],
    ].map(([type, stats]) => [type, field([blue("u", type, [0, 0], { masteries })], { unitTypes }), has("u", stats)]),
  );
  scripts([
    [
      "movement gains at most 2",
      field([blue("u", "tank", [0, 0], { masteries: { piloting: 9 } })]),
      has("u", { move: 4, attack: 5 }),
    ],
    [
      "a lone rider has 1 HP",
      field([blue("u", "speederBike", [0, 0], { loneRider: true }), blue("t", "tank", [0, 0], { loneRider: true })]),
      has("u", { hp: 1 }),
      has("t", { hp: 3 }),
    ],
  ]);
});

describe("objectives", () => {
  const score = (side, amount) => ({ type: "score", name: "Bridge", side, amount });
  scripts([
    [
      "count per side, and never end the event",
      field([blue("a", "tank", [0, 0]), red("x", "tank", [9, 9])]),
      no(score("blue", 1), "unknownObjective"),
      play({ type: "setObjective", name: "Bridge", goal: 2 }),
      play(score("red", -1)),
      play(score("blue", 2)),
      told("objectiveMet"),
      no(score("green", 1), "unknownSide"),
      see({ awaiting: ["a"], objectives: [{ name: "Bridge", goal: 2, progress: { blue: 2, red: 0 } }] }),
      play({ type: "dropObjective", name: "Bridge" }),
      see({ objectives: [] }),
    ],
  ]);
});

describe("custom units", () => {
  const unitTypes = {
    fighter: ship("subcapital", { attacks: 2 }),
    droid: ship("infantry"),
    lander: ship("subcapital", { traits: ["carrier"] }),
    tank: ship("capital", { move: 1, traits: ["carrier"] }),
  };
  const walled = { unitTypes, board: { width: 9, height: 9, blocked: [[2, 0]] } };
  scripts([
    [
      "air units cross infantry and blocked squares, and are never in melee",
      field([blue("f", "fighter", [0, 0]), red("i", "droid", [0, 0]), red("j", "droid", [1, 0])], walled),
      play(fire("f", "i"), 1),
      play(walk("f", [1, 0], [2, 0], [3, 0])),
      play(fire("f", "i"), 1),
    ],
    [
      "class infantry blocks, and air does not",
      field([blue("t", "walker", [0, 0]), red("d", "droid", [1, 1]), red("f", "fighter", [0, 1])], walled),
      no(walk("t", [1, 1], [2, 2]), "stoppedByInfantry"),
      yes(walk("t", [0, 1], [0, 2])),
    ],
    [
      "a variant changes only numbers",
      field([blue("i", "infantry", [1, 0]), blue("t", "tank", [1, 0])], walled),
      has("t", { hp: 5, move: 1 }),
      no(embark("i", "t"), "notFriendlyCarrier"),
      end("i"),
      no(go("t", [2, 0]), "squareBlocked"),
    ],
    [
      "a borrowed rule works, and nobody steps out onto a blocked square",
      field([blue("i", "infantry", [1, 0]), blue("l", "lander", [1, 0])], walled),
      play(embark("i", "l")),
      end("i"),
      play(go("l", [2, 0])),
      end("l"),
      no(order("disembark", "i"), "squareBlocked"),
      no({ type: "defineType", id: "lander", definition: null }, "typeInUse"),
    ],
  ]);

  scripts(
    ["__proto__", "constructor", "toString"].map((name) => [
      `${name} works as a unit, type, side, mastery and objective`,
      field([{ id: name, side: name, type: name, at: [0, 0], masteries: { [name]: 4 } }], {
        unitTypes: { [name]: ship("vehicle") },
        objectives: [{ name }],
      }),
      has(name, { type: name, hp: 5 }),
      yes(special(name, undefined, { mastery: name }), { bonus: 4 }),
      play({ type: "score", name, side: name, amount: 1 }),
      see({ objectives: [{ progress: { [name]: 1 } }] }),
    ]),
  );

  test.each([
    [{ unitTypes: { mech: { move: 1 } } }, { cause: "incompleteType", id: "mech" }],
    [{ unitTypes: { mech: ship("vehicle", { range: [3, 1] }) } }, { field: "setup.unitTypes.mech.range" }],
    [
      {
        board: {
          width: 1,
          height: 1,
          blocked: [
            [0, 0],
            [0, 0],
          ],
        },
      },
      { code: "noFreeSquare" },
    ],
    [{ board: { width: 2, height: 2, blocked: [[2, 0]] } }, { cause: "offBoard" }],
    [{ board: { width: 2, height: 2, blocked: [[0, 0]] } }, { code: "squareBlocked" }],
  ])("refuses the setup %j", (more, error) => {
    expect(createBattle(field([blue("a", "tank", [0, 0])], more))).toMatchObject({ ok: false, error });
  });
});
