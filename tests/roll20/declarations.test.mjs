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

const [SAVE, SEND] = ["Set the ticked units", "Send to the GM"];
const sheetOf = (game, name) => game.gm.select(name).say("!bz").click("Selected token's sheet");

test("one card declares the selected units, and sends one command that changes only what was answered", () => {
  const game = declaring();
  const { gm } = game;
  gm.select("Ram").follow("Declare selected…", { Type: "Tank", Piloting: 2 }, SAVE);
  gm.select("Wall").follow("Declare selected…", { Type: "Heavy Tank", Engineering: 3 }, SAVE);
  game.bob.news();
  gm.select("Ram", "Wall").follow("Declare selected…", { Piloting: 4, HP: 5 });
  expect(game.bob.news()).toBe("");
  gm.click(SAVE);
  expect(unitOf(game, "Ram")).toMatchObject({ type: "tank", hp: 5, masteries: [["piloting", 4]] });
  expect(unitOf(game, "Wall").type).toBe("heavyTank");
  expect(Object.fromEntries(unitOf(game, "Wall").masteries)).toEqual({ engineering: 3, piloting: 4 });
  gm.say("!bz").click(/^Undo/);
  expect(unitOf(game, "Ram")).toMatchObject({ hp: 3, masteries: [["piloting", 2]] });
});

test.each([
  ["HP", { HP: 7 }, { hp: 7 }],
  [
    "Combat",
    { Combat: 1 },
    {
      masteries: [
        ["piloting", 3],
        ["combat", 1],
      ],
    },
  ],
])("%s on the GM's older card neither overwrites nor approves a newer declaration", (_label, answers, changed) => {
  const game = declaring();
  const older = sheetOf(game, "Rook").follow("Declaration", answers).button(SAVE);
  game.alice.follow("Declare Rook", { Type: "Walker", Piloting: 3 }, SEND);
  game.gm.click(older);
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
  game.alice.follow("Declare Rook", { Type: "Heavy Walker" }, SEND);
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
  const older = game.alice.follow("Declare Rook", { Engineering: 1 }).button(SEND);
  game.alice.follow("Declare Rook", { Type: "Tank", Piloting: 3 }, SEND, older);
  expect(unitOf(game, "Rook")).toMatchObject({
    type: "tank",
    masteries: [
      ["piloting", 3],
      ["engineering", 1],
    ],
  });
});

test("the GM gives a unit a player, who controls its token until that is undone", () => {
  const game = declaring();
  sheetOf(game, "Ram").follow("Declaration", { Player: "Alice" }, SAVE);
  const state = () => [unitOf(game, "Ram").player, game.token("Ram").get("controlledby")];
  expect(state()).toEqual([game.alice.id, game.alice.id]);
  game.gm.say("!bz").click(/^Undo/);
  expect(state()).toEqual([null, ""]);
});

test("a unit whose player has no user keeps that player, and nobody controls its token", () => {
  const game = declaring();
  sheetOf(game, "Ram").follow("Declaration", { Player: "A player with no user" }, SAVE).say("!bz");
  expect([unitOf(game, "Ram").player, game.token("Ram").get("controlledby")]).toEqual(["Ram", ""]);
});

test("a token that is given a controller after the start becomes that player's unit", () => {
  const game = declaring();
  game.token("Wall").set({ controlledby: game.alice.id });
  game.gm.say("!bz");
  expect(unitOf(game, "Wall").player).toBe(game.alice.id);
});

test.each([
  ["Combat", 100, "from 0 to 99"],
  ["HP", 1000, "from 1 to 999"],
])("%s tells the range of a number that is too large", (label, value, range) => {
  const game = declaring();
  game.alice.follow("Declare Rook", { [label]: value });
  expect(game.alice.last.text).toContain(range);
});
