import { expect, test } from "vitest";
import { fiveAgainstNine } from "./support/crowd.mjs";

const looksOf = (tokens) => tokens.map((token) => `${token.get("name")} ${token.get("statusmarkers")}`.trim());
const NUMBERED = [...[1, 2, 3, 4, 5, 6, 7, 8].map((number) => `Goblin (${number})`), "Goblin Boss"];
const PLAIN = [...Array(8).fill("Goblin"), "Goblin Boss"];
const end = ({ gm }) => gm.say("!bz").follow("End the fight…", "End it");

test("namesakes carry the numbers of their buttons, and each is a click away", () => {
  const { alice, npcs } = fiveAgainstNine();
  expect(looksOf(npcs)).toEqual(NUMBERED);
  const melee = alice.last.buttons.filter(({ command }) => /kind=melee/.test(command));
  expect(melee.map(({ label }) => label)).toEqual(NUMBERED);
  melee.forEach(({ command }, index) => expect(command).toContain(npcs[index].id));
});

test("a number holds as others leave, hide and arrive, and a hidden one has none until it is seen", () => {
  const game = fiveAgainstNine();
  const lurker = game.place({ name: "Goblin", id: "-Aoldest", layer: "gmlayer", initiative: 2 });
  const copy = game.place({ name: "Goblin (3)", initiative: 1 });
  game.destroy(game.npcs[0]);
  game.change(game.npcs[1], { layer: "gmlayer" });
  game.restart();
  expect(looksOf([lurker, copy])).toEqual(["Goblin", "Goblin (9)"]);
  game.change(lurker, { layer: "objects" });
  expect(looksOf([...game.npcs.slice(1), lurker])).toEqual([...NUMBERED.slice(1), "Goblin (10)"]);
  expect(["Goblin (3)", "Goblin (10)"].map((name) => game.unit(name).name)).toEqual(["Goblin (3)", "Goblin (10)"]);
  end(game);
  expect(looksOf([lurker, copy, game.npcs[1]])).toEqual(["Goblin", "Goblin", "Goblin"]);
});

test.each([
  ["is ended after a restart", (game) => (game.restart(), end(game))],
  [
    "cannot be read",
    (game) => {
      const { BattleZones: store } = game.state;
      game.restart({ BattleZones: { ...store, battle: { ...store.battle, order: "[1" } } });
    },
  ],
])("tokens get their look back when the fight %s, but for a name that the GM typed", (_how, finish) => {
  const [game, secret] = [fiveAgainstNine(), fiveAgainstNine({}, { showplayers_name: false, statusmarkers: "red" })];
  game.change(game.npcs[0], { name: "Snitch" });
  [game, secret].forEach(finish);
  expect(looksOf(game.npcs)).toEqual(["Snitch", ...PLAIN.slice(1)]);
  expect(looksOf(secret.npcs)).toEqual(PLAIN.map((name) => `${name} red`));
});

test("a secret name stays secret, and its token is marked with the number that players know it by", () => {
  const game = fiveAgainstNine({}, { showplayers_name: false });
  const [tenth, lurker] = ["objects", "gmlayer"].map((layer) =>
    game.place({ name: "Goblin", initiative: 1, showname: false, layer }),
  );
  expect(game.alice.button("Unknown 3", "melee").command).toContain(game.npcs[2].id);
  expect(looksOf([game.npcs[2], tenth, lurker])).toEqual(["Goblin brown@3", "Goblin brown@0,brown@1", "Goblin"]);
  expect(game.npcs.some((token) => token.get("showplayers_name"))).toBe(false);
  expect(game.alice.news()).not.toContain("Goblin");
  game.gm.click("Show their names");
  expect(looksOf(game.npcs)).toEqual(NUMBERED);
});
