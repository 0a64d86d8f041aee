import { describe, expect } from "vitest";
import {
  awaits,
  blue,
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
  shell,
  special,
  told,
  yes,
} from "./script.mjs";

const player = (name, consent) => ({ player: name, consent });

describe("at 0 HP", () => {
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
      "the GM sets the distance of one retreat",
      duel("infantry", {}, { consequence: "retreat" }),
      hit,
      play(order("setRetreatDistance", "pc", { distance: 4 })),
      no(retreat([3, 0]), "retreatDistance"),
      play(retreat([5, 0])),
      ({ battle }) => void expect(battle.units[1].retreatDistance).toBeUndefined(),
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

describe("special actions", () => {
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
    ].map(([stat, amount, stats]) => [
      `a change to ${stat} lasts through the next round`,
      camp,
      buff(stat, amount),
      round,
      end("m", "t"),
      has("t", stats),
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

describe("consent", () => {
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
