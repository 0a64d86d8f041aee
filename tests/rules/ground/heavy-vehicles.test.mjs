import { describe } from "vitest";
import {
  awaits,
  blue,
  end,
  field,
  fire,
  go,
  has,
  no,
  order,
  play,
  react,
  red,
  scripts,
  special,
  walk,
  yes,
} from "./script.mjs";

const pilot = (ranks) => ({ masteries: { piloting: ranks } });

describe("the heavy walker", () => {
  const path = (others, more, rest) =>
    field([blue("w", "heavyWalker", [0, 0], { ...pilot(3), ...more }), ...others], rest);
  const squad = [red("i", "infantry", [1, 0]), red("j", "heavyInfantry", [1, 0]), red("k", "infantry", [2, 0])];
  const stride = play(walk("w", [1, 0], [2, 0], [3, 0]));
  scripts([
    [
      "each square's infantry is asked in turn, and attacks for free",
      path(squad),
      stride,
      has("w", { at: [1, 0] }),
      awaits("i"),
      no(react("j", true), "noCounterattack"),
      no(order("endTurn", "w"), "answerAwaited"),
      no(special("w"), "answerAwaited"),
      play(react("i", true), 10),
      play(react("j", false)),
      has("w", { at: [2, 0], hp: 3 }),
      awaits("k"),
      play(react("k", true), 9),
      has("w", { at: [3, 0], hp: 3 }),
      awaits("w"),
      end("w", "i", "j"),
      yes(fire("k", "w")),
    ],
    [
      "it falls where it is hit",
      path(squad, { hp: 1, player: "p" }),
      stride,
      play(react("i", true), 10),
      has("w", { at: [1, 0], type: "solo" }),
      awaits("w"),
      no(go("w", [0, 0]), "noMoveLeft"),
    ],
    [
      "leaving its own square provokes only after attacking",
      path([red("i", "infantry", [0, 0]), red("x", "tank", [2, 2])]),
      yes(go("w", [1, 0]), { provokes: 0 }),
      play(fire("w", "x"), 1),
      play(go("w", [1, 0])),
      awaits("i"),
      has("w", { at: [0, 0] }),
      play(react("i", false)),
      has("w", { at: [1, 0] }),
      no(fire("w", "x"), "retreatedFromMelee"),
    ],
    [
      "the shortest route that provokes least",
      path([red("i", "infantry", [1, 0])]),
      yes(go("w", [2, 0]), {
        path: [
          [1, 1],
          [2, 0],
        ],
        provokes: 0,
      }),
    ],
    [
      "but never a longer one",
      path([red("i", "infantry", [1, 1])]),
      yes(go("w", [2, 2]), {
        path: [
          [1, 1],
          [2, 2],
        ],
        provokes: 1,
      }),
    ],
    ...[
      ["engaged infantry", [red("i", "infantry", [1, 0]), blue("f", "solo", [1, 0])]],
      ["infantry engaged by a third side", [red("i", "infantry", [1, 0]), red("g", "tank", [1, 0], { side: "green" })]],
      ["a solo", [red("i", "solo", [1, 0])]],
      ["hidden infantry", [red("i", "infantry", [1, 0], { hidden: true })]],
      ["infantry in its last square", [red("i", "infantry", [3, 0])]],
      ["a player without consent", [red("i", "infantry", [1, 0], { player: "q" })], { player: "p", consent: true }],
      ["anyone, if the walker is hidden,", squad, { hidden: true }],
    ].map(([who, others, more]) => [
      `${who} is not asked`,
      path(others, more),
      stride,
      awaits("w"),
      has("w", { at: [3, 0] }),
    ]),
    [
      "speeders underfoot get the bonus",
      path(
        [red("b", "speederBike", [1, 0], { countsAs: "infantry" }), red("s", "groundspeeder", [2, 0])],
        {},
        { options: { speederBonus: 3 } },
      ),
      stride,
      yes(react("b", true), { bonus: 3, dc: 10 }),
      play(react("b", false)),
      end("w", "b"),
      yes(fire("s", "w"), { bonus: 0 }),
      play(go("s", [3, 0])),
      yes(fire("s", "w"), { bonus: 3, chance: 0.7 }),
    ],
    ...[
      order("place", "w", { at: [1, 0] }),
      { type: "endPhase" },
      order("setTurn", "k"),
      order("setSide", "w", { side: "green" }),
    ].map((command) => [
      `the move lapses on ${command.type}`,
      path(squad),
      stride,
      play(command),
      has("w", { at: [1, 0] }),
      no(react("i", true), "noCounterattack"),
    ]),
    [
      "it goes on when the GM takes the askers away",
      path(squad),
      stride,
      play({ type: "withdraw", side: "red" }),
      has("w", { at: [3, 0] }),
    ],
    [
      "it stops before a square blocked meanwhile",
      path(squad),
      stride,
      play({ type: "setBlocked", squares: [[2, 0]], blocked: true }),
      play(react("i", false)),
      play(react("j", false)),
      has("w", { at: [1, 0] }),
      awaits("w"),
    ],
  ]);
});

describe("facing", () => {
  const unitTypes = Object.fromEntries(
    ["corvette", "capital"].map((name) => [name, { class: name, move: 3, hp: 5, range: [0, 3] }]),
  );
  const facing = (type, more) =>
    field([blue("u", type, [5, 5], { heading: 2, ...more })], { options: { facing: true }, unitTypes });
  const leader = { masteries: { leadership: 1 } };
  const turn = (heading) => order("turn", "u", { heading });
  scripts([
    ...["infantry", "solo", "groundspeeder", "walker", "tank"].map((type) => [
      `${type} turns freely`,
      facing(type),
      yes(go("u", [4, 5])),
      no(turn(0), "turnsFreely"),
    ]),
    [
      "it is off by default",
      field([blue("u", "apc", [5, 5], { heading: 2 })]),
      yes(go("u", [4, 5])),
      has("u", { heading: null }),
    ],
    [
      "straight ahead, then 90 degrees in each square",
      facing("apc"),
      no(walk("u", [6, 6]), "mustGoAhead"),
      no(walk("u", [6, 5], [5, 6]), "turnTooSharp"),
      no(go("u", [4, 5]), "noWayAhead"),
      no(go("u", [6, 6], { heading: 7 }), "turnTooSharp"),
      play(go("u", [6, 6], { heading: 6 })),
      has("u", { at: [6, 6], heading: 6 }),
    ],
    [
      "turning on the spot takes the move, and is never sharp",
      facing("apc", pilot(1)),
      no(turn(6), "turnTooSharp"),
      play(turn(4)),
      no(go("u", [5, 6]), "noMoveLeft"),
    ],
    [
      "a pilot turns about once",
      facing("apc", pilot(1)),
      no(walk("u", [6, 5], [5, 5], [6, 5]), "turnTooSharp"),
      play(go("u", [4, 5])),
      has("u", { heading: 6 }),
    ],
    [
      "the last square's turn can follow the move, once",
      facing("apc", pilot(1)),
      play(go("u", [6, 5])),
      play(turn(6)),
      no(turn(4), "noMoveLeft"),
    ],
    [
      "and is not sharp a second time",
      facing("apc", pilot(1)),
      play(go("u", [4, 5])),
      no(turn(2), "turnTooSharp"),
      yes(turn(0)),
    ],
    [
      "a corvette turns 45",
      facing("corvette"),
      yes(walk("u", [6, 5], [7, 6])),
      no(walk("u", [6, 5], [6, 6]), "turnTooSharp"),
      no(turn(4), "turnTooSharp"),
    ],
    [
      "or 90 once, when led",
      facing("corvette", leader),
      yes(walk("u", [6, 5], [6, 6])),
      no(walk("u", [6, 5], [6, 6], [5, 6]), "turnTooSharp"),
    ],
    ["a capital ship never does", facing("capital", leader), no(walk("u", [6, 5], [6, 6]), "turnTooSharp")],
    [
      "a unit deploys facing the middle, or as it chose",
      field([blue("a", "apc"), blue("u", "apc")], { options: { facing: true } }),
      play(order("seat", "u", { at: [19, 10] })),
      play(order("face", "a", { heading: 3 })),
      play(order("seat", "a", { at: [0, 0] })),
      has("u", { heading: 6 }),
      has("a", { heading: 3 }),
      no(order("face", "a", { heading: 0 }), "seatingOver"),
    ],
  ]);
});
