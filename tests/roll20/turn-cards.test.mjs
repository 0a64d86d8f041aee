import { expect, test } from "vitest";
import { ambush, onTheLines, seatOnLines } from "./support/fights.mjs";

function fightBy(order) {
  const game = ambush();
  game.gm.say("!bz").follow("Battle-Grid", "Page setup…", "Options…", order, "Start the fight");
  return seatOnLines(game);
}

test("under popcorn a player names who is next, and everyone is told who has yet to act", () => {
  const { alice, bob } = fightBy(/Popcorn/);
  expect(alice.last.text).toContain("End turn: Who is next? Goblin Cedric Archer");
  bob.news();
  alice.click(alice.button("Archer", "type=endTurn"));
  expect(bob.news()).toContain("Archer's turn Yet to act: Goblin, Cedric");
});

test("under free turns a player takes the turn with one click, and the GM moves the round on", () => {
  const { gm, alice, bob } = fightBy(/Free:/);
  bob.click("Act as Cedric");
  expect(alice.click("Act as Brenna").last.text).toContain("Somebody has the turn already.");
  bob.click("End turn");
  expect(alice.last.text).toMatch(/Yet to act: Brenna, Goblin, Archer.*Act as Brenna/);
  gm.click("Next round");
  expect(alice.news()).toContain("Round 2 begins.");
});

test("giving the turn to a later unit first says who would be skipped", () => {
  const { gm } = onTheLines();
  gm.say("!bz").select("Archer").follow("Selected token's sheet", "GM corrections…", "Give it the turn");
  expect(gm.last.text).toContain("These would be skipped this round: Goblin, Cedric.");
  expect(gm.click("Give it the turn").say("!bz").news()).toContain("Archer's turn");
});
