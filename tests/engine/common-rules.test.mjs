import { describe, expect, test } from "vitest";
import { check, choices, createBattle, execute, summarize } from "../../src/public-engine";
import {
  ally,
  attack,
  awaited,
  codeOf,
  end,
  enemy,
  join,
  linesBattle,
  move,
  places,
  play,
  seat,
  setDown,
} from "../rules/lines/fight.mjs";

const duel = (options) => linesBattle([ally("a", "front"), enemy("x", "front")], options);
const skirmish = (options) =>
  linesBattle([ally("a", "front"), enemy("x", "front"), ally("b", "front"), enemy("y", "front")], options);
const remove = (unit) => ({ type: "remove", unit });

describe("order", () => {
  test("descends by initiative, keeps ties as given, and puts the unrolled last", () => {
    const initiatives = { late: null, low: -1, tieA: 5, high: 9, tieB: 5 };
    const battle = linesBattle(
      Object.entries(initiatives).map(([id, initiative]) => ally(id, "front", { initiative })),
    );
    expect(battle.units.map(({ id }) => id)).toEqual(["high", "tieA", "tieB", "low", "late"]);
  });

  test("a unit with nothing left to do is still awaited, and the last turn starts a round", () => {
    const spent = play(duel(), attack("a", "melee", "x"));
    expect(awaited(spent)).toEqual(["a"]);
    expect(summarize(play(spent, end("a"), end("x")))).toMatchObject({ round: 2, awaiting: ["a"] });
  });

  test("with every unit gone nobody is awaited, until one joins", () => {
    const empty = play(duel(), remove("x"), remove("a"));
    expect(summarize(empty)).toMatchObject({ round: 1, awaiting: [] });
    expect(awaited(play(empty, join(ally("n", null, { initiative: 1 }))))).toEqual(["n"]);
  });

  test("sides act together, in any interleaving", () => {
    const battle = skirmish({ turnOrder: "sides" });
    expect(awaited(battle)).toEqual(["a", "b"]);
    expect(awaited(play(battle, attack("b", "melee", "x"), attack("a", "melee", "x"), end("b")))).toEqual(["a"]);
    expect(awaited(play(battle, { type: "endPhase" }))).toEqual(["x", "y"]);
  });

  test("a newcomer waits for its side's next start, and gives no side a second phase in the round", () => {
    const joined = play(
      skirmish({ turnOrder: "sides" }),
      end("a"),
      end("b"),
      join(enemy("n", null, { initiative: 99 })),
    );
    expect(awaited(joined)).toEqual(["x", "y"]);
    expect(summarize(play(joined, end("x"), end("y")))).toMatchObject({ round: 2, awaiting: ["n", "x", "y"] });
  });

  test("going back a turn and forward again refreshes nothing", () => {
    const spent = play(duel(), attack("a", "melee", "x"), end("a"), attack("x", "melee", "a"));
    const back = play(spent, { type: "setTurn", unit: "a" });
    expect(codeOf(back, attack("a", "melee", "x"))).toBe("noActionsLeft");
    expect(codeOf(play(back, end("a")), attack("x", "melee", "a"))).toBe("noActionsLeft");
  });

  test("a new order keeps the turn with the acting unit", () => {
    const order = ["y", "a", "b", "x"].map((unit, index) => ({ unit, initiative: 9 - index }));
    const reordered = play(skirmish(), { type: "setOrder", order });
    expect([awaited(reordered), awaited(play(reordered, end("a")))]).toEqual([["a"], ["b"]]);
  });
});

describe("seating", () => {
  const unseated = () => linesBattle([ally("a"), enemy("x"), ally("b")]);

  test.each([
    [seat("a", "front"), "notItsChoice"],
    [seat("b", "front"), "ok"],
    [end("b"), "stillSeating"],
    [move("b", "front"), "stillSeating"],
    [seat("b", "middle"), "invalid"],
  ])("%j is %s", (command, code) => expect(codeOf(unseated(), command)).toBe(code));

  test.each([
    [60, ["x", "a", "n"]],
    [49.5, ["x", "n", "a"]],
    [1, ["n", "x", "a"]],
  ])("a unit that joins at initiative %d makes the queue %j", (initiative, queue) => {
    let battle = play(unseated(), seat("b", "front"), join(enemy("n", null, { initiative })));
    for (const id of queue) {
      expect(awaited(battle)).toEqual([id]);
      battle = play(battle, seat(id, "front"));
    }
    expect(summarize(battle).phase).toBe("fighting");
  });

  test("a preset unit seats itself when its slot comes, and no sooner", () => {
    const preset = play(unseated(), { type: "presetSeat", units: ["x"], at: "rear" });
    expect(places(preset).x).toBeNull();
    expect(summarize(play(preset, seat("b", "far")))).toMatchObject({ awaiting: ["a"], units: { x: { at: "rear" } } });
  });

  test("removing the last to choose starts the fight", () => {
    expect(summarize(play(unseated(), seat("b", "front"), seat("x", "front"), remove("a"))).round).toBe(1);
  });
});

describe("sides and status", () => {
  test("a changed side changes who is hostile", () => {
    const turned = play(
      skirmish(),
      { type: "setSide", unit: "b", side: "enemies" },
      { type: "place", unit: "b", at: "front" },
    );
    expect([codeOf(skirmish(), attack("a", "melee", "b")), codeOf(turned, attack("a", "melee", "b"))]).toEqual([
      "notHostile",
      "ok",
    ]);
  });

  test("a down unit is a target, and gets a turn that it can only end", () => {
    const battle = play(skirmish(), setDown(["x"]), attack("a", "melee", "x"), end("a"));
    const legal = choices(battle, "x").filter(({ verdict }) => verdict.ok);
    expect(legal.map(({ command }) => command)).toEqual([end("x")]);
  });

  test("a gone unit has no place, turn or choices, and is no target", () => {
    const battle = play(skirmish(), remove("a"));
    expect(summarize(battle)).toMatchObject({ awaiting: ["x"], units: { a: { status: "gone", at: null } } });
    expect([choices(battle, "a"), codeOf(battle, attack("x", "melee", "a"))]).toEqual([[], "noSuchTarget"]);
  });
});

describe("budget", () => {
  const [strike, back, forth] = [attack("a", "ranged", "x"), move("a", "rear"), move("a", "front")];
  const deed = { type: "other", unit: "a" };

  test.each([
    [{}, [strike], back, "noActionsLeft"],
    [{}, [deed], strike, "noActionsLeft"],
    [{ actions: 2 }, [strike], back, "ok"],
    [{ freeMoves: 1 }, [back], strike, "ok"],
    [{ freeMoves: 1 }, [strike], back, "ok"],
    [{ freeMoves: 1 }, [back, forth], strike, "noActionsLeft"],
    [{ repeatAttacks: true }, [strike, strike], attack("a", "spell", "x"), "ok"],
    [{ repeatAttacks: true }, [deed], strike, "noActionsLeft"],
    [{ repeatAttacks: true }, [back], { ...strike, free: true }, "ok"],
    [{}, [back], { ...strike, free: true }, "noActionsLeft"],
    [{ actions: 3 }, [{ ...strike, cost: 2 }], { ...strike, cost: 2 }, "tooFewActions"],
  ])("with %j, after %j, %j is %s", (options, done, next, code) => {
    expect(codeOf(play(skirmish(options), ...done), next)).toBe(code);
  });
});

describe("reactions", () => {
  const react = attack("x", "melee", "a", { reaction: true });

  test("one is had from the start, and regained as the turn starts", () => {
    const used = play(duel(), react);
    expect(codeOf(used, react)).toBe("reactionSpent");
    expect(codeOf(play(used, end("a")), react)).toBe("reactionOnOwnTurn");
    expect(codeOf(play(used, end("a"), end("x")), react)).toBe("ok");
  });

  test.each([
    [false, "ok"],
    [true, "noActionsLeft"],
  ])("with reactionCostsAction %s, the next turn's attack is %s", (reactionCostsAction, code) => {
    expect(codeOf(play(duel({ reactionCostsAction }), react, end("a")), attack("x", "melee", "a"))).toBe(code);
  });

  test("a unit with no action left to give cannot react", () => {
    const owing = play(duel({ reactionCostsAction: true }), react, { type: "setBudget", unit: "x", reaction: true });
    expect(codeOf(owing, react)).toBe("noActionToGive");
  });
});

describe("targets, the GM and hidden units", () => {
  const field = () =>
    linesBattle([
      ally("a", "front"),
      ally("b", "far"),
      enemy("x", "front"),
      enemy("z", "far"),
      enemy("spy", "front", { hidden: true }),
    ]);

  test.each([
    [attack("a", "touch", "a"), "ok"],
    [attack("a", "ranged", "a"), "notHostile"],
    [attack("a", "spell", ["b", "x", "z"]), "ok"],
    [attack("a", "ranged", ["x", "z"]), "beyondMissiles"],
    [attack("a", "self", ["nobody"]), "ok"],
    [attack("a", "melee", []), "invalid"],
    [attack("a", "melee", [], { untargeted: true }), "ok"],
    [attack("b", "melee", [], { untargeted: true, reaction: true }), "meleeNeedsFront"],
    [attack("a", "melee", "z", { override: true }), "ok"],
    [attack("x", "melee", "a", { override: true }), "ok"],
  ])("%j is %s", (command, code) => expect(codeOf(field(), command)).toBe(code));

  test("being placed costs nothing, and only an override brings back the gone", () => {
    expect(codeOf(play(skirmish(), { type: "place", unit: "a", at: "rear" }), attack("a", "ranged", "x"))).toBe("ok");
    const gone = play(skirmish(), remove("b"));
    expect(codeOf(gone, { type: "place", unit: "b", at: "rear" })).toBe("unitGone");
    expect(summarize(play(gone, { type: "place", unit: "b", at: "rear", override: true })).units.b.status).toBe(
      "active",
    );
  });

  test("no offer or refusal names a hidden unit", () => {
    expect(JSON.stringify(choices(field(), "a"))).not.toContain("spy");
    expect(check(field(), attack("a", "ranged", ["z", "spy"]))).toEqual({ ok: false, error: { code: "noSuchTarget" } });
  });
});

describe("malformed input", () => {
  const setup = (more) => ({ rules: "lines", units: [ally("a", "front", { initiative: 1 })], ...more });

  test.each([
    [null, { field: "setup" }],
    [setup({ rules: "chess" }), { cause: "unknownRules", id: "chess" }],
    [setup({ options: { actions: 0 } }), { field: "setup.options.actions" }],
    [setup({ units: [{ id: "a", side: "blue", initiative: 1 }] }), { field: "units.0.side" }],
    [setup({ units: [ally("a", "front", { initiative: NaN })] }), { field: "units.0.initiative" }],
    [setup({ units: [...setup().units, ...setup().units] }), { cause: "duplicateUnit", id: "a" }],
  ])("the setup %j is refused with its cause", (input, cause) => {
    expect(createBattle(input).error).toMatchObject({ code: "invalid", ...cause });
  });

  test.each([
    ["endTurn", [], { field: "command" }],
    [{ type: "constructor" }, [], { cause: "unknownCommand" }],
    [end("nobody"), [], { cause: "unknownUnit", id: "nobody" }],
    [attack("x", "melee", "nobody"), [], { cause: "unknownUnit" }],
    [end("a"), [21], { field: "faces.0" }],
  ])("the command %j with faces %j is refused with its cause", (command, faces, cause) => {
    expect(execute(duel(), command, faces).error).toMatchObject({ code: "invalid", ...cause });
  });

  test("an id may be the name of a built-in property", () => {
    const battle = play(
      linesBattle([ally("__proto__", "front"), enemy("constructor", "front")]),
      attack("__proto__", "melee", "constructor"),
    );
    expect(Object.keys(summarize(battle).units)).toEqual(["__proto__", "constructor"]);
  });
});
