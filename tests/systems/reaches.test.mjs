import { expect, test } from "vitest";
import { feetIn } from "../../src/systems/reaches";

test.each([
  ["60", 60],
  ["80/320 ft.", 80],
  ["1,000 feet", 1000],
  ["1 Mile", 5280],
  ["1,5 m", 5],
  ["24/96 m", 80],
  ["9 mètres", 30],
  ["30 ft. (9 m)", 30],
  ["sight", NaN],
])("the first length in %j is %d feet", (text, feet) => {
  expect(feetIn(text)).toBe(feet);
});
