import { expect, test } from "vitest";
import { packJson } from "../../src/roll20/chat/links";
import { aboardShip, ambush, groundEvent, LINE, onTheLines, seatOnLines } from "./support/fights.mjs";

test("a request lists each rule and each change, and an Allow from an outdated card is refused", () => {
  const game = onTheLines();
  const { gm, alice } = game;
  alice.follow("Flee", "Ask the GM");
  expect(gm.news()).toMatch(/Rules to be waived.*far line.*What happens.*Brenna flees/s);
  const outdated = gm.button("Allow");

  alice.click("Other");
  expect(gm.news()).toMatch(/Rules to be waived.*far line.*no actions left/s);
  gm.click(outdated);
  expect([gm.news(), game.unit("Brenna").status]).toEqual([expect.stringContaining("Read it again"), "active"]);
  gm.click("Allow");
  expect(game.unit("Brenna").status).toBe("gone");
});

test("with extras on, a Move that lacks an action needs no GM, by button or by drag", () => {
  const game = ambush();
  const { gm, alice } = game;
  gm.say("!bz").follow("Battle-Grid", "Page setup…", "Options…", "Abilities may grant extras", "Start the fight");
  seatOnLines(game);
  game.drag("Cedric", LINE.allies.front);
  gm.click("Override");
  alice.follow("Other", "Actions", "Move", "Rear line", "An ability allows it");
  expect([game.unit("Brenna").at, gm.news()]).toEqual(["rear", expect.stringContaining("Extra: Brenna")]);
  game.drag("Brenna", LINE.allies.front);
  alice.click("An ability allows it");
  expect(game.unit("Brenna").at).toBe("front");
});

test("a request with a stray field leaves the GM's menu working, and the field is not stored", () => {
  const game = aboardShip();
  const command = { type: "appeal", command: { type: "other", unit: game.token("Cedric").id, to: { toString: 0 } } };
  game.bob.say(`!bz do ${packJson(JSON.stringify({ fight: 1, command }))}`);
  game.gm.news();
  expect(game.gm.say("!bz").news()).toContain("asks for Cedric. Other");
  expect(JSON.stringify(game.state)).not.toContain("toString");
});

test("a special action's plain roll announces no effect, and its terms are offered in the same card", () => {
  const game = groundEvent(({ alice }) => [
    ["Mule", "Armored APC", "B2", alice],
    ["Foe", "Tank", "H8"],
  ]);
  game.alice.click("Special action…", { "What do you attempt": "Repair my APC" });
  expect(game.gm.news()).toMatch(/Repair my APC.*Set the terms for Mule.*Roll at DC/s);
  game.bob.news();
  game.dice.push(20);
  game.gm.click("12");
  const told = game.bob.news();
  expect(told).toContain("special action succeeds");
  expect(told).not.toContain("Repair");
});
