import { blue, field, fire, no, play, red, scripts, shell, yes } from "./script.mjs";

const wood = (...cover) => ({ board: { width: 9, height: 9, cover } });
const setCover = (cover, ...squares) => ({ type: "setCover", squares, cover });

scripts([
  [
    "cover adds 2 to the DC against a shot from another square",
    field([blue("a", "infantry", [0, 0]), red("x", "infantry", [1, 0]), red("y", "infantry", [0, 1])], wood([1, 0])),
    yes(fire("a", "y"), { dc: 8 }),
    yes(fire("a", "x"), { dc: 10, cover: ["x"] }),
  ],
  [
    "cover is no help within the square",
    field([blue("a", "infantry", [1, 0]), red("x", "infantry", [1, 0])], wood([1, 0])),
    yes(fire("a", "x"), { dc: 8 }),
  ],
  [
    "cover is no help against a blast",
    field([blue("a", "artillery", [0, 0]), red("x", "infantry", [3, 0])], wood([3, 0])),
    yes(shell("a", [3, 0]), { victims: [{ target: "x", dc: 8 }] }),
  ],
  [
    "the GM adds and clears cover in mid-fight, on the board only",
    field([blue("a", "infantry", [0, 0]), red("x", "infantry", [1, 0])], wood()),
    play(setCover(true, [1, 0], [2, 0])),
    yes(fire("a", "x"), { dc: 10 }),
    play(setCover(false, [1, 0])),
    yes(fire("a", "x"), { dc: 8 }),
    no(setCover(true, [9, 0]), "offBoard"),
  ],
]);
