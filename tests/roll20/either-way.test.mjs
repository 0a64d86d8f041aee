import vm from "node:vm";
import { expect, test } from "vitest";
import { ambush, begin, seatOnLines } from "./support/fights.mjs";
import { SOURCE } from "./support/sandbox.mjs";

// Roll20's documentation leaves these open, so the script must work whichever is true.

function playWith(habits) {
  const game = ambush();
  Object.assign(game.habits, habits);
  seatOnLines(begin(game));
  game.drag("Brenna", [570, 700]);
  game.alice.click("End turn");
  game.change(game.token("Archer"), { bar1_value: 0 });
  game.wait();
  game.gm.say("!bz").follow("Undo");
  game.step();
  const { battle, tracker, chat, things } = game;
  const stack = game.stackOn(game.page).map((id) => things.get(id).values);
  return { battle, tracker, stack, chat: chat.map(({ text }) => text) };
}

test.each(["echoes", "stacksUnder"])("a fight goes the same where Roll20 %s", (habit) => {
  expect(playWith({ [habit]: true })).toEqual(playWith({}));
});

test("a linked bar is followed though its change fires no event", () => {
  const game = ambush();
  game.token("Goblin").set({ bar1_link: "hp" });
  seatOnLines(begin(game)).wait(2000);
  game.wait();
  game.token("Goblin").set({ bar1_value: 0 });
  game.wait(2000);
  game.wait();
  expect(game.unit("Goblin").status).toBe("down");
});

test("the script starts after one that ends without a semicolon", () => {
  const events = [];
  vm.runInNewContext(`var other = {}\n${SOURCE}`, { state: {}, on: (event) => events.push(event) });
  expect(events).toEqual(["ready"]);
});
