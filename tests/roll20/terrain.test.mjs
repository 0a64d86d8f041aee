import { describe, expect, test } from "vitest";
import { aboardShip, ambush, groundEvent, onTheLines } from "./support/fights.mjs";
import { Game } from "./support/game.mjs";

const HAZARD = "Hazard in words";
const SECRET = "Note for the GM alone";
const layoutsIn = ({ state }) =>
  Object.entries(state.BattleZones?.game ?? {}).flatMap(([key, text]) =>
    key.startsWith("setup_") ? JSON.parse(text).layouts : [],
  );
const labelsOn = (game) => game.drawings.flatMap((thing) => (thing.get("_type") === "text" ? thing.get("text") : []));

function setTerrain({ gm }, at, label, answers) {
  gm.say("!bz").click("Terrain");
  gm.click(gm.button(label, `~0020${at},`), answers);
}

describe("terrain", () => {
  test("is said before a click, drawn, met, rolled, and left to the page when the fight ends", () => {
    const game = aboardShip();
    const { gm, alice, bob } = game;
    setTerrain(game, "waist", /Cover$/);
    setTerrain(game, "waist", /^Hazard, in words/, { [HAZARD]: "Fire, 2d4 + 1" });
    expect(labelsOn(game)).toContain("Cover · Fire, 2d4 + 1");
    alice.say("!bz");
    expect(alice.last.text).toMatch(/in cover[^]*through Fire/);

    alice.click(alice.button(/^Waist/, "type=move"));
    expect(bob.news()).toContain("Brenna meets a hazard (Waist): Fire, 2d4 + 1");
    alice.click("Roll 2d4+1");
    expect(bob.news()).toBe("rolling 2d4+1");

    gm.say("!bz").follow(/^End the fight/, /^End/);
    expect(layoutsIn(game)[0].gridless.terrain).toEqual([{ at: "waist", cover: true, hazard: "Fire, 2d4 + 1" }]);
  });

  test("keeps the GM's note out of the players' chat and off the map", () => {
    const game = aboardShip();
    setTerrain(game, "bow", /^Note for the GM/, { [SECRET]: "Rotten planks" });
    game.alice.say("!bz").click("Sheet");
    expect([game.gm.news(), game.battle.terrain]).toEqual([
      expect.stringContaining("Rotten planks"),
      [{ at: "bow", gmNote: "Rotten planks" }],
    ]);
    expect(game.alice.news() + labelsOn(game).join()).not.toContain("Rotten");
  });

  test("rolls a hidden unit's hazard for the GM alone", () => {
    const game = aboardShip();
    game.change(game.token("Goblin"), { layer: "gmlayer" });
    setTerrain(game, "waist", /^Hazard, in words/, { [HAZARD]: "1d6 fire" });
    game.alice.click("End turn").news();
    game.gm.click("Roll 1d6");
    expect([game.gm.last.text, game.alice.news()]).toEqual(["rolling 1d6", ""]);
    expect(game.alice.inbox.map(({ text }) => text).join()).not.toContain("meets a hazard");
  });

  test.each([
    ["4d6kh3", "4d6kh3"],
    ["3d6 x 10 + 2 x 1d4", "3d6*10+2*1d4"],
    ["(2d6 + 3) / 2", "(2d6+3)/2"],
  ])("rolls the hazard %s whole", (hazard, formula) => {
    const game = aboardShip();
    setTerrain(game, "waist", /^Hazard, in words/, { [HAZARD]: hazard });
    game.alice.click("End turn");
    game.gm.click(`Roll ${formula}`);
    expect(game.gm.last.text).toBe(`rolling ${formula}`);
  });

  test("gives cover on the Ground Grid", () => {
    const game = groundEvent(() => [
      ["Rook", "Infantry", "A1"],
      ["Wasp", "Infantry", "B1"],
    ]);
    game.gm.say("!bz").click("The event…");
    const cover = game.gm.button(/^Cover on squares/);
    game.gm.click(cover, { [/\?\{([^|}]*)/.exec(cover.command)[1]]: "B1" });
    expect(game.battle.board.cover).toEqual([[1, 0]]);
  });
});

test("the wing marker and being aloft follow each other", () => {
  const game = onTheLines();
  const markers = () => game.token("Brenna").get("statusmarkers");
  // While her player is online, the marker may be a request to take off.
  const player = game.all("player").find(({ id }) => id === game.alice.id);
  player.values._online = false;
  game.change(game.token("Brenna"), { statusmarkers: "red,fluffy-wing" });
  player.values._online = true;
  expect([game.unit("Brenna").aloft, game.unit("Cedric").at]).toEqual([true, "front"]);
  game.alice.say("!bz").click("Land");
  expect([game.unit("Brenna").aloft, markers()]).toEqual([false, "red"]);
  game.gm.say("!bz").click("Undo");
  expect([game.unit("Brenna").aloft, markers()]).toEqual([true, "red,fluffy-wing"]);
});

test("a selected token becomes an object, with no row in the tracker", () => {
  const game = aboardShip();
  game.place({ name: "Altar", at: [950, 400] });
  const { tracker } = game;
  game.gm.say("!bz").select("Altar").click("Make objects of selected");
  expect([game.unit("Altar"), game.tracker]).toMatchObject([{ object: true, at: "waist" }, tracker]);
  game.alice.say("!bz").click(game.alice.button(/^Altar/, "kind=ranged"));
  expect(game.bob.news()).toContain("Brenna uses a ranged attack on Altar.");
});

test("the GM's drag places an object anew", () => {
  const game = aboardShip();
  game.place({ name: "Altar", at: [950, 400] });
  game.gm.say("!bz").select("Altar").click("Make objects of selected");
  game.drag("Altar", [1600, 300]);
  expect(game.unit("Altar").at).toBe("stern");
});

test("Other says what the player typed", () => {
  const game = onTheLines();
  game.alice.click("Other", { "What do you do (or leave it empty)": "Kicks [[1d20]] the table" });
  expect(game.bob.news()).toContain("Kicks [[1d20]] the table");
});

test("a chase starts from the selection and a target, and a player rolls for their side", () => {
  const game = aboardShip();
  const { gm, bob } = game;
  const start = gm
    .say("!bz")
    .select("Brenna", "Cedric")
    .button(/^The selected chase a target/);
  gm.click(start, { [/@\{target\|([^|}]*)/.exec(start.command)[1]]: game.token("Archer") });
  game.dice.push(15, 4);
  bob.say("!bz").click(/^Roll for the pursuers/, { "Bonus to the d20": "2" });
  gm.say("!bz").click(/^Roll for the quarry/);
  expect([game.summary.chase, bob.news()]).toEqual([{ lead: 1 }, expect.stringContaining("rolls 17 (1d20 + 2)")]);
});

describe("the library", () => {
  const openLibrary = ({ gm }) => gm.say("!bz").click("Library");

  test("sets a page up, and its tokens are accepted where they stand", () => {
    const game = ambush();
    openLibrary(game).click("Tavern");
    game.change(game.token("Goblin"), { left: 1800, top: 300 });
    game.gm.say("!bz").follow("Start the fight", "Accept tokens where they stand");
    expect([game.summary.round, game.unit("Goblin").at]).toEqual([1, "kitchen"]);
    expect(labelsOn(game)).toContain("Behind the bar");
  });

  test("carries a layout to another game as text, and refuses text that was cut short", () => {
    const game = aboardShip();
    setTerrain(game, "bow", /^Note for the GM/, { [SECRET]: "[[1d6]] @{x|y}  kegs" });
    openLibrary(game)
      .click(/^Save this page/, { "A name for this scene's layout": "The Gull" })
      .click(game.gm.button("Export", "saved"));
    const [text] = /\{"kind".*/.exec(game.gm.last.text);

    const other = new Game();
    other.gm.say(`!bz import ${text.slice(0, -9)}`);
    expect(other.gm.news()).toContain("cut short");
    other.gm.say(`!bz import ${text}`).click("The Gull");
    const { zones, links, terrain } = layoutsIn(other)[0].gridless;
    expect([zones.map(({ name }) => name), links.length]).toEqual([["Bow", "Waist", "Stern"], 2]);
    expect(terrain).toEqual([{ at: "bow", gmNote: "[[1d6]] @{x|y}  kegs" }]);
  });

  test("is the GM's alone", () => {
    const game = ambush();
    const before = layoutsIn(game);
    game.alice.click(openLibrary(game).button("Tavern"));
    expect([layoutsIn(game), game.alice.last.text]).toEqual([before, expect.stringContaining("GM")]);
  });
});
