import { describe, expect, test } from "vitest";
import { readLog } from "../../src/authority/log";
import { openLedger } from "../../src/authority/ledger";
import { fiveAgainstNine, playRound } from "./support/crowd.mjs";
import { ambush, begin, onTheLines, seatOnLines } from "./support/fights.mjs";
import { Game } from "./support/game.mjs";
import { fiveAgainstNineOnSheets } from "./support/sheet-fight.mjs";

const labelsOn = ({ buttons }) => buttons.map(({ label }) => label);

test.each([
  ["without sheets", fiveAgainstNine, 9],
  ["on sheets, with a Multiattack", fiveAgainstNineOnSheets, 10],
])("a round of five against nine by hand, %s, is at most 24 messages and a click an attack", (_how, fight, attacks) => {
  const { messages, clicks } = playRound(fight());
  expect(messages.length).toBeLessThanOrEqual(24);
  expect(clicks).toBe(attacks);
});

describe("under a standing order", () => {
  function ordered() {
    const game = fiveAgainstNineOnSheets();
    game.rollDie = (sides) => sides - 1;
    game.gm.say("!bz").follow("Orders…", "Keep to it, turn after turn", "Carry it out");
    return game;
  }

  test("a fall, the NPCs' rolls and Apply share a message, and only the GM's Apply counts", () => {
    const game = ordered();
    const { gm, alice } = game;
    alice.click(alice.button("Goblin (8)", "Longsword"));
    const start = gm.inbox.length;
    game.change(game.npcs[7], { bar1_value: 0 });
    game.wait();
    alice.click("End turn").click("Apply");
    expect(game.battle.hits).toHaveLength(2);
    gm.click("Apply");
    expect(game.battle.hits).toBeUndefined();
    expect(gm.inbox.slice(start).map(({ text }) => text)).toEqual([
      expect.stringMatching(/^Goblin \(8\) is down.*Goblin \(1\) hits.*Goblin \(2\) hits.*Apply$/),
    ]);
  });

  test("the hit of a hidden NPC is for the GM alone", () => {
    const game = ordered();
    game.change(game.npcs[0], { layer: "gmlayer" });
    game.alice.news();
    expect(game.alice.click("End turn").news()).not.toMatch(/Goblin \(1\)|Apply/);
    expect(game.gm.last.text).toMatch(/from Goblin \(1\).*Apply/);
  });
});

describe("an NPC's last attack", () => {
  function attack(game) {
    game.alice.click("End turn");
    game.gm.click(game.gm.button("Brenna", "melee"));
    return game;
  }

  test("ends its turn, is credited with the damage typed afterwards, and is undone with both", () => {
    const game = attack(onTheLines());
    expect([game.awaiting, game.tracker[0]]).toEqual([["Cedric"], "Cedric"]);
    game.change(game.token("Brenna"), { bar1_value: 15 });
    game.wait();
    const { credits } = readLog(openLedger(game.state.BattleZones.battle).ledger).at(-1);
    expect(credits).toMatchObject([{ unit: game.token("Brenna").id, by: game.token("Goblin").id }]);
    game.gm.click("Undo");
    expect([game.tracker[0], game.token("Brenna").get("bar1_value")]).toEqual(["Goblin", 21]);
    expect(game.unit("Goblin")).toMatchObject({ acting: true, budget: { actions: 1 } });
  });

  test("leaves a Move that the tracker can go back to", () => {
    const mobile = ambush();
    mobile.gm.say("!bz").follow("Battle-Grid", "Page setup…", "Options…");
    mobile.gm.fill({ [mobile.gm.button(/^Free Moves/i).label.split(":")[0]]: "1" }).click("Start the fight");
    expect(attack(seatOnLines(mobile)).awaiting).toEqual(["Cedric"]);
    mobile.step(-1);
    mobile.gm.click("Rear line");
    expect(mobile.unit("Goblin")).toMatchObject({ acting: true, budget: { actions: 0, freeMoves: 0 } });
  });

  test("is the last of its Multiattack", () => {
    const game = fiveAgainstNineOnSheets();
    while (game.awaiting[0] !== "Goblin Boss") game.step();
    const turns = [1, 2].map(() => (game.gm.click(game.gm.button("Brenna", "Scimitar")), game.awaiting[0]));
    expect(turns).toEqual(["Goblin Boss", "Brenna"]);
  });

  test("leaves the turn open where the GM must say who is next", () => {
    const popcorn = ambush();
    popcorn.gm.say("!bz").follow("Battle-Grid", "Page setup…", "Options…", /Popcorn/, "Start the fight");
    seatOnLines(popcorn).alice.click(popcorn.alice.button("Goblin", "type=endTurn"));
    popcorn.gm.click(popcorn.gm.button("Brenna", "melee"));
    expect(popcorn.gm.last.text).toBe("Goblin End turn: Who is next? Cedric Archer Actions");
  });
});

test("a player's spent turn is one line, and stays theirs to end", () => {
  const { alice } = onTheLines();
  expect(labelsOn(alice.click(alice.button("Goblin", "melee")).last)).toEqual(["End turn", "Actions"]);
});

describe("token actions", () => {
  const macrosIn = (game) => game.all("macro").map(({ values }) => values);

  test("bring the turn's card and end the turn, but a second click ends nobody else's", () => {
    const game = onTheLines();
    const { gm, alice, bob } = game;
    const shown = { visibleto: "all", istokenaction: true, _playerid: gm.id };
    expect(macrosIn(game)).toMatchObject([shown, shown]);
    const [turn, endTurn] = macrosIn(game).map(({ action }) => action);
    expect(alice.select("Brenna").say(turn).last.text).toMatch(/^Brenna Round 1/);
    bob.select("Cedric").say(endTurn);
    expect(game.awaiting).toEqual(["Brenna"]);
    alice.say(endTurn);
    expect(gm.select("Archer").say(turn).last.text).toMatch(/^Goblin Round 1/);
    gm.select("Goblin").say(endTurn).say(endTurn);
    expect(game.awaiting).toEqual(["Cedric"]);
  });

  test("are made once, and never over a user's own", () => {
    const game = ambush();
    game.add("macro", { name: "bz-turn", action: "/roll d20" });
    begin(game).gm.say("!bz").follow("End the fight…", "End it");
    expect(macrosIn(game).map(({ action }) => action)).toEqual(["/roll d20", "!bz endturn"]);
    game.all("macro")[1].remove();
    game.restart();
    game.gm.say("!bz").click("Start the fight");
    expect(macrosIn(game)).toHaveLength(1);
  });
});

test("the GM's menu keeps what is seldom needed behind a button", () => {
  const { gm, alice } = onTheLines();
  const seldom = ["1 min", "Withdraw the Enemies", "Terrain", "Leave tokens out…", "Page setup…"];
  expect(labelsOn(gm.say("!bz").last).filter((label) => seldom.includes(label))).toEqual([]);
  expect(labelsOn(gm.click("More…").last)).toEqual(expect.arrayContaining(seldom));
  expect(labelsOn(alice.click(gm.button("More…")).last)).toEqual(["Menu"]);
});

test("the GM is greeted once, and not in a game that has used the script", () => {
  const game = new Game();
  game.restart();
  expect(game.chat).toMatchObject([{ to: [game.gm.id], archived: true }]);
  expect(labelsOn(game.gm.click("Menu").last)).toContain("Gridless");
  expect(new Game({ state: { BattleZones: { format: 1, game: {}, battle: {} } } }).chat).toEqual([]);
});
