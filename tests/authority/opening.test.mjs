import { expect, test } from "vitest";
import { discardLedger, firstRecords } from "../../src/authority/ledger";
import { ally, enemy, linesBattle } from "../rules/lines/fight.mjs";

test("the way to call a fight off is kept for its first battle, and not for one that replaces it", () => {
  const begun = { opening: "{}" };
  const running = { ...begun, ...firstRecords(linesBattle([ally("h"), enemy("o")])) };
  expect({ ...begun, ...discardLedger(begun) }.opening).toBe("{}");
  expect({ ...running, ...discardLedger(running) }.opening).toBe("");
});
