import { expect, test } from "vitest";
import { Game } from "./support/game.mjs";

/** A page that was never set up, with an empty tracker, a torch and a corpse. */
function road() {
  const game = new Game({ isNew: true });
  game.place({ name: "Brenna", player: game.alice, at: [35, 35] });
  game.place({ name: "Cedric", player: game.bob, at: [105, 35] });
  game.place({ name: "Goblin", bar1_value: 7, at: [175, 35] });
  game.place({ name: "Lurker", bar1_value: 7, layer: "gmlayer", at: [245, 35] });
  game.place({ name: "Torch" });
  game.place({ name: "Corpse", bar1_value: 0 });
  game.dice.push(15, 12, 9, 6);
  return game;
}

/** Counts all that someone sends from now on, typed or clicked. */
function countSent(person) {
  const [sent, say] = [[], person.say.bind(person)];
  person.say = (content) => sent.push(content) && say(content);
  return sent;
}

const typeZones = (gm, names) => gm.click(/^Zones in a row/, { "Zones in a row (commas between names)": names });

const stateOf = (game) => ({
  tokens: game.all("graphic").map(({ values: { name, left, top, layer } }) => [name, left, top, layer]),
  rows: game.rows,
  drawings: game.drawings.length,
  records: Object.keys(game.state.BattleZones.game).filter((key) => /^(setup|layout|leftOut|ending|homes)/.test(key)),
});

test("the Battle-Grid reaches round 1 in at most 5 clicks, and one for each player", () => {
  const game = road();
  game.add("attribute", {
    _characterid: game.token("Cedric").get("represents"),
    name: "initiative_bonus",
    current: "4",
  });
  const sent = countSent(game.gm);
  game.gm.say("!bz").click("Start the fight");
  game.alice.click("Front line");
  game.bob.click("Rear line");
  expect([game.summary.round, game.awaiting]).toEqual([1, ["Cedric"]]);
  expect(sent.length).toBeLessThanOrEqual(5);
  expect(game.rows.map(({ pr }) => pr)).toEqual([16, 15, 9, 6]);
  expect(game.unit("Lurker").hidden).toBe(true);
  expect(game.alice.news()).not.toMatch(/Lurker|Call it off/);
});

test("three named zones reach round 1 in at most 7 clicks and the names", () => {
  const game = road();
  const sent = countSent(game.gm);
  typeZones(game.gm.say("!bz").follow("Gridless", "Zones"), "Corridor, Guardroom, Balcony").click("Start the fight");
  expect([game.summary.round, game.battle.board.links.length]).toEqual([1, 2]);
  expect(sent.length).toBeLessThanOrEqual(7);
});

test("a name twice and no names are refused, and the list is kept", () => {
  const game = road();
  const before = stateOf(game);
  game.gm.say("!bz").follow("Gridless", "Zones", "Start the fight");
  expect(game.gm.news()).toContain("The layout has no zones.");
  typeZones(game.gm, "Hall, Stair, hall").click("Start the fight");
  expect(game.gm.last.text).toMatch(/hall is in the list twice.*Hall, Stair, hall/s);
  expect(stateOf(game)).toEqual(before);
});

test("the selected fight, and a surprised side starts on its front", () => {
  const game = road();
  game.gm.select("Brenna", "Torch").say("!bz").follow("The party is surprised", "Start the fight");
  expect(game.tracker).toEqual(["Brenna", "Torch"]);
  expect(game.unit("Brenna")).toMatchObject({ surprised: true, at: "front" });
});

test.each([
  ["lines", []],
  ["a layout of the library", ["Gridless", "Zones", "Crypt"]],
  ["squares", ["Intrepid Ground Grid"]],
])("a fight on %s is called off after a restart, and leaves no trace", (_, steps) => {
  const game = road();
  game.rows = [{ id: "-1", custom: "Round", pr: 1 }];
  const before = stateOf(game);
  game.gm.say("!bz").follow(...steps, "Start the fight");
  expect(stateOf(game)).not.toEqual(before);
  game.restart();
  game.gm.say("!bz").click("Call it off");
  expect(stateOf(game)).toEqual(before);
  expect(game.state.BattleZones.battle).toEqual({});
  expect(game.alice.last.text).toBe("The fight is called off.");
});

test("once a turn has been played, it can be called off only after an undo", () => {
  const game = road();
  game.gm.say("!bz").follow("Gridless", "Start the fight");
  const callOff = game.gm.button("Call it off");
  game.alice.click("End turn");
  expect(game.gm.click(callOff).last.text).toContain("The fight is under way.");
  game.gm.say("!bz").click("Undo").click(callOff);
  expect(game.state.BattleZones.battle).toEqual({});
});

test.each([
  ["is down from the start can", [], true],
  ["used an action and then fell cannot", ["Other"], false],
  ["ended its turn and then fell cannot", ["End turn"], false],
])("a fight whose first unit %s be called off", (_, clicks, isOffered) => {
  const game = road();
  game.gm.say("!bz").follow("Gridless", "Start the fight");
  const [first] = game.awaiting;
  for (const name of clicks) game.alice.click(name);
  game.change(game.token(first), { statusmarkers: "dead" });
  game.wait();
  expect([game.summary.round, game.unit(first).status]).toEqual([1, "down"]);
  expect(game.gm.say("!bz").last.text.includes("Call it off")).toBe(isOffered);
});
