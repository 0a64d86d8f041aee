import { expect, test } from "vitest";
import { itemCommandFor } from "../../src/presentation/item-commands";
import { createBattle, execute } from "../../src/rules";

const burst = { kind: "touch", area: true, timing: "anytime", cost: 1, part: "", label: "" };

test.each([
  [true, "hero", undefined],
  [true, "archer", "beyondTouch"],
  [false, "hero", "unitDown"],
])("with extras %s, the free burst of a fallen unit at the %s is refused for: %s", (extras, target, code) => {
  const units = [
    { id: "hero", side: "allies", initiative: 20, at: "front" },
    { id: "archer", side: "allies", initiative: 15, at: "rear" },
    { id: "spark", side: "enemies", initiative: 10, at: "front" },
    { id: "guard", side: "enemies", initiative: 5, at: "front" },
  ];
  const begun = createBattle({ rules: "lines", options: { extras }, units });
  const { battle } = execute(begun.battle, { type: "setDown", units: ["spark"], down: true });
  const spark = battle.units.find(({ id }) => id === "spark");
  const { verdict, charged } = itemCommandFor(battle, spark, "Burst", [burst], [target]);
  expect([verdict.error?.code, charged]).toEqual([code, false]);
});
