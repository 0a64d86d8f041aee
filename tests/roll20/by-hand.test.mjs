import { describe, expect, test } from "vitest";
import { aboardShip, groundEvent, onTheLines, square } from "./support/fights.mjs";

// What the GM does with Roll20's own controls must not be lost or silently reversed.

function statusAfter(game, name, changes) {
  game.change(game.token(name), changes);
  game.wait();
  return game.unit(name).status;
}

describe("stepping the tracker while a paid move waits", () => {
  function atPartingAttack() {
    const game = aboardShip();
    game.alice.click(game.alice.button("Goblin", "closeTo")).click("End turn");
    game.drag("Goblin", [1550, 300]);
    return game;
  }

  test("is taken back with the reason, and the attacker is still asked", () => {
    const game = atPartingAttack();
    game.gm.news();
    game.step();
    expect([game.tracker[0], game.awaiting]).toEqual(["Goblin", ["Brenna"]]);
    expect(game.gm.news()).toContain("waiting for an answer");
    game.alice.click("Let it go");
    game.step();
    expect([game.unit("Goblin").at, game.awaiting]).toEqual(["stern", ["Cedric"]]);
  });

  test("leaves a counter in the tracker as it was", () => {
    const game = atPartingAttack();
    const [top, ...rest] = game.rows;
    const rows = [top, { id: "-1", custom: "Fuse", pr: 3, formula: "-1" }, ...rest];
    game.rows = rows;
    game.step();
    expect(game.rows).toEqual(rows);
  });

  test("leaves a counterattack on offer", () => {
    const game = groundEvent(({ alice }) => [
      ["Strider", "Heavy Walker", "D3"],
      ["Rook", "Infantry", "D3", alice],
      ["Wasp", "Tank", "F5", alice],
    ]);
    game.dice.push(2);
    game.gm.click(/^Wasp/);
    game.drag("Strider", square("E3"));
    game.step();
    expect([game.tracker[0], game.awaiting, game.battle.march?.path]).toEqual(["Strider", ["Rook"], [[4, 2]]]);
  });
});

describe("taking the dead marker off", () => {
  test("stands up a unit at 0 HP, until it is damaged again", () => {
    const game = onTheLines();
    const changes = [{ bar1_value: 0 }, { statusmarkers: "dead" }, { statusmarkers: "" }, { bar1_value: -1 }];
    expect(changes.map((each) => statusAfter(game, "Archer", each))).toEqual(["down", "down", "active", "down"]);
  });

  function withWreck() {
    const game = groundEvent(() => [
      ["Boss", "Tank", "A1"],
      ["Ram", "Tank", "C2"],
    ]);
    expect([statusAfter(game, "Ram", { bar1_value: 0 }), game.token("Ram").get("statusmarkers")]).toEqual([
      "gone",
      "dead",
    ]);
    return game;
  }

  test("brings back a destroyed unit in its square with 1 HP", () => {
    const game = withWreck();
    expect(statusAfter(game, "Ram", { statusmarkers: "" })).toBe("active");
    expect(game.unit("Ram")).toMatchObject({ type: "tank", hp: 1, at: [2, 1] });
    expect(game.token("Ram").values).toMatchObject({ bar1_value: 1, statusmarkers: "" });
  });

  test("is what the GM is told to do on giving a wreck HP", () => {
    const game = withWreck();
    game.gm.news();
    expect(statusAfter(game, "Ram", { bar1_value: 2 })).toBe("gone");
    expect(game.gm.news()).toMatch(/Ram is out of the fight.*dead marker/);
  });

  test("says what to do if the unit has no row in the tracker", () => {
    const game = withWreck();
    game.rows = game.rows.filter(({ id }) => id !== game.token("Ram").id);
    game.gm.news();
    expect(statusAfter(game, "Ram", { statusmarkers: "" })).toBe("gone");
    expect(game.gm.news()).toContain("Ram is out of the fight.");
  });
});

test("a unit whose fall at 0 HP was undone falls at the next damage", () => {
  const game = onTheLines();
  expect(statusAfter(game, "Archer", { bar1_value: 0 })).toBe("down");
  game.gm.say("!bz").click("Undo");
  game.restart();
  expect([game.unit("Archer").status, statusAfter(game, "Archer", { bar1_value: -3 })]).toEqual(["active", "down"]);
});
