import { expect, test } from "vitest";
import { marginOf, OddsCount } from "../../src/presentation/ground/odds";
import { createBattle, estimateOdds } from "../../src/public-engine";

function duel(blue, red) {
  const units = [
    { id: "b", side: "blue", initiative: 2, type: blue, at: [0, 0] },
    { id: "r", side: "red", initiative: 1, type: red, at: [1, 0] },
  ];
  const unitTypes = { post: { class: "vehicle", move: 0, hp: 1, range: [0, 0], attacks: 0 } };
  return createBattle({ rules: "ground", board: { width: 2, height: 1 }, unitTypes, units }).battle;
}

function counted(battle) {
  const count = new OddsCount(battle, undefined, new Map(), 7);
  while (count.isRunning) count.countFor(10);
  return count;
}

// Wilson's 95% intervals: 56.6 to 100 for 5 of 5, 40.4 to 59.6 for 50 of 100, and 5.5 to 17.4 for 10 of 100.
test.each([
  [1, 5, 0.434],
  [0.5, 100, 0.096],
  [0.1, 100, 0.074],
])("the margin of a share of %d in %d fights reaches both ends of Wilson's interval", (share, runs, margin) =>
  expect(marginOf(share, runs)).toBeCloseTo(margin, 3),
);

test("a side that wins every fight is believed only after 35", () =>
  expect(counted(duel("infantry", "post")).runs).toBe(35));

test("a close fight is counted until its margin first comes to 10 points", () => {
  const battle = duel("infantry", "infantry");
  const { runs, total } = counted(battle);
  const marginAfter = (fights) => marginOf(estimateOdds(battle, { runs: fights, seed: 7 }).wins.blue / fights, fights);
  expect(marginAfter(runs)).toBeLessThanOrEqual(0.1);
  expect(marginAfter(runs - 1)).toBeGreaterThan(0.1);
  expect(total).toBe(runs);
});
