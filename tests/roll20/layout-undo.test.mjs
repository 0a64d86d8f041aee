import { expect, test } from "vitest";
import { playWithEdits } from "../support/edit-laws.mjs";
import { aboardShip, drawShip, groundEvent } from "./support/fights.mjs";
import { Game } from "./support/game.mjs";

const recordsOf = ({ state }, start) => Object.entries(state.BattleZones.game).filter(([key]) => key.startsWith(start));
const layoutIn = (game) => JSON.parse(recordsOf(game, "setup_")[0][1]).layouts.gridless;
const labelsOn = (game) => game.drawings.map((thing) => thing.get("_type") === "text" && thing.get("text"));
const deleteStern = ({ gm }) => gm.say("!bz").follow("Edit the layout", "Rename or delete…", "Delete Stern");

function drawnShip() {
  const game = new Game();
  game.gm.say("!bz").follow("Gridless", "Page setup…", "Zones");
  game.gm.select(...drawShip(game)).follow("Make zones of selected", /^Link those/);
  return game;
}

test("between fights, a deleted zone comes back with its links", () => {
  const game = drawnShip();
  const before = layoutIn(game);
  game.gm.follow("Rename or delete…", "Delete Waist", "Undo deleting Waist");
  expect([layoutIn(game), game.gm.last.text]).toEqual([before, expect.stringContaining("Undone: deleting Waist.")]);
  expect(labelsOn(game)).toContain("Waist");
  game.gm.click("Redo deleting Waist");
  expect(layoutIn(game).links).toEqual([]);
});

test("an Undo that was left in the chat takes back no other edit", () => {
  const game = drawnShip();
  const undo = game.gm.follow("Rename or delete…", "Delete Waist").button("Undo deleting Waist");
  game.gm.follow(undo, undo);
  expect([layoutIn(game).links.length, game.gm.last.text]).toEqual([2, expect.stringContaining("nothing was done")]);
});

test("in a fight, the ordinary Undo takes back the deletion, and Redo repeats it", () => {
  const game = aboardShip();
  const before = [game.battle, layoutIn(game)];
  deleteStern(game);
  expect(game.unit("Archer").at).toBe("waist");
  game.gm.say("!bz").click("Undo");
  expect([game.battle, layoutIn(game)]).toEqual(before);
  expect(game.spot("Archer")[0]).toBeGreaterThan(1250);
  expect(labelsOn(game)).toContain("Stern");
  game.gm.say("!bz").click("Redo");
  expect([game.unit("Archer").at, layoutIn(game).zones.length]).toEqual(["waist", 2]);
});

test("in a fight, the layout's own Undo brings the zone back with its units, and leaves the turn", () => {
  const game = aboardShip();
  deleteStern(game);
  game.alice.click("End turn");
  game.gm.click("Undo deleting Stern");
  expect([game.unit("Archer").at, game.battle.board.links.length, game.awaiting]).toEqual(["stern", 2, ["Goblin"]]);
});

test("a deleted page's history is forgotten", () => {
  const game = drawnShip();
  game.restart(game.state);
  expect(recordsOf(game, "layout_")).not.toEqual([]);
  game.things.delete(game.page.id);
  game.restart(game.state);
  expect(recordsOf(game, "layout_")).toEqual([]);
});

const HAZARD = "Hazard in words";
const editorOf = ({ gm }) => gm.say("!bz").click("Edit the layout");

/** The ship's controls, for `playWithEdits`. */
function tableOf(game) {
  const { gm } = game;
  const nameOf = (id) => game.battle.board.zones.find((zone) => zone.id === id).name;
  let isOver = false;
  return {
    get battle() {
      return game.battle;
    },
    get layout() {
      return layoutIn(game);
    },
    setHazard: ({ id }, text) =>
      gm
        .say("!bz")
        .click("Terrain")
        .click(gm.button(/^Hazard, in words/, `~0020${id},`), { [HAZARD]: text }),
    remove: ({ name }) => editorOf(game).follow("Rename or delete…", `Delete ${name}`),
    toggle: ({ between: [from, to] }, trait) =>
      editorOf(game)
        .click(nameOf(from))
        .click(gm.button(new RegExp(`${trait}$`, "i"), [from, to].sort().join("~0020"))),
    useLibrary: (name) => gm.say("!bz").follow("Library", name, "Yes"),
    setDoor: ({ between, open }) =>
      gm.say("!bz").click(`${open ? "Shut" : "Open"}: ${between.map(nameOf).join(" – ")}`),
    endTurn: () => gm.say("!bz").click("End turn"),
    stepEditor: (way) =>
      (isOver ? gm.say("!bz").follow("Page setup…", "Edit the layout") : editorOf(game)).click(new RegExp(`^${way} .`)),
    stepFight: (way) => gm.say("!bz").click(way),
    endFight() {
      gm.say("!bz").follow(/^End the fight/, /^End/);
      isOver = true;
    },
  };
}

test.each([1, 2, 3])("each Undo takes back its own edit and nothing else, with seed %i", async (seed) => {
  const done = await playWithEdits(tableOf(aboardShip()), seed, 40);
  expect(done).toEqual(expect.arrayContaining(["terrain", "editorUndo", "undo"]));
});

test("in a fight the library asks before it moves anyone", () => {
  const game = aboardShip();
  const before = game.battle;
  game.gm.say("!bz").follow("Library", "Tavern");
  expect([game.battle, game.gm.last.text]).toEqual([before, expect.stringContaining("Give the running fight")]);
});

test("a Ground Grid event's changes are an edit of their own, which waits for its end", () => {
  const game = groundEvent(() => [
    ["Rook", "Infantry", "A1"],
    ["Wasp", "Infantry", "B1"],
  ]);
  const { gm } = game;
  const cover = () => JSON.parse(recordsOf(game, "setup_")[0][1]).layouts.ground?.cover;
  const button = gm
    .say("!bz")
    .click("The event…")
    .button(/^Cover on squares/);
  gm.click(button, { [/\?\{([^|}]*)/.exec(button.command)[1]]: "B1" });
  expect([cover(), gm.say("!bz").follow("More…", "Page setup…", "Library").last.text]).toEqual([
    [[1, 0]],
    expect.not.stringContaining("Undo"),
  ]);
  gm.say("!bz").follow(/^End the fight/, /^End/);
  gm.say("!bz").follow("Library", "Undo the changes made during an event");
  expect(cover()).toBeUndefined();
});
