import { expect, it } from "vitest";
import { onTheLines } from "./support/fights.mjs";

function afterTheKill() {
  const game = onTheLines();
  game.alice.click(game.alice.button(/^Goblin/, "melee"));
  game.change(game.token("Goblin"), { bar1_value: 0 });
  game.wait();
  const state = () => [
    Number(game.token("Goblin").get("bar1_value")),
    game.unit("Goblin").status,
    game.unit("Archer").at,
    game.unit("Brenna").budget.actions,
  ];
  return { game, state };
}

it("undoes and redoes an attack with the HP that it took, the fall and the slip", () => {
  const { game, state } = afterTheKill();
  expect(state()).toEqual([0, "down", "front", 0]);
  game.gm.say("!bz").click("Undo");
  expect(state()).toEqual([7, "active", "rear", 1]);
  expect(game.token("Goblin").get("statusmarkers")).toBe("");
  game.gm.say("!bz menu").click("Redo");
  expect(state()).toEqual([0, "down", "front", 0]);
});

it("leaves a bar that has changed since, and the unit's status follows it", () => {
  const { game, state } = afterTheKill();
  game.gm.say("!bz").click("Undo");
  game.change(game.token("Goblin"), { bar1_value: 5 });
  game.wait();
  game.gm.say("!bz menu").click("Redo");
  expect(state().slice(0, 2)).toEqual([5, "active"]);
  expect(game.unit("Brenna").budget.actions).toBe(0);
  expect(game.token("Goblin").get("statusmarkers")).toBe("");
});
