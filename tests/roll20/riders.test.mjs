import { expect, test } from "vitest";
import { onTheLines } from "./support/fights.mjs";

test("the GM seats a rider, whose token then goes with its mount's", () => {
  const game = onTheLines();
  const { gm, alice, bob } = game;
  gm.select("Cedric")
    .say("!bz")
    .follow(/^Selected/, /^GM corrections/);
  gm.click(gm.button("Brenna", "setCarrier")).click(/^Override/);
  alice.say("!bz");
  expect(alice.last.text).toMatch(/Carries Cedric/);
  alice.click(alice.button(/^Rear line/, "type=move"));
  bob.say("!bz");
  expect(bob.last.text).toContain("Carried by Brenna");
  const gap = (axis) => game.token("Cedric").get(axis) - game.token("Brenna").get(axis);
  expect(Math.hypot(gap("left"), gap("top"))).toBeCloseTo(35, -1);
});
