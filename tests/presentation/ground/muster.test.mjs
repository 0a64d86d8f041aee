import { expect, test } from "vitest";
import { musterer } from "../../../src/presentation/ground/tokens";
import { createBattle } from "../../../src/public-engine";

const boardOf = (board) => createBattle({ rules: "ground", board, units: [] }).battle;
const BATTLE = boardOf({ width: 11, height: 7 });
const musterSquares = (battle, sides, posts) => sides.map(musterer(battle, posts)).map(({ at }) => at);
const post = (side, at, more) => ({ side, at, ...more });

// prettier-ignore
test.each([
  ["a first roster's sides take the edges in turn", [], ["a", "b", "a", "c", "d"], [[0, 3], [10, 3], [0, 4], [5, 0], [5, 6]]],
  ["later units join their own side, on free squares", [post("a", [0, 3]), post("b", [10, 3])], ["b", "a"], [[10, 4], [0, 4]]],
  ["sides that deployed across the board keep to that", [post("a", [5, 6]), post("b", [4, 1])], ["b", "a"], [[5, 0], [6, 6]]],
  ["sides in one half of the board still face each other", [post("a", [2, 3]), post("b", [4, 3])], ["b"], [[10, 3]]],
  ["a side that has crossed the board keeps its edge", [post("a", [9, 3], { edge: "left" }), post("b", [1, 3], { edge: "right" })], ["b"], [[10, 3]]],
  ["a new side faces the one that is there", [post("a", [5, 0])], ["b"], [[5, 6]]],
  ["a hidden unit leaves no gap", [post("a", [0, 3], { hidden: true })], ["a"], [[0, 3]]],
])("%s", (_name, posts, sides, squares) => {
  expect(musterSquares(BATTLE, sides, posts)).toEqual(squares);
});

test("units share squares when their half of the board is full, and never take a blocked one", () => {
  const squares = musterSquares(boardOf({ width: 2, height: 2, blocked: [[0, 0]] }), Array(5).fill("a"), []);
  expect(squares).toHaveLength(5);
  expect(squares).not.toContainEqual([0, 0]);
});
