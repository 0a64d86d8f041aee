import { expect, test } from "vitest";
import { LINE, onTheLines } from "./support/fights.mjs";

function mark(game, name, statusmarkers) {
  game.change(game.token(name), { statusmarkers });
  game.wait();
}
const barsOn = (game, name) => ["incapacitated", "immobile"].filter((flag) => game.unit(name)[flag]);
const openMarkers = (game) => game.gm.say("!bz").follow("More…", "Page setup…", "Options…", "Condition markers…");

test.each([
  ["sleepy", ["incapacitated", "immobile"], ["sleepy"]],
  ["sleepy@3,snail", ["incapacitated", "immobile"], ["sleepy 3", "snail"]],
  ["Paralyzed::4021@2", ["incapacitated", "immobile"], ["Paralyzed 2"]],
  ["fishing-net", ["immobile"], ["fishing net"]],
  ["interdiction", ["incapacitated"], ["interdiction"]],
  ["red@2,,fluffy-wing", [], []],
])("the markers %s mean %j", (markers, bars, names) => {
  const game = onTheLines();
  mark(game, "Goblin", markers);
  expect(barsOn(game, "Goblin")).toEqual(bars);
  expect((game.unit("Goblin").conditions ?? []).map(({ name }) => name)).toEqual(names);
  mark(game, "Goblin", "");
  expect(barsOn(game, "Goblin")).toEqual([]);
});

test("conditions are words on the card, its targets and the sheet, and a refusal names them", () => {
  const game = onTheLines();
  const { alice } = game;
  mark(game, "Goblin", "[[1d6]]::7");
  mark(game, "Brenna", "cobweb");
  mark(game, "Archer", "snail");
  game.change(game.token("Archer"), { layer: "gmlayer" });
  alice.news();
  const card = alice.say("!bz").news();
  expect(card).toContain("Front line · cobweb");
  expect(card).toMatch(/Goblin\s*· \[\[1d6\]\]/);
  expect(alice.click("Sheet").news()).toContain("Front line · cobweb");
  expect(JSON.stringify(alice.inbox.slice(-2))).not.toContain("snail");
  game.drag("Brenna", LINE.allies.rear);
  expect(alice.news()).toContain("Brenna cannot move: cobweb.");
});

test("the GM chooses what a marker means, also one of a custom set, and that outlasts a restart", () => {
  const game = onTheLines();
  game.campaign.values._token_markers = JSON.stringify([{ id: 9, name: "Held", tag: "Held::9", url: "" }]);
  mark(game, "Goblin", "sleepy");
  const { gm } = game;
  openMarkers(game);
  gm.click(gm.button(/Immobile/, "sleepy"));
  expect(barsOn(game, "Goblin")).toEqual(["incapacitated"]);
  gm.click(gm.button(/Immobile/, "Held"));

  game.restart(game.state);
  mark(game, "Goblin", "Held::9@1");
  expect(barsOn(game, "Goblin")).toEqual(["immobile"]);
});

test("the GM sets a condition by hand, and Undo lifts it", () => {
  const game = onTheLines();
  const { gm, alice } = game;
  const setByHand = () =>
    gm
      .select(game.token("Goblin"))
      .say("!bz")
      .follow("Sheet", "GM corrections…", /Incapacitated/);
  setByHand();
  game.wait();
  expect(barsOn(game, "Goblin")).toEqual(["incapacitated"]);
  expect(alice.say("!bz").news()).toMatch(/Goblin\s*· Incapacitated/);
  gm.say("!bz").click("Undo");
  expect(barsOn(game, "Goblin")).toEqual([]);
});

test("orders pass over a sleeper", () => {
  const game = onTheLines();
  const { gm, alice } = game;
  mark(game, "Goblin", "sleepy");
  alice.click("End turn");
  gm.say("!bz").follow("Orders…", "Carry it out");
  game.wait();
  expect(alice.news()).toContain("Goblin is in no condition to act");
  expect(game.unit("Goblin")).toMatchObject({ acting: false, at: "front" });
});
