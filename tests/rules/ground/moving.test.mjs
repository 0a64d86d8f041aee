import { describe, expect } from "vitest";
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
  offered,
  order,
  play,
  red,
  scripts,
  special,
  told,
  walk,
  yes,
} from "./script.mjs";

const pilot = (ranks) => ({ masteries: { piloting: ranks } });
const destinations = (choices) =>
  choices.filter(({ command }) => command.type === "move").map(({ command }) => String(command.to));

describe("the turn", () => {
  scripts([
    [
      "one move, which cannot be split, before or after the attack",
      field([blue("a", "tank", [5, 5]), red("x", "tank", [7, 7])]),
      no(go("x", [8, 8]), "notItsTurn"),
      no(go("a", [8, 5]), "beyondMove"),
      no(go("a", [5, 5]), "alreadyThere"),
      no(walk("a", [7, 5]), "brokenPath"),
      no(go("a", [-1, 0]), "offBoard"),
      yes(go("a", [7, 5]), {
        path: [
          [6, 5],
          [7, 5],
        ],
      }),
      play(fire("a", "x"), 1),
      play(go("a", [6, 5])),
      no(go("a", [7, 5]), "noMoveLeft"),
      awaits("a"),
      end("a"),
      play(go("x", [8, 7])),
      yes(fire("x", "a")),
    ],
    [
      "a diagonal can count 2",
      field([blue("a", "tank", [5, 5]), red("x", "tank", [6, 7])], { options: { diagonals: 2 } }),
      no(fire("a", "x"), "aboveRange"),
      no(walk("a", [6, 6]), "noDiagonals"),
      offered("a", (all) => expect(destinations(all)).toHaveLength(12)),
    ],
    [
      "the GM can override distance",
      field([blue("a", "tank", [0, 0])]),
      play(forced(go("a", [19, 19]))),
      has("a", { at: [19, 19] }),
    ],
    [
      "a huge board costs no more",
      field([blue("a", "artillery", [50_000, 50_000])], { board: { width: 100_000, height: 100_000 } }),
      offered("a", (all) => expect(all).toHaveLength(24 + 81 + 2)),
      no(go("a", [0, 0]), "beyondMove"),
    ],
  ]);
});

describe("blocking", () => {
  const corridor = (...others) =>
    field([blue("t", "tank", [0, 0], pilot(1)), ...others], { board: { width: 9, height: 1 } });
  const through = go("t", [3, 0]);
  scripts([
    ...[["infantry"], ["heavyInfantry"], ["speederBike", { countsAs: "infantry" }]].map(([type, more]) => [
      `${type} stops a tank`,
      corridor(red("i", type, [1, 0], more)),
      no(through, "noWayThrough"),
      no(walk("t", [1, 0], [2, 0]), "stoppedByInfantry"),
      yes(go("t", [1, 0])),
    ]),
    ...[
      red("i", "solo", [1, 0]),
      red("i", "speederBike", [1, 0]),
      blue("i", "infantry", [1, 0]),
      red("i", "infantry", [0, 0]),
    ].map((other) => [
      `${other.side} ${other.type} in ${other.at} does not`,
      corridor(other),
      play(through),
      has("t", { at: [3, 0] }),
    ]),
    [
      "hidden infantry ends the move there, and no offer gives it away",
      corridor(red("i", "infantry", [2, 0], { hidden: true })),
      offered("t", (all) => expect(destinations(all)).toEqual(["1,0", "2,0", "3,0"])),
      play(through),
      has("t", { at: [2, 0] }),
      told("marched", "halted"),
      no(fire("t", "i"), "noSuchTarget"),
    ],
    [
      "the GM blocks and clears squares",
      corridor(),
      play({
        type: "setBlocked",
        squares: [
          [0, 0],
          [2, 0],
        ],
        blocked: true,
      }),
      no(go("t", [2, 0]), "squareBlocked"),
      no(through, "noWayThrough"),
      yes(go("t", [1, 0])),
      no(order("place", "t", { at: [2, 0] }), "squareBlocked"),
      no({ type: "setBlocked", squares: [1, 3, 4, 5, 6, 7, 8].map((x) => [x, 0]), blocked: true }, "noFreeSquare"),
      play({ type: "setBlocked", squares: [[2, 0]], blocked: false }),
      yes(through),
    ],
  ]);
});

describe("melee", () => {
  const melee = (other) => field([blue("a", "tank", [5, 5]), other, red("far", "tank", [6, 6])]);
  scripts([
    [
      "attack or retreat",
      melee(red("x", "tank", [5, 5])),
      play(fire("a", "far"), 1),
      no(go("a", [4, 5]), "heldInMelee"),
      end("a"),
      play(go("x", [6, 5])),
      no(fire("x", "a"), "retreatedFromMelee"),
    ],
    [
      "clearing the square frees the move",
      melee(red("x", "solo", [5, 5])),
      play(fire("a", "x"), 8),
      yes(go("a", [4, 5])),
    ],
    [
      "an ejected pilot still holds it",
      melee(red("x", "groundspeeder", [5, 5], { player: "p" })),
      play(fire("a", "x"), 8),
      no(go("a", [4, 5]), "heldInMelee"),
    ],
    [
      "a unit may enter a melee and attack",
      melee(red("x", "tank", [4, 5])),
      play(go("a", [4, 5])),
      yes(fire("a", "x")),
    ],
    [
      "a hidden enemy makes no melee",
      melee(red("x", "tank", [5, 5], { hidden: true })),
      play(fire("a", "far"), 1),
      yes(go("a", [4, 5])),
    ],
  ]);
});

describe("transport", () => {
  const convoy = (more) =>
    field(
      [
        blue("i", "infantry", [0, 0]),
        blue("j", "solo", [1, 0]),
        blue("c", "apc", [1, 0], { hp: 1 }),
        red("x", "heavyWalker", [3, 0]),
      ],
      more,
    );
  const ride = [play(go("i", [1, 0])), play(embark("i", "c"))];
  scripts([
    [
      "a ride",
      convoy(),
      no(embark("i", "c"), "carrierElsewhere"),
      ride,
      no(order("disembark", "i"), "oneSeatChange"),
      no(special("i"), "isPassenger"),
      end("i"),
      no(embark("j", "c"), "carrierFull"),
      no(forced(embark("j", "c")), "carrierFull"),
      end("j"),
      play(go("c", [2, 1])),
      has("i", { at: [2, 1], aboard: "c" }),
      end("c"),
      no(fire("x", "i"), "targetAboard"),
      end("x"),
      no(go("i", [2, 2]), "isPassenger"),
      no(fire("i", "x"), "isPassenger"),
      play(order("disembark", "i")),
      no(embark("i", "c"), "oneSeatChange"),
      play(go("i", [3, 1])),
      yes(fire("i", "x")),
    ],
    [
      "not after attacking",
      field([blue("i", "infantry", [0, 0]), blue("c", "apc", [0, 0]), red("x", "apc", [0, 0])]),
      no(embark("i", "x"), "notFriendlyCarrier"),
      play(fire("i", "x"), 1),
      no(embark("i", "c"), "embarkAfterAttack"),
    ],
    [
      "a bike rides only as infantry",
      field([
        blue("a", "speederBike", [0, 0]),
        blue("b", "speederBike", [0, 0], { countsAs: "infantry" }),
        blue("c", "apc", [0, 0]),
      ]),
      no(embark("a", "c"), "cannotRide"),
      end("a"),
      yes(embark("b", "c")),
    ],
    [
      "a wreck unloads its passenger unharmed",
      convoy(),
      ride,
      end("i", "j", "c"),
      play(fire("x", "c"), 8),
      told("hit", "destroyed", "unloaded"),
      has("i", { at: [1, 0], hp: 4, aboard: null }),
    ],
    [
      "a passenger neither blocks nor holds a melee",
      field([blue("i", "infantry", [1, 0]), blue("c", "apc", [1, 0]), red("x", "tank", [0, 0])]),
      play(embark("i", "c")),
      end("i", "c"),
      yes(walk("x", [1, 0], [2, 0])),
    ],
    [
      "placing a carrier takes its passenger along",
      convoy(),
      ride,
      play(order("place", "c", { at: [9, 9] })),
      has("i", { at: [9, 9], aboard: "c" }),
    ],
    ...[
      order("place", "i", { at: [1, 0] }),
      order("remove", "c"),
      order("setSide", "c", { side: "red" }),
      { type: "assign", units: ["c"], unitType: "tank" },
    ].map((command) => [
      `the GM's ${command.type} ends a ride`,
      convoy(),
      ride,
      play(command),
      has("i", { at: [1, 0], aboard: null }),
    ]),
  ]);
});
