import { describe, expect, test } from "vitest";
import {
  CIRCLES,
  closeWith,
  end,
  fell,
  fight,
  go,
  hero,
  hide,
  hit,
  orc,
  place,
  placeClose,
  react,
  remove,
  resume,
  ROAD,
  setBoard,
  zones,
} from "./fight.mjs";

const OUT = go("h", "ring:1:0");
const brawl = (options) =>
  fight(CIRCLES, [hero("h"), orc("o", "center"), orc("p", "center"), hero("i"), orc("far", "ring:1:0")], options);

describe("turning tail", () => {
  test.each([
    ["the first in initiative is asked before the mover goes", [], "o", "center"],
    ["then the next", [react("o", false)], "p", "center"],
    ["if all decline, the move completes", [react("o", false), react("p", false)], "h", "ring:1:0"],
    ["after an attack it waits for the mover", [react("o", true), react("p", false)], "h", "center"],
    ["and then goes on", [react("o", false), react("p", true), resume("h")], "h", "ring:1:0"],
    ["an attacker that falls is not asked", [fell("o")], "p", "center"],
    ["nor one taken away", [place("o", "ring:5:0"), remove("p")], "h", "ring:1:0"],
    ["nobody can strike a mover that is hidden", [hide("h")], "h", "ring:1:0"],
    ["the GM can decline for all", [{ type: "waiveAttacks" }], "h", "ring:1:0"],
    ["the GM can hurry the mover on", [{ ...resume("h"), override: true }], "h", "ring:1:0"],
  ])("%s", (_, commands, awaited, at) => {
    const table = brawl().play(OUT, ...commands);
    expect(table.summary).toMatchObject({ awaiting: [awaited], units: { h: { at } } });
  });

  test.each([
    [react("p", true), "othersAnswerFirst"],
    [react("far", true), "noPartingAttack"],
    [resume("h"), "partingAttacksFirst"],
    [resume("o"), "noMoveWaiting"],
    [end("h"), "answerAwaited"],
    [hit("o", "melee", "h", { reaction: true }), "answerAwaited"],
    [fell("i"), "ok"],
  ])("while it waits, %j: %s", (command, answer) => expect(brawl().play(OUT).answer(command)).toBe(answer));

  test("it costs an action of the next turn and leaves the reaction", () => {
    const table = brawl({ actions: 2 }).play(OUT, { ...react("o", true), kind: "melee", item: "Axe" });
    expect(table.events).toEqual([{ type: "partingAttack", unit: "o", target: "h", kind: "melee", item: "Axe" }]);
    expect(table.unit("o").budget.reaction).toBe(true);
    table.play(react("p", false), resume("h"), end("h"));
    expect(table.unit("o").budget).toMatchObject({ actions: 1, freeMoves: 1, owed: 0 });
  });

  test("a unit with no action left to give is not asked", () => {
    const table = brawl({ reactionCostsAction: true }).play(hit("o", "melee", "h", { reaction: true }));
    expect(table.check(OUT).provokes).toEqual(["p"]);
  });

  test("a refused move provokes nothing", () => {
    expect(brawl().answer(go("h", "ring:3:0"))).toBe("tooFewActions");
  });

  test("stepping out of a huddle, or over to another, is turning tail", () => {
    const table = fight(ROAD, [hero("h", "a"), orc("o", "a"), orc("p", "a")]).play(placeClose("h", "o"));
    for (const move of [go("h", "a"), closeWith("h", "p")]) expect(table.check(move).provokes).toEqual(["o"]);
  });

  test("exposing links and the melee make one queue, with each unit once", () => {
    const board = zones("a b exposes", "b c exposes", "c d");
    const units = [orc("inC", "c"), orc("inD", "d"), orc("inB", "b"), hero("pal", "b"), orc("foe", "a")];
    const table = fight(board, [hero("h", "a"), ...units, orc("spy", "b", { hidden: true })]);
    table.play(placeClose("h", "foe"), go("h", "c"));
    for (const id of ["inC", "inB", "foe"]) {
      expect(table.summary).toMatchObject({ awaiting: [id], units: { h: { at: "a" } } });
      expect(table.choices(id).map(({ command }) => command)).toEqual([react(id, true), react(id, false)]);
      table.play(react(id, false));
    }
    expect(table.unit("h").at).toBe("c");
  });

  test("when sides act together, the rest of the side waits and then carries on", () => {
    const table = brawl({ turnOrder: "sides" }).play(OUT);
    expect(table.answer(end("i"))).toBe("answerAwaited");
    table.play(react("o", true), react("p", false), resume("h"));
    expect(table.summary.awaiting).toEqual(["h", "i"]);
    table.play(end("h"), end("i"));
    expect(["o", "p"].map((id) => table.unit(id).budget.actions)).toEqual([0, 1]);
  });
});

describe("a waiting move", () => {
  const waiting = () =>
    fight(ROAD, [hero("h", "a"), orc("o", "a"), orc("p", "b")]).play(
      placeClose("h", "o"),
      closeWith("h", "p"),
      react("o", true),
    );

  test.each([
    ["falls", fell("h"), "a", "h"],
    ["is placed", place("h", "e"), "e", "h"],
    ["is placed Close to another", placeClose("h", "o"), "a", "h"],
    ["is removed", remove("h"), null, "o"],
    ["loses the turn", { type: "setTurn", unit: "p" }, "a", "p"],
    ["has its phase ended", { type: "endPhase" }, "a", "o"],
    ["finds the board changed", setBoard(zones("a b impassable")), "a", "h"],
  ])("lapses with no refund if the mover %s", (_, command, at, awaited) => {
    const table = waiting().play(command);
    expect(table.events).toContainEqual({ type: "moveLapsed", unit: "h" });
    expect(table.unit("h")).toMatchObject({ at, budget: { freeMoves: 0 } });
    expect(table.summary.awaiting).toEqual([awaited]);
    expect(table.answer(resume("h"))).not.toBe("ok");
  });

  test.each([
    ["stays", [], "close"],
    [
      "stays while a zone is renamed",
      [setBoard({ ...ROAD, zones: ROAD.zones.map(({ id }) => ({ id, name: "X" })) })],
      "close",
    ],
    ["has moved on", [place("p", "c")], "near"],
    ["is gone", [remove("p")], "away"],
  ])("arrives when the unit that it was closing with %s", (_, commands, range) => {
    const table = waiting().play(...commands, resume("h"));
    expect([table.unit("h").at, table.range("h", "p")]).toEqual(["b", range]);
  });
});
