// Roll20 answers a search by going through all of a game's objects, and sends each new or changed one to every browser.
import { expect, test } from "vitest";
import { begin } from "./support/fights.mjs";
import { Game } from "./support/game.mjs";

/** Heroes have linked bars and are open to every player. The monsters' names are secret, so the map labels them. */
function crowd(size) {
  const game = new Game({ page: { width: 60, height: 40 } });
  game.rollDie = () => 10;
  for (let index = 0; index < size; index++) {
    const isHero = index % 2 === 0;
    const character = game.add("character", { name: `Sheet ${index}`, controlledby: isHero ? "all" : "" });
    const hp = game.add("attribute", { _characterid: character.id, name: "hp", current: 9 });
    game.add("attribute", { _characterid: character.id, name: "initiative_bonus", current: index });
    const at = [[500, 1100, 1800, 2400, 3100, 3700][(index % 3) + (isHero ? 0 : 3)], 1400];
    const facts = { represents: character.id, bar1_value: 9, bar1_link: isHero ? hp.id : "" };
    game.place({ name: `Unit ${index}`, at, showplayers_name: isHero, ...facts });
  }
  return game;
}

function callsOf(game, work) {
  const before = { ...game.calls };
  work();
  return Object.fromEntries(Object.entries(game.calls).map(([name, count]) => [name, count - before[name]]));
}

const seated = (game) => (begin(game).gm.click("Accept tokens where they stand"), game);
const move = ({ gm }) => gm.click(gm.say("!bz").button(/line$/, "type=move"));

test("five times the units need no more searches, to start a fight or for a click", () => {
  const [few, many] = [12, 60].map((size) => {
    const game = crowd(size);
    return [callsOf(game, () => seated(game)).findObjs, callsOf(game, () => move(game)).findObjs];
  });
  expect(many).toEqual(few);
});

test("a move draws again only the labels that moved, each above its plate", () => {
  const game = seated(crowd(36));
  const pictureOf = () => game.drawings.map(({ values: { _id, ...look } }) => JSON.stringify(look)).sort();
  const before = pictureOf();
  game.habits.stacksUnder = true;
  const { createObj, toFront } = callsOf(game, () => move(game));
  const changed = pictureOf().filter((look) => !before.includes(look)).length;
  expect(changed).toBeGreaterThan(0);
  expect([createObj, toFront]).toEqual([changed, changed]);

  const stack = game.stackOn(game.page).map((id) => game.things.get(id));
  const labels = stack.filter((thing) => thing.get("_type") === "text" && /Unknown/.test(thing.get("text")));
  const isAt = (label) => (thing) => Math.hypot(...["left", "top"].map((by) => thing.get(by) - label.get(by))) < 1;
  expect(labels.length).toBeGreaterThan(changed / 2);
  for (const label of labels)
    expect(stack.filter(isAt(label)).map((thing) => thing.get("_type"))).toEqual(["path", "text"]);
});

test("rolls of the script's own that happen to ascend are no sign that the GM sorts upwards", () => {
  expect(begin(crowd(4)).tracker).toEqual(["Unit 3", "Unit 2", "Unit 1", "Unit 0"]);
});

test("a player who joins, or an attribute that is added, is found by the next event", () => {
  const game = seated(crowd(4));
  const carol = game.join("Carol");
  expect(carol.say("!bz").last.text).toContain("Unit 2");
  game.add("attribute", { _characterid: game.token("Unit 2").get("represents"), name: "hp_temp", current: 5 });
  game.gm.say("!bz");
  expect(Object.values(game.records).join()).toContain('"temp":5');
});
