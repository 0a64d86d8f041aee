import { expect, test } from "vitest";
import { aboardShip, groundEvent, onTheLines } from "./support/fights.mjs";

const raid = () =>
  groundEvent(({ alice }) => [
    ["Ram", "Tank", "E2"],
    ["Squad", "Infantry", "K8"],
    ["Mule", "Armored APC", "B2", alice],
  ]);

test("orders are previewed for the GM alone, carried out as one step, and undone whole", () => {
  const game = raid();
  const { gm, alice } = game;
  const before = game.spot("Squad");
  gm.say("!bz").news();
  alice.news();
  gm.click("Orders…");
  expect(gm.news()).toMatch(/Units \(2\).*Ram would.*Mule.*Squad would go to/s);
  expect(alice.news()).toBe("");
  game.dice.push(...Array(28).fill(2));
  const carryOut = gm.button("Carry it out");
  gm.click(carryOut);
  expect(game.unit("Mule").acting).toBe(true);
  expect(game.spot("Squad")).not.toEqual(before);
  gm.news();
  gm.click(carryOut);
  expect(game.unit("Mule").acting).toBe(true);
  gm.click("Undo");
  expect([game.unit("Ram").acting, game.spot("Squad")]).toEqual([true, before]);
});

test("on the lines, an order waits for its unit's turn and then asks for the roll", () => {
  const game = onTheLines();
  const { gm, alice } = game;
  gm.say("!bz").follow("Orders…", "Carry it out");
  alice.click("End turn");
  expect(gm.news()).toContain("Goblin attacks Brenna");
  gm.click("Roll it");
  expect(game.unit("Cedric").acting).toBe(true);
});

test("an order for several attacks asks for each roll, and one undo takes them all back", () => {
  const game = onTheLines();
  const { gm, alice } = game;
  gm.say("!bz").follow("Orders…", "Focus fire");
  gm.click(/^Attacks a turn/, { "Attacks a turn": "2" });
  gm.click("Carry it out");
  alice.click("End turn");
  gm.click("Roll it");
  expect(game.unit("Goblin").acting).toBe(true);
  gm.click("Roll it");
  expect(game.unit("Cedric").acting).toBe(true);
  gm.click("Undo");
  expect(game.unit("Goblin")).toMatchObject({ acting: true, budget: { attacked: false } });
});

test("an ordered unit's move that drew a parting attack goes on once the damage is on its bar", () => {
  const game = aboardShip();
  const { gm, alice } = game;
  alice.click(alice.button("Goblin", "closeTo")).click("End turn");
  gm.say("!bz").follow("Orders…", "Carry it out");
  game.drag("Goblin", [1550, 300]);
  alice.click("Attack");
  game.wait();
  expect(gm.news()).not.toContain("Goblin moves to Stern.");
  game.change(game.token("Goblin"), { bar1_value: 3 });
  game.wait();
  expect(gm.news()).toContain("Goblin moves to Stern.");
});

test("the odds arrive in slices, with their margin and what they assume", () => {
  const game = raid();
  game.gm.say("!bz").click(/^Odds/);
  expect(game.gm.news()).not.toContain("played out");
  for (let slice = 0; slice < 150; slice++) game.wait();
  expect(game.gm.news()).toMatch(/\b(\d+) of \1 fights.*\d+% ± (10|\d)\b.*This assumes/s);
});

test("a timer is announced when it runs out", () => {
  const game = raid();
  game.gm.say("!bz").follow("More…", "1 min");
  game.alice.news();
  game.wait(61_000);
  expect(game.alice.news()).toContain("Time is up");
});
