import { describe, expect } from "vitest";
import {
  blue,
  board,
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
  see,
  shell,
  special,
  told,
  yes,
} from "./script.mjs";

const player = (name, consent) => ({ player: name, consent });

describe("attacks", () => {
  scripts([
    [
      "meeting the DC hits, and the event keeps the working",
      field([
        blue("w", "heavyWalker", [0, 0], { masteries: { piloting: 3 } }),
        red("x", "tank", [1, 0], { masteries: { engineering: 5 } }),
      ]),
      yes(fire("w", "x"), { bonus: 2, dc: 11, chance: 0.6 }),
      play(fire("w", "x"), 8),
      told({ type: "missed", die: 8, bonus: 2, total: 10, dc: 11 }),
      play(fire("w", "x"), 9),
      told("hit", { type: "damaged", unit: "x", hp: 2 }),
      no(fire("w", "x"), "noAttacksLeft"),
    ],
    [
      "1 and 20 are ordinary",
      field([blue("a", "infantry", [0, 0], { masteries: { combat: 26 } }), red("x", "infantry", [1, 0])]),
      play(fire("a", "x"), 1),
      told("hit", "damaged"),
      end("a"),
      play(fire("x", "a"), 20),
      told("missed"),
    ],
    [
      "only active hostiles in range",
      field([
        blue("a", "heavyTank", [0, 0]),
        blue("b", "tank", [1, 0]),
        red("x", "tank", [0, 0]),
        red("y", "tank", [3, 0]),
      ]),
      no(fire("a", "b"), "notHostile"),
      no(fire("a", "x"), "belowRange"),
      no(fire("a", "y"), "aboveRange"),
      no(fire("a"), "badField"),
      no(fire("a", "z"), "unknownUnit"),
      no(shell("a", [1, 1]), "notArtillery"),
      play(order("remove", "y")),
      no(forced(fire("a", "y")), "noSuchTarget"),
    ],
    [
      "two attacks in one command land before anyone ejects",
      field([blue("w", "heavyWalker", [0, 0]), red("x", "groundspeeder", [1, 0], player("p"))]),
      no(fire("w", "x", "x", "x"), "tooFewAttacks"),
      play(fire("w", "x", "x"), 8, 8),
      has("x", { type: "solo", hp: 1, status: "active" }),
    ],
  ]);
});

describe("heavy weapons infantry", () => {
  const nest = (type, more) =>
    field([blue("h", "heavyInfantry", [0, 0]), red("near", type, [0, 0], more), red("x", "tank", [2, 0])]);
  scripts([
    [
      "two at range, and then none close",
      nest("tank"),
      play(fire("h", "x"), 1),
      no(fire("h", "near"), "closeAttackAlone"),
      play(fire("h", "x"), 1),
      no(fire("h", "x"), "noAttacksLeft"),
    ],
    [
      "one close, and then no more",
      nest("solo"),
      no(fire("h", "x", "near"), "closeAttackAlone"),
      play(fire("h", "near"), 8),
      no(fire("h", "x"), "noAttacksLeft"),
      no(go("h", [1, 0]), "heavyWeaponsFired"),
    ],
    ["infantry pins it", nest("infantry"), no(fire("h", "x"), "pinned"), yes(fire("h", "near"))],
    ["hidden infantry does not", nest("infantry", { hidden: true }), yes(fire("h", "x", "x"))],
    [
      "no attack after walking",
      nest("tank", { side: "blue" }),
      play(go("h", [1, 0])),
      no(fire("h", "x"), "heavyWeaponsWalked"),
      no(special("h"), "heavyWeaponsWalked"),
    ],
  ]);
});

describe("artillery", () => {
  const unitTypes = Object.fromEntries(
    ["corvette", "capital"].map((name) => [name, { class: name, move: 1, hp: 5, range: [0, 3] }]),
  );
  const battery = (...others) => field([blue("g", "artillery", [0, 0]), ...others], { unitTypes });
  const far = shell("g", [14, 0]);
  scripts([
    [
      "it spots for itself, but not its own square",
      battery(),
      yes(shell("g", [4, 4]), { spotter: "g" }),
      no(shell("g", [5, 0]), "noSpotter"),
      no(shell("g", [0, 0]), "ownSquare"),
    ],
    [
      "a spotter in melee sees nothing",
      battery(blue("s", "solo", [10, 0]), red("x", "solo", [10, 0])),
      no(far, "noSpotter"),
    ],
    [
      "a flyer above a melee does",
      battery(blue("s", "solo", [10, 0]), blue("f", "corvette", [10, 0]), red("x", "solo", [10, 0])),
      yes(far, { spotter: "f" }),
    ],
    [
      "a hidden spotter counts, and is neither named nor offered",
      battery(blue("s", "solo", [10, 0], { hidden: true })),
      yes(far, { spotter: null }),
      offered("g", (all) => expect(all.filter(({ command }) => command.square?.[0] > 4)).toEqual([])),
    ],
    [
      "one roll meets every DC on the ground, the hidden too",
      battery(
        blue("s", "solo", [10, 0]),
        blue("f", "tank", [14, 0]),
        red("h", "tank", [14, 0], { hidden: true }),
        red("hard", "tank", [14, 0], { masteries: { piloting: 1 } }),
        red("air", "capital", [14, 0]),
      ),
      yes(far, { spotter: "s", friends: ["f"], victims: [{ target: "f" }, { target: "hard" }] }),
      play(far, 8),
      see({ units: { f: { hp: 2 }, h: { hp: 2 }, hard: { hp: 3 }, air: { hp: 5 } } }),
    ],
    [
      "a blast spares passengers and ejected pilots",
      battery(red("i", "solo", [3, 0]), red("c", "apc", [3, 0], { hp: 1, ...player("p") })),
      end("g"),
      play(embark("i", "c")),
      end("i", "c"),
      play(shell("g", [3, 0]), 20),
      see({ units: { i: { hp: 1, aboard: null }, c: { type: "solo", hp: 1 } } }),
    ],
    [
      "of units, it aims only at a spotted capital ship",
      battery(
        red("cap", "capital", [3, 0]),
        red("cor", "corvette", [3, 0]),
        red("t", "tank", [3, 0]),
        red("far", "capital", [9, 0]),
      ),
      no(fire("g", "cor"), "shellSquares"),
      no(fire("g", "t"), "shellSquares"),
      no(fire("g", "far"), "noSpotter"),
      play(fire("g", "cap"), 8),
      see({ units: { cap: { hp: 4 }, t: { hp: 3 } } }),
    ],
  ]);
});

describe("boarding", () => {
  const raid = (type, more) =>
    field([
      blue("h", "heavyInfantry", [0, 0], more),
      blue("c", "apc", [0, 0]),
      red("b", type, [0, 0]),
      red("o", "infantry", [0, 0]),
    ]);
  const aboard = [play(embark("h", "c")), end("h", "c")];
  scripts([
    [
      "the passenger strikes back at the boarder alone, heavy weapons twice",
      raid("infantry"),
      aboard,
      play(board("b", "h"), 8),
      has("h", { hp: 3 }),
      end("b", "o"),
      no(fire("h", "o"), "isPassenger"),
      play(fire("h", "b"), 8),
      play(fire("h", "b"), 8),
      has("b", { hp: 2 }),
      end("h", "c", "b", "o"),
      no(fire("h", "b"), "isPassenger"),
    ],
    [
      "only while they share the square",
      raid("infantry"),
      aboard,
      play(board("b", "c"), 1),
      end("b", "o"),
      yes(fire("h", "b")),
      play(order("place", "c", { at: [1, 0] })),
      no(fire("h", "b"), "isPassenger"),
    ],
    [
      "an ordinary attack opens no hatch",
      raid("infantry"),
      aboard,
      play(fire("b", "c"), 1),
      end("b", "o"),
      no(fire("h", "b"), "isPassenger"),
    ],
    ["only on foot", raid("tank"), aboard, no(board("b", "c"), "boardingNeedsFoot")],
    [
      "only a carrier in the square",
      raid("solo"),
      end("h", "c"),
      no(board("b", "h"), "boardingNeedsCarrier"),
      play(order("place", "b", { at: [1, 0] })),
      no(board("b", "c"), "boardingNeedsCarrier"),
    ],
    [
      "it is the only attack",
      field([blue("m", "marine", [0, 0]), red("c", "apc", [0, 0])], {
        unitTypes: { marine: { class: "infantry", move: 2, hp: 4, range: [0, 1], attacks: 2 } },
      }),
      play(board("m", "c"), 1),
      no(fire("m", "c"), "noAttacksLeft"),
      end("m", "c"),
      play(fire("m", "c"), 1),
      no(board("m", "c"), "boardingAlone"),
    ],
    [
      "a fallen passenger is out of the carrier",
      raid("infantry", { hp: 1, ...player("p") }),
      aboard,
      play(board("b", "h"), 8),
      has("h", { status: "down", aboard: null }),
    ],
  ]);
});
