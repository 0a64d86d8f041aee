import { expect, test } from "vitest";
import { aboardShip, drawShip, onTheLines } from "./support/fights.mjs";
import { Game } from "./support/game.mjs";
import { SCIMITAR } from "./support/sheet-fight.mjs";
import { hero, npc } from "./support/sheets.mjs";

/** Brenna's turn, in the bow with Rat. Goblin is in the waist. */
function onSheets() {
  const game = new Game();
  const { gm, alice } = game;
  game.place({ ...hero(game, "Brenna", alice, { attacks: [{ atkname: "Longsword" }] }), initiative: 20 });
  game.place({ ...npc(game, "Goblin", { actions: [SCIMITAR] }), initiative: 15 });
  game.place({ ...npc(game, "Rat", { actions: [SCIMITAR] }), initiative: 10 });
  gm.say("!bz").follow("Gridless", "Page setup…", "Zones");
  gm.select(...drawShip(game))
    .click("Make zones of selected")
    .select();
  gm.follow(/^Link those that touch/, "Page setup…", "Start the fight");
  for (const zone of ["Bow", "Waist"]) gm.click(gm.button(zone, "type=seat"));
  alice.click("Bow");
  return game;
}

const stateOf = (game) => [game.unit("Brenna").at === game.unit("Goblin").at, game.unit("Brenna").budget.actions];

test("a sheet's attack closes, rolls and is undone with its damage, at one click each", () => {
  const game = onSheets();
  const strike = game.alice.button(/^Goblin.*Free Move/, "Longsword");
  expect(strike.command).toContain("\r");
  game.alice.click(strike);
  game.change(game.token("Goblin"), { bar1_value: 2 });
  game.wait();
  expect(stateOf(game)).toEqual([true, 0]);
  game.gm.say("!bz").click("Undo");
  expect([...stateOf(game), Number(game.token("Goblin").get("bar1_value"))]).toEqual([false, 1, 7]);
});

test("a strike whose move draws an attack is rolled only once it has arrived", () => {
  const game = onSheets();
  const { gm, alice } = game;
  alice.click(alice.button(/^Rat/, "closing")).click("End turn");
  gm.click("End turn").click("End turn");
  const strike = alice.button(/^Goblin.*draws attacks/, "Longsword");
  expect(strike.command).not.toContain("\r");
  alice.click(strike);
  expect(stateOf(game)).toEqual([false, 1]);
  gm.click(gm.button(/./, "take=false"));
  alice.click("Roll Longsword");
  expect(stateOf(game)).toEqual([true, 0]);
});

test("a player runs for it, and the GM lets her get away", () => {
  const game = aboardShip();
  game.alice.click("Run for it");
  game.gm.click("Let it go Away");
  expect(game.unit("Brenna").at).toBe("away");
});

test("the last of a side asks to withdraw", () => {
  const game = onTheLines();
  game.change(game.token("Cedric"), { bar1_value: 0 });
  game.wait();
  game.alice.click("Ask to withdraw");
  game.gm.click("Allow");
  expect(game.unit("Brenna").status).toBe("gone");
});
