import { describe, expect, test } from "vitest";
import { createBattle } from "../../../src/public-engine";
import {
  backOff,
  closeWith,
  end,
  fight,
  go,
  hero,
  hit,
  orc,
  react,
  resume,
  ROAD,
  setBoard,
  setupOf,
  zones,
} from "./fight.mjs";

const terrain = (at, traits) => ({ type: "setTerrain", at, ...traits });
const hazardsOf = ({ events }) => events.filter(({ type }) => type === "hazard").map(({ unit, at }) => `${unit} ${at}`);

describe("cover and darkness", () => {
  const table = (traits) =>
    fight(ROAD, [hero("h", "a"), orc("near", "a"), orc("far", "b")]).play(terrain("a", traits), terrain("b", traits));

  test("cover counts from another place only", () => {
    const covered = table({ cover: true });
    expect(covered.check(hit("h", "ranged", "near"))).not.toHaveProperty("cover");
    expect(covered.check(hit("h", "ranged", "far"))).toMatchObject({ ok: true, cover: ["far"] });
    expect(covered.play(hit("h", "ranged", "far")).events).toMatchObject([{ type: "attacked", cover: ["far"] }]);
  });

  test("those in the dark can be named from their own place, or by an area", () => {
    const dark = table({ dark: true });
    const attacks = [hit("h", "ranged", "far"), hit("h", "ranged", "near"), hit("h", "ranged", "far", { area: true })];
    expect(attacks.map((command) => dark.answer(command))).toEqual(["inTheDark", "ok", "ok"]);
  });

  test("a roll with no target needs somebody outside the dark", () => {
    const lone = fight(ROAD, [hero("h", "a"), orc("x", "b")]);
    const shot = { type: "attack", unit: "h", kind: "ranged", untargeted: true };
    expect([lone.check(shot).ok, lone.play(terrain("b", { dark: true })).check(shot).ok]).toEqual([true, false]);
  });
});

describe("difficult ground", () => {
  test("takes a step more to enter, none more to leave, and leaves range as it is", () => {
    const table = fight(ROAD, [hero("h", "a"), orc("x", "b")]);
    const range = table.range("h", "x");
    table.play(terrain("a", { difficult: true }));
    expect(table.check(go("h", "b")).steps).toBe(1);
    table.play(terrain("b", { difficult: true }));
    expect([table.check(go("h", "b")).steps, table.range("h", "x")]).toEqual([2, range]);
  });

  test("is walked around when that is shorter", () => {
    const table = fight(zones("a bog", "bog c", "a path", "path c"), [hero("h", "a")], { actions: 3 });
    table.play(terrain("bog", { difficult: true, hazard: "leeches" }), go("h", "c"));
    expect(hazardsOf(table)).toEqual([]);
  });

  test("is more than the one step of a Disengage", () => {
    const table = fight(ROAD, [hero("h", "b"), orc("x", "b")]).play(closeWith("h", "x"), end("h"), end("x"));
    table.play(terrain("a", { difficult: true }));
    expect([table.answer(backOff("h", "a")), table.answer(backOff("h", "c"))]).toEqual(["disengageOneStep", "ok"]);
  });
});

describe("a hazard", () => {
  const burning = (units) =>
    fight(ROAD, units, { actions: 5 }).play(terrain("b", { hazard: "1d6 fire" }), terrain("c", { hazard: "smoke" }));

  test("is met in each place on the way, once a turn", () => {
    const table = burning([hero("h", "a"), orc("x", "e")]);
    expect(table.check(go("h", "d")).hazards).toEqual(["b", "c"]);
    expect(hazardsOf(table.play(go("h", "d")))).toEqual(["h b", "h c"]);
    expect(hazardsOf(table.play(go("h", "c")))).toEqual([]);
    expect(hazardsOf(table.play(end("h"), end("x")))).toEqual(["h c"]);
  });

  test("waits with a move that waits for parting attacks", () => {
    const table = burning([hero("h", "a"), orc("x", "a")]).play(closeWith("h", "x"), go("h", "b"));
    expect(hazardsOf(table)).toEqual([]);
    expect(hazardsOf(table.play(react("x", true), resume("h")))).toEqual(["h b"]);
  });

  test("is met by a Disengage into it", () => {
    const table = burning([hero("h", "a"), orc("x", "a")]).play(closeWith("h", "x"), end("h"), end("x"));
    expect(table.check(backOff("h", "b")).hazards).toEqual(["b"]);
    expect(hazardsOf(table.play(backOff("h", "b")))).toEqual(["h b"]);
  });
});

test("terrain goes with its place, and cannot be given to a place that is not there", () => {
  const table = fight(ROAD, [hero("h", "a")]).play(terrain("a", { dark: true }), terrain("e", { cover: true }));
  expect(table.play(setBoard(zones("a b"))).battle.terrain).toEqual([{ at: "a", dark: true }]);
  expect(table.answer(terrain("e", { cover: true }))).toBe("unknownPlace");
  const setup = { ...setupOf(ROAD, []), terrain: [{ at: "moon", dark: true }] };
  expect(createBattle(setup).error.cause).toBe("unknownPlace");
});

test("an obstacle counts as two for range, as one for feet, and not at all as an open door", () => {
  const table = fight(zones("a b obstructs door"), [hero("h", "a"), orc("x", "b")], { maxZones: 1 });
  const twoAway = fight(ROAD, [hero("h", "a"), orc("x", "c")]).range("h", "x");
  expect([table.range("h", "x"), table.answer(hit("h", "ranged", "x"))]).toEqual([twoAway, "beyondMaxZones"]);
  expect(table.check(go("h", "b")).steps).toBe(1);
  expect(table.play({ type: "setDoor", between: ["a", "b"], open: true }).answer(hit("h", "ranged", "x"))).toBe("ok");
});
