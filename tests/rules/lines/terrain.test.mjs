import { describe, expect, test } from "vitest";
import { check, createBattle, execute, summarize } from "../../../src/public-engine";
import { ally, attack, codeOf, end, enemy, linesBattle, move, places, play, setDown } from "./fight.mjs";

const terrain = (side, at, traits) => ({ type: "setTerrain", side, at, ...traits });
const setAloft = (unit, aloft = true) => ({ type: "setAloft", unit, aloft });
const hazardsOf = (battle, command) => execute(battle, command).events.filter(({ type }) => type === "hazard");
const isAloft = (battle, id) => summarize(battle).units[id].aloft;

const skirmish = (...commands) =>
  play(
    linesBattle([ally("archer", "rear"), ally("knight", "front"), enemy("orc", "front"), enemy("imp", "rear")]),
    ...commands,
  );

describe("terrain on a line", () => {
  test("cover is listed for shots at that side's line alone", () => {
    const battle = skirmish(terrain("enemies", "front", { cover: true }), terrain("allies", "rear", { cover: true }));
    expect(check(battle, attack("archer", "ranged", "orc"))).toMatchObject({ ok: true, cover: ["orc"] });
    expect(check(battle, attack("archer", "ranged", "imp"))).not.toHaveProperty("cover");
    expect(check(play(battle, end("archer")), attack("knight", "melee", "orc"))).not.toHaveProperty("cover");
  });

  test("darkness stops a shot, but not a blow, an area or a shot out of it", () => {
    const battle = skirmish(terrain("enemies", "front", { dark: true }), terrain("allies", "rear", { dark: true }));
    expect(codeOf(battle, attack("archer", "ranged", "orc"))).toBe("inTheDark");
    expect(codeOf(battle, attack("archer", "ranged", "orc", { area: true }))).toBe("ok");
    expect(codeOf(battle, attack("archer", "ranged", "imp"))).toBe("ok");
    expect(codeOf(play(battle, end("archer")), attack("knight", "melee", "orc"))).toBe("ok");
  });

  test("a hazard is foretold, met once a turn, and met again as the next turn starts", () => {
    const fire = { type: "hazard", unit: "archer", at: "front", text: "1d6 fire" };
    const roomy = linesBattle([ally("archer", "rear"), ally("knight", "front"), enemy("orc", "front")], { actions: 4 });
    const battle = play(roomy, terrain("allies", "front", { hazard: "1d6 fire" }));
    expect(check(battle, move("archer", "front")).hazards).toEqual(["front"]);
    expect(hazardsOf(battle, move("archer", "front"))).toEqual([fire]);

    const back = play(battle, move("archer", "front"), move("archer", "rear"));
    expect(check(back, move("archer", "front"))).not.toHaveProperty("hazards");
    expect(hazardsOf(back, move("archer", "front"))).toEqual([]);
    expect(hazardsOf(play(back, move("archer", "front"), end("archer"), end("knight")), end("orc"))).toEqual([fire]);
  });

  test("neither being placed nor slipping meets a hazard", () => {
    const battle = skirmish(terrain("enemies", "front", { hazard: "thorns" }));
    expect(hazardsOf(battle, { type: "place", unit: "imp", at: "front" })).toEqual([]);
    expect(places(play(battle, setDown(["orc"]))).imp).toBe("front");
    expect(hazardsOf(battle, setDown(["orc"]))).toEqual([]);
  });

  test("setting it replaces what was there, and no traits clear it", () => {
    const battle = skirmish(terrain("allies", "far", { dark: true }), terrain("allies", "far", { note: " Mud " }));
    expect(battle.terrain).toEqual([{ side: "allies", at: "far", note: "Mud" }]);
    expect(play(battle, terrain("allies", "far", { cover: false })).terrain).toEqual([]);
  });

  test("the GM's own note is in no event", () => {
    const secret = terrain("allies", "far", { gmNote: "Pit trap" });
    expect(execute(skirmish(), secret).events).toEqual([]);
    expect(execute(skirmish(), { ...secret, dark: true }).events).toEqual([
      { type: "terrainSet", side: "allies", at: "far", traits: { dark: true } },
    ]);
  });

  test("needs a side, and a line that there is", () => {
    expect(codeOf(skirmish(), { type: "setTerrain", at: "front", cover: true })).toBe("invalid");
    const stray = [{ side: "allies", at: "moat", cover: true }];
    expect(createBattle({ rules: "lines", units: [], terrain: stray }).error.code).toBe("invalid");
  });

  test("an area that takes in a whole line tells of the hidden unit on it", () => {
    const units = [enemy("orc", "front"), enemy("ogre", "front"), enemy("spy", "front", { hidden: true })];
    const battle = linesBattle([ally("mage", "front"), ...units]);
    const told = (targets, area) =>
      execute(battle, attack("mage", "thrown", targets, { area })).events.filter(({ type }) => type === "hiddenInArea");
    expect(told(["orc", "ogre"], true)).toEqual([{ type: "hiddenInArea", units: ["spy"] }]);
    expect([told(["orc"], true), told(["orc", "ogre"], false)]).toEqual([[], []]);
  });
});

describe("flying on the lines", () => {
  const aerie = (...commands) =>
    play(
      linesBattle(
        [ally("hawk", "front", { flies: true }), ally("archer", "rear"), enemy("bat", "front", { flies: true })],
        { actions: 3 },
      ),
      ...commands,
    );

  test("taking off costs a Move, and leaves the front to be held by others", () => {
    const [before, after] = [aerie(), aerie(setAloft("hawk"))];
    const left = ({ units: [{ budget }] }) => budget.actions + budget.freeMoves;
    expect([isAloft(after, "hawk"), left(before) - left(after)]).toEqual([true, 1]);
    expect(places(after)).toMatchObject({ hawk: "front", archer: "front" });
  });

  test("blows reach only at one height, and throws at any", () => {
    const above = aerie(setAloft("hawk"));
    expect(codeOf(above, attack("hawk", "melee", "bat"))).toBe("targetBelow");
    expect(codeOf(above, attack("hawk", "thrown", "bat"))).toBe("ok");
    const lifted = { type: "setFlight", units: ["bat"], aloft: true };
    expect(codeOf(aerie(lifted), attack("hawk", "melee", "bat"))).toBe("targetAloft");
    expect(codeOf(play(above, lifted), attack("hawk", "melee", "bat"))).toBe("ok");
  });

  test("only a flyer takes off, and anyone aloft may land", () => {
    const battle = aerie(end("hawk"));
    expect([codeOf(battle, setAloft("archer")), codeOf(battle, setAloft("archer", false))]).toEqual([
      "cannotFly",
      "notAloft",
    ]);
    const thrown = play(battle, { ...setAloft("archer"), override: true });
    expect([codeOf(thrown, setAloft("archer")), codeOf(thrown, setAloft("archer", false))]).toEqual([
      "alreadyAloft",
      "ok",
    ]);
  });

  test("a unit that goes down lands", () => {
    expect(isAloft(aerie(setAloft("hawk"), setDown(["hawk"])), "hawk")).toBe(false);
  });

  test("a flyer is above a hazard until it lands in it", () => {
    const battle = aerie(setAloft("hawk"), terrain("allies", "rear", { hazard: "acid" }));
    expect(hazardsOf(battle, move("hawk", "rear"))).toEqual([]);
    expect(hazardsOf(play(battle, move("hawk", "rear")), setAloft("hawk", false))).toMatchObject([{ text: "acid" }]);
  });
});
