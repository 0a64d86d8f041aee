import { expect, test } from "vitest";
import { onTheLines } from "./support/fights.mjs";

test("a player ticks whom an area catches, and is told of friends first", () => {
  const game = onTheLines();
  const { alice, bob } = game;
  game.change(game.token("Archer"), { layer: "gmlayer" });
  alice.say("!bz").follow(/^Ranged spell/, /^An area/);
  expect(alice.last.text).not.toMatch(/Archer|Catch/);
  alice.follow("Goblin", "Brenna", "Cedric", "✓ Brenna");
  expect(alice.last.text).toContain("It would catch friends: Cedric");
  alice.click("Catch Goblin, Cedric");
  expect(bob.news()).toMatch(/Brenna [\w ]+ Goblin, Cedric\./);
});
