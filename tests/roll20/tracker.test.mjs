import { describe, expect, test } from "vitest";
import { aboardShip, ambush, begin, groundEvent, onTheLines, seatOnLines, square } from "./support/fights.mjs";
import { Game } from "./support/game.mjs";

const ORDER = ["Brenna", "Goblin", "Cedric", "Archer"];
const COUNTER = { id: "-1", custom: "Round", pr: 1, formula: "+1" };

describe("starting", () => {
  test.each([[""], ["[]"], ["not JSON"], ['{"id":1}'], ['[null,7,{"id":"-1","custom":"Lair"},{"id":"deleted"}]']])(
    "a tracker of %j starts nothing while there is no foe, and is filled with the selected",
    (turnorder) => {
      const game = new Game();
      game.place({ name: "Brenna", player: game.alice });
      game.place({ name: "Goblin" });
      game.change(game.campaign, { turnorder });
      begin(game);
      expect(game.gm.last.text).toContain("There is nobody to fight");
      expect(game.campaign.get("turnorder")).toBe(turnorder);

      game.dice.push(3, 17);
      game.gm.select("Brenna", "Goblin").click("Start the fight");
      expect(game.awaiting).toEqual(["Brenna"]);
    },
  );

  test("custom, stale, repeated and foreign rows are passed over and kept", () => {
    const game = ambush();
    const elsewhere = game.place({ name: "Elsewhere", _pageid: game.add("page", {}).id });
    const extras = [
      COUNTER,
      { id: "deleted", pr: 30 },
      { id: game.token("Goblin").id, pr: 2 },
      { id: elsewhere.id, pr: 25 },
    ];
    game.rows = [...extras, ...game.rows];
    seatOnLines(begin(game));
    expect(game.battle.units.map(({ name }) => name)).toEqual(ORDER);
    expect(game.rows).toEqual(expect.arrayContaining(extras));
    expect(game.rows).toHaveLength(8);
    expect(game.campaign.get("initiativepage")).toBe(game.page.id);
  });

  test("ties keep the tracker's order, and an initiative that is no number goes last", () => {
    const game = new Game();
    for (const [name, initiative] of [
      ["Blank", ""],
      ["First", 10],
      ["Second", "10"],
      ["Quick", "10.5"],
    ])
      game.place({ name, initiative });
    begin(game);
    expect(game.tracker).toEqual(["Quick", "First", "Second", "Blank"]);
    expect(game.awaiting).toEqual(["Blank"]);
  });

  test("only the one who chooses is whispered buttons", () => {
    const game = begin(ambush());
    game.gm.click("Rear line");
    expect(game.bob.last).toMatchObject({ to: [game.bob.id], archived: false });
    expect(game.alice.inbox.flatMap(({ buttons }) => buttons)).toEqual([]);
  });

  test("the GM sorts out sides and surprise by selecting tokens", () => {
    const game = begin(ambush());
    game.gm.select("Archer", "Brenna").click("Allies");
    game.gm.select("Goblin").click("The selected are surprised");
    expect([game.unit("Archer").side, game.unit("Goblin").at]).toEqual(["allies", "front"]);
    game.gm.select().click("Allies");
    expect(game.gm.last.text).toContain("Select one or more tokens");
  });
});

describe("in a fight", () => {
  test("the tracker follows the buttons, and the battle follows the tracker", () => {
    const game = onTheLines();
    game.alice.click("End turn");
    expect(game.tracker).toEqual(["Goblin", "Cedric", "Archer", "Brenna"]);
    game.step();
    expect(game.awaiting).toEqual(["Cedric"]);
    expect(game.bob.last.text).toContain("End turn");
    game.step();
    game.step();
    expect([game.summary.round, game.awaiting]).toEqual([2, ["Brenna"]]);
    expect(game.alice.news()).toContain("Round 2 begins.");
  });

  test("going back a turn and forward again refreshes nothing", () => {
    const game = onTheLines();
    game.step();
    game.gm.click("Other");
    game.step(-1);
    expect(game.awaiting).toEqual(["Brenna"]);
    game.step();
    expect(game.unit("Goblin")).toMatchObject({ acting: true, budget: { actions: 0 } });
  });

  test("a round counter counts once, whoever passes it, and counts back on an undo", () => {
    const game = ambush();
    game.rows = [...game.rows, COUNTER];
    seatOnLines(begin(game));
    const count = () => game.rows.find(({ id }) => id === "-1").pr;
    for (const person of [game.alice, game.gm, game.bob, game.gm]) person.click("End turn");
    expect([count(), game.tracker[0]]).toEqual([2, "Brenna"]);
    game.gm.click("Undo");
    expect([count(), game.tracker[0]]).toEqual([1, "Archer"]);
    game.step();
    expect([count(), game.tracker[0], game.summary.round]).toEqual([2, "Round", 2]);
    game.alice.click("End turn");
    expect([count(), game.tracker[0]]).toEqual([2, "Goblin"]);
  });

  test("sorting the tracker, or a new initiative, moves no turn", () => {
    const game = onTheLines();
    game.step();
    game.step();
    game.rows = game.rows.sort((a, b) => b.pr - a.pr);
    expect(game.tracker).toEqual(["Cedric", "Archer", "Brenna", "Goblin"]);
    game.rows = game.rows.map((row) => (row.id === game.token("Archer").id ? { ...row, pr: "16" } : row));
    expect([game.awaiting, game.tracker]).toEqual([["Cedric"], ["Cedric", "Brenna", "Archer", "Goblin"]]);
  });

  test("another script's change to the tracker, which fires no event, is noticed", () => {
    const game = onTheLines();
    game.alice.say("!eot");
    const [first, ...rest] = game.rows;
    game.campaign.set({ turnorder: JSON.stringify([...rest, first]) });
    game.wait();
    expect(game.awaiting).toEqual(["Goblin"]);
  });

  test("clearing the tracker loses nothing", () => {
    const game = onTheLines();
    const { summary } = game;
    game.change(game.campaign, { turnorder: "" });
    expect(game.summary).toEqual(summary);
    game.alice.click("End turn");
    expect(game.awaiting).toEqual(["Goblin"]);
  });

  test("a row taken out leaves the fight, and comes back when it is added again", () => {
    const game = onTheLines();
    const { rows } = game;
    game.rows = rows.slice(0, -1);
    expect(game.unit("Archer").status).toBe("gone");
    game.rows = rows;
    expect(game.unit("Archer")).toMatchObject({ status: "active", at: "far" });
  });

  test("a unit that has fled stays gone, though its row is still there", () => {
    const game = onTheLines();
    game.alice.follow("Flee", "Ask the GM");
    game.gm.click("Allow");
    for (let step = 0; step < 3; step++) game.step();
    expect([game.unit("Brenna").status, game.summary.round, game.tracker[0]]).toEqual(["gone", 2, "Goblin"]);
  });

  test("a deleted token's turn passes on", () => {
    const game = onTheLines();
    game.destroy(game.token("Brenna"));
    game.wait();
    expect(game.awaiting).toEqual(["Goblin"]);
  });

  test.each([
    ["lines", onTheLines, [35, 35], "far"],
    ["gridless", aboardShip, [1500, 400], "stern"],
    ["ground", () => groundEvent(({ alice }) => [["Brenna", "Tank", "A1", alice]]), square("E2"), [4, 1]],
  ])("a latecomer joins a %s fight", (_rules, start, at, place) => {
    const game = start();
    game.place({ name: "Wolf", initiative: 13, at });
    expect([game.unit("Wolf").at, game.awaiting]).toEqual([place, ["Brenna"]]);
    expect(game.alice.news()).toContain("Wolf joins the fight.");
  });

  test("when sides act together, each player is whispered once, and the GM can end the phase once", () => {
    const game = ambush();
    const { gm, alice, bob } = game;
    gm.say("!bz").follow("Battle-Grid", "Page setup…", "Options…", "A side at a time", "Start the fight");
    seatOnLines(game);
    const shown = bob.inbox.filter(({ to }) => to).length;
    alice.click(alice.button("Goblin", "melee")).click("End turn");
    expect([bob.inbox.filter(({ to }) => to).length - shown, alice.last.text]).toEqual([0, "Done."]);
    const endPhase = gm.say("!bz").button("End this side's phase");
    gm.click(endPhase).click(endPhase);
    expect(game.awaiting).toEqual(["Goblin", "Archer"]);
  });
});
