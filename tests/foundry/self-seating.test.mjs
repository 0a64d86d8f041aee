import { expect, test } from "vitest";
import { startFight } from "./systems/fight.mjs";

const seats = ({ api }) => Object.fromEntries(api.getBattle().units.map(({ name, at }) => [name, at]));

test("the GM lets NPCs seat themselves, and Undo takes that back", async () => {
  const { gm, order } = await startFight({ seated: false });
  const before = seats(gm);
  expect(before["Goblin 8"]).toBeNull();
  await gm.change(gm.find("label", "NPCs seat themselves").control, { checked: true });
  expect(seats(gm)["Goblin 8"]).toBe("front");
  await order({ type: "undo" });
  expect(seats(gm)).toEqual(before);
});

test("a player chooses ahead, and her line is kept on her actor once she has taken it", async () => {
  const { gm, alice, order, unit } = await startFight({ seated: false, setup: { selfSeating: true } });
  const lastLine = () => alice.actorOf("Brenna").flags["battle-zones"]?.lastLine;
  await alice.click(`button[data-command*='chooseAhead'][data-command*='${unit("Brenna").id}']`, "Rear");
  expect([unit("Brenna").at, unit("Brenna").preset, lastLine()]).toEqual([null, "rear", undefined]);
  const others = gm.api.getBattle().units.filter(({ name }) => name !== "Brenna" && gm.actorOf(name).hasPlayerOwner);
  await order({ type: "presetSeat", units: others.map(({ id }) => id), at: "front" });
  const { round, combatant } = gm.client.game.combat;
  expect([gm.api.getBattle().round, round, unit(combatant.name).acting]).toEqual([1, 1, true]);
  expect([unit("Brenna").at, lastLine()]).toEqual(["rear", "rear"]);
});
