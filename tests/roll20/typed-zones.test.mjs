import { expect, test } from "vitest";
import { ambush } from "./support/fights.mjs";

function editor(release) {
  const game = ambush({ release });
  game.gm.say("!bz").follow("Gridless", "Page setup…", "Zones");
  const type = (names) => game.gm.click(/^Type zones/, { "Type zones (commas between names)": names });
  const labels = () => game.all("text").map((text) => text.get("text"));
  return { game, type, labels };
}

test.each(["classic", "jumpgate"])("typed zones are drawn on %s, linked in a row, and fought in", (release) => {
  const { game, type, labels } = editor(release);
  type("Bow, Waist,, Stern ");
  type("Boat");
  expect(labels()).toEqual(expect.arrayContaining(["Bow", "Waist", "Stern", "Boat"]));
  game.gm.click(/^Undo/);
  expect(labels()).not.toContain("Boat");
  game.gm.follow("Page setup…", "Start the fight");
  const { zones, links } = game.battle.board;
  const nameOf = (id) => zones.find((zone) => zone.id === id).name;
  expect(links.map(({ between }) => between.map(nameOf).join("-"))).toEqual(["Bow-Waist", "Waist-Stern"]);
});

test("a list that chat would cut short adds nothing, and says so", () => {
  const { game, type, labels } = editor();
  type("Long corridor, ".repeat(20));
  expect(game.gm.last.text).toContain("That list is too long");
  expect(labels()).not.toContain("Long corridor");
});
