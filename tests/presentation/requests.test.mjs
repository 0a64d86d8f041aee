import { describe, expect, test } from "vitest";
import { readAppeals } from "../../src/authority/appeals";
import { readLog } from "../../src/authority/log";
import { logItem, logRounds } from "../../src/presentation/log-view";
import { promptsFor } from "../../src/presentation/status-view";
import { choices, createBattle, execute, rulesOf } from "../../src/rules";
import { GM, keeper, keeperOf, player } from "../authority/keeper.mjs";
import { closeWith, hero, orc, setupOf, zones } from "../rules/gridless/fight.mjs";
import { blue, field, fire, go, order, red, walk } from "../rules/ground/script.mjs";
import { ally, attack, end, enemy, linesBattle } from "../rules/lines/fight.mjs";
import { t } from "../support/words.mjs";

const viewOf = ({ battle }, viewer) => ({ battle, viewer, t, isNpc: () => false });
const promptOf = ({ ledger }, viewer = GM) => promptsFor(viewOf(ledger, viewer), ledger)[0];
const listsOf = ({ lists }) => Object.fromEntries(lists.map(({ heading, lines }) => [heading, lines]));
const buttonOf = ({ controls }, label) => controls.find((control) => control.label === label)?.command;
const ownerOf = ({ unit }) => player("Ann", unit);

function after(setup, ...commands) {
  return commands.reduce((battle, command) => {
    const outcome = execute(battle, command, [1]);
    expect(outcome.error).toBeUndefined();
    return outcome.battle;
  }, createBattle(setup).battle);
}

function ask(battle, command, more) {
  const kept = keeperOf(battle);
  expect(kept.send({ type: "appeal", command, ...more }, ownerOf(command)).error).toBeUndefined();
  return kept;
}

const LINES = [ally("knight", "front"), ally("archer", "rear"), enemy("orc", "front")];
const MACE = { ...attack("archer", "melee", "orc"), item: "Mace" };
const SPY = { hidden: true, name: "Spy" };

describe("the GM is shown", () => {
  test("the item, the target, both broken rules and the cost, and the log keeps both rules", () => {
    const kept = ask(linesBattle(LINES), MACE);
    const prompt = promptOf(kept);
    expect(prompt.title).toBe("Ann asks for archer. Melee with Mace: orc");
    expect(listsOf(prompt)).toEqual({
      "Rules to be waived": [t("refusal.notItsTurn", { unit: "archer" }), t("refusal.meleeNeedsFront")],
      "What happens": [expect.stringContaining("archer uses Mace on orc."), "archer, Actions: 1 of 1 → 0 of 1"],
    });
    const { entry } = kept.send(buttonOf(prompt, "Allow"));
    expect(entry.waived).toMatchObject({ problem: { code: "notItsTurn" }, more: [{ code: "meleeNeedsFront" }] });
  });

  test("every value of a late declaration", () => {
    const battle = after(field([blue("Mule", "apc", [0, 0])]));
    const kept = ask(battle, order("declare", "Mule", { hp: 50, masteries: { piloting: 4 }, loneRider: true }));
    const prompt = promptOf(kept);
    expect(prompt.title).toBe("Ann asks for Mule. A new declaration");
    expect(listsOf(prompt)["What happens"]).toEqual(
      expect.arrayContaining([
        expect.stringMatching(/^Mule, HP: (\d) of \1 → 50 of 50$/),
        "Mule, Masteries: no masteries → Piloting 4",
        "Mule, Lone rider (1 HP): no → yes",
      ]),
    );
  });

  test("the odds of a shot and what a hit would do, but no die", () => {
    const battle = after(field([red("foe", "tank", [9, 0]), blue("gun", "infantry", [0, 0])]));
    const lists = listsOf(promptOf(ask(battle, fire("gun", "foe"))));
    expect(lists["Rules to be waived"]).toHaveLength(3);
    expect(lists["What happens"]).toEqual(["65%: d20 +0 against DC 8"]);
    expect(lists["And if every roll hits"]).toEqual([expect.stringMatching(/^foe is down to/), expect.any(String)]);
  });

  test.each([
    [
      "a move on the lines",
      () => linesBattle([ally("a", "front"), ally("b", "front"), enemy("x", "front")]),
      order("move", "b", { to: "far" }),
      "notItsTurn oneLineAtATime",
    ],
    [
      "a Disengage",
      () => after(setupOf(zones("a b", "b c"), [orc("x", "c"), hero("h", "a")])),
      order("disengage", "h", { to: "c" }),
      "notItsTurn notEngaged disengageOneStep",
    ],
    [
      "a walk",
      () =>
        after(
          field([blue("a", "solo", [0, 0])], { board: { width: 9, height: 9, blocked: [[5, 0]] } }),
          go("a", [1, 0]),
        ),
      walk("a", [4, 0], [5, 0]),
      "noMoveLeft brokenPath squareBlocked",
    ],
  ])("each rule that %s breaks", (_what, start, command, codes) => {
    const kept = ask(start(), command);
    const prompt = promptOf(kept);
    const { problem, more } = kept.send(buttonOf(prompt, "Allow")).entry.waived;
    expect([problem, ...more].map(({ code }) => code).join(" ")).toBe(codes);
    expect(listsOf(prompt)["Rules to be waived"]).toHaveLength(codes.split(" ").length);
  });

  test("that the game was paused, which Allow gets past too", () => {
    const kept = keeperOf(linesBattle(LINES));
    const paused = { ...player("Ann", "knight"), cannotMove: () => ({ code: "gamePaused" }) };
    kept.send({ type: "appeal", command: order("move", "knight", { to: "rear" }) }, paused);
    const prompt = promptOf(kept);
    expect([prompt.text, listsOf(prompt)["Rules to be waived"]]).toEqual([
      undefined,
      [`When it was asked: ${t("refusal.gamePaused")}`],
    ]);
  });

  test("no Allow for what can no longer be done", () => {
    const kept = ask(linesBattle(LINES), MACE);
    kept.send({ type: "remove", unit: "orc" });
    expect(promptOf(kept)).toMatchObject({
      text: expect.stringContaining("cannot be"),
      controls: [{ label: "Decline" }],
    });
  });
});

test("an Allow button works while others act, but not once the request would do something else", () => {
  const kept = ask(linesBattle([...LINES, enemy("imp", "rear")]), MACE);
  const allow = buttonOf(promptOf(kept), "Allow");
  kept.send(order("other", "knight"));
  expect(buttonOf(promptOf(kept), "Allow")).toEqual(allow);
  kept.send({ type: "setBudget", unit: "archer", actions: 0 });
  expect(kept.codeOf(allow)).toBe("appealChanged");
  expect(kept.codeOf(buttonOf(promptOf(kept), "Allow"))).toBe("ok");
});

test("a player is not shown a target that has been hidden since they asked", () => {
  const kept = ask(linesBattle(LINES), MACE);
  kept.send({ type: "setHidden", units: ["orc"], hidden: true });
  expect(promptOf(kept, ownerOf(MACE)).title).toBe("You have asked the GM. Melee with Mace");
});

describe("a request for a roll", () => {
  const ANN = ownerOf(MACE);
  const actionsLeft = (kept) => kept.battle.units[1].budget.actions;
  function allowed(roll = "charged") {
    const kept = ask(after({ rules: "lines", units: linesBattle(LINES).units }, end("knight")), MACE, { roll });
    const rolled = { type: "answerAppeal", appeal: readAppeals(kept.ledger)[0].id, allow: true };
    expect(kept.codeOf(rolled, ANN)).toBe("gmOnly");
    kept.send(buttonOf(promptOf(kept), "Allow"));
    return { kept, rolled };
  }

  test.each([
    ["charged", 0],
    ["free", 1],
  ])("that is %s is carried out once, when its own player has rolled", (roll, left) => {
    const { kept, rolled } = allowed(roll);
    expect([actionsLeft(kept), buttonOf(promptOf(kept, ANN), "Roll it")]).toEqual([1, rolled]);
    expect(kept.codeOf(rolled, player("Ben", "archer"))).toBe("gmOnly");
    expect([kept.codeOf(rolled, ANN), kept.codeOf(rolled, ANN), actionsLeft(kept)]).toEqual(["ok", "appealGone", left]);
  });

  test.each([
    ["the turn ends", end("archer")],
    ["it would break a further rule", order("other", "archer")],
  ])("lapses when %s", (_when, command) => {
    const { kept, rolled } = allowed();
    kept.send(command);
    expect([readAppeals(kept.ledger), kept.codeOf(rolled, ANN)]).toEqual([[], "appealGone"]);
  });

  test("is only for an attack", () => {
    const request = { type: "appeal", command: order("other", "archer"), roll: "charged" };
    expect(keeperOf(linesBattle(LINES)).codeOf(request, ANN)).toBe("invalid");
  });
});

const GRIDLESS = setupOf(zones("a b", "b c"), [
  hero("h", "a"),
  orc("x", "a"),
  orc("y", "a"),
  orc("s", "b", SPY),
  hero("i", "c"),
]);
const GROUND = field(
  [
    blue("w", "heavyWalker", [1, 1]),
    red("x", "infantry", [2, 1], { consequence: "retreat", hp: 1 }),
    red("s", "infantry", [3, 2], SPY),
    blue("c", "apc", [0, 0]),
    blue("f", "solo", [0, 0], { player: "ann" }),
    blue("g", "artillery", [0, 3]),
  ],
  { board: { width: 5, height: 4 }, options: { facing: true } },
);
const unseated = (setup) => ({ ...setup, units: setup.units.map((unit) => ({ ...unit, at: undefined })) });
const ON_LINES = { rules: "lines", units: linesBattle([...LINES, enemy("s", "front", SPY)]).units };
const TAIL_TURNED = order("move", "h", { to: "b" });
const forced = (command) => ({ ...command, override: true });
const freeTurnOf = (setup, unit) =>
  after({ ...setup, options: { ...setup.options, turnOrder: "free" } }, order("takeTurn", unit));

/** Between them, each rule set's battles let every command of a player's be asked for. */
const BATTLES = {
  lines: () => [
    after(unseated(ON_LINES)),
    after(ON_LINES),
    after(ON_LINES, order("other", "knight")),
    freeTurnOf(ON_LINES, "knight"),
    after(ON_LINES, { type: "setFlight", units: ["knight", "archer"], flies: true }),
  ],
  gridless: () => [
    after(unseated(GRIDLESS)),
    after(GRIDLESS),
    after(GRIDLESS, closeWith("h", "x"), TAIL_TURNED),
    after(GRIDLESS, closeWith("h", "x")),
    freeTurnOf(GRIDLESS, "h"),
    after({ ...GRIDLESS, board: { ...GRIDLESS.board, links: [{ between: ["a", "b"], door: true }] } }),
    after(GRIDLESS, { type: "setFlight", units: ["h", "i"], flies: true }),
    after(GRIDLESS, { type: "chase", pursuers: ["h"], quarry: ["x"] }),
  ],
  ground: () => [
    after(unseated(GROUND)),
    after(GROUND, order("requestSpecial", "w", { text: "Stomp" })),
    after(GROUND, forced(walk("w", [2, 1], [3, 1]))),
    after(GROUND, forced(order("embark", "f", { carrier: "c" }))),
    after(GROUND, { type: "correct", unit: "x", hp: 0 }),
    freeTurnOf(GROUND, "w"),
  ],
};

/** What no button offers, but a macro can ask for. */
const BY_MACRO = [
  { type: "chooseAhead", at: null },
  ...[true, false].flatMap((yes) => [
    { type: "react", take: yes },
    { type: "setConsent", consent: yes },
    { type: "other", free: yes, note: String(yes) },
    { type: "declare", consent: yes, loneRider: !yes },
  ]),
  { type: "resume" },
  { type: "rollForChase", total: 12 },
  { type: "face", heading: 5 },
  { type: "face", heading: 6 },
  { type: "declare", countsAs: "infantry" },
  { type: "declare", unitType: "heavyTank", hp: 50 },
  { type: "declare", masteries: { Cooking: 3 } },
  { type: "attack", kind: "self", item: "Ward", cost: 2, targets: ["nobody"] },
  { type: "move", to: [1, 3], path: [[4, 3]] },
];
const MAX_OF_A_TYPE = 2;
const STRAY = { stray: "x".repeat(500), closeUp: { toString: 0 } };

function requestsIn(battle) {
  return battle.units.flatMap(({ id, hidden }) => {
    const offered = choices(battle, id).map(({ command }) => command);
    const some = offered.filter(
      (command) => offered.filter(({ type }) => type === command.type).indexOf(command) < MAX_OF_A_TYPE,
    );
    return hidden ? [] : [...some, ...BY_MACRO.map((command) => ({ ...command, unit: id }))];
  });
}

test.each(Object.keys(BATTLES))(
  "under %s, every request is stored clean and described as Allow carries it out",
  (rules) => {
    const asked = new Set();
    const battles = BATTLES[rules]();
    for (const battle of battles) {
      const { records } = keeperOf(battle);
      const outcomes = new Map();
      for (const command of requestsIn(battle)) {
        const kept = keeper({ ...records });
        const label = JSON.stringify(command);
        if (!kept.send({ type: "appeal", command: { ...command, ...STRAY }, ...STRAY }, ownerOf(command)).ok) continue;
        asked.add(command.type);
        expect(JSON.stringify(kept.records), label).not.toMatch(/stray|closeUp/);
        expect(JSON.stringify(promptOf(kept, ownerOf(command))), label).not.toMatch(/Spy|d20|→/);

        const prompt = promptOf(kept);
        const shown = [prompt.title, ...prompt.lists.flatMap(({ lines }) => lines)].join("\n");
        expect(shown, label).not.toMatch(/undefined|NaN|\[object|d20 \(/);
        expect(prompt.title.includes("Other"), label).toBe(command.type === "other");

        const { entry, battle: outcome } = kept.send(buttonOf(prompt, "Allow"));
        const told = { ...entry, events: entry.events.filter(({ die }) => die === undefined) };
        for (const line of logItem(viewOf({ battle: outcome }, GM), told)?.lines ?? [])
          expect(shown, label).toContain(line);
        const waived = entry.waived ? 1 + (entry.waived.more?.length ?? 0) : 0;
        expect(listsOf(prompt)["Rules to be waived"] ?? [], label).toHaveLength(waived);
        // Two requests that read alike must do the same.
        expect(outcomes.get(shown) ?? outcome, label).toEqual(outcome);
        outcomes.set(shown, outcome);
      }
    }
    const playersOwn = [...rulesOf(battles[0]).commands].filter(([, { sender }]) => sender === "owner");
    expect([...asked].sort()).toEqual(playersOwn.map(([type]) => type).sort());
  },
);

describe("stray fields", () => {
  test("reach the log from no command, however deep they lie, and no default is added", () => {
    const kept = keeperOf(after(field([blue("a", "tank", [0, 0])])));
    const commands = [
      [
        order("special", "a", { dc: 5, effect: { type: "words", text: "Hi" } }),
        { effect: { type: "words", text: "Hi", ...STRAY } },
      ],
      [{ type: "assign", units: ["a"], masteries: { combat: 2 } }, { masteries: { combat: 2, stray: 0 } }],
      [{ type: "undo" }],
      [{ type: "redo" }],
      [{ type: "endPhase" }, { unit: "a" }],
    ];
    for (const [command, more] of commands) kept.send({ ...command, ...STRAY, ...more });
    expect(readLog(kept.ledger).map(({ command }) => command)).toEqual(commands.map(([command]) => command));
  });

  test.each([
    ["lines", ON_LINES, { at: "rear" }],
    ["gridless", GRIDLESS, { at: "b" }],
    ["ground", GROUND, { at: [4, 0], type: "tank" }],
  ])("are dropped from a unit that joins under %s", (_rules, setup, own) => {
    const unit = { id: "late", side: "enemies", initiative: 1, ...own };
    const { entry } = keeperOf(after(setup)).send({ type: "join", units: [{ ...unit, ...STRAY }] });
    expect(entry.command).toEqual({ type: "join", units: [unit] });
  });

  test("are dropped from a new board", () => {
    const { board } = GRIDLESS;
    const { entry } = keeperOf(after(GRIDLESS)).send({ type: "setBoard", board: { ...board, ...STRAY } });
    expect(entry.command).toEqual({ type: "setBoard", board });
  });

  test("that were stored by an earlier release leave the GM the good requests, and the log", () => {
    const kept = keeperOf(after(GRIDLESS));
    const bad = { type: "other", unit: "i", to: { toString: 0 } };
    kept.send(forced(order("other", "i")));
    const entry = JSON.parse(kept.records.log_0);
    kept.records.log_0 = JSON.stringify({
      ...entry,
      command: bad,
      events: [...entry.events, { ...bad, type: "moved" }],
    });
    const stored = [bad, { type: "move", unit: "h", to: bad.to }, { type: "constructor" }, null];
    kept.records.appeals = JSON.stringify(
      stored.map((command, id) => ({ id: `${id}`, by: `${id}`, senderName: "Ann", command })),
    );
    expect(readAppeals(kept.ledger).map(({ command }) => command)).toEqual([{ type: "other", unit: "i" }]);
    expect(promptOf(kept).title).toBe("Ann asks for i. Other");
    expect(logRounds(viewOf(kept, GM), readLog(kept.ledger))).toHaveLength(1);
  });
});

test("Roll at DC tells only whether a special action works, and the way to set an effect is beside it", () => {
  const wounded = { type: "correct", unit: "a", hp: 1 };
  const kept = keeperOf(
    after(field([blue("a", "apc", [0, 0])]), wounded, order("requestSpecial", "a", { text: "Repair my APC" })),
  );
  const { ruling, controls } = promptOf(kept);
  expect(ruling).toEqual({ unit: "a", name: "a" });
  expect(kept.send(controls[0].entries[0].command).entry.events.map(({ type }) => type)).toEqual(["specialWorked"]);
});
