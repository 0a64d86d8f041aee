import { expect, test } from "vitest";
import { aboardShip, onTheLines } from "./support/fights.mjs";

const labelsOn = (game) => game.drawings.flatMap(({ values }) => values.text ?? []);
const rename = (gm, usual, word) => gm.say("!bz words").click(new RegExp(`^${usual}(:|…)`), { [usual]: word });

test("the GM renames the lines by button, and the map, cards, log and rules follow through a restart", () => {
  const game = onTheLines();
  const { gm, alice } = game;
  gm.say("!bz").follow("More…", "Page setup…", "Options…", "Names of ranges and lines…");
  gm.click("Front…", { Front: "Van" });
  rename(gm, "Rear", "Main Body");
  rename(gm, "Far line", "Baggage");
  expect(new Set(labelsOn(game))).toEqual(new Set(["ALLIES", "ENEMIES", "Van", "Main Body", "Baggage"]));

  game.restart(game.state);
  alice.news();
  alice.say("!bz").click("Rules");
  game.drag("Brenna", [570, 700]);
  const news = alice.news();
  expect(news).toContain("Melee goes from your Van to the enemy's Van.");
  expect(news).toContain("Brenna moves to the Main Body.");
  expect(news).not.toMatch(/\b(front|rear|far)\b/i);

  gm.say("!bz words").click("Use the usual names");
  expect(labelsOn(game)).toContain("Front");
});

test("a word stays text, an empty one brings back the usual, and a long one or a player's is refused", () => {
  const game = aboardShip();
  const { gm, alice } = game;
  const rules = () => alice.say("!bz").click("Rules").news();
  rename(gm, "Near", "[[1d6]] <b>@{a|b}");
  expect(rules()).toContain("[[1d6]] <b>@{a|b} is 1");

  expect(rename(gm, "Near", "x".repeat(25)).news()).toContain("at most 24 characters");
  alice.click(gm.button("Use the usual names"));
  expect(rules()).toContain("[[1d6]] <b>@{a|b} is 1");
  rename(gm, "Near", "");
  expect(rules()).toContain("Near is 1");
});

test("damaged words are left as they are, and the usual ones are shown until the GM resets them", () => {
  const game = onTheLines();
  const { state } = game;
  state.BattleZones.game.ownWords = "{";
  game.restart(state);
  expect(game.alice.say("!bz").last.text).toContain("Front line");
  expect(game.gm.say("!bz words").last.text).toContain("damaged");
  expect(game.gm.click("Use the usual names").last.text).toContain("Gridless ranges");
});

test("the GM gives a side another colour, and turns chat down to results", () => {
  const game = onTheLines();
  const { gm, alice } = game;
  const strokes = () => game.drawings.map(({ values }) => values.stroke?.slice(0, 7));
  expect(strokes()).not.toContain("#7a63e8");
  gm.say("!bz").follow("More…", "Page setup…", "Colours of the sides…").click("Violet");
  expect(strokes()).toContain("#7a63e8");

  gm.say("!bz")
    .follow("More…", "Page setup…", "Options…")
    .click(/^Chat shows results only/);
  alice.news();
  game.drag("Brenna", [570, 700]);
  expect(alice.news()).not.toContain("Brenna moves");
});
