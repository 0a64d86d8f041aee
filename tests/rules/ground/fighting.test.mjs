import { describe, expect } from "vitest";
import {
  awaits,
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

describe("G3 attacks", () => {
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
      "C5 two attacks in one command land before anyone ejects",
      field([blue("w", "heavyWalker", [0, 0]), red("x", "groundspeeder", [1, 0], player("p"))]),
      no(fire("w", "x", "x", "x"), "tooFewAttacks"),
      play(fire("w", "x", "x"), 8, 8),
      has("x", { type: "solo", hp: 1, status: "active" }),
    ],
  ]);
});

describe("G8 heavy weapons infantry", () => {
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

describe("G10 artillery", () => {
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

describe("G11 boarding", () => {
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

describe("G12 at 0 HP", () => {
  const duel = (type, more, options, rest) =>
    field([red("x", "tank", [0, 0]), blue("pc", type, [1, 0], { hp: 1, ...player("p"), ...more })], {
      options,
      ...rest,
    });
  const hit = play(fire("x", "pc"), 8);
  const retreat = (to) => order("retreat", "pc", { to });
  scripts([
    [
      "a pilot ejects, and has its next turn",
      duel("speederBike"),
      hit,
      has("pc", { type: "solo", hp: 1, at: [1, 0] }),
      end("x"),
      yes(fire("pc", "x")),
    ],
    ...["initiative", "sides"].map((turnOrder) => [
      `on foot it misses a turn, by ${turnOrder}`,
      duel("speederBike", { countsAs: "infantry" }, { turnOrder }),
      hit,
      has("pc", { status: "down", hp: 0 }),
      end("x"),
      see({ round: 2, awaiting: ["x"] }),
      no(forced(fire("x", "pc")), "targetDown"),
      end("x"),
      awaits("pc"),
      has("pc", { status: "active", type: "solo", hp: 1 }),
      yes(fire("pc", "x")),
    ]),
    [
      "a lone unit that is down gets up by itself",
      duel("infantry"),
      hit,
      play(order("remove", "x")),
      see({ round: 2, awaiting: ["pc"] }),
    ],
    [
      "a retreat is picked at once",
      duel("infantry", {}, { consequence: "retreat", retreatDistance: 3 }),
      hit,
      awaits("pc"),
      no(order("endTurn", "x"), "answerAwaited"),
      no(retreat([3, 0]), "retreatDistance"),
      play(retreat([4, 1])),
      has("pc", { type: "solo", hp: 1, at: [4, 1] }),
      awaits("x"),
      no(retreat([7, 1]), "notRetreating"),
    ],
    [
      "on a small board it goes as far as it can",
      duel("infantry", {}, { consequence: "retreat" }, { board: { width: 2, height: 1 } }),
      hit,
      play(retreat([0, 0])),
    ],
    [
      "with nowhere to go it stays",
      duel("infantry", {}, { consequence: "retreat" }, { board: { width: 2, height: 1 } }),
      play({ type: "setBlocked", squares: [[0, 0]], blocked: true }),
      hit,
      awaits("x"),
    ],
    [
      "the event's consequence can be out",
      duel("infantry"),
      play({ type: "setConsequence", consequence: "out" }),
      hit,
      has("pc", { status: "gone", at: null }),
    ],
    [
      "one unit's consequence replaces ejection",
      duel("tank"),
      play({ type: "setConsequence", units: ["pc"], consequence: "out" }),
      hit,
      has("pc", { status: "gone" }),
    ],
    [
      "and can spare an NPC",
      duel("tank", { player: null, consequence: "missTurn" }),
      hit,
      has("pc", { status: "down" }),
      play(order("correct", "pc", { hp: 1 })),
      has("pc", { status: "active", type: "tank" }),
    ],
  ]);
});

describe("G13 special actions", () => {
  const camp = field([
    blue("m", "heavyInfantry", [0, 0], { masteries: { force: 3 } }),
    blue("t", "tank", [0, 0], player("p")),
    red("x", "tank", [2, 0]),
  ]);
  const heal = (target) => special("m", { type: "heal", targets: [target], amount: 9 }, { mastery: "Force" });
  const buff = (stat, amount) => play(special("m", { type: "buff", targets: ["t"], stat, amount, rounds: 1 }), 10);
  const round = end("m", "t", "x");
  const ask = play(order("requestSpecial", "m", { text: "Lift the rock" }));
  scripts([
    [
      "full ranks, in place of one attack, once a turn",
      camp,
      play(order("correct", "t", { hp: 1 })),
      play(heal("t"), 7),
      has("t", { hp: 3 }),
      no(heal("t"), "oneSpecial"),
      no(go("m", [1, 1]), "heavyWeaponsFired"),
      play(fire("m", "x"), 1),
      no(fire("m", "x"), "noAttacksLeft"),
    ],
    [
      "failure spends the attack",
      camp,
      play(heal("t"), 6),
      told({ type: "specialFailed", die: 6, bonus: 3, dc: 10 }),
      no(fire("m", "x", "x"), "tooFewAttacks"),
    ],
    [
      "never from 0",
      camp,
      play({ type: "setConsequence", units: ["t"], consequence: "missTurn" }),
      play(order("correct", "t", { hp: 0 })),
      no(forced(heal("t")), "targetDown"),
    ],
    [
      "a required mastery",
      camp,
      no(special("m", undefined, { mastery: "slicing", required: true }), "masteryRequired"),
      yes(special("m", undefined, { mastery: "slicing" }), { bonus: 0 }),
    ],
    ...[
      ["move", -5, { move: 0 }],
      ["attack", 2, { attack: 2 }],
      ["defense", 3, { dc: 11 }],
    ].map(([stat, amount, figures]) => [
      `a change to ${stat} lasts through the next round`,
      camp,
      buff(stat, amount),
      round,
      end("m", "t"),
      has("t", figures),
      end("x"),
      has("t", { move: 2, attack: 0, dc: 8 }),
    ]),
    [
      "squares are blocked for a time",
      camp,
      play(special("m", { type: "block", squares: [[1, 1]] }), 10),
      round,
      no(go("m", [1, 1]), "squareBlocked"),
      round,
      yes(go("m", [1, 1])),
    ],
    [
      "words alone",
      camp,
      play(special("m", { type: "words", text: "The door opens" }), 10),
      told("specialWorked", { text: "The door opens" }),
    ],
    [
      "a declined request costs nothing",
      camp,
      ask,
      play(order("declineSpecial", "m")),
      no(order("cancelSpecial", "m"), "nothingRequested"),
      yes(fire("m", "x", "x")),
    ],
    [
      "a ruling answers the request",
      camp,
      ask,
      play(heal("t"), 1),
      no(order("declineSpecial", "m"), "nothingRequested"),
    ],
    ["a request lapses with the turn", camp, ask, end("m"), no(order("declineSpecial", "m"), "nothingRequested")],
  ]);
});

describe("G14 consent", () => {
  const rivals = (mine, theirs, type = "tank") =>
    field([blue("a", type, [0, 0], mine), red("b", "tank", [1, 0], theirs)]);
  const lasting = { type: "setConsequence", units: ["b"], consequence: null, lasting: "A scar" };
  scripts([
    [
      "both must give it, whatever the GM says",
      rivals(player("p"), player("q")),
      no(forced(fire("a", "b")), "ownConsentNeeded"),
      play(order("setConsent", "a", { consent: true })),
      no(forced(fire("a", "b")), "targetConsentNeeded"),
      no(forced(special("a", { type: "buff", targets: ["b"], stat: "move", amount: -1 })), "targetConsentNeeded"),
      play(order("setConsent", "b", { consent: true })),
      yes(fire("a", "b")),
    ],
    ["an NPC needs none", rivals({}, player("q")), yes(fire("a", "b"))],
    ["nor does one player against their own", rivals(player("p"), player("p")), yes(fire("a", "b"))],
    [
      "a blast needs a friend's",
      rivals(player("p", true), { ...player("q"), side: "blue" }, "artillery"),
      no(forced(shell("a", [1, 0])), "targetConsentNeeded"),
    ],
    [
      "and a hidden unit's, without naming it",
      rivals(player("p", true), { ...player("q"), hidden: true }, "artillery"),
      no(forced(shell("a", [1, 0])), "consentNeeded"),
    ],
    [
      "so does a lasting consequence",
      rivals({}, { ...player("q"), hp: 1 }),
      no(forced(lasting), "lastingNeedsConsent"),
      play(order("setConsent", "b", { consent: true })),
      play(lasting),
      play(fire("a", "b"), 8),
      told("hit", "ejected", { text: "A scar" }),
    ],
    [
      "it does not pass to a new player",
      rivals(player("p", true), player("q", true)),
      play({ type: "assign", units: ["b"], player: "r" }),
      no(fire("a", "b"), "targetConsentNeeded"),
    ],
  ]);
});
