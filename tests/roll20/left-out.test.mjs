import { describe, expect, test } from "vitest";
import { groundEvent } from "./support/fights.mjs";
import { rotated, TrackedGame } from "./support/tracker.mjs";

const ROUND = ["1 Anwen", "1 Ogre", "1 Bryn", "1 Wolf", "2 Anwen"];
const MARKER = { layer: "gmlayer", bar1_value: "", at: [0, 0] };

test("rows of any shape that stand for no token go round untouched", () => {
  const game = new TrackedGame();
  const odd = [{ id: -1, custom: "Lair", pr: "20" }, { custom: "No id" }, null, { id: "-1", pr: "x", formula: "+1" }];
  const [first, ...rest] = game.rows;
  const rows = [first, ...odd, ...rest];
  game.rows = rows;
  expect(game.begin().play(5)).toEqual(ROUND);
  expect(game.rows).toEqual(rows);
});

describe("another script's turn marker", () => {
  function withMarker() {
    const game = new TrackedGame();
    game.enter("Round 1", -1, MARKER);
    return game.begin();
  }

  test("is no unit, is not moved, and the GM is told", () => {
    const game = withMarker();
    expect(game.gm.news()).toContain("left out of the fight: Round 1.");
    expect(game.alice.news()).not.toContain("left out");
    expect([game.play(5), game.spot("Round 1"), game.battle.units.length]).toEqual([ROUND, [0, 0], 4]);
  });

  test("that is added in mid-fight stays out, even once it has been rerolled", () => {
    const game = new TrackedGame().begin();
    game.enter("Pointer", -1, MARKER);
    expect(game.gm.news()).toContain("turn marker: Pointer.");
    game.rows = game.rowsWith({ Pointer: 15 });
    expect(game.play(5)).toEqual(ROUND);
  });

  test("stays on top when it is stepped onto, for its script to count the round", () => {
    const game = withMarker();
    game.play(5, () => game.step());
    expect([game.turn, game.tracker[0]]).toEqual(["2 Anwen", "Round 1"]);
    expect(game.byScript("!tm", rotated(game.rows, 1)).turn).toBe("2 Anwen");
  });

  test("is followed when its script steps past it before we hear of the GM's step", () => {
    const game = withMarker();
    game.play(4);
    game.token("Round 1").set({ name: "Round 2" });
    game.rows = rotated(game.rows, 2);
    expect(game.turn).toBe("2 Anwen");
  });

  test("is not mistaken for a monster that rolled -1, and the GM can say otherwise", () => {
    const game = new TrackedGame({ Anwen: 3, Zombie: -1 });
    game.enter("Ooze", -1, { bar1_value: "" });
    game.begin().gm.follow("Change that…", "Ooze");
    expect(game.play(4)).toEqual(["1 Anwen", "1 Zombie", "1 Ooze", "2 Anwen"]);
  });
});

describe("a token that the GM leaves out", () => {
  test("before the fight keeps its row, in this fight and the next", () => {
    const game = new TrackedGame().setUp();
    game.gm.say("!bz").follow("Leave tokens out…", "✓ Ogre", "Start the fight");
    expect(game.seat().play(4)).toEqual(["1 Anwen", "1 Bryn", "1 Wolf", "2 Anwen"]);
    game.gm.say("!bz").follow("End the fight…", "End it", "Start the fight");
    expect([game.tracker, game.battle.units.length]).toEqual([["Anwen", "Ogre", "Bryn", "Wolf"], 3]);
  });

  test("in its own turn passes that on, goes back to where it stood, and can be brought in again", () => {
    const game = new TrackedGame();
    const home = game.spot("Ogre");
    game.begin().endTurn();
    game.gm.say("!bz").click("Leave tokens out…").select("Ogre").click("Leave the selected out");
    expect([game.turn, game.spot("Ogre"), game.tracker.at(-1)]).toEqual(["1 Bryn", home, "Ogre"]);
    game.gm.click("Bring the selected in");
    expect(game.play(4)).toEqual(["1 Bryn", "1 Wolf", "2 Anwen", "2 Ogre"]);
  });

  test("of a Ground Grid event is not marked as a wreck", () => {
    const game = groundEvent(() => [
      ["Boss", "Tank", "A1"],
      ["Cart", "Tank", "C2"],
    ]);
    game.gm.say("!bz").follow("Leave tokens out…", "✓ Cart");
    expect([game.unit("Cart").status, game.token("Cart").get("statusmarkers")]).toEqual(["gone", ""]);
  });

  test("is not for a player to choose", () => {
    const game = new TrackedGame().begin();
    game.gm.say("!bz").click("Leave tokens out…");
    game.alice.click(game.gm.button("✓ Ogre", "leave"));
    expect(game.play(5)).toEqual(ROUND);
  });
});
