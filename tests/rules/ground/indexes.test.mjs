import { expect, test } from "vitest";
import { awaitedUnits } from "../../../src/engine/turns";
import { createBattle, execute, rulesOf, suggestion } from "../../../src/rules";
import { seededDie } from "../../../src/rules/odds";

// The rules carry their indexes of the units over from one battle to the next.

const TYPES = ["infantry", "artillery", "heavyWalker", "tank", "speederBike"];
const ADVANCE = { stance: "advance", kinds: [] };

test("a fight gets the same suggestions from indexes that were carried over as from new ones", () => {
  const units = Array.from({ length: 14 }, (_, index) => ({
    id: `u${index}`,
    side: index % 2 ? "red" : "blue",
    initiative: index,
    type: TYPES[index % TYPES.length],
    at: [index % 2 ? 7 : 0, index >> 1],
  }));
  const board = { width: 8, height: 7, blocked: [1, 2, 3].map((y) => [4, y]), cover: [[2, 2]] };
  let { battle } = createBattle({ rules: "ground", board, units });
  const d20 = seededDie(3);
  const played = Array.from({ length: 240 }, (_, step) => {
    const meddling = [
      { type: "setHidden", units: ["u3"], hidden: step % 40 === 0 },
      { type: "setSide", unit: "u2", side: step % 60 === 0 ? "red" : "blue" },
    ];
    for (const command of step % 20 === 0 ? meddling : []) battle = execute(battle, command).battle ?? battle;
    const [id] = awaitedUnits(battle, rulesOf(battle));
    const turn = { before: structuredClone(battle), id, choice: suggestion(battle, id, ADVANCE) };
    ({ battle } = execute(battle, turn.choice.command, [d20()]));
    return turn;
  });
  expect(battle.units.some(({ status }) => status === "gone")).toBe(true);
  expect(new Set(played.map(({ before }) => before.units.find(({ id }) => id === "u2").side)).size).toBe(2);
  for (const { before, id, choice } of played) expect(suggestion(before, id, ADVANCE)).toEqual(choice);
});
