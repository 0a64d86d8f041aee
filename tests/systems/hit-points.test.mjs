import { expect, test } from "vitest";
import { hitPointsAt, hitPointsLeft, hitPointsUpdate, isExhausted } from "../../src/systems/game-system";

const actor = { system: { harm: { value: 2, max: 6 }, hurts: 6, limit: 6, vigor: { value: 2, max: 6, spent: 4 } } };

test.each([
  [{ hpPath: "vigor" }, 2, false, { "system.vigor.value": 5 }],
  [{ hpPath: "vigor", hpLostPath: "vigor.spent" }, 2, false, { "system.vigor.spent": 1 }],
  [{ hpPath: "harm", hpCountsUp: true }, 4, false, { "system.harm.value": 5 }],
  [{ hpPath: "hurts", hpCountsUp: true, hpMaxPath: "limit" }, 0, true, { "system.hurts": 5 }],
  [{ hpPath: "hurts", hpCountsUp: true }, -6, false, { "system.hurts": 5 }],
])("%j leaves %i", (source, left, isDown, updateToFive) => {
  const hp = hitPointsAt(actor, source);
  expect([hitPointsLeft(hp), isExhausted(hp), hitPointsUpdate(hp, 5)]).toEqual([left, isDown, updateToFive]);
});

test("a loss is never stored below 0, and cannot be worked out with no maximum", () => {
  const hp = hitPointsAt(actor, { hpPath: "vigor", hpLostPath: "vigor.spent" });
  expect(hitPointsUpdate(hp, 9)).toEqual({ "system.vigor.spent": 0 });
  expect(hitPointsAt(actor, { hpPath: "hurts", hpLostPath: "vigor.spent" })).toBeUndefined();
});
