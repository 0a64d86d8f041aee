import { expect, test } from "vitest";
import { aboardShip, drawShip } from "./support/fights.mjs";
import { Game } from "./support/game.mjs";

const recordsOf = ({ state }, start) => Object.entries(state.BattleZones.game).filter(([key]) => key.startsWith(start));
const layoutIn = (game) => JSON.parse(recordsOf(game, "setup_")[0][1]).layouts.gridless;
const labelsOn = (game) => game.drawings.map((thing) => thing.get("_type") === "text" && thing.get("text"));
const deleteStern = ({ gm }) => gm.say("!bz").follow("Page setup…", "Edit the layout…", "Stern", "Delete");

function drawnShip() {
  const game = new Game();
  game.gm.say("!bz").follow("Gridless", "Zones");
  game.gm.select(...drawShip(game)).follow("Make zones of selected", /^Link those/);
  return game;
}

test("between fights, a deleted zone comes back with its links", () => {
  const game = drawnShip();
  const before = layoutIn(game);
  game.gm.follow("Waist", "Delete", "Undo deleting Waist");
  expect([layoutIn(game), game.gm.last.text]).toEqual([before, expect.stringContaining("Undone: deleting Waist.")]);
  expect(labelsOn(game)).toContain("Waist");
  game.gm.click("Redo deleting Waist");
  expect(layoutIn(game).links).toEqual([]);
});

test("an Undo that was left in the chat takes back no other edit", () => {
  const game = drawnShip();
  const undo = game.gm.follow("Waist", "Delete").button("Undo deleting Waist");
  game.gm.follow(undo, undo);
  expect([layoutIn(game).links.length, game.gm.last.text]).toEqual([2, expect.stringContaining("Nothing was done")]);
});

test("in a fight, the ordinary Undo takes back the deletion, and Redo repeats it", () => {
  const game = aboardShip();
  const before = [game.battle, layoutIn(game)];
  deleteStern(game);
  expect(game.unit("Archer").at).toBe("waist");
  game.gm.say("!bz").click("Undo");
  expect([game.battle, layoutIn(game)]).toEqual(before);
  expect(game.spot("Archer")[0]).toBeGreaterThan(1250);
  expect(labelsOn(game)).toContain("Stern");
  game.gm.say("!bz").click("Redo");
  expect([game.unit("Archer").at, layoutIn(game).zones.length]).toEqual(["waist", 2]);
});

test("in a fight, the layout's own Undo brings the zone back with its units, and leaves the turn", () => {
  const game = aboardShip();
  deleteStern(game);
  game.alice.click("End turn");
  game.gm.click("Undo deleting Stern");
  expect([game.unit("Archer").at, game.battle.board.links.length, game.awaiting]).toEqual(["stern", 2, ["Goblin"]]);
});

test("a deleted page's history is forgotten", () => {
  const game = drawnShip();
  game.restart(game.state);
  expect(recordsOf(game, "layout_")).not.toEqual([]);
  game.things.delete(game.page.id);
  game.restart(game.state);
  expect(recordsOf(game, "layout_")).toEqual([]);
});
