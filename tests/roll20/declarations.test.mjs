import { expect, test } from "vitest";
import { square } from "./support/fights.mjs";
import { Game } from "./support/game.mjs";

function declaring() {
  const game = new Game({ page: { width: 12, height: 10 } });
  game.place({ name: "Rook", player: game.alice, at: square("A1"), initiative: 9 });
  game.place({ name: "Ram", at: square("D1"), initiative: 5 });
  game.place({ name: "Wall", at: square("E1"), initiative: 4 });
  game.gm.say("!bz").follow("Intrepid Ground Grid", "Start the fight");
  return game;
}

const unitOf = (game, name) => game.battle.units.find((unit) => unit.name === name);

test("a button for several units changes only what is answered", () => {
  const game = declaring();
  const { gm } = game;
  gm.select("Ram").click("Declare selected…", { Type: "Tank", "Ranks in Piloting": 2 });
  gm.select("Wall").click("Declare selected…", { Type: "Heavy Tank", "Ranks in Engineering": 3 });
  gm.select("Ram", "Wall").click("Declare selected…", { "Ranks in Piloting": 4 });
  expect(unitOf(game, "Ram")).toMatchObject({ type: "tank", masteries: [["piloting", 4]] });
  expect(unitOf(game, "Wall")).toMatchObject({
    type: "heavyTank",
    masteries: [
      ["engineering", 3],
      ["piloting", 4],
    ],
  });
});

test.each([
  ["HP…", { HP: 7 }, { hp: 7 }],
  [
    "Declare…",
    { "Ranks in Combat": 1 },
    {
      masteries: [
        ["piloting", 3],
        ["combat", 1],
      ],
    },
  ],
])("%s on the GM's older card neither overwrites nor approves a newer declaration", (label, answers, changed) => {
  const game = declaring();
  const older = game.gm.select("Rook").say("!bz").click("Selected token's sheet").button(label, game.token("Rook").id);
  game.alice.click("Declare…", { Type: "Walker", "Ranks in Piloting": 3 });
  game.gm.click(older, answers);
  expect(unitOf(game, "Rook")).toMatchObject({
    type: "walker",
    masteries: [["piloting", 3]],
    approved: false,
    ...changed,
  });
});

test("an older Approve all is refused, and the newer one approves", () => {
  const game = declaring();
  const older = game.gm.button("Approve all");
  game.alice.click("Declare…", { Type: "Heavy Walker" });
  game.gm.click(older);
  expect([unitOf(game, "Rook").approved, game.gm.last.text]).toEqual([
    false,
    expect.stringContaining("Rook has a newer declaration"),
  ]);
  game.gm.click("Approve all");
  expect(unitOf(game, "Rook").approved).toBe(true);
});

test("a player's older card keeps what has been declared since", () => {
  const game = declaring();
  const older = game.alice.button("Declare…");
  game.alice.click(older, { Type: "Tank", "Ranks in Piloting": 3 }).click(older, { "Ranks in Engineering": 1 });
  expect(unitOf(game, "Rook")).toMatchObject({
    type: "tank",
    masteries: [
      ["piloting", 3],
      ["engineering", 1],
    ],
  });
});
