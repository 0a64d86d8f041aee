import { expect, test } from "vitest";
import { keyFor } from "../../src/authority/records";
import { ambush, begin, LINE } from "./support/fights.mjs";

const lines = (game) => ["Archer", "Cedric", "Goblin", "Brenna"].map((name) => game.unit(name).at);

test("on a new page NPCs seat themselves, and each player clicks once, in any order", () => {
  const game = begin(ambush({ isNew: true }));
  const { gm, alice, bob } = game;
  expect(lines(game)).toEqual(["front", null, null, null]);
  bob.news();
  alice.click("Rear");
  expect([lines(game), bob.news()]).toEqual([["front", null, null, null], ""]);
  bob.click("Front line");
  expect([lines(game), game.battle.round, game.tracker[0]]).toEqual([["front", "front", "front", "rear"], 1, "Brenna"]);
  expect(alice.news()).toContain("End turn");

  gm.say("!bz").click("Undo");
  expect([lines(game), game.battle.round]).toEqual([["front", "front", null, null], 0]);
});

test("a player's last line is offered first in her next fight", () => {
  const game = begin(ambush({ isNew: true }));
  const { gm, alice, bob } = game;
  alice.click("Far");
  bob.click("Rear line");
  gm.say("!bz").follow(/^End/, /^End/);
  for (const person of [alice, bob]) person.news();
  gm.say("!bz").click("Start the fight");
  expect(alice.news()).toMatch(/Far\W+Front\W+Rear/);
  expect(bob.news()).toMatch(/Rear line\W+Front line\W+Far line/);
});

test("the GM accepts the tokens that stand on their own side's lines, and the others still choose", () => {
  const game = ambush();
  game.drag("Archer", LINE.enemies.rear);
  game.drag("Brenna", LINE.allies.far);
  game.drag("Goblin", LINE.allies.front);
  game.drag("Cedric", [20, 35]);
  begin(game).gm.click("Accept tokens where they stand");
  expect(lines(game)).toEqual(["rear", null, null, "far"]);
  expect(game.alice.say("!bz").news()).not.toContain("Accept tokens");
});

test("an older setup that was not in use takes up self-seating as a fight begins, and hidden units stay secret", () => {
  const game = ambush();
  game.store({ [keyFor("setup", game.page.id)]: JSON.stringify({ format: 2 }) });
  game.place({ name: "Lurker", initiative: 1, layer: "gmlayer" });
  begin(game).alice.click("Front");
  game.bob.click("Rear line");
  expect([game.unit("Lurker").at, game.battle.round]).toEqual(["front", 1]);
  expect(game.alice.news()).not.toContain("Lurker");
});

test("three zones need no choosing", () => {
  const game = ambush({ isNew: true });
  game.gm.say("!bz").follow("Gridless", "Zones");
  game.gm.follow({ "Zones in a row (commas between names)": "Corridor, Guardroom, Balcony" }, "Start the fight");
  const zoneOf = (name) => game.battle.board.zones.find(({ id }) => id === game.unit(name).at).name;
  expect([game.battle.round, zoneOf("Brenna"), zoneOf("Goblin")]).toEqual([1, "Corridor", "Balcony"]);
});
