import { describe, expect, test } from "vitest";
import { check, execute, suggest, summarize } from "../../src/public-engine";
import { openBattle } from "../../src/rules";
import * as grid from "./gridless/fight.mjs";
import { ally, attack, codeOf, end, enemy, linesBattle, move, places, play, setDown } from "./lines/fight.mjs";

const { backOff, closeWith, fell, fight, go, hero, hit, orc, place, placeClose, react, ROAD, RUINS, zones } = grid;

const afflict = (unit, fields) => ({ type: "setCondition", units: [unit], ...fields });
const carry = (unit, carrier, more) => ({ type: "setCarrier", unit, carrier, ...more });
const fly = (unit, aloft = true) => ({ type: "setAloft", unit, aloft });
const extra = (command) => ({ ...command, extra: true });
const typesOf = ({ events }) => events.map(({ type }) => type);
const melee = (more, options) => fight(ROAD, [hero("h", "b", more), orc("o", "b")], options).play(placeClose("h", "o"));

describe("conditions", () => {
  test("an incapacitated unit is refused every deed by its condition's name, and may still Move", () => {
    const conditions = [
      { id: "bless", name: "Blessed" },
      { id: "stun", name: "Stunned", incapacitates: true },
    ];
    const table = melee({ incapacitated: true, conditions }, { extras: true });
    const error = { code: "unitIncapacitated", unit: "h", condition: "Stunned" };
    for (const deed of [hit("h", "melee", "o"), { type: "other", unit: "h" }, backOff("h", "a")])
      expect([table.check(deed).error, table.check(extra(deed)).error]).toEqual([error, error]);
    expect(table.check(go("h", "a"))).toMatchObject({ ok: true, provokes: ["o"] });
    expect(suggest(table.battle, "h")).toEqual(end("h"));
    expect(table.play(end("h")).check(hit("h", "melee", "o", { reaction: true })).error).toEqual(error);
  });

  test("a unit that falls asleep while its answer is awaited lets the move finish", () => {
    const table = melee().play(go("h", "a"));
    expect(table.summary.awaiting).toEqual(["o"]);
    table.play(afflict("o", { incapacitated: true }));
    expect([typesOf(table), table.unit("h").at]).toEqual([["incapacitated", "moved"], "a"]);
  });

  test("a sleeper bars no route", () => {
    const table = fight(grid.CIRCLES, [hero("h", "ring:1:0"), orc("o", "center")]);
    expect(table.check(go("h", "ring:1:3")).ok).toBe(false);
    expect(table.play(afflict("o", { incapacitated: true })).check(go("h", "ring:1:3")).steps).toBe(2);
  });

  test("an immobile unit attacks and lands, but goes nowhere", () => {
    const table = melee({ immobile: true, flies: true });
    const chase = { type: "chase", pursuers: ["o"], quarry: ["h"] };
    for (const command of [go("h", "a"), backOff("h", "a"), fly("h"), chase])
      expect(table.answer(command)).toBe("unitImmobile");
    expect(suggest(table.battle, "h", { stance: "fallBack" })).toEqual(hit("h", "melee", "o"));
    table.play({ type: "setFlight", units: ["h"], aloft: true });
    expect([table.answer(fly("h", false)), suggest(table.battle, "h")]).toEqual(["ok", end("h")]);
    const lines = linesBattle([ally("h", "far", { immobile: true }), ally("a", "front")]);
    expect(codeOf(lines, { type: "flee", unit: "h" })).toBe("unitImmobile");
    expect(places(play(lines, setDown(["a"]))).h).toBe("front");
  });

  test("being held ends a unit's waiting move, and its part in a chase", () => {
    const table = melee().play({ type: "chase", pursuers: ["o"], quarry: ["h"] }, go("h", "a"), react("o", true));
    table.play(afflict("h", { immobile: true }));
    expect([typesOf(table), table.unit("h").at]).toEqual([["immobilized", "moveLapsed", "chaseEnded"], "b"]);
  });
});

describe("extras", () => {
  const duel = (options) => linesBattle([ally("h", "front"), enemy("o", "front")], options);

  test("without the option the mark is ignored", () => {
    const { battle, events } = execute(duel(), extra(attack("h", "melee", "o")));
    expect([events[0].extra, check(duel(), extra(attack("h", "melee", "o"))).extra]).toEqual([undefined, undefined]);
    expect(codeOf(battle, extra(attack("h", "melee", "o")))).toBe("noActionsLeft");
  });

  test("a unit that is down may make an extra only as a reaction, and nobody acts out of turn", () => {
    const blow = attack("o", "melee", "h", { reaction: true });
    expect(codeOf(duel({ extras: true }), extra(attack("o", "melee", "h")))).toBe("notItsTurn");
    const battle = play(duel({ extras: true }), blow, setDown(["o", "h"]));
    const codes = [blow, extra(blow), extra(attack("h", "melee", "o"))].map((command) => codeOf(battle, command));
    expect(codes).toEqual(["unitDown", "ok", "unitDown"]);
  });

  test("an extra Disengage leaves the rest of the turn, and an extra Move still draws attacks", () => {
    expect(
      melee({}, { extras: true })
        .play(extra(backOff("h", "a")))
        .answer(hit("h", "ranged", "o")),
    ).toBe("ok");
    const table = melee({}, { extras: true }).play(extra(go("h", "a")));
    expect(table.events).toEqual([{ type: "turnedTail", unit: "h", to: "a", extra: true }]);
    expect(table.play(react("o", false)).events.at(-1)).toEqual({ type: "moved", unit: "h", to: "a", extra: true });
  });
});

describe("carrying", () => {
  const riding = (mount, board = ROAD, at = "b") =>
    fight(board, [hero("m", at, mount), hero("r", at), orc("o", at)], { actions: 3 }).play(carry("r", "m"));
  const riderOf = (table) => (({ at, aloft, carrier }) => [at, aloft, carrier])(table.unit("r"));

  test("a carrier must stand in the same place, and nobody carries its own carrier", () => {
    const table = riding().play(carry("o", "r"));
    expect([carry("m", "o"), carry("m", "m")].map((each) => table.answer({ ...each, override: true }))).toEqual([
      "carryingItself",
      "carryingItself",
    ]);
    expect(table.play(place("o", "d")).answer(carry("o", "m"))).toBe("carrierElsewhere");
    expect(table.play(fell("o")).answer(carry("m", "o"))).toBe("cannotCarry");
    const units = table.battle.units.map((unit) => (unit.id === "m" ? { ...unit, carrier: "r" } : unit));
    expect(openBattle({ ...table.battle, units }).ok).toBe(false);
  });

  test("a rider closes with its mount, meets its hazards, and provokes nothing", () => {
    const table = riding().play({ type: "setTerrain", at: "c", hazard: "fire" }, closeWith("m", "o"));
    expect(table.range("r", "o")).toBe("close");
    table.play(go("m", "c"), react("o", false));
    expect(table.events.map(({ type, unit }) => `${type} ${unit}`)).toEqual([
      "letGo o",
      "moved m",
      "carriedAlong r",
      "hazard m",
      "hazard r",
    ]);
    expect([table.range("r", "m"), table.unit("r").budget.freeMoves]).toEqual(["close", 1]);
  });

  test("a prisoner gets no parting attack on its carrier", () => {
    const table = riding().play(carry("o", "m"), go("m", "a"));
    expect(table.unit("o").at).toBe("a");
  });

  test("a rider flies with its mount, even when down, and lands when the mount falls", () => {
    const table = riding({ flies: true }).play(fly("m"), fell("r"));
    expect(riderOf(table)).toEqual(["b", true, "m"]);
    expect(riderOf(table.play(fell("m")))).toEqual(["b", false, undefined]);
  });

  test("a rider that moves by itself gets off, and does not borrow its mount's wings", () => {
    const table = riding({ flies: true }, zones("a b impassable", "b c")).play(fly("m"), end("m"));
    expect(suggest(table.battle, "r")).toEqual(end("r"));
    expect(table.answer(go("r", "a"))).toBe("noWayThere");
    expect(riderOf(table.play(go("r", "c")))).toEqual(["c", false, undefined]);
  });

  test.each([
    ["the mount is placed", [place("m", "e")], ["e", false, "m"]],
    ["the rider is placed", [place("r", "e")], ["e", false, undefined]],
    ["the rider is put aloft", [{ type: "setFlight", units: ["r"], aloft: true }], ["b", true, undefined]],
    ["the mount is removed", [grid.remove("m")], ["b", false, undefined]],
    ["the mount changes id", [{ type: "setId", unit: "m", id: "n" }, go("n", "a")], ["a", false, "n"]],
    ["the mount changes side", [{ type: "setSide", unit: "m", side: "enemies" }, go("m", "a")], ["a", false, "m"]],
    ["their place is deleted", [grid.setBoard(zones("a z"))], ["a", false, "m"]],
  ])("when %s", (_what, commands, expected) => expect(riderOf(riding().play(...commands))).toEqual(expected));

  test.each([[["m"]], [["m", "r"]]])("a rider escapes a chase of %j at its mount's speed", (quarry) => {
    const table = riding({ speed: 2 }, RUINS, "open").play({ type: "setSpeed", units: ["o"], speed: 2 });
    const contests = ["pursuers", ...Array(4).fill("quarry")].map((winner) => ({ type: "contest", winner }));
    table.play({ type: "chase", pursuers: ["o"], quarry }, ...contests);
    expect(riderOf(table)).toEqual(["away", false, "m"]);
  });

  test("on the lines a rider slips and flees with its mount, and is left when the mount changes side", () => {
    const units = [ally("m", "far"), ally("r", "far"), ally("a", "front"), enemy("o", "front")];
    const battle = play(linesBattle(units), carry("r", "m"));
    const riderAfter = (...commands) => summarize(play(battle, ...commands)).units.r;
    expect(riderAfter(setDown(["a"]))).toMatchObject({ at: "front", carrier: "m" });
    expect(riderAfter({ type: "flee", unit: "m" }).status).toBe("gone");
    expect(riderAfter(setDown(["r"]), { type: "withdraw", side: "allies" }).status).toBe("gone");
    expect(riderAfter({ type: "setSide", unit: "m", side: "enemies" }).carrier).toBeUndefined();
    expect(riderAfter(end("m"), move("r", "rear"))).toEqual({
      side: "allies",
      status: "active",
      at: "rear",
      aloft: false,
    });
    expect(codeOf(battle, carry("a", "o", { override: true }))).toBe("carrierElsewhere");
  });
});
