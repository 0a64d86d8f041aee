import { expect, test } from "vitest";
import { ambush, begin } from "./support/fights.mjs";

/** Among Gridless circles there are too many positions to lay out. */
const seatingInCircles = () => begin(ambush(), "Gridless");

function openPositions({ gm }, name) {
  gm.say("!bz").follow("Units", name, "GM corrections…");
  return gm.button("Position…", "unit=");
}

test("a prompt's long menu opens as a card, whose entries work", () => {
  const game = seatingInCircles();
  const { gm } = game;
  gm.click(gm.say("!bz").button("Position…", "prompt="));
  expect(gm.last.text).toContain("Seat the waiting NPCs");
  gm.click("Near ring, north");
  expect(game.summary).toMatchObject({ round: 1 });
});

test("a long menu of a unit's corrections opens as a card for the GM, and not for the unit's player", () => {
  const game = seatingInCircles();
  const { gm, alice } = game;
  const positions = openPositions(game, "Brenna");
  expect(gm.click(positions).last.text).toMatch(/^Position Brenna .*Near ring, north/);
  alice.click(positions);
  expect(alice.last.text).toContain("That has been settled.");
  expect(alice.last.text).not.toContain("Position Brenna");
});
