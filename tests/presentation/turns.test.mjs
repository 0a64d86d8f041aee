import { expect, test } from "vitest";
import { actionsFor, optionsOf } from "../../src/presentation/action-menu";
import { statusLine } from "../../src/presentation/status-view";
import { skipQuestion, turnPrompts, yetToActLine } from "../../src/presentation/status-view";
import { GM, player } from "../authority/keeper.mjs";
import { ally, end, enemy, linesBattle, play } from "../rules/lines/fight.mjs";
import { viewFor } from "./hidden/twins.mjs";

const ALICE = player("Alice", "Ann");
const fight = (turnOrder) =>
  linesBattle(
    [ally("Ann", "front"), enemy("Spy", "rear", { hidden: true }), ally("Ben", "front"), enemy("Orc", "front")],
    { turnOrder },
  );

function asked(battle, viewer) {
  const view = viewFor(battle, viewer);
  const unit = battle.units.find(({ acting }) => acting);
  const action = actionsFor(view, unit, "block").find(({ key }) => key === "endTurn");
  return action.direct ? "nothing" : [action.question, ...optionsOf(view, action, "block").map(({ label }) => label)];
}
const buttons = (battle, viewer) =>
  turnPrompts(viewFor(battle, viewer)).flatMap(({ controls }) => controls.map(({ label }) => label));

test("End turn asks who is next under popcorn alone, and only the GM is shown a hidden unit", () => {
  expect(asked(fight("initiative"), ALICE)).toBe("nothing");
  expect(asked(fight("popcorn"), ALICE)).toEqual(["Who is next?", "Ben", "Orc"]);
  expect(asked(fight("popcorn"), GM)).toEqual(["Who is next?", "Spy", "Ben", "Orc"]);
  expect(yetToActLine(viewFor(fight("popcorn"), ALICE))).toBe("Yet to act: Ben, Orc");
});

test("the last to act is asked who opens the next round", () => {
  const last = play(fight("popcorn"), end("Ann"), end("Spy"), end("Ben"));
  expect(asked(last, player("Bob", "Orc"))).toEqual(["Who opens round 2?", "Ann", "Ben", "Orc"]);
});

test("a free turn is offered to each for their own units, until one takes it", () => {
  const idle = fight("free");
  expect([statusLine(viewFor(idle, ALICE)), buttons(idle, ALICE)]).toEqual(["Nobody has the turn", ["Act as Ann"]]);
  expect(buttons(idle, GM)).toEqual(["Ann", "Spy", "Ben", "Orc", "Next round"]);
  expect(buttons(play(idle, { type: "takeTurn", unit: "Ben" }), ALICE)).toEqual([]);
});

test("under the other orders, only the GM can end a pause", () => {
  const paused = play(fight("initiative"), { type: "clearTurn" });
  expect([buttons(paused, ALICE), buttons(paused, GM).at(-1)]).toEqual([[], "Go on in order"]);
});

test.each([
  ["initiative", "Orc", "Give the turn to Orc? These would be skipped this round: Ben."],
  ["initiative", "Ben", undefined],
  ["initiative", "Ann", undefined],
  ["popcorn", "Orc", undefined],
])("under %s, giving the second turn to %s asks: %s", (turnOrder, unit, question) => {
  expect(skipQuestion(viewFor(play(fight(turnOrder), end("Ann")), GM), { type: "setTurn", unit })).toBe(question);
});
